"""The operator's feed of results. It is several logs, so that replicas seldom fight over one."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from landlord.clock import millis
from landlord.formats import FORMAT_VERSION, parse_stored
from landlord.formats.v1.lobby_pb2 import FeedEntry, StoredFeed, StoredFeedMarks
from landlord.store import Change, Committed, Document, Key, Ranking, Store
from landlord.tables import Runtime
from landlord.v1 import admin_pb2

LOGS = 16
"""Part of the stored format and of every cursor: a table's log is its id's first hex digit."""
_FEED = "feed"
_MARKS = Key("feed-marks", "all")
_DROPPED_AT_ONCE = 500
_MAX_TRIM_DELAY_MS = 60_000


Result = admin_pb2.GameResult | admin_pb2.SeriesResult


def log_key(log: int) -> Key:
    return Key(_FEED, f"{log:x}")


async def dropped_through(store: Store) -> list[int]:
    """By log: the stamp of the last result that is gone, or is about to go."""
    return list((await read_marks(store)).dropped_through)


async def read_marks(store: Store) -> StoredFeedMarks:
    return _marks(await store.load(_MARKS))


async def edit_marks(store: Store, edit: Callable[[StoredFeedMarks], None]) -> None:
    while True:
        document = await store.load(_MARKS)
        edit(marks := _marks(document))
        if marks == _marks(document):
            return
        marks.format_version = FORMAT_VERSION
        if isinstance(
            await store.commit(Change(_MARKS, document, marks.SerializeToString())), Committed
        ):
            return


def result_of(item: FeedEntry) -> Result:
    return item.series if item.HasField("series") else item.result


def remove_name(result: Result) -> None:
    """Players' names stay in the record alone, where a deletion can find them."""
    for seat in result.seats:
        if seat.occupant.player_id:
            seat.occupant.name = ""


class _Expired(NamedTuple):
    """The start of a log, as far as it has passed its retention."""

    game_ids: list[str]
    last_stamp: int
    keep_from: int
    next_stamp: int
    """Of the first result that stays, or an earlier time."""


class ResultFeed:
    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.store
        self._clock = runtime.clock
        self._retention = millis(runtime.settings.record_retention)
        self._locks = [asyncio.Lock() for _ in range(LOGS)]
        self._subscriptions = runtime.subscriptions
        runtime.timers.handle(_FEED, self._trim)

    async def add(self, result: Result) -> None:
        """Append the result unless it is there, which a set of the log's game ids shows."""
        log = int(result.table_id[0], 16)
        games, member = _games_key(log), _id_of(result)
        remove_name(result)
        if isinstance(result, admin_pb2.GameResult):
            item = FeedEntry(result=result)
        else:
            item = FeedEntry(series=result)
        async with self._locks[log]:
            while True:
                document = await self._store.load(log_key(log))
                stored = parse_stored(StoredFeed, document.body if document else b"")
                if await self._store.place(games, member) is not None:
                    return
                last = stored.newest_stamp or (await dropped_through(self._store))[log]
                stored.newest_stamp = item.stamp = max(self._clock(), last + 1)
                if document is None:
                    stored.first_stamp = stored.oldest_stamp = item.stamp
                change = self._change(log, document, stored)._replace(
                    entry=item.SerializeToString(),
                    rankings=(Ranking(games, member, 0),),
                )
                if isinstance(await self._subscriptions.commit(change), Committed):
                    return

    async def _trim(self, name: str) -> None:
        """Drop the oldest results. The log's start is read once, however busy its end is."""
        log = int(name, 16)
        seen = await self._store.load(log_key(log))
        if seen is None:
            return
        first_stamp = parse_stored(StoredFeed, seen.body).first_stamp
        expired = await self._find_expired(log)
        await self._mark(log, expired.last_stamp)
        removals = tuple(Ranking(_games_key(log), game_id, None) for game_id in expired.game_ids)
        async with self._locks[log]:
            while document := await self._store.load(log_key(log)):
                stored = parse_stored(StoredFeed, document.body)
                if stored.first_stamp != first_stamp:
                    return
                stored.oldest_stamp = expired.next_stamp
                if expired.keep_from > document.version:
                    change = Change(log_key(log), document, None, rankings=removals)
                else:
                    change = self._change(log, document, stored)._replace(
                        entry=b"", keep_from=expired.keep_from, rankings=removals
                    )
                if isinstance(await self._store.commit(change), Committed):
                    return

    async def _find_expired(self, log: int) -> _Expired:
        cutoff = self._clock() - self._retention
        game_ids: list[str] = []
        last_stamp = keep_from = 0
        for entry in await self._store.read_log(log_key(log), 1, _DROPPED_AT_ONCE):
            item = FeedEntry.FromString(entry.body)
            if item.stamp > cutoff:
                return _Expired(game_ids, last_stamp, keep_from, item.stamp)
            keep_from = entry.version + 1
            if item.stamp:
                last_stamp = item.stamp
                game_ids.append(_id_of(result_of(item)))
        return _Expired(game_ids, last_stamp, keep_from, next_stamp=0)

    async def _mark(self, log: int, stamp: int) -> None:
        def advance(marks: StoredFeedMarks) -> None:
            marks.dropped_through[log] = max(marks.dropped_through[log], stamp)

        await edit_marks(self._store, advance)

    def _change(self, log: int, base: Document | None, stored: StoredFeed) -> Change:
        stored.format_version = FORMAT_VERSION
        # The delay lets one trim drop many results.
        delay = min(self._retention // 20, _MAX_TRIM_DELAY_MS)
        due = stored.oldest_stamp + self._retention + delay
        return Change(log_key(log), base, stored.SerializeToString(), due)


def _id_of(result: Result) -> str:
    return result.game_id if isinstance(result, admin_pb2.GameResult) else result.table_id


def _games_key(log: int) -> Key:
    return Key("feed-games", log_key(log).id)


def _marks(document: Document | None) -> StoredFeedMarks:
    if document is None:
        return StoredFeedMarks(dropped_through=[0] * LOGS)
    return parse_stored(StoredFeedMarks, document.body)
