"""The operations on tables that the rest of the engine calls."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple, Protocol
from weakref import WeakValueDictionary

from landlord.errors import (
    RefusedError,
    illegal_move,
    invalid,
    limit_reached,
    not_permitted,
    switched_off,
)
from landlord.infrastructure import Infrastructure
from landlord.rules import Choice, Declaration, Hand, IllegalMoveError, Move, Rules
from landlord.rules.refusals import out_of_turn
from landlord.settings import KindOfPlay
from landlord.store import StoreError
from landlord.tables.core import (
    Command,
    Details,
    clocks,
    lifecycle,
    presence,
    seating,
    timeouts,
    turns,
)
from landlord.tables.core.plan import TablePlan
from landlord.tables.core.table import ALL_AIDS, Perks, no_such_table
from landlord.tables.house.advice import Advisor, is_for_points
from landlord.tables.house.moves import House
from landlord.tables.identity import (
    OPERATOR,
    Caller,
    TableId,
    find_table_id,
    house_bot,
    is_watch_code,
    same_code,
    table_id_of,
    table_of_game,
)
from landlord.tables.indexes import TableIndexes
from landlord.tables.records import Records
from landlord.tables.repository import TABLE, CommandResult, TableRepository
from landlord.tables.room_numbers import RoomNumbers
from landlord.tables.snapshot import Snapshot
from landlord.tables.watching import views
from landlord.tables.watching.audiences import Audiences
from landlord.tables.watching.watcher import Watcher
from landlord.v1 import bot_pb2, errors_pb2, game_pb2, play_pb2, table_pb2

MAX_HINTS = 5


class TableRequest(Protocol):
    DESCRIPTOR: Any
    request_id: str
    table_id: str


class Moved(NamedTuple):
    snapshot: Snapshot
    game_id: str
    step_number: int
    is_new: bool


async def _no_perks(_: str) -> Perks:
    return Perks()


class Tables:
    """Any method may raise `StoreError`, or `RefusedError` after changing nothing."""

    def __init__(self, infra: Infrastructure, advisor: Advisor) -> None:
        self._settings = infra.settings
        self._background = infra.background
        self._advisor = advisor
        self._sitting_down: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.repository = TableRepository(infra)
        self.indexes = TableIndexes(infra.store, self.repository)
        self.records = Records(infra, self._remove_name)
        self.audiences = Audiences(infra, self.repository)
        self._room_numbers = RoomNumbers(infra, self.repository)
        self.perks_of: Callable[[str], Awaitable[Perks]] = _no_perks
        """Looks up a player who is sitting down."""
        self._house = House(infra, advisor, self._change)
        self.repository.observers.append(self._house)
        infra.background.start(self.audiences.keep_present(self._renew_presence))
        infra.timers.handle(TABLE, self._on_due)

    async def move(
        self,
        caller: Caller,
        request_id: str,
        table_id: TableId,
        turn: int,
        move: Move | Hand | Declaration,
    ) -> Moved:
        idempotency_key = caller.idempotency_key("move", request_id)
        snapshot, entry, base = await self._change(
            table_id, idempotency_key, turns.move, caller.player_id, turn, move
        )
        if base:
            game_id, number = snapshot.table.game_id, len(snapshot.table.actors)
        elif entry:
            game_id, number = f"{table_id}.{entry.game_suffix}", entry.step_number
        else:
            raise RefusedError(
                errors_pb2.ERROR_REASON_STALE_TURN, "that request was answered too long ago"
            )
        return Moved(snapshot, game_id, number, base is not None)

    async def act(
        self,
        caller: Caller,
        request: TableRequest,
        command: Command[str, *Details],
        *details: *Details,
    ) -> Snapshot:
        """Runs a command for the caller once, however often the request is sent."""
        table_id = find_table_id(request.table_id)
        idempotency_key = caller.idempotency_key(request.DESCRIPTOR.name, request.request_id)
        return (
            await self._change(table_id, idempotency_key, command, caller.player_id, *details)
        ).snapshot

    async def _change(
        self,
        table_id: TableId,
        idempotency_key: bytes,
        command: Command[*Details],
        *details: *Details,
    ) -> CommandResult:
        applied = snapshot, entry, base = await self.repository.change(
            table_id, idempotency_key, command, *details
        )
        if not (base and base.is_playing and snapshot.is_playing):
            await self.indexes.update(base, snapshot, rewrite=not (entry and entry.events))
        return applied

    async def open(self, plan: TablePlan) -> Snapshot:
        """Creates the planned table, or returns it if it exists. No player's limit applies."""
        perks = await asyncio.gather(*(self.perks_of(one.player_id) for one in plan.occupants))
        snapshot = await self.repository.create(replace(plan, perks=perks))
        await self.indexes.update(None, snapshot)
        return snapshot

    async def create(
        self,
        caller: Caller,
        request_id: str,
        rules: Rules,
        private: bool,
        bots: Sequence[int],
        show_hand: bool,
        games: int,
        has_number: bool,
    ) -> Snapshot:
        self.require_allowed("friend_rooms" if private else "public_tables")
        if has_number and not private:
            raise invalid(
                "only a private table can have a room_number", errors_pb2.ERROR_DETAIL_PRIVATE_ONLY
            )
        if len(bots) >= rules.players:
            raise invalid(
                f"a table for {rules.players} players has no room for {len(bots)} bots beside you"
            )
        plan = TablePlan(
            invite_code=caller.new_code("create", request_id),
            occupants=[caller.occupant(), *map(house_bot, bots)],
            rules=rules,
            showing=[0] if show_hand else [],
            private=private,
            aids=ALL_AIDS,
            games=games,
        )
        async with self.within_table_limit(caller.player_id, table_id_of(plan.invite_code)):
            if has_number:
                plan = replace(plan, room_number=await self._room_numbers.reserve(plan.invite_code))
            return await self.open(plan)

    async def join(
        self, caller: Caller, request_id: str, table_id: str, code: str, show_hand: bool
    ) -> Snapshot:
        if is_watch_code(code):
            raise not_permitted(
                "that code is for watching: to take a seat, ask for the invite code",
                errors_pb2.ERROR_DETAIL_WATCH_CODE,
            )
        code = await self._room_numbers.resolve(caller, code)
        found = find_table_id(table_id, code)
        async with self.within_table_limit(caller.player_id, found):
            return await self.sit(
                caller, caller.idempotency_key("join", request_id), found, bool(code), show_hand
            )

    async def sit(
        self,
        caller: Caller,
        idempotency_key: bytes,
        table_id: TableId,
        has_code: bool,
        show_hand: bool,
    ) -> Snapshot:
        """Seats the caller at the table. Call it inside `within_table_limit`."""
        perks = await self.perks_of(caller.player_id)
        snapshot, _, base = await self.repository.change(
            table_id, idempotency_key, seating.join, caller.occupant(), has_code, show_hand, perks
        )
        await self.indexes.update(base, snapshot, rewrite=True)
        return snapshot

    def require_allowed(self, kind: KindOfPlay) -> None:
        if not self._settings.allows(kind):
            name = "the coach" if kind == "coach" else kind.replace("_", " ")
            raise switched_off(f"this server's operator has switched off {name}")

    @asynccontextmanager
    async def within_table_limit(self, player_id: str, table_id: TableId) -> AsyncIterator[None]:
        """Refuses if the player is at their limit of tables, and serialises their joins."""
        limit = self._settings.tables_per_player
        async with self._sitting_down.setdefault(player_id, asyncio.Lock()):
            if await self.indexes.has_reached_limit(player_id, limit):
                snapshot = await self.repository.find(table_id)
                if snapshot is None or player_id not in snapshot.players:
                    raise limit_reached(
                        f"you sit at {limit} tables, which is the limit: leave one first",
                        errors_pb2.ERROR_DETAIL_TOO_MANY_TABLES,
                        limit,
                    )
            yield

    async def hint(
        self,
        caller: Caller,
        table_id: TableId,
        also: Choice | Hand | Declaration | None,
        *,
        explain: bool,
    ) -> play_pb2.GetHintResponse:
        table = (await self.repository.load(table_id)).table
        seat, game = table.require_seat(caller.player_id), table.game
        if not table.terms.aids.hints:
            raise RefusedError(errors_pb2.ERROR_REASON_AIDS_OFF, "this table has no hints")
        if game is None or seat not in game.to_act:
            why = out_of_turn(game.to_act) if game else "the cards have not been dealt yet"
            raise RefusedError(errors_pb2.ERROR_REASON_NOT_YOUR_TURN, str(why))
        level, mode = bot_pb2.BOT_LEVEL_EXPERT, table.terms.mode
        try:
            step = None if also is None else game.apply(seat, also).history[-1]
        except IllegalMoveError as error:
            raise illegal_move(error) from None
        advice = await self._advisor.advise(
            game, seat, level, mode, max_moves=MAX_HINTS, also=step, explain=explain
        )
        return play_pb2.GetHintResponse(
            suggestions=[one.to_proto() for one in advice],
            turn=table.turn.number,
            by_points=advice[0].points is not None and is_for_points(game, mode),
        )

    async def view(
        self, snapshot: Snapshot, caller: Caller, options: table_pb2.ViewOptions | None = None
    ) -> table_pb2.TableView:
        view, extras = table_pb2.TableView(), views.Extras.of(options)
        if omitted := views.render(
            view, snapshot, caller.player_id, extras, self.repository.moment()
        ):
            await views.add_omitted_plays(view.game, omitted)
        return view

    async def find(self, table_id: TableId) -> Snapshot | None:
        """Returns the table, without checking who may see it."""
        return await self.repository.find(table_id)

    async def get(self, player_id: str, table_id: str, code: str) -> Snapshot:
        """Returns the table if this player may see it. A seated player is marked as present."""
        snapshot = await self.repository.load(find_table_id(table_id, code))
        table = snapshot.table
        if player_id in snapshot.players:
            if not presence.renew(table, self.repository.moment(), {player_id}):
                return snapshot
            return await self._renew_presence(snapshot.id, {player_id})
        is_forged = is_watch_code(code) and not same_code(code, table.terms.watch_code)
        has_access = code or player_id == OPERATOR.player_id or table.has_unseated(player_id)
        if is_forged or (table.terms.private and not has_access):
            raise no_such_table()
        if table.withheld:
            raise RefusedError(
                errors_pb2.ERROR_REASON_WITHHELD,
                "this deal cannot be watched until every table has finished it",
            )
        return snapshot

    @asynccontextmanager
    async def watch(
        self, player_id: str, request: table_pb2.WatchRequest
    ) -> AsyncIterator[Watcher]:
        snapshot = await self.get(player_id, request.table_id, request.invite_code)
        limit = self._settings.watchers_per_table
        if player_id not in snapshot.players and self.audiences.count_spectators(snapshot) >= limit:
            raise limit_reached(
                f"the table has {limit} spectators, which is the limit",
                errors_pb2.ERROR_DETAIL_TOO_MANY_SPECTATORS,
                limit,
            )
        since = (at := self.repository.moment()).now
        if presence.record_connection(snapshot.table, at, player_id, since):
            # A store that is full can still be watched.
            with suppress(StoreError):
                await self._try(snapshot.id, presence.record_connection, player_id, since)
        extras = views.Extras.of(request.options)
        watcher = Watcher(player_id, snapshot, extras, request.changes, self.repository.moment)
        del snapshot  # The stream would otherwise keep its first state until it ends.
        try:
            await self.audiences.attach(watcher, request.cursor)
            yield watcher
        finally:
            self.audiences.detach(watcher)
            last = watcher.snapshot
            is_gone = player_id not in self.audiences.connected(last.id)
            if is_gone and presence.record_disconnection(
                last.table, self.repository.moment(), player_id, since
            ):
                self._background.start(
                    self._try(last.id, presence.record_disconnection, player_id, since)
                )

    async def keep_for_review(self, player_id: str, game_id: str) -> None:
        """Keeps the player present at the game's table, if that is still its last game."""
        if table_id := table_of_game(game_id):
            with suppress(StoreError):
                await self._try(table_id, presence.keep_for_review, player_id, game_id)

    async def void(self, table_id: TableId) -> Snapshot:
        """Closes the table and ends its game without a result. A closed table does not change."""
        return (await self._change(table_id, b"", lifecycle.void, game_pb2.ENDING_VOIDED)).snapshot

    async def release(self, game_id: str) -> None:
        """Makes a withheld game public: its record, and its table if that still exists."""
        await self.records.release(game_id)
        if table_id := table_of_game(game_id):
            await self._try(table_id, lifecycle.release)

    async def erase_player(self, player_id: str) -> None:
        """Removes a player who is being deleted, and their name, from every table."""
        for snapshot in await self.indexes.tables_of(player_id):
            await self._try(snapshot.id, seating.erase, player_id)
            await self.repository.remove_name(snapshot.id, player_id)
        for table_id in await self.indexes.former_tables_of(player_id):
            await self._remove_name(table_id, player_id)
            await self.indexes.forget(table_id, [player_id])

    async def _remove_name(self, table_id: TableId, player_id: str) -> None:
        await self._try(table_id, seating.remove_name, player_id)
        await self.repository.remove_name(table_id, player_id)

    async def set_perks(self, player_id: str, perks: Perks) -> None:
        for snapshot in await self.indexes.tables_of(player_id):
            await self._try(snapshot.id, seating.set_perks, player_id, perks)

    async def expel(self, player_id: str) -> None:
        """Removes a banned player from every table."""
        for snapshot in await self.indexes.tables_of(player_id):
            await self.leave_for_player(snapshot.id, player_id, permanently=True)

    async def leave_for_player(
        self, table_id: TableId, player_id: str, *, permanently: bool
    ) -> None:
        """Makes the player leave the table, if it exists and they sit at it."""
        await self._try(table_id, seating.bar if permanently else seating.leave, player_id)

    async def _try(self, table_id: TableId, command: Command[*Details], *details: *Details) -> None:
        with suppress(RefusedError):
            await self._change(table_id, b"", command, *details)

    async def _renew_presence(self, table_id: TableId, player_ids: set[str]) -> Snapshot:
        return (await self._change(table_id, b"", presence.renew, player_ids)).snapshot

    async def _on_due(self, table_id: str) -> None:
        """Handles the table's timer: a house bot's move, a deadline, or its deletion."""
        snapshot, at = await self.repository.find(TableId(table_id)), self.repository.moment()
        if snapshot is None:
            return
        self._house.play(snapshot)
        if snapshot.is_closed and clocks.expiry(snapshot.table, at) <= at.now:
            # Deleting the table frees its purses, so the result must reach the feed first.
            await self.records.settle(snapshot.table.game_id)
            await self.indexes.remove(snapshot)
            await self.repository.delete(snapshot)
        else:
            await self._try(snapshot.id, timeouts.on_due, self.audiences.connected(snapshot.id))
