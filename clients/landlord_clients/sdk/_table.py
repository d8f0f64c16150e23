"""`Table`, through which a player or spectator follows a table and acts at it."""

import asyncio
from collections import deque
from contextlib import suppress
from typing import Self

from grpc import StatusCode

from landlord.v1 import bot_pb2, coach_pb2, game_pb2, play_pb2, table_pb2
from landlord.v1.convert import view_from_proto, view_to_proto
from landlord.v1.play_pb2 import Receipt, SessionRequest
from landlord.v1.table_pb2 import TableView, Update
from landlord_clients.sdk._bot_thread import AnyMove, Bot, BotThread, log
from landlord_clients.sdk._connection import Connection, Metadata, new_request_id
from landlord_clients.sdk._enums import enum_number
from landlord_clients.sdk._errors import LandlordError, from_refusal
from landlord_clients.sdk._fairness import DealChecker
from landlord_clients.sdk._moves import move_message
from landlord_clients.sdk._table_stream import TableStream
from landlord_clients.sdk._unary import send_unary

_TOO_LATE_REASONS = {"STALE_TURN", "NOT_YOUR_TURN", "GAME_OVER", "NO_GAME", "TABLE_CLOSED"}
_ILLEGAL_MOVE_REASONS = {
    "INVALID_ARGUMENT",
    "INVALID_CARDS",
    "WRONG_PHASE",
    "BID_NOT_ALLOWED",
    "CARDS_NOT_HELD",
    "NOT_A_PLAY",
    "WRONG_KIND",
    "TOO_LOW",
    "MUST_LEAD",
    "AMBIGUOUS",
}


class Table:
    """A table, as one player or spectator sees it. Get one from a method of `Client`.

    Iterate over it with `async for` to read its updates. The first update comes at once, and the
    iteration ends when the table closes. No event is missed or repeated, unless an update has
    `resync` set. A view's `my_turn` is false if this object has already moved on that turn.
    """

    def __init__(
        self,
        connection: Connection,
        metadata: Metadata,
        view: TableView,
        watch: table_pb2.WatchRequest,
        *,
        two_way: bool,
    ) -> None:
        _complete_legal_plays(view.game)
        self.view = view
        """The view of the last update that was read."""
        self._connection = connection
        self._metadata = metadata
        self._unread: deque[Update] = deque()
        self._update_arrived = asyncio.Event()
        self._last_moved_turn: tuple[str, int] | None = None
        """The game id and the turn of the last move that this object made."""
        self._checker = DealChecker()
        self._bot_thread = BotThread()
        self._nonce_tasks: set[asyncio.Task[None]] = set()
        self._failure: Exception | None = None
        self._stream = TableStream(connection, metadata, watch, self._receive, two_way=two_way)
        self._stream_task = asyncio.create_task(self._run_stream())
        self._stream_task.add_done_callback(lambda _: self._update_arrived.set())

    @property
    def id(self) -> str:
        return self.view.table.table_id

    @property
    def connected(self) -> bool:
        """Whether the stream is open. It is false while the stream is being opened or resumed."""
        return self._stream.connected

    @property
    def deal_checked(self) -> bool:
        """Whether the game in `view` has ended, and its deal has passed the fairness check."""
        return self._checker.checked_game == self.view.game_id != ""

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Update:
        while not self._unread:
            if self._failure:
                raise self._failure
            if self._stream_task.done():
                raise StopAsyncIteration
            self._update_arrived.clear()
            await self._update_arrived.wait()
        update = self._unread.popleft()
        self.view = view = update.view
        _complete_legal_plays(view.game)
        if update.resync:
            self._last_moved_turn = None
        if view.my_turn and (view.game_id, view.turn) == self._last_moved_turn:
            view.my_turn = False
        return update

    async def move(self, move: AnyMove | game_pb2.Move, *, turn: int | None = None) -> Receipt:
        """Makes a move, given as a `Play`, a `Choice`, cards, or text such as `"pass"`.

        The request names the turn in `view`, or `turn` if given. So the move can never be applied
        to a later turn. Raises `LandlordError` if the server refuses it.
        """
        message = move_message(move)
        turn = self.view.turn if turn is None else turn
        receipt = await self._send(
            SessionRequest(move=SessionRequest.MakeMove(turn=turn, move=message))
        )
        self._last_moved_turn = receipt.game_id, turn
        return receipt

    async def play_game(self, bot: Bot) -> TableView:
        """Lets `bot` play the current game, or else the next one, and returns the final view.

        The bot runs on its own thread. If it raises, runs out of time or moves illegally, the SDK
        logs that and makes the move that the server would make on a timeout. Raises `LandlordError`
        with `TABLE_CLOSED` if the table closes first, or `NOT_SEATED` if the player has no seat.
        """
        if not self.view.HasField("seat"):
            raise LandlordError("NOT_SEATED", "a spectator cannot play")
        ended = "" if self.view.game.to_act else self.view.game_id
        await self._let_bot_act(bot)
        async for update in self:
            view = update.view
            # `ended` is the id of a game that was already over when this call began. If the store
            # loses writes, that game may be played again, and then its result is wanted.
            ended = "" if view.game.to_act else ended
            if view.ending and view.game_id != ended:
                return view
            if not view.HasField("seat"):
                raise LandlordError("NOT_SEATED", "the seat was given up")
            if not self._unread:
                await self._let_bot_act(bot)
        raise LandlordError("TABLE_CLOSED", "the table has closed", StatusCode.FAILED_PRECONDITION)

    async def play_again(self) -> None:
        """Asks for another game, which starts when every player has asked."""
        await self._send(SessionRequest(play_again=SessionRequest.PlayAgain()))

    async def end_series(self, agree: bool = True) -> None:
        """Agrees to end the series after the current game. `agree=False` withdraws the vote."""
        request = table_pb2.EndSeriesRequest(table_id=self.id, withdraw=not agree)
        await self._connection._call(request, table_pb2.EndSeriesResponse, self._metadata)

    async def add_bot(self, level: str = "skilled", *, seat: int | None = None) -> None:
        """Puts a house bot in `seat`, or by default in any free seat.

        If the view has `may_hand_to_bot`, the seat may be a `disconnected` player's. During a game
        or a series, the bot then plays only until that player is back.
        """
        number = enum_number(bot_pb2.BotLevel, level)
        request = table_pb2.AddBotRequest(table_id=self.id, level=number, seat=seat)
        await self._connection._call(request, table_pb2.AddBotResponse, self._metadata)

    async def remove_bot(self, seat: int) -> None:
        """Removes a house bot from its seat, before or between games."""
        request = table_pb2.RemoveBotRequest(table_id=self.id, seat=seat)
        await self._connection._call(request, table_pb2.RemoveBotResponse, self._metadata)

    async def remove_player(self, player_id: str) -> None:
        """As the host of a private table, removes another player before or between games."""
        request = table_pb2.RemovePlayerRequest(table_id=self.id, player_id=player_id)
        await self._connection._call(request, table_pb2.RemovePlayerResponse, self._metadata)

    async def set_autoplay(self, enabled: bool) -> None:
        """Lets a house bot play for this player, or takes the seat back if not `enabled`."""
        request = table_pb2.SetAutoplayRequest(table_id=self.id, enabled=enabled)
        await self._connection._call(request, table_pb2.SetAutoplayResponse, self._metadata)

    async def show_hand(self, enabled: bool = True) -> None:
        """Asks to play the next deal face up. `enabled=False` withdraws the request.

        The table's rules must have `show_hands`.
        """
        request = table_pb2.ShowHandRequest(table_id=self.id, enabled=enabled)
        await self._connection._call(request, table_pb2.ShowHandResponse, self._metadata)

    async def emote(self, emote: str) -> None:
        """Sends one of the fixed phrases to the table, such as `"well_played"`."""
        number = enum_number(table_pb2.Emote, emote)
        request = table_pb2.SendEmoteRequest(table_id=self.id, emote=number)
        await self._connection._call(request, table_pb2.SendEmoteResponse, self._metadata)

    async def take_back(self) -> None:
        """Takes back this player's last move, if the view has `may_take_back`.

        The game becomes practice. An update with a `taken_back` event then shows the position.
        """
        request = coach_pb2.TakeBackRequest(table_id=self.id)
        await self._connection._call(request, coach_pb2.TakeBackResponse, self._metadata)

    async def hint(self, *, explain: bool = False) -> list[bot_pb2.Suggestion]:
        """Returns suggested moves for this turn, best first. `explain` adds explanations."""
        return list((await self.full_hint(explain=explain)).suggestions)

    async def full_hint(
        self, *, explain: bool = False, also: AnyMove | game_pb2.Move | None = None
    ) -> play_pb2.GetHintResponse:
        """Returns the `suggestions` of `hint`, and whether their order is `by_points`.

        `also` is a legal move that must be among them, to compare with the best.
        """
        request = play_pb2.GetHintRequest(
            table_id=self.id, explain=explain, also=None if also is None else move_message(also)
        )
        return await self._connection._call(request, play_pb2.GetHintResponse, self._metadata)

    async def leave(self) -> None:
        """Gives up the seat, and stops following the table."""
        await self.close()
        if self.view.HasField("seat"):
            request = table_pb2.LeaveTableRequest(table_id=self.id)
            try:
                await self._connection._call(request, table_pb2.LeaveTableResponse, self._metadata)
            except LandlordError as error:
                if error.reason not in ("NOT_SEATED", "TABLE_CLOSED", "TABLE_NOT_FOUND"):
                    raise

    async def close(self) -> None:
        """Stops following the table, but keeps the seat. `Client.join_table` returns to it."""
        tasks = [self._stream_task, *self._nonce_tasks]
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)

    async def _run_stream(self) -> None:
        try:
            await self._stream.run()
        except Exception as failure:
            self._failure = failure

    def _receive(self, update: Update) -> None:
        view = update.view
        if update.resync:
            self._checker.reset()
        self._checker.observe(view)
        if nonce := self._checker.nonce_for(view):
            task = asyncio.create_task(self._add_nonce(view, nonce))
            self._nonce_tasks.add(task)
            task.add_done_callback(self._nonce_tasks.discard)
        self._unread.append(update)
        self._update_arrived.set()

    async def _add_nonce(self, view: TableView, nonce: bytes) -> None:
        request = SessionRequest.AddNonce(commitment=view.commitment, nonce=nonce)
        # If the nonce arrives too late, the server refuses it and deals without it.
        with suppress(LandlordError):
            await self._send(SessionRequest(add_nonce=request))
            self._checker.record_nonce(view, nonce)

    async def _send(self, request: SessionRequest) -> Receipt:
        """Sends a request on the stream. If the stream is one-way or over, makes a unary call."""
        request.request_id = new_request_id()
        answer = await self._stream.send(request)
        if answer is None:
            if self._failure:
                raise self._failure
            return await send_unary(self._connection, self._metadata, self.id, request)
        if answer.HasField("refusal"):
            raise from_refusal(answer.refusal)
        return answer.receipt

    async def _let_bot_act(self, bot: Bot) -> None:
        """Takes the next step for a bot's seat: asks for a game, takes the seat back, or moves."""
        view = self.view
        seat = view.table.seats[view.seat]
        try:
            if view.may_play_again and not seat.ready:
                await self.play_again()
            elif seat.away:
                await self.set_autoplay(False)
            elif view.my_turn and (view.game_id, view.turn) != self._last_moved_turn:
                await self._move_or_fall_back(await self._bot_thread.choose(bot, view))
        except LandlordError as error:
            if error.reason not in {*_TOO_LATE_REASONS, "GAME_IN_PROGRESS", "NOT_SEATED"}:
                raise

    async def _move_or_fall_back(self, move: AnyMove) -> None:
        """Makes the bot's move, or the timeout move if the bot's move is illegal."""
        try:
            await self.move(move)
            return
        except LandlordError as error:
            if error.reason not in _ILLEGAL_MOVE_REASONS:
                raise
            cause = str(error)
        except (TypeError, KeyError):
            cause = "that is not a move"
        log.warning("The bot chose %r, so it makes the timeout move: %s", move, cause)
        await self.move(view_from_proto(self.view.game).timeout_move())


def _complete_legal_plays(game: game_pb2.GameView) -> None:
    """Adds the plays that the server cut from the list to keep its message small."""
    if game.omitted_plays:
        whole = view_to_proto(view_from_proto(game), legal_plays=True)
        game.legal_plays.extend(whole.legal_plays[len(game.legal_plays) :])
        game.omitted_plays = 0
