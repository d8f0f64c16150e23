"""The servers that we are measured against."""

import asyncio
import itertools
import statistics
import subprocess
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from time import perf_counter

import grpc

from benchmarks.meter import WARM_UP_SECONDS, Cost, Reading, cpu_seconds
from tests.support.ports import free_port
from tests.support.processes import Process

HERE = Path(__file__).parent
BOARDGAME = HERE / "boardgame"
_NOTHING, _RELAY = "/bench.Noop/Nothing", "/bench.Noop/Relay"


@asynccontextmanager
async def _noop(scratch: Path) -> AsyncIterator[tuple[int, grpc.aio.Channel]]:
    port = free_port()
    with Process(scratch, sys.executable, HERE / "noop_server.py", port) as server:
        server.await_output("listening")
        async with grpc.aio.insecure_channel(f"127.0.0.1:{port}") as channel:
            yield server.pid, channel


async def _steady_cost(pid: int, count: Callable[[], int], seconds: float) -> Cost:
    readings = []
    for wait in (WARM_UP_SECONDS, seconds):
        await asyncio.sleep(wait)
        readings.append(Reading(perf_counter(), count(), cpu_seconds(pid)))
    return readings[1].cost_since(readings[0])


async def noop_cost(scratch: Path, callers: int, seconds: float) -> Cost:
    calls, running = 0, True
    async with _noop(scratch) as (pid, channel), asyncio.TaskGroup() as tasks:
        call = channel.unary_unary(_NOTHING)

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
    moves = 0
    async with _noop(scratch) as (pid, channel), asyncio.TaskGroup() as tasks:

        async def sit(table: int, seat: int) -> None:
            nonlocal moves
            call = channel.stream_stream(_RELAY)()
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


async def noop_p99_ms(scratch: Path, rate: float, seconds: float) -> float:
    """Latency counts from when a call was due, as `landlord load` counts it."""
    waits: list[float] = []
    async with _noop(scratch) as (_, channel), asyncio.TaskGroup() as tasks:
        call = channel.unary_unary(_NOTHING)

        async def timed(due: float) -> None:
            await call(b"")
            waits.append(perf_counter() - due)

        await call(b"")
        start = perf_counter()
        for number in range(int(rate * seconds)):
            due = start + number / rate
            while (early := due - perf_counter()) > 0:
                await asyncio.sleep(max(early, 0.001))
            tasks.create_task(timed(due))
    return statistics.quantiles(waits, n=100)[-1] * 1000


async def boardgame_cost(scratch: Path, tables: int, seconds: float) -> Cost:
    if not (BOARDGAME / "node_modules").exists():
        subprocess.run(
            ["npm", "install", "--silent", "--ignore-scripts"], cwd=BOARDGAME, check=True
        )
    port, production = free_port(), {"NODE_ENV": "production"}
    with Process(scratch, "node", BOARDGAME / "server.js", port, env=production) as server:
        server.await_output("listening")
        players = Process(scratch, "node", BOARDGAME / "clients.js", port, tables, env=production)
        with players:
            players.await_output(r"\d{4}\n")
            return await _steady_cost(server.pid, lambda: int(players.output.split()[-1]), seconds)
