"""Converts the reason why a position is impossible."""

from landlord.rules import ImpossiblePositionError
from landlord.v1 import errors_pb2
from landlord.v1.convert._moves import cards_to_proto


def impossibility_to_proto(error: ImpossiblePositionError) -> errors_pb2.Impossibility:
    return errors_pb2.Impossibility(
        seat=error.seat,
        card=cards_to_proto([error.card])[0] if error.card else None,
        given=error.given,
        least=error.least,
        most=error.most,
    )
