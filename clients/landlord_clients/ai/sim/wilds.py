"""Wild cards in packed hands: the plays that they allow, and the best ranks to use them as.

`wild` is one packed card of the wild rank, or 0 in a game without wild cards. A hand's other cards
are *natural*.

Bombs' shapes are chosen so that a stronger bomb is a larger integer. For that reason, a soft bomb's
shape has length 0, and the wild bomb's shape has a top rank above the 2.
"""

from .compiler import Ints, compiled
from .hands import (
    ACE,
    BLACK_JOKER,
    JOKERS,
    RED_JOKER,
    TWO,
    at_least,
    bombs_in,
    count_of,
    decompose,
    exactly,
    lowest_rank,
    run_of,
    size_of,
)
from .layouts import LOWEST_RANK
from .plays import (
    BOMB,
    KICKER_WIDTH,
    LONGEST,
    ROCKET_SHAPE,
    SHORTEST,
    SOLO,
    WIDTH,
    add_kicker_choices,
    add_rocket_and_pass,
    kicker_supply,
    list_plain_moves,
)

SOFT_BOMBS, WILD_BOMB_SHAPE = BOMB << 8, BOMB << 8 | 1 << 4 | BLACK_JOKER
"""The shape of a soft bomb before its rank is added, and the shape of four wild cards."""


@compiled("i8(i8, i8)")
def wilds_in(hand: int, wild: int) -> int:
    return count_of(hand, lowest_rank(wild)) if wild else 0


@compiled("i8(i8, i8)")
def naturals_in(hand: int, wild: int) -> int:
    return hand & ~(15 * wild)


@compiled("b1(i8)")
def is_soft(shape: int) -> bool:
    return shape & ~15 == SOFT_BOMBS


@compiled("i8(i8, i8, i8)")
def assign_wilds(hand: int, wild: int, players: int) -> int:
    """Replaces each wild card with the rank that improves the hand most, and returns the hand.

    The networks are given this hand, so that what they learned without wild cards still applies.
    """
    best = naturals_in(hand, wild)
    if not best:
        return hand
    for _ in range(wilds_in(hand, wild)):
        before, least = best, 1 << 30
        for rank in range(LOWEST_RANK[players], TWO + 1):
            if count_of(before, rank) < 4:
                plays, rest = decompose(before + (1 << 4 * rank), players)
                cost = 64 * plays - 80 * bombs_in(rest, players)
                cost += 16 * size_of(exactly(rest, 1)) - rank
                if cost < least:
                    least, best = cost, before + (1 << 4 * rank)
    return best


@compiled("i8(i8, i8, i8, i8, i8, i8, i8[:, ::1], i8)")
def _add_with_kickers(
    hand: int,
    main: int,
    shape: int,
    four_with_pair: int,
    wild: int,
    players: int,
    moves: Ints,
    count: int,
) -> int:
    """Writes the moves that add kickers to `main`. Natural kickers are used before wild cards."""
    kind, length = shape >> 8, shape >> 4 & 15
    wanted, wilds = 2 if WIDTH[kind] == 4 else length, wilds_in(hand - main, wild)
    spare = naturals_in(hand, wild) & ~(15 * run_of(shape & 15, length))
    if KICKER_WIDTH[kind] == 1:
        supply = kicker_supply(spare, shape, four_with_pair)
        held = size_of(supply) - int(supply & JOKERS == JOKERS)
    else:
        supply = at_least(spare, 1) & ~JOKERS
        held = size_of(supply)
    first = count
    for row in range(
        first, add_kicker_choices(0, supply, min(wanted, held), 1, shape, players, moves, first)
    ):
        kickers = moves[row, 0]
        if KICKER_WIDTH[kind] == 2:
            kickers += kickers & at_least(spare, 2)
        needed = KICKER_WIDTH[kind] * wanted - size_of(kickers)
        cards = main + kickers + needed * wild
        if needed <= wilds and naturals_in(cards, wild):
            moves[count, 0] = cards
            count += 1
    return count


@compiled("i8(i8, i8, i8, i8, i8, i8[:, ::1], i8)")
def list_moves(
    hand: int, to_beat: int, four_with_pair: int, wild: int, players: int, moves: Ints, count: int
) -> int:
    """Writes the legal moves from row `count` on, with a pass last. Returns the new row count."""
    if not wild:
        return list_plain_moves(hand, to_beat, four_with_pair, players, moves, count)
    naturals, wilds = naturals_in(hand, wild), wilds_in(hand, wild)
    for kind in range(SOLO, BOMB + 1):
        following = to_beat != 0 and kind != BOMB
        if (following and kind != to_beat >> 8) or to_beat == ROCKET_SHAPE:
            continue
        usable = 0
        for copies in range(1, WIDTH[kind] + 1):
            usable += at_least(naturals, copies)
        shortest = to_beat >> 4 & 15 if following else SHORTEST[kind]
        # Only layouts with one deck have wild cards, so every bomb has the shortest length.
        longest = shortest if following or kind == BOMB else LONGEST[kind]
        for length in range(shortest, min(longest, size_of(hand) // WIDTH[kind]) + 1):
            highest = RED_JOKER if kind == SOLO else TWO if length == 1 else ACE
            for top in range(LOWEST_RANK[players] + length - 1, highest + 1):
                run = run_of(top, length)
                gaps = WIDTH[kind] * length - size_of(usable & 15 * run)
                if gaps > wilds:
                    continue
                main, shape = (usable & 15 * run) + gaps * wild, kind << 8 | length << 4 | top
                if kind == BOMB and gaps:
                    shape = WILD_BOMB_SHAPE if gaps == 4 else SOFT_BOMBS | top
                if shape <= to_beat:
                    continue
                if KICKER_WIDTH[kind]:
                    count = _add_with_kickers(
                        hand, main, shape, four_with_pair, wild, players, moves, count
                    )
                # Wild cards played alone count only as their own rank.
                elif run == wild or naturals_in(main, wild):
                    moves[count, 0], moves[count, 1] = main, shape
                    count += 1
    return add_rocket_and_pass(hand, to_beat, players, moves, count)
