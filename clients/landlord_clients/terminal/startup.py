"""Signs the player in, and chooses the first table or menu from the command's options."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from landlord.rules import STANDARD, Rules
from landlord.v1 import bot_pb2
from landlord_clients.sdk import Client, Connection, LandlordError, SavedLogin, Table
from landlord_clients.terminal.commands import extract_code
from landlord_clients.terminal.modes import home
from landlord_clients.terminal.modes.leisure import create_bot_table
from landlord_clients.terminal.modes.reminders import remind
from landlord_clients.terminal.modes.standings import open_tournament
from landlord_clients.terminal.modes.table import is_in_play, join_or_wait
from landlord_clients.terminal.pages import NO_CLOCKS, Context, Flow, FrontEnd, show_refusals
from landlord_clients.terminal.words.language import _


class StartOptions(NamedTuple):
    """The options of `landlord play` that say where to begin."""

    join: str = ""
    watch: str = ""
    bots: str | None = None
    menu: bool = False
    players: int | None = None

    @property
    def level(self) -> bot_pb2.BotLevel.ValueType:
        return bot_pb2.BotLevel.Value(f"BOT_LEVEL_{(self.bots or 'skilled').upper()}")


@asynccontextmanager
async def sign_in(
    target: str,
    tls: bool | Path = False,
    name: str = "",
    token: str = "",
    offline: Path | None = None,
) -> AsyncIterator[Client]:
    """Yields a client that is signed in with the saved login for this server.

    If `name` differs from that player's name, the client uses a second login, which is saved for
    that name. `offline` is the data directory of an offline engine. An offline engine's logins are
    kept in that directory, because its port changes on every run.
    """
    server = "offline" if offline else target
    async with Connection(target, tls=tls) as connection:
        for login in (server, f"{server} as {name}"):
            async with Client(
                connection,
                name=name,
                token=token,
                login=SavedLogin(login, offline),
                legal_plays=True,
                unseen=True,
            ) as client:
                if token or login != server or " ".join(name.split()) in ("", client.player.name):
                    yield client
                    return


async def prepare_flow(
    client: Client, server: str | None, start: StartOptions, notice: str = ""
) -> Flow:
    """Finds the first table. Returns a flow that plays at that table, and then shows the menu.

    The table is found before anything is drawn, so that a wrong code gives an ordinary error
    message. `server` is `None` when offline.
    """
    table, tournament_id = (None, "") if any(start) else await _find_unfinished(client, server)
    resumed, allowed = bool(table or tournament_id), await client.allowed()
    # With no option, the player asks for a public table. A server that has none shows its menu.
    if not resumed and (any(start) or allowed.public_tables):
        table = await _first_table(client, server, start)

    async def flow(front_end: FrontEnd) -> None:
        for text in filter(None, (notice, _("Your game resumes.") if resumed else "")):
            front_end.show_notice(text)
        context = Context(client, front_end, server, allowed, home.enter, start.level)
        reminders = asyncio.create_task(remind(context))
        try:
            with show_refusals(front_end):
                if table:
                    await home.enter(context, table, extract_code(start.watch))
                elif tournament_id:
                    await open_tournament(context, tournament_id)
            await home.menu(context)
        finally:
            reminders.cancel()

    return flow


async def _find_unfinished(client: Client, server: str | None) -> tuple[Table | None, str]:
    """Returns the table where the player still sits, or else an unfinished tournament's id.

    Offline, the player leaves any table at which no game or series is in progress.
    """
    for table in sorted(await client.my_tables(), key=is_in_play, reverse=True):
        try:
            if server or is_in_play(table):
                return await client.join_table(table_id=table.table_id), ""
            await (await client.watch_table(table_id=table.table_id)).leave()
        except LandlordError as error:
            if error.reason not in ("TABLE_CLOSED", "TABLE_FULL", "TABLE_NOT_FOUND"):
                raise
    for tournament in await client.tournaments(limit=5, mine=True):
        if tournament.entry.deal_number and not tournament.entry.withdrawn:
            return None, tournament.tournament_id
    return None, ""


async def _first_table(client: Client, server: str | None, start: StartOptions) -> Table | None:
    if start.menu:
        return None
    if start.join:
        return await join_or_wait(client, extract_code(start.join))
    if start.watch:
        return await client.watch_table(extract_code(start.watch))
    if start.bots or not server:
        rules = replace(NO_CLOCKS, players=start.players or STANDARD.players)
        return await create_bot_table(client, start.level, rules)
    return await client.find_table(Rules(players=start.players) if start.players else None)
