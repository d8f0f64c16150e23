"""A bot's own process, which is given a line and answers with one."""

import os
import queue
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from landlord_clients.ai.answers import BotError

_MAX_LINE_BYTES = 1 << 20
_ERROR_TAIL_BYTES = 2000
_WINDOWS_WORD = re.compile(r"""'([^']*)'(?!\S)|((?:"[^"]*"|\S)+)""")


def split_command(command: str, windows: bool = sys.platform == "win32") -> list[str]:
    """Split a command line into a program and its arguments, without their quotes.

    On Windows a backslash is part of a path, and so is an apostrophe inside a word.
    """
    if shutil.which(command):  # a path with spaces, whose quotes the user's shell took
        return [command]
    if not windows:
        return shlex.split(command)
    return [single or word.replace('"', "") for single, word in _WINDOWS_WORD.findall(command)]


class Program:
    """It ends, with all that it started, when it is closed or dropped, or Python exits."""

    def __init__(self, command: Sequence[str]) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            start_new_session=True,
            # As on Botzone, a Python bot need not flush what it prints.
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
        )
        self.close = weakref.finalize(self, _kill, self._process, self._errors)

    def send(self, line: str, *, last: bool) -> None:
        """Write a line to its input, and close that if the line is the `last`."""
        assert self._process.stdin
        # If it has exited, `receive` says why.
        with suppress(OSError):
            self._process.stdin.write(f"{line}\n".encode())
            self._process.stdin.flush()
            if last:
                self._process.stdin.close()

    def receive(self, seconds: float | None) -> str:
        """Its next line that is not blank, or "" at its end. Raises `queue.Empty` if it is late."""
        lines = queue.SimpleQueue[str]()
        assert self._process.stdout
        threading.Thread(target=_read_line, args=(self._process.stdout, lines), daemon=True).start()
        return lines.get(timeout=seconds)

    def error(self, what: str) -> BotError:
        """An error that ends with what the program last wrote to its standard error."""
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - _ERROR_TAIL_BYTES))
        tail = self._errors.read().decode(errors="replace").strip()
        return BotError(f"{what}. Its standard error ends:\n{tail}" if tail else what)

    def describe_exit(self) -> str:
        try:
            return describe_exit(self._process.wait(1))
        except subprocess.TimeoutExpired:
            return "closed its output"


def describe_exit(status: int) -> str:
    if status < 0:
        return f"was killed by {signal.Signals(-status).name}"
    return f"exited with status {status}"


def _read_line(output: IO[bytes], lines: queue.SimpleQueue[str]) -> None:
    line = b""
    with suppress(ValueError):  # closed meanwhile
        while (line := output.readline(_MAX_LINE_BYTES)).isspace():
            pass
    lines.put(line.decode("utf-8-sig", "replace").strip())


def _kill(process: subprocess.Popen[bytes], errors: IO[bytes]) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    for file in process.stdin, process.stdout, errors:
        with suppress(OSError):
            assert file
            file.close()
