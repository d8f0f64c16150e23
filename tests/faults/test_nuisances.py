"""Others play on despite a bad client. The long form also compares latency with and without it."""

import asyncio
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

import grpc
import pytest

from harness.processes import Process
from landlord.tables.watching.watcher import MOST_UNSENT
from landlord.v1 import play_pb2, play_pb2_grpc, table_pb2, table_pb2_grpc
from landlord_clients.ai import load_bot
from landlord_clients.sdk import Client
from tests.faults import scale
from tests.faults.load import under_load

# Without this, the client's own buffers would read megabytes on the watcher's behalf.
SMALL_WINDOW = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
MEASURED_SECONDS = 15


async def latency_in_the_long_form(load):
    """Returns the p50 and p99 of a typical second from now on, in milliseconds, or else `None`."""
    if not scale.LONG:
        return None
    start = len(load.progress.timeline)
    await load.until(lambda: len(load.progress.timeline) > start + MEASURED_SECONDS, "the measure")
    seconds = [second for second in load.progress.timeline[start:] if second.p50_ms]
    return median(each.p50_ms for each in seconds), median(each.p99_ms for each in seconds)


def compare_latency_in_the_long_form(calm, troubled):
    if scale.LONG:
        print(f"p50 and p99 in ms: {calm} when calm, {troubled} with the bad client")
        for before, after in zip(calm, troubled, strict=True):
            assert after < 2 * before + 5


async def test_watchers_that_never_read_are_dropped_while_others_play_on(redis, start_replicas):
    [server] = await start_replicas("--redis", redis.url, count=1)
    async with under_load(server, think=2 * scale.THINK_SECONDS) as load, AsyncExitStack() as stack:
        *players, spectator = [
            await stack.enter_async_context(Client(server.target)) for _ in range(4)
        ]
        host = await players[0].create_table()
        seats = [host, *[await each.join_table(table_id=host.id) for each in players[1:]]]

        async def play_on(seat):
            bot = load_bot("random")
            while True:
                await seat.play_game(bot)

        for seat in seats:
            stack.callback(asyncio.create_task(play_on(seat)).cancel)
        calm = await latency_in_the_long_form(load)

        channel = grpc.aio.insecure_channel(server.target, SMALL_WINDOW)
        watch = table_pb2_grpc.TableServiceStub(await stack.enter_async_context(channel)).Watch
        token = (("authorization", f"Bearer {spectator.token}"),)
        unread = [
            watch(table_pb2.WatchRequest(table_id=host.id), metadata=token) for _ in range(30)
        ]
        cursors = [(await stream.read()).update.view.cursor for stream in unread]
        [document] = redis.client.keys(f"*:doc:table:{host.id}")

        def version():
            return int.from_bytes(redis.client.getrange(document, 1, 8))

        enough = version() + 2 * MOST_UNSENT
        await load.plays_on()
        troubled = await latency_in_the_long_form(load)
        await load.until(lambda: version() > enough, "the backlog")

        for stream in unread:
            with pytest.raises(grpc.aio.AioRpcError, match="not being read") as dropped:
                for _ in range(MOST_UNSENT):
                    await stream.read()
            assert dropped.value.code() == grpc.StatusCode.UNAVAILABLE
        resumed = watch(table_pb2.WatchRequest(table_id=host.id, cursor=cursors[0]), metadata=token)
        assert (await resumed.read()).update.view.table.table_id == host.id
    compare_latency_in_the_long_form(calm, troubled)


async def test_a_client_that_floods_is_refused_while_others_play_on(
    redis, start_replicas, tmp_path
):
    limit = () if scale.LONG else ("--calls-per-second", 50)
    [server] = await start_replicas("--redis", redis.url, *limit, count=1)
    async with under_load(server, think=2 * scale.THINK_SECONDS) as load:
        calm = await latency_in_the_long_form(load)
        script = Path(__file__).with_name("flood.py")
        with Process(tmp_path, sys.executable, "-P", script, server.port, 120) as flood:
            await asyncio.to_thread(flood.await_output, "RESOURCE_EXHAUSTED .* calls a second")
            await load.plays_on()
            troubled = await latency_in_the_long_form(load)
            assert flood.running, "the flood ended before the others had played on"
    compare_latency_in_the_long_form(calm, troubled)


async def test_a_stream_that_floods_is_stopped_and_not_buffered(start_replicas):
    [server] = await start_replicas("--calls-per-second", 2, count=1)
    async with Client(server.target) as client, grpc.aio.insecure_channel(server.target) as channel:
        table, token = await client.create_table(), (("authorization", f"Bearer {client.token}"),)
        stream = play_pb2_grpc.GameServiceStub(channel).Session(metadata=token)
        await stream.write(play_pb2.SessionRequest(watch={"table_id": table.id}))
        kilobyte = play_pb2.SessionRequest(request_id="x" * 1000, play_again={})
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(2):
                for _ in range(1000):
                    await stream.write(kilobyte)
