"""The next state of a table, while a change is being worked out."""

from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import StoredRecord, StoredTable, TableEntry
from landlord.rules import Game, Rules, Seat, View
from landlord.settings import Settings
from landlord.tables.identity import no_such_table
from landlord.tables.snapshot import Snapshot, player_ids
from landlord.v1 import errors_pb2, table_pb2


class Draft:
    """A private copy to edit. A refusal throws it away, so nothing is ever half applied."""

    __slots__ = (
        "entry",
        "game",
        "now",
        "players",
        "public",
        "record",
        "rules",
        "settings",
        "stored",
    )

    def __init__(self, stored: StoredTable, rules: Rules, settings: Settings, now: int) -> None:
        self.stored = stored
        self.rules = rules
        self.settings = settings
        self.now = now
        self.game: Game | None = None
        self.public: View | None = None
        self.players: tuple[str, ...] = ("", "", "")
        self.entry = TableEntry()
        self.record: StoredRecord | None = None

    @classmethod
    def of(cls, snapshot: Snapshot, settings: Settings, now: int) -> "Draft":
        stored = StoredTable()
        stored.CopyFrom(snapshot.stored)
        draft = cls(stored, snapshot.rules, settings, now)
        draft.game, draft.public, draft.players = snapshot.game, snapshot.public, snapshot.players
        return draft

    @property
    def is_playing(self) -> bool:
        return self.game is not None and not self.game.is_over

    def set_game(self, game: Game) -> View:
        """Returns the spectator's view, from which all events about the game are made."""
        self.game, self.public = game, game.view(None)
        return self.public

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
