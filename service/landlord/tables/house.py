"""Making the moves of house seats, of seats on autoplay and of players who are away."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from math import inf

from landlord.background import Background
from landlord.clock import Clock
from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import StoredTable, TableEntry
from landlord.rules import Game, Move, Seat
from landlord.settings import Settings
from landlord.tables import clocks, turns
from landlord.tables.advice import Advisor
from landlord.tables.identity import TableId
from landlord.tables.ledger import Applied, Edit
from landlord.tables.snapshot import Snapshot
from landlord.v1 import bot_pb2, table_pb2

log = logging.getLogger(__name__)

_THINKING_SHARE = 0.8
"""Of the house's delay. A bot that thought for longer would show that it had a choice."""
_WARNING_MS = 10_000
_PUZZLE_PATIENCE_MS = 120_000
"""A timeout move would spoil a puzzle, so its due time brings the move back for this long."""


class House:
    def __init__(
        self,
        change: Callable[[TableId, Edit], Awaitable[Applied]],
        advisor: Advisor,
        settings: Settings,
        clock: Clock,
        background: Background,
    ) -> None:
        self._change = change
        self._advisor = advisor
        self._delay = settings.house_delay
        self._clock = clock
        self._background = background
        self._thinking: set[tuple[TableId, int, Seat]] = set()
        self._warned_at = 0

    def committed(self, base: Snapshot | None, snapshot: Snapshot, entry: TableEntry) -> None:
        self.play(snapshot)

    def in_doubt(self, table_id: TableId) -> None:
        """Nothing to do: the table's due time brings it back if a house move is pending."""

    def play(self, snapshot: Snapshot) -> None:
        """Start on the house's pending moves, unless this replica already has."""
        if not (snapshot.stored.house_moves_at and snapshot.game):
            return
        for seat in clocks.house_seats(snapshot.stored, snapshot.game):
            if (decision := (snapshot.id, snapshot.stored.turn, seat)) not in self._thinking:
                self._thinking.add(decision)
                self._background.start(self._move(snapshot, snapshot.game, seat))

    async def _move(self, snapshot: Snapshot, game: Game, seat: Seat) -> None:
        turn = snapshot.stored.turn
        try:
            move = await self._think(snapshot.stored, game, seat)
            late = self._clock() - snapshot.stored.house_moves_at
            if move is None and game.view(None).open_hands and late < _PUZZLE_PATIENCE_MS:
                return
            await asyncio.sleep(max(-late, 0) / 1000)
            # The table may have been deleted meanwhile.
            with suppress(RefusedError):
                await self._change(
                    snapshot.id, lambda draft: turns.house_move(draft, game, turn, seat, move)
                )
        finally:
            self._thinking.discard((snapshot.id, turn, seat))

    async def _think(self, stored: StoredTable, game: Game, seat: Seat) -> Move | None:
        # With hidden hands even a forced move is asked for, or slow bots would make it a tell.
        if game.view(None).open_hands and len(moves := game.legal_moves()) == 1:
            return moves[0]
        clock = (stored.deadline - stored.turn_started_at) / 1000 if stored.deadline else inf
        seconds = min(self._delay, clock) * _THINKING_SHARE
        level = _level(stored.table, seat)
        try:
            advice = await self._advisor.rank(game, seat, level, max_moves=1, seconds=seconds)
        except RefusedError as error:
            if self._clock() - self._warned_at > _WARNING_MS:
                self._warned_at = self._clock()
                log.warning("house seats are making timeout moves: %s", error)
            return None
        return advice[0].move


def _level(table: table_pb2.Table, seat: Seat) -> bot_pb2.BotLevel.ValueType:
    """Where results count, a stand-in must be no better than playing oneself."""
    leisure = table.mode == table_pb2.MODE_LEISURE
    stand_in = bot_pb2.BOT_LEVEL_SKILLED if leisure else bot_pb2.BOT_LEVEL_NOVICE
    return table.seats[seat].occupant.house_level or stand_in
