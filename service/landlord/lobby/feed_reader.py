"""Reading the feed's logs as one, from a cursor that holds a place in each."""

import asyncio
import heapq
from base64 import b64decode, urlsafe_b64encode
from itertools import islice
from typing import NamedTuple

from google.protobuf.message import DecodeError

from landlord.errors import RefusedError, invalid
from landlord.formats import FORMAT_VERSION, parse_stored
from landlord.formats.v1.lobby_pb2 import FeedCursor, FeedEntry
from landlord.lobby.feed import LOGS, dropped_through, log_key
from landlord.lobby.pages import page_size
from landlord.store import Entry, Store
from landlord.v1 import admin_pb2, errors_pb2

_SPARE_ENTRIES = 4
_LARGEST_VERSION = 2**53


class _Unread(NamedTuple):
    log: int
    entry: Entry
    item: FeedEntry


class FeedReader:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def read(self, cursor: str, size: int) -> tuple[list[admin_pb2.GameResult], str]:
        """The next results, and the cursor after them."""
        size = page_size(size, default=100, largest=500)
        share = 2 * size // LOGS + _SPARE_ENTRIES
        places = _decode(cursor) if cursor else [FeedCursor.Place() for _ in range(LOGS)]
        while True:
            logs = await asyncio.gather(*(self._unread(*at, share) for at in enumerate(places)))
            # Read after the logs, so the marks tell of every trim that those have had.
            for place, mark in zip(places, await dropped_through(self._store), strict=True):
                if not place.version:
                    _start_after(place, mark, is_resumed=bool(cursor))
            results = _take(logs, places, size, share)
            if results or not any(logs):
                return results, _encode(places)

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
) -> list[admin_pb2.GameResult]:
    """The oldest results, with each place moved past those taken from its log."""
    results = []
    for unread in islice(heapq.merge(*logs, key=lambda unread: unread.item.stamp), size):
        log, place = logs[unread.log], places[unread.log]
        place.version, place.commit_id = unread.entry.version, unread.entry.commit_id
        if unread.item.stamp > place.stamp:
            place.stamp = unread.item.stamp
            results.append(unread.item.result)
        # This log may go on with results older than those that the other logs have next.
        if len(log) == share and unread is log[-1]:
            break
    return results


def _encode(places: list[FeedCursor.Place]) -> str:
    cursor = FeedCursor(format_version=FORMAT_VERSION, places=places)
    return urlsafe_b64encode(cursor.SerializeToString()).decode()


def _decode(text: str) -> list[FeedCursor.Place]:
    try:
        places = parse_stored(FeedCursor, b64decode(text, b"-_", validate=True)).places
    except (ValueError, DecodeError):
        places = FeedCursor().places
    if len(places) != LOGS or any(place.version > _LARGEST_VERSION for place in places):
        raise invalid("cursor is not one that this call returned")
    return list(places)
