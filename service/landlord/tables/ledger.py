"""The one path by which a table changes: load, edit a draft, commit, then tell."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple, Protocol
from weakref import WeakValueDictionary

from landlord.clock import Clock
from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import StoredTable, TableEntry
from landlord.settings import Settings
from landlord.store import (
    Change,
    Committed,
    Conflict,
    Creation,
    Document,
    Key,
    Repeated,
    Store,
    StoreError,
)
from landlord.tables import clocks
from landlord.tables.draft import Draft
from landlord.tables.identity import TableId, no_such_table
from landlord.tables.records import record_key
from landlord.tables.snapshot import Snapshot

TABLE = "table"
LOG_MS = 120_000
LOG_ENTRIES = 64
"""A table's log and receipts reach back at least this long, and at least this many commits."""
_CACHE_MS = 60_000
_MOST_ATTEMPTS = 50

Edit = Callable[[Draft], bool | None]
"""Changes the draft, refuses, or returns False to leave the table as it is."""


class Applied(NamedTuple):
    snapshot: Snapshot
    entry: TableEntry | None = None
    """What the change logged: this time, or the first time if the request is a repeat."""
    base: Snapshot | None = None
    """The state that this call replaced, if it replaced one."""


class Observer(Protocol):
    def committed(self, base: Snapshot | None, snapshot: Snapshot, entry: TableEntry) -> None: ...

    def in_doubt(self, table_id: TableId) -> None:
        """The table may have changed in a way of which this process gets no notice."""


class Ledger:
    """Reads and writes tables. Its cache saves a round trip, but only the store decides."""

    def __init__(self, store: Store, settings: Settings, clock: Clock) -> None:
        self._store = store
        self._settings = settings
        self._clock = clock
        self._recent: dict[TableId, Snapshot] = {}
        self._older: dict[TableId, Snapshot] = {}
        self._aged_at = clock()
        self._locks: WeakValueDictionary[TableId, asyncio.Lock] = WeakValueDictionary()
        self.observers: list[Observer] = []

    async def find(self, table_id: TableId) -> Snapshot | None:
        """The table as the store has it now."""
        document = await self._store.load(Key(TABLE, table_id))
        if document is None:
            self._forget(table_id)
            return None
        return self.absorb(table_id, document)

    async def load(self, table_id: TableId) -> Snapshot:
        snapshot = await self.find(table_id)
        if snapshot is None:
            raise no_such_table()
        return snapshot

    def absorb(self, table_id: TableId, document: Document) -> Snapshot:
        return self._remember(Snapshot.read(document, self._cached(table_id)))

    async def create(self, draft: Draft) -> Snapshot:
        """Store a new table, or return the one that already has its id."""
        table_id = TableId(draft.stored.table.table_id)
        result = await self._commit(table_id, None, draft, b"")
        return result if isinstance(result, Snapshot) else await self.load(table_id)

    async def change(self, table_id: TableId, edit: Edit, receipt: bytes = b"") -> Applied:
        base = self._cached(table_id)
        checked = base is None
        for _ in range(_MOST_ATTEMPTS):
            base = base or await self.load(table_id)
            refusal = None
            # Commits from one replica take turns, where they would otherwise conflict and retry.
            # Reads stay outside, so that a flood of refused calls holds nobody up.
            async with self._locks.setdefault(table_id, asyncio.Lock()):
                if (cached := self._cached(table_id)) and cached.version > base.version:
                    base = cached
                draft = Draft.of(base, self._settings, self._clock())
                try:
                    wanted = edit(draft) is not False
                except RefusedError as error:
                    wanted, refusal = False, error
                result = await self._commit(table_id, base, draft, receipt) if wanted else None
            if isinstance(result, Snapshot):
                return Applied(result, draft.entry, base)
            if isinstance(result, Repeated):
                return await self._repeat(table_id, result.version)
            if result is None and checked:
                return await self._refuse(table_id, receipt, refusal) if refusal else Applied(base)
            base = self.absorb(table_id, result.document) if result and result.document else None
            checked = True
        raise StoreError("the table keeps changing under this call")

    async def delete(self, snapshot: Snapshot) -> None:
        await self._store.commit(
            Change(Key(TABLE, snapshot.id), snapshot.document, None, notify=True)
        )
        self._doubt(snapshot.id)

    async def _commit(
        self, table_id: TableId, base: Snapshot | None, draft: Draft, receipt: bytes
    ) -> Snapshot | Conflict | Repeated:
        stored, record = draft.stored, draft.record
        stored.changed_at = draft.now
        keep_from = _trim(stored, base.version if base else 0, draft.now)
        creations: tuple[Creation, ...] = ()
        if record:
            key = record_key(record.game.game_id)
            creations = (Creation(key, record.SerializeToString(), draft.now),)
        change = Change(
            Key(TABLE, table_id),
            base.document if base else None,
            stored.SerializeToString(),
            due=clocks.next_due(stored, draft.game, self._settings),
            entry=draft.entry.SerializeToString(),
            receipt=receipt,
            keep_from=keep_from,
            notify=True,
            creations=creations,
        )
        try:
            result = await self._store.commit(change)
        except BaseException:
            self._doubt(table_id)
            raise
        if not isinstance(result, Committed):
            return result
        assert result.document is not None
        snapshot = Snapshot(
            table_id, result.document, stored, draft.rules, draft.game, draft.players
        )
        if base:
            snapshot.written_history = base.written_history
        self._remember(snapshot)
        for observer in self.observers:
            observer.committed(base, snapshot, draft.entry)
        return snapshot

    async def _refuse(self, table_id: TableId, receipt: bytes, refusal: RefusedError) -> Applied:
        """Unless the request has been applied before, which is often why it is refused now."""
        if receipt and (version := await self._store.find_receipt(Key(TABLE, table_id), receipt)):
            return await self._repeat(table_id, version)
        raise refusal

    async def _repeat(self, table_id: TableId, version: int) -> Applied:
        self._doubt(table_id)
        entries = await self._store.read_log(Key(TABLE, table_id), version, 1)
        first = [TableEntry.FromString(e.body) for e in entries if e.version == version]
        return Applied(await self.load(table_id), first[0] if first else None)

    def _doubt(self, table_id: TableId) -> None:
        self._forget(table_id)
        for observer in self.observers:
            observer.in_doubt(table_id)

    def _cached(self, table_id: TableId) -> Snapshot | None:
        return self._recent.get(table_id) or self._older.get(table_id)

    def _remember(self, snapshot: Snapshot) -> Snapshot:
        now = self._clock()
        if now - self._aged_at > _CACHE_MS:
            self._older, self._recent, self._aged_at = self._recent, {}, now
        self._forget(snapshot.id)
        if not snapshot.is_closed:
            self._recent[snapshot.id] = snapshot
        return snapshot

    def _forget(self, table_id: TableId) -> None:
        self._recent.pop(table_id, None)
        self._older.pop(table_id, None)


def _trim(stored: StoredTable, version: int, now: int) -> int:
    """The version below which the log may go now, or 0. Marks where the next trim will be."""
    if now - stored.trim_marked_at < LOG_MS:
        return 0
    keep_from = min(stored.trim_version, version - LOG_ENTRIES)
    stored.trim_version, stored.trim_marked_at = version, now
    return max(keep_from, 0)
