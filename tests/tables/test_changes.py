"""A stream of changes rebuilds exactly the whole views, both in Python and in TypeScript."""

import json
import random
import subprocess
from contextlib import aclosing
from copy import copy
from functools import partial
from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToDict, ParseDict
from hypothesis import given, settings
from hypothesis import strategies as st

from landlord.rules import Choice, commitment
from landlord.tables import Snapshot
from landlord.tables.core import lifecycle, presence, seating
from landlord.v1 import convert, table_pb2
from tests.support import strategies
from tests.support.games import calling_bot, fill_table, make_move, make_moves, on_turn, view_of
from tests.tables.table_driver import TableDriver

ROOT = Path(__file__).parents[2]
ESBUILD = ROOT / "clients/typescript/node_modules/.bin/esbuild"


def rebuilt(view, update):
    if update.HasField("view"):
        return copy(update.view)
    convert.apply_change(view, update)
    return view


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    """A Node process that runs apply_changes.mjs, bundled with the TypeScript SDK's changes.ts."""
    if not ESBUILD.exists():
        # This installs the SDK's packages.
        subprocess.run([ROOT / "scripts" / "build-web", "--check"], check=True)
    script = tmp_path_factory.mktemp("changes") / "bundle.cjs"
    source = Path(__file__).with_name("apply_changes.mjs")
    options = "--bundle", "--platform=node", "--log-level=error", f"--outfile={script}"
    subprocess.run([ESBUILD, source, *options], check=True)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["node", script], text=True, **pipes) as node:
        yield node


def rebuilt_in_typescript(node, updates):
    """Returns the view that the TypeScript SDK has after each update."""
    print(json.dumps([MessageToDict(update) for update in updates]), file=node.stdin, flush=True)
    return [ParseDict(view, table_pb2.TableView()) for view in json.loads(node.stdout.readline())]


@strategies.every_layout
@settings(max_examples=5)
@given(st.data(), st.integers(0, 2**32))
def test_changes_rebuild_every_view_however_they_are_bunched_and_resumed(node, players, data, seed):
    states = data.draw(strategies.whole_games(players))
    chance, driver, changes = random.Random(seed), TableDriver(states[0]), 0
    viewers = (*driver.players, "spectator")
    whole = {name: driver.watch(name, changes=False) for name in viewers}
    lean = {name: driver.watch(name, changes=True) for name in viewers}
    views = dict.fromkeys(viewers)
    streams, whole_views = {name: [] for name in viewers}, {name: [] for name in viewers}
    between_games = [partial(driver.run, seating.play_again, name) for name in driver.players[1:]]
    between_games += [
        partial(driver.run, presence.record_disconnection, "ann", 0),
        lambda: driver.run(lifecycle.add_nonce, "bo", commitment(bytes(32)), b"nonce"),
        partial(driver.run, seating.play_again, "ann"),
    ]
    for act in [*(partial(driver.move, step) for step in states[-1].history), *between_games]:
        if chance.random() < 0.1:
            driver.run(seating.send_emote, "ann", table_pb2.EMOTE_HELLO, lambda _: None)
        if chance.random() < 0.05:
            driver.run(seating.set_autoplay, "bo", chance.random() < 0.5)
        act()
        for name in viewers:
            if chance.random() < 0.3:
                continue
            if resumes := chance.random() < 0.05:
                lean[name], views[name] = driver.watch(name, changes=True), None
            expected, update = driver.read(whole[name]), driver.read(lean[name])
            views[name] = rebuilt(views[name], update)
            changes += update.HasField("change")
            assert views[name] == expected.view
            assert resumes or update.events == expected.events
            streams[name].append(update)
            whole_views[name].append(expected.view)
    assert changes > len(states[-1].history) / 4

    for name in chance.choice(driver.players), "spectator":
        in_typescript = rebuilt_in_typescript(node, streams[name])
        for view, whole_view in zip(in_typescript, whole_views[name], strict=True):
            assert view == whole_view


@strategies.every_layout
@settings(max_examples=8)
@given(st.data())
def test_a_table_reads_back_as_it_was_stored_whatever_the_reader_last_saw(players, data):
    states = data.draw(strategies.whole_games(players))
    driver = TableDriver(states[0])
    follower = Snapshot(driver.snapshot.table, driver.snapshot.stored, driver.snapshot.document)
    for number, step in enumerate(states[-1].history):
        driver.move(step)
        if number % 3 or step is states[-1].history[-1]:
            follower = Snapshot.read(driver.snapshot.document, follower)
            assert follower.table == driver.snapshot.table


async def test_a_move_reaches_a_stream_on_another_replica_as_a_small_change(start_engine):
    one, two = await start_engine(), await start_engine()
    table_id, players = await fill_table(one)
    await make_moves(table_id, players, Choice.CALL, *[Choice.DECLINE] * 2, *[Choice.NO_DOUBLE] * 3)
    async with aclosing(players[0].on(two).Watch(table_id=table_id, changes=True)) as stream:
        view = (await anext(stream)).update.view
        for _ in range(3):
            player, turn = await on_turn(table_id, players)
            await make_move(player.on(two), turn, calling_bot(convert.view_from_proto(turn.game)))
            update = (await anext(stream)).update
            assert update.HasField("change") and update.ByteSize() < view.ByteSize() / 2
            assert rebuilt(view, update) == await view_of(players[0], table_id)
