import asyncio
from contextlib import aclosing

import pytest

from landlord.errors import RefusedError
from landlord.rpc.gate.admission import Gate, Origin
from landlord.rpc.gate.limits import FloodLimit, RateLimit
from landlord.rules import Choice
from landlord.settings import Settings
from tests.support.engine import FakeClock, User, refused
from tests.support.games import fill_table, make_move, on_turn
from tests.support.stores import on_both_stores


async def test_a_flood_is_refused_for_that_player_alone_and_for_a_moment(start_engine):
    engine = await start_engine(calls_per_second=2)
    ann, bo = await engine.sign_in(), await engine.sign_in()
    for _ in range(10):
        await ann.ListMyTables()
    with refused("RATE_LIMITED", "2 calls a second"):
        await ann.ListMyTables()
    await bo.ListMyTables()
    engine.clock.now += 500
    await ann.ListMyTables()


async def test_a_refusal_waits_longer_the_more_of_that_callers_are_waiting(monkeypatch):
    pauses, sleep = [], asyncio.sleep
    limit = FloodLimit(RateLimit(1, 60, "one", FakeClock()))
    for key in "ann", "bo":
        await limit.take(key)
    with monkeypatch.context() as patch:
        patch.setattr(asyncio, "sleep", lambda seconds: pauses.append(seconds) or sleep(0))
        for keys in ["ann"] * 150 + ["bo"], ["ann"]:
            refusals = await asyncio.gather(*map(limit.take, keys), return_exceptions=True)
            assert {type(refusal) for refusal in refusals} == {RefusedError}
    assert pauses[:2] + pauses[-3:] == [0.02, 0.04, 2, 0.02, 0.02]


async def test_an_address_that_keeps_making_mistakes_waits_for_its_refusals_alone(
    start_engine, monkeypatch
):
    engine = await start_engine(calls_per_second=100)
    ann, pauses, sleep = await engine.sign_in(), [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: pauses.append(seconds) or sleep(0))
    for _ in range(6):
        with refused("TOKEN_MISSING"):
            await engine.anyone.ListMyTables()
        with refused("INVALID_ARGUMENT"):
            await engine.anyone.Classify()
    await ann.ListMyTables()
    with refused("TOKEN_MISSING"):
        await User(engine, address="192.0.2.1").ListMyTables()
    assert pauses.count(0.02) == 2


async def test_a_token_that_is_revoked_while_its_request_is_on_the_way_opens_nothing(engine):
    token = (await engine.operator.IssueToken(user_id="ann", name="Ann")).token
    dispatcher = engine.services.dispatcher
    [method] = [each for each in dispatcher.methods if each.path.endswith("/ListMyTables")]
    origin = await dispatcher.admit(method, User(engine, token).origin)
    await engine.operator.RevokeTokens(user_id="ann")
    with refused("TOKEN_INVALID"):
        await dispatcher.unary(method, method.request_type(), origin)


async def test_moves_that_land_do_not_count_as_calls(start_engine):
    engine = await start_engine(calls_per_second=1)
    table_id, players = await fill_table(engine)
    _, view = await on_turn(table_id, players)
    for _ in range(30):
        view = (await make_move(players[view.game.to_act[0]], view, Choice.DECLINE)).view
    assert view.game.redeals == 10


@on_both_stores
async def test_a_player_sits_at_so_many_tables_even_by_asking_at_once(start_engine):
    engine = await start_engine(tables_per_player=2)
    ann, bo = await engine.sign_in(), await engine.sign_in()
    made = (ann.CreateTable(request_id=str(number)) for number in range(5))
    first, second, *rest = await asyncio.gather(*made, return_exceptions=True)
    assert all("2 tables" in str(error) for error in rest)
    assert (await ann.CreateTable(request_id="0")).view.table == first.view.table
    other = (await bo.CreateTable()).view.table.table_id
    with refused("LIMIT_REACHED"):
        await ann.JoinTable(table_id=other)
    await ann.LeaveTable(table_id=second.view.table.table_id)
    assert (await ann.JoinTable(table_id=other)).view.seat == 1


async def test_streams_are_limited_for_each_player_and_spectators_for_each_table(start_engine):
    engine = await start_engine(streams_per_player=1, watchers_per_table=1)
    table_id, (ann, *_) = await fill_table(engine)
    one, two = await engine.sign_in(), await engine.sign_in()
    async with aclosing(one.Watch(table_id=table_id)) as watching:
        await anext(watching)
        with refused("LIMIT_REACHED", "spectators"):
            await anext(two.Watch(table_id=table_id))
        async with aclosing(ann.Watch(table_id=table_id)) as seated:
            await anext(seated)
            with refused("LIMIT_REACHED", "streams"):
                await anext(ann.Watch(table_id=table_id))
    async with aclosing(two.Watch(table_id=table_id)) as watching:
        assert (await anext(watching)).update.view.table.table_id == table_id


async def test_emotes_are_limited(start_engine):
    engine = await start_engine(emotes_per_minute=2)
    table_id, (ann, *_) = await fill_table(engine)
    for request_id in ("first", "second", "second"):
        await ann.SendEmote(table_id=table_id, emote="EMOTE_HELLO", request_id=request_id)
    with refused("RATE_LIMITED", "2 emotes a minute"):
        await ann.SendEmote(table_id=table_id, emote="EMOTE_HELLO")


async def test_changes_that_could_be_repeated_without_end_are_limited(start_engine):
    engine = await start_engine(seat_changes_per_minute=2)
    table_id, (ann, *_) = await fill_table(engine)
    await ann.JoinTable(table_id=table_id)
    await ann.SetAutoplay(table_id=table_id)
    with refused("RATE_LIMITED", "changes to your seats"):
        await ann.PlayAgain(table_id=table_id)


async def test_refused_calls_that_wait_for_the_store_hold_up_no_move(engine, monkeypatch):
    table_id, players = await fill_table(engine)
    (player, view), stranger = await on_turn(table_id, players), await engine.sign_in()
    waiting, answer = asyncio.Event(), asyncio.Event()

    async def slow_lookup(*_):
        waiting.set()
        await answer.wait()

    monkeypatch.setattr(engine.store, "find_request", slow_lookup)
    intrusion = asyncio.ensure_future(make_move(stranger, view, Choice.CALL, request_id="a"))
    await waiting.wait()
    assert (await make_move(player, view, Choice.CALL)).receipt.step_number == 1
    answer.set()
    with refused("NOT_SEATED"):
        await intrusion


async def test_tables_made_by_players_can_be_switched_off(start_engine):
    ann = await (await start_engine(player_tables=False)).sign_in()
    with refused("SWITCHED_OFF"):
        await ann.CreateTable()


@pytest.mark.parametrize(
    ("peer", "forwarded", "address"),
    [
        ("203.0.113.9", "198.51.100.1", "203.0.113.9"),
        ("10.0.0.2", "198.51.100.1", "198.51.100.1"),
        ("10.0.0.2", "192.0.2.7, 198.51.100.1, 10.0.0.3", "198.51.100.1"),
        ("::ffff:10.0.0.2", "2001:db8::1", "2001:db8::/64"),
        ("10.0.0.2", "not an address", "10.0.0.2"),
        ("", "198.51.100.1", "unknown"),
    ],
)
def test_a_forwarded_address_is_believed_only_from_a_trusted_proxy(peer, forwarded, address):
    gate = Gate(None, None, Settings(trusted_proxies="10.0.0.0/8"), FakeClock())
    assert gate.address(Origin({"x-forwarded-for": forwarded}, lambda: peer)) == address
