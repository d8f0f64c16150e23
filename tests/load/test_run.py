import asyncio
from collections import Counter

import pytest

from landlord.formats.v1.table_pb2 import TableEntry
from landlord.rules import Rules
from landlord.store import Committed, Document
from landlord.v1 import game_pb2
from landlord_clients.load import Plan, run_load
from landlord_clients.sdk import Table
from tests.sdk.network import EngineRelay


def drop_a_move(engine):
    """Makes the store acknowledge a game's second move but lose it, as a failover can."""
    store, listeners, dropped = engine.store, {}, []
    commit, listen = store.commit, store.listen

    async def noting(key, listener):
        listeners[key] = listener
        await listen(key, listener)

    async def forgetful(change):
        entry = change.entry if change.key.kind == "table" else b""
        if dropped or TableEntry.FromString(entry or b"").step_number != 2:
            return await commit(change)
        dropped.append(change)
        asyncio.get_running_loop().call_soon(listeners[change.key], None)
        return Committed(Document(change.base.version + 1, b"not kept", change.body))

    store.commit, store.listen = forgetful, noting


WAYS = [
    {},
    {"unary": True, "rules": Rules(players=2, wild_cards=True)},
    {"processes": 2},
    {"think": 0.002},
    {"rules": Rules(players=4)},
    {"transport": "websocket", "json": True, "whole_views": True},
]


@pytest.mark.parametrize("way", WAYS, ids=str)
async def test_the_audit_covers_every_move_that_the_server_recorded(serve, way):
    engine, ended, phases = await serve(way.get("transport", "grpc"), nonce_time=5), {}, []

    async def note(game):
        ended[game.game_id] = game.to_proto()

    engine.tables.records.on_ended.append(note)
    plan = Plan(targets=engine.target, tables=2, seconds=None, games=1, **way)
    report = await run_load(plan, lambda progress: phases.append(progress.phase))
    await engine.settle()

    assert (report.ok, report.errors, report.games_finished) == (True, 0, len(ended))
    actors = Counter(actor for record in ended.values() for actor in record.actors)
    assert actors == {game_pb2.ACTOR_PLAYER: report.audited_moves}
    assert 0 < report.moves <= report.audited_moves
    assert 0 < report.p50_ms <= report.p99_ms <= report.max_ms
    assert list(dict.fromkeys(phases)) == ["seating", "playing", "finishing", "auditing"]


async def test_the_audit_fails_when_the_store_really_drops_a_move(serve):
    engine = await serve()
    drop_a_move(engine)
    report = await run_load(Plan(targets=engine.target, tables=1, seconds=None, games=1))
    assert (report.ok, report.lost_moves, report.doubled_moves) == (False, 1, 0)
    assert report.faults() == ["lost moves: 1"]


@pytest.mark.parametrize("fault", ["gaps", "repeats"])
async def test_a_stream_with_a_gap_or_a_repeat_fails_the_run(serve, monkeypatch, fault):
    receive, spoiled = Table._receive, []

    def spoil(table, update):
        if update.events and not spoiled:
            spoiled.append(update.events.pop())
            update.events.extend(spoiled * 2 if fault == "repeats" else [])
        receive(table, update)

    monkeypatch.setattr(Table, "_receive", spoil)
    report = await run_load(Plan(targets=(await serve()).target, tables=1, seconds=0.01))
    assert report.faults() == [f"{fault}: 1"]


async def test_a_server_that_never_comes_back_leaves_the_run_unproven(serve):
    stop = asyncio.Event()
    async with EngineRelay((await serve()).target) as line:

        def strike(progress):
            if progress.acknowledged_moves:
                line.die()
                stop.set()

        plan = Plan(targets=line.target, tables=1, seconds=None, think=0.05, patience=0.2)
        report = await run_load(plan, strike, stop)
    assert (report.ok, report.unfinished_games, report.lost_moves) == (False, 1, 0)
    assert report.unaudited_moves > 0


async def test_turns_left_to_time_out_are_counted_and_are_not_lost_moves(serve):
    engine, ended = await serve(), {}

    async def note(game):
        ended[game.game_id] = game.to_proto()

    engine.tables.records.on_ended.append(note)
    plan = Plan(targets=engine.target, tables=1, seconds=None, games=1, lapses=0.2)
    run = asyncio.create_task(run_load(plan))
    while not (await asyncio.wait([run], timeout=0.1))[0]:
        await engine.advance(30)
    await engine.settle()
    actors = Counter(actor for record in ended.values() for actor in record.actors)
    assert run.result().ok
    assert run.result().timeouts == actors[game_pb2.ACTOR_TIMEOUT] > 0
