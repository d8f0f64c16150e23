"""Scoring: what a finished game pays, factor by factor."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from math import prod
from typing import NamedTuple

from landlord.rules.cards import Seat
from landlord.rules.moves import Step
from landlord.rules.options import Rules
from landlord.rules.plays import Play, Tier


class Cause(IntEnum):
    """What multiplied the stake."""

    BID = 1
    ROBS = 2
    BOMBS = 3
    SPRING = 4
    LANDLORD_DOUBLED = 5
    PEASANT_DOUBLED = 6
    SOFT_BOMBS = 7
    HARD_BOMBS = 8
    """With wild cards: hard bombs, the wild bomb and the rocket."""
    SHOWN_HAND = 9
    LANDLORD_SUPER_DOUBLED = 10
    PEASANT_SUPER_DOUBLED = 11


class Factor(NamedTuple):
    cause: Cause
    value: int


class Cap(NamedTuple):
    """A note that a seat's purse lowered a payment. `uncapped` is the amount before that."""

    seat: Seat
    purse: int
    uncapped: int


@dataclass(frozen=True, slots=True)
class Payment:
    """The amount that passes between the landlord and one peasant."""

    peasant: Seat
    factors: tuple[Factor, ...]
    """Every factor above 1."""
    multiplier: int
    """The product of the factors, capped by `max_multiplier`."""
    amount: int
    caps: tuple[Cap, ...] = ()


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a game ended."""

    landlord: Seat
    landlord_won: bool
    spring: bool
    payments: tuple[Payment, ...]
    scores: tuple[int, ...]
    """Each seat's gain or loss. The scores sum to zero."""

    def won(self, seat: Seat) -> bool:
        return (seat == self.landlord) == self.landlord_won


def capped(multiplier: int, rules: Rules) -> int:
    return min(multiplier, rules.max_multiplier or multiplier)


def wild_bomb_factors(history: Iterable[Step]) -> dict[Cause, int]:
    """Returns the stake factors for the soft and the hard bombs of a game with wild cards."""
    tiers = [move.tier for _, move, _ in history if isinstance(move, Play) and move.is_bomb]
    soft = tiers.count(Tier.SOFT_BOMB)
    return {Cause.SOFT_BOMBS: 2**soft, Cause.HARD_BOMBS: 4 ** (len(tiers) - soft)}


@lru_cache(maxsize=1024)
def settle(
    rules: Rules,
    common: tuple[tuple[Cause, int], ...],
    doubles: tuple[bool | None, ...],
    super_doubles: tuple[bool, ...],
    *,
    landlord: Seat,
    landlord_won: bool,
) -> Outcome:
    """Returns the outcome of a game. `common` has every factor other than the seats' doubles.

    The result is cached, because most games end in one of a few ways.
    """

    def doubled(seat: Seat, plain: Cause, by_four: Cause) -> dict[Cause, int]:
        return {by_four: 4} if super_doubles[seat] else {plain: 2 if doubles[seat] else 1}

    shared = dict(common) | doubled(landlord, Cause.LANDLORD_DOUBLED, Cause.LANDLORD_SUPER_DOUBLED)
    payments = []
    for peasant in rules.layout.seats:
        if peasant == landlord:
            continue
        values = shared | doubled(peasant, Cause.PEASANT_DOUBLED, Cause.PEASANT_SUPER_DOUBLED)
        factors = tuple(Factor(cause, value) for cause, value in values.items() if value > 1)
        multiplier = capped(prod(values.values()), rules)
        payments.append(Payment(peasant, factors, multiplier, rules.base_stake * multiplier))
    return _with_payments(
        Outcome(landlord, landlord_won, shared[Cause.SPRING] > 1, (), ()), payments
    )


def within_purses(outcome: Outcome, purses: Sequence[int]) -> Outcome:
    """Lowers the payments so that no seat wins or loses more than its purse. 0 means no limit."""

    def lowered(payment: Payment, seat: Seat, amount: int) -> Payment:
        if not purses[seat] or amount >= payment.amount:
            return payment
        cap = Cap(seat, purses[seat], payment.amount)
        return replace(payment, amount=amount, caps=(*payment.caps, cap))

    own = [lowered(one, one.peasant, purses[one.peasant]) for one in outcome.payments]
    landlord, total = outcome.landlord, sum(one.amount for one in own)
    shares = [lowered(one, landlord, one.amount * purses[landlord] // total) for one in own]
    return _with_payments(outcome, shares)


def _with_payments(outcome: Outcome, payments: Sequence[Payment]) -> Outcome:
    """Returns the outcome with these payments, and with the scores that follow from them."""
    scores = [0] * (len(payments) + 1)
    for payment in payments:
        scores[payment.peasant] = -payment.amount if outcome.landlord_won else payment.amount
    scores[outcome.landlord] = -sum(scores)
    return replace(outcome, payments=tuple(payments), scores=tuple(scores))
