"""Tells the player, on any screen, when one of their tournaments needs them."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from typing import NoReturn

from landlord.v1 import tournament_pb2 as api
from landlord_clients.sdk import LandlordError
from landlord_clients.terminal.pages import Context
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words import tournaments as words
from landlord_clients.terminal.words.language import _

POLL_SECONDS = 4.0


async def remind(context: Context) -> NoReturn:
    """Alerts the player once to each table that opens for them, and to each no-show."""
    told: set[object] = set()
    while True:
        await asyncio.sleep(POLL_SECONDS)
        with suppress(LandlordError):  # The next poll tries again.
            listed = await context.client.tournaments(mine=True, unfinished=True)
            due = {key: text for one in listed for key, text in _reminders(context, one)}
            for text in (text for key, text in due.items() if key not in told):
                context.front_end.alert(text)
            told = set(due)


def _reminders(context: Context, tournament: api.Tournament) -> Iterator[tuple[object, str]]:
    """Yields each reminder that is due, with a key that stays the same while it is."""
    title, entry = words.title(tournament), tournament.entry
    is_open = tournament.tournament_id in context.open_tournaments
    if entry.table_id and not (is_open or entry.absent or tournament.terms.max_players == 1):
        ready = _("{tournament}: your table is ready. Open it from the menu.", tournament=title)
        yield entry.table_id, ready
    for awaited in (one for one in tournament.awaited if one.disconnected):
        waiting = _(
            "{tournament} is waiting for {name}. To hand the seat to a bot, type bot at your"
            " table, or use the tournament's page.",
            tournament=title,
            name=terms.name(awaited.entrant),
        )
        yield (awaited.entrant.player_id, awaited.turn_time.seconds), waiting
