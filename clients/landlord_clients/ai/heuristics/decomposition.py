"""Hand decomposition: splits a hand into few plays, to estimate how hard the hand is to empty.

Each play has a *cost*. A low play costs about 1: the seat needs the lead to play it, and then loses
the lead. A high play costs less than 0, because it wins the lead back. Hands are packed counts, and
ranks count from 0 for the three.
"""

from collections import defaultdict
from functools import lru_cache
from heapq import nsmallest
from math import inf
from typing import NamedTuple

from landlord.rules import Kind, Play, Rank
from landlord.rules.packed import EVERY_RANK, UNIT, ranks_with, units

_ACE = 11
_CHAINABLE = (1 << 4 * (_ACE + 1)) - 1
_ANY_BUT_JOKERS = (1 << 4 * (_ACE + 2)) - 1
_SOLO_COSTS = (
    1.2,
    1.18,
    1.15,
    1.12,
    1.08,
    1.04,
    1.0,
    0.94,
    0.85,
    0.74,
    0.58,
    0.3,
    -0.35,
    -0.65,
    -1.0,
)
_PAIR_COSTS = (1.15, 1.12, 1.08, 1.03, 0.97, 0.9, 0.82, 0.72, 0.6, 0.44, 0.22, -0.1, -0.9)
_TRIO_COSTS = (0.85, 0.82, 0.78, 0.73, 0.67, 0.6, 0.52, 0.42, 0.3, 0.15, -0.05, -0.3, -1.3)
_BOMB_COST, _ROCKET_COST, _WILD_COST = -1.3, -1.9, -1.3


class Decomposition(NamedTuple):
    """The result of splitting a hand into plays: their total cost, and how many there are."""

    cost: float
    plays: int


@lru_cache(maxsize=1 << 16)
def decompose(hand: int) -> Decomposition:
    """Returns the decomposition that has the lowest cost."""
    best = _decompose_without_chains(hand)
    for width, shortest in (1, 5), (2, 3), (3, 2):
        ranks = starts = ranks_with(hand, width) & _CHAINABLE
        for length in range(2, _ACE + 2):
            starts &= ranks >> 4 * (length - 1)
            if not starts:
                break
            remaining = starts if length >= shortest else 0
            while remaining:
                start = remaining & -remaining
                remaining ^= start
                chain = width * start * (EVERY_RANK & (1 << 4 * length) - 1)
                rest = _without_kickers(hand - chain, length) if width == 3 else hand - chain
                cost, plays = decompose(rest)
                cost += 0.8 - 0.04 * (start.bit_length() // 4 + length * width)
                best = min(best, Decomposition(cost, plays + 1))
    return best


def decompose_with_wilds(hand: int, wild: Rank | None) -> Decomposition:
    """Returns the cheapest decomposition, with each wild card used where it helps most."""
    wilds = hand // UNIT[wild] & 15 if wild else 0
    if not wild or not wilds:
        return decompose(hand)
    return min(decompose(hand), _place_wilds(hand - wilds * UNIT[wild], wilds))


def shortlist(plays: list[Play], hand: int, wild: Rank | None, per_kind: int = 3) -> list[Play]:
    """Returns the most promising plays of each kind, if wild cards allow too many to score."""
    if not wild or len(plays) <= 8 * per_kind:
        return plays
    unit, by_kind = UNIT[wild], defaultdict(list)

    def rough_cost(play: Play) -> float:
        rest = hand - play.counts
        if not rest:
            return -inf
        wilds = rest // unit & 15
        return _decompose_without_chains(rest - wilds * unit).cost + _WILD_COST * wilds

    for play in plays:
        by_kind[play.kind].append(play)
    # All solos are kept: they are few, and the highest may be needed to block a rival's last card.
    solos = by_kind.pop(Kind.SOLO, [])
    return solos + [
        play
        for same_kind in by_kind.values()
        for play in nsmallest(per_kind, same_kind, rough_cost)
    ]


@lru_cache(maxsize=1 << 12)
def _place_wilds(hand: int, wilds: int) -> Decomposition:
    """Adds `wilds` wild cards to a hand of natural cards, and returns the best decomposition.

    Each step places one wild card, or uses two to turn the lowest pair into a bomb.
    """
    if not wilds:
        return decompose(hand)
    plays, open_ranks = decompose(hand).plays, ~ranks_with(hand, 4) & _ANY_BUT_JOKERS
    # A wild card can join cards of another rank. Played alone, it counts only as its own rank.
    joined = [hand + unit for unit in units(ranks_with(hand, 1) & open_ranks)]
    candidates = [min(joined, key=_decompose_without_chains)] if joined else []
    # A wild card can also fill a gap next to cards that could become a chain.
    for width in 1, 2, 3:
        whole = ranks_with(hand, width) & _CHAINABLE
        short = (ranks_with(hand, width - 1) if width > 1 else EVERY_RANK) & ~whole & _CHAINABLE
        gaps = short & (whole << 4 | whole >> 4)
        if width < 3:
            gaps &= whole << 4 & (whole << 8 | whole >> 4) | whole >> 4 & whole >> 8
        candidates += [hand + unit for unit in units(gaps) if decompose(hand + unit).plays <= plays]
    pairs = ranks_with(hand, 2) & ~ranks_with(hand, 3) if wilds > 1 else 0
    options = [_place_wilds(min(candidates, key=decompose), wilds - 1)] if candidates else []
    if pairs:
        options.append(_place_wilds(hand + 2 * (pairs & -pairs), wilds - 2))
    return min(options, default=Decomposition(decompose(hand).cost + _SOLO_COSTS[0], plays + 1))


def _without_kickers(hand: int, count: int) -> int:
    """Removes `count` kickers for an airplane: the lowest solos, or else the lowest pairs.

    If the hand has too few of both, nothing is removed.
    """
    for width in 1, 2:
        groups = ranks_with(hand, width) & ~ranks_with(hand, width + 1) & _CHAINABLE
        if groups.bit_count() >= count:
            for _ in range(count):
                hand -= width * (groups & -groups)
                groups &= groups - 1
            break
    return hand


def _decompose_without_chains(hand: int) -> Decomposition:
    """Splits a hand into groups of one rank, and the rocket.

    Each trio takes the most costly solo or pair as its kicker.
    """
    cost, plays, trios = 0.0, 0, 0
    if hand >> 52 == 0x11:
        cost, plays, hand = _ROCKET_COST, 1, hand - (0x11 << 52)
    loose = []
    rank = 0
    while hand:
        copies = hand & 15
        if copies == 1:
            loose.append(_SOLO_COSTS[rank])
        elif copies == 2:
            loose.append(_PAIR_COSTS[rank])
        elif copies:
            cost += _TRIO_COSTS[rank] if copies == 3 else _BOMB_COST
            plays += 1
            trios += copies == 3
        hand >>= 4
        rank += 1
    if trios:
        loose.sort(reverse=True)
        loose[:trios] = [kicker for kicker in loose[:trios] if kicker < 0 and len(loose) > trios]
    return Decomposition(cost + sum(loose), plays + len(loose))
