"""The games for two and for four players."""

import pickle
import random
from collections import Counter
from itertools import permutations

import pytest

from landlord.rules import (
    LAYOUTS,
    Card,
    Cause,
    Choice,
    Game,
    IllegalMoveError,
    Kind,
    Phase,
    Rank,
    Rules,
    all_plays,
    classify,
    count_cards,
    deal_cards,
    format_cards,
    legal_plays,
    parse_cards,
    readings,
    without,
)
from landlord.rules.packed import holds

TWO, FOUR = Rules(players=2), Rules(players=4)
CALL, ROB, DECLINE, PASS = Choice.CALL, Choice.ROB, Choice.DECLINE, Choice.PASS


def after(game, *moves):
    for move in moves:
        game = game.apply(game.to_act[0], move)
    return game


def opened_by_seat_0(rules):
    games = (Game.from_seed(bytes([seed]), rules=rules) for seed in range(99))
    return next(game for game in games if game.to_act == (0,))


def test_each_game_has_its_known_number_of_plays():
    assert len(set(all_plays(FOUR))) == len(all_plays(FOUR)) == 7_951
    assert len(all_plays(TWO)) == 9_684
    assert all_plays(TWO) == [play for play in all_plays() if min(play.ranks) >= Rank.FIVE]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"players": 2, "caller_may_rob_back": True}, "caller_may_rob_back cannot be combined"),
        ({"players": 4, "wild_cards": True}, "wild_cards cannot be combined with players=4"),
        ({"players": 4, "four_with_pair": True}, "four_with_pair cannot be combined"),
        ({"players": 5}, "players must be 2, 3 or 4, not 5"),
        ({"players": 2.0}, "players must be 2, 3 or 4, not 2.0"),
    ],
)
def test_an_option_that_a_game_lacks_is_refused_by_name(options, cause):
    with pytest.raises(ValueError, match=cause):
        Rules(**options)


@pytest.mark.parametrize(
    ("cards", "kind"),
    [
        *[(cards, None) for cards in ("3334", "333344", "33344455", "33334444", "BR", "BBR")],
        *[(cards, None) for cards in ("333444BBRR", "3334445555", "3" * 9, "BBB", "3♠3♠3♠")],
        ("BB", Kind.PAIR),
        ("3♠3♠", Kind.PAIR),
        ("333BB", Kind.TRIO_PAIR),
        ("33344422BB", Kind.AIRPLANE_PAIRS),
        ("333444555666777888999TTTJJJQQQKKK", Kind.AIRPLANE),
        ("333444555666777888999TTTJJJQQQKKKAAA", None),
        ("3" * 8, Kind.BOMB),
        ("BBRR", Kind.ROCKET),
    ],
)
def test_cards_from_two_decks_are_classified(cards, kind):
    assert getattr(classify(cards, FOUR), "kind", None) is kind


@pytest.mark.parametrize("cards", ["BB", "33333", "BBRR", "33445566778899TTJJQQKK", "3♠3♠"])
def test_a_play_that_needs_two_decks_is_no_play_with_one(cards):
    assert classify(cards, FOUR)
    assert classify(cards) is None


def test_more_cards_beat_fewer_and_then_the_higher_rank_wins():
    ladder = ["22", "3333", "2222", "33333", "44444", "333333", "2" * 7, "3" * 8, "2" * 8, "BBRR"]
    for (low, first), (high, second) in permutations(enumerate(ladder), 2):
        assert classify(second, FOUR).beats(classify(first, FOUR)) == (high > low)


@pytest.mark.parametrize("rules", [TWO, FOUR], ids=["two", "four"])
def test_the_legal_plays_are_the_plays_in_the_hand_that_beat_the_last(rules):
    chance, plays = random.Random(0), all_plays(rules)
    for _ in range(12):
        pool = sorted(rules.layout.deck)[chance.randrange(len(rules.layout.deck) // 2) :]
        hand = chance.sample(pool[: 2 * rules.layout.max_hand_size], rules.layout.max_hand_size)
        held, spare = Counter(card.rank for card in hand), count_cards(hand)
        leads = [play for play in plays if holds(spare, play.counts)]
        assert all(Counter(play.ranks) <= held for play in leads)
        assert legal_plays(hand, None, rules) == leads
        for last in chance.sample(leads, 10):
            assert legal_plays(hand, last, rules) == [play for play in leads if play.beats(last)]


def test_holding_is_right_for_every_number_of_a_rank():
    for held in range(9):
        for wanted in range(9):
            assert holds(held << 48 | 8, wanted << 48 | 8) == (wanted <= held)


def test_cards_that_the_deck_lacks_are_named():
    with pytest.raises(ValueError, match="the deck for 2 players has no 4s"):
        legal_plays("456", rules=TWO)
    with pytest.raises(ValueError, match="from 5 to 2"):
        legal_plays("567", rules=TWO, wild="3")
    with pytest.raises(IllegalMoveError, match="3334 is not a play in the game for 4 players"):
        Game.from_position(["33345", "6", "7", "8"], rules=FOUR).apply(0, "3334")


def test_with_two_players_a_wild_card_never_stands_for_a_3_or_a_4():
    assert [play.declared for play in readings("5678K", TWO, "K")] == ["5678K as 56789"]
    plays = legal_plays("555666KKKK9", rules=TWO, wild="K") + legal_plays("777888K", None, TWO, "7")
    assert min(rank for play in plays for rank in play.stands_for) is Rank.FIVE
    assert {deal_cards(bytes([seed]), rules=TWO).wild for seed in range(200)} == set(
        TWO.layout.wild_ranks
    )


@pytest.mark.parametrize("no_shuffle", [False, True])
@pytest.mark.parametrize(("players", "sizes"), [(2, [17, 17, 3, 9]), (4, [25, 25, 25, 25, 8, 0])])
def test_a_deal_shares_out_the_whole_deck(players, sizes, no_shuffle):
    rules = Rules(players=players, no_shuffle=no_shuffle)
    deal = deal_cards(b"seed", rules=rules)
    parts = *deal.hands, deal.kitty, deal.aside
    assert list(map(len, parts)) == sizes
    assert Counter(sum(parts, ())) == Counter(rules.layout.deck)
    assert Game.from_deal(deal, rules).deal == deal
    with pytest.raises(ValueError, match=f"takes {players} nonces"):
        deal_cards(b"seed", [b""] * 3, rules=rules)
    with pytest.raises(ValueError, match="3 hands of 17"):
        Game.from_deal(deal)


@pytest.mark.parametrize(
    ("bids", "landlord", "stake", "handicap"),
    [
        ([CALL, DECLINE], 0, 1, 0),
        ([DECLINE, CALL], 1, 1, 0),
        ([CALL, ROB, DECLINE], 1, 2, 1),
        ([CALL, ROB, ROB, DECLINE], 0, 4, 2),
        ([CALL, ROB, ROB, ROB, ROB], 0, 16, 4),
    ],
)
def test_two_players_rob_in_turn_and_each_rob_is_a_card_of_handicap(
    bids, landlord, stake, handicap
):
    view = after(opened_by_seat_0(TWO), *bids).view(None)
    assert (view.landlord, view.multiplier, view.handicap) == (landlord, stake, handicap)
    assert view.cards_to_win[landlord] == 20
    assert view.cards_to_win[1 - landlord] == 17 - handicap


def test_bidding_points_gives_no_handicap_and_two_declines_deal_again():
    game = after(opened_by_seat_0(Rules(players=2, bidding="points")), DECLINE, DECLINE)
    view = after(game, Choice.BID_1, Choice.BID_2).view(None)
    assert (view.redeals, view.deal_start, view.multiplier, view.handicap) == (1, 2, 2, 0)


def test_the_peasant_wins_at_the_handicap_and_the_landlord_must_play_every_card():
    game = after(Game.from_position(["556", "789Q"], rules=TWO, handicap=2), "55", PASS)
    assert (game.to_act, game.to_beat) == ((0,), None)
    assert after(game, "6").outcome.scores == (4, -4)
    game = after(Game.from_position(["556K", "789Q"], rules=TWO, handicap=2), "6", "Q", PASS)
    assert game.view(None).cards_to_win == (3, 1)
    assert after(game, "7").outcome.scores == (-4, 4)


@pytest.mark.parametrize(
    ("bomb", "factor"), [("3333", 1), ("33333", 1), ("333333", 2), ("3" * 8, 2), ("BBRR", 2)]
)
def test_with_four_players_only_big_bombs_double_the_stake(bomb, factor):
    game = after(Game.from_position([bomb + "4", "5", "6", "7"], rules=FOUR), bomb, PASS, PASS)
    assert game.to_beat
    game = after(game, PASS, "4")
    assert game.outcome.scores == (3 * factor, -factor, -factor, -factor)
    assert dict(game.outcome.payments[0].factors).get(Cause.BOMBS, 1) == factor
    assert game.view(None).trick_starts == (0, 4)


def test_playing_one_of_two_identical_cards_leaves_the_other():
    five = parse_cards("5♠")
    game = Game.from_position(["5♠5♠6", "7", "8", "9"], rules=FOUR, face_up=False)
    game = game.apply(0, five)
    assert game.hands[0].count(five[0]) == 1
    assert game.view(1).unseen().count(five[0]) == 1
    assert format_cards(without(five * 2 + (Card(Rank.SIX),), five)) == "56"


def test_no_peasants_double_is_seen_until_all_three_have_chosen():
    rules = Rules(players=4, super_double=True)
    start = after(opened_by_seat_0(rules), CALL, DECLINE, DECLINE, DECLINE, Choice.DOUBLE)
    loud = start.apply(3, Choice.SUPER_DOUBLE).apply(1, Choice.DOUBLE)
    assert loud.view(1).doubles == (True, True, None, None)
    for game in loud, loud.void():
        assert game.view(2).history == start.history
    other = start.apply(1, Choice.DOUBLE).apply(3, Choice.NO_DOUBLE)
    assert all(loud.view(seat) == other.view(seat) for seat in (None, 0, 1, 2))
    assert loud.apply(2, Choice.NO_DOUBLE).view(0).doubles == (True, True, False, True)


def test_purses_cap_each_of_three_payments():
    rules = Rules(players=4, base_stake=400)
    game = Game.from_position(["3", "4", "5", "6"], rules=rules).apply(0, "3")
    assert game.within([550, 300, 0, 0]).outcome.scores == (550, -150, -200, -200)


@pytest.mark.parametrize("players", LAYOUTS)
def test_random_games_keep_every_card_and_can_be_replayed(players):
    for seed in range(8):
        chance, rules = random.Random(seed), Rules(players=players, no_shuffle=seed % 2 == 1)
        game = start = Game.from_seed(bytes([seed]), rules=rules)
        leads = []
        while not game.is_over:
            seat = chance.choice(game.to_act)
            if game.phase is Phase.PLAYING and not game.to_beat:
                leads.append(len(game.history))
                view = game.view(seat)
                others = [card for s in rules.layout.seats if s != seat for card in game.hands[s]]
                assert Counter(view.unseen()) == Counter([*others, *game.deal.aside])
                assert Counter(view.kitty_held()) <= Counter(game.hands[game.landlord])
                assert not view.aside
            game = game.apply(seat, chance.choice(game.legal_moves()))
        assert game.view(None).trick_starts == tuple(leads)
        assert game.view(None).cards_to_win.count(0) == 1
        assert sum(game.outcome.scores) == 0
        assert start.fast_forward(game.history) == game == pickle.loads(pickle.dumps(game))
