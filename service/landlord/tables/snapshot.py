"""One committed state of a table."""

from landlord.formats import parse_stored
from landlord.formats.v1.table_pb2 import StoredTable
from landlord.rules import SEATS, Game, Rules, Seat, View
from landlord.store import Document
from landlord.tables import games
from landlord.tables.identity import TableId
from landlord.v1 import convert, table_pb2


class Snapshot:
    """A table with all its secrets. It is shared, so nothing may change it."""

    __slots__ = ("document", "game", "id", "players", "public", "rules", "shared_view", "stored")

    def __init__(
        self,
        document: Document,
        stored: StoredTable,
        rules: Rules,
        game: Game | None,
        public: View | None = None,
        players: tuple[str, ...] = (),
    ) -> None:
        self.document = document
        self.stored = stored
        self.rules = rules
        self.game = game
        self.id = TableId(stored.table.table_id)
        self.public = public or (game.view(None) if game else None)
        """What a spectator can see of the game."""
        self.players = players or player_ids(stored)
        self.shared_view: table_pb2.TableView | None = None
        """Kept here by `views`, which makes it once for all watchers."""

    @classmethod
    def read(cls, document: Document, earlier: "Snapshot | None") -> "Snapshot":
        """Parse a document, replaying only the moves that `earlier` has not had."""
        if earlier and earlier.document.commit_id == document.commit_id:
            return earlier
        stored = parse_stored(StoredTable, document.body)
        rules = convert.rules_from_proto(stored.table.rules)
        if not stored.HasField("game"):
            return cls(document, stored, rules, None)
        if earlier and earlier.game and not earlier.game.is_over and not stored.game.ending:
            known = earlier.stored.game
            if known.game_id == stored.game.game_id and stored.game.moves.startswith(known.moves):
                game = games.replay(stored.game, earlier.game, len(known.moves))
                return cls(document, stored, rules, game)
        game = games.replay(stored.game, games.opening(stored.game, rules))
        return cls(document, stored, rules, game)

    @property
    def is_closed(self) -> bool:
        return self.stored.table.status == table_pb2.TABLE_STATUS_CLOSED

    def seat_of(self, player_id: str) -> Seat | None:
        return SEATS[self.players.index(player_id)] if player_id in self.players else None


def player_ids(stored: StoredTable) -> tuple[str, ...]:
    """By seat; empty for a house bot and for a seat that nobody has."""
    return tuple([seat.occupant.player_id for seat in stored.table.seats])
