"""Tells every replica to drop a player from its token cache."""

import asyncio
from collections.abc import Callable

from landlord.cursors import LogTail
from landlord.documents import Documents, attempts
from landlord.formats.v1.lobby_pb2 import Invalidation, StoredRevocations
from landlord.store import Key
from landlord.tables import Runtime

KEPT_ENTRIES = 10_000
_RECHECK_MS = 2000
_KEY = Key("revocations", "all")


class Revocations:
    """Calls `apply` with each invalidation, or with `None` if some may have been missed."""

    def __init__(self, runtime: Runtime, apply: Callable[[Invalidation | None], None]) -> None:
        self._documents = Documents(
            runtime.store, _KEY.kind, StoredRevocations, subscriptions=runtime.subscriptions
        )
        self._apply = apply
        self._lock = asyncio.Lock()
        self._subscription = runtime.subscriptions.add(
            _KEY, self._on_change, _RECHECK_MS, reads_log=True
        )
        # A full Redis refuses subscriptions, and the engine must still start to free memory.
        self._subscription.needs_notices = False

    async def publish(self, invalidation: Invalidation) -> None:
        """Applies the invalidation on this replica now, and on the others soon after."""
        async with self._lock:
            for _ in attempts():
                log = await self._documents.read_or_blank(_KEY.id)
                keep_from = max(log.version - KEPT_ENTRIES, 0)
                if await log.save(entry=invalidation.SerializeToString(), keep_from=keep_from):
                    break
        await self.catch_up()

    async def catch_up(self) -> None:
        """Applies new invalidations. Call it once before any player is cached."""
        await self._subscription.refresh()

    def _on_change(self, _: object, tail: LogTail) -> None:
        if not tail.is_complete:
            self._apply(None)
        for entry in tail.entries:
            self._apply(Invalidation.FromString(entry.body))
