"""Hand decomposition: splits a hand into few plays, to estimate how hard the hand is to empty.

The module `costs` gives each play a cost. Hands are packed counts, and ranks count from 0 for the
three. A peasant with a handicap need not play that many cards, which are called its *spare* cards.
"""

from collections import defaultdict
from functools import lru_cache, partial
from heapq import nsmallest
from math import inf
from typing import NamedTuple

from landlord.rules import Kind, Play, View
from landlord.rules.packed import EVERY_RANK, UNIT, ranks_with, units
from landlord_clients.ai.heuristics.costs import COSTS, Costs

_ACE = 11
_CHAINABLE = (1 << 4 * (_ACE + 1)) - 1
_ANY_BUT_JOKERS = (1 << 4 * (_ACE + 2)) - 1
_WILD_COST = -1.3


class Decomposition(NamedTuple):
    """The result of splitting a hand into plays: their total cost, and how many there are."""

    cost: float
    plays: int


def spare_cards(view: View) -> int:
    """Returns how many cards the view's seat may have left when it wins."""
    return 0 if view.landlord in (None, view.seat) else view.handicap


def decompose(view: View, hand: int) -> Decomposition:
    """Returns the cheapest way for the view's seat to win with these cards.

    Each wild card is used where it helps most.
    """
    costs, spare, wild = COSTS[view.rules.players], spare_cards(view), view.wild
    natural = _cheapest(costs, spare, hand)
    wilds = hand // UNIT[wild] & 15 if wild else 0
    if not wild or not wilds:
        return natural
    return min(natural, _place_wilds(costs, spare, hand - wilds * UNIT[wild], wilds))


def shortlist(view: View, hand: int, plays: list[Play], per_kind: int = 3) -> list[Play]:
    """Returns the most promising plays of each kind, if wild cards allow too many to score."""
    if not view.wild or len(plays) <= 8 * per_kind:
        return plays
    costs, spare, unit = COSTS[view.rules.players], spare_cards(view), UNIT[view.wild]
    to_win, by_kind = hand_size(hand) - spare, defaultdict(list)

    def rough_cost(play: Play) -> float:
        if play.size >= to_win:
            return -inf
        rest = hand - play.counts
        wilds = rest // unit & 15
        return _without_chains(costs, spare, rest - wilds * unit).cost + _WILD_COST * wilds

    for play in plays:
        by_kind[play.kind].append(play)
    # All solos are kept: they are few, and the highest may be needed to block a rival's last card.
    solos = by_kind.pop(Kind.SOLO, [])
    return solos + [
        play
        for same_kind in by_kind.values()
        for play in nsmallest(per_kind, same_kind, rough_cost)
    ]


def hand_size(hand: int) -> int:
    """Returns the number of cards in a packed hand."""
    return sum((hand >> bit & EVERY_RANK).bit_count() << bit for bit in range(4))


@lru_cache(maxsize=1 << 16)
def _cheapest(costs: Costs, spare: int, hand: int) -> Decomposition:
    """Returns the decomposition that has the lowest cost, for a hand without wild cards."""
    best = _without_chains(costs, spare, hand)
    for width, shortest in (1, 5), (2, 3), (3, 2):
        ranks = ranks_with(hand, width) & _CHAINABLE
        if not costs.tries_every_chain:
            # A chain may not break a bomb.
            ranks &= ~ranks_with(hand, 4)
        starts = ranks
        for length in range(2, _ACE + 2):
            starts &= ranks >> 4 * (length - 1)
            if not starts:
                break
            remaining = starts if length >= shortest else 0
            if remaining and not costs.tries_every_chain:
                # A chain must use up the rank at one end, or at both ends if it could be shorter.
                firsts = ~ranks_with(hand, width + 1)
                lasts = firsts >> 4 * (length - 1)
                remaining &= firsts | lasts if length == shortest else firsts & lasts
            while remaining:
                start = remaining & -remaining
                remaining ^= start
                rest = hand - width * start * (EVERY_RANK & (1 << 4 * length) - 1)
                if width == 3:
                    rest = _without_kickers(costs, rest, length)
                cost, plays = _cheapest(costs, spare, rest)
                cost += 0.8 - 0.04 * (start.bit_length() // 4 + length * width)
                best = min(best, Decomposition(cost, plays + 1))
    return best


@lru_cache(maxsize=1 << 12)
def _place_wilds(costs: Costs, spare: int, hand: int, wilds: int) -> Decomposition:
    """Adds `wilds` wild cards to a hand of natural cards, and returns the best decomposition.

    Each step places one wild card, or uses two to turn the lowest pair into a bomb.
    """
    cheapest = partial(_cheapest, costs, spare)
    if not wilds:
        return cheapest(hand)
    cost, plays = cheapest(hand)
    open_ranks = ~ranks_with(hand, 4) & _ANY_BUT_JOKERS
    # A wild card can join cards of another rank. Played alone, it counts only as its own rank.
    joined = [hand + unit for unit in units(ranks_with(hand, 1) & open_ranks)]
    candidates = [min(joined, key=partial(_without_chains, costs, spare))] if joined else []
    # A wild card can also fill a gap next to cards that could become a chain.
    deck = ranks_with(costs.layout.deck_counts, 1)
    for width in 1, 2, 3:
        whole = ranks_with(hand, width) & _CHAINABLE
        short = (ranks_with(hand, width - 1) if width > 1 else deck) & ~whole & _CHAINABLE
        gaps = short & (whole << 4 | whole >> 4)
        if width < 3:
            gaps &= whole << 4 & (whole << 8 | whole >> 4) | whole >> 4 & whole >> 8
        candidates += [hand + unit for unit in units(gaps) if cheapest(hand + unit).plays <= plays]
    pairs = ranks_with(hand, 2) & ~ranks_with(hand, 3) if wilds > 1 else 0
    options = []
    if candidates:
        options.append(_place_wilds(costs, spare, min(candidates, key=cheapest), wilds - 1))
    if pairs:
        options.append(_place_wilds(costs, spare, hand + 2 * (pairs & -pairs), wilds - 2))
    return min(options, default=Decomposition(cost + costs.solos[0], plays + 1))


def _without_kickers(costs: Costs, hand: int, count: int) -> int:
    """Removes `count` kickers for an airplane: the lowest solos, or else the lowest pairs.

    If the hand has too few of both, nothing is removed.
    """
    for width in (1, 2) if Kind.AIRPLANE_SOLOS in costs.layout.kinds else (2,):
        groups = ranks_with(hand, width) & ~ranks_with(hand, width + 1) & _CHAINABLE
        if groups.bit_count() >= count:
            for _ in range(count):
                hand -= width * (groups & -groups)
                groups &= groups - 1
            break
    return hand


def _without_chains(costs: Costs, spare: int, hand: int) -> Decomposition:
    """Splits a hand into groups of one rank, and the rocket.

    The spare cards are left out first. Each trio then takes the most costly kicker that it may.
    """
    if spare:
        hand = _without_spare_cards(costs, spare, hand)
    cost, plays, trios = 0.0, 0, 0
    if hand >= (rocket := costs.layout.rocket_counts):
        cost, plays, hand = costs.rocket, 1, hand - rocket
    carries_solos = Kind.TRIO_SOLO in costs.layout.kinds
    loose = []
    rank = 0
    while hand:
        copies = hand & 15
        if copies == 1 and carries_solos:
            loose.append(costs.solos[rank])
        elif copies == 2:
            loose.append(costs.pairs[rank])
        elif copies:
            cost += _group_cost(costs, rank, copies)
            plays += 1
            trios += copies == 3
        hand >>= 4
        rank += 1
    if trios:
        loose.sort(reverse=True)
        loose[:trios] = [kicker for kicker in loose[:trios] if kicker < 0 and len(loose) > trios]
    return Decomposition(cost + sum(loose), plays + len(loose))


def _without_spare_cards(costs: Costs, spare: int, hand: int) -> int:
    """Removes whole ranks, up to `spare` cards in all. It starts with the most costly cards."""
    groups = [
        (_group_cost(costs, rank, copies) / copies, copies, rank)
        for rank in range(len(UNIT))
        if 0 < (copies := hand >> 4 * rank & 15) <= spare
    ]
    for cost, copies, rank in sorted(groups, reverse=True):
        if cost > 0 and copies <= spare:
            hand -= copies << 4 * rank
            spare -= copies
    return hand


def _group_cost(costs: Costs, rank: int, copies: int) -> float:
    """Returns the cost of playing this many cards of one rank together."""
    if copies > 3:
        return costs.bombs[copies - 4]
    return (costs.solos, costs.pairs, costs.trios)[copies - 1][rank]
