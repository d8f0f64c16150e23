"""An engine says when its store has lost writes, and deals from no seed that they revealed."""

import re
from contextlib import aclosing

import pytest
import redis

from harness.redis import RedisCluster
from landlord.heartbeat import HEARTBEAT_KEY
from landlord.rules import Choice, commitment
from landlord.store.redis import layout
from landlord.v1 import table_pb2
from tests.formats.samples import running
from tests.support.crashes import Crash, crashing
from tests.support.games import fill_table, make_moves, play_out, view_of
from tests.support.scenarios import guests, passing_bot, profile, read_feed, seat, start_match
from tests.support.store_contents import save_redis_keys
from tests.support.stores import on_both_stores, on_redis


def rollbacks(engine):
    report = engine.services.metrics.report().decode()
    return float(re.search(r"^landlord_store_rollbacks_total (.*)", report, re.MULTILINE)[1])


async def beat(*engines):
    engines[0].clock.now += 300
    for engine in engines:
        await engine.settle()


@on_redis
async def test_every_replica_reports_a_rollback_once_and_a_later_one_does_not(
    start_engine, store_url, caplog
):
    replicas = await start_engine(), await start_engine()
    roll_back = save_redis_keys(store_url)
    await beat(*replicas)
    assert [*map(rollbacks, replicas)] == [0, 0]

    roll_back()
    for _ in range(10):
        await beat(*replicas)
    assert [*map(rollbacks, replicas)] == [1, 1]
    assert "the store has been rolled back" in caplog.text
    later = await start_engine()
    await beat(later)
    assert rollbacks(later) == 0


@pytest.mark.parametrize("master", range(3))
@pytest.mark.redis
async def test_any_master_of_a_cluster_that_is_emptied_is_reported(tmp_path, caplog, master):
    with RedisCluster(tmp_path) as cluster:
        async with running(redis=cluster.url) as engine:
            await beat(engine)
            assert rollbacks(engine) == 0
            cluster.servers[master].run("FLUSHALL")
            await beat(engine)
            assert rollbacks(engine) == 1
    assert "the store has been emptied" in caplog.text


@pytest.mark.redis
async def test_a_further_master_that_is_full_does_not_stop_the_heartbeat(tmp_path):
    with RedisCluster(tmp_path) as cluster:
        async with running(redis=cluster.url) as engine:
            other = engine.store.keys_on_other_masters(HEARTBEAT_KEY)[0]
            cluster.owner(layout.SLOTS[layout.shard_of(other)]).run("CONFIG", "SET", "maxmemory", 1)
            before = await engine.store.load(HEARTBEAT_KEY)
            await beat(engine)
            assert await engine.store.load(HEARTBEAT_KEY) != before


@on_redis
@pytest.mark.parametrize("found_by", ["a read", "a commit"])
async def test_one_lost_move_between_two_beats_is_reported(
    start_engine, store_url, caplog, found_by
):
    engine, other = await start_engine(), await start_engine()
    table_id, players = await fill_table(engine)
    roll_back = save_redis_keys(store_url)
    await make_moves(table_id, players, Choice.CALL)
    roll_back()
    if found_by == "a read":
        await view_of(players[0], table_id)
    else:
        await players[0].SetAutoplay(table_id=table_id, enabled=True)

    assert rollbacks(engine) == 1
    assert f"rolled back table {table_id}" in caplog.text
    await beat(engine, other)
    assert rollbacks(other) == 1
    assert "another replica has found" in caplog.text


@on_redis
async def test_a_game_that_only_its_own_shard_forgot_counts_once(start_engine, store_url):
    engine = await start_engine()
    players = await guests(engine)
    table_id = (await engine.operator.CreateMatch(seats=map(seat, players))).table_id
    roll_back, ids = save_redis_keys(store_url, f"*:{table_id}*"), []
    for _ in range(2):
        for player in players:
            await view_of(player, table_id)
        ids.append((await play_out(engine, table_id, players, passing_bot)).game_id)
        await engine.advance(1)
        roll_back()

    assert [result.game_id for result in (await read_feed(engine))[0]] == ids[:1] == ids[1:]
    stats = await profile(players[0])
    assert stats.as_landlord.games + stats.as_peasant.games == 1


@on_redis
async def test_a_reconnection_to_redis_renews_the_seed_before_any_call_fails(engine, store_url):
    players = await guests(engine)
    table_id = (await engine.operator.CreateMatch(seats=map(seat, players))).table_id
    before = await view_of(players[0], table_id)
    with redis.Redis.from_url(store_url) as client:
        client.client_kill_filter(_type="normal", skipme=True)
    for player in players:
        dealt = await view_of(player, table_id)

    assert dealt.game.to_act
    assert dealt.commitment != before.commitment
    assert rollbacks(engine) == 0


@on_both_stores
async def test_after_an_outage_the_next_deal_has_a_new_commitment_and_takes_new_nonces(
    start_engine,
):
    engine = await start_engine(nonce_time=5)
    ann, bo, cy = players = await guests(engine)
    table_id = await start_match(engine, players, games=2)
    for player in players:
        old = await view_of(player, table_id)
        await player.AddNonce(table_id=table_id, commitment=old.commitment, nonce=b"first")
    await play_out(engine, table_id, players, passing_bot)
    old = await view_of(ann, table_id)
    await ann.AddNonce(table_id=table_id, commitment=old.commitment, nonce=b"old")

    async with aclosing(ann.Watch(table_id=table_id, changes=True)) as stream:
        await anext(stream)
        await engine.outage(2)
        await bo.PlayAgain(table_id=table_id)
        new = (await anext(stream)).update.view
    assert new.nonce_wanted
    assert new.commitment not in (b"", old.commitment)
    await engine.advance(10)
    assert (await view_of(cy, table_id)).table.status == table_pb2.TABLE_STATUS_SHUFFLING
    await bo.AddNonce(table_id=table_id, commitment=new.commitment, nonce=b"new")
    await engine.advance(5)
    proof = (await play_out(engine, table_id, players, passing_bot)).proof
    assert (commitment(proof.seed), proof.nonces) == (new.commitment, [b"", b"new", b""])


@on_both_stores
async def test_a_commit_that_the_store_refuses_renews_no_seed(engine):
    players = await guests(engine)
    table_id = (await engine.operator.CreateMatch(seats=map(seat, players))).table_id
    before = await view_of(players[0], table_id)
    with crashing(engine, Crash(0)):
        await view_of(players[1], table_id)
    await beat(engine)
    for player in players:
        dealt = await view_of(player, table_id)

    assert engine.runtime.timers.heartbeat.resumed_at
    assert (bool(dealt.game.to_act), dealt.commitment) == (True, before.commitment)


@on_both_stores
async def test_a_table_with_a_deleted_ones_code_has_new_game_ids_and_is_no_rollback(start_engine):
    engine, other = await start_engine(table_retention=60), await start_engine()
    ann, games = await engine.sign_in(), []
    for _ in range(2):
        made = await ann.CreateTable(request_id="1", bots=["BOT_LEVEL_NOVICE"] * 2)
        games.append((made.view.table.table_id, made.view.game_id))
        await view_of(ann.on(other), made.view.table.table_id)
        await engine.tables.void(made.view.table.table_id)
        await engine.advance(61)

    assert (games[0][0], rollbacks(other)) == (games[1][0], 0)
    assert [result.game_id for result in (await read_feed(engine))[0]] == [g for _, g in games]
