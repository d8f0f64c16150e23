"""Turns the ways in which a caller may write a move into the API's message."""

from landlord.rules import Choice
from landlord.v1 import game_pb2
from landlord.v1.convert import move_to_proto
from landlord_clients.sdk._bot_thread import AnyMove

_CHOICES = {choice.value: choice for choice in Choice}


def move_message(move: AnyMove | game_pb2.Move) -> game_pb2.Move:
    if isinstance(move, str):
        move = _CHOICES.get(move.strip().lower(), move)
    return move if isinstance(move, game_pb2.Move) else move_to_proto(move)
