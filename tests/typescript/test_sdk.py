"""The TypeScript SDK, packed and installed outside the checkout.

The tests are in one file, so that one worker packs the package once. Each program must end by
itself, which shows that a closed client leaves no timer or socket.
"""

import itertools
import json
import os
import random
import re
import shutil
import subprocess
import tomllib
from contextlib import contextmanager
from pathlib import Path

import pytest

from harness.ports import free_port
from harness.processes import Process, Serve
from harness.waiting import PATIENCE
from landlord.rules import LAYOUTS, Rules, deal_cards
from tests.docs.test_docs import blocks
from tests.support.folder_scope import shared_in_folder

HERE = Path(__file__).parent
PACKAGE = HERE.parents[1] / "clients" / "typescript"
# A subprotocol cannot hold "/" or "=", which a key in base64 often has.
KEY = "an/admin+key/in/base64/0123456789abcdef=="
PROMPT = ("--house-delay", 0, "--quick-match-wait", 0, "--nonce-time", 60)


def run(directory, *command, **variables):
    result = subprocess.run(
        command,
        cwd=directory,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=3 * PATIENCE,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@contextmanager
def _install(tmp_path_factory):
    source, project = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("project")
    built = shutil.ignore_patterns("node_modules", "dist", "*.tgz")
    shutil.copytree(PACKAGE, source, ignore=built, dirs_exist_ok=True)
    run(source, "npm", "ci", "--prefer-offline")
    run(source, "npm", "pack")
    (project / "package.json").write_text('{"private": true}')
    quiet = "--prefer-offline", "--no-audit", "--no-fund"
    run(project, "npm", "install", *quiet, *source.glob("landlord-war-*.tgz"))
    shutil.copytree(project / "node_modules/landlord-war/examples", project / "examples")
    shutil.copytree(HERE / "scenarios", project, dirs_exist_ok=True)
    (project / "tsc").symlink_to(source / "node_modules/.bin/tsc")
    (project / "wechat.js").write_text(blocks("docs/typescript.md", "js")[-1])
    yield project


def _serve(tmp_path_factory):
    return Serve(tmp_path_factory.mktemp("server"), *PROMPT, "--admin-key", KEY)


@pytest.fixture
def project(tmp_path_factory):
    return shared_in_folder(_install, tmp_path_factory)


@pytest.fixture
def node(project, tmp_path_factory):
    """Runs a program in the project, with the server's address as its last argument."""
    url = shared_in_folder(_serve, tmp_path_factory).url

    def node(*arguments):
        return run(project, "node", *arguments, url, LANDLORD_ADMIN_KEY=KEY)

    node.url = url
    return node


def scores_in(output):
    return [int(score) for score in re.findall(r"-?\d+", output.rpartition("scores:")[2])]


def test_the_example_plays_a_game_even_without_the_web_globals(node):
    removed = "data:text/javascript,for (const name of ['TextEncoder', 'TextDecoder', 'crypto'])"
    scores = scores_in(node("--import", f"{removed} delete globalThis[name]", "examples/play.mjs"))
    assert (len(scores), sum(scores)) == (3, 0)


def test_the_example_plays_the_game_for_two(project, node):
    scores = scores_in(run(project, "node", "examples/play.mjs", node.url, "2"))
    assert (len(scores), sum(scores)) == (2, 0)


def test_the_layouts_and_their_deals_are_those_of_the_rules(project):
    def cards(hand):
        return [f"{card.rank:d} {card.suit.name.lower() if card.suit else ''}" for card in hand]

    chance, inputs, deals = random.Random(0), [], []
    for players, no_shuffle, redeals in itertools.product(LAYOUTS, (False, True), range(20)):
        seed = chance.randbytes(32)
        nonces = [chance.randbytes(chance.choice((0, 16, 32))) for _ in range(players)]
        rules = {"players": players, "noShuffle": no_shuffle}
        inputs.append([seed.hex(), [nonce.hex() for nonce in nonces], redeals, rules])
        deal = deal_cards(seed, nonces, redeals, Rules(players=players, no_shuffle=no_shuffle))
        piles = [*deal.hands, deal.kitty, deal.aside]
        deals.append([[cards(pile) for pile in piles], deal.first_bidder, deal.wild])
    result = json.loads(run(project, "node", "deals.mjs", json.dumps(inputs)))
    assert result["deals"] == deals

    def snake_case(name):
        return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name)

    for ours, layout in zip(result["layouts"], LAYOUTS.values(), strict=True):
        assert tuple(map(snake_case, ours.pop("refusedOptions"))) == layout.refused_options
        assert ours == {name: getattr(layout, snake_case(name)) for name in ours}


def test_the_back_end_example_settles_its_match(node):
    assert re.fullmatch(r"user-7 scored -?[1-9]\d*\n", node("examples/backend.mjs"))


def test_the_coins_example_pays_for_its_game(node):
    change, balance = map(int, re.findall(r"-?\d+", node("examples/coins.mjs")))
    assert balance == 1000 + change != 1000


def test_the_documented_programs_run(node, project):
    *documented, _ = blocks("docs/typescript.md", "js")
    outputs = []
    for program in (*blocks(PACKAGE / "README.md", "js"), *documented):
        program = program.replace("http://localhost:8080/", node.url)
        (project / "doc.mjs").write_text(program.replace("YOUR ADMIN KEY", KEY))
        outputs.append(node("doc.mjs"))
    assert [len(scores_in(output)) for output in outputs[:2]] == [3, 3]
    assert outputs[2] == "true\n"
    assert outputs[3].startswith("1 ")


@pytest.mark.parametrize(
    "options", ["--module nodenext --lib es2022,dom", "--module preserve --lib es2018"]
)
def test_a_strict_project_compiles_against_the_installed_types(project, options):
    browser = []
    if "dom" in options:
        documented = *blocks(PACKAGE / "README.md", "js"), *blocks("docs/typescript.md", "js")[:-1]
        browser = ["browser.mts", *(f"doc{number}.mts" for number in range(len(documented)))]
        for name, program in zip(browser[1:], documented, strict=True):
            (project / name).write_text(program)
    strict = "--strict", "--exactOptionalPropertyTypes", "--noEmit", "--target", "es2022"
    run(project, "./tsc", *strict, *options.split(), "consumer.mts", *browser)


def test_the_package_has_the_projects_version():
    version = tomllib.loads((HERE.parents[1] / "pyproject.toml").read_text())["project"]["version"]
    for name in ("package.json", "package-lock.json"):
        assert json.loads((PACKAGE / name).read_text())["version"] == version


def test_the_package_has_its_licence_and_names_no_registry(project):
    installed = project / "node_modules/landlord-war"
    assert (installed / "LICENSE").read_text() == (HERE.parents[1] / "LICENSE").read_text()
    assert '"resolved"' not in (PACKAGE / "package-lock.json").read_text()


@pytest.mark.parametrize(
    "scenario", sorted(path.name for path in HERE.glob("scenarios/*.test.mjs"))
)
def test_scenario(node, scenario):
    assert re.search(r"^# pass [1-9]", node("--test-reporter=tap", scenario), re.MULTILINE)


def test_a_game_and_the_feed_go_on_through_a_server_that_is_killed(project, tmp_path):
    no_bots = "--bot-service", f"127.0.0.1:{free_port()}"
    flags = *PROMPT, *no_bots, "--admin-key", KEY, "--http-port", free_port()
    with Serve(tmp_path, *flags) as server:
        command = "node", project / "killed.mjs", server.url
        with Process(tmp_path, *command, env={"LANDLORD_ADMIN_KEY": KEY}) as players:
            players.await_output("in mid-game")
            server.kill()
            players.await_output("outage: true")
            server.start()
            assert players.wait() == 0, players.log
