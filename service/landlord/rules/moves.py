"""Moves, and why one may be refused."""

import re
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from landlord.rules.cards import Hand, Rank, Seat
from landlord.rules.kinds import Kind
from landlord.rules.notation import parse_cards
from landlord.rules.plays import Play
from landlord.rules.wild import readings_in_any_game

_AS = re.compile(r"\sas\s|[=＝]", re.IGNORECASE)


class Choice(Enum):
    """A move that plays no cards."""

    DECLINE = "decline"
    CALL = "call"
    ROB = "rob"
    BID_1 = "bid 1"
    BID_2 = "bid 2"
    BID_3 = "bid 3"
    NO_DOUBLE = "no double"
    DOUBLE = "double"
    PASS = "pass"
    SUPER_DOUBLE = "super double"
    NO_SHOW = "no show"
    SHOW = "show"

    # Members are singletons, and Enum's own hash runs in Python.
    __hash__ = object.__hash__

    def __str__(self) -> str:
        return self.value


Move = Choice | Play

DOUBLES = (Choice.NO_DOUBLE, Choice.DOUBLE, Choice.SUPER_DOUBLE)
SHOWS = (Choice.NO_SHOW, Choice.SHOW)
DOUBLING_CHOICES = DOUBLES + SHOWS
"""Every choice that can be made between the bidding and the card play."""


@dataclass(frozen=True, slots=True)
class Declaration:
    """Cards, with the kind and rank of the play that the player means by them."""

    cards: Hand
    kind: Kind
    rank: Rank


def parse_play(text: str) -> Hand | Declaration:
    """Parses cards, which may say what they stand for: `45677 as 45678`, or `45677=45678`.

    Raises `ValueError`, naming the cause.
    """
    cards, *meant = _AS.split(text, maxsplit=1)
    if not meant:
        return parse_cards(cards)
    if not (play := next(readings_in_any_game(meant[0]), None)):
        raise ValueError("what the cards stand for must be a play, as in 45677 as 45678")
    if len(hand := parse_cards(cards)) != play.size:
        raise ValueError(f"{len(hand)} cards cannot stand for {play}")
    return Declaration(hand, play.kind, play.rank)


class Step(NamedTuple):
    """A move that was made, with the exact cards that it played."""

    seat: Seat
    move: Move
    cards: Hand = ()

    @property
    def exactly(self) -> Choice | Hand | Declaration:
        """The move that repeats this step exactly, suits included, when given to `Game.apply`."""
        if isinstance(self.move, Choice):
            return self.move
        move = self.move
        return Declaration(self.cards, move.kind, move.rank) if move.wild else self.cards


class Phase(IntEnum):
    """How far a game has come."""

    BIDDING = 1
    DOUBLING = 2
    PLAYING = 3
    FINISHED = 4
    VOID = 5
    """Ended without a result."""


class Reason(Enum):
    """Why a move is illegal."""

    GAME_OVER = auto()
    NOT_YOUR_TURN = auto()
    WRONG_PHASE = auto()
    BID_NOT_ALLOWED = auto()
    CARDS_NOT_HELD = auto()
    NOT_A_PLAY = auto()
    WRONG_KIND = auto()
    TOO_LOW = auto()
    MUST_LEAD = auto()
    AMBIGUOUS = auto()


class IllegalMoveError(ValueError):
    """The rules refuse a move. The message never names a card that the mover cannot see."""

    def __init__(self, reason: Reason, message: str, readings: tuple[Play, ...] = ()) -> None:
        super().__init__(reason, message, readings)
        self.reason = reason
        self.readings = readings
        """For an ambiguous move, the legal plays that it could mean."""

    def __str__(self) -> str:
        return str(self.args[1])
