"""Measures how long the commands take to start."""

import compileall
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from threading import Timer
from time import perf_counter

import landlord
import landlord_clients
from harness.processes import environment

_RUNS = 5
_PATIENCE_SECONDS = 30

FIRST_MOVE = (
    sys.executable,
    "-c",
    "from landlord.rules import Game; from landlord_clients.ai import load_bot;"
    "game = Game.from_position(['334556789TTJQKKA222R', '3445667', '899JJQ'], face_up=False);"
    "print('leads', load_bot('expert')(game.view(0)), flush=True)",
)


def compile_packages() -> None:
    """Compiles the packages to bytecode, as pip does. An editable install may have no bytecode."""
    for folder in (*landlord.__path__, *landlord_clients.__path__):
        compileall.compile_dir(folder, quiet=1)


def seconds_until(scratch: Path, pattern: str, *command: str | Path) -> float:
    """Returns the median time until the command prints the pattern.

    Each run has an empty home folder, like a new user with nothing saved or compiled.
    """
    waits = []
    for _ in range(_RUNS):
        home = Path(tempfile.mkdtemp(dir=scratch))
        variables = environment(home, LC_ALL="C.UTF-8", NUMBA_CACHE_DIR=str(home))
        start, printed = perf_counter(), b""
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=variables
        ) as process:
            (watchdog := Timer(_PATIENCE_SECONDS, process.kill)).start()
            while not re.search(pattern.encode(), printed):
                if not (more := process.stdout.read1()):
                    raise RuntimeError(f"it ended without printing {pattern!r}: {printed!r}")
                printed += more
            waits.append(perf_counter() - start)
            process.communicate()
            watchdog.cancel()
    return statistics.median(waits)
