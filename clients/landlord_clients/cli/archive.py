"""Copies the feed of results into a file of records, with each game exactly once."""

import asyncio
import gzip
import os
import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

import typer

from landlord.v1 import admin_pb2
from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records import to_json_line
from landlord_clients.cli.errors import CommandError
from landlord_clients.sdk import Admin, LandlordError

_PAGE_SIZE = 500
_MAX_CONCURRENT_CALLS = 50
_IDLE_SECONDS = 1.0
"""The pause before the next page, when the export is close to the end of the feed."""
_TAIL_BYTES = 64


class Archive:
    """A file of records, with a SQLite file beside it that stores the feed's cursor.

    Each page of records is first synced to disk. Then one transaction stores the new cursor and the
    file's length. After a crash, any bytes beyond that length belong to a page that will be read
    again, so they are removed. SQLite's lock also stops a second export from using the file.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.cursor, self.added = path, "", 0
        self.cursor_path = path.with_name(f"{path.name}.cursor")

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._file = stack.enter_context(self.path.open("a+b", buffering=0))
            if self._file.tell() and not self.cursor_path.exists():
                raise self._foreign_file_error()
            try:
                self._cursor_db = stack.enter_context(
                    closing(sqlite3.connect(self.cursor_path, timeout=0))
                )
                self._cursor_db.executescript(
                    "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;"
                    "CREATE TABLE IF NOT EXISTS mark (cursor TEXT, length INTEGER, tail BLOB);"
                    "COMMIT"
                )
                self._roll_back()
            except sqlite3.Error as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                    raise CommandError(f"another export is writing {self.path}") from None
                raise CommandError(f"cannot use {self.cursor_path}: {error}") from None
            stack.callback(self._roll_back)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def add(self, records: Sequence[GameRecord], cursor: str) -> None:
        """Appends a page of records, and then commits the cursor that follows the page."""
        if page := "".join(map(to_json_line, records)).encode():
            is_plain = self.path.suffix.lower() == ".jsonl"
            with open(self._file.fileno(), "ab", closefd=False) as file:
                file.write(page if is_plain else gzip.compress(page, 6))
            os.fsync(self._file.fileno())
        if cursor != self.cursor:
            self._commit_cursor(cursor)
        self.added += len(records)

    def _roll_back(self) -> None:
        """Truncates the file to the end of the last committed page.

        If the user moved the file away, a new file continues from the same cursor.
        """
        mark = self._cursor_db.execute("SELECT * FROM mark").fetchone()
        if self._file.seek(0, os.SEEK_END):
            if not mark or self._tail(mark[1]) != mark[2]:
                raise self._foreign_file_error()
            self._file.truncate(mark[1])
        self._commit_cursor(mark[0] if mark else "")

    def _commit_cursor(self, cursor: str) -> None:
        length = self._file.seek(0, os.SEEK_END)
        with self._cursor_db:
            self._cursor_db.execute(
                "REPLACE INTO mark (rowid, cursor, length, tail) VALUES (1, ?, ?, ?)",
                (cursor, length, self._tail(length)),
            )
        self.cursor = cursor

    def _tail(self, length: int) -> bytes:
        """Returns the last bytes before `length`. They are used to detect a replaced file."""
        return self._file.read(length - self._file.seek(max(length - _TAIL_BYTES, 0)))

    def _foreign_file_error(self) -> CommandError:
        return CommandError(
            f"{self.path} is not as an export with {self.cursor_path.name} left it: "
            "move it away, or choose another name"
        )


async def export_feed(admin: Admin, archive: Archive, *, once: bool) -> None:
    """Adds the feed's games to the archive without end. With `once`, stops at the feed's end."""
    calls = asyncio.Semaphore(_MAX_CONCURRENT_CALLS)

    async def fetch(result: admin_pb2.GameResult) -> GameRecord | None:
        try:
            async with calls:
                record = await admin.record(result.game_id)
        except LandlordError as error:
            if error.reason != "RECORD_NOT_FOUND":
                raise
            typer.echo(f"Warning: the record of {result.game_id} has expired", err=True)
            return None
        # The feed still has the user ids of players who were deleted after the game.
        record.user_ids[:] = [seat.user_id for seat in result.seats]
        return record

    while True:
        request = admin_pb2.ListResultsRequest(cursor=archive.cursor, page_size=_PAGE_SIZE)
        try:
            page = await admin.call(request, admin_pb2.ListResultsResponse)
        except LandlordError as error:
            if error.reason != "CURSOR_EXPIRED":
                raise
            raise CommandError(f"{error}. To start again, export to a new file") from None
        records = await asyncio.gather(*map(fetch, page.results))
        archive.add([record for record in records if record], page.cursor)
        if once and not page.results:
            return
        # More games end during the pause, and a larger page compresses better.
        await asyncio.sleep(
            0 if once or len(page.results) > _MAX_CONCURRENT_CALLS else _IDLE_SECONDS
        )
