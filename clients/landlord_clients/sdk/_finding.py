"""Finding others to play with: at an open table, or through a queue."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from landlord.v1 import lobby_pb2
from landlord.v1.table_pb2 import Table
from landlord_clients.sdk._caller import Caller
from landlord_clients.sdk._errors import LandlordError

TAKEN = {"TABLE_FULL", "TABLE_CLOSED", "TABLE_NOT_FOUND"}
"""Why a table that was listed a moment ago cannot be joined."""

_POLL = 0.5
_TIME_TO_LEAVE = 3.0


def best_first(tables: Iterable[Table]) -> list[Table]:
    """One order for every client, so that all gather at one table: people, fuller, older."""

    def rank(table: Table) -> tuple[bool, int, int, str]:
        present = [s.occupant for s in table.seats if s.HasField("occupant") and not s.away]
        only_bots = all(occupant.bot for occupant in present)
        return only_bots, -len(present), table.create_time.ToNanoseconds(), table.table_id

    return sorted(tables, key=rank)


def seats(table: Table, player_id: str) -> bool:
    return any(seat.occupant.player_id == player_id for seat in table.seats)


async def wait_in_queue(player: Caller, request: lobby_pb2.JoinQueueRequest) -> str:
    """The id of the table at which the queue seated the player. Cancelling leaves the queue."""
    try:
        while True:
            ticket = (await player.call(request, lobby_pb2.JoinQueueResponse)).ticket
            while ticket.status == lobby_pb2.TICKET_STATUS_WAITING:
                await asyncio.sleep(_POLL)
                ticket = await _ticket(player, request.queue)
            if ticket.status == lobby_pb2.TICKET_STATUS_MATCHED:
                return ticket.table_id
            if ticket.status == lobby_pb2.TICKET_STATUS_LEFT:
                raise LandlordError("NOT_OPEN", "another client took this player out of the queue")
    except asyncio.CancelledError:
        leave = lobby_pb2.LeaveQueueRequest(queue=request.queue)
        with suppress(LandlordError, TimeoutError):
            await asyncio.wait_for(player.call(leave, lobby_pb2.LeaveQueueResponse), _TIME_TO_LEAVE)
        raise


async def _ticket(player: Caller, queue: lobby_pb2.Queue.ValueType) -> lobby_pb2.Ticket:
    try:
        request = lobby_pb2.GetTicketRequest(queue=queue)
        return (await player.call(request, lobby_pb2.GetTicketResponse)).ticket
    except LandlordError as error:
        if error.reason != "NOT_FOUND":
            raise
        return lobby_pb2.Ticket(status=lobby_pb2.TICKET_STATUS_LAPSED)
