"""Waiting for the server to find a table."""

import asyncio
import time
from contextlib import suppress

from landlord.v1 import lobby_pb2
from landlord_clients.sdk import LandlordError, Table
from landlord_clients.terminal.modes.live import Live
from landlord_clients.terminal.pages import Context, Handler, Page, wait_for_choice
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.refusals import Refused

_PARTING_SECONDS = 3


async def queue_for_table(
    context: Context, request: lobby_pb2.JoinQueueRequest, title: str
) -> Table | None:
    """`None` if the player gave up waiting."""
    client, since = context.client, time.monotonic()
    ticket = (await client.call(request, lobby_pb2.JoinQueueResponse)).ticket
    watching = lobby_pb2.WatchTicketRequest(queue=request.queue)
    try:
        async with Live(client.stream(watching, lobby_pb2.WatchTicketResponse)) as live:
            while (ticket := live.latest().ticket).status == lobby_pb2.TICKET_STATUS_WAITING:
                page = _waiting(title, ticket, time.monotonic() - since, live.news)
                if await wait_for_choice(context.front_end, page) == "back":
                    break
    finally:
        if ticket.status == lobby_pb2.TICKET_STATUS_WAITING:
            leaving = lobby_pb2.LeaveQueueRequest(queue=request.queue)
            with suppress(LandlordError, TimeoutError):
                async with asyncio.timeout(_PARTING_SECONDS):
                    ticket = (await client.call(leaving, lobby_pb2.LeaveQueueResponse)).ticket
    if ticket.status == lobby_pb2.TICKET_STATUS_LAPSED:
        raise Refused(_("Your place in the queue lapsed."))
    return await client.join_table(table_id=ticket.table_id) if ticket.table_id else None


def _waiting(title: str, ticket: lobby_pb2.Ticket, seconds: float, news: Handler) -> Page:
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
        wait_for_change=news,
        awaits_table=True,
    )
