"""No-shuffle deals, shown hands and the super double."""

from collections import Counter

import pytest

from landlord.rules import (
    DECK,
    SEATS,
    Cause,
    Choice,
    Game,
    IllegalMoveError,
    Phase,
    Rules,
    deal_cards,
    legal_plays,
)

CALLED = Choice.CALL, Choice.DECLINE, Choice.DECLINE
SHOWING = Rules(show_hands=True, doubling=False, spring=False)


def after(game, *moves):
    for move in moves:
        game = game.apply(game.to_act[0], move)
    return game


def factors(game):
    """Each peasant's, but for bombs, once the game is played out."""
    while not game.is_over:
        game = after(game, game.legal_moves()[0])
    paid = game.outcome.payments
    return [{cause: n for cause, n in one.factors if cause is not Cause.BOMBS} for one in paid]


def bombs_in(cards):
    return sum(play.is_bomb for play in legal_plays(cards, legal_plays("R")[0]))


def test_a_clumped_deck_gives_three_to_five_bombs_a_deal_and_favours_no_seat():
    deals = [deal_cards(n.to_bytes(4), rules=Rules(no_shuffle=True)) for n in range(2000)]
    assert all(sorted(sum(deal.hands, deal.kitty)) == sorted(DECK) for deal in deals)
    dealt = [sum(bombs_in(deal.hands[seat]) for deal in deals) / 2000 for seat in SEATS]
    taken = [sum(bombs_in(d.hands[seat] + d.kitty) for d in deals) / 2000 for seat in SEATS]
    assert 3 < sum(dealt) < 5
    assert max(dealt) - min(dealt) < 0.1
    assert max(taken) - min(taken) < 0.1


def test_every_rank_but_the_jokers_is_as_likely_to_be_wild():
    wilds = Counter(deal_cards(n.to_bytes(4)).wild.letter for n in range(2600))
    assert set(wilds) == set("3456789TJQKA2")
    assert all(150 < n < 250 for n in wilds.values())


def test_a_redeal_is_clumped_too_and_a_shown_hand_stays_shown():
    rules = Rules(no_shuffle=True, show_hands=True)
    game = after(Game.from_seed(b"", rules=rules, shown=[1]), *[Choice.DECLINE] * 3)
    assert game.deal == deal_cards(b"", redeals=1, rules=rules)
    assert game.view(None).shown_hands == ((1, 5, game.view(1).hand),)


def test_a_hand_shown_before_the_deal_is_public_and_counts_five_times_but_is_no_puzzle():
    caller = Game.from_seed(b"").to_act[0]
    game = after(Game.from_seed(b"", rules=SHOWING, shown=SEATS), *CALLED)
    assert (game.phase, game.view(None).multiplier) == (Phase.PLAYING, 5)
    game = after(game, game.legal_moves()[0])
    assert len(game.view(None).shown_hands[caller].cards) == 19
    assert game.view(None).open_hands is None
    assert factors(game) == [{Cause.SHOWN_HAND: 5}] * 2


def test_the_landlord_may_show_after_the_kitty_for_twice_the_stake():
    game = after(Game.from_seed(b"", rules=SHOWING), *CALLED)
    view = game.view(game.landlord)
    assert (view.choices(), view.timeout_move()) == ((Choice.NO_SHOW, Choice.SHOW), Choice.NO_SHOW)
    hidden, shown = after(game, Choice.NO_SHOW), after(game, Choice.SHOW)
    assert hidden.view(None).shown_hands == ()
    assert shown.view(None).shown_hands == ((game.landlord, 2, view.hand),)
    assert (factors(hidden), factors(shown)) == ([{}] * 2, [{Cause.SHOWN_HAND: 2}] * 2)


def test_only_the_largest_factor_for_showing_counts():
    peasant = (Game.from_seed(b"").to_act[0] + 1) % 3
    game = after(Game.from_seed(b"", rules=SHOWING, shown=[peasant]), *CALLED, Choice.SHOW)
    assert factors(game) == [{Cause.SHOWN_HAND: 5}] * 2


@pytest.mark.parametrize(("rules", "shown"), [(Rules(), [0]), (SHOWING, [3])])
def test_only_a_seat_can_be_shown_and_only_where_the_rules_allow(rules, shown):
    with pytest.raises(ValueError, match=r"show_hands|seats are 0, 1 and 2"):
        Game.from_seed(b"", rules=rules, shown=shown)


def test_a_super_double_is_four_times_and_is_secret_as_a_double_is():
    rules = Rules(super_double=True, show_hands=True, spring=False)
    game = after(Game.from_seed(b"", rules=rules), *CALLED, Choice.NO_SHOW, Choice.SUPER_DOUBLE)
    first, second = game.to_act
    assert game.view(None).multiplier == 4
    bold, timid = (game.apply(first, c) for c in (Choice.SUPER_DOUBLE, Choice.NO_DOUBLE))
    assert all(bold.view(seat) == timid.view(seat) for seat in (second, game.landlord, None))
    assert bold.view(first).super_doubles[first]
    assert factors(bold.apply(second, Choice.DOUBLE)) == [
        {Cause.LANDLORD_SUPER_DOUBLED: 4, Cause.PEASANT_SUPER_DOUBLED: 4},
        {Cause.LANDLORD_SUPER_DOUBLED: 4, Cause.PEASANT_DOUBLED: 2},
    ]


@pytest.mark.parametrize("choice", [Choice.SUPER_DOUBLE, Choice.SHOW, Choice.NO_SHOW])
def test_the_classic_game_has_none_of_these_choices(choice):
    with pytest.raises(IllegalMoveError, match=r"choose from no double, double$"):
        after(Game.from_seed(b""), *CALLED, choice)
