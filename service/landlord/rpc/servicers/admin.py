"""Implements AdminService: an operator's accounts, coins, rooms, bans, matches and results."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from functools import wraps
from typing import Any, TypeVar

from google.protobuf import json_format

from landlord.coins import Coins
from landlord.errors import RefusedError, invalid
from landlord.matchmaking.census import Census
from landlord.matchmaking.rooms import Rooms
from landlord.players.accounts import Accounts
from landlord.players.idempotency import operator_request_key
from landlord.players.profiles import to_proto
from landlord.players.service import Players
from landlord.results.feed import Result
from landlord.results.feed_reader import FeedReader
from landlord.results.lookups import Lookups
from landlord.results.matches import Matches
from landlord.rpc.gate import status
from landlord.rpc.gate.methods import Access, open_to
from landlord.rpc.servicers.fields import read_rules
from landlord.rpc.servicers.streams import Streams
from landlord.tables import Tables, table_id_of
from landlord.tables.identity import OPERATOR, find_table_id
from landlord.v1 import admin_pb2 as pb

log = logging.getLogger("landlord.admin")

R = TypeVar("R")
Handler = Callable[[Any, Any, str], Awaitable[R]]
PlayerRequest = (
    pb.RevokeTokensRequest
    | pb.DeletePlayerRequest
    | pb.BanPlayerRequest
    | pb.UnbanPlayerRequest
    | pb.LookUpPlayerRequest
    | pb.AddCoinsRequest
)


def _operator_change(handler: Handler[R]) -> Handler[R]:
    """Requires the admin key for a call, and logs it. A store failure is logged as UNKNOWN."""

    @open_to(Access.OPERATOR)
    @wraps(handler)
    async def logged(servicer: Any, request: Any, address: str) -> R:
        result = "UNKNOWN"
        try:
            response = await handler(servicer, request, address)
            result = "OK"
            return response
        except RefusedError as error:
            result = status.reason_of(error)
            raise
        finally:
            line = {"address": address, "request": _loggable(request), "result": result}
            log.info("%s", handler.__name__, extra=line)

    return logged


def _loggable(request: Any) -> object:
    try:
        fields = json_format.MessageToDict(request, preserving_proto_field_name=True)
    except (ValueError, json_format.Error):
        return "not shown, because a time in the request is out of range"
    # A name or data would outlive the player's deletion, and a request id helps to make a token.
    return {key: fields[key] for key in fields if key not in ("name", "data", "request_id")}


def _page(results: list[Result], cursor: str) -> dict[str, Any]:
    return {
        "results": [one for one in results if isinstance(one, pb.GameResult)],
        "series": [one for one in results if isinstance(one, pb.SeriesResult)],
        "cursor": cursor,
    }


class AdminServicer:
    def __init__(
        self,
        players: Players,
        accounts: Accounts,
        matches: Matches,
        tables: Tables,
        feed: FeedReader,
        lookups: Lookups,
        streams: Streams,
        coins: Coins,
        rooms: Rooms,
        census: Census,
    ) -> None:
        self._players = players
        self._accounts = accounts
        self._matches = matches
        self._tables = tables
        self._feed = feed
        self._lookups = lookups
        self._streams = streams
        self._coins = coins
        self._rooms = rooms
        self._census = census

    @_operator_change
    async def IssueToken(self, request: pb.IssueTokenRequest, _: str) -> pb.IssueTokenResponse:
        data = request.data if request.HasField("data") else None
        token, player = await self._accounts.issue_token(
            request.request_id, request.user_id, request.name, request.bot, data
        )
        return pb.IssueTokenResponse(token=token, player=to_proto(player))

    @_operator_change
    async def UpdateAccount(
        self, request: pb.UpdateAccountRequest, _: str
    ) -> pb.UpdateAccountResponse:
        return pb.UpdateAccountResponse(player=to_proto(await self._accounts.update(request)))

    @_operator_change
    async def AddCoins(self, request: pb.AddCoinsRequest, _: str) -> pb.AddCoinsResponse:
        return await self._coins.transfer(await self._player_id(request), request)

    @open_to(Access.OPERATOR)
    async def AuditCoins(self, _: pb.AuditCoinsRequest, address: str) -> pb.AuditCoinsResponse:
        return await self._coins.audit()

    @_operator_change
    async def SetRoom(self, request: pb.SetRoomRequest, _: str) -> pb.SetRoomResponse:
        rules = read_rules(request.room.rules)
        return pb.SetRoomResponse(
            room=await self._rooms.set(request.request_id, request.room, rules)
        )

    @_operator_change
    async def DeleteRoom(self, request: pb.DeleteRoomRequest, _: str) -> pb.DeleteRoomResponse:
        await self._rooms.delete(request.request_id, request.room_id)
        return pb.DeleteRoomResponse()

    @open_to(Access.OPERATOR)
    async def ListLiveTables(
        self, request: pb.ListLiveTablesRequest, _: str
    ) -> pb.ListLiveTablesResponse:
        return await self._census.live_tables(request)

    @open_to(Access.OPERATOR)
    async def ListOnlinePlayers(
        self, request: pb.ListOnlinePlayersRequest, _: str
    ) -> pb.ListOnlinePlayersResponse:
        return await self._census.online_players(request)

    @_operator_change
    async def RevokeTokens(
        self, request: pb.RevokeTokensRequest, _: str
    ) -> pb.RevokeTokensResponse:
        idempotency_key = operator_request_key("revoke", request.request_id)
        await self._players.revoke(await self._player_id(request), idempotency_key)
        return pb.RevokeTokensResponse()

    @_operator_change
    async def DeletePlayer(
        self, request: pb.DeletePlayerRequest, _: str
    ) -> pb.DeletePlayerResponse:
        idempotency_key = operator_request_key("delete", request.request_id)
        await self._players.delete(await self._player_id(request), idempotency_key)
        return pb.DeletePlayerResponse()

    @_operator_change
    async def BanPlayer(self, request: pb.BanPlayerRequest, _: str) -> pb.BanPlayerResponse:
        idempotency_key = operator_request_key("ban", request.request_id)
        await self._players.set_ban(await self._player_id(request), idempotency_key, request.ban)
        return pb.BanPlayerResponse()

    @_operator_change
    async def UnbanPlayer(self, request: pb.UnbanPlayerRequest, _: str) -> pb.UnbanPlayerResponse:
        idempotency_key = operator_request_key("unban", request.request_id)
        await self._players.set_ban(await self._player_id(request), idempotency_key, None)
        return pb.UnbanPlayerResponse()

    @open_to(Access.OPERATOR)
    async def LookUpPlayer(
        self, request: pb.LookUpPlayerRequest, _: str
    ) -> pb.LookUpPlayerResponse:
        return await self._lookups.player(await self._player_id(request))

    @open_to(Access.OPERATOR)
    async def LookUpMatch(self, request: pb.LookUpMatchRequest, _: str) -> pb.LookUpMatchResponse:
        return await self._lookups.match(await self._matches.table_of(request.match_id))

    @_operator_change
    async def CreateMatch(self, request: pb.CreateMatchRequest, _: str) -> pb.CreateMatchResponse:
        code = await self._matches.create(request, read_rules(request.rules))
        return pb.CreateMatchResponse(table_id=table_id_of(code), invite_code=code)

    @_operator_change
    async def VoidTable(self, request: pb.VoidTableRequest, _: str) -> pb.VoidTableResponse:
        match request.WhichOneof("table"):
            case "table_id":
                table_id = find_table_id(request.table_id)
            case "match_id":
                table_id = await self._matches.table_of(request.match_id)
            case _:
                raise invalid("table_id or match_id is required")
        snapshot = await self._tables.void(table_id)
        return pb.VoidTableResponse(ending=snapshot.stored.game.ending)

    @open_to(Access.OPERATOR)
    async def ListResults(self, request: pb.ListResultsRequest, _: str) -> pb.ListResultsResponse:
        results, cursor = await self._feed.read(request.cursor, request.page_size)
        return pb.ListResultsResponse(**_page(results, cursor))

    @open_to(Access.OPERATOR)
    async def WatchResults(
        self, request: pb.WatchResultsRequest, _: str
    ) -> AsyncIterator[pb.WatchResultsResponse]:
        with self._streams.open(OPERATOR) as stream:
            async with aclosing(self._feed.watch(request.cursor, stream.wait_for)) as pages:
                async for results, cursor in pages:
                    yield pb.WatchResultsResponse(**_page(results, cursor))

    async def _player_id(self, request: PlayerRequest) -> str:
        if request.HasField("user_id"):
            return await self._accounts.player_id_of(request.user_id)
        if not request.player_id:
            raise invalid("user_id or player_id is required")
        return request.player_id
