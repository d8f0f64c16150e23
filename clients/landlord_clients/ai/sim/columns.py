"""Writes numbers, cards and hands into a row of the networks' inputs, as zeros and ones.

Each writer fills `row` from column `at`, and returns the next free column.
"""

from .compiler import Bits, compiled
from .hands import (
    BLACK_JOKER,
    MAX_COPIES,
    at_least,
    below_highest,
    bombs_in,
    decompose,
    exactly,
    has_rocket,
    plays_without_chains,
    size_of,
)
from .layouts import CARRIES_SOLOS
from .wilds import naturals_in, wilds_in

_WRITER = "i8(u1[::1], i8, i8, i8)"


@compiled(_WRITER)
def write_ranks(row: Bits, at: int, ranks: int, columns: int) -> int:
    """Writes a column for each of the lowest `columns` ranks: 1 if the rank is in `ranks`."""
    for rank in range(columns):
        row[at + rank] = ranks >> 4 * rank & 1
    return at + columns


@compiled(_WRITER)
def write_cards(row: Bits, at: int, hand: int, most_copies: int) -> int:
    """Writes which ranks the hand has at least once, twice and so on, up to `most_copies`."""
    for copies in range(1, most_copies + 1):
        at = write_ranks(row, at, at_least(hand, copies), 15 if copies == 1 else 13)
    return at


@compiled(_WRITER)
def write_unary(row: Bits, at: int, amount: int, columns: int) -> int:
    """Writes a number as that many ones. For example, 2 in four columns is 1100."""
    for column in range(min(int(amount), columns)):
        row[at + column] = 1
    return at + columns


@compiled(_WRITER)
def write_one_hot(row: Bits, at: int, which: int, columns: int) -> int:
    if 0 <= which < columns:
        row[at + which] = 1
    return at + columns


@compiled("i8(u1[::1], i8, i8)")
def write_shape(row: Bits, at: int, shape: int) -> int:
    at = write_one_hot(row, at, shape >> 8, 15)
    at = write_unary(row, at, shape & 15, 14)
    return write_unary(row, at, (shape >> 4 & 15) - 1, 7)


@compiled("UniTuple(i8, 2)(i8, i8, i8)")
def _weak_and_strong(unchained: int, rivals: int, players: int) -> tuple[int, int]:
    """Returns how many of a hand's solos and pairs are weak, and how many are strong.

    `unchained` is the part of the hand that is in no chain, and `rivals` is the cards that may beat
    it. A solo or pair is strong if `rivals` has no higher one, and is otherwise weak. Each trio
    lowers the weak count by one, because a weak solo or pair can be played as the trio's kicker.
    """
    weak = strong = uncarried = 0
    for copies in range(1, 3):
        groups = exactly(unchained, copies)
        beatable = below_highest(at_least(rivals, copies))
        if copies == 1 and not CARRIES_SOLOS[players]:
            uncarried = size_of(groups & beatable)
        else:
            weak += size_of(groups & beatable)
        strong += size_of(groups & ~beatable)
    return uncarried + max(0, weak - size_of(exactly(unchained, 3))), strong


@compiled("i8(u1[::1], i8, i8, i8, i8, i8)")
def _write_plays_needed(
    row: Bits, at: int, plays: int, unchained: int, rivals: int, players: int
) -> int:
    weak, strong = _weak_and_strong(unchained, rivals, players)
    at = write_unary(row, at, plays - 1, 9)
    at = write_unary(row, at, weak, 6)
    return write_unary(row, at, strong, 2)


@compiled("UniTuple(i8, 3)(u1[::1], i8, i8, i8, i8)")
def write_hand(row: Bits, at: int, hand: int, rivals: int, players: int) -> tuple[int, int, int]:
    """Writes a hand and its decomposition in 99 columns.

    Returns the next free column, followed by the two results of `decompose`. They are returned
    because they are slow to compute again.
    """
    plays, unchained = decompose(hand, players)
    at = write_cards(row, at, hand, 4)
    at = write_ranks(row, at, exactly(unchained, 1), 13)
    at = write_ranks(row, at, exactly(unchained, 2), 13)
    at = _write_plays_needed(row, at, plays, unchained, rivals, players)
    return write_unary(row, at, bombs_in(hand, players), 2), plays, unchained


@compiled("i8(u1[::1], i8, i8, i8, i8, i8, i8, i8)")
def write_handicap(
    row: Bits, at: int, hand: int, plays: int, unchained: int, rivals: int, players: int, kept: int
) -> int:
    """Writes in 25 columns what a hand must still play if it may keep `kept` cards.

    It keeps its lowest solos, and then its lowest pairs. With no cards kept, nothing is written.
    """
    if not kept:
        return at + 25
    at = write_unary(row, at, size_of(hand) - kept - 1, 8)
    needed = unchained
    for copies in range(1, 3):
        groups = exactly(unchained, copies)
        while groups and kept >= copies:
            needed, kept = needed - copies * (groups & -groups), kept - copies
            groups &= groups - 1
    plays -= plays_without_chains(unchained, players) - plays_without_chains(needed, players)
    return _write_plays_needed(row, at, plays, needed, rivals, players)


@compiled("i8(u1[::1], i8, i8)")
def write_joker_pairs(row: Bits, at: int, hand: int) -> int:
    return write_ranks(row, at, at_least(hand, 2) >> 4 * BLACK_JOKER, 2)


@compiled("i8(u1[::1], i8, i8, i8, i8, i8, i8)")
def write_large_hand(
    row: Bits, at: int, hand: int, plays: int, unchained: int, rivals: int, players: int
) -> int:
    """Writes in 30 columns what `write_hand` has no room for in a hand from two decks."""
    for copies, columns in (5, 3), (6, 2), (7, 1), (8, 1):
        at = write_unary(row, at, size_of(at_least(hand, copies)), columns)
    at = write_joker_pairs(row, at, hand)
    at = write_unary(row, at, plays - 10, 6)
    at = write_unary(row, at, _weak_and_strong(unchained, rivals, players)[0] - 6, 4)
    at = write_unary(row, at, bombs_in(hand, players) - 2, 3)
    at = write_unary(row, at, size_of(exactly(unchained, 1)), 6)
    best_bombs = 0
    for copies in range(MAX_COPIES, 3, -1):
        best_bombs |= at_least(hand, copies) & ~below_highest(at_least(rivals, copies))
        if at_least(rivals, copies):
            break
    return write_unary(row, at, size_of(best_bombs) + has_rocket(hand, players), 2)


@compiled("i8(u1[::1], i8, i8, i8, i8)")
def write_wilds(row: Bits, at: int, hand: int, assigned: int, wild: int) -> int:
    """Writes in 17 columns how many wild cards a hand has, and which ranks they stand for.

    `assigned` is the same hand after `assign_wilds`.
    """
    at = write_unary(row, at, wilds_in(hand, wild), 4)
    return write_ranks(row, at, at_least(assigned - naturals_in(hand, wild), 1), 13)
