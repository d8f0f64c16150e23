"""The interface between modes and front ends.

A *mode* is one part of the menu, such as Leisure or puzzles. A *front end* is a display: plain text
or full screen. A mode describes each menu or list as a `Page`, and either front end can draw it.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeVar

from landlord.rules import Rules
from landlord.v1 import bot_pb2, player_pb2
from landlord_clients.sdk import Client, LandlordError, Table
from landlord_clients.terminal.preferences import Preferences
from landlord_clients.terminal.table_session import Destination, TableSession
from landlord_clients.terminal.words import refusals
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.refusals import Refused

T = TypeVar("T")

PAGE_SIZE = 12
NO_CLOCKS = Rules(bid_time=None, double_time=None, play_time=None)

_FATAL_REASONS = {"UNREACHABLE", "TOKEN_INVALID"}

Handler = Callable[[], Awaitable[object]]
"""The function that runs when the player chooses a row or an action."""


@dataclass(frozen=True)
class Row:
    """One row of a page. If it has a `handler`, the player can choose it by its number."""

    cells: Sequence[str]
    handler: Handler | None = None
    marked: bool = False
    """Whether to highlight the row, because it is the player's own or the next one to play."""


@dataclass(frozen=True)
class Action:
    """A command on a page, which the player chooses with one key."""

    key: str
    label: str
    handler: Handler


@dataclass(frozen=True, kw_only=True)
class Page:
    """The contents of one menu or list."""

    title: str
    notes: Sequence[str] = ()
    chart: Sequence[float] = ()
    """Win chances from 0 to 1, which the full screen draws as bars."""
    columns: Sequence[str] = ()
    """The column headings. Without them, each row is a menu item: a label, then a note or value."""
    rows: Sequence[Row] = ()
    first_number: int = 1
    """The number that is shown beside the first row."""
    actions: Sequence[Action] = ()
    timer_text: str = ""
    """Text that changes every second, such as a countdown.

    The plain front end omits it, so that a screen reader does not keep reading it.
    """
    refresh: float | None = None
    """The seconds after which the page is rebuilt."""
    wait_for_change: Handler | None = None
    """A function that returns when the page's data has changed. The page is then rebuilt."""
    awaits_table: bool = False
    """Whether the page is waiting for a table, as a queue does.

    A line of piped input that matches no choice on the page is then kept for that table.
    """
    redirect: Handler | None = None
    """A handler to run at once, in place of showing the page."""
    is_loading: bool = False
    """Whether the page's contents are still to come. Piped input then waits for them."""
    is_home: bool = False


class FrontEnd(Protocol):
    """What the modes need from a user interface. Any method may raise `Quit`."""

    async def show(self, page: Page) -> None: ...

    async def choose(self) -> Handler | Literal["back"]:
        """Waits for the player's choice on the current page. It is safe to cancel."""

    async def ask(self, question: str) -> str:
        """Asks for a line of text. Returns an empty string if the player cancels."""

    async def show_table(self, session: TableSession) -> Destination: ...

    def show_notice(self, text: str) -> None:
        """Shows the text with the next page or table."""

    def alert(self, text: str) -> None:
        """Shows the text at once, whatever is on the screen, and rings the bell."""


Flow = Callable[[FrontEnd], Awaitable[None]]
"""A function that runs the whole program's menus and tables on the given front end."""


@dataclass
class Context:
    """The state that all modes share during one run of the program."""

    client: Client
    front_end: FrontEnd
    server: str | None
    """The server's address, or `None` when offline."""
    allowed: player_pb2.KindsOfPlay
    """The kinds of play that the server lets players start. No menu offers the others."""
    enter_table: Callable[["Context", Table], Awaitable[None]]
    """Plays at a table through its mode. A page that the modes import cannot import them."""
    level: bot_pb2.BotLevel.ValueType = bot_pb2.BOT_LEVEL_SKILLED
    """The level of the house bots in the games that the player starts."""
    preferences: Preferences = field(default_factory=Preferences)
    open_tournaments: set[str] = field(default_factory=set)
    """The ids of the tournaments whose pages are open. Such a page seats the player by itself."""


def offered(*candidates: tuple[object, T]) -> list[T]:
    """Returns the rows or actions whose conditions are true."""
    return [item for condition, item in candidates if condition]


async def browse(context: Context, build: Callable[[], Awaitable[Page]]) -> None:
    """Shows the page that `build` returns, until the player goes back.

    The page is built again after each choice.
    """
    while True:
        page = await build()
        handler = page.redirect or await wait_for_choice(context.front_end, page)
        if handler == "back":
            return
        with show_refusals(context.front_end):
            await handler()


async def wait_for_choice(front_end: FrontEnd, page: Page) -> Handler | Literal["back"]:
    """Shows a page and returns the player's choice, or `redraw` if the page is out of date."""
    await front_end.show(page)
    try:
        async with asyncio.timeout(page.refresh) as timeout:
            watcher = asyncio.create_task(_expire_on_change(page, timeout))
            try:
                return await front_end.choose()
            finally:
                watcher.cancel()
    except TimeoutError:
        return redraw


async def choose_once(front_end: FrontEnd, page: Page) -> None:
    """Shows a page and runs the one handler that the player chooses, unless they go back."""
    while (chosen := await wait_for_choice(front_end, page)) is redraw:
        pass
    if chosen != "back":
        await chosen()


async def confirm(front_end: FrontEnd, label: str, warning: str, handler: Handler) -> None:
    """Asks before running a handler that cannot be undone.

    The key that confirms differs from the key that opened the question. So pressing a key twice by
    accident does nothing.
    """
    await choose_once(
        front_end, Page(title=label, notes=[warning], actions=[Action("y", label, handler)])
    )


async def _expire_on_change(page: Page, timeout: asyncio.Timeout) -> None:
    if page.wait_for_change:
        await page.wait_for_change()
        if not timeout.expired():
            timeout.reschedule(0)


async def redraw() -> None:
    """Does nothing. As a handler, it only causes the page to be rebuilt."""


@contextmanager
def show_refusals(front_end: FrontEnd) -> Iterator[None]:
    """Catches a refusal and shows it to the player.

    It raises the error again if the server is unreachable or the login is no longer valid.
    """
    try:
        yield
    except Refused as refusal:
        front_end.show_notice(str(refusal))
    except LandlordError as error:
        if error.reason in _FATAL_REASONS:
            raise
        front_end.show_notice(refusals.explain(error))


class Pager:
    """The position in a list that the server returns one page at a time."""

    def __init__(self) -> None:
        self._tokens = [""]

    @property
    def token(self) -> str:
        return self._tokens[-1]

    def actions(self, next_token: str) -> list[Action]:
        """Returns the actions for the previous and next pages, where those pages exist."""

        async def forward() -> None:
            self._tokens.append(next_token)

        async def backward() -> None:
            self._tokens.pop()

        return [
            *([Action("p", _("Previous page"), backward)] if self.token else []),
            *([Action("n", _("Next page"), forward)] if next_token else []),
        ]
