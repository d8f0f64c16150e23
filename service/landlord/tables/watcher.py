"""One stream's place at a table, and what it has yet to send."""

import asyncio
from collections.abc import Sequence

from landlord.clock import Clock
from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import TableEntry
from landlord.tables.snapshot import Snapshot
from landlord.tables.views import write_view
from landlord.v1 import errors_pb2, table_pb2

MOST_UNSENT = 1024
"""Commits that may pile up behind a stream which is not being read."""


class Watcher:
    """Holds events, and one latest state. So a slow reader gets fewer views but every event."""

    __slots__ = (
        "_clock",
        "_entries",
        "_error",
        "_options",
        "_resync",
        "_waiter",
        "has_update",
        "player_id",
        "snapshot",
    )

    def __init__(
        self, player_id: str, snapshot: Snapshot, options: table_pb2.ViewOptions, clock: Clock
    ) -> None:
        self.player_id = player_id
        self.snapshot = snapshot
        self.has_update = True
        self._options = options
        self._clock = clock
        self._entries: list[TableEntry] = []
        self._resync = False
        self._error: RefusedError | None = None
        self._waiter: asyncio.Future[None] | None = None

    def start_at(self, snapshot: Snapshot) -> None:
        self.snapshot, self._entries, self._resync = snapshot, [], False

    def prepend(self, backlog: list[TableEntry] | None) -> None:
        if backlog is None:
            self._entries, self._resync = [], True
        elif not self._resync:
            self._entries[:0] = backlog

    def advance(self, snapshot: Snapshot, entries: Sequence[TableEntry] | None) -> None:
        """Move on to a later state. Without entries, the way there is lost."""
        if self._error:
            return
        if len(self._entries) >= MOST_UNSENT:
            self.end(
                RefusedError(
                    errors_pb2.ERROR_REASON_WATCHER_TOO_SLOW,
                    "the stream was not being read: resume it from the last cursor",
                )
            )
            return
        self.snapshot, self.has_update = snapshot, True
        if entries is None or self._resync:
            self._entries, self._resync = [], True
        else:
            self._entries += entries
        self.wake()

    def end(self, error: RefusedError) -> None:
        """Make the stream fail with this error."""
        self._error = self._error or error
        self._entries = []
        self.wake()

    def wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    async def wait(self) -> None:
        """Wait for an update or a `wake`. Raises the error that ends the stream."""
        if not (self.has_update or self._error):
            self._waiter = asyncio.get_running_loop().create_future()
            await self._waiter
        self.check()

    def check(self) -> None:
        if self._error:
            raise RefusedError(self._error.reason, str(self._error))

    def write_update(self, update: table_pb2.Update) -> None:
        for entry in self._entries:
            update.events.extend(entry.events)
        if self._resync:
            update.resync = True
        write_view(update.view, self.snapshot, self.player_id, self._options, self._clock())
        self._entries, self._resync, self.has_update = [], False, False
