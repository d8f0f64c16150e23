"""Makes the moves of house bots, of seats on autoplay and of players who are away."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from math import inf

from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import TableEntry
from landlord.infrastructure import Infrastructure
from landlord.rules import Game, Move, Seat
from landlord.tables.core import clocks, turns
from landlord.tables.core.table import Table
from landlord.tables.house.advice import Advisor
from landlord.tables.identity import TableId
from landlord.tables.snapshot import Snapshot
from landlord.v1 import bot_pb2, table_pb2

log = logging.getLogger(__name__)

_THINKING_SHARE = 0.8
"""The share of the house delay that a bot may think for, so that its move is never late."""
_WARNING_INTERVAL_MS = 10_000


class House:
    """Plays house bots' turns. If a move is not committed, the table's timer starts it again."""

    def __init__(
        self, infra: Infrastructure, advisor: Advisor, change: Callable[..., Awaitable[object]]
    ) -> None:
        self._change = change
        self._advisor = advisor
        self._delay = infra.settings.house_delay
        self._clock = infra.clock
        self._background = infra.background
        self._thinking: set[tuple[TableId, int, Seat]] = set()
        self._warned_at = 0

    def on_commit(self, base: Snapshot | None, snapshot: Snapshot, entry: TableEntry) -> None:
        if not snapshot.table.turn.stalled_at:
            self.play(snapshot)

    def play(self, snapshot: Snapshot) -> None:
        """Starts any house bot's move that is pending, unless this replica already has."""
        table = snapshot.table
        if not (table.turn.house_moves_at and table.game):
            return
        for seat in clocks.house_seats(table):
            if (decision := (snapshot.id, table.turn.number, seat)) not in self._thinking:
                self._thinking.add(decision)
                self._background.start(self._move(snapshot.id, table, table.game, seat))

    async def _move(self, table_id: TableId, table: Table, game: Game, seat: Seat) -> None:
        turn = table.turn
        try:
            move = await self._think(table, game, seat)
            await asyncio.sleep(max(turn.house_moves_at - self._clock(), 0) / 1000)
            # The table may have been deleted meanwhile.
            with suppress(RefusedError):
                await self._change(table_id, b"", turns.house_move, game, turn.number, seat, move)
        finally:
            self._thinking.discard((table_id, turn.number, seat))

    async def _think(self, table: Table, game: Game, seat: Seat) -> Move | None:
        # A quick move would normally reveal that there was no choice, but a puzzle is face up.
        if table.terms.mode == table_pb2.MODE_PUZZLE and len(moves := game.legal_moves()) == 1:
            return moves[0]
        turn, counts = table.turn, table.terms.counts
        clock = (turn.deadline - turn.started_at) / 1000 if turn.deadline else inf
        seconds = min(self._delay, clock) * _THINKING_SHARE
        try:
            level, mode = _level(table, seat), table.terms.mode
            has_players = any(state.player_id for state in table.seats)
            return await self._advisor.move(
                game, seat, level, mode, seconds, exact_level=counts, has_players=has_players
            )
        except RefusedError as error:
            if self._clock() - self._warned_at > _WARNING_INTERVAL_MS:
                self._warned_at = self._clock()
                log.warning("a house bot failed, so its game waits or times out: %s", error)
            return None


def _level(table: Table, seat: Seat) -> bot_pb2.BotLevel.ValueType:
    """Returns the seat's bot level. Where results count, leaving must not earn a good stand-in."""
    stand_in = bot_pb2.BOT_LEVEL_NOVICE if table.terms.counts else bot_pb2.BOT_LEVEL_SKILLED
    return table.seats[seat].house_level or stand_in
