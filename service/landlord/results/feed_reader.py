"""Reading the feed's logs as one, from a cursor that holds a place in each."""

import asyncio
import heapq
from base64 import b64decode, urlsafe_b64encode
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack
from itertools import islice
from typing import NamedTuple

from google.protobuf.message import DecodeError

from landlord.errors import RefusedError, invalid
from landlord.following import Wait, next_stir
from landlord.formats import parse_stored
from landlord.formats.v1.lobby_pb2 import FeedCursor, FeedEntry
from landlord.pagination import page_size
from landlord.results.feed import LOGS, Feed, Result, dropped_through, log_key, result_of
from landlord.store import Entry
from landlord.tables import Runtime
from landlord.v1 import admin_pb2, errors_pb2

_SPARE_ENTRIES = 4
_GATHER_SECONDS = 0.05
"""A watch lets results gather this long, since each page costs a read of every log."""
_LARGEST_VERSION = 2**53

_CURSOR_VERSION = 1
"""Operators keep cursors, so theirs changes only with their own form."""


class _Unread(NamedTuple):
    log: int
    entry: Entry
    item: FeedEntry


class FeedReader:
    def __init__(self, runtime: Runtime, feed: Feed) -> None:
        self._store = runtime.store
        self._records = runtime.tables.records
        self._following = feed.following

    async def watch(
        self, cursor: str, wait: Wait
    ) -> AsyncGenerator[tuple[list[Result], str], None]:
        """A first page at once, and then each that has results."""
        stirred = asyncio.Event()
        async with AsyncExitStack() as stack:
            for log in range(LOGS):
                await stack.enter_async_context(self._following.follow(log_key(log), stirred.set))
            results, cursor = await self.read(cursor, 0)
            yield results, cursor
            while True:
                if not results:
                    await wait(next_stir(stirred))
                await wait(asyncio.sleep(0 if results else _GATHER_SECONDS))
                results, cursor = await self.read(cursor, 0)
                if results:
                    yield results, cursor

    async def read(self, cursor: str, size: int) -> tuple[list[Result], str]:
        """The next results, and the cursor after them."""
        size = page_size(size, default=100, largest=500)
        share = 2 * size // LOGS + _SPARE_ENTRIES
        places = _decode(cursor) if cursor else [FeedCursor.Place() for _ in range(LOGS)]
        results: list[Result] = []
        while True:
            logs = await asyncio.gather(*(self._unread(*at, share) for at in enumerate(places)))
            # Read after the logs, so the marks tell of every trim that those have had.
            for place, mark in zip(places, await dropped_through(self._store), strict=True):
                if not place.version:
                    _start_after(place, mark, is_resumed=bool(cursor))
            results += _take(logs, places, size, share)
            # A page without games says that there are no more yet.
            if any(isinstance(one, admin_pb2.GameResult) for one in results) or not any(logs):
                await asyncio.gather(*map(self.name_players, results))
                return results, _encode(places)

    async def name_players(self, result: Result) -> None:
        game = result if isinstance(result, admin_pb2.GameResult) else result.series.sheet[-1]
        ended = await self._records.find(game.game_id)
        for seat, place in enumerate(result.seats):
            if place.occupant.player_id:
                place.occupant.name = ended.stored.players[seat].name if ended else ""

    async def _unread(self, log: int, place: FeedCursor.Place, limit: int) -> list[_Unread]:
        """The entries after the place, which goes back to the log's start if its entry is gone."""
        if place.version:
            entries = await self._store.read_log(log_key(log), place.version, limit + 1)
            if not entries or entries.pop(0).commit_id != place.commit_id:
                place.version, place.commit_id = 0, b""
        if not place.version:
            entries = await self._store.read_log(log_key(log), 1, limit)
        return [_Unread(log, entry, FeedEntry.FromString(entry.body)) for entry in entries]


def _start_after(place: FeedCursor.Place, mark: int, *, is_resumed: bool) -> None:
    """A log may be read from its start only if just what was read has been dropped."""
    if is_resumed and mark > place.stamp:
        raise RefusedError(
            errors_pb2.ERROR_REASON_CURSOR_EXPIRED,
            "results after this cursor have passed their retention and are gone: "
            "an empty cursor starts from the oldest that is kept",
        )
    if mark < place.stamp:
        raise RefusedError(
            errors_pb2.ERROR_REASON_CURSOR_EXPIRED,
            "the feed has no such place: the store lost its last writes, or the cursor is another "
            "server's. Start again with an empty cursor, and skip the games that you have settled",
        )
    place.stamp = mark


def _take(
    logs: list[list[_Unread]], places: list[FeedCursor.Place], size: int, share: int
) -> list[Result]:
    """The oldest results, with each place moved past those taken from its log."""
    results = []
    for unread in islice(heapq.merge(*logs, key=lambda unread: unread.item.stamp), size):
        log, place = logs[unread.log], places[unread.log]
        place.version, place.commit_id = unread.entry.version, unread.entry.commit_id
        if unread.item.stamp > place.stamp:
            place.stamp = unread.item.stamp
            results.append(result_of(unread.item))
        # This log may go on with results older than those that the other logs have next.
        if len(log) == share and unread is log[-1]:
            break
    return results


def _encode(places: list[FeedCursor.Place]) -> str:
    cursor = FeedCursor(format_version=_CURSOR_VERSION, places=places)
    return urlsafe_b64encode(cursor.SerializeToString()).decode()


def _decode(text: str) -> list[FeedCursor.Place]:
    try:
        places = parse_stored(FeedCursor, b64decode(text, b"-_", validate=True)).places
    except (ValueError, DecodeError):
        places = FeedCursor().places
    if len(places) != LOGS or any(place.version > _LARGEST_VERSION for place in places):
        raise invalid("cursor is not one that this call returned")
    return list(places)
