import pytest

from landlord.rules import (
    DECK,
    Cause,
    Choice,
    Deal,
    Game,
    IllegalMoveError,
    Phase,
    Reason,
    Rules,
    format_cards,
    parse_cards,
)
from landlord.rules.hands import allocate_cards

DECLINE, CALL, ROB, BID_1, BID_2, BID_3, NO_DOUBLE, DOUBLE, PASS, *_ = Choice
# Seat 0 with the kitty goes out in a chain, a bomb and a trio with a solo.
HANDS = ("4456789TJQKAA2222", "33445566778899TTB", "6789TJJJQQQKKKAAR")
KITTY = "335"


def after(*moves, first_bidder=0, **options):
    *hands, kitty = allocate_cards([parse_cards(cards) for cards in (*HANDS, KITTY)])
    game = Game.from_deal(Deal(tuple(hands), kitty, first_bidder), Rules(**options))
    return go_on(game, *moves)


def go_on(game, *moves):
    for move in moves:
        game = game.apply(game.to_act[0], move)
    return game


def playing(*moves, **options):
    return after(CALL, DECLINE, DECLINE, *moves, doubling=False, **options)


def unopposed(*plays):
    return [move for play in plays for move in (play, PASS, PASS)][:-2]


RUN_OUT = unopposed("3456789TJQKA", "2222", "3", "4", "5", "A")


def test_a_caller_whom_nobody_robs_is_the_landlord_at_one():
    game = after(CALL, DECLINE, DECLINE)
    assert (game.landlord, game.view(0).multiplier, len(game.hands[0])) == (0, 1, 20)


def test_a_player_who_declined_to_call_is_not_asked_to_rob():
    game = after(DECLINE, CALL, ROB)
    assert (game.phase, game.landlord, game.view(0).multiplier) == (Phase.DOUBLING, 2, 2)


def test_the_last_bidder_to_call_is_the_landlord_at_once():
    assert after(DECLINE, DECLINE, CALL, first_bidder=1).landlord == 0


def test_the_caller_may_rob_back_once_and_only_by_option():
    assert after(CALL, ROB, ROB).landlord == 2
    game = after(CALL, ROB, ROB, caller_may_rob_back=True)
    assert game.to_act == (0,)
    assert (go_on(game, ROB).landlord, go_on(game, ROB).view(0).multiplier) == (0, 8)
    assert go_on(game, DECLINE).landlord == 2
    assert after(CALL, DECLINE, DECLINE, caller_may_rob_back=True).landlord == 0


def test_points_bids_must_rise_and_three_ends_the_bidding():
    game = after(BID_2, bidding="points")
    assert game.legal_moves() == [DECLINE, BID_3]
    assert (go_on(game, BID_3).landlord, go_on(game, BID_3).view(0).multiplier) == (1, 3)
    assert go_on(game, DECLINE, DECLINE).landlord == 0


def test_three_declines_deal_afresh():
    first = Game.from_seed(b"seed")
    game = go_on(first, DECLINE, DECLINE, DECLINE)
    assert (game.phase, game.redeals) == (Phase.BIDDING, 1)
    assert game.hands != first.hands
    assert len(game.view(None).history) == 3


def test_three_declines_void_a_deal_that_was_given():
    game = after(DECLINE, DECLINE, DECLINE)
    assert (game.phase, game.outcome, game.is_over) == (Phase.VOID, None, True)


def test_peasants_double_in_either_order_without_seeing_each_other():
    game = after(CALL, DECLINE, DECLINE, NO_DOUBLE)
    assert game.to_act == (1, 2)
    doubled, did_not = game.apply(2, DOUBLE), game.apply(2, NO_DOUBLE)
    for seat in (0, 1, None):
        assert doubled.view(seat) == did_not.view(seat)
    assert doubled.view(2).doubles == (False, None, True)
    assert doubled.apply(1, NO_DOUBLE).view(0).doubles == (False, False, True)


def test_a_seat_that_passed_may_play_again_and_two_passes_give_the_lead():
    game = playing("4", PASS, "6", PASS, "7", PASS, PASS)
    assert (game.to_act, game.to_beat) == ((1,), None)


@pytest.mark.parametrize(
    ("game", "seat", "move", "reason", "words"),
    [
        (playing(), 1, "3", Reason.NOT_YOUR_TURN, "waiting for seat 0"),
        (playing(), 0, "R", Reason.CARDS_NOT_HELD, "do not hold R"),
        (playing(), 0, "333", Reason.CARDS_NOT_HELD, "only 2 of 3"),
        (playing(), 0, "34", Reason.NOT_A_PLAY, "34 is not a play"),
        (playing(), 0, "", Reason.NOT_A_PLAY, "at least one card"),
        (playing(), 0, PASS, Reason.MUST_LEAD, "must lead"),
        (playing(), 0, DOUBLE, Reason.WRONG_PHASE, "not a move now"),
        (playing("5"), 1, "3", Reason.TOO_LOW, "too low"),
        (playing("5"), 1, "66", Reason.WRONG_KIND, "wrong kind"),
        (playing("34567"), 1, "456789", Reason.WRONG_KIND, "chain of 6"),
        (after(), 0, "4", Reason.WRONG_PHASE, "choose from decline, call"),
        (after(), 0, ROB, Reason.BID_NOT_ALLOWED, "choose from decline, call"),
        (playing(*RUN_OUT), 0, PASS, Reason.GAME_OVER, "over"),
    ],
)
def test_a_refusal_says_why(game, seat, move, reason, words):
    with pytest.raises(IllegalMoveError, match=words) as caught:
        game.apply(seat, move)
    assert caught.value.reason is reason


def test_a_landlord_whom_no_peasant_answered_has_a_spring():
    outcome = playing(*RUN_OUT).outcome
    assert (outcome.landlord_won, outcome.spring, outcome.scores) == (True, True, (8, -4, -4))
    assert playing(*RUN_OUT, spring=False).outcome.scores == (4, -2, -2)


def test_a_landlord_who_played_only_the_opening_lead_loses_a_spring():
    outcome = playing("3", "B", PASS, PASS, "33445566778899TT").outcome
    assert (outcome.landlord_won, outcome.spring, outcome.scores) == (False, True, (-4, 2, 2))


def test_each_peasant_pays_for_its_own_double():
    bidding = (CALL, ROB, ROB, DOUBLE, DOUBLE, NO_DOUBLE)
    play = ("3", "4", PASS, "A", PASS, PASS, *unopposed("3456789TJQKA", "2222", "4", "5"))
    outcome = after(*bidding, *play, first_bidder=1).outcome
    assert outcome.scores == (48, -32, -16)
    assert outcome.payments[0].factors == (
        (Cause.ROBS, 4),
        (Cause.BOMBS, 2),
        (Cause.LANDLORD_DOUBLED, 2),
        (Cause.PEASANT_DOUBLED, 2),
    )
    capped = after(*bidding, *play, first_bidder=1, max_multiplier=20, base_stake=5).outcome
    assert capped.scores == (180, -100, -80)


def test_the_counter_does_not_give_the_kitty_away():
    view = after(CALL).view(1)
    assert (view.kitty, len(view.unseen())) == ((), len(DECK) - 17)


def test_a_bare_rank_plays_a_card_that_the_kitty_has_already_shown():
    assert format_cards(playing("3").view(1).kitty_held()) == "35"
    assert format_cards(playing("5").view(1).kitty_held()) == "33"


def test_an_exact_card_is_played_as_named():
    own_five = next(card for card in after().hands[0] if card.rank == 5)
    assert playing([own_five]).history[-1].cards == (own_five,)


def test_time_running_out_declines_does_not_double_passes_or_leads_the_lowest_solo():
    games = (after(), after(CALL, DECLINE, DECLINE), playing("4"), playing())
    moves = [game.view(game.to_act[0]).timeout_move() for game in games]
    assert list(map(str, moves)) == ["decline", "no double", "pass", "3"]


def test_a_position_is_played_face_up_from_its_leader():
    game = Game.from_position(["3A", "4", "22"], landlord=0, leader=2)
    assert [format_cards(hand) for hand in game.view(None).open_hands] == ["3A", "4", "22"]
    assert game.apply(2, "22").outcome.scores == (-2, 1, 1)
    with pytest.raises(ValueError, match="the deck does not have"):
        Game.from_position(["333", "33", "4"])


@pytest.mark.parametrize(
    "options",
    [
        {"base_stake": 0},
        {"base_stake": 1_000_001},
        {"max_multiplier": 0},
        {"bidding": "auction"},
        {"play_time": 0},
        {"bid_time": float("nan")},
    ],
)
def test_an_option_out_of_range_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Rules(**options)
