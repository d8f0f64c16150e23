"""One stay at a table: it follows the game, and does what the player asks."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from enum import Enum, auto
from typing import Any

from landlord.v1 import bot_pb2, game_pb2, table_pb2
from landlord.v1.table_pb2 import TableView, Update
from landlord_clients.sdk import Client, LandlordError, Table
from landlord_clients.terminal import commands
from landlord_clients.terminal.commands import MOVES, Command, Verb, folded
from landlord_clients.terminal.saving import save_record
from landlord_clients.terminal.words import narration, refusals, terms
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.refusals import Refused

_ECHO_SECONDS = 5


class Exit(Enum):
    """Where the player goes from a table."""

    MENU = auto()
    LEAVE = auto()
    REVIEW = auto()
    NEXT_GAME = auto()


class Quit(Exception):
    """The player has had enough."""


OnNews = Callable[[Update, list[str]], None]
Remark = Callable[[], str]
"""A function and not text, so that it follows a change of language."""


class Sitting:
    """A mode adds its own touches.

    `conclude` says what a game meant for it, and `summons` returns once the player's next game
    has begun at another table.
    """

    def __init__(
        self,
        client: Client,
        table: Table,
        *,
        caption: Remark = str,
        invite_code: str = "",
        bot_level: str = "skilled",
        conclude: Callable[[TableView], Awaitable[Remark]] | None = None,
        summons: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        self.table = table
        self.postscript: Remark = str
        self._caption = caption
        self._client = client
        self._invite_code = invite_code or table.view.invite_code
        self._conclude = conclude
        self._summons = summons
        self._bot_level = bot_level
        self._players: list[table_pb2.Occupant] = []
        self.is_new = True
        """Until the first `run` has ended."""
        self.last_concluded = table.view.game_id if self._came_after_the_game() else ""
        self._changed = asyncio.Event()

    @property
    def view(self) -> TableView:
        return self.table.view

    @property
    def seat(self) -> table_pb2.Seat | None:
        return self.view.table.seats[self.view.seat] if self.view.HasField("seat") else None

    @property
    def in_game(self) -> bool:
        busy = (table_pb2.TABLE_STATUS_SHUFFLING, table_pb2.TABLE_STATUS_PLAYING)
        return self.view.table.status in busy

    @property
    def my_move(self) -> bool:
        return self.view.my_turn and not (self.seat and self.seat.autoplay)

    @property
    def concluded(self) -> bool:
        """Whether the game has ended, and its postscript is written."""
        return not self.in_game and self.last_concluded == self.view.game_id != ""

    @property
    def may_go_on(self) -> bool:
        if self.view.table.status == table_pb2.TABLE_STATUS_CLOSED:
            return self.seat is not None
        return self.view.may_play_again or self.view.table.mode == table_pb2.MODE_PUZZLE

    def going_on(self) -> str:
        """What `again` leads to."""
        view = self.view
        match view.table.mode:
            case table_pb2.MODE_PUZZLE if narration.has_won(view.game.outcome, view.seat):
                return _("Next puzzle")
            case table_pb2.MODE_PUZZLE:
                return _("Try again")
            case table_pb2.MODE_LADDER:
                return _("Next game")
            case table_pb2.MODE_TOURNAMENT:
                return _("Continue")
        return _("Play again")

    def heading(self) -> list[str]:
        """The mode, and then whatever sets this table apart."""
        table = self.view.table
        parts = [
            terms.mode(table.mode),
            "" if self.seat else _("Watching"),
            terms.unusual(table.rules),
            self._caption(),
        ]
        return [part for part in parts if part]

    def result(self) -> list[str]:
        """The verdict, and then the items."""
        view, game = self.view, self.view.game
        seat = game.seat if game.HasField("seat") else None
        lines = [narration.verdict(view.ending, game.outcome, seat)]
        if view.withheld:
            lines.append(_("The scores wait until every table has played this deal."))
        elif view.table.mode != table_pb2.MODE_PUZZLE:
            names = terms.names(self._players, seat)
            lines += narration.payments(game.outcome, game.rules.base_stake, names)
        return lines

    async def run(self, on_news: OnNews, *listening: Coroutine[Any, Any, Exit]) -> Exit:
        """Report each update with its narration, while `listening` takes the player's commands."""
        jobs = [asyncio.create_task(job) for job in (self._follow(on_news), *listening)]
        try:
            done, _pending = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
            return done.pop().result()
        finally:
            self.is_new = False
            for job in jobs:
                job.cancel()

    async def until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    async def obey(self, command: Command) -> str | Exit:
        """Carry out a command that needs no drawing. Raises `Refused` or `Quit`."""
        verb, argument = command
        try:
            match verb:
                case _ if verb in MOVES:
                    await self.move(commands.move_meant(command, self.view.game))
                case Verb.AUTO:
                    await self._switch_autoplay(folded(argument))
                case Verb.EMOTE:
                    await self.table.emote(commands.emote_named(argument))
                case Verb.BOT:
                    await self._change(
                        self.table.add_bot(commands.level_named(argument or self._bot_level))
                    )
                case Verb.AGAIN if self.may_go_on and not self.view.may_play_again:
                    return Exit.NEXT_GAME
                case Verb.AGAIN if not (self.seat and self.seat.ready and not self.in_game):
                    await self._change(self.table.play_again())
                case Verb.SAVE | Verb.REVIEW if not self.view.ending:
                    raise Refused(_("The game has not ended."))
                case Verb.SAVE:
                    game_id = self.view.game_id
                    return await save_record(self._client, game_id, self._invite_code, argument)
                case Verb.REVIEW | Verb.MENU | Verb.LEAVE:
                    return Exit[verb.name]
                case Verb.QUIT:
                    raise Quit
        except LandlordError as error:
            raise Refused(refusals.explain(error)) from None
        return ""

    async def move(self, move: game_pb2.Move) -> None:
        game = self.view.game
        self._require_turn()
        try:
            await self._change(self.table.move(move))
        except LandlordError as error:
            raise Refused(refusals.explain_move(error, terms.move(move), game)) from None

    async def hint(self) -> list[bot_pb2.Suggestion]:
        self.require_aids()
        self._require_turn()
        try:
            return await self.table.hint()
        except LandlordError as error:
            raise Refused(refusals.explain(error)) from None

    def require_aids(self) -> None:
        if not self.view.table.aids:
            raise Refused(_("This table has no hints, counter or emotes."))

    def _came_after_the_game(self) -> bool:
        return bool(self.view.ending and self.seat and self.seat.ready)

    def _require_turn(self) -> None:
        if self.seat is None:
            raise Refused(_("You have no seat at this table."))
        if not self.view.my_turn:
            raise Refused(_("It is not your turn.") if self.in_game else _("No game is on."))

    async def _switch_autoplay(self, wish: str) -> None:
        now = bool(self.seat and (self.seat.autoplay or self.seat.away))
        wanted = {"": not now, "on": True, "off": False}.get(wish)
        if wanted is None:
            raise Refused(_("Type auto, auto on or auto off."))
        if wanted != now:
            game_id, ending = self.view.game_id, self.view.ending
            await self.table.set_autoplay(wanted)
            await self._echo(
                lambda: (
                    bool(self.seat and (self.seat.autoplay or self.seat.away)) == wanted
                    or (self.view.game_id, self.view.ending) != (game_id, ending)
                )
            )

    async def _change(self, call: Awaitable[object]) -> None:
        cursor = self.view.cursor
        await call
        await self._echo(lambda: self.view.cursor != cursor)

    async def _echo(self, shown: Callable[[], bool]) -> None:
        """Let the view catch up, so that the next command is not judged by an old one."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_ECHO_SECONDS):
                await self.until(shown)

    async def _follow(self, on_news: OnNews) -> Exit:
        before = self.view
        await self._report(on_news, Update(view=before), before)
        async for update in self.table:
            await self._report(on_news, update, before)
            before = update.view
        await (self._summons or asyncio.Event().wait)()
        return Exit.NEXT_GAME

    async def _report(self, on_news: OnNews, update: Update, before: TableView) -> None:
        view = update.view
        ends = bool(view.ending) and view.game_id != self.last_concluded
        if ends:
            self.postscript = str
            self._players = [seat.occupant for seat in view.table.seats]
        on_news(update, list(narration.narrate(update, before)))
        self._changed.set()
        if ends:
            if self._conclude:
                self.postscript = await self._conclude(view)
            self.last_concluded = view.game_id
            on_news(Update(view=view), [])
            self._changed.set()
