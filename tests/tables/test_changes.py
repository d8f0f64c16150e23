"""A stream of changes tells exactly what a stream of whole views does."""

import random
from contextlib import aclosing
from copy import copy
from functools import partial

from hypothesis import given, settings
from hypothesis import strategies as st

from landlord.rules import Choice, commitment
from landlord.tables import Snapshot
from landlord.tables.core import lifecycle, presence, seating
from landlord.v1 import convert, table_pb2
from tests.support import strategies
from tests.support.games import eager, make_move, on_turn, say, seat_three, view_of
from tests.tables.bench import PLAYERS, Bench


def rebuilt(view, update):
    if update.HasField("view"):
        return copy(update.view)
    convert.apply_change(view, update)
    return view


@settings(max_examples=25)
@given(strategies.whole_games(), st.integers(0, 2**32))
def test_changes_rebuild_every_view_however_they_are_bunched_and_resumed(states, seed):
    chance, bench, changes = random.Random(seed), Bench(states[0]), 0
    viewers = (*PLAYERS, "spectator")
    whole = {name: bench.watch(name, changes=False) for name in viewers}
    lean = {name: bench.watch(name, changes=True) for name in viewers}
    views = dict.fromkeys(viewers)
    between_games = [partial(bench.run, seating.play_again, name) for name in PLAYERS[:2]]
    between_games += [
        partial(bench.run, presence.record_disconnection, "cy", 0),
        lambda: bench.run(lifecycle.add_nonce, "bo", commitment(bytes(32)), b"nonce"),
        partial(bench.run, seating.play_again, "cy"),
    ]
    for act in [*(partial(bench.move, step) for step in states[-1].history), *between_games]:
        if chance.random() < 0.1:
            bench.run(seating.send_emote, "ann", table_pb2.EMOTE_HELLO, lambda _: None)
        if chance.random() < 0.05:
            bench.run(seating.set_autoplay, "bo", chance.random() < 0.5)
        act()
        for name in viewers:
            if chance.random() < 0.3:
                continue
            if resumes := chance.random() < 0.05:
                lean[name], views[name] = bench.watch(name, changes=True), None
            expected, update = bench.read(whole[name]), bench.read(lean[name])
            views[name] = rebuilt(views[name], update)
            changes += update.HasField("change")
            assert views[name] == expected.view
            assert resumes or update.events == expected.events
    assert changes > len(states[-1].history) / 4


@settings(max_examples=25)
@given(strategies.whole_games())
def test_a_table_reads_back_as_it_was_stored_whatever_the_reader_last_saw(states):
    bench = Bench(states[0])
    follower = Snapshot(bench.snapshot.table, bench.snapshot.stored, bench.snapshot.document)
    for number, step in enumerate(states[-1].history):
        bench.move(step)
        if number % 3 or step is states[-1].history[-1]:
            follower = Snapshot.read(bench.snapshot.document, follower)
            assert follower.table == bench.snapshot.table


async def test_a_move_reaches_a_stream_on_another_replica_as_a_small_change(start_engine):
    one, two = await start_engine(), await start_engine()
    table_id, players = await seat_three(one)
    await say(table_id, players, Choice.CALL, *[Choice.DECLINE] * 2, *[Choice.NO_DOUBLE] * 3)
    async with aclosing(players[0].on(two).Watch(table_id=table_id, changes=True)) as stream:
        view = (await anext(stream)).update.view
        for _ in range(3):
            player, turn = await on_turn(table_id, players)
            await make_move(player.on(two), turn, eager(convert.view_from_proto(turn.game)))
            update = (await anext(stream)).update
            assert update.HasField("change") and update.ByteSize() < view.ByteSize() / 2
            assert rebuilt(view, update) == await view_of(players[0], table_id)
