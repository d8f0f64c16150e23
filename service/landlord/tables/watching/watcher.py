"""The updates that one stream has yet to send to its viewer."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import TableEntry
from landlord.tables.core.table import Moment, Table
from landlord.tables.snapshot import Snapshot
from landlord.tables.watching import views
from landlord.v1 import errors_pb2
from landlord.v1.play_pb2 import SessionResponse
from landlord.v1.table_pb2 import WatchResponse

Response = TypeVar("Response", SessionResponse, WatchResponse)

MOST_UNSENT = 250
"""A stream is ended when this many commits wait to be sent to it."""


@dataclass(slots=True, eq=False, repr=False)
class Watcher:
    """Queues events but only the latest state: a slow reader gets every event, and fewer views."""

    player_id: str
    snapshot: Snapshot
    _extras: views.Extras
    _takes_changes: bool
    _moment: Callable[[], Moment]
    has_update: bool = True
    _unsent: list[TableEntry] | None = field(default_factory=list)
    """`None` if some events are missing, so that the client must resync."""
    _sent: Table | None = None
    _error: RefusedError | None = None
    _waiter: asyncio.Future[None] | None = None

    def start_at(self, snapshot: Snapshot) -> None:
        self.snapshot, self._unsent = snapshot, []

    def prepend(self, backlog: list[TableEntry] | None) -> None:
        self._unsent = None if backlog is None or self._unsent is None else backlog + self._unsent

    def advance(self, snapshot: Snapshot, entries: Sequence[TableEntry] | None) -> bool:
        """Queues a new state and its events. Returns False if the watcher has ended."""
        if self._unsent and len(self._unsent) > MOST_UNSENT:
            why = "the stream was not being read: resume it from the last cursor"
            self.end(RefusedError(errors_pb2.ERROR_REASON_WATCHER_TOO_SLOW, why))
        if self._error:
            return False
        self.snapshot = snapshot
        if entries is None:
            self._unsent = None
        elif not (shared_update := [entry for entry in entries if not entry.quiet]):
            return True
        elif self._unsent is not None:
            self._unsent += shared_update
        self.has_update = True
        self.wake()
        return True

    def end(self, error: RefusedError) -> None:
        """Makes the stream fail with this error."""
        self._error, self._unsent = self._error or error, None
        self.wake()

    def wake(self) -> None:
        if waiter := self._waiter:
            self._waiter = None
            if not waiter.done():
                waiter.set_result(None)

    def woken(self) -> asyncio.Future[None]:
        """Returns a future that `wake` completes."""
        self._waiter = asyncio.get_running_loop().create_future()
        return self._waiter

    def check(self) -> None:
        """Raises the error that ends the stream, if there is one."""
        if self._error:
            raise RefusedError(self._error.reason, str(self._error), ban=self._error.ban)

    async def has_more(self) -> bool:
        """Waits for an update. Returns False once the table has closed."""
        if not (self.has_update or self._error or self.snapshot.is_closed):
            await self.woken()
        self.check()
        return self.has_update

    def take(self, kind: type[Response]) -> Response:
        """Returns the next update. Other streams may share the response, so do not change it."""
        snapshot, unsent, sent = self.snapshot, self._unsent, self._sent
        table = snapshot.table
        self._unsent, self.has_update = [], False
        self._sent = table if self._takes_changes else None
        if sent and unsent and len(unsent) == 1 and not self._wants_plays():
            entry, shared = snapshot.shared_update or (None, None)
            if entry is unsent[0] and isinstance(shared, kind):
                return shared
        response = kind()
        update = response.update
        if unsent is None:
            update.resync = True
        for entry in unsent or ():
            update.events.extend(entry.events)
        if not (sent and unsent and views.fits_in_change(sent, table)):
            views.render(update.view, snapshot, self.player_id, self._extras, self._moment())
            return response
        views.render_change(update.change, snapshot, self._moment().now)
        if self._wants_plays() or not views.is_same_for_all(sent, table):
            views.add_own_change(update.change, sent, table, self.player_id, self._extras)
        elif len(unsent) == 1:
            snapshot.shared_update = unsent[0], response
        return response

    def _wants_plays(self) -> bool:
        if not self._extras.legal_plays:
            return False
        table = self.snapshot.table
        return table.game is not None and table.seat_of(self.player_id) in table.game.to_act
