"""Tells every replica that what it has cached of a player is out of date."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from landlord.formats import FORMAT_VERSION, parse_stored
from landlord.formats.v1.lobby_pb2 import Invalidation, StoredRevocations
from landlord.store import Change, Committed, Key, Store, StoreError

CHECK_SECONDS = 2.0
"""A notice can be lost without a word, so the log is also read this often."""
KEPT_ENTRIES = 10_000
_KEY = Key("revocations", "all")


class Revocations:
    """`hear` gets each piece of news, or `None` if some may have been missed."""

    def __init__(self, store: Store, hear: Callable[[Invalidation | None], None]) -> None:
        self._store = store
        self._on_invalidation = hear
        self._read_through: tuple[int, bytes] | None = None
        self._writing = asyncio.Lock()
        self._reading = asyncio.Lock()

    async def publish(self, invalidation: Invalidation) -> None:
        """This replica has heard by the time that it returns, and the others soon after."""
        async with self._writing:
            while True:
                base = await self._store.load(_KEY)
                stored = parse_stored(StoredRevocations, base.body if base else b"")
                stored.format_version = FORMAT_VERSION
                keep_from = max(base.version - KEPT_ENTRIES, 0) if base else 0
                body, entry = stored.SerializeToString(), invalidation.SerializeToString()
                change = Change(_KEY, base, body, entry=entry, keep_from=keep_from, notify=True)
                if isinstance(await self._store.commit(change), Committed):
                    break
        await self.catch_up()

    async def follow(self) -> None:
        """Keep up until cancelled, through any outage of the store."""
        noticed, listening = asyncio.Event(), False
        while True:
            noticed.clear()
            with suppress(StoreError):
                if not listening:
                    await self._store.listen(_KEY, lambda _: noticed.set())
                    listening = True
                await self.catch_up()
            with suppress(TimeoutError):
                async with asyncio.timeout(CHECK_SECONDS):
                    await noticed.wait()

    async def catch_up(self) -> None:
        """Hear what is new. The first call only finds the log's end, so it precedes any caching."""
        async with self._reading:
            head = await self._store.load(_KEY)
            latest = (head.version, head.commit_id) if head else (0, b"")
            if self._read_through and self._read_through != latest:
                latest = await self._read_from(self._read_through)
            self._read_through = latest

    async def _read_from(self, place: tuple[int, bytes]) -> tuple[int, bytes]:
        entries = await self._store.read_log(_KEY, place[0], 2 * KEPT_ENTRIES)
        if entries and entries[0][:2] == place:
            del entries[0]
        elif place[0] or not entries or entries[0].version > 1:
            # The log was trimmed past this replica's place, or a failover rewrote it.
            self._on_invalidation(None)
            if not entries:
                head = await self._store.load(_KEY)
                return (head.version, head.commit_id) if head else (0, b"")
        for entry in entries:
            self._on_invalidation(Invalidation.FromString(entry.body))
        return entries[-1][:2] if entries else place
