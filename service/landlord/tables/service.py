"""Everything that can be done to a table, for the layers above."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple, Protocol, TypeVarTuple
from weakref import WeakValueDictionary

from landlord.background import Background
from landlord.clock import Clock
from landlord.errors import RefusedError, invalid
from landlord.rules import Choice, Hand, Rules
from landlord.rules.refusals import out_of_turn
from landlord.settings import Settings
from landlord.store import Store
from landlord.tables import clocks, lifecycle, seating, turns
from landlord.tables.advice import Advice, Advisor
from landlord.tables.draft import Draft, require_seat
from landlord.tables.house import House
from landlord.tables.identity import (
    Caller,
    TableId,
    find_table_id,
    house_bot,
    invite_code,
    no_such_table,
    table_id_of,
    table_of_game,
)
from landlord.tables.ledger import TABLE, Applied, Edit, Ledger
from landlord.tables.listing import Listing
from landlord.tables.plan import TablePlan
from landlord.tables.records import Records
from landlord.tables.snapshot import Snapshot
from landlord.tables.views import Extras, render_view
from landlord.tables.watcher import Watcher
from landlord.tables.watching import Watching
from landlord.timers import Timers
from landlord.v1 import bot_pb2, errors_pb2, game_pb2, play_pb2, table_pb2

HINTS = 5

Details = TypeVarTuple("Details")


class TableRequest(Protocol):
    DESCRIPTOR: Any
    request_id: str
    table_id: str


class Moved(NamedTuple):
    snapshot: Snapshot
    receipt: play_pb2.Receipt
    repeated: bool


class Tables:
    """Every method may raise `RefusedError`, and then has changed nothing, or `StoreError`."""

    def __init__(
        self,
        store: Store,
        settings: Settings,
        clock: Clock,
        timers: Timers,
        advisor: Advisor,
        background: Background,
    ) -> None:
        self._settings = settings
        self._clock = clock
        self._timers = timers
        self._advisor = advisor
        self._sitting_down: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.ledger = Ledger(store, settings, clock)
        self.listing = Listing(store, self.ledger)
        self.records = Records(store, settings, clock, timers)
        self.watching = Watching(store, self.ledger, clock, background)
        self._house = House(self._change, advisor, settings, clock, background)
        self.ledger.observers += [self.watching, self._house]
        timers.handle(TABLE, self._attend)

    def view(
        self, snapshot: Snapshot, caller: Caller, options: table_pb2.ViewOptions | None = None
    ) -> table_pb2.TableView:
        view = render_view(snapshot, caller.player_id, _extras(options), self._clock())
        return table_pb2.TableView.FromString(view)

    async def open(self, plan: TablePlan) -> Snapshot:
        """Make the planned table, or return it if it exists. No player's limit applies."""
        snapshot = await self.ledger.create(
            lifecycle.new_table(plan, self._settings, self._clock())
        )
        await self.listing.follow(None, snapshot)
        return snapshot

    async def create(
        self, caller: Caller, request_id: str, rules: Rules, private: bool, bots: Sequence[int]
    ) -> Snapshot:
        if not self._settings.player_tables:
            raise RefusedError(
                errors_pb2.ERROR_REASON_SWITCHED_OFF, "players may not make tables on this server"
            )
        if len(bots) > 2:
            raise invalid(f"a table has room for two bots beside you, not {len(bots)}")
        purpose = caller.receipt("create", request_id) or secrets.token_bytes(16)
        plan = TablePlan(
            invite_code=invite_code(caller.secret, purpose),
            occupants=[caller.occupant(), *map(house_bot, bots)],
            rules=rules,
            private=private,
            aids=True,
        )
        async with self.room_for(caller.player_id, table_id_of(plan.invite_code)):
            return await self.open(plan)

    async def join(
        self, caller: Caller, request_id: str, table_id: TableId, has_code: bool
    ) -> Snapshot:
        async with self.room_for(caller.player_id, table_id):
            applied = await self.ledger.change(
                table_id,
                lambda draft: seating.join(draft, caller.occupant(), has_code),
                caller.receipt("join", request_id),
            )
            await self.listing.follow(applied.base, applied.snapshot, afresh=True)
        return applied.snapshot

    @asynccontextmanager
    async def room_for(self, player_id: str, table_id: TableId) -> AsyncIterator[None]:
        """Refuse if sitting down at this table would put the player at too many."""
        limit = self._settings.tables_per_player
        async with self._sitting_down.setdefault(player_id, asyncio.Lock()):
            if await self.listing.sits_at_as_many_as(player_id, limit):
                snapshot = await self.ledger.find(table_id)
                if snapshot is None or player_id not in snapshot.players:
                    raise RefusedError(
                        errors_pb2.ERROR_REASON_LIMIT_REACHED,
                        f"you sit at {limit} tables, which is the limit: leave one first",
                    )
            yield

    async def act(
        self,
        caller: Caller,
        request: TableRequest,
        action: Callable[[Draft, str, *Details], bool | None],
        *details: *Details,
    ) -> Snapshot:
        """Do `action` for the caller once, however often the request is sent."""
        applied = await self._change(
            find_table_id(request.table_id),
            lambda draft: action(draft, caller.player_id, *details),
            caller.receipt(request.DESCRIPTOR.name, request.request_id),
        )
        return applied.snapshot

    async def move(
        self, caller: Caller, request_id: str, table_id: TableId, turn: int, move: Choice | Hand
    ) -> Moved:
        snapshot, entry, base = await self._change(
            table_id,
            lambda draft: turns.player_move(draft, caller.player_id, turn, move),
            caller.receipt("move", request_id),
        )
        if entry is None:
            raise RefusedError(
                errors_pb2.ERROR_REASON_STALE_TURN, "that request was answered too long ago"
            )
        game_id = f"{table_id}.{entry.game_suffix}"
        receipt = play_pb2.Receipt(game_id=game_id, step_number=entry.step_number)
        return Moved(snapshot, receipt, repeated=base is None)

    async def hint(self, caller: Caller, table_id: TableId) -> tuple[list[Advice], int]:
        """The best moves, and the turn that they answer."""
        snapshot = await self.ledger.load(table_id)
        seat = require_seat(snapshot.stored, snapshot.players, caller.player_id)
        game = snapshot.game
        if not snapshot.stored.table.aids:
            raise RefusedError(errors_pb2.ERROR_REASON_AIDS_OFF, "this table has no hints")
        if game is None or seat not in game.to_act:
            why = out_of_turn(game.to_act) if game else "the cards have not been dealt yet"
            raise RefusedError(errors_pb2.ERROR_REASON_NOT_YOUR_TURN, str(why))
        advice = await self._advisor.rank(
            game, seat, bot_pb2.BOT_LEVEL_EXPERT, max_moves=HINTS, win_chances=True
        )
        return advice, snapshot.stored.turn

    async def look(self, player_id: str, table_id: TableId, has_code: bool) -> Snapshot:
        """The table now, if this player may see it."""
        snapshot = await self.ledger.load(table_id)
        if player_id not in snapshot.players:
            if snapshot.stored.table.private and not has_code:
                raise no_such_table()
            if snapshot.stored.withheld:
                raise RefusedError(
                    errors_pb2.ERROR_REASON_WITHHELD,
                    "this deal cannot be watched until every table has finished it",
                )
        return snapshot

    @asynccontextmanager
    async def watch(
        self, player_id: str, table_id: TableId, request: table_pb2.WatchRequest
    ) -> AsyncIterator[Watcher]:
        snapshot = await self.look(player_id, table_id, bool(request.invite_code))
        limit = self._settings.watchers_per_table
        if player_id not in snapshot.players and self.watching.spectators(snapshot) >= limit:
            raise RefusedError(
                errors_pb2.ERROR_REASON_LIMIT_REACHED,
                f"the table has {limit} spectators, which is the limit",
            )
        watcher = Watcher(player_id, snapshot, _extras(request.options), self._clock)
        try:
            await self.watching.attach(watcher, request.cursor)
            yield watcher
        finally:
            self.watching.detach(watcher)

    async def void(self, table_id: TableId) -> Snapshot:
        """Close the table, ending its game without a result. A closed table stays as it is."""
        ending = game_pb2.ENDING_VOIDED
        return (await self._change(table_id, lambda d: lifecycle.void(d, ending))).snapshot

    async def release(self, game_id: str) -> None:
        """Open a withheld game that has ended: its record, and its table if that still stands."""
        await self.records.release(game_id)
        if (table_id := table_of_game(game_id)) and await self.ledger.find(table_id):
            with suppress(RefusedError):
                await self._change(table_id, lifecycle.release)

    async def unseat(self, player_id: str) -> None:
        """Leave every table for a player who is being deleted."""
        for snapshot in await self.listing.tables_of(player_id):
            with suppress(RefusedError):
                await self._change(snapshot.id, lambda draft: seating.leave(draft, player_id))

    async def _change(self, table_id: TableId, edit: Edit, receipt: bytes = b"") -> Applied:
        applied = await self.ledger.change(table_id, edit, receipt)
        base, snapshot = applied.base, applied.snapshot
        if not (base and base.is_playing and snapshot.is_playing):
            await self.listing.follow(base, snapshot)
        return applied

    async def _attend(self, table_id: str) -> None:
        """Do whatever the table's due time stood for."""
        snapshot = await self.ledger.find(TableId(table_id))
        if snapshot is None:
            return
        self._house.play(snapshot)
        stored = snapshot.stored
        expired = clocks.next_due(stored, snapshot.game, self._settings) <= self._clock()
        if snapshot.is_closed and expired:
            await self.listing.remove(snapshot)
            await self.ledger.delete(snapshot)
        else:
            await self._change(snapshot.id, self._on_time)

    def _on_time(self, draft: Draft) -> bool:
        stored = draft.stored
        if stored.deadline or stored.house_moves_at:
            return turns.time_out(draft, self._timers.resumed_at)
        if clocks.next_due(stored, draft.game, self._settings) > draft.now:
            return False
        return lifecycle.void(draft, game_pb2.ENDING_ABANDONED)


def _extras(options: table_pb2.ViewOptions | None) -> Extras:
    return Extras(options.legal_plays, options.unseen) if options else Extras()
