"""Runs a bot as a child process, which reads a line and answers with a line."""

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
    """Splits a command line into a program and its arguments, without their quotes.

    On Windows a backslash is part of a path, and so is an apostrophe inside a word.
    """
    # The whole command may be one path with spaces, whose quotes the user's shell removed.
    if shutil.which(command):
        return [command]
    if not windows:
        return shlex.split(command)
    return [single or word.replace('"', "") for single, word in _WINDOWS_WORD.findall(command)]


class Program:
    """A child process that talks in lines.

    The process and its own children are killed by `close`, by garbage collection, or when Python
    exits.
    """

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
        """Writes a line to the program's input, and closes the input if the line is the `last`."""
        assert self._process.stdin
        # If the program has exited, the next `receive` detects that.
        with suppress(OSError):
            self._process.stdin.write(f"{line}\n".encode())
            self._process.stdin.flush()
            if last:
                self._process.stdin.close()

    def receive(self, seconds: float | None) -> str:
        """Returns the next line that is not blank, or "" at the end of the output.

        Raises `queue.Empty` if no line comes within `seconds`.
        """
        lines = queue.SimpleQueue[str]()
        assert self._process.stdout
        threading.Thread(target=_read_line, args=(self._process.stdout, lines), daemon=True).start()
        return lines.get(timeout=seconds)

    def error(self, what: str) -> BotError:
        """Returns an error that ends with what the program last wrote to its standard error."""
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - _ERROR_TAIL_BYTES))
        tail = self._errors.read().decode(errors="replace").strip()
        return BotError(f"{what}. Its standard error ends:\n{tail}" if tail else what)

    def describe_exit(self) -> str:
        """Returns a phrase that says why the program's output ended."""
        try:
            return describe_exit(self._process.wait(1))
        except subprocess.TimeoutExpired:
            return "closed its output"


def describe_exit(status: int) -> str:
    """Returns a phrase for a process's exit status, such as "was killed by SIGSEGV"."""
    if status < 0:
        return f"was killed by {signal.Signals(-status).name}"
    return f"exited with status {status}"


def _read_line(output: IO[bytes], lines: queue.SimpleQueue[str]) -> None:
    line = b""
    with suppress(ValueError):  # Another thread may close the pipe.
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
