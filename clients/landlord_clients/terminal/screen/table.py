"""Playing at a table, by keys, mouse or typing."""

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

from landlord.v1 import bot_pb2, game_pb2, table_pb2
from landlord_clients.terminal.commands import Command, Verb, move_meant, read_command
from landlord_clients.terminal.screen import controls, palette
from landlord_clients.terminal.screen.controls import SHORTCUTS, Order
from landlord_clients.terminal.screen.dialogs import ListDialog, TextDialog, help_dialog
from landlord_clients.terminal.screen.felt import Felt
from landlord_clients.terminal.screen.widgets import Bar, Button, Lines
from landlord_clients.terminal.table_session import AmbiguousPlay, Destination, TableSession
from landlord_clients.terminal.words import language, narration, series, terms
from landlord_clients.terminal.words.columns import printable
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.refusals import Refused

_GREETING_SECONDS = 3


class _TypingLine(Input):
    def check_consume_key(self, key: str, character: str | None) -> bool:
        return key != "space" and super().check_consume_key(key, character)


class TableScreen(Screen[None]):
    # The line for typing always has the focus, so these keys are taken before it sees them.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"take('{key}')", priority=True)
        for key in ("left", "right", "up", "down", "space", "enter", *SHORTCUTS)
    ]

    def __init__(
        self, session: TableSession, notice: str, name_window: Callable[[bool], None]
    ) -> None:
        """`name_window` is told whether it is the player's move."""
        super().__init__()
        self.session = session
        self._name_window = name_window
        self._felt = Felt(session)
        self._hand = self._felt.hand
        self._message = Lines(id="message")
        self._line = _TypingLine(max_length=256, compact=True, select_on_focus=False)
        self._buttons, self._keys = Bar("buttons", boxed=True), Bar("keys")
        # Orders wait for the server one at a time. Hints and the way out wait for none of them.
        self._orders: asyncio.Queue[Order] = asyncio.Queue()
        self._hint_wanted, self._menu_wanted = asyncio.Event(), asyncio.Event()
        self._greeting, self._notice = Text(printable(notice), palette.NOTED), Text()
        self._lit = 0
        self._hints: list[bot_pb2.Suggestion] = []
        self._decision: object = None
        self._was_connected = False

    def compose(self) -> ComposeResult:
        yield self._felt
        yield self._message
        yield Horizontal(Lines("›", id="chevron"), self._line, self._buttons, id="controls")
        yield self._keys

    def on_mount(self) -> None:
        self._line.cursor_blink = False
        self.set_timer(_GREETING_SECONDS, lambda: self._greeting.set_length(0))
        self.set_interval(1, self._draw_controls)

    async def run(self) -> Destination:
        return await self.session.run(
            self._handle_update, self._serve(), self._advise(), self._leave()
        )

    def action_take(self, key: str) -> None:
        # Through the line's own queue, so as not to overtake the characters before it.
        self._line.call_later(self._on_pressed, key)

    def on_hand_picked(self) -> None:
        self._clear_line()
        self._say("")

    def on_hand_thrown(self) -> None:
        self._give(controls.playing(self._hand.picked))

    def on_input_changed(self) -> None:
        """Cards rise as they are typed."""
        text = self._line.value
        try:
            # A last 1 is half of a 10.
            typed = move_meant(read_command(text.removesuffix("1")), self.session.view.game)
        except Refused:
            typed = game_pb2.Move()
        self._hand.pick(typed.cards.cards)
        if text:
            self._notice = Text()
        self._draw_controls()

    def _on_pressed(self, key: str) -> None:
        picking, typed = controls.is_picking(self.session), self._line.value.strip()
        offers = controls.offers(self.session, self._hand.picked)
        match key:
            case "space" if typed:
                self._line.insert_text_at_cursor(" ")
            case "space" | "up" if picking:
                self._hand.toggle()
                self.on_hand_picked()
            case "left" | "right" if picking:
                self._hand.step(-1 if key == "left" else 1)
            case "left" | "right" if offers:
                self._lit = (self._lit + (-1 if key == "left" else 1)) % len(offers)
            case "down" | "escape" if typed or key == "down":
                self._hand.pick([])
                self.on_hand_picked()
            case "enter" if typed:
                command = read_command(typed)
                too_early = picking and command.verb is Verb.CARDS and not self.session.view.my_turn
                if not too_early:
                    self._line.clear()
                self._give(command)
            case "enter" if offers:
                self._give(offers[self._lit_among(len(offers))].order)
            case _ if key in SHORTCUTS:
                self._give(Command(SHORTCUTS[key]))
        self._draw_controls()

    def _give(self, order: Order) -> None:
        match order:
            case Command(Verb.MENU):
                self._menu_wanted.set()
            case Command(Verb.HINT):
                self._hint_wanted.set()
            case Command(Verb.HELP):
                self.app.push_screen(help_dialog(self.session.view.table.rules))
            case Command(Verb.TRICKS):
                tricks = narration.story(self.session.view) or [_("No game is on.")]
                self.app.push_screen(TextDialog(_("Tricks"), tricks))
            case Command(Verb.LANGUAGE):
                language.switch()
                self._notice = Text()
                self._draw()
            case _:
                self._orders.put_nowait(order)

    async def _serve(self) -> Destination:
        while True:
            order = await self._orders.get()
            self._notice = Text()
            try:
                outcome = await self._carry_out(order)
            except AmbiguousPlay as question:
                self._offer(Verb.AS, str(question), question.choices)
                continue
            except Refused as refusal:
                self._say(str(refusal), palette.ALARM)
                continue
            if isinstance(outcome, Destination):
                return outcome
            if outcome:
                self._say(outcome)
            self._draw()

    async def _carry_out(self, order: Order) -> str | Destination:
        match order:
            case game_pb2.Move():
                await self.session.move(order)
                self._clear_line()
            case Command(Verb.COUNTER):
                self.session.require_aids()
                self._felt.counting = not self._felt.counting
            case Command(Verb.SHEET):
                self.session.require_series()
                title = series.progress(self.session.view)
                self.app.push_screen(TextDialog(title, series.sheet(self.session.view)))
            case Command(Verb.EMOTE, ""):
                self.session.require_aids()
                self._offer(Verb.EMOTE, _("Emote"), [*map(terms.emote, terms.EMOTES)])
            case Command():
                return await self.session.execute(order)
        return ""

    def _offer(self, verb: Verb, title: str, choices: list[str]) -> None:
        def chosen(number: str | None) -> None:
            if number:
                self._give(Command(verb, number))

        self.app.push_screen(ListDialog(title, choices), chosen)

    async def _advise(self) -> NoReturn:
        while True:
            await self._hint_wanted.wait()
            self._say(_("Thinking…"), palette.QUIET)
            decision = self._decision
            try:
                hints = self._hints or await self.session.hint()
                if decision == self._decision:
                    self._suggest(hints)
            except Refused as refusal:
                self._say(str(refusal), palette.ALARM)
            self._hint_wanted.clear()

    def _suggest(self, hints: list[bot_pb2.Suggestion]) -> None:
        """Set up the first, so that Enter makes it. Asking again brings the next."""
        best, self._hints = hints[0], [*hints[1:], hints[0]]
        self._clear_line()
        self._hand.pick(best.move.cards.cards)
        if best.move.choice:
            self._lit = list(self.session.view.game.choices).index(best.move.choice)
        self._say(
            narration.said(_("Hint"), narration.suggestion(best, self.session.view.game.history))
        )

    async def _leave(self) -> Destination:
        await self._menu_wanted.wait()
        return Destination.MENU

    def _handle_update(self, update: table_pb2.Update, story: list[str]) -> None:
        view = update.view
        decision = (view.game_id, view.table.status, view.my_turn and view.turn)
        if decision != self._decision:
            self._notice = Text()
            self._decision, self._lit, self._hints = decision, 0, []
        if any(event.dealt.redeals for event in update.events):
            self._notice = Text(_("Nobody called, so the cards are dealt again."), palette.NOTED)
        if narration.seat_lost() in story:
            self._notice = Text(narration.seat_lost(), palette.NOTED)
        if self.session.should_ring(update):
            self.app.bell()
        self._felt.take(update, story)
        self._draw()

    def _clear_line(self) -> None:
        with self._line.prevent(Input.Changed):
            self._line.clear()

    def _say(self, text: str, style: Style = palette.NOTED) -> None:
        self._notice = Text(printable(text), style)
        self._draw_controls()

    def _lit_among(self, count: int) -> int:
        if not controls.is_picking(self.session):
            return min(self._lit, count - 1)
        would_play = self.session.my_move and self._hand.picked
        return len(self.session.view.game.choices) if would_play else 0

    def _draw(self) -> None:
        self._name_window(self.session.my_move)
        self._felt.draw()
        self._draw_controls()

    def _draw_controls(self) -> None:
        session = self.session
        offers = controls.offers(session, self._hand.picked)
        buttons = [Button(label, partial(self._give, order)) for label, order in offers]
        self._buttons.offer(buttons, self._lit_among(len(offers)))
        self._keys.offer(
            [
                Button(label, partial(self._give, Command(SHORTCUTS[key])), key[:3].title())
                for key, label in controls.reminders(session).items()
            ]
        )
        picking, choosing = _("Type cards, or ← → and Space"), _("Type, or ← → and Enter")
        self._line.placeholder = " " + (picking if controls.is_picking(session) else choosing)
        self._was_connected |= session.table.connected
        is_open = session.view.table.status != table_pb2.TABLE_STATUS_CLOSED
        if self._was_connected and is_open and not session.table.connected:
            self._message.set(Text(_("The connection is lost. Reconnecting…"), palette.ALARM))
        else:
            self._message.set(self._notice or self._greeting or controls.status(session))
