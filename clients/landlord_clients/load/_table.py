"""Three seats that play game after game at one table, and measure what they see."""

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from random import Random
from time import perf_counter

from landlord.v1.game_pb2 import ACTOR_TIMEOUT, Move
from landlord.v1.table_pb2 import TableView, Update
from landlord_clients.load._audit import OUTAGES, Ledger, Made
from landlord_clients.load._choosing import choose
from landlord_clients.load._pace import Pace, Window
from landlord_clients.load._plan import Plan
from landlord_clients.load._tally import Tally
from landlord_clients.sdk import Client, LandlordError, Table

_MAY_HAVE_LANDED = {*OUTAGES, "INTERNAL"}
_CALLS_AT_ONCE_WHILE_FINISHING = 200


@dataclass(slots=True)
class Shared:
    """What the tables of one process have in common."""

    plan: Plan
    window: Window = field(default_factory=Window)
    tally: Tally = field(default_factory=Tally)
    ledgers: dict[str, Ledger] = field(default_factory=dict)
    finishing: asyncio.Semaphore = field(
        default_factory=lambda: asyncio.Semaphore(_CALLS_AT_ONCE_WHILE_FINISHING)
    )
    """Thousands of tables that all hurried at once would overload a server that kept their pace."""


@dataclass(slots=True, eq=False)
class _Flight:
    """A move that is sent, until it is acknowledged and all three seats have seen it."""

    seat: int
    turn: int
    due: float
    sent: float
    unseen_by: set[int]
    seen: float = 0.0
    acknowledged: bool = False


class LoadTable:
    def __init__(self, shared: Shared, players: Sequence[Client], pace: Pace, random: Random):
        self.started = asyncio.Event()
        """Set once the first cards are dealt, or the table has failed."""
        self._shared = shared
        self._players = players
        self._pace = pace
        self._random = random
        self._seats: list[Table] = []
        self._flights: set[_Flight] = set()
        self._last_game = ""
        self._between_games_since = 0.0

    async def seat(self) -> None:
        host, *guests = self._players
        self._seats.append(await host.create_table(self._shared.plan.rules, private=True))
        for guest in guests:
            self._seats.append(await guest.join_table(self._seats[0].view.invite_code))

    async def play(self) -> None:
        """Play until a game ends after the window has closed. Raises `LandlordError`."""
        if not self._seats:
            await self.seat()
        try:
            async with asyncio.TaskGroup() as tasks:
                for table in self._seats:
                    tasks.create_task(self._play_seat(table, tasks))
        except* LandlordError as failures:
            raise failures.exceptions[0] from None

    async def leave(self) -> None:
        seats, self._seats = self._seats, []
        self._flights.clear()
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
            self._see(seat, view)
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
                if self._ends_the_run(view.game_id):
                    return
                tasks.create_task(self._send(table.play_again()))
        raise LandlordError("TABLE_CLOSED", "a table closed")

    def _check_events(self, update: Update, sequence: int, seat: int) -> None:
        tally = self._shared.tally
        if update.resync:
            tally.counts["resyncs"] += 1
            return
        for event in update.events:
            if event.sequence != sequence + 1:
                tally.errors["gap" if event.sequence > sequence else "repeat"] += 1
            sequence = event.sequence
            if seat == 0 and event.moved.actor == ACTOR_TIMEOUT:
                tally.counts["timeouts"] += 1
        if update.view.sequence != sequence:
            tally.errors["gap" if update.view.sequence > sequence else "repeat"] += 1

    def _see(self, seat: int, view: TableView) -> None:
        turn, now = view.turn, perf_counter()
        for flight in [flight for flight in self._flights if seat in flight.unseen_by]:
            if turn > flight.turn or (turn == flight.turn and flight.seat not in view.game.to_act):
                flight.unseen_by.remove(seat)
                flight.seen = now
                self._land(flight)
        if view.my_turn and (since := self._between_games_since):
            self._between_games_since = 0.0
            if since in self._shared.window:
                self._shared.tally.stalled(now - since)

    def _land(self, flight: _Flight) -> None:
        if flight.acknowledged and not flight.unseen_by:
            self._flights.remove(flight)
            if flight.due in self._shared.window:
                self._shared.tally.seen.record(flight.seen - flight.due)
                self._shared.tally.stalled(perf_counter() - flight.sent)

    def _ledger(self, game_id: str) -> Ledger:
        ledgers = self._shared.ledgers
        if game_id not in ledgers:
            ledgers[game_id] = Ledger(self._players[0], self._seats[0].id)
        return ledgers[game_id]

    def _ends_the_run(self, game_id: str) -> bool:
        """The first seat to see a game end decides for all three."""
        ledger = self._ledger(game_id)
        if not ledger.ended:
            ledger.ended = True
            self._shared.tally.counts["games_finished"] += 1
            self._between_games_since = perf_counter()
            if self._shared.window.closed:
                self._last_game = game_id
        return game_id == self._last_game

    async def _move(self, table: Table, view: TableView) -> None:
        plan, window = self._shared.plan, self._shared.window
        ledger = self._ledger(view.game_id)
        if self._random.random() < plan.lapses and perf_counter() in window:
            return
        move, name = choose(view.game, plan.rules, self._random, hurry=window.closed)
        due = await self._pace.wait()
        async with self._shared.finishing if due >= window.end else nullcontext():
            await self._make(table, view.turn, move, Made(view.seat, name), ledger, due)

    async def _make(
        self, table: Table, turn: int, move: Move, made: Made, ledger: Ledger, due: float
    ) -> None:
        shared, window = self._shared, self._shared.window
        flight = _Flight(made.seat, turn, due, perf_counter(), {0, 1, 2})
        self._flights.add(flight)
        ledger.in_doubt += 1
        try:
            receipt = await table.move(move, turn=turn)
        except LandlordError as error:
            self._flights.remove(flight)
            if error.reason in _MAY_HAVE_LANDED:
                raise
            ledger.in_doubt -= 1
            shared.tally.errors[f"move: {error.reason}"] += 1
            return
        ledger.in_doubt -= 1
        ledger.receipts.append((receipt.step_number, made))
        now, tally = perf_counter(), shared.tally
        tally.counts["acknowledged"] += 1
        tally.counts["moves"] += now in window
        if due in window:
            tally.acknowledged.record(now - due)
        flight.acknowledged = True
        self._land(flight)

    async def _send(self, request: Awaitable[None]) -> None:
        try:
            await request
        except LandlordError as error:
            # The game ended, or the next began, while the request was on its way.
            if error.reason not in ("NO_GAME", "GAME_IN_PROGRESS"):
                raise
