"""Passes each change to a table on to the streams that watch it on this replica."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from landlord import pacing
from landlord.cursors import Cursor, LogTail, read_between
from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import TableEntry
from landlord.infrastructure import Infrastructure
from landlord.store import Document
from landlord.tables.core import presence
from landlord.tables.core.table import no_such_table
from landlord.tables.identity import TableId
from landlord.tables.repository import TableRepository, table_key
from landlord.tables.snapshot import Snapshot
from landlord.tables.watching.watcher import Watcher

_MAX_BACKLOG, _ENTRIES_PER_SLICE = 4096, 256
_RECHECK_MS = 20_000
_PRESENCE_SECONDS = 0.25


class _Audience:
    """The watchers of one table, who share one subscription and one parsed snapshot."""

    def __init__(self, snapshot: Snapshot, owner: "Audiences") -> None:
        self.snapshot = snapshot
        self.watchers: list[Watcher] = []
        self.is_renewing = False
        self.subscriber = partial(owner.on_change, self)
        self.subscription = owner.infra.subscriptions.add(
            table_key(snapshot.id), self.subscriber, _RECHECK_MS, reads_log=True
        )


class Audiences:
    """The audience of each table that is watched on this replica."""

    def __init__(self, infra: Infrastructure, repository: TableRepository) -> None:
        self.infra = infra
        self._repository = repository
        self._by_table: dict[TableId, _Audience] = {}

    def count_spectators(self, snapshot: Snapshot) -> int:
        return sum(one.player_id not in snapshot.players for one in self._watchers(snapshot.id))

    def connected(self, table_id: TableId) -> set[str]:
        """Returns the ids of the players who stream the table from this replica."""
        return {watcher.player_id for watcher in self._watchers(table_id)}

    async def attach(self, watcher: Watcher, cursor: str) -> None:
        """Gives the watcher all events after the cursor. Call `detach` even if this fails."""
        table_id = watcher.snapshot.id
        if not (audience := self._by_table.get(table_id)):
            audience = self._by_table[table_id] = _Audience(watcher.snapshot, self)
        audience.watchers.append(watcher)
        await audience.subscription.refresh()
        snapshot = self._snapshot_of(audience, audience.subscription.document)
        # From here the watcher collects new events, while the older ones are read.
        watcher.start_at(snapshot)
        if cursor:
            watcher.prepend(await self._backlog(Cursor.parse(cursor), snapshot))

    def detach(self, watcher: Watcher) -> None:
        if watcher in (watchers := self._watchers(table_id := watcher.snapshot.id)):
            watchers.remove(watcher)
            if not watchers:
                audience = self._by_table.pop(table_id)
                self.infra.subscriptions.remove(table_key(table_id), audience.subscriber)

    async def reach(self, snapshot: Snapshot) -> None:
        """Returns once the table's watchers have been given this state, or a later one."""
        if audience := self._by_table.get(snapshot.id):
            await audience.subscription.reach(snapshot.document)

    async def keep_present(self, renew: Callable[[TableId, set[str]], Awaitable[object]]) -> None:
        """Until cancelled, renews the presence of connected players, wherever it is tracked."""

        async def renew_at(table_id: TableId, audience: _Audience) -> None:
            try:
                with suppress(RefusedError):
                    await renew(table_id, self.connected(table_id))
            finally:
                audience.is_renewing = False

        while True:
            await asyncio.sleep(_PRESENCE_SECONDS)
            at = self._repository.moment()
            for table_id, audience in self._by_table.items():
                table = audience.snapshot.table
                is_due = presence.is_tracked(table) and not audience.is_renewing
                if is_due and presence.renew(table, at, self.connected(table_id)):
                    audience.is_renewing = True
                    self.infra.background.start(renew_at(table_id, audience))

    def on_change(self, audience: _Audience, document: Document | None, tail: LogTail) -> None:
        try:
            snapshot = audience.snapshot = self._snapshot_of(audience, document)
        except RefusedError as error:
            for watcher in audience.watchers:
                watcher.end(error)
            return
        entries = _parse(tail)
        for watcher in [one for one in audience.watchers if not one.advance(snapshot, entries)]:
            # The stream has ended, but it finds out only when its client reads again.
            self.detach(watcher)

    def _snapshot_of(self, audience: _Audience, document: Document | None) -> Snapshot:
        if document is None:
            raise no_such_table()
        self._repository.check_for_rollback(audience.snapshot, document)
        return self._repository.from_document(audience.snapshot.id, document, audience.snapshot)

    def _watchers(self, table_id: TableId) -> list[Watcher]:
        return audience.watchers if (audience := self._by_table.get(table_id)) else []

    async def _backlog(self, cursor: Cursor | None, last: Snapshot) -> list[TableEntry] | None:
        end = Cursor.at(last.document)
        if cursor is None or not max(end.version - _MAX_BACKLOG, 0) < cursor.version <= end.version:
            return None
        tail = await read_between(self.infra.store, table_key(last.id), cursor, end)
        slices = pacing.slices(tail.entries, _ENTRIES_PER_SLICE)
        entries = [TableEntry.FromString(one.body) async for some in slices for one in some]
        return entries if tail.is_complete else None


def _parse(tail: LogTail) -> list[TableEntry] | None:
    """Returns the entries, or `None` if some are missing."""
    return [TableEntry.FromString(one.body) for one in tail.entries] if tail.is_complete else None
