"""The Textual application, which implements `FrontEnd` and runs the program's flow."""

import asyncio
import os
from contextlib import suppress
from typing import ClassVar, Literal

from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen

from landlord_clients.terminal.pages import Flow, Handler, Page
from landlord_clients.terminal.screen import palette
from landlord_clients.terminal.screen.dialogs import QuestionDialog
from landlord_clients.terminal.screen.page import PageScreen
from landlord_clients.terminal.screen.table import TableScreen
from landlord_clients.terminal.table_session import Destination, Quit, TableSession
from landlord_clients.terminal.words.language import _

_SAVE_TITLE, _SET_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b]2;{}\x07", "\x1b[23;2t"
_ALERT_SECONDS = 15


async def run_screen(flow: Flow) -> None:
    app = LandlordApp(flow)
    try:
        await app.run_async()
    finally:
        await app.end_flow()
    if app.return_code:
        raise SystemExit(app.return_code)


class LandlordApp(App[None]):
    TITLE = "Landlord War"
    CSS_PATH = "style.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    VERTICAL_BREAKPOINTS = [(0, "short"), (32, "tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q,ctrl+d", "quit", priority=True)]

    def __init__(self, flow: Flow) -> None:
        # By convention, an empty NO_COLOR means the same as none. Textual would treat it as set.
        if not os.environ.get("NO_COLOR"):
            os.environ.pop("NO_COLOR", None)
        # Without `ansi_color`, Textual would turn the colours grey rather than leave them out.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.register_theme(palette.THEME)
        self.theme = palette.THEME.name
        self._flow = flow
        self._flow_task: asyncio.Task[None] | None = None
        self._cursor_by_title: dict[str, int] = {}
        self._notices: list[str] = []
        self._window_title = ""

    def on_mount(self) -> None:
        self._flow_task = asyncio.create_task(self._run_flow())

    async def action_quit(self) -> None:
        if self._flow_task:
            self._flow_task.cancel()

    async def end_flow(self) -> None:
        """Stops the flow, and raises its error if it had failed. Call this after the app exits."""
        if self._flow_task:
            self._flow_task.cancel()
            with suppress(asyncio.CancelledError):
                await self._flow_task

    async def _run_flow(self) -> None:
        self._send(_SAVE_TITLE)
        try:
            with suppress(Quit):
                await self._flow(self)
        finally:
            # Clear the title first. Otherwise a terminal that cannot restore titles would still say
            # "Your turn".
            self._send(_SET_TITLE.format("") + _RESTORE_TITLE)
            self.exit()

    async def show(self, page: Page) -> None:
        screen = (
            self.screen
            if isinstance(self.screen, PageScreen)
            else PageScreen(self._cursor_by_title)
        )
        if screen is not self.screen:
            await self._open_screen(screen)
        screen.notice = self._take_notices() or screen.notice
        screen.show(page)
        self._set_window_title(my_move=False)

    async def choose(self) -> Handler | Literal["back"]:
        assert isinstance(self.screen, PageScreen)
        return await self.screen.choose()

    async def ask(self, question: str) -> str:
        answer: asyncio.Queue[str | None] = asyncio.Queue()
        await self.push_screen(QuestionDialog(question), answer.put_nowait)
        return await answer.get() or ""

    async def show_table(self, session: TableSession) -> Destination:
        screen = TableScreen(session, self._take_notices(), self._set_window_title)
        await self._open_screen(screen)
        return await screen.run()

    def show_notice(self, text: str) -> None:
        self._notices.append(text)

    def alert(self, text: str) -> None:
        self.notify(text, timeout=_ALERT_SECONDS, markup=False)
        self.bell()

    def _set_window_title(self, my_move: bool) -> None:
        title = " · ".join([_("Your turn")] * my_move + [_("Landlord War")])
        if title != self._window_title:
            self._window_title = title
            self._send(_SET_TITLE.format(title))

    def _send(self, codes: str) -> None:
        """Writes escape codes to the terminal, because Textual cannot set the window's title."""
        if self._driver:
            self._driver.write(codes)

    def _take_notices(self) -> str:
        notices, self._notices = self._notices, []
        return " ".join(notices)

    async def _open_screen(self, screen: Screen[None]) -> None:
        """Closes any dialogs, and shows this screen in place of the current one."""
        while len(self.screen_stack) > 2:
            await self.pop_screen()
        if len(self.screen_stack) == 1:
            await self.push_screen(screen)
        else:
            await self.switch_screen(screen)
