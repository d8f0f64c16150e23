"""Runs the example programs, and those in the manual, against a real server."""

import asyncio
import json
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from clients.examples.backend import drill

from harness.processes import Serve, environment
from landlord.v1.game_pb2 import ACTOR_PLAYER, ACTOR_TIMEOUT
from landlord_clients.sdk import Client
from tests.examples import chinese_guide
from tests.support.bot_service import shared_bots
from tests.support.engine import ADMIN_KEY

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "clients" / "examples"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


(TINY_BOT,) = blocks("README.md", "python")
MANUAL = [*blocks("docs/sdk.md", "python"), *blocks("docs/load.md", "python")]
MANUAL = [program for program in MANUAL if program != TINY_BOT]


@pytest.fixture(scope="module")
def bots(tmp_path_factory):
    with shared_bots(tmp_path_factory.mktemp("bots")) as flags:
        yield flags


@pytest.fixture(scope="module")
def server(tmp_path_factory, bots):
    flags = ["--house-delay", 0, "--nonce-time", 0.1, "--bot-timeout", 60, "--admin-key", ADMIN_KEY]
    with Serve(
        tmp_path_factory.mktemp("examples"), *flags, "--quick-match-wait", 0, *bots
    ) as server:
        yield server


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done


def assert_played_out(done, server):
    game_id, scores = re.search(r"Game (\S+) is over. Scores: (.*)\n$", done.stdout).groups()

    async def read():
        async with Client(server.target) as client:
            return await client.record(game_id)

    record = asyncio.run(read())
    assert [int(score) for score in scores.split()] == list(record.outcome.scores) != []
    assert ACTOR_PLAYER in record.actors and ACTOR_TIMEOUT not in record.actors
    assert done.stderr == ""


def test_the_node_program_finishes_a_game(server):
    if not (EXAMPLES / "node" / "node_modules").is_dir():
        run("npm", "install", "--prefer-offline", "--no-audit", "--no-fund", cwd=EXAMPLES / "node")
    assert_played_out(run("node", EXAMPLES / "node" / "play.js", server.target), server)


def test_the_websocket_program_finishes_a_game(server):
    node = "node", "--experimental-websocket", "--no-warnings"
    assert_played_out(run(*node, EXAMPLES / "websocket" / "play.mjs", server.url), server)


@pytest.mark.timeout(900)
@pytest.mark.long
def test_the_cpp_program_finishes_a_game(server):
    run("make", cwd=EXAMPLES / "cpp")
    assert_played_out(run(EXAMPLES / "cpp" / "build" / "play", server.target), server)


def test_the_grpcurl_script_finishes_a_game(server):
    assert_played_out(run(EXAMPLES / "grpcurl" / "play.sh", server.target), server)


def test_stubs_generated_from_the_protos_are_enough_to_play(server, tmp_path):
    protos = sorted((ROOT / "protos" / "landlord" / "v1").glob("*.proto"))
    outputs = f"--python_out={tmp_path}", f"--grpc_python_out={tmp_path}"
    run(sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'protos'}", *outputs, *protos)
    libraries = tmp_path / "libraries"
    libraries.mkdir()
    for name in "grpc", "google", "typing_extensions.py":
        (libraries / name).symlink_to(Path(sysconfig.get_path("platlib"), name))
    program = Path(__file__).with_name("stubs_only.py")
    path = {"PYTHONPATH": f"{tmp_path}:{libraries}"}
    assert_played_out(run(sys.executable, "-S", program, server.target, env=path), server)


def test_the_readmes_grpcurl_lines_work(server):
    (script,) = [block for block in blocks("README.md", "sh") if "grpcurl" in block]
    done = run("bash", "-eo", "pipefail", "-c", script.replace("localhost:50051", server.target))
    assert all(word in done.stdout for word in ("v1.GameService", '"text": "BR"', "invite"))
    assert "BotService" not in done.stdout


def test_the_readmes_bot_finishes_a_game(server):
    done = run(sys.executable, "-c", TINY_BOT.replace("localhost:50051", server.target))
    assert re.fullmatch(r"scores: \[-?\d+, -?\d+, -?\d+\]\n", done.stdout)
    assert not done.stderr


@pytest.mark.parametrize("number", range(len(MANUAL)))
def test_the_manuals_programs_run_as_printed(server, tmp_path, number):
    program = MANUAL[number].replace("localhost:50051", server.target)
    variables = environment(tmp_path, LANDLORD_ADMIN_KEY=ADMIN_KEY)
    done = run(sys.executable, "-c", program, env=variables)
    assert done.stdout and not done.stderr


@pytest.mark.long
def test_the_back_end_keeps_every_coin_while_it_and_a_replica_are_killed(bots, monkeypatch, capsys):
    tiny = "--users", "9", "--series", "6", "--games", "2", "--kills", "1"
    monkeypatch.setattr(sys, "argv", ["drill", *tiny])
    monkeypatch.setattr(drill, "Serve", lambda *arguments: Serve(*arguments, *bots))
    drill.main()
    tally = json.loads(capsys.readouterr().out)
    assert tally["coins at the end"] == tally["coins at the start"]
    assert (tally["kills"], tally["games"] >= 6) == (1, True)


def test_the_chinese_guides_programs_play_a_game_for_coins(server, tmp_path):
    chinese_guide.run_from_sources(server, ADMIN_KEY, tmp_path)


@pytest.mark.timeout(600)
@pytest.mark.long
def test_the_chinese_guide_works_as_printed_with_the_packed_package(tmp_path):
    chinese_guide.run_as_printed(tmp_path)
