"""Arithmetic on *counts*: a set of cards packed into one int, without their suits.

Each rank has four bits, with the 3s lowest. No rank has eight cards, so the top bit of the four is
free to catch a borrow or a carry. A *unit* is the counts of a single card, and a *mask* is counts
with at most one card of each rank.
"""

from collections.abc import Iterable

from landlord.rules.cards import DECK, Card, Rank

UNIT = {rank: 1 << 4 * (rank - 3) for rank in Rank}
EVERY_RANK = sum(UNIT.values())
_GUARDS = 8 * EVERY_RANK
_EVEN_RANKS = 0x0F0F0F0F0F0F0F0F
DECK_COUNTS = sum(UNIT[card.rank] for card in DECK)
_ROOM = 7 * EVERY_RANK - DECK_COUNTS


def holds(counts: int, part: int) -> bool:
    """Whether every card counted in `part` is among `counts`."""
    return ((counts | _GUARDS) - part) & _GUARDS == _GUARDS


def count_cards(cards: Iterable[Card]) -> int:
    """Pack cards into one int: four bits count each rank, with the 3s lowest.

    Raises `ValueError` if a deck does not have that many of some rank.
    """
    counts = 0
    for rank, _ in cards:
        counts += UNIT[rank]
        if (counts + _ROOM) & _GUARDS:
            raise ValueError(f"a deck does not have that many cards of rank {Rank(rank).letter}")
    return counts


def ranks_of(counts: int) -> tuple[Rank, ...]:
    """Unpack counts into ranks, lowest first."""
    return tuple(rank for rank, unit in UNIT.items() for _ in range(counts // unit & 15))


def ranks_with(counts: int, at_least: int) -> int:
    """Counts that hold one of each rank of which `counts` has `at_least`."""
    return (counts + (8 - at_least) * EVERY_RANK) >> 3 & EVERY_RANK


def size_of(counts: int) -> int:
    """How many cards are counted."""
    # Each pair of ranks is added into a byte, and 256 is 1 modulo 255.
    return ((counts & _EVEN_RANKS) + (counts >> 4 & _EVEN_RANKS)) % 255


def subsets(counts: int, size: int) -> list[int]:
    """Every distinct choice of `size` cards from `counts`."""
    firsts = units(ranks_with(counts, 1))
    if size == 1:
        return firsts
    return [unit + rest for unit in firsts for rest in subsets((counts & -unit) - unit, size - 1)]


def units(mask: int) -> list[int]:
    """Each card by itself, of counts with at most one card of each rank."""
    found = []
    while mask:
        found.append(lowest := mask & -mask)
        mask -= lowest
    return found
