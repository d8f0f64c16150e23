"""What a mode asks of a front end. Each mode is written once, as pages, and both draw them."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, Protocol

from landlord.rules import Rules
from landlord.v1 import bot_pb2
from landlord_clients.sdk import Client, LandlordError
from landlord_clients.terminal.preferences import Preferences
from landlord_clients.terminal.table_session import Destination, TableSession
from landlord_clients.terminal.words import refusals
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.refusals import Refused

PAGE_SIZE = 12
NO_CLOCKS = Rules(bid_time=None, double_time=None, play_time=None)

_FATAL_REASONS = {"UNREACHABLE", "TOKEN_INVALID"}

Handler = Callable[[], Awaitable[object]]


@dataclass(frozen=True)
class Row:
    """A line of a list. With `handler`, it can be chosen by its number."""

    cells: Sequence[str]
    handler: Handler | None = None
    marked: bool = False
    """The player's own line, or the one to go on from."""


@dataclass(frozen=True)
class Action:
    key: str
    label: str
    handler: Handler


@dataclass(frozen=True, kw_only=True)
class Page:
    title: str
    notes: Sequence[str] = ()
    chart: Sequence[float] = ()
    """Win chances, from 0 to 1."""
    columns: Sequence[str] = ()
    """Without them, the rows are a menu: a label, and then a remark or a value."""
    rows: Sequence[Row] = ()
    first_number: int = 1
    actions: Sequence[Action] = ()
    timer_text: str = ""
    """A countdown or the like, which is not worth reading aloud each time it changes."""
    refresh: float | None = None
    """Seconds until the page is built again."""
    wait_for_change: Handler | None = None
    """Returns when there is news, for which the page is built again."""
    awaits_table: bool = False
    redirect: Handler | None = None
    """Done at once, in place of showing the page."""
    is_home: bool = False


class FrontEnd(Protocol):
    """Any of these may raise `Quit`."""

    async def show(self, page: Page) -> None: ...

    async def choose(self) -> Handler | Literal["back"]:
        """Wait for a choice on the page that is shown. Safe to cancel."""

    async def ask(self, question: str) -> str:
        """A line of text, which is empty if the player thought better of it."""

    async def show_table(self, session: TableSession) -> Destination: ...

    def show_notice(self, text: str) -> None: ...


Flow = Callable[[FrontEnd], Awaitable[None]]
"""All that happens in one run, given something to draw it with."""


@dataclass
class Context:
    """One run of the program."""

    client: Client
    front_end: FrontEnd
    server: str | None
    """`None` when offline."""
    level: bot_pb2.BotLevel.ValueType = bot_pb2.BOT_LEVEL_SKILLED
    preferences: Preferences = field(default_factory=Preferences)


async def browse(context: Context, build: Callable[[], Awaitable[Page]]) -> None:
    """Show a page, built afresh after each choice, until the player goes back."""
    while True:
        page = await build()
        handler = page.redirect or await wait_for_choice(context.front_end, page)
        if handler == "back":
            return
        with show_refusals(context.front_end):
            await handler()


async def wait_for_choice(front_end: FrontEnd, page: Page) -> Handler | Literal["back"]:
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
    """Do one of the things on a page, unless the player goes back."""
    while (chosen := await wait_for_choice(front_end, page)) is redraw:
        pass
    if chosen != "back":
        await chosen()


async def confirm(front_end: FrontEnd, label: str, warning: str, handler: Handler) -> None:
    """For what cannot be undone. It takes a key of its own, which no slip repeats."""
    await choose_once(
        front_end, Page(title=label, notes=[warning], actions=[Action("y", label, handler)])
    )


async def _expire_on_change(page: Page, timeout: asyncio.Timeout) -> None:
    if page.wait_for_change:
        await page.wait_for_change()
        if not timeout.expired():
            timeout.reschedule(0)


async def redraw() -> None:
    """The act that does nothing."""


@contextmanager
def show_refusals(front_end: FrontEnd) -> Iterator[None]:
    """Tell the player of a refusal, unless nothing else could work either."""
    try:
        yield
    except Refused as refusal:
        front_end.show_notice(str(refusal))
    except LandlordError as error:
        if error.reason in _FATAL_REASONS:
            raise
        front_end.show_notice(refusals.explain(error))


class Pager:
    """The place in a list that the server gives a page at a time."""

    def __init__(self) -> None:
        self._tokens = [""]

    @property
    def token(self) -> str:
        return self._tokens[-1]

    def actions(self, next_token: str) -> list[Action]:
        async def forward() -> None:
            self._tokens.append(next_token)

        async def backward() -> None:
            self._tokens.pop()

        return [
            *([Action("p", _("Previous page"), backward)] if self.token else []),
            *([Action("n", _("Next page"), forward)] if next_token else []),
        ]
