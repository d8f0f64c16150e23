"""If the store loses the end of a game, the terminal follows that game a second time."""

import asyncio

from harness.waiting import PATIENCE
from landlord_clients.terminal.plain.table import PlainTable
from landlord_clients.terminal.table_session import TableSession
from tests.sdk.network import connect, play_out, seat_three, serve, target, until
from tests.support.store_contents import save_redis_keys
from tests.support.stores import on_redis

__all__ = ["connect", "serve", "target"]


class SilentConsole:
    """A console that keeps what is printed, and at which nobody types."""

    def __init__(self):
        self.lines = []

    def say(self, *lines):
        self.lines += lines

    def prompt(self):
        pass

    async def peek(self):
        await asyncio.Event().wait()


@on_redis
async def test_a_game_that_ends_twice_under_one_id_shows_its_result_twice(
    connect, target, store_url
):
    tables = await seat_three(connect, target)
    await until(tables[0], lambda view: view.game.to_act)
    roll_back = save_redis_keys(store_url)
    described = []

    async def describe_result(view):
        described.append(view.game_id)
        return str

    spectator, console = await connect(target), SilentConsole()
    watched = await spectator.watch_table(table_id=tables[0].id)
    session = TableSession(spectator, watched, describe_result=describe_result)
    showing = asyncio.create_task(PlainTable(console, session).run())
    try:
        async with asyncio.timeout(PATIENCE):
            ended, *_ = await play_out(tables)
            await session.wait_until(lambda: session.has_result)
            roll_back()
            await tables[0].emote("hello")  # Any commit makes the engine resync its streams.
            await session.wait_until(lambda: session.in_game)
            await play_out(tables)
            await session.wait_until(lambda: session.has_result)
    finally:
        showing.cancel()

    assert described == [ended.game_id] * 2
    assert sum(line.startswith("Game over") for line in console.lines) == 2
