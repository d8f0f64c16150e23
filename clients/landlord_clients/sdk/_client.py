"""One player."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from landlord.rules import Rules
from landlord.v1 import bot_pb2, player_pb2, record_pb2, table_pb2
from landlord.v1.convert import rules_to_proto
from landlord_clients.sdk._caller import Caller, Server
from landlord_clients.sdk._connection import DEFAULT_TARGET, bearer
from landlord_clients.sdk._errors import LandlordError
from landlord_clients.sdk._logins import SavedLogin
from landlord_clients.sdk._names import enum_number
from landlord_clients.sdk._table import Table


class Client(Caller):
    """A player, signed in by `async with`.

    `server` is `HOST:PORT`, several of them, or a `Connection` to share; `tls` is as for
    `Connection`. The player is the one with this `token`, or the one that `login` remembers, or
    else a new guest with this `name`, marked as a program if `bot`. `legal_plays` and `unseen`
    add those fields to views. With `unary`, moves are separate calls and not on one stream.
    """

    def __init__(
        self,
        server: Server = DEFAULT_TARGET,
        *,
        tls: bool | Path | str = False,
        name: str = "",
        bot: bool = False,
        token: str | None = None,
        login: SavedLogin | None = None,
        legal_plays: bool = False,
        unseen: bool = False,
        unary: bool = False,
    ) -> None:
        super().__init__(server, tls)
        self.token = token or ""
        """The secret with which another client can be this player."""
        self.player = player_pb2.Player(name=name, bot=bot)
        self._login = login
        self._options = table_pb2.ViewOptions(legal_plays=legal_plays, unseen=unseen)
        self._unary = unary
        self._tables: set[Table] = set()

    async def __aenter__(self) -> Self:
        try:
            await self._sign_in()
        except BaseException:
            await self.close()
            raise
        return self

    async def close(self) -> None:
        """Stop following every table. The player keeps their seats."""
        for table in list(self._tables):
            await table.close()
        await super().close()

    async def create_table(
        self, rules: Rules | None = None, *, private: bool = False, bots: Iterable[str] = ()
    ) -> Table:
        """Make a table and sit at it, with house bots of these levels."""
        request = table_pb2.CreateTableRequest(
            rules=rules_to_proto(rules) if rules else None,
            private=private,
            bots=[enum_number(bot_pb2.BotLevel, level) for level in bots],
            options=self._options,
        )
        return self._follow((await self.call(request, table_pb2.CreateTableResponse)).view)

    async def join_table(self, invite_code: str = "", *, table_id: str = "") -> Table:
        """Take a free seat, or return to one's own."""
        request = table_pb2.JoinTableRequest(
            table_id=table_id, invite_code=invite_code, options=self._options
        )
        return self._follow((await self.call(request, table_pb2.JoinTableResponse)).view)

    async def watch_table(self, invite_code: str = "", *, table_id: str = "") -> Table:
        """Follow a table without joining: as a spectator, or from a seat that one has."""
        request = table_pb2.GetViewRequest(
            table_id=table_id, invite_code=invite_code, options=self._options
        )
        return self._follow((await self.call(request, table_pb2.GetViewResponse)).view, invite_code)

    async def open_tables(self, limit: int = 100) -> list[table_pb2.Table]:
        """The public tables that have a free seat, newest first."""
        request = table_pb2.ListOpenTablesRequest()
        tables: list[table_pb2.Table] = []
        while len(tables) < limit:
            request.page_size = min(limit - len(tables), 100)
            page = await self.call(request, table_pb2.ListOpenTablesResponse)
            tables += page.tables
            if not page.next_page_token:
                break
            request.page_token = page.next_page_token
        return tables

    async def my_tables(self) -> list[table_pb2.Table]:
        """The tables at which this player sits, newest first."""
        request = table_pb2.ListMyTablesRequest()
        return list((await self.call(request, table_pb2.ListMyTablesResponse)).tables)

    async def record(self, game_id: str, invite_code: str = "") -> record_pb2.GameRecord:
        """A game that has ended, with nothing hidden."""
        request = record_pb2.GetRecordRequest(game_id=game_id, invite_code=invite_code)
        return (await self.call(request, record_pb2.GetRecordResponse)).record

    async def _sign_in(self) -> None:
        if self.token:
            return await self._use_token(self.token)
        if self._login and (saved := self._login.load()):
            try:
                return await self._use_token(saved)
            except LandlordError as error:
                if error.reason != "TOKEN_INVALID":
                    raise
        self._metadata = ()
        request = player_pb2.SignInRequest(name=self.player.name, bot=self.player.bot)
        guest = await self.call(request, player_pb2.SignInResponse)
        self.token, self.player, self._metadata = guest.token, guest.player, bearer(guest.token)
        if self._login:
            self._login.save(guest.token)
        return None

    async def _use_token(self, token: str) -> None:
        self._metadata = bearer(token)
        await self.my_tables()
        self.token = token

    def _follow(self, view: table_pb2.TableView, invite_code: str = "") -> Table:
        watch = table_pb2.WatchRequest(
            table_id=view.table.table_id,
            invite_code=view.invite_code or invite_code,
            cursor=view.cursor,
            options=self._options,
        )
        two_way = view.HasField("seat") and not self._unary
        table = Table(self._connection, self._metadata, view, watch, two_way=two_way)
        self._tables.add(table)
        table._follower.add_done_callback(lambda _: self._tables.discard(table))
        return table
