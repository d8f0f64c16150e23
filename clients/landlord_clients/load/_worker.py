"""Runs one process's share of the tables through the phases of a load test."""

import asyncio
import gc
import math
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from random import Random
from time import perf_counter
from typing import TypeVar

from landlord_clients.load._audit import OUTAGES, audit
from landlord_clients.load._pacer import Pacer
from landlord_clients.load._plan import Phase, Plan
from landlord_clients.load._stats import LoadStats
from landlord_clients.load._table import LoadTable, WorkerState
from landlord_clients.sdk import Client, Connection, LandlordError

T = TypeVar("T")

_CONCURRENCY = 32
# Each group of players sits at several tables, to stay within a server's default limits.
# Those are 600 sign-ins a minute from one address, and 20 tables for one player.
_MAX_PLAYERS = 570
_TABLES_PER_GROUP = 16


class LoadWorker:
    def __init__(self, plan: Plan, number: int) -> None:
        self._shared = WorkerState(plan)
        self._table_numbers = range(number, plan.tables, plan.processes)
        self._connection = Connection(
            plan.targets,
            tls=plan.tls,
            patience=plan.patience,
            transport=plan.transport,
            json=plan.json,
            routing_hint=plan.routing_hint,
            calls_per_channel=1 if plan.own_connections else None,
        )
        self._clients: list[Client] = []
        self._table_tasks: list[asyncio.Task[None]] = []
        self._phase: Phase = "seating"
        self._phase_task = asyncio.create_task(self._seat())
        self._last_progress_time = 0.0

    async def poll(self, phase: Phase) -> tuple[LoadStats, bool]:
        """Starts `phase` if it is new. Returns the latest stats, and whether the phase is done.

        The stats cover only the time since the last poll.
        """
        if phase != self._phase:
            self._begin(phase)
        if done := self._phase_task.done():
            self._phase_task.result()
        stats, self._shared.stats = self._shared.stats, LoadStats()
        stats.retries, self._connection.retries = self._connection.retries, Counter()
        if stats.counts or phase != "finishing":
            self._last_progress_time = perf_counter()
        elif perf_counter() - self._last_progress_time > self._shared.plan.patience:
            for table in self._table_tasks:
                table.cancel()
        return stats, done

    async def close(self) -> None:
        for task in self._phase_task, *self._table_tasks:
            task.cancel()
        await asyncio.gather(self._phase_task, *self._table_tasks, return_exceptions=True)
        for client in self._clients:
            await client.close()
        await self._connection.close()

    def _begin(self, phase: Phase) -> None:
        self._phase = phase
        if phase == "playing":
            self._shared.period.open()
        elif phase == "finishing":
            self._shared.period.close()
            self._phase_task = asyncio.create_task(self._finish())
        else:
            self._phase_task = asyncio.create_task(self._audit())

    async def _seat(self) -> None:
        plan, tables = self._shared.plan, len(self._table_numbers)
        seats = plan.rules.players
        groups = max(
            min(tables, _MAX_PLAYERS // seats // plan.processes),
            math.ceil(tables / _TABLES_PER_GROUP),
        )
        self._clients = [
            Client(
                self._connection,
                name=f"Load {number}",
                bot=True,
                unary=plan.unary,
                legal_plays=plan.whole_views,
                whole_views=plan.whole_views,
            )
            for number in range(seats * groups)
        ]
        await _for_each(Client.__aenter__, self._clients)

        async def seat(index: int) -> None:
            players = self._clients[index % groups * seats :][:seats]
            random = Random(f"{plan.seed}/{self._table_numbers[index]}")
            pacer = Pacer(plan, self._shared.period, random)
            table = LoadTable(self._shared, players, pacer, random)
            await table.seat()
            self._table_tasks.append(asyncio.create_task(self._keep_playing(table)))
            await table.started.wait()
            self._shared.stats.counts["tables_seated"] += 1

        await _for_each(seat, range(tables))
        gc.collect()  # Collect now, so that the first timed moves do not wait for a collection.

    async def _keep_playing(self, table: LoadTable) -> None:
        """Plays at a table. A table that fails is replaced, so that the load stays as planned."""
        while True:
            try:
                await table.play()
            except LandlordError as error:
                self._shared.stats.errors[f"table: {error.reason}"] += 1
            await table.leave()
            if self._shared.period.closed:
                return
            await asyncio.sleep(1)

    async def _finish(self) -> None:
        await asyncio.wait(self._table_tasks)
        for table in self._table_tasks:
            if not table.cancelled():
                table.result()
        if unfinished := sum(not game.ended for game in self._shared.games.values()):
            self._shared.stats.errors["unfinished game"] += unfinished

    async def _audit(self) -> None:
        given_up = False

        async def audit_game(game_id: str) -> None:
            nonlocal given_up
            game = self._shared.games[game_id]
            if given_up:
                self._shared.stats.counts["unaudited_moves"] += len(game.receipts)
                return
            found = await audit(game_id, game)
            given_up |= any(f"audit: {reason}" in found.errors for reason in OUTAGES)
            self._shared.stats.add(found)

        await _for_each(audit_game, self._shared.games)


async def _for_each(work: Callable[[T], Awaitable[object]], items: Iterable[T]) -> None:
    """Runs `work` on the items, a limited number at a time. Raises the first `LandlordError`."""
    remaining = iter(items)

    async def consume() -> None:
        for item in remaining:
            await work(item)

    try:
        async with asyncio.TaskGroup() as tasks:
            for _ in range(_CONCURRENCY):
                tasks.create_task(consume())
    except ExceptionGroup as failures:
        # Not `except*`, which before Python 3.11.4 wraps what it raises in another group.
        raise failures.exceptions[0] from None
