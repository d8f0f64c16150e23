"""The read-only calls of a player's client."""

from collections.abc import Iterable
from typing import Literal

from landlord.v1 import (
    challenge_pb2,
    coins_pb2,
    lobby_pb2,
    player_pb2,
    record_pb2,
    table_pb2,
    tournament_pb2,
)
from landlord_clients.sdk._base_client import BaseClient
from landlord_clients.sdk._enums import enum_number


class QueryClient(BaseClient):
    """The read-only calls of `Client`, which inherits them."""

    async def open_tables(
        self, limit: int = 100, *, variants: bool = False, players: Iterable[int] = ()
    ) -> list[table_pb2.Table]:
        """Returns the public tables that have a free seat, newest first.

        Tables that play a variant are included only if `variants` is true. `players` lists the
        numbers of players whose tables are wanted: by default, only 3.
        """
        request = table_pb2.ListOpenTablesRequest(variants=variants, players=players)
        return await self._list(request, table_pb2.ListOpenTablesResponse, "tables", limit)

    async def rooms(self, *, queues: bool = False) -> list[lobby_pb2.RoomStatus]:
        """Returns the coin rooms for this player's kind of coins, from the cheapest.

        Each has its `room`, how many are `waiting` and `playing`, and the `coins_needed` to enter.
        With `queues`, returns the queues that are not played for coins instead.
        """
        listed = await self.call(lobby_pb2.ListRoomsRequest(), lobby_pb2.ListRoomsResponse)
        return list(listed.queues if queues else listed.rooms)

    async def wallet(self) -> coins_pb2.Wallet:
        """Returns this player's `balance`, its `currency`, and how much of it is `held`."""
        return (await self.call(player_pb2.GetWalletRequest(), player_pb2.GetWalletResponse)).wallet

    async def coins(self) -> int:
        """Returns this player's balance."""
        return (await self.wallet()).balance

    async def ledger(self, limit: int | None = 20) -> list[coins_pb2.LedgerEntry]:
        """Returns the changes of this player's balance, newest first."""
        request = player_pb2.ListLedgerRequest()
        return await self._list(request, player_pb2.ListLedgerResponse, "entries", limit)

    async def allowed(self) -> player_pb2.KindsOfPlay:
        """Returns the kinds of play that this server lets players start."""
        request = player_pb2.GetSignInTermsRequest()
        return (await self.call(request, player_pb2.GetSignInTermsResponse)).allowed

    async def my_tables(self) -> list[table_pb2.Table]:
        """Returns the tables at which this player sits, newest first."""
        request = table_pb2.ListMyTablesRequest()
        return list((await self.call(request, table_pb2.ListMyTablesResponse)).tables)

    async def record(self, game_id: str, invite_code: str = "") -> record_pb2.GameRecord:
        """Returns the record of a game that has ended, which shows every card."""
        request = record_pb2.GetRecordRequest(game_id=game_id, invite_code=invite_code)
        return (await self.call(request, record_pb2.GetRecordResponse)).record

    async def shared_record(self, share_code: str) -> record_pb2.GameRecord:
        """Returns the record of a game that one of its players has shared."""
        return (await self.shared_game(share_code)).record

    async def shared_game(self, share_code: str) -> record_pb2.GetSharedRecordResponse:
        """Returns a shared game's `record`, its `outline`, and the `seat` of the sharer."""
        request = record_pb2.GetSharedRecordRequest(share_code=share_code)
        return await self.call(request, record_pb2.GetSharedRecordResponse)

    async def export(
        self, game_id: str, invite_code: str = "", *, form: Literal["text", "json"] = "text"
    ) -> str:
        """Returns a game's record as the contents of a file that `landlord replay` can read."""
        request = record_pb2.GetRecordRequest(
            game_id=game_id,
            invite_code=invite_code,
            format=enum_number(record_pb2.RecordFormat, form),
        )
        return (await self.call(request, record_pb2.GetRecordResponse)).content

    async def review(self, game_id: str, *, explain: bool = False) -> record_pb2.Review:
        """Returns a review of this player's moves in a game that has ended.

        Each move is judged only on what the player could see at the time. With `explain`, each
        mistake in card play and its better move have an `explanation`.
        """
        request = record_pb2.ReviewGameRequest(game_id=game_id, explain=explain)
        return (await self.call(request, record_pb2.ReviewGameResponse)).review

    async def profile(self, player_id: str = "") -> player_pb2.Player:
        """Returns a player's name, results and rating: by default, this player's."""
        request = player_pb2.GetPlayerRequest(player_id=player_id)
        return (await self.call(request, player_pb2.GetPlayerResponse)).player

    async def history(self, limit: int = 20) -> list[player_pb2.GameSummary]:
        """Returns this player's games, newest first."""
        request = player_pb2.ListGamesRequest()
        return await self._list(request, player_pb2.ListGamesResponse, "games", limit)

    async def leaders(
        self, limit: int = 20, *, only: Literal["people", "bots"] | None = None
    ) -> list[lobby_pb2.Leader]:
        """Returns the players with the highest ratings."""
        board = (
            enum_number(lobby_pb2.Leaderboard, only) if only else lobby_pb2.LEADERBOARD_UNSPECIFIED
        )
        request = lobby_pb2.ListLeadersRequest(leaderboard=board)
        return await self._list(request, lobby_pb2.ListLeadersResponse, "leaders", limit)

    async def tournaments(
        self,
        limit: int = 20,
        *,
        mine: bool = False,
        unfinished: bool = False,
        players: Iterable[int] = (),
    ) -> list[tournament_pb2.Tournament]:
        """Returns the public tournaments, with unfinished tournaments first.

        `players` lists the numbers of players at a table that are wanted: by default, only 3. With
        `mine`, returns this player's tournaments instead, by default of every game. With
        `unfinished`, leaves out those that are over.
        """
        request = tournament_pb2.ListTournamentsRequest(
            mine=mine, unfinished=unfinished, players=players
        )
        response_type = tournament_pb2.ListTournamentsResponse
        return await self._list(request, response_type, "tournaments", limit)

    async def ladder(self) -> challenge_pb2.Ladder:
        """Returns the ladder, with this player's progress."""
        request = challenge_pb2.GetLadderRequest()
        return (await self.call(request, challenge_pb2.GetLadderResponse)).ladder

    async def puzzles(self) -> list[challenge_pb2.Puzzle]:
        """Returns every puzzle, easiest first, with this player's progress."""
        request = challenge_pb2.ListPuzzlesRequest()
        return list((await self.call(request, challenge_pb2.ListPuzzlesResponse)).puzzles)
