"""The README's commands on Windows's Python, under Wine. It needs the network to install."""

import json
import os
import re
import signal
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import grpc
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from harness.ports import free_port
from harness.waiting import PATIENCE, wait_until
from landlord.v1 import records
from landlord.v1.game_pb2 import ACTOR_HOUSE, ACTOR_PLAYER
from landlord_clients.sdk import BlockingClient
from tests.packaging.wine import LANDLORD, PYTHON, Windows
from tests.support.conversation import Conversation

pytestmark = [pytest.mark.long, pytest.mark.timeout(1800)]

SECONDS_TO_COMPILE = 600


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    with closing(Windows(tmp_path_factory.mktemp("windows"))) as windows:
        windows.install()
        yield windows


@pytest.fixture
def landlord(windows, tmp_path):
    """Runs a command to its end, and returns what it printed."""

    def run(*arguments, status=0, **options):
        done = windows.run(LANDLORD, *arguments, cwd=tmp_path, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stderr if status else done.stdout

    return run


@contextmanager
def serving(windows, directory, data, *flags):
    flags = "--port", 0, "--data", data, "--house-delay", 0, "--bot-timeout", 60, *flags
    with windows.process(LANDLORD, "serve", *flags, directory=directory) as server:
        server.url = server.await_output(r"Play in a browser at (\S+)\n")[1]
        server.target = server.await_output(r"serving gRPC on (\S+)\n")[1]
        server.bots = server.await_output(r'the bot service is on ([^"]+)"')[1]
        yield server


def fetch(url):
    with suppress(HTTPError), build_opener(ProxyHandler({})).open(url) as response:
        return response.read()


def is_healthy(target):
    with suppress(grpc.RpcError), grpc.insecure_channel(target) as channel:
        check = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        return check.status == health_pb2.HealthCheckResponse.SERVING


def press_ctrl_c(process):
    """As a terminal does. Wine turns the signal into Windows's event."""
    os.killpg(process.pid, signal.SIGINT)


def printed_json(process):
    """The output passes through a pipe, so it may arrive after the process has ended."""
    wait_until(lambda: process.output.endswith("}\n"), "the output")
    return json.loads(process.output)


def play_a_game(client, *bots):
    view = client.create_table(bots=list(bots)).play_game(lambda view: view.legal_moves()[0])
    return client.record(view.game_id)


def test_serve_loads_expert_and_master_and_they_play_a_game(windows, tmp_path):
    with serving(windows, tmp_path, "data") as server:
        assert b"<html" in fetch(server.url)
        # This check passes only when each level has answered itself, with no stand-in.
        wait_until(lambda: fetch(f"{server.url}healthz/bots"), "the bots", SECONDS_TO_COMPILE)
        with BlockingClient(server.target, name="Tiny", bot=True) as client:
            record = play_a_game(client, "expert", "master")
        assert set(record.actors) == {ACTOR_PLAYER, ACTOR_HOUSE}


def test_after_ctrl_c_the_bots_run_until_the_engine_has_drained(windows, tmp_path):
    with (
        serving(windows, tmp_path, "data", "--drain-time", 600) as server,
        grpc.insecure_channel(server.target) as channel,
    ):
        unfinished = health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest())
        next(unfinished)
        press_ctrl_c(server)
        server.await_output('"draining"')
        # Long enough for a bot service that got the event too to have ended.
        time.sleep(3)
        assert is_healthy(server.bots)
        unfinished.cancel()
        assert server.wait() == 0
        wait_until(lambda: '"stopped"' in server.log, "the end of the log")
        assert not re.search('the bot service ended|"level": "error"', server.log)
        wait_until(lambda: not is_healthy(server.bots), "the bots to stop")


def test_the_bots_end_when_the_engine_is_killed(windows, tmp_path):
    with serving(windows, tmp_path, "data") as server:
        engine = re.search(r'"pid": (\d+)', server.log)[1]
        windows.run("taskkill", "/f", "/pid", engine, cwd=tmp_path).check_returncode()
        wait_until(lambda: not is_healthy(server.bots), "the bots to stop")


def test_an_offline_game_against_master_is_played_saved_and_reviewed(landlord, tmp_path):
    # A review waits for `master` to load, so no weaker bot stands in for it in the second game.
    script = "auto\nreview\nb\nagain\nauto\nsave game.ddz\nquit\n"
    said = landlord("play", "--bots", "master", "--data", "offline", input=script)
    assert re.search(r"(?s)Game over.*Win chance.*\d%.*Game over.*Saved", said), said
    record = records.read_record((tmp_path / "game.ddz").read_bytes())
    assert [player.name for player in record.players[1:]] == ["Master bot"] * 2
    assert re.search(r"\d%", landlord("replay", "game.ddz", "--review", 0))


def test_the_launcher_starts_the_game_and_a_second_start_finds_it(windows, landlord, tmp_path):
    port = free_port()
    landlord("launcher", "--folder", ".", "--port", port)
    launcher = "Z:" + str(tmp_path / "Landlord War.cmd").replace("/", "\\")
    with windows.process("cmd", "/c", "call", launcher, directory=tmp_path) as game:
        url = game.await_output(r"running at (\S+)\s")[1]
        assert b"<html" in fetch(url)
        assert "already running" in landlord("open", "--port", port)


def test_a_position_is_analysed(landlord):
    said = landlord("analyse", "3KK", "--role", "landlord", "--left", "5,1", "--json")
    assert json.loads(said)["moves"][0]["move"] == "KK"


def test_a_person_and_two_bots_play_on_a_server(windows, landlord, tmp_path):
    with serving(windows, tmp_path, "data") as server:
        bots = LANDLORD, "bot", "--target", server.target, "--count", 2
        with windows.process(*bots, directory=tmp_path):
            assert "Game over" in landlord("play", "--target", server.target, input="auto\nquit\n")


def test_a_chinese_console_is_spoken_to_and_understood_in_chinese(windows, tmp_path):
    command = windows.command(LANDLORD, "play", "--plain", "--data", "offline", locale="zh_CN")
    with closing(Conversation(tmp_path, *command, terminal=True)) as player:
        player.hears("(?s)轮到你.*>")
        player.types("托管\r")
        player.hears("(?s)本局结束.*>")
        player.types("退出\r")
        assert player.ends() == 0


def test_the_arena_gives_the_same_result_with_two_workers_as_with_one(landlord):
    match = "arena", "expert", "skilled", "--deals", 6, "--json", "--workers"
    one, two = (json.loads(landlord(*match, workers)) for workers in (1, 2))
    assert two["deals"] == 6
    assert two["points_per_game"] == one["points_per_game"]


@pytest.mark.parametrize(
    ("body", "workers", "cause"),
    [
        ("os._exit(3)", 2, "its process exited with status 3"),
        ("time.sleep(600)", 1, "it gave no answer in 1 s"),
    ],
)
def test_the_arena_names_a_bot_that_crashes_or_hangs(landlord, tmp_path, body, workers, cause):
    (tmp_path / "mine.py").write_text(f"import os, time\ndef bot(view):\n    {body}")
    options = "--deals", 2, "--workers", workers, "--rules", "play_time=1"
    said = landlord("arena", "novice", "mine:bot", *options, status=1)
    assert said == f"Error: mine:bot failed in deal 1: {cause}\n"


def test_a_botzone_program_is_found_by_a_quoted_path_and_ends_with_the_arena(windows, tmp_path):
    bot = (Path(__file__).parents[1] / "research" / "botzone_bot.py").read_text()
    outlives_its_input = "import threading\nthreading.Timer(600, print).start()\n"
    (program := tmp_path / "my bot.py").write_text(outlives_its_input + bot)
    name, games = f'botzone:"{PYTHON}" "{program}" stay', tmp_path / "games.jsonl"
    options = "--deals", 100_000, "--workers", 2, "--records", games, "--json"

    def has_several_games():
        return games.exists() and games.read_bytes().count(b"\n") > 2

    with windows.process(LANDLORD, "arena", name, "novice", *options, directory=tmp_path) as arena:
        wait_until(lambda: not arena.running or has_several_games(), "games", 4 * PATIENCE)
        press_ctrl_c(arena)
        assert arena.wait() == 130, arena.log
        assert printed_json(arena)["deals"] > 0

        def programs():
            everyone = psutil.process_iter(["cmdline"])
            return [one for one in everyone if str(program) in (one.info["cmdline"] or ())]

        wait_until(lambda: not programs(), "the programs to end")


def test_load_reports_on_ctrl_c(windows, tmp_path):
    with serving(windows, tmp_path, "data", "--metrics-port", 0) as server:
        metrics = server.await_output(r"Metrics are at (\S+)\n")[1]
        flags = "--target", server.target, "--tables", 2, "--processes", 2, "--seconds", 600
        with windows.process(LANDLORD, "load", *flags, "--json", directory=tmp_path) as load:
            wait_until(lambda: re.search(rb"games_total\S* [1-9]\d", fetch(metrics)), "games")
            press_ctrl_c(load)
            assert load.wait() == 0, load.log
            assert printed_json(load)["lost_moves"] == 0


def test_a_running_server_is_backed_up_and_restored(windows, landlord, tmp_path):
    first, second = tmp_path / "first", tmp_path / "第二个 目录"
    with (
        serving(windows, tmp_path, first) as server,
        BlockingClient(server.target, name="小明") as client,
    ):
        record, token = play_a_game(client, "novice", "skilled"), client.token
        for _ in "new", "replaced":
            assert "records 1," in landlord("backup", "nightly.backup", "--data", first)
    assert "records 1," in landlord("restore", "nightly.backup", "--data", second)
    with (
        serving(windows, tmp_path, second) as server,
        BlockingClient(server.target, token=token) as client,
    ):
        assert client.record(record.game_id) == record
