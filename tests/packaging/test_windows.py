"""What Windows and macOS need, as far as Linux can imitate them. test_wine.py runs the rest."""

import asyncio
import ctypes
import io
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import AsyncMock, Mock

import pytest

from harness.processes import environment, landlord
from landlord.rpc.process.bot_process import run_bot_service
from landlord.rules import Rules
from landlord.v1.player_pb2 import Player
from landlord_clients.ai.arena import Match, play_pairs
from landlord_clients.cli import reports
from landlord_clients.load._process import WorkerProcess
from landlord_clients.terminal.plain.console import Console
from landlord_clients.terminal.words import language

ROOT = Path(__file__).parents[2]
USES_THE_SYSTEM = re.compile(
    r"^ *(import|from) (asyncio|fcntl|mmap|multiprocessing|os|pty|pwd|resource|select|signal"
    r"|socket|subprocess|sys|termios|time|tty)\b",
    re.MULTILINE,
)


def test_the_source_uses_nothing_that_windows_lacks(tmp_path):
    """Against the standard library alone, which takes a tenth of the time of a whole check."""
    planted = tmp_path / "planted.py"
    planted.write_text("import os\n\n\ndef split() -> int:\n    return os.fork()\n")
    packages = ROOT / "service", ROOT / "clients" / "landlord_clients"
    paths = [path for package in packages for path in package.rglob("*.py")]
    options = "--platform=win32", "--follow-imports=skip", "--no-site-packages", "--config-file="
    options += (f"--cache-dir={os.devnull}",)
    sources = [path for path in paths if USES_THE_SYSTEM.search(path.read_text("utf-8"))]
    command = [sys.executable, "-m", "mypy", *options, planted, *sources]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    lacking = re.findall(r"(\w+\.py):\d+: error: Module .*has no attribute", report.stdout)
    assert lacking == ["planted.py"], report.stdout


def landlord_after(code, *arguments, home):
    """Run the command, with `code` run first in its process, and its input a pipe left open."""
    program = f"import os, sys\n{code}\nfrom landlord_clients.cli import main\nmain()"
    reader, writer = os.pipe()
    with open(reader) as stdin, open(writer):
        command = [sys.executable, "-c", program, *arguments]
        return subprocess.run(
            command, stdin=stdin, env=environment(home), capture_output=True, text=True, timeout=180
        )


def test_the_bots_load_with_nobody_reading_standard_input(tmp_path):
    """On Windows, importing numpy would hang."""
    spy = """
from landlord_clients.ai.scheduler import BotScheduler
def report(_):
    os._exit(0 if os.path.samestat(os.fstat(0), os.stat(os.devnull)) else 7)
BotScheduler.start_loading = report
"""
    done = landlord_after(spy, "bot-service", "--port", "0", "--exit-with-stdin", home=tmp_path)
    assert (done.returncode, done.stdout[:12]) == (0, "listening on")


@pytest.mark.parametrize(
    "start",
    [lambda: run_bot_service(print), lambda: WorkerProcess.start(None, 0)],
    ids=["bots", "load"],
)
async def test_a_child_that_must_outlast_ctrl_c_gets_its_own_process_group(start, monkeypatch):
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    spawn = AsyncMock(side_effect=asyncio.CancelledError)
    monkeypatch.setattr(asyncio, "create_subprocess_exec", spawn)
    with pytest.raises(asyncio.CancelledError):
        await start()
    options = spawn.call_args.kwargs
    assert (options["start_new_session"], options["creationflags"]) == (True, 0x200)


@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_workers_are_refused_where_they_would_not_share_the_calls(platform, tmp_path):
    pretend = f"""
import types, landlord.rpc.workers as workers
workers.sys = types.SimpleNamespace(platform={platform!r})
"""
    flags = "--workers", "2", "--port", "0", "--redis", f"unix://{tmp_path}/none.sock"
    done = landlord_after(pretend, "serve", *flags, home=tmp_path)
    assert done.returncode == 1
    assert re.fullmatch("Error: --workers needs Linux.*several servers.*\n", done.stderr)


@pytest.mark.parametrize(
    ("display_language", "lang", "spoken"),
    [(0x0804, "", "zh"), (0x0404, "", "zh"), (0x0409, "", "en"), (0x0804, "en_US", "en")],
)
def test_windows_display_language_is_the_default(monkeypatch, display_language, lang, spoken):
    windll = Mock(**{"kernel32.GetUserDefaultUILanguage.return_value": display_language})
    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", {"LANG": lang})
        patch.setattr(ctypes, "windll", windll, raising=False)
        patch.setattr(sys, "platform", "win32")
        chosen = language.locale_language()
    assert chosen == spoken


async def test_plain_input_is_read_in_its_own_code_page(monkeypatch, tmp_path):
    (typed := tmp_path / "typed").write_bytes("三个5带对K\r\n".encode("gbk"))
    with typed.open(encoding="gbk") as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert await Console().peek() == "三个5带对K"


def test_a_result_is_printed_though_the_code_page_lacks_one_of_its_characters(tmp_path):
    (tmp_path / "地主.py").write_text("def bot(view):\n    return view.legal_moves()[0]")
    arena = "arena", "地主:bot", "random", "--deals", 1
    done = landlord(*arena, cwd=tmp_path, env={"PYTHONIOENCODING": "cp1252"}, encoding="cp1252")
    assert (done.returncode, done.stdout[:21]) == (0, "??:bot against random")


def test_json_is_in_utf_8_whatever_the_code_page(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(output := io.BytesIO(), "cp1252"))
    reports.print_json(Player(name="小明"))
    assert json.loads(output.getvalue()) == {"name": "小明"}


def test_without_an_alarm_signal_one_worker_still_stops_a_bot_that_hangs(monkeypatch, tmp_path):
    (tmp_path / "sleeper.py").write_text("import time\ndef bot(view):\n    time.sleep(600)")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delattr(signal, "SIGALRM")
    with pytest.raises(ValueError, match="it gave no answer"):
        next(play_pairs(Match("sleeper:bot", "random", rules=Rules(play_time=0.1)), 1))
