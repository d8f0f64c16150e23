"""Boxes over a screen."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input

from landlord_clients.terminal.commands import manual, rules_in_brief
from landlord_clients.terminal.screen import palette
from landlord_clients.terminal.screen.picker import Picker
from landlord_clients.terminal.screen.widgets import Lines
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.columns import GAP, align
from landlord_clients.terminal.words.language import _


class Dialog(ModalScreen[str]):
    """Its result is empty if the player backs out."""

    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss('')")]


class QuestionDialog(Dialog):
    def __init__(self, question: str) -> None:
        super().__init__()
        self._question = question

    def compose(self) -> ComposeResult:
        box = Vertical(Lines(self._question), Input(max_length=256, compact=True), classes="box")
        box.border_subtitle = _("Enter accepts · Esc cancels")
        yield box

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip())


class EmoteDialog(Dialog):
    def compose(self) -> ComposeResult:
        emotes = Picker()
        emotes.fill([Text(terms.emote(emote)) for emote in terms.EMOTES], 18, len(terms.EMOTES))
        box = Vertical(emotes, classes="box")
        box.border_title = _("Emote")
        yield box

    def on_picker_chosen(self, event: Picker.Chosen) -> None:
        self.dismiss(str(event.place + 1))


class HelpDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [("f1,enter", "dismiss('')")]

    def compose(self) -> ComposeResult:
        keys = [
            (_("← → Space ↓"), _("Move, pick a card, drop all. Or click and drag.")),
            ("Enter", _("Do what you typed, or press the lit button.")),
            ("Ctrl+C", _("Quit. A game in play resumes next time.")),
        ]
        rows = [
            Text.assemble((typed, palette.NOTED), GAP, meaning.rstrip())
            for typed, meaning in align([*keys, *manual()])
        ]
        box = VerticalScroll(Lines(*rules_in_brief(), "", *rows), classes="box")
        box.border_title, box.border_subtitle = _("Help"), _("Esc closes")
        yield box

    def on_click(self) -> None:
        self.dismiss("")
