"""Makes an in-process engine crash before each of its writes in turn."""

import asyncio
from contextlib import contextmanager, suppress
from itertools import count

from landlord.errors import RefusedError
from landlord.rpc.gate import status
from landlord.store import StoreError


class Crash:
    """Lets `writes` writes reach the store and fails the rest, as if the replica had died."""

    def __init__(self, writes):
        self.writes = self.writes_left = writes
        self.happened = False

    def guard(self, write):
        async def guarded(*arguments):
            self.writes_left -= 1
            if self.writes_left < 0:
                self.happened = True
                raise StoreError("the replica has died")
            return await write(*arguments)

        return guarded


def crash_points():
    """Yields a `Crash` after 0 writes, then 1, and so on, until the work finishes first."""
    for writes in count():
        crash = Crash(writes)
        yield crash
        if not crash.happened:
            assert writes, "the work wrote nothing"
            return


@contextmanager
def crashing(engine, crash):
    """Applies `crash` to the engine's writes in the block, and suppresses the resulting error."""
    store = engine.store
    store.commit, store.rank = crash.guard(store.commit), crash.guard(store.rank)
    try:
        with suppress(StoreError):
            yield
    except RefusedError as error:
        assert status.reason_of(error) == "STORE_UNAVAILABLE"
    finally:
        del store.commit, store.rank


async def poll_timers_once(engine):
    """Runs the timers that are due, and ignores errors in their handlers."""
    await asyncio.gather(*await engine.runtime.timers.poll(), return_exceptions=True)
