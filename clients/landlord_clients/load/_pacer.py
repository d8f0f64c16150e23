"""Decides when each move is due."""

import asyncio
import math
from contextlib import suppress
from random import Random
from time import perf_counter

from landlord_clients.load._plan import Plan

_SEATING_THINK_SECONDS = 4.0


class MeasuredPeriod:
    """The part of a run that is measured. Its times are from `perf_counter`."""

    def __init__(self) -> None:
        self.start = self.end = math.inf
        self.opened = asyncio.Event()

    def open(self) -> None:
        self.start = perf_counter()
        self.opened.set()

    def close(self) -> None:
        self.end = perf_counter()
        self.opened.set()

    @property
    def closed(self) -> bool:
        return self.end < math.inf

    def __contains__(self, moment: float) -> bool:
        return self.start <= moment < self.end


class Pacer:
    """Schedules one table's moves."""

    def __init__(self, plan: Plan, period: MeasuredPeriod, random: Random) -> None:
        self._plan = plan
        self._period = period
        self._random = random
        self._schedule_position = random.random() - 1
        """How many intervals after the start the last move was due.

        Each table has a random offset, so that the tables do not all move at once.
        """

    async def wait(self) -> float:
        """Waits until the next move is due, and returns the time at which it was due."""
        plan, period = self._plan, self._period
        if not plan.think and not period.opened.is_set():
            # Other tables are still being seated, but this table's turn clock is running. So it
            # plays slowly until the measurement starts.
            with suppress(TimeoutError):
                longest = min(_SEATING_THINK_SECONDS, plan.shortest_clock / 3)
                await asyncio.wait_for(period.opened.wait(), longest)
        due = now = perf_counter()
        if plan.think:
            due += plan.think * self._random.uniform(0.5, 1.5)
        elif plan.rate and period.start <= now:
            # The schedule is fixed, so a late move does not delay the later ones. Otherwise few
            # moves would be sent during a stall, and the results would hide most of its latency.
            # That error is known as coordinated omission.
            self._schedule_position += 1
            due = period.start + self._schedule_position * plan.tables / plan.rate
        if due >= period.end:
            return now
        if due > now:
            await asyncio.sleep(due - now)
        return min(due, perf_counter())
