"""The updates that one stream has yet to send to its viewer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import TableEntry
from landlord.rules import Play
from landlord.tables.core.table import Moment, Table
from landlord.tables.snapshot import Snapshot
from landlord.tables.watching import views
from landlord.v1 import errors_pb2
from landlord.v1.play_pb2 import SessionResponse
from landlord.v1.table_pb2 import WatchResponse

Response = SessionResponse | WatchResponse
R = TypeVar("R", bound=Response)

MOST_UNSENT = 250
"""A stream is ended when this many commits wait to be sent to it, not counting its backlog."""
_MAX_QUICK_COMMITS = 16
_MAX_EVENT_BYTES_WITH_VIEW, _MAX_PARTIAL_BYTES = 800, 5000
"""Limits on events with `small_messages`, as protobuf. Their JSON is up to 8 times as long."""


@dataclass(slots=True, eq=False, repr=False)
class Watcher:
    """Queues events but only the latest state: a slow reader gets every event, and fewer views."""

    player_id: str
    snapshot: Snapshot
    _extras: views.Extras
    _takes_changes: bool
    _moment: Callable[[], Moment]
    has_update: bool = True
    error: RefusedError | None = None
    on_change: Callable[[], None] | None = None
    """Called when there is a new update, or an error. It must not raise."""
    plays_to_add: Sequence[Play] = ()
    """The legal plays that the sender must still add to the response that it last took."""
    _unsent: list[TableEntry] | None = field(default_factory=list)
    """`None` if some events are missing, so that the client must resync."""
    _backlog_size: int = 0
    """How many of `_unsent` were committed before the stream was resumed."""
    _overflow: Sequence[TableEntry] = ()
    """The entries before `_unsent`, which are being sent in partial updates."""
    _sent: Table | None = None
    _is_new: bool = True

    def start_at(self, snapshot: Snapshot) -> None:
        self.snapshot, self._unsent = snapshot, []

    def prepend(self, backlog: list[TableEntry] | None) -> None:
        self._unsent = None if backlog is None or self._unsent is None else backlog + self._unsent
        self._backlog_size = len(backlog or ())

    def advance(self, snapshot: Snapshot, entries: Sequence[TableEntry] | None) -> bool:
        """Queues a new state and its events. Returns False if the watcher has ended."""
        if self._unsent and len(self._unsent) - self._backlog_size > MOST_UNSENT:
            why = "the stream was not being read: resume it from the last cursor"
            self.end(RefusedError(errors_pb2.ERROR_REASON_WATCHER_TOO_SLOW, why))
        if self.error:
            return False
        self.snapshot = snapshot
        if entries is None:
            self._unsent = None
        elif not (visible := [entry for entry in entries if not entry.quiet]):
            return True
        elif self._unsent is not None:
            self._unsent += visible
        self.has_update = True
        if self.on_change:
            self.on_change()
        return True

    def end(self, error: RefusedError) -> None:
        """Makes the stream fail with this error."""
        self.error, self._unsent = self.error or error, None
        if self.on_change:
            self.on_change()

    def check(self) -> None:
        """Raises the error that ends the stream, if there is one."""
        if self.error:
            raise RefusedError(self.error.reason, str(self.error), ban=self.error.ban)

    def has_costly_update(self) -> bool:
        """Returns whether the next update may take over a millisecond to make."""
        if not self.has_update:
            return False
        if self._is_new or self._overflow or len(self._unsent or ()) > _MAX_QUICK_COMMITS:
            return True
        game = self.snapshot.table.game
        return self._wants_plays() and game is not None and game.rules.wild_cards

    def _wants_plays(self) -> bool:
        if not self._extras.legal_plays:
            return False
        table = self.snapshot.table
        return table.game is not None and table.seat_of(self.player_id) in table.game.to_act

    def take(self, kind: type[R]) -> R:
        """Returns the next update. Other streams may share the response, so do not change it."""
        self._backlog_size = 0
        if self._extras.small_messages and (partial := self._take_partial(kind)):
            return partial
        snapshot, unsent, sent, extras = self.snapshot, self._unsent, self._sent, self._extras
        table = snapshot.table
        self._unsent, self.has_update, self._is_new = [], False, False
        self._sent = table if self._takes_changes else None
        seat = table.seat_of(self.player_id)
        if self._wants_plays() or not unsent or len(unsent) > 1:
            return self._render(kind, unsent, sent)
        # Viewers who are one commit behind, and would get the same update, share one response.
        departure = table.departure_of(self.player_id) if seat is None else None
        form = kind, departure, sent is None, extras.unseen
        entry, shared = snapshot.shared_updates.get(form) or (None, None)
        if entry is unsent[0] and isinstance(shared, kind):
            return shared
        response = self._render(kind, unsent, sent)
        update = response.update
        if seat is None or (update.HasField("change") and not update.change.HasField("stage")):
            snapshot.shared_updates[form] = unsent[0], response
        return response

    def _render(self, kind: type[R], unsent: list[TableEntry] | None, sent: Table | None) -> R:
        """Returns an update with the change since `sent` if possible, or else the whole view."""
        response, snapshot, at = kind(), self.snapshot, self._moment()
        update, viewer = response.update, (self.player_id, self._extras)
        if unsent is None:
            update.resync = True
        for entry in unsent or ():
            update.events.extend(entry.events)
        if sent and unsent and views.fits_in_change(sent, snapshot.table):
            self.plays_to_add = views.render_change(update.change, sent, snapshot, *viewer, at)
        else:
            self.plays_to_add = views.render(update.view, snapshot, *viewer, at)
        return response

    def _take_partial(self, kind: type[R]) -> R | None:
        """Returns an update with only events, if they are too many to go with the view."""
        unsent = self._unsent or ()
        if len(unsent) > 1 and sum(one.ByteSize() for one in unsent) > _MAX_EVENT_BYTES_WITH_VIEW:
            self._overflow, self._unsent, self._sent = [*self._overflow, *unsent], [], None
        if not self._overflow:
            return None
        response, size, count = kind(), 0, 0
        response.update.partial = True
        while count < len(self._overflow) and size < _MAX_PARTIAL_BYTES:
            entry = self._overflow[count]
            response.update.events.extend(entry.events)
            size, count = size + entry.ByteSize(), count + 1
        self._overflow = self._overflow[count:]
        return response
