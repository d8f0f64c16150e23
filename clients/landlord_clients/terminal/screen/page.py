"""The screen that draws a `Page`: a menu or a list."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import Screen

from landlord.v1 import cards_pb2
from landlord_clients.terminal.pages import Handler, Page, redraw
from landlord_clients.terminal.screen import cards, palette
from landlord_clients.terminal.screen.picker import Picker
from landlord_clients.terminal.screen.widgets import (
    Button,
    ButtonBar,
    Lines,
    centred,
    left_and_right,
)
from landlord_clients.terminal.table_session import Quit
from landlord_clients.terminal.words import language, terms
from landlord_clients.terminal.words.columns import GAP, Number, align, printable
from landlord_clients.terminal.words.language import _

_MIN_WIDTH, _MAX_WIDTH, _MAX_HEIGHT = 44, 120, 43
_FRAME_LINES = 5
"""The screen lines that the heading, the border and the two bottom lines use."""
_CHART_HEIGHT = 4
_EIGHTHS = " ▁▂▃▄▅▆▇█"
"""The characters that draw a bar from 0 to 8 eighths of a line high."""
_BANNER = [
    *(cards_pb2.Card(rank=cards_pb2.RANK_TWO, suit=suit) for suit in cards_pb2.Suit.values()[1:]),
    cards_pb2.Card(rank=cards_pb2.RANK_BLACK_JOKER),
    cards_pb2.Card(rank=cards_pb2.RANK_RED_JOKER),
]
"""The cards that decorate the main menu."""


class PageScreen(Screen[None]):
    def __init__(self, cursors: dict[str, int]) -> None:
        """Creates the screen. `cursors` keeps the cursor's last row on each page, by title."""
        super().__init__()
        self.page = Page(title="")
        self.notice = ""
        self._cursor_by_title = cursors
        self._heading, self._chart_and_notes = Lines(id="heading"), Lines(id="above")
        self._columns, self._message = Lines(id="columns"), Lines(id="message")
        self._list = Picker()
        self._actions, self._keys = ButtonBar("actions", boxed=True), ButtonBar("keys")
        # The queue holds keys and row indexes, and not their handlers. So if the player types
        # ahead, each key is looked up on the page that is showing when its turn comes.
        self._pressed: asyncio.Queue[str | int] = asyncio.Queue()

    def compose(self) -> ComposeResult:
        yield self._heading
        sheet = Vertical(
            self._chart_and_notes, self._columns, self._list, self._actions, id="sheet"
        )
        yield Vertical(sheet, id="body")
        yield from (self._message, self._keys)

    def show(self, page: Page) -> None:
        self._cursor_by_title[self.page.title] = self._list.cursor
        marked = (index for index, row in enumerate(page.rows) if row.marked and row.handler)
        self._list.cursor = self._cursor_by_title.get(page.title, next(marked, 0))
        self.page = page
        self.draw()

    async def choose(self) -> Handler | Literal["back"]:
        while True:
            key, page = await self._pressed.get(), self.page
            handlers: dict[str | int, Handler | None] = {
                each.key: each.handler for each in page.actions
            }
            handlers |= {index: row.handler for index, row in enumerate(page.rows)}
            if isinstance(key, str) and key.isdecimal():
                key = int(key) - page.first_number
            if handler := handlers.get(key):
                self.notice = ""
                if isinstance(key, int):
                    self._list.cursor = key
                return handler
            if key in ("escape", "b", "backspace") and not page.is_home:
                self.notice = ""
                return "back"
            if key == "q":
                raise Quit
            if key in ("l", "f5"):
                language.switch()
                return redraw

    def on_key(self, event: events.Key) -> None:
        self._pressed.put_nowait(event.key.lower())

    def on_picker_chosen(self, event: Picker.Chosen) -> None:
        self._pressed.put_nowait(event.index)

    def on_resize(self) -> None:
        self.draw()

    def draw(self) -> None:
        page, full = self.page, min(max(self.app.size.width, _MIN_WIDTH), _MAX_WIDTH) - 2
        self._draw_bars()
        header, *rows = self._table(full - 6)
        notes = [Text(printable(note)) for note in page.notes]
        notes += [Text(_("Thinking…"), palette.DIM)] * page.is_loading
        lines = [header, *rows, *notes, self._actions.text]
        width = min(max(_MIN_WIDTH, *(line.cell_len for line in lines)), full - 6)
        self._heading.set(
            left_and_right(Text(_("Landlord War"), palette.ACCENT), Text(page.timer_text), full)
        )
        if page.is_home:
            name = Text(_("L A N D L O R D   W A R"), palette.ACCENT)
            notes = centred(
                [*cards.fan(terms.hand_faces(_BANNER, 0), 3, 4), "", name, *notes], width
            )
        if page.chart:
            width = full - 6
        sheet = self.query_one("#sheet")
        sheet.styles.width = width + 6
        sheet.border_title = None if page.is_home else Text(printable(page.title))
        above = [*_chart(page.chart, width), *notes]
        self._chart_and_notes.set(*above)
        self._chart_and_notes.display = bool(above)
        self._columns.set(header)
        self._columns.display = bool(page.columns and rows)
        self._actions.display = bool(page.actions)
        taken = sum(len(line.wrap(self.app.console, width)) for line in above) + bool(above)
        taken += self._columns.display + 2 * self._actions.display + _FRAME_LINES
        room = min(self.app.size.height, _MAX_HEIGHT) - taken
        sheet.set_class(len(rows) + 2 <= room, "roomy")
        self._list.fill(rows, width, max(room, 3), idle=not any(row.handler for row in page.rows))
        self._list.styles.max_height = len(rows)
        self._message.set(Text(printable(self.notice), palette.ACCENT))

    def _table(self, width: int) -> list[Text]:
        page = self.page
        numbered = any(row.handler for row in page.rows)
        table = [["", *page.columns]] + [
            [Number(number if numbered else "•" * row.marked), *row.cells]
            for number, row in enumerate(page.rows, page.first_number)
        ]
        header, *rows = align(table, width)
        lines = [Text(GAP.join(header), palette.DIM)]
        for row, (number, label, *rest) in zip(page.rows, rows, strict=True):
            line = Text.assemble(number, GAP, (label, "" if page.columns else "bold"))
            line.append("".join(GAP + cell for cell in rest))
            if row.marked:
                line.stylize("bold")
            lines.append(line)
        return lines

    def _draw_bars(self) -> None:
        def key_button(label: str, key: str, shown: str = "") -> Button:
            return Button(label, partial(self._pressed.put_nowait, key), shown or key)

        self._actions.set_buttons(
            [key_button(action.label, action.key) for action in self.page.actions]
        )
        keys = [key_button(language.other_name(), "f5", "F5"), key_button(_("Quit"), "q")]
        if any(row.handler for row in self.page.rows):
            keys.insert(0, Button(_("Choose"), self._list.action_choose, "↑↓ Enter"))
        if not self.page.is_home:
            keys.insert(0, key_button(_("Back"), "escape", "Esc"))
        self._keys.set_buttons(keys)


def _chart(chances: Sequence[float], width: int) -> Iterator[Text]:
    """Yields the lines of a bar chart of the win chance after each move."""
    if not chances:
        return
    labels = ["100%", *[""] * (_CHART_HEIGHT - 2), "0%"]
    pitch = max(min((width - 6) // len(chances), 4), 1)
    for line, label in enumerate(labels):
        text, floor = Text.assemble((f"{label:>4} │", palette.DIM)), _CHART_HEIGHT - 1 - line
        for chance in chances[: width - 6]:
            eighths = max(round(chance * _CHART_HEIGHT * 8), 1) - floor * 8
            bar = _EIGHTHS[max(min(eighths, 8), 0)] * max(pitch - 1, 1)
            text.append(bar.ljust(pitch), palette.GOLD if chance >= 0.5 else palette.BACKS)
        yield text
    every = 1 if pitch > 2 else 5
    ticks = "".join(f"{n:<{pitch * every}}" for n in range(1, len(chances) + 1, every))
    yield Text(f"      {ticks}"[:width], palette.DIM)
