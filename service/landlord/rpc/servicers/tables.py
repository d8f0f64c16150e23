"""Implements TableService: creating, joining, watching and leaving tables."""

from collections.abc import AsyncIterator
from functools import cache

from landlord.rpc.gate.admission import Gate
from landlord.rpc.gate.limits import RateLimit
from landlord.rpc.gate.methods import Access, open_to
from landlord.rpc.gate.outbox import Outbox
from landlord.rpc.servicers.fields import read_players, read_rules
from landlord.rpc.servicers.streams import Streams
from landlord.tables import Caller, Runtime, house_bot
from landlord.tables.core import seating
from landlord.tables.core.table import Moment, Table
from landlord.tables.finder import TableFinder
from landlord.v1 import bot_pb2
from landlord.v1 import table_pb2 as api


class TableServicer:
    def __init__(self, runtime: Runtime, streams: Streams, gate: Gate) -> None:
        self._seat_changes = gate.seat_changes
        self._tables = runtime.tables
        self._finder = TableFinder(runtime)
        self._streams = streams
        self._emotes = RateLimit.per_minute(
            runtime.settings.emotes_per_minute, "emotes", runtime.clock
        )

    async def CreateTable(
        self, request: api.CreateTableRequest, caller: Caller
    ) -> api.CreateTableResponse:
        table = await self._tables.create(
            caller,
            request.request_id,
            read_rules(request.rules),
            request.private,
            request.bots,
            request.show_hand,
            request.games,
            request.room_number,
        )
        return api.CreateTableResponse(view=await self._tables.view(table, caller, request.options))

    @open_to(Access.PLAYER_WITH_ADDRESS)
    async def JoinTable(
        self, request: api.JoinTableRequest, caller: Caller
    ) -> api.JoinTableResponse:
        self._seat_changes.take(caller.player_id)
        table = await self._tables.join(
            caller, request.request_id, request.table_id, request.invite_code, request.show_hand
        )
        return api.JoinTableResponse(view=await self._tables.view(table, caller, request.options))

    async def FindTable(
        self, request: api.FindTableRequest, caller: Caller
    ) -> api.FindTableResponse:
        self._seat_changes.take(caller.player_id)
        rules = read_rules(request.rules) if request.HasField("rules") else None
        table = await self._finder.find(caller, request.request_id, rules, request.show_hand)
        return api.FindTableResponse(view=await self._tables.view(table, caller, request.options))

    async def LeaveTable(
        self, request: api.LeaveTableRequest, caller: Caller
    ) -> api.LeaveTableResponse:
        await self._tables.act(caller, request, seating.leave)
        return api.LeaveTableResponse()

    async def AddBot(self, request: api.AddBotRequest, caller: Caller) -> api.AddBotResponse:
        bot = house_bot(request.level or bot_pb2.BOT_LEVEL_SKILLED)
        seat = request.seat if request.HasField("seat") else None
        table = await self._tables.act(caller, request, seating.add_bot, bot, seat)
        return api.AddBotResponse(view=await self._tables.view(table, caller))

    async def RemoveBot(
        self, request: api.RemoveBotRequest, caller: Caller
    ) -> api.RemoveBotResponse:
        self._seat_changes.take(caller.player_id)
        seat = request.seat if request.HasField("seat") else None

        def remove_bot(table: Table, at: Moment, player_id: str) -> Table:
            # The free seat would turn a practice table into a table for friends.
            if table.terms.private:
                self._tables.require_allowed("friend_rooms")
            return seating.remove_bot(table, at, player_id, seat)

        table = await self._tables.act(caller, request, remove_bot)
        return api.RemoveBotResponse(view=await self._tables.view(table, caller))

    async def RemovePlayer(
        self, request: api.RemovePlayerRequest, caller: Caller
    ) -> api.RemovePlayerResponse:
        self._seat_changes.take(caller.player_id)
        table = await self._tables.act(caller, request, seating.remove_player, request.player_id)
        return api.RemovePlayerResponse(view=await self._tables.view(table, caller))

    async def ListOpenTables(
        self, request: api.ListOpenTablesRequest, _: Caller
    ) -> api.ListOpenTablesResponse:
        players = read_players(request.players)
        page, token = await self._tables.indexes.open_tables(request.page_size, request.page_token)
        tables = [
            one.stored.table
            for one in page
            if (rules := one.table.terms.rules).players in players
            and (request.variants or not rules.variants)
        ]
        return api.ListOpenTablesResponse(tables=tables, next_page_token=token)

    async def ListMyTables(
        self, _: api.ListMyTablesRequest, caller: Caller
    ) -> api.ListMyTablesResponse:
        mine = await self._tables.indexes.tables_of(caller.player_id)
        left = [one.id for one in mine if one.table.seats[one.players.index(caller.player_id)].left]
        return api.ListMyTablesResponse(
            tables=[one.stored.table for one in mine], left_table_ids=left
        )

    @open_to(Access.PLAYER_OR_OPERATOR)
    async def GetView(self, request: api.GetViewRequest, caller: Caller) -> api.GetViewResponse:
        table = await self._tables.get(caller.player_id, request.table_id, request.invite_code)
        return api.GetViewResponse(view=await self._tables.view(table, caller, request.options))

    async def Watch(self, request: api.WatchRequest, caller: Caller) -> AsyncIterator[Outbox]:
        with self._streams.open(caller) as stream:
            async with self._tables.watch(caller.player_id, request) as watcher:
                stream.follow(watcher)
                yield Outbox(watcher, api.WatchResponse)

    async def SetAutoplay(
        self, request: api.SetAutoplayRequest, caller: Caller
    ) -> api.SetAutoplayResponse:
        self._seat_changes.take(caller.player_id)
        table = await self._tables.act(caller, request, seating.set_autoplay, request.enabled)
        return api.SetAutoplayResponse(view=await self._tables.view(table, caller))

    async def ShowHand(self, request: api.ShowHandRequest, caller: Caller) -> api.ShowHandResponse:
        self._seat_changes.take(caller.player_id)
        table = await self._tables.act(caller, request, seating.show_hand, request.enabled)
        return api.ShowHandResponse(view=await self._tables.view(table, caller))

    async def PlayAgain(
        self, request: api.PlayAgainRequest, caller: Caller
    ) -> api.PlayAgainResponse:
        self._seat_changes.take(caller.player_id)
        table = await self._tables.act(caller, request, seating.play_again)
        return api.PlayAgainResponse(view=await self._tables.view(table, caller))

    async def EndSeries(
        self, request: api.EndSeriesRequest, caller: Caller
    ) -> api.EndSeriesResponse:
        self._seat_changes.take(caller.player_id)
        table = await self._tables.act(caller, request, seating.agree_to_end, not request.withdraw)
        return api.EndSeriesResponse(view=await self._tables.view(table, caller))

    async def SendEmote(
        self, request: api.SendEmoteRequest, caller: Caller
    ) -> api.SendEmoteResponse:
        # The limit is applied inside the command, so the retry of a sent emote is not refused.
        take_once = cache(self._emotes.take)
        await self._tables.act(caller, request, seating.send_emote, request.emote, take_once)
        return api.SendEmoteResponse()
