"""The clock, which is passed in so that tests can control it."""

import time
from collections.abc import Callable

Clock = Callable[[], int]
"""Returns the milliseconds since the Unix epoch."""


def wall_clock() -> int:
    return time.time_ns() // 1_000_000


def millis(seconds: float) -> int:
    return round(seconds * 1000)
