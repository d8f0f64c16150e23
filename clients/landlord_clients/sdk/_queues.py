"""Waiting in a matchmaking queue for a table."""

import asyncio
from contextlib import aclosing, suppress

from landlord.rules import STANDARD, VARIANTS, Rules
from landlord.v1 import lobby_pb2
from landlord_clients.sdk._base_client import BaseClient
from landlord_clients.sdk._errors import LandlordError

NOT_JOINABLE = {"TABLE_FULL", "TABLE_CLOSED", "TABLE_NOT_FOUND"}
"""The reasons why a table that was listed a moment ago can no longer be joined."""

_LEAVE_TIMEOUT = 3.0
_QUEUES_BY_PLAYERS = {2: lobby_pb2.QUEUE_TWO_PLAYERS, 4: lobby_pb2.QUEUE_FOUR_PLAYERS}


def quick_queue(variant: str, players: int) -> lobby_pb2.Queue.ValueType:
    """Returns the queue for a quick match of this game. Raises `ValueError` if there is none."""
    if variant and variant not in VARIANTS:
        raise ValueError(f"variant is one of {', '.join(VARIANTS)}, not {variant!r}")
    if Rules(players=players) == STANDARD:
        return lobby_pb2.Queue.Value(f"QUEUE_{variant.upper() or 'QUICK'}")
    if variant:
        raise ValueError(f"no queue has {variant} with players={players}: use find_table")
    return _QUEUES_BY_PLAYERS[players]


async def wait_in_queue(client: BaseClient, request: lobby_pb2.JoinQueueRequest) -> str:
    """Joins a queue, waits until the player is seated, and returns the table's id.

    If the player's ticket expires, the function joins again. Cancelling the call leaves the queue.
    """
    try:
        while True:
            ticket = (await client.call(request, lobby_pb2.JoinQueueResponse)).ticket
            while ticket.status == lobby_pb2.TICKET_STATUS_WAITING:
                ticket = await _final_ticket(client, request)
            if ticket.status == lobby_pb2.TICKET_STATUS_MATCHED:
                return ticket.table_id
            if ticket.status == lobby_pb2.TICKET_STATUS_LEFT:
                raise LandlordError("NOT_OPEN", "another client took this player out of the queue")
    except asyncio.CancelledError:
        leave = lobby_pb2.LeaveQueueRequest(queue=request.queue, room_id=request.room_id)
        with suppress(LandlordError, TimeoutError):
            await asyncio.wait_for(client.call(leave, lobby_pb2.LeaveQueueResponse), _LEAVE_TIMEOUT)
        raise


async def _final_ticket(client: BaseClient, joined: lobby_pb2.JoinQueueRequest) -> lobby_pb2.Ticket:
    """Watches the player's ticket until its stream ends, and returns its last state."""
    request = lobby_pb2.WatchTicketRequest(queue=joined.queue, room_id=joined.room_id)
    try:
        async with aclosing(client.stream(request, lobby_pb2.WatchTicketResponse)) as responses:
            async for response in responses:
                ticket = response.ticket
        return ticket
    except LandlordError as error:
        if error.reason != "NOT_FOUND":
            raise
        return lobby_pb2.Ticket(status=lobby_pb2.TICKET_STATUS_LAPSED)
