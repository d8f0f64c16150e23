"""Types commands into `landlord play` and reads its output, as a person would."""

import os
import pty
import re
import subprocess
import threading
from contextlib import suppress

from harness.processes import environment
from harness.waiting import PATIENCE, wait_until

PROMPT = r"Your turn: .*\n|Game over.*\n"


class Conversation:
    """A running command, connected by pipes, or by a pseudo-terminal if `terminal` is set."""

    def __init__(self, home, *command, terminal=False, **variables):
        self._in, child_in = pty.openpty() if terminal else os.pipe()[::-1]
        self._out, child_out = (os.dup(self._in), os.dup(child_in)) if terminal else os.pipe()
        locale = {"LANGUAGE": "en", "PYTHONUTF8": "1", "TERM": "xterm-256color", "NO_COLOR": ""}
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=child_in,
            stdout=child_out,
            stderr=child_out,
            cwd=home,
            env=environment(home, **locale | variables),
        )
        os.close(child_in)
        os.close(child_out)
        self._heard, self._read_to = b"", 0
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def text(self):
        return self._heard.decode(errors="replace")

    def hears(self, pattern):
        """Waits for `pattern` in the output after the previous match, and returns the match."""

        def found():
            listening = self._listener.is_alive()
            match = re.compile(pattern).search(self.text, self._read_to)
            assert match or listening, f"it ended without {pattern}:\n{self.text}"
            return match

        try:
            match = wait_until(found, pattern)
        except AssertionError as error:
            raise AssertionError(f"{error}\n{self.text}") from None
        self._read_to = match.end()
        return match

    def types(self, text):
        os.write(self._in, text.encode())

    def says(self, *lines):
        self.types("".join(f"{line}\n" for line in lines))

    def opens(self, *labels):
        """Chooses the menu row with each label, by its number."""
        for label in labels:
            self.says(self.hears(rf"(\d+)\.  {label}\b")[1])

    def follows_hints(self, turns):
        """Types the hint at this many turns, and lets a bot play the rest of the game."""
        while (prompt := self.hears(PROMPT)[0]).startswith("Your turn") and turns:
            self.says("hint")
            self.says(self.hears(r"Hint: ([^(\n]+).*\n(Or: .*\n)?Your turn.*\n")[1])
            turns -= 1
        if prompt.startswith("Your turn"):
            self.says("auto")
            self.hears("Game over")

    def ends(self):
        """Waits for the command to end without a traceback, and returns its exit code."""
        code = self.process.wait(PATIENCE)
        self._listener.join(PATIENCE)
        assert "Traceback" not in self.text
        return code

    def close(self):
        self.process.kill()
        self.process.wait()
        self._listener.join(PATIENCE)
        os.close(self._in)
        os.close(self._out)

    def _listen(self):
        with suppress(OSError):
            while chunk := os.read(self._out, 65536):
                self._heard += chunk
