"""Group commit: concurrent calls share one transaction, and so one disk sync."""

import asyncio
import sqlite3
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from landlord.store.protocol import StoreError

T = TypeVar("T")


class _Call(NamedTuple):
    work: Callable[[], Any]
    reply: asyncio.Future[Any]


class Batches:
    """Runs calls in batches. No call, not even a read, returns data that is not committed.

    Statements run on the event loop, since each takes less time than a switch to a thread. The
    commit, which writes and syncs, runs in a thread while the next batch gathers.
    """

    def __init__(self, database: sqlite3.Connection, *, on_disk: bool) -> None:
        self._database = database
        self._disk = ThreadPoolExecutor(1, "landlord-store") if on_disk else None
        self._waiting: deque[_Call] = deque()
        self._working: asyncio.Task[None] | None = None
        self._closed = False

    async def run(self, work: Callable[[], T]) -> T:
        """Runs the work's statements atomically. The work may be run more than once."""
        if self._closed:
            raise StoreError("the store is closed")
        reply: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Call(work, reply))
        self._working = self._working or asyncio.create_task(self._work())
        return await reply

    async def close(self) -> None:
        self._closed = True
        if self._working:
            await asyncio.wait([self._working])
        if self._disk:
            self._disk.shutdown()
        self._database.close()

    async def _work(self) -> None:
        try:
            while self._waiting:
                if held := self._apply_waiting():
                    await self._commit(held)
        finally:
            self._working = None

    def _apply_waiting(self) -> list[tuple[_Call, Any]]:
        """Runs the waiting calls, and returns those whose results must wait for the commit."""
        held: list[tuple[_Call, Any]] = []
        while self._waiting:
            call = self._waiting.popleft()
            if call.reply.done():
                continue
            try:
                result = call.work()
            except Exception as error:
                # A failure rolls back the whole batch, so the other calls run again.
                _fail(call, error)
                self._database.rollback()
                self._waiting.extendleft(undone for undone, _ in reversed(held))
                held.clear()
                continue
            if self._database.in_transaction:
                held.append((call, result))
            else:
                call.reply.set_result(result)
        return held

    async def _commit(self, held: list[tuple[_Call, Any]]) -> None:
        try:
            if self._disk:
                await asyncio.get_running_loop().run_in_executor(self._disk, self._database.commit)
            else:
                self._database.commit()
        except sqlite3.Error as error:
            for call, _ in held:
                _fail(call, error)
            self._database.rollback()
            return
        for call, result in held:
            if not call.reply.done():
                call.reply.set_result(result)


def _fail(call: _Call, error: Exception) -> None:
    if isinstance(error, sqlite3.Error):
        error = StoreError(f"the embedded store failed: {error}")
    if not call.reply.done():
        call.reply.set_exception(error)
