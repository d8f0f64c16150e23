"""Detects outages and lost writes, with a document that replicas rewrite four times a second.

A gap in the heartbeat is a time when no replica could serve. A heartbeat that goes back, or
disappears, shows that the store has lost writes.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from landlord.clock import Clock
from landlord.formats import FORMAT_VERSION
from landlord.formats.v1.table_pb2 import StoredHeartbeat
from landlord.store import Committed, Document, Key, Store, StoreError, Write

log = logging.getLogger(__name__)

BEAT_MS = 250
OUTAGE_MS = 1000
"""A longer gap in the heartbeat is an outage. So is any failure of the store, however short."""
HEARTBEAT_KEY = Key("pulse", "pulse")
RESTORED_HEARTBEAT = StoredHeartbeat(format_version=FORMAT_VERSION).SerializeToString()
"""What a restore writes: a heartbeat whose `beat_at` is 0."""
_SAME_ROLLBACK_MS = 2000
"""Reports this close together are one rollback, which several replicas and tables noticed."""


class Heartbeat:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._checked_at = 0
        self._has_outage = False
        self._beat_times = deque([0], maxlen=4)
        self._last_seen: dict[Key, Document] = {}
        self.resumed_at = 0
        """When the last outage, of the store or of every replica, ended."""
        self.reconnected_at = 0
        """When the store last could have lost writes: a new connection, a gap or a rollback.

        A call that fails on a live connection, as when Redis is full, loses none.
        """
        self.rolled_back_at = 0
        """When the store was last found to have lost writes, or was restored from a backup."""
        self.on_rollback: list[Callable[[], None]] = []
        store.on_reconnect.append(self.note_reconnection)

    def note_outage(self) -> None:
        """Records an outage now. The next beat tells the other replicas."""
        self._has_outage, self.resumed_at = True, self._clock()

    def note_reconnection(self) -> None:
        """Records a possible restart of the store, which can be too quick to fail any call."""
        self.note_outage()
        self.reconnected_at = self.resumed_at

    def note_rollback(self, finding: str) -> None:
        """Reports that the store has lost writes. The next beat tells the other replicas."""
        self.note_reconnection()
        self._report(self.resumed_at, finding)

    async def beat(self) -> None:
        """Reads the heartbeat and renews it, unless this replica has only just done so."""
        if 0 <= self._clock() - self._checked_at < BEAT_MS and not self._has_outage:
            return
        # Each master of a Cluster can lose writes by itself, so each has a heartbeat.
        await asyncio.gather(
            *map(self._beat_on_other_master, self._store.keys_on_other_masters(HEARTBEAT_KEY))
        )
        began = self._clock()
        document = await self._load(HEARTBEAT_KEY)
        # It is read in any format, since replicas of two releases share it during an upgrade.
        stored = StoredHeartbeat.FromString(document.body if document else b"")
        if document and not stored.beat_at:
            self.note_rollback("the store was restored from a backup: any later writes are lost")
        now, had_outage, self._has_outage = self._clock(), self._has_outage, False
        # A time in the future came from a wrong clock, and must not excuse every timeout.
        self._learn_of_rollback(min(stored.rolled_back_at, now))
        stored.reconnected_at = max(min(stored.reconnected_at, now), self.reconnected_at)
        if had_outage or not -OUTAGE_MS < now - stored.beat_at < BEAT_MS:
            self._renew(stored, now, had_outage, is_first=not document)
            is_written = await self._write(HEARTBEAT_KEY, document, stored.SerializeToString())
            self._has_outage |= had_outage and not is_written
            self._beat_times.append(self._clock() - began)
        self._checked_at, self.resumed_at = now, now if self._has_outage else stored.resumed_at
        self.reconnected_at = max(self.reconnected_at, stored.reconnected_at)

    def _renew(self, stored: StoredHeartbeat, now: int, had_outage: bool, is_first: bool) -> None:
        """Adds this beat to the shared document, with any outage that ends now."""
        stored.resumed_at = now if had_outage else min(stored.resumed_at, now)
        # A store that is always slow must not count as out, or no clock would ever run down.
        if not is_first and now - stored.beat_at > OUTAGE_MS + 2 * min(self._beat_times):
            stored.resumed_at = stored.reconnected_at = now
        stored.beat_at, stored.rolled_back_at = now, self.rolled_back_at
        stored.format_version = max(stored.format_version, FORMAT_VERSION)

    def _learn_of_rollback(self, found_at: int) -> None:
        if not self._checked_at:
            # A rollback from before this replica started has been reported already.
            self.rolled_back_at = max(self.rolled_back_at, found_at)
        elif found_at > self.rolled_back_at:
            self._report(found_at, "another replica has found the store emptied or rolled back")

    def _report(self, found_at: int, finding: str) -> None:
        if found_at - self.rolled_back_at > _SAME_ROLLBACK_MS:
            log.error("%s", finding)
            for react in self.on_rollback:
                react()
        self.rolled_back_at = found_at

    async def _beat_on_other_master(self, key: Key) -> None:
        # One master that is full, or moving a slot, must not stop the other masters' clocks.
        with suppress(StoreError):
            await self._write(key, await self._load(key), b"")

    async def _load(self, key: Key) -> Document | None:
        document = await self._store.load(key)
        if seen := self._last_seen.pop(key, None):
            if document is None:
                self.note_rollback("the store has been emptied: its games and players are lost")
            elif document.undoes(seen):
                self.note_rollback("the store has been rolled back: its latest writes are lost")
        if document:
            self._last_seen[key] = document
        return document

    async def _write(self, key: Key, base: Document | None, body: bytes) -> bool:
        result = await self._store.commit(Write(key, base, body))
        if not isinstance(result, Committed):
            return False
        assert result.document
        self._last_seen[key] = result.document
        return True
