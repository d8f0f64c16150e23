"""Following tables. The log is the truth, and a notice from the store is only a hint."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from landlord.background import Background
from landlord.clock import Clock
from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import TableEntry
from landlord.store import Key, Notice, Store, StoreError
from landlord.tables.core import presence
from landlord.tables.core.table import PLAYING, no_such_table
from landlord.tables.identity import TableId
from landlord.tables.repository import TABLE, TableRepository
from landlord.tables.snapshot import Snapshot
from landlord.tables.watching.cursors import Cursor, parse_cursor
from landlord.tables.watching.watcher import Watcher

_MAX_BACKLOG = 4096
_QUIET_MS = 20_000
"""A table that has been quiet for this long is read again, in case a notice was lost."""
_SWEEP_SECONDS = 0.25
_MOST_SWEPT = 500


class _Feed:
    """One replica's place in one table's log, which all of its watchers there share."""

    __slots__ = ("check_at", "is_vouching", "listening", "lock", "seen", "snapshot", "watchers")

    def __init__(self, snapshot: Snapshot, now: int) -> None:
        self.snapshot = snapshot
        self.seen = deque([snapshot.document.commit_id], maxlen=8)
        self.check_at = now + _QUIET_MS
        self.watchers: list[Watcher] = []
        self.listening = self.is_vouching = False
        self.lock = asyncio.Lock()


class Feeds:
    def __init__(
        self,
        store: Store,
        repository: TableRepository,
        clock: Clock,
        background: Background,
        renew_presence: Callable[[TableId, set[str]], Awaitable[object]],
    ) -> None:
        self._renew_presence = renew_presence
        self._store = store
        self._repository = repository
        self._clock = clock
        self._background = background
        self._feeds: dict[TableId, _Feed] = {}

    def spectators(self, snapshot: Snapshot) -> int:
        feed = self._feeds.get(snapshot.id)
        return sum(w.player_id not in snapshot.players for w in feed.watchers) if feed else 0

    def connected(self, table_id: TableId) -> set[str]:
        """The players who have a stream of the table from this replica."""
        feed = self._feeds.get(table_id)
        return {watcher.player_id for watcher in feed.watchers} if feed else set()

    async def attach(self, watcher: Watcher, cursor: str) -> None:
        """Give the watcher the events after the cursor, and all later ones. Always `detach`."""
        table_id = watcher.snapshot.id
        feed = self._feeds.setdefault(table_id, _Feed(watcher.snapshot, self._clock()))
        feed.watchers.append(watcher)
        async with feed.lock:
            if not feed.listening:
                await self._store.listen(Key(TABLE, table_id), partial(self._notice, table_id))
                feed.listening = True
        await self._catch_up(feed)
        # From here the feed adds what follows, while the backlog up to this point is read.
        watcher.start_at(feed.snapshot)
        if cursor:
            watcher.prepend(await self._entries(parse_cursor(cursor), feed.snapshot))

    def detach(self, watcher: Watcher) -> None:
        table_id = watcher.snapshot.id
        feed = self._feeds.get(table_id)
        if feed is None or watcher not in feed.watchers:
            return
        feed.watchers.remove(watcher)
        if not feed.watchers:
            del self._feeds[table_id]
            self._store.unlisten(Key(TABLE, table_id))

    async def reach(self, snapshot: Snapshot) -> None:
        """Return once the table's watchers have been given this state, or a later one."""
        feed = self._feeds.get(snapshot.id)
        if feed and snapshot.document.commit_id not in feed.seen:
            await self._catch_up(feed)

    async def sweep(self) -> None:
        """Until cancelled, read again the tables that are quiet, and say who is connected."""
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            at = self._repository.moment()
            due = [feed for feed in self._feeds.values() if feed.check_at <= at.now]
            for feed in due[:_MOST_SWEPT]:
                self._check(feed)
            for table_id, feed in self._feeds.items():
                table = feed.snapshot.table
                if table.status == PLAYING or feed.is_vouching:
                    continue
                if presence.renew(table, at, self.connected(table_id)):
                    feed.is_vouching = True
                    self._background.start(self._vouch(table_id, feed))

    async def _vouch(self, table_id: TableId, feed: _Feed) -> None:
        try:
            with suppress(RefusedError):
                await self._renew_presence(table_id, self.connected(table_id))
        finally:
            feed.is_vouching = False

    def committed(self, base: Snapshot | None, snapshot: Snapshot, entry: TableEntry) -> None:
        feed = self._feeds.get(snapshot.id)
        if feed is None or snapshot.document.commit_id in feed.seen:
            return
        if base and base.document.commit_id == feed.snapshot.document.commit_id:
            self._advance(feed, snapshot, (entry,))
        else:
            self._check(feed)

    def in_doubt(self, table_id: TableId) -> None:
        # Left to the sweep, which gives a commit that is still in flight the time to land.
        if feed := self._feeds.get(table_id):
            feed.check_at = 0

    def _notice(self, table_id: TableId, notice: Notice | None) -> None:
        feed = self._feeds.get(table_id)
        if feed is None or (notice and notice.document.commit_id in feed.seen):
            return
        if notice and notice.base_commit_id == feed.snapshot.document.commit_id:
            try:
                snapshot = self._repository.from_document(table_id, notice.document)
            except RefusedError as error:
                _end(feed, error)
            else:
                self._advance(feed, snapshot, (TableEntry.FromString(notice.entry or b""),))
        else:
            self._check(feed)

    def _check(self, feed: _Feed) -> None:
        feed.check_at = self._clock() + _QUIET_MS
        self._background.start(self._catch_up_or_retry(feed))

    async def _catch_up_or_retry(self, feed: _Feed) -> None:
        try:
            await self._catch_up(feed)
        except StoreError:
            feed.check_at = 0
        except RefusedError as error:
            _end(feed, error)

    async def _catch_up(self, feed: _Feed) -> None:
        async with feed.lock:
            while True:
                base = feed.snapshot
                latest = await self._repository.find(base.id)
                if latest is None:
                    raise no_such_table()
                known = Cursor(base.document.version, base.document.commit_id)
                entries = await self._entries(known, latest)
                if feed.snapshot is base:
                    if latest.document.commit_id != known.commit_id:
                        self._advance(feed, latest, entries)
                    return
                # Notices moved the feed on meanwhile, perhaps as far as this or further.
                if latest.document.commit_id in feed.seen:
                    return

    async def _entries(self, after: Cursor | None, last: Snapshot) -> list[TableEntry] | None:
        """The entries that lead from a cursor to a state, or `None` if the log has no such way."""
        end = Cursor(last.document.version, last.document.commit_id)
        if after == end:
            return []
        if after is None or after.version < 1 or not 0 < end[0] - after[0] < _MAX_BACKLOG:
            return None
        count = end.version - after.version + 1
        entries = await self._store.read_log(Key(TABLE, last.id), after.version, count)
        if len(entries) != count or entries[0][:2] != after or entries[-1][:2] != end:
            return None
        return [TableEntry.FromString(entry.body) for entry in entries[1:]]

    def _advance(
        self, feed: _Feed, snapshot: Snapshot, entries: Sequence[TableEntry] | None
    ) -> None:
        if entries is None:
            feed.seen.clear()
        feed.snapshot = snapshot
        feed.seen.append(snapshot.document.commit_id)
        if feed.check_at:
            feed.check_at = self._clock() + _QUIET_MS
        for watcher in [one for one in feed.watchers if not one.advance(snapshot, entries)]:
            # A stream that is not being read cannot be told, but it need not keep its place.
            self.detach(watcher)


def _end(feed: _Feed, error: RefusedError) -> None:
    for watcher in feed.watchers:
        watcher.end(error)
