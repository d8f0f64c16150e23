"""Measures a server's CPU time for each operation, after a warm-up."""

from typing import NamedTuple

import psutil

WARM_UP_SECONDS = 3.0


class Cost(NamedTuple):
    cpu_us: float
    """User and system time of all the server's threads, for each operation."""
    per_second: float


class Reading(NamedTuple):
    """A clock, an operation count and a server's CPU time, all read at one moment."""

    seconds: float
    operations: int
    cpu_seconds: float

    def cost_since(self, start: "Reading") -> Cost:
        done = self.operations - start.operations
        cpu_us = (self.cpu_seconds - start.cpu_seconds) * 1e6 / done
        return Cost(cpu_us, done / (self.seconds - start.seconds))


def cpu_seconds(pid: int) -> float:
    times = psutil.Process(pid).cpu_times()
    return times.user + times.system
