import configparser
import signal
import socket
import subprocess
from contextlib import closing

import pytest

from harness.processes import free_port, landlord
from landlord_clients.cli.launcher import launcher_for
from tests.support.conversation import Conversation

AWKWARD = ["/home/小明/my $100% \\`env`/python", "open"]


def test_the_launcher_starts_the_game_and_a_second_start_finds_it(tmp_path):
    port, browser = free_port(), {"BROWSER": "echo browser at %s"}
    assert landlord("launcher", "--folder", tmp_path, "--port", port).returncode == 0
    (launcher,) = tmp_path.glob("Landlord War.*")
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(launcher, "utf-8")
    start = "sh", "-c", "exec " + entry["Desktop Entry"]["Exec"]
    with closing(Conversation(tmp_path, *start, **browser)) as first:
        first.hears(f"browser at http://127.0.0.1:{port}/")
        with closing(Conversation(tmp_path, *start, **browser)) as second:
            second.hears(f"(?s)already running.*browser at http://127.0.0.1:{port}/")
            assert second.ends() == 0
        first.process.send_signal(signal.SIGINT)
        assert first.ends() == 0


def test_a_port_that_another_program_holds_is_named(tmp_path):
    with socket.socket() as other:
        other.bind(("127.0.0.1", 0))
        port = other.getsockname()[1]
        result = landlord("open", "--port", port, "--data", tmp_path)
    assert result.returncode == 1
    assert f"port {port} is not free" in result.stderr


def test_a_launcher_for_macos_passes_awkward_paths_unchanged():
    suffix, script = launcher_for("darwin", ["printf", "%s\\n", *AWKWARD])
    said = subprocess.run(["sh", "-c", script], capture_output=True, check=True).stdout
    assert (suffix, said.decode().splitlines()) == (".command", AWKWARD)


@pytest.mark.parametrize(
    ("platform", "line"),
    [
        ("linux", r'Exec="/home/小明/my \\$100%% \\\\\\`env\\`/python" "open"'),
        ("win32", r'"/home/小明/my $100%% \`env`/python" "open"'),
    ],
)
def test_a_launcher_quotes_awkward_paths_as_its_system_asks(platform, line):
    assert line in launcher_for(platform, AWKWARD)[1].splitlines()
