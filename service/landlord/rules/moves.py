"""Moves, and why one may be refused."""

from enum import Enum, IntEnum, auto
from typing import NamedTuple

from landlord.rules.cards import Hand, Seat
from landlord.rules.plays import Play


class Choice(Enum):
    """A move that puts down no cards."""

    DECLINE = "decline"
    CALL = "call"
    ROB = "rob"
    BID_1 = "bid 1"
    BID_2 = "bid 2"
    BID_3 = "bid 3"
    NO_DOUBLE = "no double"
    DOUBLE = "double"
    PASS = "pass"

    # Members are singletons, and Enum's own hash runs in Python.
    __hash__ = object.__hash__

    def __str__(self) -> str:
        return self.value


Move = Choice | Play

DOUBLING_CHOICES = (Choice.NO_DOUBLE, Choice.DOUBLE)


class Step(NamedTuple):
    """A move that was made, with the exact cards it put down."""

    seat: Seat
    move: Move
    cards: Hand = ()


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


class IllegalMoveError(ValueError):
    """The rules refuse a move. The message never names a card that the mover cannot see."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[1])
