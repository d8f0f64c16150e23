"""The kinds of play, and the shape of each."""

from dataclasses import dataclass
from enum import IntEnum


class Kind(IntEnum):
    """The kinds of play."""

    SOLO = 1
    PAIR = 2
    TRIO = 3
    TRIO_SOLO = 4
    TRIO_PAIR = 5
    CHAIN = 6
    PAIR_CHAIN = 7
    AIRPLANE = 8
    AIRPLANE_SOLOS = 9
    AIRPLANE_PAIRS = 10
    FOUR_SOLOS = 11
    FOUR_PAIRS = 12
    BOMB = 13
    ROCKET = 14


@dataclass(frozen=True, slots=True)
class Shape:
    """The structure of a kind of play: consecutive main ranks, with `width` cards of each.

    `lengths` counts the main ranks. Each comes with `kickers` extra groups of `kicker_width` cards.
    """

    width: int
    lengths: range
    kickers: int = 0
    kicker_width: int = 0

    @property
    def cards_per_rank(self) -> int:
        return self.width + self.kickers * self.kicker_width


_ONE = range(1, 2)
SHAPES = {
    Kind.SOLO: Shape(1, _ONE),
    Kind.PAIR: Shape(2, _ONE),
    Kind.TRIO: Shape(3, _ONE),
    Kind.TRIO_SOLO: Shape(3, _ONE, 1, 1),
    Kind.TRIO_PAIR: Shape(3, _ONE, 1, 2),
    Kind.CHAIN: Shape(1, range(5, 13)),
    Kind.PAIR_CHAIN: Shape(2, range(3, 13)),
    Kind.AIRPLANE: Shape(3, range(2, 12)),
    Kind.AIRPLANE_SOLOS: Shape(3, range(2, 6), 1, 1),
    Kind.AIRPLANE_PAIRS: Shape(3, range(2, 7), 1, 2),
    Kind.FOUR_SOLOS: Shape(4, _ONE, 2, 1),
    Kind.FOUR_PAIRS: Shape(4, _ONE, 2, 2),
    Kind.BOMB: Shape(4, _ONE),
}
"""The shape of every kind of play except the rocket. A bomb's is that of the smallest bomb.

A play must also fit in a hand, which rules out the longest runs in most layouts.
"""
