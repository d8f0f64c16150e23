"""Arithmetic on *counts*: a set of cards packed into one int, without their suits.

Each rank has four bits, with the 3s lowest, so `3355` is 0x202. No rank has eight cards, so its top
bit is a spare *guard bit* that catches a borrow or a carry. A *unit* is the counts of a single
card. A *mask* has at most one card of each rank.
"""

from collections.abc import Iterable

from landlord.rules.cards import DECK, Card, Rank

UNIT = {rank: 1 << 4 * (rank - 3) for rank in Rank}
"""The counts of a single card, by its rank."""
EVERY_RANK = sum(UNIT.values())
"""The counts of one card of each rank."""
_GUARDS = 8 * EVERY_RANK
"""The guard bit of each rank."""
_EVEN_RANKS = 0x0F0F0F0F0F0F0F0F
DECK_COUNTS = sum(UNIT[card.rank] for card in DECK)
"""The counts of a whole deck."""
_OVERFLOW_BIAS = 7 * EVERY_RANK - DECK_COUNTS
"""When this is added to counts, a rank with more cards than a deck has gets its guard bit set."""


def holds(counts: int, part: int) -> bool:
    """Returns whether every card in `part` is also in `counts`."""
    return ((counts | _GUARDS) - part) & _GUARDS == _GUARDS


def count_cards(cards: Iterable[Card]) -> int:
    """Packs cards into one int, with four bits for each rank and the 3s lowest.

    Raises `ValueError` if a deck does not have that many cards of some rank.
    """
    counts = 0
    for rank, _ in cards:
        counts += UNIT[rank]
        if (counts + _OVERFLOW_BIAS) & _GUARDS:
            raise ValueError(f"a deck does not have that many cards of rank {Rank(rank).letter}")
    return counts


def ranks_of(counts: int) -> tuple[Rank, ...]:
    """Returns the rank of each card in `counts`, lowest first."""
    return tuple(rank for rank, unit in UNIT.items() for _ in range(counts // unit & 15))


def ranks_with(counts: int, at_least: int) -> int:
    """Returns a mask of the ranks of which `counts` has at least `at_least` cards."""
    return (counts + (8 - at_least) * EVERY_RANK) >> 3 & EVERY_RANK


def size_of(counts: int) -> int:
    """Returns the number of cards in `counts`."""
    # Each byte gets the sum of two ranks. Taking the result modulo 255 then adds up the bytes.
    return ((counts & _EVEN_RANKS) + (counts >> 4 & _EVEN_RANKS)) % 255


def subsets(counts: int, size: int) -> list[int]:
    """Returns every distinct choice of `size` cards from `counts`."""
    firsts = units(ranks_with(counts, 1))
    if size == 1:
        return firsts
    return [unit + rest for unit in firsts for rest in subsets((counts & -unit) - unit, size - 1)]


def units(mask: int) -> list[int]:
    """Splits a mask into its single cards, lowest first."""
    found = []
    while mask:
        found.append(lowest := mask & -mask)
        mask -= lowest
    return found
