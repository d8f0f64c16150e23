"""The operator's feed of results. It is several logs, so that replicas seldom fight over one."""

import asyncio
import heapq
from base64 import b64decode, urlsafe_b64encode
from itertools import islice
from typing import NamedTuple

from google.protobuf.message import DecodeError

from landlord.clock import millis
from landlord.errors import RefusedError, invalid
from landlord.formats import FORMAT_VERSION, parse_stored
from landlord.formats.v1.lobby_pb2 import FeedCursor, FeedEntry, StoredFeed
from landlord.lobby.pages import page_size
from landlord.store import Change, Committed, Document, Entry, Key, Ranking
from landlord.tables import Core
from landlord.v1 import admin_pb2, errors_pb2

FEED = "feed"
LOGS = 16
"""Part of the stored format and of every cursor: a table's log is its id's first hex digit."""
_DROPPED_AT_ONCE = 500
_LONGEST_TRIM_DELAY_MS = 60_000


class _Unread(NamedTuple):
    added_at: int
    log: int
    entry: Entry
    result: admin_pb2.GameResult | None


class Feed:
    def __init__(self, core: Core) -> None:
        self._store = core.store
        self._clock = core.clock
        self._retention = millis(core.settings.record_retention)
        self._turns = [asyncio.Lock() for _ in range(LOGS)]
        core.timers.handle(FEED, self._trim)

    async def add(self, result: admin_pb2.GameResult) -> None:
        """Append the result unless it is there, which a set of the log's game ids shows."""
        name, ended_at = result.table_id[0], result.end_time.ToMilliseconds()
        key, games = Key(FEED, name), _games_key(name)
        async with self._turns[int(name, 16)]:
            document = await self._store.load(key)
            while True:
                stored, now = _parse(document), self._clock()
                may_be_added = ended_at <= stored.added_through
                if may_be_added and await self._store.place(games, result.game_id) is not None:
                    return
                stored.added_through = max(stored.added_through, ended_at)
                stored.oldest_at = stored.oldest_at or now
                change = self._change(key, document, stored)._replace(
                    entry=FeedEntry(added_at=now, result=result).SerializeToString(),
                    rankings=(Ranking(games, result.game_id, 0),),
                )
                if isinstance(await self._store.commit(change), Committed):
                    return
                document = await self._store.load(key)

    async def read(self, cursor: str, size: int) -> tuple[list[admin_pb2.GameResult], str]:
        """The next results, and the cursor after them."""
        size = page_size(size, default=100, largest=500)
        places = _decode(cursor) if cursor else [FeedCursor.Place() for _ in range(LOGS)]
        while True:
            logs = await asyncio.gather(
                *(self._unread(log, place, size, bool(cursor)) for log, place in enumerate(places))
            )
            taken = list(islice(heapq.merge(*logs, key=lambda unread: unread.added_at), size))
            for unread in taken:
                place = places[unread.log]
                place.version, place.commit_id = unread.entry.version, unread.entry.commit_id
            results = [unread.result for unread in taken if unread.result]
            if results or not taken:
                return results, _encode(places)

    async def _unread(
        self, log: int, place: FeedCursor.Place, size: int, resuming: bool
    ) -> list[_Unread]:
        key = Key(FEED, f"{log:x}")
        entries = await self._store.read_log(key, place.version, size + 1)
        if entries and entries[0].version == place.version:
            if place.commit_id not in (b"", entries.pop(0).commit_id):
                raise _lost()
        elif not entries and place.version:
            raise _lost()
        elif entries and entries[0].version > place.version + 1:
            # Read after the log, so it knows of every trim that the log has had.
            dropped_through = _parse(await self._store.load(key)).dropped_through
            if resuming and dropped_through > place.version:
                raise RefusedError(
                    errors_pb2.ERROR_REASON_CURSOR_EXPIRED,
                    "results after this cursor have passed their retention and are gone: "
                    "an empty cursor starts from the oldest that is kept",
                )
            place.version, place.commit_id = entries[0].version - 1, b""
        parsed = [(entry, FeedEntry.FromString(entry.body)) for entry in entries]
        return [
            _Unread(item.added_at, log, entry, item.result if item.HasField("result") else None)
            for entry, item in parsed
        ]

    async def _trim(self, name: str) -> None:
        """Drop the oldest results. The log's head is read once, however busy its tail is."""
        key, cutoff = Key(FEED, name), self._clock() - self._retention
        entries = await self._store.read_log(key, 1, _DROPPED_AT_ONCE + 1)
        keep_from = dropped_through = oldest_at = 0
        removals = []
        for number, entry in enumerate(entries):
            item = FeedEntry.FromString(entry.body)
            if item.added_at > cutoff or number == _DROPPED_AT_ONCE:
                oldest_at = item.added_at or cutoff
                break
            keep_from = entry.version + 1
            if item.HasField("result"):
                dropped_through = entry.version
                removals.append(Ranking(_games_key(name), item.result.game_id, None))
        async with self._turns[int(name, 16)]:
            while document := await self._store.load(key):
                stored = _parse(document)
                stored.dropped_through = max(stored.dropped_through, dropped_through)
                is_emptied = keep_from > document.version
                stored.oldest_at = 0 if is_emptied else oldest_at or cutoff
                change = self._change(key, document, stored)._replace(
                    entry=b"", keep_from=keep_from, rankings=tuple(removals)
                )
                if isinstance(await self._store.commit(change), Committed):
                    return

    def _change(self, key: Key, base: Document | None, stored: StoredFeed) -> Change:
        stored.format_version = FORMAT_VERSION
        # The delay lets one trim drop many results.
        delay = min(self._retention // 20, _LONGEST_TRIM_DELAY_MS)
        due = stored.oldest_at + self._retention + delay if stored.oldest_at else None
        return Change(key, base, stored.SerializeToString(), due)


def _games_key(name: str) -> Key:
    return Key("feed-games", name)


def _parse(document: Document | None) -> StoredFeed:
    return parse_stored(StoredFeed, document.body if document else b"")


def _lost() -> RefusedError:
    return RefusedError(
        errors_pb2.ERROR_REASON_CURSOR_EXPIRED,
        "the feed has no such place: the store lost its last writes, or the cursor is another "
        "server's. Start again with an empty cursor, and skip the game ids that you have settled",
    )


def _encode(places: list[FeedCursor.Place]) -> str:
    cursor = FeedCursor(format_version=FORMAT_VERSION, places=places)
    return urlsafe_b64encode(cursor.SerializeToString()).decode()


def _decode(text: str) -> list[FeedCursor.Place]:
    try:
        cursor = parse_stored(FeedCursor, b64decode(text, b"-_", validate=True))
    except (ValueError, DecodeError):
        cursor = FeedCursor()
    if len(cursor.places) != LOGS or any(place.version >= 2**53 for place in cursor.places):
        raise invalid("cursor is not one that this call returned")
    return list(cursor.places)
