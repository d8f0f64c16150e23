"""Runs tasks that outlive the call which started them."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from landlord.store import StoreError

log = logging.getLogger(__name__)


class Background:
    """Keeps tasks alive, logs their failures, and ends them all on `close`."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        if self._closed:
            task.cancel()
        return task

    async def close(self) -> None:
        self._closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        # A store error needs no log: the timers report the outage once, and retry the work.
        if error and not isinstance(error, StoreError):
            log.error("background work failed", exc_info=error)
