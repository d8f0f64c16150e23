"""The solver's transposition table: a hash table of the positions that it has solved.

A position's key does not contain the actual ranks. It contains only the order of the ranks still in
play, and which neighbouring ranks can form a chain. So `579` against `68` has the same key as `357`
against `46`, and one search solves both.
"""

import numpy as np

from .compiler import Ints, compiled
from .games import NOBODY
from .hands import BLACK_JOKER, JOKERS, at_least, count_of, lowest_rank, run_tops, size_of

KEY_COLUMNS = 4


@compiled("i8(i8)")
def _chain_links(hand: int) -> int:
    """Returns the ranks that can be in a chain of this hand together with the rank just below."""
    solos, pairs = run_tops(at_least(hand, 1), 5), run_tops(at_least(hand, 2), 3)
    solos |= solos >> 8
    return (solos | pairs) | (solos | pairs) >> 4 | run_tops(at_least(hand, 3), 2)


@compiled("void(i8[::1], i8, i8, i8, i8[::1])")
def write_key(hands: Ints, trick: int, four_with_pair: int, wild: int, key: Ints) -> None:
    """Writes a position's key into `key`. `trick` is `to_beat << 4 | leader << 2 | turn`."""
    first, second, third = hands[0], hands[1], hands[2]
    # A wild card can stand for a rank that nobody holds, so the gaps between ranks matter.
    if wild:
        key[0], key[1], key[2] = first, second, third
        key[3] = (lowest_rank(wild) + 1 << 32 | trick) << 1 | four_with_pair
        return
    links, top = _chain_links(first) | _chain_links(second) | _chain_links(third), trick >> 4 & 15
    key[0], key[1], key[2] = first & JOKERS, second & JOKERS, third & JOKERS
    place = linked = beaten = 0
    for rank in range(BLACK_JOKER):
        key[0] += count_of(first, rank) << 4 * place
        key[1] += count_of(second, rank) << 4 * place
        key[2] += count_of(third, rank) << 4 * place
        linked |= count_of(links, rank) << place
        place += count_of(first | second | third, rank) > 0
        if rank == top and trick >> 4:
            beaten = place
    if top >= BLACK_JOKER:
        beaten = top + 1
    key[3] = (linked << 16 | trick & ~0xF0 | beaten << 4) << 1 | four_with_pair


@compiled("i8(i8[:, ::1], i8[::1])")
def _first_slot(table: Ints, key: Ints) -> int:
    """Hashes a key to two neighbouring slots, and returns the index of the first."""
    mixed = np.uint64(0)
    for column in range(KEY_COLUMNS):
        mixed = (mixed ^ np.uint64(key[column])) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(32)
    return int(mixed >> np.uint64(1)) & len(table) - 2


@compiled("i8(i8[:, ::1], i8[::1])")
def look_up(table: Ints, key: Ints) -> int:
    """Returns the stored winner, or `NOBODY`. Whole keys are compared, so collisions do no harm."""
    first = _first_slot(table, key)
    for slot in range(first, first + 2):
        same_hands = table[slot, 0] == key[0] and table[slot, 1] == key[1]
        if same_hands and table[slot, 2] == key[2] and table[slot, 3] >> 2 == key[3]:
            return int(table[slot, 3] & 3)
    return NOBODY


@compiled("void(i8[:, ::1], i8[::1], i8)")
def store(table: Ints, key: Ints, winner: int) -> None:
    """Stores a winner in one of the key's two slots.

    The first slot keeps the position with the most cards, and the second keeps the newest other
    position.
    """
    slot = _first_slot(table, key)
    kept = table[slot, 0] + table[slot, 1] + table[slot, 2]
    slot += size_of(kept) > size_of(key[0] + key[1] + key[2])
    for column in range(3):
        table[slot, column] = key[column]
    table[slot, 3] = key[3] << 2 | winner
