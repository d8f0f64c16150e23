"""The screen for playing at a table, with keys, the mouse or typed commands."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import ClassVar, NoReturn

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Input

from landlord.v1 import cards_pb2, game_pb2, play_pb2, table_pb2
from landlord_clients.terminal.commands import Command, Verb, parse_command, resolve_move
from landlord_clients.terminal.screen import controls, palette
from landlord_clients.terminal.screen.controls import SHORTCUTS, PlayerInput
from landlord_clients.terminal.screen.dialogs import ListDialog, TextDialog, help_dialog
from landlord_clients.terminal.screen.table_widget import TableWidget
from landlord_clients.terminal.screen.widgets import Button, ButtonBar, Lines
from landlord_clients.terminal.table_session import AmbiguousPlay, Destination, TableSession
from landlord_clients.terminal.words import language, narration, series, terms
from landlord_clients.terminal.words.columns import printable
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.refusals import Refused

_OPENING_NOTICE_SECONDS = 3
_HAND_KEYS = "left", "right", "shift+left", "shift+right", "up", "down", "space"


class _TypingLine(Input):
    """The input line. It leaves the space key to the screen, which uses it to pick a card."""

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return key != "space" and super().check_consume_key(key, character)


class TableScreen(Screen[None]):
    # The input line always has the focus, so these keys need priority over it.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"take('{key}')", priority=True) for key in (*_HAND_KEYS, "enter", *SHORTCUTS)
    ]

    def __init__(
        self, session: TableSession, notice: str, set_window_title: Callable[[bool], None]
    ) -> None:
        """Creates the screen. `set_window_title` is called with whether it is the player's move."""
        super().__init__()
        self.session = session
        self._set_window_title = set_window_title
        self._table_widget = TableWidget(session)
        self._hand = self._table_widget.hand
        self._message = Lines(id="message")
        self._line = _TypingLine(max_length=256, compact=True, select_on_focus=False)
        self._buttons, self._keys = ButtonBar("buttons", boxed=True), ButtonBar("keys")
        # Inputs go to the server one at a time. Requests for a hint or the menu skip this queue, so
        # that they work while an input is waiting for the server.
        self._inputs: asyncio.Queue[PlayerInput] = asyncio.Queue()
        self._hint_wanted, self._menu_wanted = asyncio.Event(), asyncio.Event()
        self._opening_notice, self._notice = Text(printable(notice), palette.ACCENT), Text()
        self._highlighted = 0
        """The index of the button that Enter presses, unless the player is picking cards."""
        self._hint: play_pb2.GetHintResponse | None = None
        self._turn_key: object = None
        """A value that changes with the player's turn. The hints and the notice then expire."""
        self._was_connected = False

    def compose(self) -> ComposeResult:
        yield self._table_widget
        yield self._message
        yield Horizontal(Lines("›", id="chevron"), self._line, self._buttons, id="controls")
        yield self._keys

    def on_mount(self) -> None:
        self._line.cursor_blink = False
        self.set_timer(_OPENING_NOTICE_SECONDS, lambda: self._opening_notice.set_length(0))
        self.set_interval(1, self._draw_controls)

    async def run(self) -> Destination:
        return await self.session.run(
            self._handle_update,
            self._process_inputs(),
            self._process_hint_requests(),
            self._wait_for_menu(),
        )

    def action_take(self, key: str) -> None:
        # The key waits in the input line's message queue, so that it is handled after the
        # characters that were typed before it.
        self._line.call_later(self._on_pressed, key)

    def on_hand_picked(self) -> None:
        self._clear_line()
        self._say("")

    def on_hand_play_requested(self) -> None:
        self._submit(controls.play_input(self._hand.picked))

    def on_input_changed(self) -> None:
        """Picks cards in the hand as the player types them."""
        text = self._line.value
        try:
            # A final "1" is the start of "10".
            typed = resolve_move(parse_command(text.removesuffix("1")), self.session.view.game)
        except Refused:
            typed = game_pb2.Move()
        self._hand.pick(typed.cards.cards)
        if text:
            self._notice = Text()
        self._draw_controls()

    def _on_pressed(self, key: str) -> None:
        picking, typed = controls.is_picking(self.session), self._line.value.strip()
        options = controls.options(self.session, self._hand.picked)
        match key:
            case "space" if typed:
                self._line.insert_text_at_cursor(" ")
            case "space" | "up" if picking:
                self._hand.toggle()
                self.on_hand_picked()
            case "left" | "right" if picking:
                self._hand.step(-1 if key == "left" else 1)
            case "shift+left" | "shift+right" if picking:
                self._hand.step_rank(-1 if key == "shift+left" else 1)
            case "left" | "right" if options:
                self._highlighted = (self._highlighted + (-1 if key == "left" else 1)) % len(
                    options
                )
            case "down" | "escape" if typed or key == "down":
                self._hand.pick([])
                self.on_hand_picked()
            case "enter" if typed:
                command = parse_command(typed)
                too_early = picking and command.verb is Verb.CARDS and not self.session.view.my_turn
                if not too_early:
                    self._line.clear()
                self._submit(command)
            case "enter" if options:
                self._submit(options[self._highlighted_index(len(options))].player_input)
            case _ if key in SHORTCUTS:
                self._submit(Command(SHORTCUTS[key]))
        self._draw_controls()

    def _submit(self, player_input: PlayerInput) -> None:
        match player_input:
            case Command(Verb.MENU) if cost := self.session.cost_of_leaving():
                self._ask_to_leave(cost)
            case Command(Verb.MENU):
                self._menu_wanted.set()
            case Command(Verb.HINT):
                self._hint_wanted.set()
            case Command(Verb.HELP):
                self.app.push_screen(help_dialog(self.session.view.table.rules))
            case Command(Verb.TRICKS):
                tricks = narration.trick_log(self.session.view) or [_("No game is on.")]
                self.app.push_screen(TextDialog(_("Tricks"), tricks))
            case Command(Verb.LANGUAGE):
                language.switch()
                self._notice = Text()
                self._draw()
            case _:
                self._inputs.put_nowait(player_input)

    async def _process_inputs(self) -> Destination:
        while True:
            player_input = await self._inputs.get()
            self._notice = Text()
            try:
                outcome = await self._execute(player_input)
            except AmbiguousPlay as question:
                self._ask_choice(Verb.AS, str(question), question.choices)
                continue
            except Refused as refusal:
                self._say(str(refusal), palette.ALARM)
                continue
            if isinstance(outcome, Destination):
                return outcome
            if outcome:
                self._say(outcome)
            self._draw()

    async def _execute(self, player_input: PlayerInput) -> str | Destination:
        match player_input:
            case game_pb2.Move():
                await self.session.move(player_input)
                self._clear_line()
            case Command(Verb.COUNTER):
                self.session.require_aid("card_counter")
                self._table_widget.show_counter = not self._table_widget.show_counter
            case Command(Verb.WHY, typed):
                picked = game_pb2.Move(cards=cards_pb2.Cards(cards=self._hand.picked))
                lines = await self.session.why(typed or (picked if self._hand.picked else ""))
                self.app.push_screen(TextDialog(_("Why"), lines))
            case Command(Verb.SHEET):
                self.session.require_series()
                title = series.progress(self.session.view)
                self.app.push_screen(TextDialog(title, series.sheet(self.session.view)))
            case Command(Verb.EMOTE, ""):
                self.session.require_aid("emotes")
                self._ask_choice(Verb.EMOTE, _("Emote"), [*map(terms.emote, terms.EMOTES)])
            case Command(Verb.KICK, ""):
                self._ask_choice(
                    Verb.KICK, _("Remove player"), self.session.seating.list_removable()
                )
            case Command():
                return await self.session.execute(player_input)
        return ""

    def _ask_choice(self, verb: Verb, title: str, choices: list[str]) -> None:
        def chosen(number: str | None) -> None:
            if number:
                self._submit(Command(verb, number))

        self.app.push_screen(ListDialog(title, choices), chosen)

    def _ask_to_leave(self, cost: str) -> None:
        def chosen(number: str | None) -> None:
            if number == "2":
                self._menu_wanted.set()

        self.app.push_screen(ListDialog(cost, [_("Stay"), _("Leave the table")]), chosen)

    async def _process_hint_requests(self) -> NoReturn:
        while True:
            await self._hint_wanted.wait()
            self._say(_("Thinking…"), palette.DIM)
            turn_key = self._turn_key
            try:
                hint = self._hint or await self.session.hint()
                if turn_key == self._turn_key:
                    self._suggest(hint)
            except Refused as refusal:
                self._say(str(refusal), palette.ALARM)
            self._hint_wanted.clear()

    def _suggest(self, hint: play_pb2.GetHintResponse) -> None:
        """Selects the first suggestion, so that Enter plays it. Asking again selects the next."""
        best, *others = hint.suggestions
        self._hint = play_pb2.GetHintResponse(suggestions=[*others, best], by_points=hint.by_points)
        self._clear_line()
        self._hand.pick(best.move.cards.cards)
        if best.move.choice:
            self._highlighted = list(self.session.view.game.choices).index(best.move.choice)
        advice = narration.suggestion(best, self.session.view.game.history)
        order = narration.hint_order(hint.by_points and bool(others))
        self._say(f"{narration.labelled(_('Hint'), advice)}  {order}")

    async def _wait_for_menu(self) -> Destination:
        await self._menu_wanted.wait()
        return Destination.MENU

    def _handle_update(self, update: table_pb2.Update, log_lines: list[str]) -> None:
        view = update.view
        turn_key = (view.game_id, view.table.status, view.my_turn and view.turn)
        if turn_key != self._turn_key:
            self._notice = Text()
            self._turn_key, self._highlighted, self._hint = turn_key, 0, None
        if any(event.dealt.redeals for event in update.events):
            self._notice = Text(_("Nobody called, so the cards are dealt again."), palette.ACCENT)
        if self.session.should_ring(update):
            self.app.bell()
        self._table_widget.apply_update(update, log_lines)
        self._draw()

    def _clear_line(self) -> None:
        with self._line.prevent(Input.Changed):
            self._line.clear()

    def _say(self, text: str, style: Style = palette.ACCENT) -> None:
        self._notice = Text(printable(text), style)
        self._draw_controls()

    def _highlighted_index(self, count: int) -> int:
        if not controls.is_picking(self.session):
            return min(self._highlighted, count - 1)
        would_play = self.session.my_move and self._hand.picked
        return len(self.session.view.game.choices) if would_play else 0

    def _draw(self) -> None:
        self._set_window_title(self.session.my_move)
        self._table_widget.draw()
        self._draw_controls()

    def _draw_controls(self) -> None:
        session = self.session
        options = controls.options(session, self._hand.picked)
        buttons = [
            Button(label, partial(self._submit, player_input)) for label, player_input in options
        ]
        self._buttons.set_buttons(buttons, self._highlighted_index(len(options)))
        self._keys.set_buttons(
            [
                Button(label, partial(self._submit, Command(SHORTCUTS[key])), key[:3].title())
                for key, label in controls.shortcut_labels(session).items()
            ]
        )
        picking, choosing = _("Type cards, or ← → and Space"), _("Type, or ← → and Enter")
        self._line.placeholder = " " + (picking if controls.is_picking(session) else choosing)
        self._was_connected |= session.table.connected
        is_open = session.view.table.status != table_pb2.TABLE_STATUS_CLOSED
        if self._was_connected and is_open and not session.table.connected:
            self._message.set(Text(_("The connection is lost. Reconnecting…"), palette.ALARM))
        else:
            self._message.set(self._notice or self._opening_notice or controls.status(session))
