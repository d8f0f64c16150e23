"""Finds who wins a game played face up, with best play on both sides."""

import numpy as np

from landlord.rules import LARGEST

from .compiler import Ints, compiled
from .games import (
    FOUR_WITH_PAIR,
    HAND,
    LANDLORD_WON,
    LEADER,
    NOBODY,
    PEASANTS_WON,
    PLAYERS,
    TO_BEAT,
    TURN,
    WILD,
    WINNER,
    handicap_of,
    is_out,
)
from .hands import bombs_in, decompose, size_of
from .layouts import MAX_PLAYERS
from .plays import BOMB, MAX_MOVES, tops_above
from .transposition_table import KEY_COLUMNS, look_up, store, write_key
from .wilds import list_moves

_MAX_DEPTH = MAX_PLAYERS * len(LARGEST.deck)
# Each row of `frames` is one level of the search's stack. Its columns are the hands, the
# packed trick, the row in `moves` to try next, the row where its moves end, and the position's key.
_TRICK, _NEXT, _END, _KEY = range(MAX_PLAYERS, MAX_PLAYERS + 4)


@compiled("i8(i8, i8, i8)")
def _pack_trick(turn: int, leader: int, to_beat: int) -> int:
    return to_beat << 4 | leader << 2 | turn if to_beat else turn


@compiled("void(i8[:, ::1], i8, i8, i8[:, ::1], i8[::1])")
def _order_moves(frames: Ints, depth: int, players: int, moves: Ints, costs: Ints) -> None:
    """Sorts a frame's moves so that those likeliest to win come first."""
    first, trick = frames[depth, _NEXT], frames[depth, _TRICK]
    turn, hand = trick & 3, frames[depth, trick & 3]
    for row in range(first, frames[depth, _END]):
        cards, shape = moves[row, 0], moves[row, 1]
        cost = 16 * decompose(hand - cards, players)[0] - 12 * bombs_in(hand - cards, players)
        cost += shape & 15
        replies = 0
        for rival in range(0 if turn else 1, 1 if turn else players):
            replies |= tops_above(frames[depth, rival], shape)
        if not cards:
            cost -= 20 if turn and trick >> 2 & 3 else -8
        elif shape >> 8 >= BOMB or not replies:
            cost -= 16
        cost -= size_of(cards)
        while row > first and costs[row - 1 - first] > cost:
            costs[row - first] = costs[row - 1 - first]
            moves[row, 0], moves[row, 1] = moves[row - 1, 0], moves[row - 1, 1]
            row -= 1
        costs[row - first], moves[row, 0], moves[row, 1] = cost, cards, shape


@compiled("i8(i8[:, ::1], i8[:, ::1], i8[::1], i8[:, ::1], i8[::1], i8)")
def _search(frames: Ints, moves: Ints, costs: Ints, table: Ints, game: Ints, nodes: int) -> int:
    """Returns the winner of frame 0, by depth-first search.

    Returns `NOBODY` if the search needs more than `nodes` new positions. The search uses `frames`
    as its stack. `winner` is the result of the frame that was just popped, if there is one.
    """
    depth, winner, entering = 0, NOBODY, True
    four_with_pair, wild, players = game[FOUR_WITH_PAIR], game[WILD], game[PLAYERS]
    while depth >= 0:
        trick = frames[depth, _TRICK]
        turn = trick & 3
        mover = PEASANTS_WON if turn else LANDLORD_WON
        key = frames[depth, _KEY:]
        if entering:
            entering = False
            write_key(frames[depth], trick, game, key)
            winner = look_up(table, key)
            if winner != NOBODY:
                depth -= 1
                continue
            nodes -= 1
            if nodes < 0:
                return NOBODY
            first = frames[depth - 1, _END] if depth else 0
            hand, handicap = frames[depth, turn], handicap_of(game, turn)
            end = list_moves(hand, trick >> 4, four_with_pair, wild, players, moves, first)
            frames[depth, _NEXT], frames[depth, _END] = first, end
            for row in range(first, end):
                if is_out(hand - moves[row, 0], handicap):
                    winner = mover
            if winner == NOBODY and end - first > 1:
                _order_moves(frames, depth, players, moves, costs)
        row = frames[depth, _NEXT]
        if winner == mover or row == frames[depth, _END]:
            store(table, key, winner)
            depth -= 1
            continue
        frames[depth, _NEXT] += 1
        for role in range(MAX_PLAYERS):
            frames[depth + 1, role] = frames[depth, role]
        depth, entering = depth + 1, True
        frames[depth, turn] -= moves[row, 0]
        following, leader = (turn + 1) % players, trick >> 2 & 3
        if moves[row, 0]:
            frames[depth, _TRICK] = _pack_trick(following, turn, moves[row, 1])
        else:
            frames[depth, _TRICK] = _pack_trick(
                following, leader, (trick >> 4) * (following != leader)
            )
    return winner


@compiled("void(i8[:, ::1], i8[:, ::1], i8[:, ::1], i8[::1], i8[:, ::1], i8, i8[::1])")
def _search_all(
    games: Ints, frames: Ints, moves: Ints, costs: Ints, table: Ints, nodes: int, winners: Ints
) -> None:
    for index in range(len(games)):
        game = games[index]
        if game[WINNER] == NOBODY:
            for role in range(MAX_PLAYERS):
                frames[0, role] = game[HAND + role] if role < game[PLAYERS] else 0
            frames[0, _TRICK] = _pack_trick(game[TURN], game[LEADER], game[TO_BEAT])
            winners[index] = _search(frames, moves, costs, table, game, nodes)


class Solver:
    """A solver that keeps its transposition table, so an unfinished search resumes quickly.

    The table has `2 ** slot_bits` entries.
    """

    def __init__(self, slot_bits: int = 18) -> None:
        self._table = np.zeros((1 << slot_bits, KEY_COLUMNS), np.int64)
        self._frames = np.empty((_MAX_DEPTH + 1, _KEY + KEY_COLUMNS), np.int64)
        self._moves = np.empty((_MAX_DEPTH * MAX_MOVES, 2), np.int64)
        self._costs = np.empty(MAX_MOVES, np.int64)

    def winners(self, games: Ints, nodes: int) -> Ints:
        """Returns each game's winner, or `NOBODY` if it needs more than `nodes` new positions."""
        winners = games[:, WINNER].copy()
        _search_all(games, self._frames, self._moves, self._costs, self._table, nodes, winners)
        return winners
