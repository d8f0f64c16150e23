"""The solver's transposition table: a hash table of the positions that it has solved.

A position's key does not contain the actual ranks. It contains only the order of the ranks still in
play, and which neighbouring ranks can form a chain. So `579` against `68` has the same key as `357`
against `46`, and one search solves both.
"""

import numpy as np

from .compiler import Ints, compiled
from .games import FOUR_WITH_PAIR, HANDICAP, NOBODY, PLAYERS, WILD
from .hands import BLACK_JOKER, JOKERS, at_least, count_of, lowest_rank, run_tops, size_of
from .layouts import MAX_PLAYERS

KEY_COLUMNS = MAX_PLAYERS + 1
"""A key has a column for each hand, and a last one for the trick and the rules."""
_TRICK = MAX_PLAYERS


@compiled("i8(i8)")
def _chain_links(hand: int) -> int:
    """Returns the ranks that can be in a chain of this hand together with the rank just below."""
    solos, pairs = run_tops(at_least(hand, 1), 5), run_tops(at_least(hand, 2), 3)
    solos |= solos >> 8
    return (solos | pairs) | (solos | pairs) >> 4 | run_tops(at_least(hand, 3), 2)


@compiled("void(i8[::1], i8, i8[::1], i8[::1])")
def write_key(hands: Ints, trick: int, game: Ints, key: Ints) -> None:
    """Writes a position's key into `key`. The rules are those of `game`.

    `trick` is `to_beat << 4 | leader << 2 | turn`.
    """
    rules = (game[PLAYERS] ^ 3) << 44 | game[HANDICAP] << 40 | game[FOUR_WITH_PAIR]
    # A wild card can stand for a rank that nobody holds, so the gaps between ranks matter.
    if game[WILD]:
        for role in range(MAX_PLAYERS):
            key[role] = hands[role]
        key[_TRICK] = (lowest_rank(game[WILD]) + 1 << 32 | trick) << 1 | rules
        return
    links = held = 0
    for role in range(MAX_PLAYERS):
        links, held = links | _chain_links(hands[role]), held | hands[role]
        key[role] = hands[role] & 15 * JOKERS
    place = linked = beaten = 0
    top = trick >> 4 & 15
    for rank in range(BLACK_JOKER):
        for role in range(MAX_PLAYERS):
            key[role] += count_of(hands[role], rank) << 4 * place
        linked |= count_of(links, rank) << place
        place += count_of(held, rank) > 0
        if rank == top and trick >> 4:
            beaten = place
    if top >= BLACK_JOKER:
        beaten = top + 1
    key[_TRICK] = (linked << 16 | trick & ~0xF0 | beaten << 4) << 1 | rules


@compiled("i8(i8[:, ::1], i8[::1])")
def _first_slot(table: Ints, key: Ints) -> int:
    """Hashes a key to two neighbouring slots, and returns the index of the first."""
    mixed = np.uint64(0)
    for column in (3, 0, 1, 2, _TRICK):
        mixed = (mixed ^ np.uint64(key[column])) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(32)
    return int(mixed >> np.uint64(1)) & len(table) - 2


@compiled("i8(i8[:, ::1], i8[::1])")
def look_up(table: Ints, key: Ints) -> int:
    """Returns the stored winner, or `NOBODY`. Whole keys are compared, so collisions do no harm."""
    first = _first_slot(table, key)
    for slot in range(first, first + 2):
        differences = table[slot, _TRICK] >> 2 ^ key[_TRICK]
        for role in range(MAX_PLAYERS):
            differences |= table[slot, role] ^ key[role]
        if not differences:
            return int(table[slot, _TRICK] & 3)
    return NOBODY


@compiled("void(i8[:, ::1], i8[::1], i8)")
def store(table: Ints, key: Ints, winner: int) -> None:
    """Stores a winner in one of the key's two slots.

    The first slot keeps the position with the most cards, and the second keeps the newest other
    position.
    """
    slot, kept, new = _first_slot(table, key), 0, 0
    for role in range(MAX_PLAYERS):
        kept, new = kept + table[slot, role], new + key[role]
    slot += size_of(kept) > size_of(new)
    for role in range(MAX_PLAYERS):
        table[slot, role] = key[role]
    table[slot, _TRICK] = key[_TRICK] << 2 | winner
