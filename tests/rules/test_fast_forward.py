"""Checks that `Game.fast_forward` agrees with `Game.apply`."""

import random

import pytest

from landlord.rules import DECK, SEATS, Choice, Game, IllegalMoveError, Rules, Step, legal_plays

RULES = [Rules(), Rules(four_with_pair=True, no_shuffle=True), Rules(wild_cards=True)]


def games_of(seed, rules):
    games, choose = [Game.from_seed(bytes([seed]), rules=rules)], random.Random(seed).choice
    while not (game := games[-1]).is_over:
        games.append(game.apply(game.to_act[0], choose(game.legal_moves())))
    return games


def one_by_one(game, steps):
    try:
        for step in steps:
            game = game.apply(step.seat, step.exactly)
    except IllegalMoveError:
        return None
    return game if game.history == tuple(steps) else None


@pytest.mark.parametrize("rules", RULES)
def test_it_reaches_the_same_game_from_any_move_to_any_later_one(rules):
    games = games_of(1, rules)
    for at, game in enumerate(games):
        assert games[0].fast_forward(game.history) == game
        assert game.fast_forward(games[-1].history[at:]) == games[-1]


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("seed", range(4))
def test_it_refuses_the_same_steps(seed, rules):
    games, choose = games_of(seed, rules), random.Random(seed).choice
    history = games[-1].history
    for at, (game, step) in enumerate(zip(games, (*history, history[-1]), strict=True)):
        hand = game.hands[step.seat] or DECK[:1]
        lead = choose(legal_plays(hand, rules=Rules(four_with_pair=True)))
        left = list(hand)
        cards = tuple(left.pop([card.rank for card in left].index(rank)) for rank in lead.ranks)
        for other in (
            Step(step.seat, lead, cards),
            Step(step.seat, Choice.PASS),
            Step(step.seat, Choice.DOUBLE),
            step._replace(seat=SEATS[step.seat - 1]),
            step._replace(cards=(choose(DECK), *step.cards[1:])),
            step._replace(cards=step.cards[:1] * len(step.cards)),
            step._replace(cards=step.cards[1:]),
        ):
            steps = [*history[:at], other]
            assert games[0].fast_forward(steps) == one_by_one(games[0], steps)
