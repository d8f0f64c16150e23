"""Encodes games and moves as the networks' inputs, which are rows of zeros and ones.

The policy's inputs contain only what the seat to move knows. For the other two hands, that is the
size of each, and the cards that they have between them. The critic's inputs show all three hands.

A *rank set* is a set of ranks, packed as a hand with one card of each (see `hands`).

Any change to the encoding needs new weights. Add new columns at the end, so that older weights can
be padded with zeros.
"""

import numpy as np

from .compiler import Bits, Ints, compiled
from .games import (
    DOUBLINGS_LEFT,
    HAD_AUCTION,
    HAND,
    KITTY,
    LAST_CARDS,
    LAST_SHAPE,
    LEADER,
    NO_SHUFFLE,
    PASSED_PAIRS,
    PASSED_SOLOS,
    PLAYED,
    PLAYED_PAIRS,
    PLAYED_SOLOS,
    SPRING,
    TO_BEAT,
    TURN,
    WILD,
    cards_left,
    doublings_of,
)
from .hands import (
    DECK,
    EVERY_RANK,
    at_least,
    below_highest,
    bombs_in,
    decompose,
    exactly,
    run_of,
    size_of,
)
from .plays import BOMB, WIDTH, breaks_bomb, tops_above
from .wilds import assign_wilds, is_soft, naturals_in, wilds_in

STATE_INPUTS, MOVE_INPUTS, CRITIC_INPUTS, DEALT_INPUTS = 688, 176, 512, 127
"""The width of each kind of row: the policy's game and move, the critic's game, and a dealt hand.

The row for a dealt hand is an input of the bidding network.
"""
# In each kind of row, the index of the first column that describes the variant and the stake.
_STATE_EXTRAS, _MOVE_EXTRAS, _CRITIC_EXTRAS = 640, 160, 448

# Each writer below fills `row` from column `at` and returns the next free column.
_WRITER = "i8(u1[::1], i8, i8, i8)"


@compiled(_WRITER)
def _write_ranks(row: Bits, at: int, ranks: int, columns: int) -> int:
    """Writes a column for each of the lowest `columns` ranks: 1 if the rank is in `ranks`."""
    for rank in range(columns):
        row[at + rank] = ranks >> 4 * rank & 1
    return at + columns


@compiled(_WRITER)
def _write_cards(row: Bits, at: int, hand: int, most_copies: int) -> int:
    """Writes which ranks the hand has at least once, twice and so on, up to `most_copies`."""
    for copies in range(1, most_copies + 1):
        at = _write_ranks(row, at, at_least(hand, copies), 15 if copies == 1 else 13)
    return at


@compiled(_WRITER)
def _write_unary(row: Bits, at: int, amount: int, columns: int) -> int:
    """Writes a number as that many ones. For example, 2 in four columns is 1100."""
    for column in range(min(int(amount), columns)):
        row[at + column] = 1
    return at + columns


@compiled(_WRITER)
def _write_one_hot(row: Bits, at: int, which: int, columns: int) -> int:
    if 0 <= which < columns:
        row[at + which] = 1
    return at + columns


@compiled("i8(u1[::1], i8, i8)")
def _write_shape(row: Bits, at: int, shape: int) -> int:
    at = _write_one_hot(row, at, shape >> 8, 15)
    at = _write_unary(row, at, shape & 15, 14)
    return _write_unary(row, at, (shape >> 4 & 15) - 1, 7)


@compiled("UniTuple(i8, 2)(i8, i8, i8)")
def _weak_and_strong(unchained: int, rival: int, other_rival: int) -> tuple[int, int]:
    """Returns how many of a hand's solos and pairs are weak, and how many are strong.

    `unchained` is the part of the hand that is in no chain. A solo or pair is strong if neither
    rival has a higher one, and is otherwise weak. Each trio lowers the weak count by one, because a
    weak solo or pair can be played as the trio's kicker.
    """
    weak = strong = 0
    for copies in range(1, 3):
        groups = exactly(unchained, copies)
        beatable = below_highest(at_least(rival, copies) | at_least(other_rival, copies))
        weak += size_of(groups & beatable)
        strong += size_of(groups & ~beatable)
    return max(0, weak - size_of(exactly(unchained, 3))), strong


@compiled("UniTuple(i8, 3)(u1[::1], i8, i8, i8, i8)")
def _write_hand(
    row: Bits, at: int, hand: int, rival: int, other_rival: int
) -> tuple[int, int, int]:
    """Writes a hand and its decomposition in 99 columns.

    Returns the next free column, followed by the two results of `decompose`. They are returned
    because they are slow to compute again.
    """
    plays, unchained = decompose(hand)
    weak, strong = _weak_and_strong(unchained, rival, other_rival)
    at = _write_cards(row, at, hand, 4)
    at = _write_ranks(row, at, exactly(unchained, 1), 13)
    at = _write_ranks(row, at, exactly(unchained, 2), 13)
    at = _write_unary(row, at, plays - 1, 9)
    at = _write_unary(row, at, weak, 6)
    at = _write_unary(row, at, strong, 2)
    return _write_unary(row, at, bombs_in(hand), 2), plays, unchained


@compiled("i8(u1[::1], i8, i8[::1])")
def _write_stakes(row: Bits, at: int, game: Ints) -> int:
    """Writes the variant, and how the stake may still rise, in 8 columns."""
    at = _write_unary(row, at, int(game[WILD] != 0), 1)
    at = _write_unary(row, at, game[NO_SHUFFLE], 1)
    at = _write_unary(row, at, is_soft(game[TO_BEAT]), 1)
    at = _write_unary(row, at, min(game[DOUBLINGS_LEFT], 2) + int(game[DOUBLINGS_LEFT] > 3), 3)
    for side in range(2):
        at = _write_unary(row, at, min(game[SPRING] >> side & 1, game[DOUBLINGS_LEFT]), 1)
    return at


@compiled("i8(u1[::1], i8, i8, i8, i8)")
def _write_wilds(row: Bits, at: int, hand: int, assigned: int, wild: int) -> int:
    """Writes in 17 columns how many wild cards a hand has, and which ranks they stand for.

    `assigned` is the same hand after `assign_wilds`.
    """
    at = _write_unary(row, at, wilds_in(hand, wild), 4)
    return _write_ranks(row, at, at_least(assigned - naturals_in(hand, wild), 1), 13)


@compiled("i8(i8[::1])")
def _unseen(game: Ints) -> int:
    return int(game[HAND] + game[HAND + 1] + game[HAND + 2] - game[HAND + game[TURN]])


@compiled("i8(i8[::1], i8, u1[::1])")
def _write_state(game: Ints, hand: int, row: Bits) -> int:
    """Writes what the seat to move sees. `hand` is that seat's hand after `assign_wilds`."""
    role, wild = game[TURN], game[WILD]
    unseen = naturals_in(_unseen(game), wild)
    at, _, unchained = _write_hand(row, 0, hand, unseen, 0)
    at = _write_ranks(row, at, exactly(unchained, 3), 13)
    at = _write_cards(row, at, unseen, 4)
    at = _write_unary(row, at, bombs_in(unseen), 4)
    at = _write_cards(row, at, game[KITTY], 2)
    at = _write_one_hot(row, at, role, 3)
    at = _write_unary(row, at, game[HAD_AUCTION], 1)
    at = _write_shape(row, at, game[TO_BEAT])
    at = _write_one_hot(row, at, (game[LEADER] - role) % 3 if game[TO_BEAT] else 0, 3)
    at = _write_one_hot(row, at, game[LEADER] if game[TO_BEAT] else -1, 3)
    at = _write_unary(row, at, size_of(hand) - 1, 19)
    at = _write_one_hot(row, at, game[LAST_SHAPE + role] >> 8, 8)
    for step in range(1, 3):
        other = (role + step) % 3
        at = _write_cards(row, at, game[PLAYED + other], 4)
        at = _write_unary(row, at, cards_left(game, other) - 1, 19)
        at = _write_one_hot(row, at, cards_left(game, other) - 1, 5)
        at = _write_one_hot(row, at, game[LAST_SHAPE + other] >> 8, 15)
        at = _write_cards(row, at, game[LAST_CARDS + other], 1)
        for passed in (game[PASSED_SOLOS + other], game[PASSED_PAIRS + other]):
            at = _write_ranks(row, at, -(passed & -passed) & EVERY_RANK, 14)
        at = _write_ranks(row, at, game[PLAYED_SOLOS + other], 13)
        at = _write_ranks(row, at, game[PLAYED_PAIRS + other], 13)
    # The hand sizes are also written in role order, because it matters which side is about to play
    # its last card.
    for other in range(3):
        at = _write_one_hot(row, at, cards_left(game, other) - 1, 5)
    at = _write_ranks(row, at, at_least(hand, 1) & ~below_highest(at_least(unseen, 1)), 15)
    at = _write_ranks(row, at, at_least(hand, 2) & ~below_highest(at_least(unseen, 2)), 13)
    _write_unary(row, at, size_of(tops_above(unseen, game[TO_BEAT])), 2)
    at = _write_stakes(row, _STATE_EXTRAS, game)
    at = _write_wilds(row, at, game[HAND + role], hand, wild)
    at = _write_ranks(row, at, wild, 13)
    at = _write_unary(row, at, wilds_in(_unseen(game), wild), 4)
    for step in range(1, 3):
        at = _write_unary(row, at, wilds_in(game[PLAYED + (role + step) % 3], wild), 2)
    return _write_unary(row, at, wilds_in(game[KITTY], wild), 2)


@compiled("i8(i8[::1], i8, i8, i8, u1[::1])")
def _write_move(game: Ints, plays_before: int, cards: int, shape: int, row: Bits) -> int:
    role, wild = game[TURN], game[WILD]
    hand, unseen = game[HAND + role], naturals_in(_unseen(game), wild)
    kind, size, left = shape >> 8, size_of(cards), assign_wilds(hand - cards, wild)
    kickers = 0 if kind >= BOMB else cards & ~(15 * run_of(shape & 15, shape >> 4 & 15))
    at, plays, _ = _write_hand(row, 0, left, unseen, 0)
    at = _write_one_hot(row, at, kind, 15)
    at = _write_one_hot(row, at, shape & 15 if cards else -1, 15)
    at = _write_cards(row, at, naturals_in(kickers, wild), 1)
    at = _write_one_hot(row, at, min(plays - plays_before + 1, 3), 4)
    longest_other = max(cards_left(game, role + 1), cards_left(game, role + 2))
    replies = size_of(tops_above(unseen, shape)) if size <= longest_other else 0
    at = _write_unary(row, at, (replies + 1) // 2 + (replies > 1), 5)
    for step in range(1, 3):
        at = _write_unary(row, at, size > cards_left(game, role + step), 1)
        at = _write_unary(row, at, size == cards_left(game, role + step), 1)
    at = _write_unary(row, at, size // 4, 2)
    _write_unary(row, at, breaks_bomb(naturals_in(hand, wild), naturals_in(cards, wild)), 1)
    at = _write_unary(row, _MOVE_EXTRAS, wilds_in(cards, wild), 4)
    at = _write_unary(row, at, wilds_in(hand - cards, wild), 4)
    at = _write_unary(row, at, is_soft(shape), 1)
    at = _write_unary(row, at, doublings_of(game, shape), 2)
    return _write_unary(row, at, min(bombs_in(left), game[DOUBLINGS_LEFT]), 3)


@compiled("i8(i8[::1], u1[::1])")
def _write_critic(game: Ints, row: Bits) -> int:
    to_beat = game[TO_BEAT]
    at = _write_shape(row, 0, to_beat)
    at = _write_one_hot(row, at, 4 * game[TURN] + (game[LEADER] if to_beat else 3), 12)
    at = _write_unary(row, at, game[HAD_AUCTION], 1)
    extra_at, wild = _write_stakes(row, _CRITIC_EXTRAS, game), game[WILD]
    hands = (
        assign_wilds(game[HAND], wild),
        assign_wilds(game[HAND + 1], wild),
        assign_wilds(game[HAND + 2], wild),
    )
    for role in range(3):
        hand = hands[role]
        extra_at = _write_wilds(row, extra_at, game[HAND + role], hand, wild)
        rival, other_rival = (hands[0], 0) if role else (hands[1], hands[2])
        at, _, unchained = _write_hand(row, at, hand, rival, other_rival)
        at = _write_ranks(row, at, exactly(unchained, 3), 13)
        at = _write_unary(row, at, size_of(hand) - 1, 14)
        at = _write_unary(row, at, (size_of(hand - unchained) + 1) // 3 - 1, 3)
        at = _write_unary(row, at, size_of(tops_above(hand, to_beat)), 2)
        whole_groups = exactly(unchained, WIDTH[to_beat >> 8]) if 0 < to_beat >> 8 < BOMB else 0
        at = _write_unary(row, at, size_of(tops_above(hand, to_beat) & whole_groups), 2)
    return at


@compiled("void(i8[:, ::1], i8[:, ::1], i8[::1], u1[:, ::1], u1[:, ::1])")
def _write_policy(games: Ints, moves: Ints, starts: Ints, states: Bits, move_inputs: Bits) -> None:
    for index in range(len(games)):
        game = games[index]
        hand = assign_wilds(game[HAND + game[TURN]], game[WILD])
        _write_state(game, hand, states[index])
        plays = decompose(hand)[0]
        for move in range(starts[index], starts[index + 1]):
            _write_move(game, plays, moves[move, 0], moves[move, 1], move_inputs[move])


@compiled("void(i8[:, ::1], u1[:, ::1])")
def _write_critics(games: Ints, rows: Bits) -> None:
    for index in range(len(games)):
        _write_critic(games[index], rows[index])


@compiled("void(i8[::1], i8[::1], i8[::1], u1[:, ::1])")
def _write_dealt(hands: Ints, kitties: Ints, wilds: Ints, rows: Bits) -> None:
    for index in range(len(hands)):
        hand, wild = hands[index], wilds[index]
        at = _write_hand(
            rows[index], 0, assign_wilds(hand, wild), naturals_in(DECK - hand, wild), 0
        )[0]
        _write_cards(rows[index], at, kitties[index], 2)


def dealt_inputs(hands: Ints, kitties: Ints, wilds: Ints) -> Bits:
    """Returns a row for each hand, for bidding. An unknown kitty or wild rank is passed as 0."""
    rows = np.zeros((len(hands), DEALT_INPUTS), np.uint8)
    _write_dealt(hands, kitties, wilds, rows)
    return rows


def policy_inputs(games: Ints, moves: Ints, starts: Ints) -> tuple[Bits, Bits]:
    """Returns a row for each game, as the seat to move sees it, and a row for each move."""
    states = np.zeros((len(games), STATE_INPUTS), np.uint8)
    move_inputs = np.zeros((len(moves), MOVE_INPUTS), np.uint8)
    _write_policy(games, moves, starts, states, move_inputs)
    return states, move_inputs


def critic_inputs(games: Ints) -> Bits:
    """Returns a row for each game, with all three hands."""
    rows = np.zeros((len(games), CRITIC_INPUTS), np.uint8)
    _write_critics(games, rows)
    return rows
