"""Runs a whole load test: seats the tables, plays, finishes the open games, and audits them."""

import asyncio
import math
from collections.abc import Callable
from contextlib import AsyncExitStack
from time import perf_counter

from landlord_clients.load._plan import Phase, Plan
from landlord_clients.load._process import WorkerProcess
from landlord_clients.load._report import Progress, Report, TimelinePoint, summarise
from landlord_clients.load._stats import LoadStats
from landlord_clients.load._worker import LoadWorker

_POLL_SECONDS = 0.1


async def run_load(
    plan: Plan,
    on_progress: Callable[[Progress], object] = lambda _: None,
    stop: asyncio.Event | None = None,
) -> Report:
    """Runs the plan. Setting `stop` ends the measurement early, but the games still finish.

    `on_progress` is called about ten times a second, and at once in each new phase. Raises
    `LandlordError` if the tables cannot be seated, and `ValueError` for a bad target.
    """
    async with AsyncExitStack() as stack:
        workers: list[LoadWorker | WorkerProcess] = [LoadWorker(plan, 0)]
        stack.push_async_callback(workers[0].close)
        for number in range(1, plan.processes):
            workers.append(await WorkerProcess.start(plan, number))
            stack.push_async_callback(workers[-1].close)
        run = _Run(workers, on_progress)
        await run.complete("seating")
        await run.measure(plan, stop or asyncio.Event())
        await run.complete("finishing")
        await run.complete("auditing")
        return summarise(plan, run.total, run.seconds, run.timeline)


class _Run:
    """Polls the workers through the phases of a run, and adds up their stats."""

    def __init__(
        self, workers: list[LoadWorker | WorkerProcess], on_progress: Callable[[Progress], object]
    ) -> None:
        self.total = LoadStats()
        self.seconds = 0.0
        self.timeline: list[TimelinePoint] = []
        self._workers = workers
        self._on_progress = on_progress
        self._recent = LoadStats()

    async def complete(self, phase: Phase) -> None:
        """Polls the workers until all of them have finished this phase."""
        while not await self._poll(phase):
            await asyncio.sleep(_POLL_SECONDS)

    async def measure(self, plan: Plan, stop: asyncio.Event) -> None:
        start, mark, limit = perf_counter(), 0.0, plan.seconds or math.inf
        over = False
        while not over:
            await self._poll("playing")
            self.seconds = perf_counter() - start
            games = self.total.counts["games_finished"]
            over = self.seconds >= limit or games >= (plan.games or math.inf) or stop.is_set()
            if self.seconds >= math.floor(mark) + 1 or (over and self.seconds - mark > 0.5):
                self._end_second(self.seconds - mark)
                mark = self.seconds
            if not over:
                await asyncio.sleep(min(_POLL_SECONDS, limit - self.seconds))

    def _end_second(self, length: float) -> None:
        recent, self._recent = self._recent, LoadStats()
        rate = round(recent.counts["moves"] / length, 1)
        p50, p99 = recent.seen.milliseconds(50), recent.seen.milliseconds(99)
        self.timeline.append(TimelinePoint(round(self.seconds, 2), rate, p50, p99))

    async def _poll(self, phase: Phase) -> bool:
        answers = await asyncio.gather(*(worker.poll(phase) for worker in self._workers))
        for stats, _ in answers:
            self.total.add(stats)
            self._recent.add(stats)
        counts = self.total.counts
        self._on_progress(
            Progress(
                phase=phase,
                seconds=self.seconds,
                tables_seated=counts["tables_seated"],
                acknowledged_moves=counts["acknowledged"],
                audited_moves=counts["audited_moves"],
                games_finished=counts["games_finished"],
                errors=self.total.errors.total(),
                retries=self.total.retries.total(),
                timeline=tuple(self.timeline),
            )
        )
        return all(done for _, done in answers)
