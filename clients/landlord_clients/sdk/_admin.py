"""`Admin`, the client for an operator's backend."""

from collections.abc import AsyncGenerator, Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from landlord.rules import Rules
from landlord.v1 import admin_pb2 as api
from landlord.v1 import bot_pb2, game_pb2, player_pb2, record_pb2, table_pb2
from landlord.v1.convert import rules_to_proto
from landlord_clients.sdk._base_client import BaseClient, Server
from landlord_clients.sdk._connection import DEFAULT_TARGET, bearer
from landlord_clients.sdk._enums import enum_number


class Admin(BaseClient):
    """A client that calls the server with its admin `key`.

    `server` and `tls` mean the same as for `Client`. Most methods identify a player either by the
    operator's own `user_id` or by the engine's `player_id`: give exactly one of them.
    """

    def __init__(
        self, server: Server = DEFAULT_TARGET, *, key: str, tls: bool | Path | str = False
    ) -> None:
        super().__init__(server, tls)
        self._metadata = bearer(key)

    async def issue_token(
        self, user_id: str, *, name: str = "", bot: bool = False
    ) -> api.IssueTokenResponse:
        """Returns a new `token` for one of the operator's users, and that user's `player`."""
        request = api.IssueTokenRequest(user_id=user_id, name=name, bot=bot)
        return await self.call(request, api.IssueTokenResponse)

    async def revoke_tokens(
        self, user_id: str | None = None, *, player_id: str | None = None
    ) -> None:
        """Makes all of a player's tokens invalid."""
        request = api.RevokeTokensRequest(**_exactly_one(user_id=user_id, player_id=player_id))
        await self.call(request, api.RevokeTokensResponse)

    async def delete_player(
        self, user_id: str | None = None, *, player_id: str | None = None
    ) -> None:
        """Deletes a player's tokens, profile, history, rating, seats and name."""
        request = api.DeletePlayerRequest(**_exactly_one(user_id=user_id, player_id=player_id))
        await self.call(request, api.DeletePlayerResponse)

    async def ban(
        self,
        user_id: str | None = None,
        *,
        player_id: str | None = None,
        reason: str,
        until: datetime | None = None,
    ) -> None:
        """Bans a player until the time `until`, or until `unban`. The player sees the `reason`."""
        request = api.BanPlayerRequest(**_exactly_one(user_id=user_id, player_id=player_id))
        request.ban.reason = reason
        if until:
            request.ban.end_time.FromDatetime(until.astimezone())
        await self.call(request, api.BanPlayerResponse)

    async def unban(self, user_id: str | None = None, *, player_id: str | None = None) -> None:
        """Removes a player's ban, if there is one."""
        request = api.UnbanPlayerRequest(**_exactly_one(user_id=user_id, player_id=player_id))
        await self.call(request, api.UnbanPlayerResponse)

    async def player(
        self, user_id: str | None = None, *, player_id: str | None = None
    ) -> api.LookUpPlayerResponse:
        """Returns a `player` with their `user_id`, any `ban`, and the `tables` where they sit."""
        request = api.LookUpPlayerRequest(**_exactly_one(user_id=user_id, player_id=player_id))
        return await self.call(request, api.LookUpPlayerResponse)

    async def games(
        self, user_id: str | None = None, *, player_id: str | None = None, limit: int | None = 20
    ) -> list[player_pb2.GameSummary]:
        """Returns a player's games, newest first. A `limit` of `None` returns them all."""
        found = await self.player(user_id, player_id=player_id)
        request = player_pb2.ListGamesRequest(player_id=found.player.player_id)
        return await self._list(request, player_pb2.ListGamesResponse, "games", limit)

    async def match(self, match_id: str) -> api.LookUpMatchResponse:
        """Returns a match's `results`, and its `table` if that still exists.

        If the match was a series that has ended, the response also has the `series`.
        """
        return await self.call(api.LookUpMatchRequest(match_id=match_id), api.LookUpMatchResponse)

    async def view(self, table_id: str) -> table_pb2.TableView:
        """Returns any table as a spectator sees it."""
        request = table_pb2.GetViewRequest(table_id=table_id)
        return (await self.call(request, table_pb2.GetViewResponse)).view

    async def record(self, game_id: str) -> record_pb2.GameRecord:
        """Returns the record of any game that has ended, with its `match_id` and `user_ids`."""
        request = record_pb2.GetRecordRequest(game_id=game_id)
        return (await self.call(request, record_pb2.GetRecordResponse)).record

    async def create_match(
        self,
        user_ids: Iterable[str],
        *,
        bots: Iterable[str] = (),
        match_id: str = "",
        rules: Rules | None = None,
        private: bool = False,
        aids: bool = False,
        games: int = 0,
        purses: Sequence[int | None] = (),
        wait: float | None = None,
    ) -> api.CreateMatchResponse:
        """Creates a table for these users. House bots of the levels in `bots` take the other seats.

        There must be as many users and bots as `rules` has `players`, which is 3 by default.

        The match is one game, or a series of `games`. `purses` gives the most that each seat can
        lose, in seat order, with `None` for no limit. The match waits `wait` seconds for its
        players (by default, the server's setting) and is void if they do not come. `aids` switches
        on hints, the card counter and emotes.
        """
        seats = [api.SeatAssignment(user_id=user_id) for user_id in user_ids]
        seats += [api.SeatAssignment(bot_level=enum_number(bot_pb2.BotLevel, b)) for b in bots]
        if len(purses) > len(seats):
            raise ValueError(f"there are {len(purses)} purses for {len(seats)} seats")
        for seat, purse in zip(seats, purses, strict=False):
            seat.MergeFrom(api.SeatAssignment(purse=purse))
        request = api.CreateMatchRequest(
            match_id=match_id,
            seats=seats,
            rules=rules_to_proto(rules) if rules else None,
            private=private,
            aids=aids,
            games=games,
        )
        if wait is not None:
            request.wait_time.FromTimedelta(timedelta(seconds=wait))
        return await self.call(request, api.CreateMatchResponse)

    async def void_table(
        self, table_id: str | None = None, *, match_id: str | None = None
    ) -> game_pb2.Ending.ValueType:
        """Closes a table, and returns the reason why its last game ended."""
        request = api.VoidTableRequest(**_exactly_one(table_id=table_id, match_id=match_id))
        return (await self.call(request, api.VoidTableResponse)).ending

    async def results(self, cursor: str = "") -> api.ListResultsResponse:
        """Returns the page of the results feed that follows `cursor`.

        The page has game `results` and ended `series`, which may both be empty, and the `cursor` to
        pass next time.
        """
        return await self.call(api.ListResultsRequest(cursor=cursor), api.ListResultsResponse)

    def watch_results(self, cursor: str = "") -> AsyncGenerator[api.WatchResultsResponse, None]:
        """Yields pages of the results feed without end: one at once, then more as games end."""
        return self.stream(api.WatchResultsRequest(cursor=cursor), api.WatchResultsResponse)


def _exactly_one(**ids: str | None) -> dict[str, Any]:
    """Returns `{name: id}` for the id that is given. Raises `ValueError` unless exactly one is."""
    given = {name: value for name, value in ids.items() if value is not None}
    if len(given) != 1:
        raise ValueError(f"give either {' or '.join(ids)}")
    return given
