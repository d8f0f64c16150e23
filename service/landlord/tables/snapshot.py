"""One committed state of a table."""

from dataclasses import dataclass
from typing import NamedTuple

from landlord.formats import parse_stored
from landlord.formats.v1.table_pb2 import StoredTable
from landlord.rules import SEATS, Game, Rules, Seat, Step
from landlord.store import Document
from landlord.tables import games
from landlord.tables.identity import TableId
from landlord.v1 import convert, table_pb2


class SharedParts(NamedTuple):
    """The fields of a `TableView` that are written once for everyone who gets them."""

    table: bytes
    game: bytes
    invitation: bytes


@dataclass(slots=True, eq=False, repr=False)
class Snapshot:
    """A table with all its secrets. It is shared, so nothing may change it."""

    id: TableId
    document: Document
    stored: StoredTable
    rules: Rules
    game: Game | None
    players: tuple[str, ...]
    """Ids by seat; empty for a house bot and for a seat that nobody has."""
    written_history: tuple[tuple[Step, ...], bytes] = ((), b"")
    shared: SharedParts | None = None
    """`views` keeps its work in these last two. The history is handed on to the next snapshot."""

    @classmethod
    def read(cls, document: Document, earlier: "Snapshot | None") -> "Snapshot":
        """Parse a document, replaying only the moves that `earlier` has not had."""
        if earlier and earlier.document.commit_id == document.commit_id:
            return earlier
        stored = parse_stored(StoredTable, document.body)
        table_id, played = TableId(stored.table.table_id), stored.game
        if earlier and earlier.game and earlier.game.to_act and not played.ending:
            known = earlier.stored.game
            if known.game_id == played.game_id and played.moves.startswith(known.moves):
                later = games.replay(played, earlier.game, len(known.moves))
                rules, players = earlier.rules, earlier.players
                return cls(
                    table_id, document, stored, rules, later, players, earlier.written_history
                )
        rules = convert.rules_from_proto(stored.table.rules)
        game = games.replay(played, games.opening(played, rules)) if played.game_id else None
        return cls(table_id, document, stored, rules, game, player_ids(stored))

    @property
    def version(self) -> int:
        return self.document.version

    @property
    def is_playing(self) -> bool:
        return self.game is not None and not self.game.is_over

    @property
    def is_closed(self) -> bool:
        return not self.is_playing and self.stored.table.status == table_pb2.TABLE_STATUS_CLOSED

    def seat_of(self, player_id: str) -> Seat | None:
        return SEATS[self.players.index(player_id)] if player_id in self.players else None


def player_ids(stored: StoredTable) -> tuple[str, ...]:
    return tuple([seat.occupant.player_id for seat in stored.table.seats])
