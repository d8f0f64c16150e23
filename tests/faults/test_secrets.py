"""What must stay hidden does so when the bots are busy, or a replica dies."""

import asyncio
from contextlib import AsyncExitStack

import grpc

from harness.processes import Serve
from landlord.formats.v1.table_pb2 import StoredRecord
from landlord.rules import Choice
from landlord.store import open_store
from landlord.tables.records import record_key
from landlord.v1 import bot_pb2_grpc, convert, records
from landlord.v1.game_pb2 import ACTOR_HOUSE
from landlord_clients.sdk import Admin, Client
from tests.faults import scale
from tests.support.counting import might_have_a_play
from tests.support.engine import ADMIN_KEY, skilled_bots
from tests.support.games import calling_bot
from tests.support.store_contents import stored_bytes

THINKING_MS = 50
FORCED_PASSES = 100 if scale.LONG else 3


class BusyBots(bot_pb2_grpc.BotServiceServicer):
    async def RankMoves(self, request, context):
        if len(convert.view_from_proto(request.view).legal_moves()) > 1:
            await asyncio.sleep(1.2 * THINKING_MS / 1000)
        return await skilled_bots(request)


async def forced_pass_times(store, record):
    """In milliseconds, for the house's forced passes that an onlooker could take for choices."""
    document = await store.load(record_key(record.game_id))
    times = StoredRecord.FromString(document.body).game.move_times
    return [
        times[number] - times[number - 1]
        for number, game in enumerate(records.replay(record)[:-1])
        if record.actors[number] == ACTOR_HOUSE
        and (view := game.view(game.to_act[0])).legal_moves() == [Choice.PASS]
        and might_have_a_play(view)
    ]


async def test_busy_bots_take_as_long_over_a_forced_pass_as_over_a_choice(redis, tmp_path):
    bots = grpc.aio.server()
    bot_pb2_grpc.add_BotServiceServicer_to_server(BusyBots(), bots)
    target = f"127.0.0.1:{bots.add_insecure_port('127.0.0.1:0')}"
    await bots.start()
    flags = "--redis", redis.url, "--bot-service", target, "--house-delay", 0, "--bot-timeout", 60
    async with AsyncExitStack() as stack:
        stack.push_async_callback(bots.stop, 0)
        server = stack.enter_context(Serve(tmp_path, *flags))
        store = await open_store(redis=redis.url, data=None, durability="auto")
        stack.push_async_callback(store.close)
        client = await stack.enter_async_context(Client(server.target))
        table, times = await client.create_table(bots=["skilled", "skilled"]), []
        while len(times) < FORCED_PASSES:
            view = await table.play_game(calling_bot)
            times += await forced_pass_times(store, await client.record(view.game_id))
    assert min(times) >= THINKING_MS


async def test_a_deleted_name_leaves_a_table_that_was_left_on_a_dead_replica(redis, start_replicas):
    first, second = await start_replicas("--redis", redis.url, "--admin-key", ADMIN_KEY)
    async with Admin(second.target, key=ADMIN_KEY) as admin, Client(second.target) as host:
        table = await host.create_table()
        token = (await admin.issue_token("zeb", name="Zebedee")).token
        async with Client(first.target, token=token) as zeb:
            await (await zeb.join_table(table_id=table.id)).leave()
        first.kill()
        assert b"Zebedee" in stored_bytes(None, redis.url)
        await admin.delete_player("zeb")
        assert b"Zebedee" not in stored_bytes(None, redis.url)
