"""The plain front end, which prints each page as a numbered list."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from landlord_clients.terminal.commands import Verb, normalise, parse_command
from landlord_clients.terminal.pages import Flow, Handler, Page, redraw
from landlord_clients.terminal.plain.console import Console
from landlord_clients.terminal.plain.table import PlainTable
from landlord_clients.terminal.table_session import Destination, Quit, TableSession
from landlord_clients.terminal.words import language
from landlord_clients.terminal.words.columns import GAP, Number, align
from landlord_clients.terminal.words.language import _

_BACK = {"b", "back", "0", "m", "menu", "返回", "菜单"}


async def run_plain(flow: Flow) -> None:
    console = Console()
    try:
        with suppress(Quit):
            await flow(PlainFrontEnd(console))
    finally:
        console.close()


class PlainFrontEnd:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._page = Page(title="")
        self._printed_lines: list[str] = []
        self._has_printed_keys = False

    async def show(self, page: Page) -> None:
        self._page = page
        if (lines := list(_lines(page))) != self._printed_lines:
            self._printed_lines, self._has_printed_keys = lines, False
            self._console.say("", *lines)

    async def choose(self) -> Handler | Literal["back"]:
        console, page = self._console, self._page
        if console.scripted and page.is_loading:
            await asyncio.Event().wait()
        while True:
            if not self._has_printed_keys:
                self._has_printed_keys = True
                console.say(_keys(page))
            console.prompt()
            line = await console.peek()
            if line is None:
                raise Quit
            handler = self._handler_for(line)
            if handler is None and console.scripted and page.awaits_table:
                # The line may be meant for the table that this page is waiting for. So leave it
                # unread, and wait until the caller cancels this choice.
                await asyncio.Event().wait()
            console.take()
            self._has_printed_keys = False
            if handler:
                self._printed_lines = []
                return handler
            console.say(_("{text} is not one of the choices.", text=repr(line)))

    async def ask(self, question: str) -> str:
        self._console.say(question)
        self._console.prompt()
        if (line := await self._console.peek()) is None:
            raise Quit
        self._console.take()
        return line

    async def show_table(self, session: TableSession) -> Destination:
        self._printed_lines = []
        return await PlainTable(self._console, session).run()

    def show_notice(self, text: str) -> None:
        self._console.say(text)

    def alert(self, text: str) -> None:
        self._console.say(text)
        self._console.ring()
        self._console.prompt()

    def _handler_for(self, line: str) -> Handler | Literal["back"] | None:
        page, key = self._page, normalise(line).removesuffix(".")
        handlers = {str(n): row.handler for n, row in enumerate(page.rows, page.first_number)}
        handlers |= {action.key: action.handler for action in page.actions}
        verb = parse_command(line).verb
        if handler := handlers.get(key):
            return handler
        if key in _BACK:
            return "back"
        if key == "q" or verb is Verb.QUIT:
            raise Quit
        if verb is Verb.LANGUAGE:
            language.switch()
        return redraw if verb in (Verb.LANGUAGE, Verb.HELP, Verb.TABLE) else None


def _lines(page: Page) -> Iterator[str]:
    yield page.title
    yield from page.notes
    if page.is_loading:
        yield _("Thinking…")
    numbered = any(row.handler for row in page.rows)
    table = [
        [*([Number(f"{number}.")] if numbered else []), *row.cells]
        for number, row in enumerate(page.rows, page.first_number)
    ]
    if page.columns and table:
        table.insert(0, [*[""] * numbered, *page.columns])
    for cells in align(table):
        yield (GAP + GAP.join(cells)).rstrip()


def _keys(page: Page) -> str:
    """Returns the prompt that lists what the player can type on this page."""
    keys = [f"{action.key} {action.label}" for action in page.actions]
    if any(row.handler for row in page.rows):
        keys.insert(0, _("a number"))
    if not page.is_home:
        keys.append(f"b {_('Back')}")
    keys += [f"l {language.other_name()}", f"q {_('Quit')}"]
    return _("Choose: {keys}", keys=_(", ").join(keys))
