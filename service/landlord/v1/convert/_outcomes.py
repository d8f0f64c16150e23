"""Converts a game's result."""

from typing import cast

from landlord.rules import LARGEST, Cap, Cause, Factor, Outcome, Payment
from landlord.v1 import game_pb2


def outcome_to_proto(outcome: Outcome) -> game_pb2.Outcome:
    message = game_pb2.Outcome(
        landlord=outcome.landlord,
        landlord_won=outcome.landlord_won,
        spring=outcome.spring,
        scores=outcome.scores,
    )
    for payment in outcome.payments:
        line = message.payments.add(
            peasant=payment.peasant, multiplier=payment.multiplier, amount=payment.amount
        )
        for cause, value in payment.factors:
            line.factors.add(cause=cast(game_pb2.Cause.ValueType, cause), value=value)
        for seat, purse, uncapped in payment.caps:
            line.caps.add(seat=seat, purse=purse, uncapped=uncapped)
    return message


def outcome_from_proto(message: game_pb2.Outcome) -> Outcome:
    payments = tuple(
        Payment(
            LARGEST.seat(payment.peasant),
            tuple(Factor(Cause(factor.cause), factor.value) for factor in payment.factors),
            payment.multiplier,
            payment.amount,
            tuple(Cap(LARGEST.seat(c.seat), c.purse, c.uncapped) for c in payment.caps),
        )
        for payment in message.payments
    )
    landlord = LARGEST.seat(message.landlord)
    return Outcome(landlord, message.landlord_won, message.spring, payments, tuple(message.scores))
