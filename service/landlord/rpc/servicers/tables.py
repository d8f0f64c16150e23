"""TableService."""

from collections.abc import AsyncIterator
from functools import cache

from landlord.clock import Clock
from landlord.rpc.fields import read_rules
from landlord.rpc.gate import Gate
from landlord.rpc.limits import RateLimit
from landlord.rpc.streams import Streams
from landlord.settings import Settings
from landlord.tables import Caller, Tables, house_bot, seating
from landlord.tables.draft import Draft
from landlord.tables.identity import find_table_id
from landlord.v1 import bot_pb2
from landlord.v1 import table_pb2 as api
from landlord.v1.convert import _wire as wire


class TableServicer:
    def __init__(
        self, tables: Tables, streams: Streams, gate: Gate, settings: Settings, clock: Clock
    ) -> None:
        self._seat_changes = gate.seat_changes
        self._tables = tables
        self._streams = streams
        self._emotes = RateLimit.per_minute(settings.emotes_per_minute, "emotes", clock)

    async def CreateTable(
        self, request: api.CreateTableRequest, caller: Caller
    ) -> api.CreateTableResponse:
        table = await self._tables.create(
            caller, request.request_id, read_rules(request.rules), request.private, request.bots
        )
        return api.CreateTableResponse(view=self._tables.view(table, caller, request.options))

    async def JoinTable(
        self, request: api.JoinTableRequest, caller: Caller
    ) -> api.JoinTableResponse:
        self._seat_changes.take(caller.player_id)
        table_id = find_table_id(request.table_id, request.invite_code)
        has_code = bool(request.invite_code)
        table = await self._tables.join(caller, request.request_id, table_id, has_code)
        return api.JoinTableResponse(view=self._tables.view(table, caller, request.options))

    async def LeaveTable(
        self, request: api.LeaveTableRequest, caller: Caller
    ) -> api.LeaveTableResponse:
        await self._tables.act(caller, request, seating.leave)
        return api.LeaveTableResponse()

    async def AddBot(self, request: api.AddBotRequest, caller: Caller) -> api.AddBotResponse:
        bot = house_bot(request.level or bot_pb2.BOT_LEVEL_SKILLED)
        table = await self._tables.act(caller, request, seating.add_bot, bot)
        return api.AddBotResponse(view=self._tables.view(table, caller))

    async def ListOpenTables(
        self, request: api.ListOpenTablesRequest, _: Caller
    ) -> api.ListOpenTablesResponse:
        page, token = await self._tables.listing.open_tables(request.page_size, request.page_token)
        tables = [table.stored.table for table in page]
        return api.ListOpenTablesResponse(tables=tables, next_page_token=token)

    async def ListMyTables(
        self, _: api.ListMyTablesRequest, caller: Caller
    ) -> api.ListMyTablesResponse:
        mine = await self._tables.listing.tables_of(caller.player_id)
        return api.ListMyTablesResponse(tables=[table.stored.table for table in mine])

    async def GetView(self, request: api.GetViewRequest, caller: Caller) -> api.GetViewResponse:
        table_id = find_table_id(request.table_id, request.invite_code)
        table = await self._tables.look(caller.player_id, table_id, bool(request.invite_code))
        return api.GetViewResponse(view=self._tables.view(table, caller, request.options))

    async def Watch(self, request: api.WatchRequest, caller: Caller) -> AsyncIterator[bytes]:
        with self._streams.open(caller) as stream:
            async with stream.watch(request) as watcher:
                while update := await watcher.next_update():
                    yield wire.field(api.WatchResponse.UPDATE_FIELD_NUMBER, update)

    async def SetAutoplay(
        self, request: api.SetAutoplayRequest, caller: Caller
    ) -> api.SetAutoplayResponse:
        self._seat_changes.take(caller.player_id)
        table = await self._tables.act(caller, request, seating.set_autoplay, request.enabled)
        return api.SetAutoplayResponse(view=self._tables.view(table, caller))

    async def PlayAgain(
        self, request: api.PlayAgainRequest, caller: Caller
    ) -> api.PlayAgainResponse:
        self._seat_changes.take(caller.player_id)
        table = await self._tables.act(caller, request, seating.play_again)
        return api.PlayAgainResponse(view=self._tables.view(table, caller))

    async def SendEmote(
        self, request: api.SendEmoteRequest, caller: Caller
    ) -> api.SendEmoteResponse:
        # Taken inside the change, so that the retry of an emote which landed is not refused.
        take_once = cache(self._emotes.take)

        def send(draft: Draft, player_id: str) -> None:
            seating.send_emote(draft, player_id, request.emote)
            take_once(player_id)

        await self._tables.act(caller, request, send)
        return api.SendEmoteResponse()
