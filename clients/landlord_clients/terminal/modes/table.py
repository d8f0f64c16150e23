"""Runs a table session for any mode, and keeps or gives up the seat afterwards."""

import asyncio
from contextlib import suppress

from landlord.v1 import table_pb2
from landlord_clients.sdk import Client, LandlordError, Table
from landlord_clients.terminal.modes.reviews import review
from landlord_clients.terminal.pages import Context, show_refusals
from landlord_clients.terminal.table_session import Destination, TableSession

_LEAVE_TIMEOUT = 3


def is_in_play(table: table_pb2.Table) -> bool:
    """Returns whether a game or a series is in progress at the table."""
    in_game = table.status in (table_pb2.TABLE_STATUS_SHUFFLING, table_pb2.TABLE_STATUS_PLAYING)
    return in_game or bool(table.series.sheet and not table.series.ending)


async def join_or_wait(client: Client, code: str) -> Table:
    """Joins a table. A player whose seat went to a bot watches until they can have it back."""
    try:
        return await client.join_table(code)
    except LandlordError as error:
        if error.reason == "TABLE_FULL":
            with suppress(LandlordError):
                table = await client.watch_table(code)
                if table.view.departure == table_pb2.DEPARTURE_GIVEN_TO_BOT:
                    return table
                await table.close()
        raise


async def play_at_table(context: Context, session: TableSession) -> Destination | None:
    """Shows the table, and any review that the player opens, until the player leaves.

    Returns `NEXT_GAME` or `SAME_PUZZLE` if the player wants to continue in this mode.
    """
    destination, session.preferences = None, context.preferences
    is_contest = bool(session.view.table.contest_id)
    try:
        while (destination := await context.front_end.show_table(session)) is Destination.REVIEW:
            with show_refusals(context.front_end):
                caption = session.caption() if is_contest else ""
                if await review(context, session.view.game_id, caption):
                    return Destination.SAME_PUZZLE
        return destination if destination is Destination.NEXT_GAME else None
    finally:
        # The seat is kept during a game or series, so that the player can resume. Otherwise it is
        # freed for someone else.
        if is_in_play(session.view.table) and destination is not Destination.LEAVE:
            await session.table.close()
        else:
            with suppress(LandlordError, TimeoutError):
                await asyncio.wait_for(session.table.leave(), _LEAVE_TIMEOUT)
