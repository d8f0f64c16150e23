"""The next state of a table, while a change is being worked out."""

from dataclasses import dataclass, field

from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import StoredRecord, StoredTable, TableEntry
from landlord.rules import Game, Rules, Seat
from landlord.settings import Settings
from landlord.tables.identity import no_such_table
from landlord.tables.snapshot import Snapshot, player_ids
from landlord.v1 import errors_pb2, table_pb2


@dataclass(slots=True, eq=False, repr=False)
class Draft:
    """A private copy to edit. A refusal throws it away, so nothing is ever half applied."""

    stored: StoredTable
    rules: Rules
    settings: Settings
    now: int
    game: Game | None = None
    players: tuple[str, ...] = ("", "", "")
    entry: TableEntry = field(default_factory=TableEntry)
    record: StoredRecord | None = None

    @classmethod
    def of(cls, snapshot: Snapshot, settings: Settings, now: int) -> "Draft":
        stored = StoredTable.FromString(snapshot.document.body)
        return cls(stored, snapshot.rules, settings, now, snapshot.game, snapshot.players)

    @property
    def is_playing(self) -> bool:
        return self.game is not None and not self.game.is_over

    def add_event(self) -> table_pb2.Event:
        self.stored.sequence += 1
        return self.entry.events.add(sequence=self.stored.sequence)

    def seat_changed(self, seat: int) -> None:
        self.players = player_ids(self.stored)
        changed = self.add_event().seat_changed
        changed.seat = seat
        changed.state.CopyFrom(self.stored.table.seats[seat])

    def seat_of(self, player_id: str) -> Seat:
        return require_seat(self.stored, self.players, player_id)

    def require_open(self) -> None:
        if self.stored.table.status == table_pb2.TABLE_STATUS_CLOSED:
            raise RefusedError(errors_pb2.ERROR_REASON_TABLE_CLOSED, "the table has closed")


def require_seat(stored: StoredTable, players: tuple[str, ...], player_id: str) -> Seat:
    if player_id in players:
        return Seat(players.index(player_id))
    if stored.table.private:
        raise no_such_table()
    raise RefusedError(errors_pb2.ERROR_REASON_NOT_SEATED, "you have no seat at this table")
