"""Operations on packed hands, with four bits for each rank, and the decomposition of a hand.

Ranks here count from 0 (the three) to 14 (the red joker), so the hand `3355` is 0x202. A *rank set*
is a set of ranks, packed as a hand with one card of each. A *decomposition* splits a hand into
plays.
"""

import numpy as np

from .compiler import Ints, compiled
from .layouts import CARRIES_SOLOS, DECKS, ROCKET_CARDS

RANKS = 15
ACE, TWO, BLACK_JOKER, RED_JOKER = 11, 12, 13, 14
EVERY_RANK = 0x111111111111111
CHAIN_RANKS = 0x000111111111111
JOKERS = 0x110000000000000
MAX_COPIES = 8
_LOW_NIBBLES = 0x0F0F0F0F0F0F0F0F
_BELOW_JACK = 0x11111111
_MAX_PENDING_SPLITS = 6 * 91
"""A hand splits into at most six chains, and each is one of at most 91."""
_SHIFTS = 4 * np.arange(RANKS)


def rank_counts(hands: Ints) -> Ints:
    """Unpacks each hand into 15 counts, along a new last axis."""
    return hands[..., None] >> _SHIFTS & 15


@compiled("i8(i8, i8)")
def count_of(hand: int, rank: int) -> int:
    return hand >> 4 * rank & 15


@compiled("i8(i8)")
def size_of(hand: int) -> int:
    # The usual multiplication would overflow, which is undefined in numba's signed arithmetic.
    total = (hand & _LOW_NIBBLES) + (hand >> 4 & _LOW_NIBBLES)
    total += total >> 32
    total += total >> 16
    return total + (total >> 8) & 255


@compiled("i8(i8, i8)")
def at_least(hand: int, copies: int) -> int:
    """Returns the set of ranks of which the hand has `copies` (1 to 8) cards or more."""
    return hand + (MAX_COPIES - copies) * EVERY_RANK >> 3 & EVERY_RANK


@compiled("i8(i8, i8)")
def exactly(hand: int, copies: int) -> int:
    """Returns the set of ranks of which the hand has exactly `copies` (1 to 7) cards."""
    return at_least(hand, copies) & ~at_least(hand, copies + 1)


@compiled("i8(i8, i8)")
def in_both(hand: int, other: int) -> int:
    """Returns, for each rank, as many cards as the hand with fewer of them has."""
    shared = 0
    for copies in range(1, MAX_COPIES + 1):
        shared += at_least(hand, copies) & at_least(other, copies)
    return shared


@compiled("i8(i8, i8)")
def in_either(hand: int, other: int) -> int:
    """Returns, for each rank, as many cards as the hand with more of them has."""
    return hand - in_both(hand, other) + other


@compiled("i8(i8, i8)")
def run_of(top: int, length: int) -> int:
    """Returns the set of `length` consecutive ranks that ends at `top`."""
    return EVERY_RANK >> 4 * (RANKS - length) << 4 * (top - length + 1)


@compiled("i8(i8, i8)")
def run_tops(ranks: int, length: int) -> int:
    """Returns the top rank of each run of this length in `ranks`, as a rank set."""
    if length > 1:
        ranks &= CHAIN_RANKS
    for _ in range(length - 1):
        ranks &= ranks << 4
    return ranks


@compiled("i8(i8)")
def lowest_rank(ranks: int) -> int:
    return size_of((ranks & -ranks) - 1 & EVERY_RANK)


@compiled("i8(i8)")
def below_highest(ranks: int) -> int:
    """Returns the set of all ranks below the highest rank of a rank set."""
    for shift in (4, 8, 16, 32):
        ranks |= ranks >> shift
    return ranks >> 4


@compiled("b1(i8, i8)")
def has_rocket(hand: int, players: int) -> bool:
    # The jokers are the highest ranks, and the rocket is all of them.
    return hand >= ROCKET_CARDS[players]


@compiled("i8(i8, i8)")
def bombs_in(hand: int, players: int) -> int:
    return size_of(at_least(hand, 4)) + has_rocket(hand, players)


@compiled("i8(i8, i8)")
def plays_without_chains(hand: int, players: int) -> int:
    """Returns how many plays empty the hand, if trios take kickers and no bomb is split."""
    plays = bombs_in(hand, players)
    if has_rocket(hand, players):
        hand -= ROCKET_CARDS[players]
    solos, pairs, trios = size_of(exactly(hand, 1)), size_of(exactly(hand, 2)), exactly(hand, 3)
    if not CARRIES_SOLOS[players]:
        plays, solos = plays + solos, 0
    lone_trios = 0
    while trios:
        low, length = lowest_rank(trios), 1
        while low + length <= ACE and count_of(trios, low + length):
            length += 1
        trios -= run_of(low + length - 1, length)
        if length == 1:
            lone_trios += 1
            continue
        plays += 1
        if solos >= length:
            solos -= length
        elif pairs >= length:
            pairs -= length
        elif solos + 2 * pairs >= length and CARRIES_SOLOS[players]:
            broken = (length - solos + 1) // 2
            pairs -= broken
            solos += 2 * broken - length
    return plays + max(lone_trios, solos + pairs)


@compiled("UniTuple(i8, 2)(i8, i8)")
def decompose(hand: int, players: int) -> tuple[int, int]:
    """Splits a hand into few plays. Returns the number of plays, and the cards in no chain."""
    best_plays, best_rest = plays_without_chains(hand, players), hand
    # With two decks, a hand has too many chains to try them all. Those that split a bomb are left
    # out, because they are seldom worth it.
    usable = ~at_least(hand, 4) if DECKS[players] > 1 else EVERY_RANK
    if not run_tops(at_least(hand, 1) & usable, 5) and not run_tops(at_least(hand, 2) & usable, 3):
        return best_plays, best_rest
    best_cost = 1 << 30
    # Chains are taken in order of (width, top), so that each set of chains is tried once.
    stack = np.empty((_MAX_PENDING_SPLITS, 3), np.int64)
    stack[0, 0], stack[0, 1], stack[0, 2] = hand, 0, 0
    depth = 1
    while depth:
        depth -= 1
        rest, chains, first = stack[depth, 0], stack[depth, 1], stack[depth, 2]
        plays = chains + plays_without_chains(rest, players)
        loose = exactly(rest, 1)
        cost = 64 * plays - 32 * bombs_in(rest, players)
        cost += size_of(loose) + size_of(loose & _BELOW_JACK)
        if cost < best_cost:
            best_cost, best_plays, best_rest = cost, plays, rest
        for width in range(1, 3):
            ranks = at_least(rest, width) & usable
            length = 7 - 2 * width
            runs = run_tops(ranks, length)
            while runs:
                tops = runs
                while tops:
                    top = lowest_rank(tops)
                    tops &= tops - 1
                    if 16 * width + top >= first:
                        stack[depth, 0] = rest - width * run_of(top, length)
                        stack[depth, 1], stack[depth, 2] = chains + 1, 16 * width + top
                        depth += 1
                runs, length = runs & runs << 4, length + 1
    return best_plays, best_rest
