"""Measures the servers that ours is compared with: bare gRPC servers, and boardgame.io."""

import asyncio
import itertools
import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from time import perf_counter

import grpc
import psutil

from benchmarks.meter import WARM_UP_SECONDS, Cost, Reading, cpu_seconds
from harness.ports import free_port
from harness.processes import Process

HERE = Path(__file__).parent
BOARDGAME = HERE / "boardgame"
_NOTHING, _RELAY = "/bench.Noop/Nothing", "/bench.Noop/Relay"
_TABLES_TO_A_CHANNEL = 32


@asynccontextmanager
async def _noop(scratch: Path) -> AsyncIterator[tuple[int, Callable[[], grpc.aio.Channel]]]:
    """Starts noop_server.py, and yields its process id and a function that opens a connection."""
    port = free_port()
    with Process(scratch, sys.executable, HERE / "noop_server.py", port) as server:
        server.await_output("listening")
        async with AsyncExitStack() as stack:

            def connect() -> grpc.aio.Channel:
                options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
                channel = grpc.aio.insecure_channel(f"127.0.0.1:{port}", options)
                stack.push_async_callback(channel.close)
                return channel

            yield server.pid, connect


async def _steady_cost(pid: int, count: Callable[[], int], seconds: float) -> Cost:
    """Returns a server's cost over `seconds`, after a warm-up. `count` gives the work so far."""
    readings = []
    for wait in (WARM_UP_SECONDS, seconds):
        await asyncio.sleep(wait)
        readings.append(Reading(perf_counter(), count(), cpu_seconds(pid)))
    return readings[1].cost_since(readings[0])


async def noop_cost(scratch: Path, callers: int, seconds: float) -> Cost:
    """Returns the cost of a gRPC call that does nothing."""
    calls, running = 0, True
    async with _noop(scratch) as (pid, connect), asyncio.TaskGroup() as tasks:
        call = connect().unary_unary(_NOTHING)

        async def keep_calling() -> None:
            nonlocal calls
            while running:
                await call(b"")
                calls += 1

        for _ in range(callers):
            tasks.create_task(keep_calling())
        cost = await _steady_cost(pid, lambda: calls, seconds)
        running = False
    return cost


async def relay_cost(scratch: Path, tables: int, seconds: float) -> Cost:
    """Returns the cost of a move that a gRPC server only relays to a table's three streams."""
    moves = 0
    async with _noop(scratch) as (pid, connect), asyncio.TaskGroup() as tasks:

        async def sit(table: int, seat: int) -> None:
            nonlocal moves
            call = connect().stream_stream(_RELAY)()
            await call.write(b"%d" % table)
            for turn in itertools.count():
                await call.read()
                if turn % 3 == seat:
                    moves += 1
                    await call.write(bytes(50))

        seats = [tasks.create_task(sit(t, seat)) for t in range(tables) for seat in range(3)]
        cost = await _steady_cost(pid, lambda: moves, seconds)
        for seat in seats:
            seat.cancel()
    return cost


async def relay_kb_a_table(scratch: Path, tables: int) -> float:
    """Returns the memory of three open streams, with connections shared as in `landlord load`."""
    async with _noop(scratch) as (pid, connect):
        before, calls = psutil.Process(pid).memory_info().rss, []
        for table in range(tables):
            if table % _TABLES_TO_A_CHANNEL == 0:
                relay = connect().stream_stream(_RELAY)
            calls += (seats := [relay() for _ in range(3)])
            await asyncio.gather(*(call.write(b"%d" % table) for call in seats))
            await asyncio.gather(*(call.read() for call in seats))
        return (psutil.Process(pid).memory_info().rss - before) / 1000 / tables


@contextmanager
def _boardgame(scratch: Path, *arguments: float) -> Iterator[tuple[Process, Process]]:
    """Starts boardgame.io's server and its clients, and yields both processes."""
    if not (BOARDGAME / "node_modules").exists():
        subprocess.run(
            ["npm", "install", "--silent", "--ignore-scripts"], cwd=BOARDGAME, check=True
        )
    port, env = free_port(), {"NODE_ENV": "production"}
    with Process(scratch, "node", BOARDGAME / "server.js", port, env=env) as server:
        server.await_output("listening")
        with Process(scratch, "node", BOARDGAME / "clients.js", port, *arguments, env=env) as seats:
            seats.await_output(r"\d{3} ")
            yield server, seats


async def boardgame_cost(scratch: Path, tables: int, seconds: float) -> Cost:
    with _boardgame(scratch, tables) as (server, seats):
        return await _steady_cost(server.pid, lambda: int(seats.output.split()[-2]), seconds)


async def boardgame_p99_ms(scratch: Path, tables: int, rate: float, seconds: float) -> float:
    with _boardgame(scratch, tables, rate) as (_, seats):
        await asyncio.sleep(WARM_UP_SECONDS + seconds)
        return float(seats.output.split()[-1])
