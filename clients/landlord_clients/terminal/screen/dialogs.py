"""Modal dialogs: a question, a list to choose from, and text to read."""

from collections.abc import Sequence
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input

from landlord.v1 import rules_pb2
from landlord_clients.terminal.commands import command_help
from landlord_clients.terminal.screen import palette
from landlord_clients.terminal.screen.picker import Picker
from landlord_clients.terminal.screen.widgets import Lines
from landlord_clients.terminal.words.columns import GAP, align
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.rules_summary import summarise_rules

_MAX_LINE_WIDTH, _MAX_VISIBLE_LINES, _MARGINS_WIDTH = 72, 16, 7


class Dialog(ModalScreen[str]):
    """A modal dialog. Its result is an empty string if the player cancels."""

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
        self.dismiss(event.value)


class ListDialog(Dialog):
    """A list to choose from. Its result is the chosen line's number, counting from 1."""

    def __init__(self, title: str, lines: Sequence[str]) -> None:
        super().__init__()
        self._title, self._lines = title, lines

    def compose(self) -> ComposeResult:
        width = min(max(map(cell_len, [*self._lines, self._title])), _MAX_LINE_WIDTH)
        picker = Picker()
        picker.fill([*map(Text, self._lines)], width, min(len(self._lines), _MAX_VISIBLE_LINES))
        box = Vertical(picker, classes="box")
        box.styles.width = width + _MARGINS_WIDTH
        box.border_title = self._title
        yield box

    def on_picker_chosen(self, event: Picker.Chosen) -> None:
        self.dismiss(str(event.index + 1))


class TextDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [("f1,f6,enter", "dismiss('')")]

    def __init__(self, title: str, lines: Sequence[Text | str]) -> None:
        super().__init__()
        self._title, self._lines = title, lines

    def compose(self) -> ComposeResult:
        box = VerticalScroll(Lines(*self._lines), classes="box")
        box.border_title, box.border_subtitle = self._title, _("↑↓ scroll · Esc closes")
        yield box

    def on_click(self) -> None:
        self.dismiss("")


def help_dialog(rules: rules_pb2.Rules) -> TextDialog:
    keys = [
        (_("← → Space ↓"), _("Move, pick a card, drop all. Or click and drag.")),
        ("Shift+← →", _("Move by a whole rank.")),
        ("Enter", _("Do what you typed, or press the lit button.")),
        ("Ctrl+C", _("Quit. A game in play resumes next time.")),
    ]
    rows = [
        Text.assemble((typed, palette.ACCENT), GAP, meaning.rstrip())
        for typed, meaning in align([*keys, *command_help()])
    ]
    return TextDialog(_("Help"), [*summarise_rules(rules), "", *rows])
