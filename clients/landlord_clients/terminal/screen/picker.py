"""A list widget with a cursor. Textual's own list shows its cursor only by colour."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.message import Message

from landlord_clients.terminal.screen import palette
from landlord_clients.terminal.screen.widgets import Lines, first_click


class Picker(Lines, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("up", "move(-1)"),
        ("down", "move(1)"),
        ("pageup", "move(-10)"),
        ("pagedown", "move(10)"),
        ("home", "move(-10000)"),
        ("end", "move(10000)"),
        ("enter", "choose"),
    ]

    @dataclass
    class Chosen(Message):
        index: int

    def __init__(self) -> None:
        super().__init__()
        self.cursor = 0
        self._highlighted = True
        self._rows: Sequence[Text] = ()
        self._top = self._width = self._height = 0

    def fill(self, rows: Sequence[Text], width: int, height: int, *, idle: bool = False) -> None:
        """Sets the rows, of which `height` are visible at once.

        A row has up to `width` cells of text, and 3 more cells of margin. An `idle` list has
        nothing to choose, so it shows its cursor only if the list is long enough to scroll.
        """
        self._highlighted = not idle or len(rows) > height
        self._rows, self._width, self._height = rows, width, height
        self.action_move(0)

    def action_move(self, by: int) -> None:
        count, height = len(self._rows), self._height
        self.cursor = max(min(self.cursor + by, count - 1), 0)
        self._top = max(min(self._top, self.cursor, count - height), self.cursor - height + 1, 0)
        shown = range(self._top, min(self._top + height, count))
        lines = []
        for index in shown:
            line = Text.assemble(" ", self._rows[index])
            line.truncate(self._width + 2, pad=True)
            if index == self.cursor and self._highlighted:
                line.stylize(palette.HIGHLIGHT)
            if index == shown[0] and index > 0:
                line.append("↑", palette.ACCENT)
            elif index == shown[-1] and index < count - 1:
                line.append("↓", palette.ACCENT)
            lines.append(line)
        self.set(*lines)

    def action_choose(self) -> None:
        self.post_message(self.Chosen(self.cursor))

    def on_click(self, event: events.Click) -> None:
        if (offset := first_click(event, self)) is not None:
            self.action_move(self._top + offset.y - self.cursor)
            self.action_choose()

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)
