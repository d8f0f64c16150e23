"""One stream's place at a table, and what it has yet to send."""

import asyncio
from dataclasses import dataclass

from landlord.clock import Clock
from landlord.errors import RefusedError
from landlord.tables.snapshot import Snapshot
from landlord.tables.views import Extras, render_view
from landlord.v1 import errors_pb2
from landlord.v1.convert import _wire as wire
from landlord.v1.table_pb2 import Update

MOST_UNSENT = 32 * 1024
"""Bytes of events that may pile up behind a stream which is not being read: about 1,000 moves."""
_RESYNC = Update(resync=True).SerializeToString()


@dataclass(slots=True, eq=False, repr=False)
class Watcher:
    """Holds events, and one latest state. So a slow reader gets fewer views but every event."""

    player_id: str
    snapshot: Snapshot
    _extras: Extras
    _clock: Clock
    has_update: bool = True
    _events: bytes | None = b""
    """In wire form. `None` once the way from the last update is lost."""
    _error: RefusedError | None = None
    _waiter: asyncio.Future[None] | None = None

    def start_at(self, snapshot: Snapshot) -> None:
        self.snapshot, self._events = snapshot, b""

    def prepend(self, backlog: bytes | None) -> None:
        self._events = None if backlog is None or self._events is None else backlog + self._events

    def advance(self, snapshot: Snapshot, events: bytes | None) -> bool:
        """False if the watcher has ended, and wants no more."""
        unsent = self._events
        if unsent and len(unsent) > MOST_UNSENT:
            why = "the stream was not being read: resume it from the last cursor"
            self.end(RefusedError(errors_pb2.ERROR_REASON_WATCHER_TOO_SLOW, why))
        elif not self._error:
            self.snapshot, self.has_update = snapshot, True
            self._events = None if unsent is None or events is None else unsent + events
            self.wake()
        return not self._error

    def end(self, error: RefusedError) -> None:
        """Make the stream fail with this error."""
        self._error, self._events = self._error or error, None
        self.wake()

    def wake(self) -> None:
        if waiter := self._waiter:
            self._waiter = None
            if not waiter.done():
                waiter.set_result(None)

    def woken(self) -> asyncio.Future[None]:
        """To await when there is nothing to send."""
        self._waiter = asyncio.get_running_loop().create_future()
        return self._waiter

    def check(self) -> None:
        """Raise the error that ends the stream, if there is one."""
        if self._error:
            raise RefusedError(self._error.reason, str(self._error))

    async def next_update(self) -> bytes | None:
        """Wait for an update. `None` once the table has closed."""
        if not (self.has_update or self._error or self.snapshot.is_closed):
            await self.woken()
        self.check()
        return self.take_update() if self.has_update else None

    def take_update(self) -> bytes:
        """The next `Update`, in wire form."""
        events, self._events, self.has_update = self._events, b"", False
        view = render_view(self.snapshot, self.player_id, self._extras, self._clock())
        return (_RESYNC if events is None else events) + wire.field(Update.VIEW_FIELD_NUMBER, view)
