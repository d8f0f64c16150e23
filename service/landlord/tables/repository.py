"""Loads and commits tables. Every change to a table is a command that runs through here."""

import asyncio
import secrets
from typing import NamedTuple, Protocol

from landlord.cache import Cache
from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import StoredTable, TableEntry
from landlord.infrastructure import Infrastructure
from landlord.store import (
    Committed,
    Conflict,
    Creation,
    Document,
    Key,
    Notice,
    Repeated,
    StoreError,
    Write,
)
from landlord.tables import core
from landlord.tables.core import Command, Details, lifecycle
from landlord.tables.core.plan import TablePlan
from landlord.tables.core.table import Moment, no_such_table
from landlord.tables.identity import TableId, table_id_of, watch_code
from landlord.tables.records import record_key, series_key
from landlord.tables.snapshot import Snapshot, to_record, to_series, to_stored

TABLE = "table"
MIN_LOG_MS = 120_000
MIN_LOG_ENTRIES = 64
"""A table keeps its log for `MIN_LOG_MS`, and always keeps at least this many entries."""
_CACHE_MS = 60_000
_MAX_ATTEMPTS = 50


def table_key(table_id: str) -> Key:
    return Key(TABLE, table_id)


class CommandResult(NamedTuple):
    snapshot: Snapshot
    entry: TableEntry | None = None
    """The log entry of the command. For a repeated request, that of its first run."""
    base: Snapshot | None = None
    """The state before the command, or `None` if this call committed nothing."""


class Observer(Protocol):
    def on_commit(self, base: Snapshot | None, snapshot: Snapshot, entry: TableEntry) -> None: ...


class TableRepository:
    """Stores tables. Its cache saves a read, but the store checks every result."""

    def __init__(self, infra: Infrastructure) -> None:
        self._store = infra.store
        self._settings = infra.settings
        self._clock = infra.clock
        self._heartbeat = infra.timers.heartbeat
        self._subscriptions = infra.subscriptions
        self._cache = Cache[Snapshot](_CACHE_MS)
        self._committing: dict[TableId, list[asyncio.Future[None]]] = {}
        self.observers: list[Observer] = []

    def moment(self) -> Moment:
        beat = self._heartbeat
        times = self._clock(), beat.resumed_at, beat.reconnected_at, beat.rolled_back_at
        return Moment(*times, self._settings, secrets.token_bytes)

    async def change(
        self,
        table_id: TableId,
        idempotency_key: bytes,
        command: Command[*Details],
        *details: *Details,
    ) -> CommandResult:
        """Runs a command and commits the result, at most once for each idempotency key."""
        base = self._cache.get(table_id)
        is_checked = base is None
        for _ in range(_MAX_ATTEMPTS):
            base = base or await self.load(table_id)
            # Commits from one replica take turns, where they would otherwise conflict and retry.
            while (queue := self._committing.get(table_id)) is not None:
                queue.append(asyncio.get_running_loop().create_future())
                await queue[-1]
                base = self._cache.get(table_id) or base
            try:
                transition = core.run_command(base.table, self.moment(), command, *details)
            except RefusedError as refusal:
                if is_checked:
                    return await self._repeated_result_or_raise(table_id, idempotency_key, refusal)
                transition = None
            if transition is None and is_checked:
                return CommandResult(base)
            result = (
                await self._commit(base, transition, idempotency_key)
                if transition
                else Conflict(None)
            )
            if isinstance(result, CommandResult):
                return result
            if isinstance(result, Repeated):
                return await self._repeated_result(table_id, result.version)
            base = result.document and self.from_document(table_id, result.document)
            is_checked = True
        raise StoreError("the table keeps changing under this call")

    async def create(self, plan: TablePlan) -> Snapshot:
        """Stores a new table, or returns the table that already has its id."""
        table_id, at = table_id_of(plan.invite_code), self.moment()
        empty = lifecycle.empty_table(table_id, watch_code(table_id, plan.invite_code), plan, at)
        transition = core.run_command(empty, at, lifecycle.seat_as_planned, plan)
        assert transition
        result = await self._commit(None, transition, b"")
        return result.snapshot if isinstance(result, CommandResult) else await self.load(table_id)

    async def _commit(
        self, base: Snapshot | None, transition: core.Transition, idempotency_key: bytes
    ) -> CommandResult | Conflict | Repeated:
        table, entry, due = transition
        table_id, stored = TableId(table.terms.table_id), to_stored(table, base)
        creations: tuple[Creation, ...] = ()
        if table.ending and not (base and base.table.game is table.game):
            record = to_record(table, stored).SerializeToString()
            creations = (Creation(record_key(table.game_id), record, table.changed_at),)
        if table.series and table.series.ending and table.game and not (base and base.is_closed):
            sheet = to_series(table).SerializeToString()
            creations += (Creation(series_key(table_id), sheet, table.changed_at),)
        if idempotency_key and table.game:
            entry.step_number, entry.game_suffix = len(table.actors), table.game_id[-8:]
        keep_from = _trim(stored, base.document.version if base else 0, self._clock())
        write = Write(
            table_key(table_id),
            base.document if base else None,
            stored.SerializeToString(),
            due,
            entry.SerializeToString(),
            idempotency_key,
            keep_from,
            notify=True,
            creations=creations,
        )
        waiting = self._committing.setdefault(table_id, [])
        try:
            result = await self._store.commit(write)
        except BaseException as error:
            self._mark_stale(table_id)
            if isinstance(error, StoreError):
                self._heartbeat.note_outage()
            raise
        finally:
            self._committing.pop(table_id, None)
            for waiter in waiting:
                if not waiter.done():
                    waiter.set_result(None)
        if isinstance(result, Conflict):
            self.check_for_rollback(base, result.document)
        if not isinstance(result, Committed):
            return result
        assert result.document is not None
        snapshot = self._remember(table_id, Snapshot(table, stored, result.document))
        # This follows the caching, so that the table's watchers reuse the parsed snapshot.
        self._subscriptions.notify(write.key, Notice.of(write, result.document))
        for observer in self.observers:
            observer.on_commit(base, snapshot, entry)
        return CommandResult(snapshot, entry, base)

    async def find(self, table_id: TableId) -> Snapshot | None:
        """Reads the table from the store, never from the cache."""
        cached = self._cache.get(table_id)
        document = await self._store.load(table_key(table_id))
        self.check_for_rollback(cached, document)
        if document is None:
            self._cache.remove(table_id)
            return None
        return self.from_document(table_id, document)

    async def load(self, table_id: TableId) -> Snapshot:
        snapshot = await self.find(table_id)
        if snapshot is None:
            raise no_such_table()
        return snapshot

    def from_document(
        self, table_id: TableId, document: Document, earlier: Snapshot | None = None
    ) -> Snapshot:
        cached = self._cache.get(table_id)
        if cached and cached.document is document:
            return cached
        return self._remember(table_id, Snapshot.read(document, cached or earlier))

    async def delete(self, snapshot: Snapshot) -> None:
        await self._store.commit(
            Write(table_key(snapshot.id), snapshot.document, None, notify=True)
        )
        self._mark_stale(snapshot.id)

    async def remove_name(self, table_id: TableId, player_id: str) -> None:
        """Removes a deleted player's name and data from the table's log."""
        key, start = table_key(table_id), 1
        while entries := await self._store.read_log(key, start, 4 * MIN_LOG_ENTRIES):
            for logged in entries:
                entry = TableEntry.FromString(logged.body)
                for event in entry.events:
                    if (seat := event.seat_changed.state).occupant.player_id == player_id:
                        seat.occupant.name = seat.data = ""
                if (body := entry.SerializeToString()) != logged.body:
                    await self._store.amend_log(key, logged._replace(body=body))
            start = entries[-1].version + 1

    async def has_applied(self, table_id: TableId, idempotency_key: bytes) -> int | None:
        """Returns the version that this request committed, or `None` if it has not."""
        return (
            await self._store.find_request(table_key(table_id), idempotency_key)
            if idempotency_key
            else None
        )

    async def _repeated_result_or_raise(
        self, table_id: TableId, idempotency_key: bytes, refusal: RefusedError
    ) -> CommandResult:
        """Returns the request's earlier result if it has one. Otherwise raises the refusal."""
        if version := await self.has_applied(table_id, idempotency_key):
            return await self._repeated_result(table_id, version)
        raise refusal

    async def _repeated_result(self, table_id: TableId, version: int) -> CommandResult:
        self._mark_stale(table_id)
        entries = await self._store.read_log(table_key(table_id), version, 1)
        first = [TableEntry.FromString(e.body) for e in entries if e.version == version]
        return CommandResult(await self.load(table_id), first[0] if first else None)

    def check_for_rollback(self, cached: Snapshot | None, found: Document | None) -> None:
        """Reports a rollback if the table has gone back, which the heartbeat can miss."""
        if not (cached and found and found.undoes(cached.document)):
            return
        # A reused request id makes a new table with a deleted table's id. That is no rollback.
        made_at = StoredTable.FromString(found.body).table.create_time.ToMilliseconds()
        is_reported = cached.table.changed_at < self._heartbeat.rolled_back_at
        if made_at == cached.table.terms.made_at and not is_reported:
            self._heartbeat.note_rollback(f"the store has rolled back table {cached.id}")

    def _mark_stale(self, table_id: TableId) -> None:
        self._cache.remove(table_id)
        self._subscriptions.mark_stale(table_key(table_id))

    def _remember(self, table_id: TableId, snapshot: Snapshot) -> Snapshot:
        if snapshot.is_closed:
            self._cache.remove(table_id)
        else:
            self._cache.put(table_id, snapshot, self._clock())
        return snapshot


def _trim(stored: StoredTable, version: int, now: int) -> int:
    """Returns the first log version to keep, or 0 for all, and marks the next trim."""
    if now - stored.trim_marked_at < MIN_LOG_MS:
        return 0
    keep_from = min(stored.trim_version, version - MIN_LOG_ENTRIES)
    stored.trim_version, stored.trim_marked_at = version, now
    return max(keep_from, 0)
