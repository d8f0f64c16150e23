"""Rate limits. They are kept by each replica, so they cost no round trip."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from landlord.clock import Clock
from landlord.errors import RefusedError
from landlord.v1 import errors_pb2

PAUSE_SECONDS, MAX_PAUSE_SECONDS = 0.02, 2.0


class RateLimit:
    """Allows each key `count` events in `seconds`, in a burst or spread out."""

    def __init__(self, count: int, seconds: float, description: str, clock: Clock) -> None:
        self._cost = seconds * 1000 / count
        self._window = seconds * 1000
        self._description = description
        self._clock = clock
        self._clear_at: dict[str, float] = {}
        self._pruned_at = clock()

    @classmethod
    def per_minute(cls, count: int, what: str, clock: Clock) -> "RateLimit":
        return cls(count, 60, f"{count:,} {what} a minute", clock)

    def take(self, key: str) -> None:
        now = self._clock()
        clear_at = max(self._clear_at.get(key, now), now) + self._cost
        if clear_at - now > self._window + self._cost / 2:
            raise RefusedError(
                errors_pb2.ERROR_REASON_RATE_LIMITED, f"slow down: the limit is {self._description}"
            )
        self._clear_at[key] = clear_at
        if now - self._pruned_at > self._window:
            self._clear_at = {key: at for key, at in self._clear_at.items() if at > now}
            self._pruned_at = now

    def refund(self, key: str) -> None:
        self.adjust(key, -1)

    def adjust(self, key: str, events: float) -> None:
        """Corrects an earlier `take` by this many events, without refusing."""
        if key in self._clear_at or events > 0:
            self._clear_at[key] = self._clear_at.get(key, self._clock()) + events * self._cost


class TimeLimit:
    """Limits how many seconds of slow work each key gets in a minute, one job at a time.

    The work runs in another process, where `pacing` cannot see it. With one job for each key, a
    newcomer waits for at most one job of each other key.
    """

    def __init__(self, seconds: int, what: str, clock: Clock) -> None:
        self._rate = RateLimit.per_minute(seconds, f"seconds of {what}", clock)
        self._clock = clock
        self._running: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def charging(self, key: str) -> AsyncIterator[None]:
        """Refuses a key that is over its limit. Otherwise it charges the time of the block."""
        # A second is held meanwhile, which limits how many of the key's jobs can wait.
        self._rate.take(key)
        started = None
        try:
            async with self._running.setdefault(key, asyncio.Lock()):
                started = self._clock()
                yield
        finally:
            seconds = 0 if started is None else (self._clock() - started) / 1000
            self._rate.adjust(key, seconds - 1)


class FloodLimit:
    """A rate limit that delays each refusal, and longer if more of the key's are waiting.

    A refusal costs nearly as much as an answer. With the delay, a client that retries at once is
    refused about 50 times a second, whether it has one call in flight or a hundred.
    """

    def __init__(self, rate: RateLimit) -> None:
        self.rate = rate
        self._held: Counter[str] = Counter()

    async def take(self, key: str) -> None:
        try:
            self.rate.take(key)
        except RefusedError:
            self._held[key] += 1
            try:
                await asyncio.sleep(min(self._held[key] * PAUSE_SECONDS, MAX_PAUSE_SECONDS))
            finally:
                self._held[key] -= 1
                if not self._held[key]:
                    del self._held[key]
            raise
