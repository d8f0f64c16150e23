"""Seats, ranks, suits, cards and the deck."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple, NewType

Seat = NewType("Seat", int)


class Rank(IntEnum):
    """A card's rank, from low to high."""

    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13
    ACE = 14
    TWO = 15
    BLACK_JOKER = 16
    RED_JOKER = 17

    @property
    def letter(self) -> str:
        return "3456789TJQKA2BR"[self - 3]


class Suit(IntEnum):
    """A card's suit. Suits never affect a play."""

    CLUBS = 1
    DIAMONDS = 2
    HEARTS = 3
    SPADES = 4

    @property
    def symbol(self) -> str:
        return "♣♦♥♠"[self - 1]


class Card(NamedTuple):
    """One card. A card without a suit is either a joker, or means any card of its rank."""

    rank: Rank
    suit: Suit | None = None

    def __str__(self) -> str:
        return self.rank.letter + (self.suit.symbol if self.suit else "")


Hand = tuple[Card, ...]

JOKERS = (Rank.BLACK_JOKER, Rank.RED_JOKER)
DECK: Hand = (
    *(Card(rank, suit) for rank in Rank if rank not in JOKERS for suit in Suit),
    *(Card(rank) for rank in JOKERS),
)
"""One deck of 54 cards."""


def without(cards: Iterable[Card], removed: Iterable[Card]) -> Hand:
    """Returns `cards` less one copy of each removed card. Two decks have each card twice.

    A removed card that is not among `cards` is ignored.
    """
    left = list(cards)
    for card in removed:
        if card in left:
            left.remove(card)
    return tuple(left)
