"""The ways in which `landlord bot` finds games. Each generator yields every game's final view."""

import asyncio
import random
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import suppress

from landlord.rules import Rules
from landlord.v1.convert import rules_from_proto
from landlord.v1.open_tables import best_first
from landlord.v1.table_pb2 import TABLE_STATUS_WAITING, TableView
from landlord_clients.ai import Bot
from landlord_clients.ai.adapters.external_agents import check_can_play
from landlord_clients.sdk import Client, LandlordError, Table, Tournament

Games = AsyncGenerator[TableView, None]
Announce = Callable[[str], None]

_LEAVE_TIMEOUT_SECONDS = 3.0
_SEAT_LOST_REASONS = ("TABLE_CLOSED", "TABLE_NOT_FOUND", "NOT_SEATED")


async def at_invite(client: Client, bot: Bot, say: Announce, code: str) -> Games:
    """Plays at the table with this invite code until the table closes."""
    table = await client.join_table(code)
    say(f"sits at the table {table.view.invite_code}")
    try:
        while view := await _play(table, bot):
            yield view
    finally:
        await _leave(table)


async def at_open_tables(client: Client, bot: Bot, say: Announce, rules: Rules | None) -> Games:
    """Plays at open tables until cancelled, and finds a new table whenever one closes.

    With `rules`, a table must have exactly those rules.
    """
    while True:
        table = await client.find_table(rules)
        say(f"sits at the table {table.view.invite_code}")
        try:
            while view := await _play_unless_better_table(client, table, bot, rules):
                yield view
        finally:
            await _leave(table)


async def in_queue(bot: Bot, say: Announce, match: Callable[[], Awaitable[Table]]) -> Games:
    """Plays one game at each table that `match` returns, until cancelled."""
    say("waits in the queue")
    while True:
        table = await match()
        try:
            if view := await _play(table, bot):
                yield view
        finally:
            await _leave(table)


async def in_tournament(client: Client, bot: Bot, say: Announce, code: str) -> Games:
    """Enters a tournament, plays its games, and announces the bot's final rank."""
    tournament = await _enter(client, bot, code)
    say("has entered the tournament")
    try:
        while table := await tournament.next_table():
            if view := await _play(table, bot):
                yield view
    except (asyncio.CancelledError, GeneratorExit):
        await _leave(tournament)
        raise
    if place := tournament.state.entry.place:
        say(f"ranks {place} of {tournament.state.entrant_count}")
        return
    standings = await tournament.standings()
    for line in standings:
        if line.entrant.player_id == client.player.player_id and tournament.state.deals_scored:
            say(f"ranks {line.rank} of {len(standings)}, with {line.matchpoints:g} matchpoints")


async def _enter(client: Client, bot: Bot, code_or_id: str) -> Tournament:
    """Enters a tournament. Raises `ValueError`, without entering, if the bot cannot play it."""
    place = {"invite_code": code_or_id}
    try:
        found = await client.watch_tournament(**place)
    except LandlordError as error:
        if error.reason not in ("NOT_FOUND", "INVALID_ARGUMENT"):
            raise
        place = {"tournament_id": code_or_id}
        found = await client.watch_tournament(**place)
    check_can_play(bot, rules_from_proto(found.state.terms.rules))
    return await client.join_tournament(**place)


async def _play(table: Table, bot: Bot) -> TableView | None:
    """Plays one game and returns its final view, or `None` if the table or the seat is gone."""
    try:
        return await table.play_game(bot)
    except LandlordError as error:
        if error.reason not in _SEAT_LOST_REASONS:
            raise
        return None


async def _play_unless_better_table(
    client: Client, table: Table, bot: Bot, rules: Rules | None
) -> TableView | None:
    """Plays one game, or returns `None` if a better table appears before the game starts.

    `best_first` decides which table is better. For example, it prefers a table with a person.
    """
    game = asyncio.create_task(_play(table, bot))
    try:
        while True:
            await asyncio.wait([game], timeout=random.uniform(0.4, 0.8))
            if game.done():
                return game.result()
            if _is_waiting(table):
                listed = [
                    other
                    for other in await client.open_tables(players=[len(table.view.table.seats)])
                    if other.table_id != table.id and rules in (None, rules_from_proto(other.rules))
                ]
                best = best_first([table.view.table, *listed])[0]
                if best.table_id != table.id and _is_waiting(table) and not game.done():
                    return None
    finally:
        game.cancel()


def _is_waiting(table: Table) -> bool:
    return table.view.table.status == TABLE_STATUS_WAITING


async def _leave(place: Table | Tournament) -> None:
    with suppress(LandlordError, TimeoutError):
        await asyncio.wait_for(place.leave(), _LEAVE_TIMEOUT_SECONDS)
