"""Listing the plays that a hand can make.

This is the library's hot loop, so it works on packed counts throughout. A *unit* is the counts
of a single card, and a *mask* is counts with at most one card of each rank.
"""

from collections.abc import Iterable
from functools import lru_cache

from landlord.rules.cards import (
    DECK_COUNTS,
    EVERY_RANK,
    JOKERS,
    UNIT,
    Card,
    Rank,
    count_cards,
    ranks_with,
)
from landlord.rules.options import STANDARD, Rules
from landlord.rules.plays import READINGS, SHAPES, Kind, Play, allows, as_cards

_CHAINABLE = UNIT[Rank.TWO] - 1
_ROCKET = sum(UNIT[joker] for joker in JOKERS)
_RUN_OF = [EVERY_RANK & (1 << 4 * length) - 1 for length in range(13)]
_ORDINARY = [(kind, shape) for kind, shape in SHAPES.items() if kind is not Kind.BOMB]


def legal_plays(
    hand: Iterable[Card] | str, to_beat: Play | None = None, rules: Rules = STANDARD
) -> list[Play]:
    """Every play of `hand` that beats `to_beat`, or every lead. Passing is not listed.

    Plays come by kind, then size, then rank, with bombs last. Raises `ValueError` if a deck
    could not hold the hand.
    """
    return plays_from(count_cards(as_cards(hand)), to_beat, rules)


def all_plays(rules: Rules = STANDARD) -> list[Play]:
    """Every distinct play in the game."""
    return plays_from(DECK_COUNTS, None, rules)


def plays_from(counts: int, to_beat: Play | None, rules: Rules) -> list[Play]:
    plays = _leads(counts, rules) if to_beat is None else _replies(counts, to_beat, rules)
    if fours := counts >> 2 & EVERY_RANK:
        bombs = _bare_plays(fours, 4, 1)
        plays += [bomb for bomb in bombs if to_beat is None or bomb.beats(to_beat)]
    if counts >= _ROCKET and (rocket := READINGS[_ROCKET]) and rocket != to_beat:
        plays.append(rocket)
    return plays


def _leads(counts: int, rules: Rules) -> list[Play]:
    masks = [ranks_with(counts, width) for width in range(5)]
    plays: list[Play] = []
    for kind, shape in _ORDINARY:
        if mask := masks[shape.width]:
            for length in shape.lengths:
                found = _plays_of_length(counts, mask, kind, length, rules)
                if not found:
                    break
                plays += found
    return plays


def _replies(counts: int, to_beat: Play, rules: Rules) -> list[Play]:
    if to_beat.kind >= Kind.BOMB:
        return []
    shape = SHAPES[to_beat.kind]
    higher = ranks_with(counts, shape.width) & -16 * UNIT[to_beat.ranks[0]]
    if not higher:
        return []
    length = to_beat.rank - to_beat.ranks[0] + 1
    return [*_plays_of_length(counts, higher, to_beat.kind, length, rules)]


def _plays_of_length(
    counts: int, mask: int, kind: Kind, length: int, rules: Rules
) -> tuple[Play, ...] | list[Play]:
    shape = SHAPES[kind]
    bare = _bare_plays(mask, shape.width, length)
    if not shape.kickers:
        return bare
    plays = []
    for main in bare:
        spare = counts & ~(main.counts // shape.width * 15)
        if shape.kicker_width == 2:
            choices = [
                2 * pairs for pairs in _subsets(ranks_with(spare, 2), length * shape.kickers)
            ]
        else:
            choices = _subsets(spare, length * shape.kickers)
        # The reading decides, so the rules for kickers are written once.
        for kickers in choices:
            play = READINGS[main.counts + kickers]
            if play and play.kind is kind and play.rank is main.rank and allows(rules, play):
                plays.append(play)
    return plays


@lru_cache(maxsize=1 << 15)
def _bare_plays(mask: int, width: int, length: int) -> tuple[Play, ...]:
    """The runs of `length` ranks within `mask`, with `width` cards of each rank."""
    starts = mask if length == 1 else mask & _CHAINABLE
    for _ in range(length - 1):
        starts &= starts >> 4
    readings = (READINGS[unit * _RUN_OF[length] * width] for unit in _units(starts))
    return tuple(play for play in readings if play)


def _subsets(counts: int, size: int) -> list[int]:
    """Every distinct choice of `size` cards from `counts`."""
    units = _units(ranks_with(counts, 1))
    if size == 1:
        return units
    return [unit + rest for unit in units for rest in _subsets((counts & -unit) - unit, size - 1)]


def _units(mask: int) -> list[int]:
    units = []
    while mask:
        units.append(unit := mask & -mask)
        mask ^= unit
    return units
