"""The logic of playing at one table, which both front ends use."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from typing import Any, Literal, NoReturn

from landlord.v1 import cards_pb2, game_pb2, play_pb2, table_pb2
from landlord.v1.convert import play_to_proto
from landlord.v1.table_pb2 import TableView, Update
from landlord_clients.sdk import Client, LandlordError, Table, Tournament
from landlord_clients.terminal import commands
from landlord_clients.terminal.commands import MOVES, Command, Verb, normalise
from landlord_clients.terminal.preferences import FORCED_PASS_SECONDS, Preferences
from landlord_clients.terminal.records import save_record, share_record
from landlord_clients.terminal.seating import Seating
from landlord_clients.terminal.words import coach, narration, ratings, refusals, series, terms
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.refusals import Refused

_VIEW_TIMEOUT = 5


class Destination(Enum):
    """Where the player goes after the table's screen.

    `MENU` keeps the seat if a game or a series is in progress. `LEAVE` always gives up the seat.
    """

    MENU = auto()
    LEAVE = auto()
    REVIEW = auto()
    NEXT_GAME = auto()
    SAME_PUZZLE = auto()


class Quit(Exception):
    """Raised to end the program when the player quits."""


class AmbiguousPlay(Refused):
    """Raised when cards can be read as several plays. `Verb.AS` picks one, counting from 1."""

    def __init__(self, readings: list[cards_pb2.Play]) -> None:
        self.choices = [terms.play(play) for play in readings]
        super().__init__(_("Which play do you mean?"))


OnUpdate = Callable[[Update, list[str]], None]
LazyText = Callable[[], str]
"""A function that returns text. It is called at each redraw, so the text follows the language.

`str` is used as the function that returns empty text.
"""


class TableSession:
    """Follows one table's updates, and executes the player's commands there.

    A mode can customise the session with these arguments:

    - `caption` is added to the heading.
    - `describe_result` returns a note to show with a game's result, such as a new rating.
    - `wait_for_next_game` returns when the player's next game has begun at another table.
    - `has_next_game` is false if the mode has no game to offer once this table has closed.
    - `tournament` lets its organiser hand a no-show's seat to a bot from this table.
    """

    def __init__(
        self,
        client: Client,
        table: Table,
        *,
        caption: LazyText = str,
        invite_code: str = "",
        bot_level: str = "skilled",
        describe_result: Callable[[TableView], Awaitable[LazyText]] | None = None,
        wait_for_next_game: Callable[[], Awaitable[None]] | None = None,
        has_next_game: bool = True,
        tournament: Tournament | None = None,
    ) -> None:
        self.table = table
        self.seating = Seating(table, tournament)
        self.result_note: LazyText = str
        """The note that `describe_result` returned for the last game."""
        self.caption = caption
        self._client = client
        self._invite_code = invite_code or table.view.invite_code
        self._describe_result = describe_result
        self._wait_for_next_game = wait_for_next_game
        self._has_next_game = has_next_game
        self._bot_level = bot_level
        self._readings: tuple[int, list[game_pb2.Move]] = 0, []
        """The turn of the last ambiguous play, and the moves that its cards could mean."""
        self.preferences = Preferences()
        self.is_new = True
        """True until the first call of `run` has ended."""
        self.last_ended_game = table.view.game_id if self._joined_after_the_game() else ""
        """The id of the last game whose ending has been handled."""
        self._changed = asyncio.Event()

    @property
    def view(self) -> TableView:
        return self.table.view

    @property
    def seat(self) -> table_pb2.Seat | None:
        """The player's seat. A spectator has none, and nor has an entrant who was removed."""
        is_seated = self.view.HasField("seat") and not self.is_removed
        return self.view.table.seats[self.view.seat] if is_seated else None

    @property
    def in_game(self) -> bool:
        busy = (table_pb2.TABLE_STATUS_SHUFFLING, table_pb2.TABLE_STATUS_PLAYING)
        return self.view.table.status in busy

    @property
    def my_move(self) -> bool:
        """Whether the player must move now. It is false while autoplay moves for them."""
        return self.view.my_turn and self.seat is not None and not self.seat.autoplay

    @property
    def may_autoplay(self) -> bool:
        return bool(self.seat and self.in_game and self.view.table.mode != table_pb2.MODE_PUZZLE)

    @property
    def may_show_next_hand(self) -> bool:
        table = self.view.table
        is_open = table.status != table_pb2.TABLE_STATUS_CLOSED
        return bool(self.seat and table.rules.show_hands and is_open and not self.in_game)

    @property
    def has_result(self) -> bool:
        """Whether the game has ended, and `result_note` is ready."""
        return not self.in_game and self.last_ended_game == self.view.game_id != ""

    @property
    def may_continue(self) -> bool:
        """Whether the `again` command can lead to another game, at this table or a new one."""
        if self.view.table.status == table_pb2.TABLE_STATUS_CLOSED:
            return bool(self.seat and self._has_next_game and not self.view.table.series.games)
        return self.view.may_play_again or self.view.table.mode == table_pb2.MODE_PUZZLE

    @property
    def is_removed(self) -> bool:
        return self.view.departure == table_pb2.DEPARTURE_REMOVED

    def cost_of_leaving(self) -> str:
        """Returns what the player would lose by going to the menu now, or `""` if nothing."""
        table = self.view.table
        idle = table_pb2.TABLE_STATUS_WAITING, table_pb2.TABLE_STATUS_BETWEEN_GAMES
        if not self.seat or table.status not in idle or table.series.sheet:
            return ""
        is_alone = sum(bool(seat.occupant.player_id) for seat in table.seats) == 1
        if table.status == table_pb2.TABLE_STATUS_WAITING and is_alone:
            return _("If you leave, this table closes.")
        if is_alone and table.private:
            return ""
        return _("If you leave, you give up your seat and your score here.")

    def continue_label(self) -> str:
        """Returns the label for the `again` command, such as "Next puzzle"."""
        view = self.view
        match view.table.mode:
            case table_pb2.MODE_PUZZLE if narration.has_won(view.game.outcome, view.seat):
                return _("Next puzzle")
            case table_pb2.MODE_PUZZLE:
                return _("Try again")
            case mode if mode == table_pb2.MODE_LADDER or view.table.series.games:
                return _("Next game")
            case table_pb2.MODE_TOURNAMENT:
                return _("Continue")
        return _("Play again")

    def heading(self, *, with_caption: bool = True) -> list[str]:
        """Returns the parts of the heading: the mode, then anything special about this table."""
        table = self.view.table
        parts = [
            terms.table_kind(table),
            "" if self.seat else _("Watching"),
            _("does not count") * (self.view.rating_effect == table_pb2.RATING_EFFECT_NONE),
            _("Practice") * self.view.HasField("practice"),
            series.progress(self.view),
            terms.rule_differences(table.rules, with_stake=not table.currency),
            self.caption() if with_caption else "",
        ]
        return [part for part in parts if part]

    def result(self) -> list[str]:
        """Returns the lines of the result: who won, each payment, and any cards set aside."""
        view, game = self.view, self.view.game
        seat = game.seat if game.HasField("seat") and not self.is_removed else None
        lines = [narration.result_line(view.ending, game.outcome, seat, len(view.table.seats))]
        if view.withheld:
            lines.append(_("The scores wait until every table has played this deal."))
        elif view.table.mode != table_pb2.MODE_PUZZLE:
            names = narration.players_of(view)
            lines += narration.payments(game.outcome, game.history, game.rules.base_stake, names)
        if game.handicap:
            lines.append(narration.handicap(game.handicap))
        if game.aside:
            lines.append(narration.set_aside(game.aside, game.wild))
        return lines

    async def run(
        self, on_update: OnUpdate, *input_jobs: Coroutine[Any, Any, Destination]
    ) -> Destination:
        """Follows the table until one of `input_jobs` returns a destination. Returns it.

        `input_jobs` read the player's commands. `on_update` gets each update, and the sentences
        that describe it.
        """
        own = (self._follow(on_update), self._make_forced_passes(), self._reclaim_seat())
        jobs = [asyncio.create_task(job) for job in (*own, *input_jobs)]
        try:
            done, _pending = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
            return done.pop().result()
        finally:
            self.is_new = False
            for job in jobs:
                job.cancel()

    async def wait_until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    async def execute(self, command: Command) -> str | Destination:
        """Executes a command that works alike in both front ends. Raises `Refused` or `Quit`.

        Returns a message for the player, which may be empty, or the destination to go to.
        """
        verb, argument = command
        try:
            match verb:
                case Verb.AS:
                    await self.move(self._reading_numbered(argument))
                case Verb.SHOW if self.seat and self.may_show_next_hand:
                    await self._call_and_wait(self.table.show_hand(not self.seat.show_hand))
                case _ if verb in MOVES:
                    await self.move(commands.resolve_move(command, self.view.game))
                case Verb.FORCED_PASS:
                    self.preferences.forced_pass = not self.preferences.forced_pass
                    self._changed.set()
                    return _describe_switch(
                        _("Passing when nothing else is legal"), self.preferences.forced_pass
                    )
                case Verb.BELL:
                    self.preferences.bell = not self.preferences.bell
                    return _describe_switch(_("The bell"), self.preferences.bell)
                case Verb.AUTO if self.view.table.mode == table_pb2.MODE_PUZZLE:
                    raise Refused(_("A puzzle has no autoplay."))
                case Verb.AUTO:
                    await self._switch_autoplay(normalise(argument))
                case Verb.EMOTE:
                    self.require_aid("emotes")
                    await self.table.emote(commands.parse_emote(argument))
                case Verb.BOT:
                    level = commands.parse_level(argument or self._bot_level)
                    await self._call_and_wait(self.seating.add_bot(level))
                case Verb.UNDO:
                    await self._call_and_wait(self.table.take_back())
                case Verb.END:
                    self.require_series()
                    agrees = bool(self.seat and self.seat.agrees_to_end)
                    await self._call_and_wait(self.table.end_series(not agrees))
                case Verb.REMOVE:
                    await self._call_and_wait(self.seating.remove_bot())
                case Verb.KICK:
                    await self._call_and_wait(self.seating.remove_person(argument))
                case Verb.AGAIN if self.may_continue and not self.view.may_play_again:
                    return Destination.NEXT_GAME
                case Verb.AGAIN if not (self.seat and self.seat.ready and not self.in_game):
                    await self._call_and_wait(self.table.play_again())
                case Verb.SAVE | Verb.SHARE | Verb.REVIEW if not self.view.ending:
                    raise Refused(_("The game has not ended."))
                case Verb.SHARE:
                    return await share_record(self._client, self.view.game_id)
                case Verb.SAVE:
                    game_id = self.view.game_id
                    return await save_record(self._client, game_id, self._invite_code, argument)
                case Verb.REVIEW | Verb.MENU | Verb.LEAVE:
                    return Destination[verb.name]
                case Verb.QUIT:
                    raise Quit
        except LandlordError as error:
            raise Refused(refusals.explain(error)) from None
        return ""

    async def move(self, move: game_pb2.Move) -> None:
        """Makes a move. Raises `AmbiguousPlay` or `Refused` if the server does not accept it."""
        game, turn = self.view.game, self.view.turn
        self._require_turn()
        try:
            await self._call_and_wait(self.table.move(move))
        except LandlordError as error:
            if readings := [play_to_proto(play) for play in error.readings]:
                meant = [cards_pb2.Reading(kind=play.kind, rank=play.rank) for play in readings]
                self._readings = turn, [game_pb2.Move(cards=move.cards, reading=r) for r in meant]
                raise AmbiguousPlay(readings) from None
            raise Refused(refusals.explain_move(error, terms.move(move), game)) from None

    async def hint(self) -> play_pb2.GetHintResponse:
        self.require_aid("hints")
        self._require_turn()
        try:
            return await self.table.full_hint()
        except LandlordError as error:
            raise Refused(refusals.explain(error)) from None

    async def why(self, own: game_pb2.Move | str) -> list[str]:
        """Returns lines that compare the hint with the player's own move, or else the next best."""
        self.require_aid("hints")
        self._require_turn()
        game, names = self.view.game, narration.names_at(self.view)
        if isinstance(own, str) and own:
            own = commands.resolve_move(commands.parse_command(own), game)
        try:
            hint = await self.table.full_hint(explain=True, also=own or None)
        except LandlordError as error:
            cards = terms.move(own) if isinstance(own, game_pb2.Move) else ""
            raise Refused(refusals.explain_move(error, cards, game)) from None
        best, *others = hint.suggestions
        if isinstance(own, game_pb2.Move):
            others = [one for one in others if _is_same(one.move, own)] or others
        lines = coach.explained(_("Hint"), best, game, names)
        return lines + coach.explained(_("Or"), others[0], game, names) if others else lines

    def require_aid(self, aid: Literal["hints", "card_counter", "emotes"]) -> None:
        """Raises `Refused` unless the player may use this aid here."""
        if not getattr(self.view.aids, aid):
            missing = {
                "hints": _("This table has no hints."),
                "card_counter": _("This table has no card counter."),
                "emotes": _("This table has no emotes."),
            }
            raise Refused(missing[aid])

    def require_series(self) -> None:
        if not self.view.table.series.games:
            raise Refused(_("This table is not a series."))

    def notice(self) -> str:
        """Returns what the player should know for as long as it holds, or `""`."""
        if name := self.seating.awaited_name:
            return _("{name} is away. Type bot to hand the seat to a bot.", name=name)
        if self.view.departure:
            return narration.departure(self.view.departure)
        return "" if self.view.ending else ratings.effect(self.view.rating_effect)

    def status(self) -> str:
        """Returns a sentence that says what the table is waiting for, or why it has closed."""
        ended = self.view.table.series
        return series.ending(ended) if ended.ending else narration.waiting(self.view)

    def should_ring(self, update: Update) -> bool:
        """Returns whether to ring the bell. If on, it rings for a turn, a bomb and the result."""
        bombs = (cards_pb2.PLAY_KIND_BOMB, cards_pb2.PLAY_KIND_ROCKET)
        moved = any(event.HasField("moved") or event.HasField("dealt") for event in update.events)
        bombed = any(event.moved.step.play.kind in bombs for event in update.events)
        return (
            self.preferences.bell and moved and (bombed or self.my_move or bool(update.view.ending))
        )

    def _reading_numbered(self, number: str) -> game_pb2.Move:
        """Returns the move that the player picked, by its number, for an ambiguous play."""
        self._require_turn()
        turn, moves = self._readings
        if turn != self.view.turn or not moves:
            raise Refused(_("Choose some cards first."))
        return commands.parse_numbered(moves, number)

    async def _make_forced_passes(self) -> NoReturn:
        def forced() -> bool:
            game = self.view.game
            stuck = game_pb2.CHOICE_PASS in game.choices and not game.legal_plays
            return self.preferences.forced_pass and self.my_move and stuck

        while True:
            await self.wait_until(forced)
            turn = self.view.turn
            await asyncio.sleep(FORCED_PASS_SECONDS)
            if forced() and turn == self.view.turn:
                with suppress(Refused):
                    await self.move(game_pb2.Move(choice=game_pb2.CHOICE_PASS))

    async def _reclaim_seat(self) -> NoReturn:
        """Takes back a seat that went to a bot, as soon as no game is on."""
        while True:
            await self.wait_until(
                lambda: self.view.departure == table_pb2.DEPARTURE_GIVEN_TO_BOT and not self.in_game
            )
            cursor, request = self.view.cursor, table_pb2.JoinTableRequest(table_id=self.table.id)
            with suppress(LandlordError):  # The next update tries again.
                await self._client.call(request, table_pb2.JoinTableResponse)
            await self.wait_until(partial(self._has_moved_on, cursor))

    def _has_moved_on(self, cursor: str) -> bool:
        return self.view.cursor != cursor

    def _joined_after_the_game(self) -> bool:
        """Returns whether the player is already waiting for the next game, and needs no result."""
        return bool(self.view.ending and self.seat and self.seat.ready)

    def _require_turn(self) -> None:
        if self.seat is None:
            raise Refused(narration.departure(self.view.departure))
        if not self.view.my_turn:
            raise Refused(_("It is not your turn.") if self.in_game else _("No game is on."))

    async def _switch_autoplay(self, argument: str) -> None:
        now = bool(self.seat and (self.seat.autoplay or self.seat.away))
        wanted = {"": not now, "on": True, "off": False}.get(argument)
        if wanted is None:
            raise Refused(_("Type auto, auto on or auto off."))
        if wanted != now:
            ended = self.view.game_id if self.view.ending else ""
            await self.table.set_autoplay(wanted)
            await self._wait_for_view(
                lambda: (
                    bool(self.seat and (self.seat.autoplay or self.seat.away)) == wanted
                    or bool(self.view.ending and self.view.game_id != ended)
                )
            )

    async def _call_and_wait(self, call: Awaitable[object]) -> None:
        """Makes a call that changes the table, and waits for the next update."""
        cursor = self.view.cursor
        await call
        await self._wait_for_view(partial(self._has_moved_on, cursor))

    async def _wait_for_view(self, shown: Callable[[], bool]) -> None:
        """Waits until the view shows a change, so that the next command sees the new state."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_VIEW_TIMEOUT):
                await self.wait_until(shown)

    async def _follow(self, on_update: OnUpdate) -> Destination:
        before = self.view
        await self._report(on_update, Update(view=before), before)
        async for update in self.table:
            await self._report(on_update, update, before)
            before = update.view
        await (self._wait_for_next_game or asyncio.Event().wait)()
        return Destination.NEXT_GAME

    async def _report(self, on_update: OnUpdate, update: Update, before: TableView) -> None:
        """Passes an update to the front end.

        If the update ends a game, the front end is called a second time when `result_note` is
        ready.
        """
        view = update.view
        if view.game.to_act and view.game_id == self.last_ended_game:
            # If the store has lost writes, the game is played again under the same id.
            self.last_ended_game = ""
        ends = bool(view.ending) and view.game_id != self.last_ended_game
        if ends:
            self.result_note = str
        on_update(update, list(narration.narrate(update, before)))
        self._changed.set()
        if ends:
            if self._describe_result:
                self.result_note = await self._describe_result(view)
            self.last_ended_game = view.game_id
            on_update(Update(view=view), [])
            self._changed.set()


def _is_same(first: game_pb2.Move, second: game_pb2.Move) -> bool:
    """Returns whether two moves make the same choice, or have cards of the same ranks."""
    ranks = [sorted(card.rank for card in move.cards.cards) for move in (first, second)]
    return first.choice == second.choice and ranks[0] == ranks[1]


def _describe_switch(what: str, is_on: bool) -> str:
    return narration.labelled(what, _("on") if is_on else _("off"))
