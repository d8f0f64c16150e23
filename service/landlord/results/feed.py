"""Writes the operator's feed of results. It is split into logs, so that commits seldom conflict."""

import asyncio
from typing import NamedTuple

from landlord.clock import millis
from landlord.documents import Documents, Draft, attempts
from landlord.formats.v1.lobby_pb2 import FeedEntry, StoredFeed, StoredFeedMarks
from landlord.store import Key, Ranking, Store
from landlord.tables import Runtime
from landlord.v1 import admin_pb2

LOGS = 16
"""The number of logs, which the stored format fixes. A table id's first digit picks the log."""
_FEED = "feed"
_DROPPED_AT_ONCE = 500
_MAX_TRIM_DELAY_MS = 60_000


Result = admin_pb2.GameResult | admin_pb2.SeriesResult


def log_key(log: int) -> Key:
    return Key(_FEED, f"{log:x}")


async def read_marks(store: Store) -> Draft[StoredFeedMarks]:
    """Returns the document that says how far each log has been trimmed."""
    marks = await Documents(store, "feed-marks", StoredFeedMarks).read_or_blank("all")
    if not marks.base:
        marks.stored.dropped_through.extend([0] * LOGS)
    return marks


def result_of(item: FeedEntry) -> Result:
    return item.series if item.HasField("series") else item.result


def remove_names(result: Result) -> None:
    """Blanks the players' names. Only records keep names, since a deletion can find records."""
    for seat in result.seats:
        if seat.occupant.player_id:
            seat.occupant.name = ""


class _Expired(NamedTuple):
    """The entries at the start of a log that are past their retention."""

    game_ids: list[str]
    last_stamp: int
    keep_from: int
    next_stamp: int
    """The stamp of the first result that stays, or 0 if that has not been read."""


class ResultFeed:
    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.store
        self._clock = runtime.clock
        self._retention = millis(runtime.settings.record_retention)
        self._locks = [asyncio.Lock() for _ in range(LOGS)]
        self._logs = Documents(runtime.store, _FEED, StoredFeed, self._due, runtime.subscriptions)
        runtime.timers.handle(_FEED, self._trim)

    async def add(self, result: Result) -> None:
        """Appends the result, unless the log's set of game ids shows that it is already there."""
        log = int(result.table_id[0], 16)
        games, member = _games_key(log), _id_of(result)
        remove_names(result)
        if isinstance(result, admin_pb2.GameResult):
            item = FeedEntry(result=result)
        else:
            item = FeedEntry(series=result)
        async with self._locks[log]:
            for _ in attempts():
                draft = await self._logs.read_or_blank(log_key(log).id)
                if await self._store.rank_of(games, member) is not None:
                    return
                stored = draft.stored
                last = stored.newest_stamp
                last = last or (await read_marks(self._store)).stored.dropped_through[log]
                stored.newest_stamp = item.stamp = max(self._clock(), last + 1)
                if not draft.base:
                    stored.first_stamp = stored.oldest_stamp = item.stamp
                if await draft.save(Ranking(games, member, 0), entry=item.SerializeToString()):
                    return

    async def _trim(self, name: str) -> None:
        """Drops the oldest results. The log's start is read once, however busy its end is."""
        if not (seen := await self._logs.get(name)):
            return
        log = int(name, 16)
        expired = await self._find_expired(log)
        await self._mark(log, expired.last_stamp)
        removals = [Ranking(_games_key(log), game_id, None) for game_id in expired.game_ids]
        async with self._locks[log]:
            for _ in attempts():
                draft = await self._logs.read(name)
                if not draft or draft.stored.first_stamp != seen.first_stamp:
                    return
                draft.stored.oldest_stamp = expired.next_stamp
                if expired.keep_from > draft.version:
                    done = await draft.delete(*removals)
                else:
                    done = await draft.save(*removals, entry=b"", keep_from=expired.keep_from)
                if done:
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
        for _ in attempts():
            marks = await read_marks(self._store)
            if stamp <= marks.stored.dropped_through[log]:
                return
            marks.stored.dropped_through[log] = stamp
            if await marks.save():
                return

    def _due(self, stored: StoredFeed) -> int:
        # The delay lets one trim drop many results.
        delay = min(self._retention // 20, _MAX_TRIM_DELAY_MS)
        return stored.oldest_stamp + self._retention + delay


def _id_of(result: Result) -> str:
    return result.game_id if isinstance(result, admin_pb2.GameResult) else result.table_id


def _games_key(log: int) -> Key:
    return Key("feed-games", log_key(log).id)
