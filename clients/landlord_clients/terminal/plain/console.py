"""Line-based input and output that does not block the event loop."""

import asyncio
import io
import sys
import threading
from contextlib import suppress

from landlord_clients.terminal.words.columns import printable

_LONGEST_LINE = 1024


class Console:
    def __init__(self) -> None:
        self.scripted = not (sys.stdin and sys.stdin.isatty())
        """Whether the input is a pipe or a file. A line can then arrive before its prompt."""
        self._next_line: asyncio.Future[str | None] | None = None
        self._is_prompt_showing = False
        # Python aborts at exit if a thread is still reading `sys.stdin`, so open a second file
        # object. `open` reads a Windows console as Unicode, whatever its code page.
        self._input = (
            open(sys.stdin.fileno(), encoding=sys.stdin.encoding, errors="replace", closefd=False)  # noqa: SIM115
            if sys.stdin
            else io.StringIO()
        )

    def say(self, *lines: str) -> None:
        if lines:
            lead, self._is_prompt_showing = "\n" * self._is_prompt_showing, False
            print(lead + "\n".join(map(printable, lines)), flush=True)

    def ring(self) -> None:
        print("\a", end="", flush=True)

    def prompt(self) -> None:
        if not (self.scripted or self._is_prompt_showing):
            self._is_prompt_showing = True
            print("> ", end="", flush=True)

    async def peek(self) -> str | None:
        """Returns the next line without consuming it, or `None` at the end of the input."""
        if self._next_line is None:
            self._next_line = asyncio.get_running_loop().create_future()
            threading.Thread(target=self._read, args=[self._next_line], daemon=True).start()
        return await asyncio.shield(self._next_line)

    def take(self) -> None:
        """Consumes the line that `peek` returned."""
        self._next_line, self._is_prompt_showing = None, False

    def close(self) -> None:
        if self._is_prompt_showing:
            print(flush=True)

    def _read(self, answer: asyncio.Future[str | None]) -> None:
        """Reads one line on a thread, and sets `answer`. A very long line is cut short."""
        text = ""
        with suppress(OSError):
            text = rest = self._input.readline(_LONGEST_LINE)
            while len(rest) == _LONGEST_LINE and not rest.endswith("\n"):
                rest = self._input.readline(_LONGEST_LINE)
        line = text.lstrip("\ufeff").rstrip("\r\n") if text else None
        with suppress(RuntimeError):
            answer.get_loop().call_soon_threadsafe(answer.set_result, line)
