"""Runs a table with `tables/core` alone, and no store, for property tests."""

from unittest.mock import patch

from landlord.settings import Settings
from landlord.store import Document
from landlord.tables import ALL_AIDS, Snapshot, TablePlan, core, games
from landlord.tables.core import lifecycle, turns
from landlord.tables.core.table import Moment
from landlord.tables.snapshot import to_stored
from landlord.tables.watching.views import Extras
from landlord.tables.watching.watcher import Watcher
from landlord.v1 import table_pb2

PLAYERS = ("ann", "bo", "cy", "di")
EVERYTHING = Extras(legal_plays=True, unseen=True)
_SETTINGS = Settings(nonce_time=0)


class TableDriver:
    def __init__(self, game, **plan):
        self.now, self.snapshot, self._watchers = 1_800_000_000_000, None, []
        self.players = PLAYERS[: game.rules.players]
        occupants = [table_pb2.Occupant(player_id=name) for name in self.players]
        plan = TablePlan(
            invite_code="CODE",
            occupants=occupants,
            rules=game.rules,
            private=True,
            aids=ALL_AIDS,
            **plan,
        )
        empty = lifecycle.empty_table("table", "WATCH", plan, self.moment())
        with patch.object(games, "opening", lambda *_: game):
            self._commit(core.run_command(empty, self.moment(), lifecycle.seat_as_planned, plan))

    def moment(self):
        return Moment(self.now, 0, 0, 0, _SETTINGS, bytes)

    def watch(self, player_id, changes):
        self._watchers.append(Watcher(player_id, self.snapshot, EVERYTHING, changes, self.moment))
        return self._watchers[-1]

    def read(self, watcher):
        return watcher.take(table_pb2.WatchResponse).update

    def try_move(self, player_id, move):
        table = self.snapshot.table
        return core.run_command(
            table, self.moment(), turns.move, player_id, table.turn.number, move
        )

    def move(self, step):
        self.now += 1234
        self._commit(self.try_move(PLAYERS[step.seat], step.exactly))

    def run(self, command, *details):
        self._commit(core.run_command(self.snapshot.table, self.moment(), command, *details))

    def _commit(self, step):
        stored = to_stored(step.table, self.snapshot)
        version = self.snapshot.document.version + 1 if self.snapshot else 1
        document = Document(version, b"%8d" % version, stored.SerializeToString())
        self.snapshot = Snapshot(step.table, stored, document)
        for watcher in self._watchers:
            watcher.advance(self.snapshot, [step.entry])
