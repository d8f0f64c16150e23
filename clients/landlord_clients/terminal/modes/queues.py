"""The page shown while the player waits in a matchmaking queue."""

import asyncio
import time
from contextlib import suppress

from landlord.v1 import lobby_pb2
from landlord_clients.sdk import LandlordError, Table
from landlord_clients.terminal.modes.latest_value import LatestValue
from landlord_clients.terminal.pages import Context, Handler, Page, wait_for_choice
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.refusals import Refused

_LEAVE_TIMEOUT = 3


async def queue_for_table(
    context: Context, request: lobby_pb2.JoinQueueRequest, title: str
) -> Table | None:
    """Joins a queue and returns the table found, or `None` if the player stops waiting."""
    client, since = context.client, time.monotonic()
    ticket = (await client.call(request, lobby_pb2.JoinQueueResponse)).ticket
    watching = lobby_pb2.WatchTicketRequest(queue=request.queue, room_id=request.room_id)
    try:
        async with LatestValue(client.stream(watching, lobby_pb2.WatchTicketResponse)) as updates:
            while (ticket := updates.latest().ticket).status == lobby_pb2.TICKET_STATUS_WAITING:
                page = _waiting_page(
                    title, ticket, time.monotonic() - since, updates.wait_for_change
                )
                if await wait_for_choice(context.front_end, page) == "back":
                    break
    finally:
        if ticket.status == lobby_pb2.TICKET_STATUS_WAITING:
            leaving = lobby_pb2.LeaveQueueRequest(queue=request.queue, room_id=request.room_id)
            with suppress(LandlordError, TimeoutError):
                async with asyncio.timeout(_LEAVE_TIMEOUT):
                    ticket = (await client.call(leaving, lobby_pb2.LeaveQueueResponse)).ticket
    if ticket.status == lobby_pb2.TICKET_STATUS_LAPSED:
        raise Refused(_("Your place in the queue lapsed."))
    return await client.join_table(table_id=ticket.table_id) if ticket.table_id else None


def _waiting_page(
    title: str, ticket: lobby_pb2.Ticket, seconds: float, wait_for_change: Handler
) -> Page:
    notes = [_("Looking for a table. Go back to leave the queue.")]
    if ticket.HasField("fill_time"):
        notes.append(_("House bots fill the free seats after a short wait."))
    timer_text = _("Waited {seconds:.0f} s", seconds=seconds)
    if ticket.rating_window:
        timer_text += " · " + _("ratings within {points:.0f}", points=ticket.rating_window)
    return Page(
        title=title,
        notes=notes,
        timer_text=timer_text,
        refresh=1,
        wait_for_change=wait_for_change,
        awaits_table=True,
    )
