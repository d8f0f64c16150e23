"""Checks each flaw in real games, against the game itself and by counting ranks."""

import random
from collections import Counter

import pytest

from landlord.rules import Choice, Game, Kind, Phase, Play, Rank, Rules, legal_plays, without
from landlord_clients.ai import load_bot
from landlord_clients.ai.coach.flaws import Flaw, find_flaw

RULES = [Rules(), Rules(players=2), Rules(players=4), Rules(wild_cards=True, show_hands=True)]


def ranks_left(game, move):
    held = Counter(card.rank for card in game.hands[game.to_act[0]])
    return held - Counter(move.ranks if isinstance(move, Play) else ())


def bombs(game, ranks):
    jokers = min(ranks[Rank.BLACK_JOKER], ranks[Rank.RED_JOKER]) == game.rules.layout.decks
    return jokers + sum(count >= 4 for count in ranks.values())


def chains(ranks):
    """Returns each shortest chain, of solos or of pairs, that the ranks contain."""
    return {
        (width, low)
        for width, length in ((1, 5), (2, 3))
        for low in range(Rank.THREE, Rank.ACE + 2 - length)
        if all(ranks[rank] >= width for rank in range(low, low + length))
    }


def lets_opponent_out(game, move):
    """Returns whether some hand that the next seat may hold would win at once, by the rules."""
    view = game.view(seat := game.to_act[0])
    after = game.apply(seat, move)
    if after.is_over:
        return False
    (following,) = after.to_act
    if game.landlord not in (seat, following) or view.cards_to_win[following] > 1:
        return False
    shown = {hand.seat: hand.cards for hand in view.shown_hands if hand.seat != seat}
    kitty = view.kitty_held() if following == game.landlord else ()
    cards = shown.get(following) or without(view.unseen(), sum(shown.values(), ()))
    size = view.cards_left[following]
    plays = legal_plays(
        kitty if len(kitty) == size else cards, after.to_beat, game.rules, game.wild
    )
    return any(play.size <= size for play in plays)


def overtakes_partner(game, move):
    (seat,) = game.to_act
    last = next((step.seat for step in game.history[::-1] if step.cards), seat)
    return move is not Choice.PASS and last != seat and game.landlord not in (seat, last)


def breaks_bomb(game, move):
    if move is Choice.PASS or move.kind in (Kind.BOMB, Kind.ROCKET):
        return False
    return bombs(game, ranks_left(game, move)) < bombs(game, ranks_left(game, Choice.PASS))


def breaks_chain(game, move):
    return not chains(ranks_left(game, Choice.PASS)) <= chains(ranks_left(game, move))


def spends_last_control(game, move):
    def has_control(ranks):
        return bombs(game, ranks) or any(rank >= Rank.TWO or rank == game.wild for rank in ranks)

    return has_control(ranks_left(game, Choice.PASS)) and not has_control(ranks_left(game, move))


CHECKS = {flaw: globals()[flaw.value] for flaw in Flaw}
# The better move may also shorten a chain, or spend a control to leave one last play.
NEVER_OF_THE_BETTER_MOVE = Flaw.LETS_OPPONENT_OUT, Flaw.OVERTAKES_PARTNER, Flaw.BREAKS_BOMB


@pytest.mark.parametrize("games", [1, pytest.param(60, marks=pytest.mark.long)])
def test_each_flaw_that_is_named_in_a_real_game_is_true(games):
    skilled, luck, named = load_bot("skilled"), random.Random(2), Counter()
    for rules in RULES * games:
        game = Game.from_seed(luck.randbytes(8), rules=rules)
        while not game.is_over:
            better = skilled(view := game.view(game.to_act[0]))
            moves = view.legal_moves() if view.phase is Phase.PLAYING else []
            for move in luck.sample(moves, min(len(moves), 4)):
                named[flaw := find_flaw(view, move, better)] += 1
                assert not flaw or CHECKS[flaw](game, move), (view, move)
                assert flaw not in NEVER_OF_THE_BETTER_MOVE or not CHECKS[flaw](game, better)
            game = game.apply(view.seat, better)
    print(*named.items(), sep="\n")
    assert set(named) == {None, *Flaw}
