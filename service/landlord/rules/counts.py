"""Arithmetic on *counts*: a set of cards packed into one int, without their suits.

Each rank has four bits, with the 3s lowest, so `3355` is 0x202. No rank has more than eight cards.
A *unit* is the counts of a single card. A *mask* has at most one card of each rank.
"""

from collections.abc import Iterable

from landlord.rules.cards import Card, Rank

UNIT = {rank: 1 << 4 * (rank - 3) for rank in Rank}
"""The counts of a single card, by its rank."""
EVERY_RANK = sum(UNIT.values())
"""The counts of one card of each rank."""
MAX_OF_A_RANK = 8
_BORROWS = EVERY_RANK << 4
"""The bit above each rank, from which a subtraction borrows if the rank has too few cards."""
_EVEN_RANKS = 0x0F0F0F0F0F0F0F0F


def holds(counts: int, part: int) -> bool:
    """Returns whether every card in `part` is also in `counts`."""
    return not (counts - part ^ counts ^ part) & _BORROWS


def count_cards(cards: Iterable[Card]) -> int:
    """Packs cards into one int, with four bits for each rank and the 3s lowest.

    Raises `ValueError` for more than eight cards of a rank. `Layout.count` also checks the cards
    against one game's deck.
    """
    counts, full = 0, MAX_OF_A_RANK
    for rank, _ in cards:
        unit = UNIT[rank]
        if counts & full * unit:
            raise ValueError(f"no deck has that many cards of rank {Rank(rank).letter}")
        counts += unit
    return counts


def ranks_of(counts: int) -> tuple[Rank, ...]:
    """Returns the rank of each card in `counts`, lowest first."""
    return tuple(rank for rank, unit in UNIT.items() for _ in range(counts // unit & 15))


def ranks_with(counts: int, at_least: int) -> int:
    """Returns a mask of the ranks of which `counts` has at least `at_least` (1 to 8) cards."""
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
