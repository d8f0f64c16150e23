"""Plays game after game with a client in each seat of one table, and measures their latency."""

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from random import Random
from time import perf_counter

from landlord.v1.game_pb2 import ACTOR_TIMEOUT, Move
from landlord.v1.table_pb2 import TableView, Update
from landlord_clients.load._audit import OUTAGES, GameReceipts, SeatMove
from landlord_clients.load._move_choice import choose_move
from landlord_clients.load._pacer import MeasuredPeriod, Pacer
from landlord_clients.load._plan import Plan
from landlord_clients.load._stats import LoadStats
from landlord_clients.sdk import Client, LandlordError, Table

_MAY_HAVE_APPLIED = {*OUTAGES, "INTERNAL"}
"""After an error with one of these reasons, the server may or may not have applied the move."""
_MAX_FINISHING_CALLS = 200


@dataclass(slots=True)
class WorkerState:
    """The state that all the tables of one process share."""

    plan: Plan
    period: MeasuredPeriod = field(default_factory=MeasuredPeriod)
    stats: LoadStats = field(default_factory=LoadStats)
    games: dict[str, GameReceipts] = field(default_factory=dict)
    finishing: asyncio.Semaphore = field(
        default_factory=lambda: asyncio.Semaphore(_MAX_FINISHING_CALLS)
    )
    """Limits concurrent calls after the measurement ends.

    Moves are no longer paced then, so thousands of tables could overload the server.
    """


@dataclass(slots=True, eq=False)
class _PendingMove:
    """A sent move. It is kept until it is acknowledged and every seat has seen it."""

    seat: int
    turn: int
    due: float
    sent: float
    unseen_by: set[int]
    seen: float = 0.0
    acknowledged: bool = False


class LoadTable:
    def __init__(
        self, shared: WorkerState, players: Sequence[Client], pacer: Pacer, random: Random
    ):
        self.started = asyncio.Event()
        """Set once the first cards are dealt, or the table has failed."""
        self._shared = shared
        self._players = players
        self._pacer = pacer
        self._random = random
        self._seats: list[Table] = []
        self._pending_moves: set[_PendingMove] = set()
        self._final_game_id = ""
        self._between_games_since = 0.0

    async def seat(self) -> None:
        host, *guests = self._players
        self._seats.append(await host.create_table(self._shared.plan.rules, private=True))
        for guest in guests:
            self._seats.append(await guest.join_table(self._seats[0].view.invite_code))

    async def play(self) -> None:
        """Plays games until one ends after the measurement is over. Raises `LandlordError`."""
        if not self._seats:
            await self.seat()
        try:
            async with asyncio.TaskGroup() as tasks:
                for table in self._seats:
                    tasks.create_task(self._play_seat(table, tasks))
        except ExceptionGroup as failures:
            # Not `except*`, which before Python 3.11.4 wraps what it raises in another group.
            raise failures.exceptions[0] from None

    async def leave(self) -> None:
        seats, self._seats = self._seats, []
        self._pending_moves.clear()
        self.started.set()
        for table in seats:
            await table.close()
        with suppress(LandlordError):
            for table in seats:
                async with self._shared.finishing:
                    await table.leave()

    async def _play_seat(self, table: Table, tasks: asyncio.TaskGroup) -> None:
        seat, sequence = table.view.seat, table.view.sequence
        answered: tuple[str, int] | None = None
        returning = False
        async for update in table:
            view = update.view
            self._check_events(update, sequence, seat)
            sequence = view.sequence
            self._mark_seen(seat, view)
            if not view.HasField("seat"):
                raise LandlordError("NOT_SEATED", "a seat was lost by timing out")
            if update.resync:
                answered, returning = None, False
            away = view.table.seats[seat].away
            if away and not returning:
                tasks.create_task(self._send(table.set_autoplay(False)))
            returning = away
            if view.my_turn and answered != (answered := (view.game_id, view.turn)):
                self.started.set()
                tasks.create_task(self._move(table, view))
            elif view.ending and answered != (answered := (view.game_id, -1)):
                if self._record_game_end(view.game_id):
                    return
                tasks.create_task(self._send(table.play_again()))
        raise LandlordError("TABLE_CLOSED", "a table closed")

    def _check_events(self, update: Update, sequence: int, seat: int) -> None:
        """Counts resyncs, timeouts, and gaps or repeats in the events' sequence numbers."""
        stats = self._shared.stats
        if update.resync:
            stats.counts["resyncs"] += 1
            return
        for event in update.events:
            if event.sequence != sequence + 1:
                stats.errors["gap" if event.sequence > sequence else "repeat"] += 1
            sequence = event.sequence
            if seat == 0 and event.moved.actor == ACTOR_TIMEOUT:
                stats.counts["timeouts"] += 1
        if update.view.sequence != sequence:
            stats.errors["gap" if update.view.sequence > sequence else "repeat"] += 1

    def _mark_seen(self, seat: int, view: TableView) -> None:
        turn, now = view.turn, perf_counter()
        for pending in [pending for pending in self._pending_moves if seat in pending.unseen_by]:
            if turn > pending.turn or (
                turn == pending.turn and pending.seat not in view.game.to_act
            ):
                pending.unseen_by.remove(seat)
                pending.seen = now
                self._record_if_complete(pending)
        if view.my_turn and (since := self._between_games_since):
            self._between_games_since = 0.0
            if since in self._shared.period:
                self._shared.stats.record_stall(now - since)

    def _record_if_complete(self, pending: _PendingMove) -> None:
        if pending.acknowledged and not pending.unseen_by:
            self._pending_moves.remove(pending)
            if pending.due in self._shared.period:
                self._shared.stats.seen.record(pending.seen - pending.due)
                self._shared.stats.record_stall(perf_counter() - pending.sent)

    def _receipts_of(self, game_id: str) -> GameReceipts:
        games = self._shared.games
        if game_id not in games:
            games[game_id] = GameReceipts(self._players[0], self._seats[0].id)
        return games[game_id]

    def _record_game_end(self, game_id: str) -> bool:
        """Counts a finished game once, and returns whether it is this table's last game.

        The first seat that sees the game end decides that for every seat.
        """
        game = self._receipts_of(game_id)
        if not game.ended:
            game.ended = True
            self._shared.stats.counts["games_finished"] += 1
            self._between_games_since = perf_counter()
            if self._shared.period.closed:
                self._final_game_id = game_id
        return game_id == self._final_game_id

    async def _move(self, table: Table, view: TableView) -> None:
        plan, period = self._shared.plan, self._shared.period
        game = self._receipts_of(view.game_id)
        if self._random.random() < plan.lapses and perf_counter() in period:
            return
        move, name = choose_move(view.game, plan.rules, self._random, hurry=period.closed)
        due = await self._pacer.wait()
        async with self._shared.finishing if due >= period.end else nullcontext():
            await self._send_move(table, view.turn, move, SeatMove(view.seat, name), game, due)

    async def _send_move(
        self,
        table: Table,
        turn: int,
        move: Move,
        seat_move: SeatMove,
        game: GameReceipts,
        due: float,
    ) -> None:
        shared, period = self._shared, self._shared.period
        pending = _PendingMove(
            seat_move.seat, turn, due, perf_counter(), {*shared.plan.rules.layout.seats}
        )
        self._pending_moves.add(pending)
        game.unanswered += 1
        try:
            receipt = await table.move(move, turn=turn)
        except LandlordError as error:
            self._pending_moves.remove(pending)
            if error.reason in _MAY_HAVE_APPLIED:
                raise
            game.unanswered -= 1
            shared.stats.errors[f"move: {error.reason}"] += 1
            return
        game.unanswered -= 1
        game.receipts.append((receipt.step_number, seat_move))
        now, stats = perf_counter(), shared.stats
        stats.counts["acknowledged"] += 1
        stats.counts["moves"] += now in period
        if due in period:
            stats.acknowledged.record(now - due)
        pending.acknowledged = True
        self._record_if_complete(pending)

    async def _send(self, request: Awaitable[None]) -> None:
        try:
            await request
        except LandlordError as error:
            # These two errors are harmless: the game ended, or the next game began, before the
            # request arrived.
            if error.reason not in ("NO_GAME", "GAME_IN_PROGRESS"):
                raise
