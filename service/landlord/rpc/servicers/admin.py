"""AdminService."""

from landlord.errors import invalid
from landlord.lobby.accounts import Accounts
from landlord.lobby.feed_reader import FeedReader
from landlord.lobby.matches import Matches
from landlord.lobby.players import Players
from landlord.lobby.profiles import to_proto
from landlord.lobby.receipts import operator_receipt
from landlord.rpc.fields import read_rules
from landlord.rpc.methods import Access, open_to
from landlord.tables import Tables, table_id_of
from landlord.tables.identity import find_table_id
from landlord.v1 import admin_pb2 as pb


class AdminServicer:
    def __init__(
        self,
        players: Players,
        accounts: Accounts,
        matches: Matches,
        tables: Tables,
        feed: FeedReader,
    ) -> None:
        self._players = players
        self._accounts = accounts
        self._matches = matches
        self._tables = tables
        self._feed = feed

    @open_to(Access.OPERATOR)
    async def IssueToken(self, request: pb.IssueTokenRequest, _: str) -> pb.IssueTokenResponse:
        token, player = await self._accounts.issue_token(
            request.request_id, request.user_id, request.name, request.bot
        )
        return pb.IssueTokenResponse(token=token, player=to_proto(player))

    @open_to(Access.OPERATOR)
    async def RevokeTokens(
        self, request: pb.RevokeTokensRequest, _: str
    ) -> pb.RevokeTokensResponse:
        receipt = operator_receipt("revoke", request.request_id)
        await self._players.revoke(await self._player_id(request), receipt)
        return pb.RevokeTokensResponse()

    @open_to(Access.OPERATOR)
    async def DeletePlayer(
        self, request: pb.DeletePlayerRequest, _: str
    ) -> pb.DeletePlayerResponse:
        receipt = operator_receipt("delete", request.request_id)
        await self._players.delete(await self._player_id(request), receipt)
        return pb.DeletePlayerResponse()

    @open_to(Access.OPERATOR)
    async def CreateMatch(self, request: pb.CreateMatchRequest, _: str) -> pb.CreateMatchResponse:
        code = await self._matches.create(request, read_rules(request.rules))
        return pb.CreateMatchResponse(table_id=table_id_of(code), invite_code=code)

    @open_to(Access.OPERATOR)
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
        return pb.ListResultsResponse(results=results, cursor=cursor)

    async def _player_id(self, request: pb.RevokeTokensRequest | pb.DeletePlayerRequest) -> str:
        if request.HasField("user_id"):
            return await self._accounts.player_id_of(request.user_id)
        if not request.player_id:
            raise invalid("user_id or player_id is required")
        return request.player_id
