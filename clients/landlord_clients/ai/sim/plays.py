"""Lists the legal moves of a packed hand when no card is wild.

A move is a row of two integers: its cards and its *shape*, `kind << 8 | length << 4 | top`. The
length is the number of main ranks (those that are not kickers), and `top` is the highest of them. A
bomb's length is 1 for four cards, and one more for each further card. A pass is two zeros.

A function that takes `moves` and `count` appends to `moves`. It starts at row `count`, and returns
the new number of rows.
"""

from .compiler import Ints, compiled
from .hands import (
    ACE,
    CHAIN_RANKS,
    EVERY_RANK,
    JOKERS,
    MAX_COPIES,
    RED_JOKER,
    at_least,
    has_rocket,
    lowest_rank,
    run_of,
    run_tops,
)
from .layouts import KINDS, MIN_DOUBLING_BOMB, ROCKET_CARDS

SOLO, PAIR, CHAIN, PAIR_CHAIN, FOUR_SOLOS, BOMB, ROCKET = 1, 2, 6, 7, 11, 13, 14
ROCKET_SHAPE = ROCKET << 8 | 1 << 4 | RED_JOKER
LOWEST_DOUBLING_SHAPE = tuple(
    BOMB << 8 | (size - 3 << 4 if size > 4 else 0) for size in MIN_DOUBLING_BOMB
)
"""For each number of players, a play raises the stake if its shape is at least this."""
MAX_MOVES = 8192
"""An upper bound on the moves of any hand, even with four wild cards."""

# These four tables are indexed by the kind of play.
WIDTH = (0, 1, 2, 3, 3, 3, 1, 2, 3, 3, 3, 4, 4, 4, 0)
"""How many cards each main rank has."""
SHORTEST = (0, 1, 1, 1, 1, 1, 5, 3, 2, 2, 2, 1, 1, 1, 0)
LONGEST = (0, 1, 1, 1, 1, 1, 12, 12, 11, 5, 6, 1, 1, 5, 0)
"""`SHORTEST` and `LONGEST` bound the length of a play, in any layout."""
KICKER_WIDTH = (0, 0, 0, 0, 1, 2, 0, 0, 0, 1, 2, 1, 2, 0, 0)
"""How many cards each kicker has, or 0 if the kind has no kickers."""


@compiled("i8(i8)")
def bomb_size(length: int) -> int:
    """Returns how many cards a bomb has, given the length in its shape."""
    return 3 + max(length, 1)


@compiled("i8(i8, i8, i8)")
def tops_of(hand: int, kind: int, length: int) -> int:
    """Returns the top rank of each play of this kind and length in the hand, ignoring kickers."""
    if kind == BOMB:
        return at_least(hand, bomb_size(length))
    return run_tops(at_least(hand, WIDTH[kind]), length)


@compiled("i8(i8, i8)")
def tops_above(hand: int, shape: int) -> int:
    """Returns the top rank of each higher play of this kind in the hand, ignoring kickers."""
    if shape == 0 or shape == ROCKET_SHAPE:
        return 0
    kind, length = shape >> 8, shape >> 4 & 15
    tops = tops_of(hand, kind, length) & EVERY_RANK << 4 * ((shape & 15) + 1)
    if kind == BOMB and bomb_size(length) < MAX_COPIES:
        tops |= at_least(hand, bomb_size(length) + 1)
    return tops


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


@compiled("i8(i8, i8, i8, i8, i8, i8, i8[:, ::1], i8)")
def add_kicker_choices(
    main: int,
    supply: int,
    wanted: int,
    width: int,
    shape: int,
    players: int,
    moves: Ints,
    count: int,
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
            if taken == wanted and not has_rocket(width * kickers, players):
                moves[count, 0], moves[count, 1] = main + width * kickers, shape
                count += 1
        elif taken:
            kickers -= 1 << 4 * (trail & 15)
            rank = (trail & 15) + 1
            trail >>= 4
            taken -= 1
        else:
            return count


@compiled("i8(i8, i8, i8, i8[:, ::1], i8)")
def add_rocket_and_pass(hand: int, to_beat: int, players: int, moves: Ints, count: int) -> int:
    if has_rocket(hand, players):
        moves[count, 0], moves[count, 1] = ROCKET_CARDS[players], ROCKET_SHAPE
        count += 1
    if to_beat:
        moves[count, 0], moves[count, 1] = 0, 0
        count += 1
    return count


@compiled("i8(i8, i8, i8[:, ::1], i8)")
def _add_bombs(hand: int, to_beat: int, moves: Ints, count: int) -> int:
    for length in range(1, LONGEST[BOMB] + 1):
        tops = tops_of(hand, BOMB, length)
        if not tops:
            break
        while tops:
            top = lowest_rank(tops)
            tops &= tops - 1
            shape = BOMB << 8 | length << 4 | top
            if shape > to_beat:
                moves[count, 0], moves[count, 1] = bomb_size(length) << 4 * top, shape
                count += 1
    return count


@compiled("i8(i8, i8, i8, i8, i8[:, ::1], i8)")
def list_plain_moves(
    hand: int, to_beat: int, four_with_pair: int, players: int, moves: Ints, count: int
) -> int:
    for kind in range(SOLO, BOMB):
        if (to_beat and kind != to_beat >> 8) or not KINDS[players] >> kind & 1:
            continue
        shortest = to_beat >> 4 & 15 if to_beat else SHORTEST[kind]
        for length in range(shortest, (shortest if to_beat else LONGEST[kind]) + 1):
            tops = tops_above(hand, to_beat) if to_beat else tops_of(hand, kind, length)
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
                    count = add_kicker_choices(
                        main, supply, wanted, width, shape, players, moves, count
                    )
                else:
                    moves[count, 0], moves[count, 1] = main, shape
                    count += 1
    count = _add_bombs(hand, to_beat, moves, count)
    return add_rocket_and_pass(hand, to_beat, players, moves, count)


@compiled("b1(i8, i8, i8)")
def breaks_bomb(hand: int, cards: int, players: int) -> bool:
    """Returns whether these cards use part of a bomb or the rocket in a weaker play."""
    touched = at_least(hand, 4) & at_least(cards, 1)
    if touched and cards != hand & 15 * (touched & -touched):
        return True
    rocket = ROCKET_CARDS[players]
    return has_rocket(hand, players) and cards & 15 * JOKERS != 0 and cards != rocket
