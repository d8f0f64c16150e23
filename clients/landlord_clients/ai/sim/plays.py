"""Lists the legal moves of a packed hand when no card is wild.

A move is a row of two integers: its cards and its *shape*, `kind << 8 | length << 4 | top`. The
length is the number of main ranks (those that are not kickers), and `top` is the highest of them. A
pass is two zeros.

A function that takes `moves` and `count` appends to `moves`. It starts at row `count`, and returns
the new number of rows.
"""

from .compiler import Ints, compiled
from .hands import (
    ACE,
    CHAIN_RANKS,
    EVERY_RANK,
    JOKERS,
    RED_JOKER,
    at_least,
    count_of,
    lowest_rank,
    run_of,
    run_tops,
    size_of,
)

SOLO, PAIR, CHAIN, PAIR_CHAIN, FOUR_SOLOS, BOMB, ROCKET = 1, 2, 6, 7, 11, 13, 14
ROCKET_SHAPE = ROCKET << 8 | 1 << 4 | RED_JOKER
MAX_MOVES = 8192
"""An upper bound on the moves of a hand of twenty cards, even with four wild cards."""

# These four tables are indexed by the kind of play.
WIDTH = (0, 1, 2, 3, 3, 3, 1, 2, 3, 3, 3, 4, 4, 4, 0)
"""How many cards each main rank has."""
SHORTEST = (0, 1, 1, 1, 1, 1, 5, 3, 2, 2, 2, 1, 1, 1, 0)
LONGEST = (0, 1, 1, 1, 1, 1, 12, 10, 6, 5, 4, 1, 1, 1, 0)
"""`SHORTEST` and `LONGEST` are the fewest and the most main ranks that a play can have."""
KICKER_WIDTH = (0, 0, 0, 0, 1, 2, 0, 0, 0, 1, 2, 1, 2, 0, 0)
"""How many cards each kicker has, or 0 if the kind has no kickers."""


@compiled("i8(i8, i8, i8)")
def tops_of(hand: int, kind: int, length: int) -> int:
    """Returns the top rank of each play of this kind and length in the hand, ignoring kickers."""
    return run_tops(at_least(hand, WIDTH[kind]), length)


@compiled("i8(i8, i8)")
def tops_above(hand: int, shape: int) -> int:
    """Returns the top rank of each higher play of this shape in the hand, ignoring kickers."""
    if shape == 0 or shape == ROCKET_SHAPE:
        return 0
    return tops_of(hand, shape >> 8, shape >> 4 & 15) & EVERY_RANK << 4 * ((shape & 15) + 1)


@compiled("i8(i8, i8, i8)")
def kicker_supply(spare: int, shape: int, four_with_pair: int) -> int:
    """Returns how many kickers of each rank a play may take from `spare`.

    `spare` is the hand without the play's main ranks.
    """
    kind, top = shape >> 8, shape & 15
    supply = at_least(spare, KICKER_WIDTH[kind])
    if KICKER_WIDTH[kind] == 1 and (kind != FOUR_SOLOS or four_with_pair):
        run = run_of(top, shape >> 4 & 15)
        extending = (run << 4 | run >> 4) & CHAIN_RANKS if top <= ACE else 0
        supply += at_least(spare, 2) + (at_least(spare, 3) & ~extending)
    return supply


@compiled("i8(i8, i8, i8, i8, i8, i8[:, ::1], i8)")
def add_kicker_choices(
    main: int, supply: int, wanted: int, width: int, shape: int, moves: Ints, count: int
) -> int:
    """Writes a move for each choice of `wanted` kickers, of `width` cards each."""
    if not wanted:
        moves[count, 0], moves[count, 1] = main, shape
        return count + 1
    # Walk the multisets of kickers in rising order; `trail` is a stack of ranks, four bits each.
    kickers = trail = taken = rank = 0
    while True:
        open_ranks = at_least(supply - kickers, 1) >> 4 * rank << 4 * rank
        if taken < wanted and open_ranks:
            rank = lowest_rank(open_ranks)
            kickers += 1 << 4 * rank
            trail = trail << 4 | rank
            taken += 1
            if taken == wanted and kickers & JOKERS != JOKERS:
                moves[count, 0], moves[count, 1] = main + width * kickers, shape
                count += 1
        elif taken:
            kickers -= 1 << 4 * (trail & 15)
            rank = (trail & 15) + 1
            trail >>= 4
            taken -= 1
        else:
            return count


@compiled("i8(i8, i8, i8[:, ::1], i8)")
def add_rocket_and_pass(hand: int, to_beat: int, moves: Ints, count: int) -> int:
    if hand & JOKERS == JOKERS:
        moves[count, 0], moves[count, 1] = JOKERS, ROCKET_SHAPE
        count += 1
    if to_beat:
        moves[count, 0], moves[count, 1] = 0, 0
        count += 1
    return count


@compiled("i8(i8, i8, i8, i8[:, ::1], i8)")
def list_plain_moves(hand: int, to_beat: int, four_with_pair: int, moves: Ints, count: int) -> int:
    for kind in range(SOLO, BOMB + 1):
        following = kind == to_beat >> 8
        if to_beat and not following and (kind != BOMB or to_beat == ROCKET_SHAPE):
            continue
        shortest = to_beat >> 4 & 15 if following else SHORTEST[kind]
        for length in range(shortest, (shortest if following else LONGEST[kind]) + 1):
            tops = tops_above(hand, to_beat) if following else tops_of(hand, kind, length)
            if not tops:
                break
            while tops:
                top = lowest_rank(tops)
                tops &= tops - 1
                shape, run = kind << 8 | length << 4 | top, run_of(top, length)
                main, width = WIDTH[kind] * run, KICKER_WIDTH[kind]
                if width:
                    supply = kicker_supply(hand & ~(15 * run), shape, four_with_pair)
                    wanted = 2 if WIDTH[kind] == 4 else length
                    count = add_kicker_choices(main, supply, wanted, width, shape, moves, count)
                else:
                    moves[count, 0], moves[count, 1] = main, shape
                    count += 1
    return add_rocket_and_pass(hand, to_beat, moves, count)


@compiled("b1(i8, i8)")
def breaks_bomb(hand: int, cards: int) -> bool:
    """Returns whether these cards use part of a bomb or the rocket in a weaker play."""
    touched = at_least(hand, 4) & at_least(cards, 1)
    if touched and not (size_of(cards) == 4 and count_of(cards, lowest_rank(touched)) == 4):
        return True
    return hand & JOKERS == JOKERS and cards & JOKERS != 0 and cards != JOKERS
