"""`Client`, which acts as one player."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Self

from landlord.rules import Rules
from landlord.v1 import (
    bot_pb2,
    challenge_pb2,
    coach_pb2,
    lobby_pb2,
    player_pb2,
    record_pb2,
    table_pb2,
    tournament_pb2,
)
from landlord.v1.convert import rules_to_proto
from landlord_clients.sdk._base_client import Server
from landlord_clients.sdk._coach import CoachClient
from landlord_clients.sdk._connection import DEFAULT_TARGET, bearer
from landlord_clients.sdk._enums import enum_number
from landlord_clients.sdk._errors import LandlordError
from landlord_clients.sdk._logins import SavedLogin
from landlord_clients.sdk._queues import quick_queue, wait_in_queue
from landlord_clients.sdk._table import Table
from landlord_clients.sdk._tournament import Tournament


class Client(CoachClient):
    """A client that acts as one player. An `async with` statement signs it in.

    `server` is `HOST:PORT`, several such targets, or a `Connection` shared with other clients.
    `tls` is passed to `Connection`.

    The client signs in with `token` if there is one, and otherwise with the token saved in `login`.
    If it has neither, it creates a guest called `name`. `bot` marks that guest as a program.

    `legal_plays` adds the legal plays to each view, and `unseen` adds the cards not yet seen. With
    `unary`, each move is a separate call, and not a message on the table's two-way stream.

    By default, the server sends only what changed, in small messages, and the SDK rebuilds each
    view. With `whole_views`, the server sends every view whole. The updates are the same.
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
        whole_views: bool = False,
    ) -> None:
        super().__init__(server, tls)
        self.token = token or ""
        """The player's secret token. Another client can use it to sign in as the same player."""
        self.player = player_pb2.Player(name=name, bot=bot)
        self._login = login
        self._options = table_pb2.ViewOptions(
            legal_plays=legal_plays, unseen=unseen, small_messages=not whole_views
        )
        self._unary = unary
        self._whole_views = whole_views
        self._tables: set[Table] = set()

    async def __aenter__(self) -> Self:
        try:
            await self._sign_in()
        except BaseException:
            await self.close()
            raise
        return self

    async def close(self) -> None:
        """Stops following every table, and disconnects. The player keeps their seats."""
        for table in list(self._tables):
            await table.close()
        await super().close()

    async def create_table(
        self,
        rules: Rules | None = None,
        *,
        private: bool = False,
        bots: Iterable[str] = (),
        show_hand: bool = False,
        games: int = 0,
        room_number: bool = False,
    ) -> Table:
        """Creates a table and seats the player there, with house bots of the levels in `bots`.

        If `games` is given, a private table plays a series of that many games. `room_number` makes
        a private table that friends can also join by the six digits in `view.room_number`.
        """
        request = table_pb2.CreateTableRequest(
            rules=rules_to_proto(rules) if rules else None,
            private=private or room_number,
            room_number=room_number,
            bots=[enum_number(bot_pb2.BotLevel, level) for level in bots],
            show_hand=show_hand,
            games=games,
            options=self._options,
        )
        return self._open_table((await self.call(request, table_pb2.CreateTableResponse)).view)

    async def join_table(
        self, invite_code: str = "", *, table_id: str = "", show_hand: bool = False
    ) -> Table:
        """Takes a free seat at a table, or returns to the seat that the player already has.

        `invite_code` may also be a room number.
        """
        request = table_pb2.JoinTableRequest(
            show_hand=show_hand, table_id=table_id, invite_code=invite_code, options=self._options
        )
        return self._open_table((await self.call(request, table_pb2.JoinTableResponse)).view)

    async def watch_table(self, invite_code: str = "", *, table_id: str = "") -> Table:
        """Follows a table without taking a seat.

        A spectator may pass the invite code or the watch code as `invite_code`. A player who
        already sits at the table gets their own seat's view.
        """
        request = table_pb2.GetViewRequest(
            table_id=table_id, invite_code=invite_code, options=self._options
        )
        return self._open_table(
            (await self.call(request, table_pb2.GetViewResponse)).view, invite_code
        )

    async def find_table(self, rules: Rules | None = None, *, show_hand: bool = False) -> Table:
        """Joins the open table where a game is most likely to start, or creates a table.

        With `rules`, the table must have exactly those rules. Without them, it is a table for three
        players that plays no variant.
        """
        request = table_pb2.FindTableRequest(
            rules=rules_to_proto(rules) if rules else None,
            options=self._options,
            show_hand=show_hand,
        )
        return self._open_table((await self.call(request, table_pb2.FindTableResponse)).view)

    async def quick_match(
        self,
        level: str = "skilled",
        *,
        variant: str = "",
        players: int = 3,
        show_hand: bool = False,
    ) -> Table:
        """Waits in a queue for a leisure table. House bots of this `level` fill the empty seats.

        `variant` is the name of an option of `Rules`, such as `"wild_cards"`. Each variant has its
        own queue, and so have the games for 2 and 4 `players`. Cancel the call to leave the queue.
        """
        request = lobby_pb2.JoinQueueRequest(
            queue=quick_queue(variant, players),
            bot_level=enum_number(bot_pb2.BotLevel, level),
            show_hand=show_hand,
        )
        return await self.watch_table(table_id=await wait_in_queue(self, request))

    async def rated_match(self, *, allow_house_bots: bool = False) -> Table:
        """Waits in the queue for one rated game, or returns to the rated game in progress.

        Cancel the call to leave the queue.
        """
        request = lobby_pb2.JoinQueueRequest(
            queue=lobby_pb2.QUEUE_RATED, allow_house_bots=allow_house_bots
        )
        return await self.watch_table(table_id=await wait_in_queue(self, request))

    async def room_match(self, room_id: str, *, show_hand: bool = False) -> Table:
        """Waits in a room's queue for one game, or returns to the room's game in progress.

        Call it again for the next game, and cancel the call to leave the queue. Raises
        `LandlordError` with `NOT_ENOUGH_COINS` if the player cannot afford the room.
        """
        request = lobby_pb2.JoinQueueRequest(room_id=room_id, show_hand=show_hand)
        return await self.watch_table(table_id=await wait_in_queue(self, request))

    async def start_ladder_game(self, rung_id: str = "") -> Table:
        """Starts the next game on a rung of the ladder: by default, the highest unlocked rung."""
        request = challenge_pb2.StartLadderGameRequest(rung_id=rung_id, options=self._options)
        return self._open_table(
            (await self.call(request, challenge_pb2.StartLadderGameResponse)).view
        )

    async def start_puzzle(self, puzzle_id: str = "", *, next: bool = False) -> Table:
        """Starts a puzzle: by default, the easiest one that the player has not solved.

        With `next`, starts the puzzle that follows `puzzle_id`.
        """
        request = challenge_pb2.StartPuzzleRequest(
            puzzle_id=puzzle_id, next=next, options=self._options
        )
        return self._open_table((await self.call(request, challenge_pb2.StartPuzzleResponse)).view)

    async def play_on(
        self,
        game_id: str = "",
        steps: int = 0,
        *,
        seat: int | None = None,
        level: str = "expert",
        invite_code: str = "",
        share_code: str = "",
    ) -> Table:
        """Starts a practice game against house bots, from after `steps` steps of an ended game.

        By default the player takes the seat that moved next. A shared game needs only `share_code`.
        """
        request = coach_pb2.PlayOnRequest(
            point=coach_pb2.GamePoint(
                game_id=game_id, invite_code=invite_code, share_code=share_code, steps=steps
            ),
            seat=seat,
            level=enum_number(bot_pb2.BotLevel, level),
            options=self._options,
        )
        return self._open_table((await self.call(request, coach_pb2.PlayOnResponse)).view)

    async def create_tournament(
        self,
        name: str = "",
        terms: tournament_pb2.TournamentTerms | None = None,
        *,
        private: bool = False,
        join: bool = False,
        start_time: datetime | None = None,
        open_to_all: bool = False,
    ) -> Tournament:
        """Creates a tournament, which this player organises. `join` also enters it.

        A guest who is not yet an established player needs the invite code to enter, unless the
        tournament is `open_to_all`.
        """
        request = tournament_pb2.CreateTournamentRequest(
            name=name, terms=terms, private=private, join=join, open_to_all=open_to_all
        )
        if start_time:
            request.start_time.FromDatetime(start_time.astimezone())
        response = await self.call(request, tournament_pb2.CreateTournamentResponse)
        return self._open_tournament(response.tournament)

    async def join_tournament(
        self, invite_code: str = "", *, tournament_id: str = ""
    ) -> Tournament:
        """Enters a tournament, or returns to one that the player has entered."""
        request = tournament_pb2.JoinTournamentRequest(
            tournament_id=tournament_id, invite_code=invite_code
        )
        response = await self.call(request, tournament_pb2.JoinTournamentResponse)
        return self._open_tournament(response.tournament)

    async def watch_tournament(
        self, invite_code: str = "", *, tournament_id: str = ""
    ) -> Tournament:
        """Follows a tournament without entering it."""
        request = tournament_pb2.GetTournamentRequest(
            tournament_id=tournament_id, invite_code=invite_code
        )
        response = await self.call(request, tournament_pb2.GetTournamentResponse)
        return self._open_tournament(response.tournament, invite_code)

    async def share(self, game_id: str) -> str:
        """Shares one of this player's games, and returns the code that `shared_record` takes."""
        request = record_pb2.ShareGameRequest(game_id=game_id)
        return (await self.call(request, record_pb2.ShareGameResponse)).share_code

    async def rename(self, name: str) -> None:
        """Changes a guest's name."""
        request = player_pb2.RenamePlayerRequest(name=name)
        self.player = (await self.call(request, player_pb2.RenamePlayerResponse)).player

    async def delete_guest(self) -> None:
        """Deletes this guest permanently, with their history and coins. The token stops working."""
        for table in list(self._tables):
            await table.close()
        try:
            await self.call(player_pb2.DeleteGuestRequest(), player_pb2.DeleteGuestResponse)
        except LandlordError as error:
            # That is the answer to a retry, if the first attempt succeeded.
            if error.reason != "TOKEN_INVALID":
                raise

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
        self.player, self.token = await self.profile(), token

    def _open_tournament(
        self, state: tournament_pb2.Tournament, invite_code: str = ""
    ) -> Tournament:
        return Tournament(self, state, invite_code, lambda table: self.join_table(table_id=table))

    def _open_table(self, view: table_pb2.TableView, invite_code: str = "") -> Table:
        """Returns a `Table` that streams the updates after `view`."""
        watch = table_pb2.WatchRequest(
            table_id=view.table.table_id,
            invite_code=view.invite_code or invite_code,
            cursor=view.cursor,
            changes=not self._whole_views,
            options=self._options,
        )
        two_way = view.HasField("seat") and not self._unary
        table = Table(self._connection, self._metadata, view, watch, two_way=two_way)
        self._tables.add(table)
        table._stream_task.add_done_callback(lambda _: self._tables.discard(table))
        return table
