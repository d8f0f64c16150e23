"""Reads the feed's logs as one sequence. A cursor holds a position in each log."""

import asyncio
import heapq
from base64 import b64decode, urlsafe_b64encode
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack
from itertools import islice
from typing import NamedTuple

from google.protobuf.message import DecodeError

from landlord.cursors import Cursor, read_after
from landlord.errors import RefusedError, invalid
from landlord.formats import parse_stored
from landlord.formats.v1.lobby_pb2 import FeedCursor, FeedEntry
from landlord.pagination import page_size
from landlord.results.feed import LOGS, Result, log_key, read_marks, result_of
from landlord.store import Entry
from landlord.subscriptions import Wait, wait_and_clear
from landlord.tables import Runtime
from landlord.v1 import admin_pb2, errors_pb2

_SPARE_ENTRIES = 4
_BATCH_SECONDS = 0.05
"""How long a stream waits for more results, since each page costs a read of every log."""
_MAX_VERSION = 2**53

_CURSOR_VERSION = 1
"""Operators store cursors, so a cursor's version is separate from the stored format's."""


class _UnreadEntry(NamedTuple):
    log: int
    entry: Entry
    item: FeedEntry


class FeedReader:
    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.store
        self._records = runtime.tables.records
        self._subscriptions = runtime.subscriptions

    async def watch(
        self, cursor: str, wait: Wait
    ) -> AsyncGenerator[tuple[list[Result], str], None]:
        """Yields a first page at once, and then each new page that has results."""
        changed = asyncio.Event()
        async with AsyncExitStack() as stack:
            for log in range(LOGS):
                await stack.enter_async_context(
                    self._subscriptions.subscribe(log_key(log), lambda *_: changed.set())
                )
            results, cursor = await self.read(cursor, 0)
            yield results, cursor
            while True:
                if not results:
                    await wait(wait_and_clear(changed))
                await wait(asyncio.sleep(0 if results else _BATCH_SECONDS))
                results, cursor = await self.read(cursor, 0)
                if results:
                    yield results, cursor

    async def read(self, cursor: str, size: int) -> tuple[list[Result], str]:
        """Returns the next results, and the cursor after them."""
        size = page_size(size, default=100, largest=500)
        per_log = 2 * size // LOGS + _SPARE_ENTRIES
        positions = _decode(cursor) if cursor else [FeedCursor.LogPosition() for _ in range(LOGS)]
        results: list[Result] = []
        while True:
            logs = await asyncio.gather(
                *(self._unread(*at, per_log) for at in enumerate(positions))
            )
            # The marks are read after the logs, so they cover every trim that the logs show.
            marks = (await read_marks(self._store)).stored.dropped_through
            for position, mark in zip(positions, marks, strict=True):
                if not position.version:
                    _start_after(position, mark, is_resumed=bool(cursor))
            results += _take(logs, positions, size, per_log)
            # Callers take a page without games to mean that there are no more, so keep reading.
            if any(isinstance(one, admin_pb2.GameResult) for one in results) or not any(logs):
                await asyncio.gather(*map(self.add_names, results))
                return results, _encode(positions)

    async def add_names(self, result: Result) -> None:
        game = result if isinstance(result, admin_pb2.GameResult) else result.series.sheet[-1]
        ended = await self._records.find(game.game_id)
        for seat, position in enumerate(result.seats):
            if position.occupant.player_id:
                position.occupant.name = ended.stored.players[seat].name if ended else ""

    async def _unread(
        self, log: int, position: FeedCursor.LogPosition, limit: int
    ) -> list[_UnreadEntry]:
        """Returns the entries after the position. If that is gone, it restarts the position."""
        cursor = Cursor(position.version, position.commit_id)
        entries, is_complete = await read_after(self._store, log_key(log), cursor, limit)
        if cursor.version and not is_complete:
            position.version, position.commit_id = Cursor()
            return await self._unread(log, position, limit)
        return [_UnreadEntry(log, entry, FeedEntry.FromString(entry.body)) for entry in entries]


def _start_after(position: FeedCursor.LogPosition, mark: int, *, is_resumed: bool) -> None:
    """Moves a position to the log's start. Refuses if results were dropped unread or lost."""
    if is_resumed and mark > position.stamp:
        raise RefusedError(
            errors_pb2.ERROR_REASON_CURSOR_EXPIRED,
            "results after this cursor have passed their retention and are gone: "
            "an empty cursor starts from the oldest that is kept",
        )
    if mark < position.stamp:
        raise RefusedError(
            errors_pb2.ERROR_REASON_CURSOR_EXPIRED,
            "the feed has no such place: the store lost its last writes, or the cursor is another "
            "server's. Start again with an empty cursor, and skip the games that you have settled",
        )
    position.stamp = mark


def _take(
    logs: list[list[_UnreadEntry]], positions: list[FeedCursor.LogPosition], size: int, per_log: int
) -> list[Result]:
    """Returns the oldest results, and moves each log's position past those that it takes."""
    results = []
    for unread in islice(heapq.merge(*logs, key=lambda unread: unread.item.stamp), size):
        log, position = logs[unread.log], positions[unread.log]
        position.version, position.commit_id = unread.entry.version, unread.entry.commit_id
        if unread.item.stamp > position.stamp:
            position.stamp = unread.item.stamp
            results.append(result_of(unread.item))
        # This log may have unread results that are older than the other logs' next ones.
        if len(log) == per_log and unread is log[-1]:
            break
    return results


def _encode(positions: list[FeedCursor.LogPosition]) -> str:
    cursor = FeedCursor(format_version=_CURSOR_VERSION, positions=positions)
    return urlsafe_b64encode(cursor.SerializeToString()).decode()


def _decode(text: str) -> list[FeedCursor.LogPosition]:
    try:
        positions = parse_stored(FeedCursor, b64decode(text, b"-_", validate=True)).positions
    except (ValueError, DecodeError):
        positions = FeedCursor().positions
    if len(positions) != LOGS or any(position.version > _MAX_VERSION for position in positions):
        raise invalid("cursor is not one that this call returned")
    return list(positions)
