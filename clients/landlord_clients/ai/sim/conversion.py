"""Converts a seat's view to a game row of the simulator, and converts moves in both directions."""

from itertools import islice

import numpy as np

from landlord.rules import Choice, Kind, Layout, Move, Play, Rank, Rules, Tier, View, count_cards
from landlord.rules.packed import READINGS, SHAPES, UNIT, ranks_of, wild_play
from landlord_clients.ai.views import card_play_steps, check_view, unplaced_cards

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
    if move.is_bomb:
        length = 0 if move.tier is Tier.SOFT_BOMB else move.size - 3
    else:
        length = move.size // SHAPES[move.kind].cards_per_rank
    return move.counts, move.kind << 8 | length << 4 | move.rank - 3


def unpack_moves(view: View, moves: Ints) -> list[Move]:
    return [_unpack_move(cards, shape, view.wild, view.rules) for cards, shape in moves.tolist()]


def _unpack_move(cards: int, shape: int, wild: Rank | None, rules: Rules) -> Move:
    if not (wild and cards & 15 * UNIT[wild]):
        return READINGS[cards] or Choice.PASS
    if shape == WILD_BOMB_SHAPE:
        return wild_play(cards, Kind.BOMB, wild, wild, rules)
    return wild_play(cards, Kind(shape >> 8), (shape & 15) + 3, wild, rules)


def _seen_hands(view: View) -> dict[int, int]:
    """Returns the packed hands that the view shows, by seat."""
    if view.open_hands is not None:
        return dict(enumerate(map(count_cards, view.open_hands)))
    assert view.seat is not None
    shown = {int(hand.seat): count_cards(hand.cards) for hand in view.shown_hands}
    return shown | {view.seat: count_cards(view.hand)}


def sees_all(view: View) -> bool:
    """Returns whether a seat's view reveals every hand.

    If only one hand is hidden and every unseen card is in a hand, those cards must be that hand.
    """
    hidden = view.rules.players - len(_seen_hands(view))
    return hidden <= (0 if view.rules.layout.aside_size or unplaced_cards(view) else 1)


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
    players = view.rules.players
    steps = [
        ((s.seat - view.landlord) % players, *pack_move(s.move)) for s in card_play_steps(view)
    ]
    history = np.zeros((len(steps) + 1, sim.COLUMNS), np.int64)
    history[0, sim.PLAYERS] = players
    history[0, sim.KITTY] = count_cards(view.kitty)
    history[0, sim.FOUR_WITH_PAIR] = view.rules.four_with_pair
    history[0, sim.HAD_AUCTION] = len(steps) < len(view.history)
    history[0, sim.WILD] = UNIT[view.wild] if view.wild else 0
    history[0, sim.NO_SHUFFLE] = view.rules.no_shuffle
    history[0, sim.SPRING] = sim.EITHER_SIDE * (view.rules.spring and bool(view.kitty))
    _replay(history, np.array(steps, np.int64).reshape(-1, 3))
    history[:, sim.DOUBLINGS_LEFT], history[:, sim.HANDICAP] = doublings_left(view), view.handicap
    return history


def game_of(view: View) -> Ints:
    """Returns the game row for a view in card play. Raises `ValueError` for an impossible view.

    The unseen cards are divided arbitrarily between the hands that the view does not show.
    """
    check_view(view)
    assert view.seat is not None and view.landlord is not None
    seats, seen = view.rules.layout.seats_from(view.landlord), _seen_hands(view)
    game: Ints = replay_history(view)[-1]
    game[sim.TURN] = turn = seats.index(view.seat)
    game[sim.TO_BEAT] = pack_move(view.to_beat)[1]
    game[sim.LEADER] = turn if view.last_player is None else seats.index(view.last_player)
    for role, seat in enumerate(seats):
        game[sim.HAND + role] = seen.get(seat, 0)
        game[sim.SHOWN] |= (seat in seen and seat != view.seat) << role
    game[sim.HAND + len(seats) : sim.ALL_HANDS.stop] = 0
    if view.open_hands is None:
        sizes = [view.cards_left[seat] * (seat not in seen) for seat in seats]
        _deal_unseen(game, view.rules.layout, sizes)
    return game


def _deal_unseen(game: Ints, layout: Layout, sizes: list[int]) -> None:
    """Adds `sizes[role]` of the unseen cards to each role's hand, and sets the others aside."""
    used = sum(game[sim.ALL_HANDS].tolist()) + sum(game[sim.ALL_PLAYED].tolist())
    unseen = [UNIT[rank] for rank in ranks_of(layout.deck_counts - used)]
    if layout.aside_size:
        sizes = [*sizes, min(layout.aside_size, len(unseen) - sum(sizes))]
    # A set position can have more unseen cards than the hands hold. Take an evenly spaced selection
    # of the right size.
    cards = (unseen[card * len(unseen) // sum(sizes)] for card in range(sum(sizes)))
    for step in range(1, len(sizes)):
        role = (game[sim.TURN] + step) % len(sizes)
        game[sim.HAND + role] += sum(islice(cards, sizes[role]))
