"""Timers: each document has a due time in the store, and any replica may handle it when due."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any

from landlord.background import Background
from landlord.clock import Clock
from landlord.heartbeat import Heartbeat
from landlord.store import Key, Store, StoreError

log = logging.getLogger(__name__)

POLL_SECONDS = 0.1
LEASE_MS = 2000
MAX_RUNNING = 256

Handler = Callable[[str], Coroutine[Any, Any, None]]
"""Handles a due document by id, and commits its next due time. It must be idempotent."""


class Timers:
    """Runs the handler of each due document, and keeps the heartbeat going."""

    def __init__(self, store: Store, clock: Clock, background: Background) -> None:
        self._store = store
        self._clock = clock
        self._background = background
        self._handlers: dict[str, Handler] = {}
        self._running: dict[Key, asyncio.Task[None]] = {}
        self.heartbeat = Heartbeat(store, clock)

    def handle(self, kind: str, handler: Handler) -> None:
        self._handlers[kind] = handler

    async def run(self, report_health: Callable[[bool], None]) -> None:
        """Polls until cancelled, and reports whenever the store goes down or comes back."""
        healthy = True
        while True:
            try:
                started = await self.poll()
            except Exception as error:
                started = []
                self.heartbeat.note_outage()
                if healthy:
                    if isinstance(error, StoreError):
                        log.error("the store is unavailable: %s", error)
                    else:
                        log.exception("the timers failed")
                    report_health(healthy := False)
            else:
                if not healthy:
                    log.info("the store is back")
                    report_health(healthy := True)
            if len(self._running) > MAX_RUNNING // 2:
                await asyncio.wait(started or self._running.values(), timeout=POLL_SECONDS)
            else:
                await asyncio.sleep(POLL_SECONDS)

    async def poll(self) -> list[asyncio.Task[None]]:
        """Starts the handlers of the documents that are due now."""
        now, room = self._clock(), MAX_RUNNING - len(self._running)
        keys = await self._store.lease_due(now, now + LEASE_MS, room) if room > 0 else []
        # The beat follows the lease, so that an outage is known before its deadlines are applied.
        if not self._store.partly_down:
            await self.heartbeat.beat()
        started = []
        for key in keys:
            # A kind without a handler belongs to a later release, whose replicas will take it.
            if key.kind in self._handlers and key not in self._running:
                started.append(self._background.start(self._fire(key)))
                self._running[key] = started[-1]
        return started

    async def _fire(self, key: Key) -> None:
        try:
            await self._handlers[key.kind](key.id)
        finally:
            del self._running[key]
