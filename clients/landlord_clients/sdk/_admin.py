"""An operator's backend."""

from collections.abc import Iterable
from pathlib import Path

from landlord.rules import Rules
from landlord.v1 import admin_pb2 as api
from landlord.v1 import bot_pb2, game_pb2
from landlord.v1.convert import rules_to_proto
from landlord_clients.sdk._caller import Caller, Server
from landlord_clients.sdk._connection import DEFAULT_TARGET, bearer
from landlord_clients.sdk._names import enum_number


class Admin(Caller):
    """Calls with the server's admin `key`. `server` and `tls` are as for `Client`."""

    def __init__(
        self, server: Server = DEFAULT_TARGET, *, key: str, tls: bool | Path | str = False
    ) -> None:
        super().__init__(server, tls)
        self._metadata = bearer(key)

    async def issue_token(
        self, user_id: str, *, name: str = "", bot: bool = False
    ) -> api.IssueTokenResponse:
        """A `token` for one of the operator's users, and their `player`."""
        request = api.IssueTokenRequest(user_id=user_id, name=name, bot=bot)
        return await self.call(request, api.IssueTokenResponse)

    async def revoke_tokens(
        self, user_id: str | None = None, *, player_id: str | None = None
    ) -> None:
        """Make all of a player's tokens invalid."""
        request = api.RevokeTokensRequest(**_either(user_id=user_id, player_id=player_id))
        await self.call(request, api.RevokeTokensResponse)

    async def delete_player(
        self, user_id: str | None = None, *, player_id: str | None = None
    ) -> None:
        """Remove a player's tokens, profile, history, rating and seats."""
        request = api.DeletePlayerRequest(**_either(user_id=user_id, player_id=player_id))
        await self.call(request, api.DeletePlayerResponse)

    async def create_match(
        self,
        user_ids: Iterable[str],
        *,
        bots: Iterable[str] = (),
        match_id: str = "",
        rules: Rules | None = None,
        private: bool = False,
        aids: bool = False,
    ) -> api.CreateMatchResponse:
        """Start one game, with these users in the first seats and house bots in the rest."""
        seats = [api.SeatAssignment(user_id=user_id) for user_id in user_ids]
        seats += [api.SeatAssignment(bot_level=enum_number(bot_pb2.BotLevel, b)) for b in bots]
        request = api.CreateMatchRequest(
            match_id=match_id,
            seats=seats,
            rules=rules_to_proto(rules) if rules else None,
            private=private,
            aids=aids,
        )
        return await self.call(request, api.CreateMatchResponse)

    async def void_table(
        self, table_id: str | None = None, *, match_id: str | None = None
    ) -> game_pb2.Ending.ValueType:
        """Close a table, and return why its last game ended."""
        request = api.VoidTableRequest(**_either(table_id=table_id, match_id=match_id))
        return (await self.call(request, api.VoidTableResponse)).ending

    async def results(self, cursor: str = "") -> api.ListResultsResponse:
        """The feed's next `results`, if any, and the `cursor` after them."""
        return await self.call(api.ListResultsRequest(cursor=cursor), api.ListResultsResponse)


def _either(**ids: str | None) -> dict[str, str]:
    given = {name: value for name, value in ids.items() if value is not None}
    if len(given) != 1:
        raise ValueError(f"give either {' or '.join(ids)}")
    return given
