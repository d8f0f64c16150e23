"""Menus and lists."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import OptionList

from landlord.v1 import cards_pb2
from landlord_clients.terminal.pages import Act, Page, redraw
from landlord_clients.terminal.screen import cards, palette
from landlord_clients.terminal.screen.widgets import Bar, Button, Lines, centred, spread
from landlord_clients.terminal.sitting import Quit
from landlord_clients.terminal.words import language
from landlord_clients.terminal.words.columns import GAP, Number, align, printable
from landlord_clients.terminal.words.language import _

_FRAME_LINES = 5
_CHART_HEIGHT = 4
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_BANNER = [
    *(cards_pb2.Card(rank=cards_pb2.RANK_TWO, suit=suit) for suit in cards_pb2.Suit.values()[1:]),
    cards_pb2.Card(rank=cards_pb2.RANK_BLACK_JOKER),
    cards_pb2.Card(rank=cards_pb2.RANK_RED_JOKER),
]


class PageScreen(Screen[None]):
    def __init__(self, cursors: dict[str, int]) -> None:
        """`cursors` remembers the line at which each page was left."""
        super().__init__()
        self.page = Page(title="")
        self.notice = ""
        self._cursors = cursors
        self._heading, self._above = Lines(id="heading"), Lines(id="above")
        self._columns, self._message = Lines(id="columns"), Lines(id="message")
        self._list = OptionList(compact=True)
        self._listed: list[Text] = []
        self._actions, self._keys = Bar("actions", boxed=True), Bar("keys")
        # Keys and not acts, so that typing ahead answers the page that comes next.
        self._pressed: asyncio.Queue[str | int] = asyncio.Queue()

    def compose(self) -> ComposeResult:
        yield self._heading
        sheet = Vertical(self._above, self._columns, self._list, id="sheet")
        yield Vertical(sheet, id="body")
        yield from (self._message, self._actions, self._keys)

    def show(self, page: Page) -> None:
        if self._list.highlighted is not None:
            self._cursors[self.page.title] = self._list.highlighted
        is_new, self.page = page.title != self.page.title, page
        if is_new:
            self._listed = []
        self.draw()

    async def choose(self) -> Act | Literal["back"]:
        while True:
            key, page = await self._pressed.get(), self.page
            acts: dict[str | int, Act | None] = {each.key: each.act for each in page.actions}
            acts |= {place: row.act for place, row in enumerate(page.rows)}
            if isinstance(key, str) and key.isdecimal():
                key = int(key) - page.first_number
            if act := acts.get(key):
                self.notice = ""
                if isinstance(key, int):
                    self._list.highlighted = key
                return act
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

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._pressed.put_nowait(event.option_index)

    def on_resize(self) -> None:
        self.draw()

    def draw(self) -> None:
        page, full = self.page, min(self.size.width, 120) - 2
        header, *rows = self._table(full - 4)
        notes = [Text(printable(note)) for note in page.notes]
        width = min(
            max(line.cell_len for line in [Text(" " * 44), header, *rows, *notes]), full - 4
        )
        sheet = self.query_one("#sheet")
        sheet.styles.width = (full - 4 if page.chart else width) + 4
        self.query_one("#body").set_class(not page.columns, "menu")
        title = Text(printable(page.title), palette.NOTED)
        self._heading.set(spread(title, Text(page.ticker), full))
        if page.is_home:
            name = Text(_("L A N D L O R D   W A R"), palette.NOTED)
            notes = centred([*cards.fan(_BANNER, 3, 4), "", name, *notes], width + 2)
            self._heading.set()
        above = [*_chart(page.chart, full - 4), *notes]
        self._above.set(*above)
        self._above.display = bool(above)
        self._columns.set(header)
        self._columns.display = bool(page.columns and rows)
        taken = len(above) + bool(above) + self._columns.display + _FRAME_LINES
        self._list.styles.max_height = max(min(self.size.height, 44) - taken, 3)
        self._fill(rows)
        self._message.set(Text(printable(self.notice), palette.NOTED))
        self._draw_bars()

    def _table(self, width: int) -> list[Text]:
        page = self.page
        numbered = any(row.act for row in page.rows)
        table = [["", *page.columns]] + [
            [Number(number if numbered else "•" * row.marked), *row.cells]
            for number, row in enumerate(page.rows, page.first_number)
        ]
        header, *rows = align(table, width)
        lines = [Text(GAP.join(header), palette.QUIET)]
        for row, (number, label, *rest) in zip(page.rows, rows, strict=True):
            line = Text.assemble(number, GAP, (label, "" if page.columns else "bold"))
            line.append("".join(GAP + cell for cell in rest))
            if row.marked:
                line.stylize("bold underline" if numbered and page.columns else "bold")
            lines.append(line)
        return lines

    def _fill(self, rows: list[Text]) -> None:
        if rows == self._listed and len(rows) == self._list.option_count:
            return
        marked = [place for place, row in enumerate(self.page.rows) if row.marked and row.act]
        cursor = self._cursors.get(self.page.title, marked[0] if marked else 0)
        if self._listed and self._list.highlighted is not None:
            cursor = self._list.highlighted
        self._listed = rows
        self._list.set_options(rows)
        if rows:
            self._list.highlighted = min(cursor, len(rows) - 1)

    def _draw_bars(self) -> None:
        def pressing(label: str, key: str, shown: str = "") -> Button:
            return Button(label, partial(self._pressed.put_nowait, key), shown or key)

        self._actions.offer([pressing(action.label, action.key) for action in self.page.actions])
        keys = [pressing(language.other_name(), "f5", "F5"), pressing(_("Quit"), "q")]
        if any(row.act for row in self.page.rows):
            keys.insert(0, Button(_("Choose"), self._list.action_select, "↑↓ Enter"))
        if not self.page.is_home:
            keys.insert(0, pressing(_("Back"), "escape", "Esc"))
        self._keys.offer(keys)


def _chart(chances: Sequence[float], width: int) -> Iterator[Text]:
    """The win chance after each move, as bars."""
    if not chances:
        return
    labels = ["100%", *[""] * (_CHART_HEIGHT - 2), "0%"]
    pitch = max(min((width - 6) // len(chances), 4), 1)
    for line, label in enumerate(labels):
        text, floor = Text.assemble((f"{label:>4} │", palette.QUIET)), _CHART_HEIGHT - 1 - line
        for chance in chances[: width - 6]:
            eighths = max(round(chance * _CHART_HEIGHT * 8), 1) - floor * 8
            bar = _EIGHTHS[max(min(eighths, 8), 0)] * max(pitch - 1, 1)
            text.append(bar.ljust(pitch), palette.GOLD if chance >= 0.5 else palette.BACKS)
        yield text
    every = 1 if pitch > 2 else 5
    ticks = "".join(f"{n:<{pitch * every}}" for n in range(1, len(chances) + 1, every))
    yield Text(f"      {ticks}"[:width], palette.QUIET)
