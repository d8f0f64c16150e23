"""The list of queues. To add one, add a line here and a value to the API's `Queue`."""

from typing import NamedTuple

from landlord.errors import invalid
from landlord.rules import Rules
from landlord.v1 import lobby_pb2


class Queue(NamedTuple):
    name: str
    """The name in stored keys. It must have no dot, and must never change."""
    number: lobby_pb2.Queue.ValueType
    rated: bool = False
    rules: Rules = Rules()


QUEUES = {
    queue.name: queue
    for queue in (
        Queue("quick", lobby_pb2.QUEUE_QUICK),
        Queue("rated", lobby_pb2.QUEUE_RATED, rated=True),
        Queue("wild-cards", lobby_pb2.QUEUE_WILD_CARDS, rules=Rules(wild_cards=True)),
        Queue("no-shuffle", lobby_pb2.QUEUE_NO_SHUFFLE, rules=Rules(no_shuffle=True)),
        Queue("show-hands", lobby_pb2.QUEUE_SHOW_HANDS, rules=Rules(show_hands=True)),
        Queue("super-double", lobby_pb2.QUEUE_SUPER_DOUBLE, rules=Rules(super_double=True)),
        Queue("two-players", lobby_pb2.QUEUE_TWO_PLAYERS, rules=Rules(players=2)),
        Queue("four-players", lobby_pb2.QUEUE_FOUR_PLAYERS, rules=Rules(players=4)),
    )
}


def queue_by_number(number: int) -> Queue:
    for queue in QUEUES.values():
        if queue.number == number:
            return queue
    names = " or ".join(lobby_pb2.Queue.Name(queue.number) for queue in QUEUES.values())
    raise invalid(f"queue must be {names}, not {number}")
