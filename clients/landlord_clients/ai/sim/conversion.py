"""Converts a seat's view to a game row of the simulator, and converts moves in both directions."""

import numpy as np

from landlord.rules import Choice, Kind, Move, Play, Rank, Tier, View, count_cards
from landlord.rules.packed import READINGS, SHAPES, UNIT, ranks_of, wild_play
from landlord_clients.ai.views import card_play_steps, check_view

from . import games as sim
from .compiler import Ints, compiled
from .plays import ROCKET_SHAPE
from .wilds import WILD_BOMB_SHAPE

_SPECIAL_SHAPES = {Tier.WILD_BOMB: WILD_BOMB_SHAPE, Tier.ROCKET: ROCKET_SHAPE}


def pack_move(move: Move | None) -> tuple[int, int]:
    """Returns a move's cards and shape. Anything other than a play gives two zeros."""
    if not isinstance(move, Play):
        return 0, 0
    if move.tier in _SPECIAL_SHAPES:
        return move.counts, _SPECIAL_SHAPES[move.tier]
    length = 0 if move.tier is Tier.SOFT_BOMB else move.size // SHAPES[move.kind].cards_per_rank
    return move.counts, move.kind << 8 | length << 4 | move.rank - 3


def unpack_moves(view: View, moves: Ints) -> list[Move]:
    return [_unpack_move(cards, shape, view.wild) for cards, shape in moves.tolist()]


def _unpack_move(cards: int, shape: int, wild: Rank | None) -> Move:
    if not (wild and cards & 15 * UNIT[wild]):
        return READINGS[cards] or Choice.PASS
    if shape == WILD_BOMB_SHAPE:
        return wild_play(cards, Kind.BOMB, wild, wild)
    return wild_play(cards, Kind(shape >> 8), (shape & 15) + 3, wild)


def known_hands(view: View) -> list[int] | None:
    """Returns every seat's packed hand, or `None` if the view does not reveal them all.

    If one other seat shows its hand, the remaining cards must be the third hand.
    """
    if view.open_hands is not None:
        return [count_cards(hand) for hand in view.open_hands]
    for shown in view.shown_hands:
        if view.seat is not None and view.seat != shown.seat:
            played = [card for step in view.history for card in step.cards]
            hands = [
                view.rules.layout.deck_counts - count_cards([*view.hand, *shown.cards, *played])
            ] * 3
            hands[view.seat] = count_cards(view.hand)
            hands[shown.seat] = count_cards(shown.cards)
            return hands
    return None


def doublings_left(view: View) -> int:
    """Returns how many more times the stake may double."""
    if view.rules.max_multiplier is None:
        return sim.UNCAPPED
    return min(((view.rules.max_multiplier - 1) // view.multiplier).bit_length(), sim.UNCAPPED)


@compiled("void(i8[:, ::1], i8[:, ::1])")
def _replay(history: Ints, steps: Ints) -> None:
    for step in range(len(steps)):
        history[step, sim.TURN] = steps[step, 0]
        game = history[step + 1]
        for column in range(sim.COLUMNS):
            game[column] = history[step, column]
        # The real hand is unknown. Use the move's cards and one more, so that the move does not end
        # the game.
        game[sim.HAND + steps[step, 0]] = steps[step, 1] + 1
        sim.apply_move(game, steps[step, 1], steps[step, 2])


def replay_history(view: View) -> Ints:
    """Returns a game row for the moment before each play or pass, and a last row for now.

    The rows' `HAND` columns are not meaningful.
    """
    assert view.landlord is not None
    steps = [((s.seat - view.landlord) % 3, *pack_move(s.move)) for s in card_play_steps(view)]
    history = np.zeros((len(steps) + 1, sim.COLUMNS), np.int64)
    history[0, sim.KITTY] = count_cards(view.kitty)
    history[0, sim.FOUR_WITH_PAIR] = view.rules.four_with_pair
    history[0, sim.HAD_AUCTION] = len(steps) < len(view.history)
    history[0, sim.WILD] = UNIT[view.wild] if view.wild else 0
    history[0, sim.NO_SHUFFLE] = view.rules.no_shuffle
    history[0, sim.SPRING] = sim.EITHER_SIDE * (view.rules.spring and bool(view.kitty))
    _replay(history, np.array(steps, np.int64).reshape(-1, 3))
    history[:, sim.DOUBLINGS_LEFT] = doublings_left(view)
    return history


def game_of(view: View) -> Ints:
    """Returns the game row for a view in card play. Raises `ValueError` for an impossible view.

    Unless the other two hands are known, the unseen cards are divided between them arbitrarily.
    """
    check_view(view)
    assert view.seat is not None and view.landlord is not None
    roles = [(seat - view.landlord) % 3 for seat in range(3)]
    game: Ints = replay_history(view)[-1]
    played = int(game[sim.PLAYED : sim.PLAYED + 3].sum())
    hands = known_hands(view) or _placeholder_hands(view, view.seat, played)
    game[[sim.HAND + role for role in roles]] = hands
    game[sim.TURN] = roles[view.seat]
    game[sim.TO_BEAT] = pack_move(view.to_beat)[1]
    game[sim.LEADER] = roles[view.seat if view.last_player is None else view.last_player]
    return game


def _placeholder_hands(view: View, seat: int, played: int) -> list[int]:
    """Returns the hands by seat, with the unseen cards divided arbitrarily between the others."""
    hands = [count_cards(view.hand)] * 3
    unseen = [UNIT[rank] for rank in ranks_of(view.rules.layout.deck_counts - hands[seat] - played)]
    following, held = view.cards_left[seat - 2], sum(view.cards_left) - len(view.hand)
    # A game from `Game.from_position` may use only part of the deck, so there can be too many
    # unseen cards. Take an evenly spaced selection of the right size.
    unseen = [unseen[card * len(unseen) // held] for card in range(held)]
    hands[seat - 2], hands[seat - 1] = sum(unseen[:following]), sum(unseen[following:])
    return hands
