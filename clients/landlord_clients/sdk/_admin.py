"""`Admin`, the client for an operator's backend."""

from collections.abc import AsyncGenerator, Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from landlord.rules import Rules
from landlord.v1 import admin_pb2 as api
from landlord.v1 import bot_pb2, coins_pb2, game_pb2, lobby_pb2, player_pb2, record_pb2, table_pb2
from landlord.v1.convert import rules_to_proto
from landlord_clients.sdk._base_client import Server
from landlord_clients.sdk._connection import DEFAULT_TARGET, bearer
from landlord_clients.sdk._enums import enum_number
from landlord_clients.sdk._tournament_admin import TournamentAdmin


class Admin(TournamentAdmin):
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
        self, user_id: str, *, name: str = "", bot: bool = False, data: str | None = None
    ) -> api.IssueTokenResponse:
        """Returns a new `token` for one of the operator's users, and that user's `player`.

        `data`, if given, replaces the account's data, as in `update_account`.
        """
        request = api.IssueTokenRequest(user_id=user_id, name=name, bot=bot, data=data)
        return await self.call(request, api.IssueTokenResponse)

    async def update_account(
        self, user_id: str, *, data: str | None = None, card_counter: bool | None = None
    ) -> player_pb2.Player:
        """Changes what is given, and returns the user's profile.

        `data` is up to 512 bytes of text that other players' views pass on, such as the address of
        an avatar. `card_counter` gives the user the card counter at tables that lack it.
        """
        request = api.UpdateAccountRequest(user_id=user_id, data=data, card_counter=card_counter)
        return (await self.call(request, api.UpdateAccountResponse)).player

    async def add_coins(
        self,
        user_id: str | None = None,
        amount: int = 0,
        *,
        transfer_id: str,
        note: str = "",
        player_id: str | None = None,
    ) -> int:
        """Adds coins, or with a negative `amount` takes them. Returns the balance.

        A `transfer_id` is applied once, however often it is sent. The player's ledger shows the
        `note`. Taking too much raises `LandlordError` with `NOT_ENOUGH_COINS`, or with
        `PURSE_IN_USE` if a table holds the coins.
        """
        player = _exactly_one(user_id=user_id, player_id=player_id)
        request = api.AddCoinsRequest(transfer_id=transfer_id, amount=amount, note=note, **player)
        return (await self.call(request, api.AddCoinsResponse)).wallet.balance

    async def coins(self, user_id: str | None = None, *, player_id: str | None = None) -> int:
        """Returns a player's balance, including what a table or a tournament holds."""
        request = player_pb2.GetWalletRequest(player_id=await self._player_id(user_id, player_id))
        return (await self.call(request, player_pb2.GetWalletResponse)).wallet.balance

    async def ledger(
        self, user_id: str | None = None, *, player_id: str | None = None, limit: int | None = 20
    ) -> list[coins_pb2.LedgerEntry]:
        """Returns the changes of a player's balance, newest first. `None` is no `limit`."""
        request = player_pb2.ListLedgerRequest(player_id=await self._player_id(user_id, player_id))
        return await self._list(request, player_pb2.ListLedgerResponse, "entries", limit)

    async def audit(self) -> api.AuditCoinsResponse:
        """Adds up every player's coins. The result has `adds_up`, and the totals by currency."""
        return await self.call(api.AuditCoinsRequest(), api.AuditCoinsResponse)

    async def set_room(
        self,
        room_id: str,
        *,
        name: str = "",
        rules: Rules | None = None,
        min_coins: int = 0,
        max_coins: int | None = None,
        fee: int = 0,
        aids: bool | Iterable[str] = False,
        bots: str | None = None,
        bot_names: Iterable[str] = (),
        play_coins: bool = False,
    ) -> lobby_pb2.Room:
        """Creates a coin room, or replaces the whole room that has this id. Returns the room.

        A point is worth the `base_stake` of `rules`, and each player pays `fee` for a game. `aids`
        is true for all, or names some of `"hints"`, `"card_counter"` and `"emotes"`. With `bots`,
        house bots of that level take the free seats after a short wait, under `bot_names`. With
        `play_coins`, the room is for guests in place of accounts.
        """
        room = lobby_pb2.Room(
            room_id=room_id,
            name=name,
            rules=rules_to_proto(rules) if rules else None,
            currency=coins_pb2.CURRENCY_PLAY_COINS if play_coins else coins_pb2.CURRENCY_COINS,
            min_coins=min_coins,
            max_coins=max_coins or 0,
            fee=fee,
            aids=_aids(aids),
            bot_level=enum_number(bot_pb2.BotLevel, bots)
            if bots
            else bot_pb2.BOT_LEVEL_UNSPECIFIED,
            bot_names=_listed(bot_names),
        )
        return (await self.call(api.SetRoomRequest(room=room), api.SetRoomResponse)).room

    async def delete_room(self, room_id: str) -> None:
        """Deletes a coin room. Its games in progress are played to their end."""
        await self.call(api.DeleteRoomRequest(room_id=room_id), api.DeleteRoomResponse)

    async def rooms(self, *, queues: bool = False) -> list[lobby_pb2.RoomStatus]:
        """Returns every coin room with its counts, or with `queues` the other queues."""
        listed = await self.call(lobby_pb2.ListRoomsRequest(), lobby_pb2.ListRoomsResponse)
        return list(listed.queues if queues else listed.rooms)

    async def live_tables(
        self, room_id: str = "", *, limit: int | None = 100
    ) -> list[table_pb2.Table]:
        """Returns the tables that have not closed, newest first: all, or one room's."""
        request = api.ListLiveTablesRequest(room_id=room_id)
        return await self._list(request, api.ListLiveTablesResponse, "tables", limit)

    async def online_players(
        self, room_id: str = "", *, limit: int | None = 100
    ) -> list[api.OnlinePlayer]:
        """Returns the players who are online, or those who wait or sit in one room."""
        request = api.ListOnlinePlayersRequest(room_id=room_id)
        return (await self._list(request, api.ListOnlinePlayersResponse, "players", limit))[:limit]

    async def revoke_tokens(
        self, user_id: str | None = None, *, player_id: str | None = None
    ) -> None:
        """Makes all of a player's tokens invalid."""
        request = api.RevokeTokensRequest(**_exactly_one(user_id=user_id, player_id=player_id))
        await self.call(request, api.RevokeTokensResponse)

    async def delete_player(
        self, user_id: str | None = None, *, player_id: str | None = None
    ) -> None:
        """Deletes a player's tokens, profile, history, rating, coins, seats and name."""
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
        """Returns a `player` with their `user_id`, `wallet`, any `ban`, and their `tables`."""
        request = api.LookUpPlayerRequest(**_exactly_one(user_id=user_id, player_id=player_id))
        return await self.call(request, api.LookUpPlayerResponse)

    async def games(
        self, user_id: str | None = None, *, player_id: str | None = None, limit: int | None = 20
    ) -> list[player_pb2.GameSummary]:
        """Returns a player's games, newest first. A `limit` of `None` returns them all."""
        request = player_pb2.ListGamesRequest(player_id=await self._player_id(user_id, player_id))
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
        aids: bool | Iterable[str] = False,
        bot_names: Iterable[str] = (),
        games: int = 0,
        purses: Sequence[int | None] = (),
        wait: float | None = None,
    ) -> api.CreateMatchResponse:
        """Creates a table for these users. House bots of the levels in `bots` take the other seats.

        There must be as many users and bots as `rules` has `players`, which is 3 by default.

        The match is one game, or a series of `games`. `purses` gives the most that each seat can
        lose, in seat order, with `None` for no limit. The match waits `wait` seconds for its
        players (by default, the server's setting) and is void if they do not come. `aids` is as for
        `set_room`. `bot_names` names the house bots, in order.
        """
        seats = [api.SeatAssignment(user_id=user_id) for user_id in user_ids]
        names = iter(_listed(bot_names))
        for level in bots:
            number = enum_number(bot_pb2.BotLevel, level)
            seats.append(api.SeatAssignment(bot_level=number, bot_name=next(names, "")))
        if len(purses) > len(seats):
            raise ValueError(f"there are {len(purses)} purses for {len(seats)} seats")
        for seat, purse in zip(seats, purses, strict=False):
            seat.MergeFrom(api.SeatAssignment(purse=purse))
        request = api.CreateMatchRequest(
            match_id=match_id,
            seats=seats,
            rules=rules_to_proto(rules) if rules else None,
            private=private,
            aids=aids is True,
            chosen_aids=None if isinstance(aids, bool) else _aids(aids),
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

    async def _player_id(self, user_id: str | None, player_id: str | None) -> str:
        return (await self.player(user_id, player_id=player_id)).player.player_id


def _listed(names: Iterable[str]) -> list[str]:
    """Returns the names as a list. A single string is one name, not one for each character."""
    return [names] if isinstance(names, str) else list(names)


def _aids(chosen: bool | Iterable[str]) -> table_pb2.Aids:
    """Returns all the aids, none, or those named. Raises `ValueError` for an unknown name."""
    known = list(table_pb2.Aids.DESCRIPTOR.fields_by_name)
    if isinstance(chosen, bool):
        chosen = known if chosen else []
    names = _listed(chosen)
    for name in names:
        if name not in known:
            raise ValueError(f"there is no aid {name!r}: choose {', '.join(known)}")
    return table_pb2.Aids(**dict.fromkeys(names, True))


def _exactly_one(**ids: str | None) -> dict[str, Any]:
    """Returns `{name: id}` for the id that is given. Raises `ValueError` unless exactly one is."""
    given = {name: value for name, value in ids.items() if value is not None}
    if len(given) != 1:
        raise ValueError(f"give either {' or '.join(ids)}")
    return given
