"""What a finished game pays, factor by factor."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from math import prod
from typing import NamedTuple

from landlord.rules.bidding import Auction
from landlord.rules.cards import SEATS, Seat
from landlord.rules.options import Rules


class Cause(IntEnum):
    """What multiplied the stake."""

    BID = 1
    ROBS = 2
    BOMBS = 3
    SPRING = 4
    LANDLORD_DOUBLED = 5
    PEASANT_DOUBLED = 6


class Factor(NamedTuple):
    cause: Cause
    value: int


@dataclass(frozen=True, slots=True)
class Payment:
    """What passes between the landlord and one peasant."""

    peasant: Seat
    factors: tuple[Factor, ...]
    """Every factor above 1."""
    multiplier: int
    """The product of the factors, capped by `max_multiplier`."""
    amount: int


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a game ended."""

    landlord: Seat
    landlord_won: bool
    spring: bool
    payments: tuple[Payment, ...]
    scores: tuple[int, ...]
    """By seat; they sum to zero."""

    def won(self, seat: Seat) -> bool:
        return (seat == self.landlord) == self.landlord_won


def capped(multiplier: int, rules: Rules) -> int:
    return min(multiplier, rules.max_multiplier or multiplier)


def settle(
    rules: Rules,
    auction: Auction,
    doubles: Sequence[bool | None],
    *,
    landlord: Seat,
    landlord_won: bool,
    bombs: int,
    spring: bool,
) -> Outcome:
    payments = []
    scores = [0, 0, 0]
    for peasant in SEATS:
        if peasant == landlord:
            continue
        values = {
            Cause.BID: auction.bid,
            Cause.ROBS: 1 << auction.robs,
            Cause.BOMBS: 1 << bombs,
            Cause.SPRING: 2 if spring else 1,
            Cause.LANDLORD_DOUBLED: 2 if doubles[landlord] else 1,
            Cause.PEASANT_DOUBLED: 2 if doubles[peasant] else 1,
        }
        factors = tuple(Factor(cause, value) for cause, value in values.items() if value > 1)
        multiplier = capped(prod(values.values()), rules)
        amount = rules.base_stake * multiplier
        payments.append(Payment(peasant, factors, multiplier, amount))
        scores[peasant] = -amount if landlord_won else amount
        scores[landlord] -= scores[peasant]
    return Outcome(landlord, landlord_won, spring, tuple(payments), tuple(scores))
