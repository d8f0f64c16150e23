"""The limit on CPU time. The tests charge budgets by hand or fake the timer, and time nothing."""

import asyncio
import json
from contextlib import aclosing
from itertools import count

import pytest
from google.protobuf import json_format

from landlord import pacing
from landlord.errors import RefusedError
from landlord.rpc.gate.encoding import encode
from landlord.rules import Choice
from landlord.v1 import table_pb2
from tests.support.engine import User, refused
from tests.support.games import fill_table, make_move, on_turn
from tests.support.wild_lead import HAND, PLAYS, seat_wild_lead, wild_deals

LONG_LIST = {"hand": {"text": HAND}, "wild": "RANK_TWO"}
CARD = {"cards": {"text": "3"}}


@pytest.fixture
async def engine(start_engine, monkeypatch):
    """An engine with the default limits, which refuses a caller who is over budget at once."""
    monkeypatch.setattr(pacing, "MAX_WAIT_SECONDS", 0.01)
    return await start_engine(calls_per_second=100)


def make_steps_slow(monkeypatch):
    """Makes each step of a call seem to take 100 s."""
    monkeypatch.setattr(pacing, "thread_time", count(step=100).__next__)


async def test_a_caller_whose_calls_take_long_is_refused_and_nobody_else_is(engine, monkeypatch):
    ann, bo = await engine.sign_in(), await engine.sign_in()
    make_steps_slow(monkeypatch)
    await ann.ListMyTables()
    with refused("RATE_LIMITED", "10% of the server's time"):
        await ann.ListMyTables()
    await bo.ListMyTables()
    for _ in range(2):
        await engine.operator.ListResults()


async def test_an_address_pays_for_calls_without_a_token_but_its_players_do_not(
    engine, monkeypatch
):
    ann = await engine.sign_in()
    await ann.ListMyTables()
    make_steps_slow(monkeypatch)
    await engine.anyone.Classify(**CARD)
    for same_address in engine.anyone, User(engine, "not a token"):
        with refused("RATE_LIMITED"):
            await same_address.Classify(**CARD)
    await ann.Classify(**CARD)
    await engine.operator.Classify(**CARD)
    await engine.sign_in()
    await User(engine, address="192.0.2.1").Classify(**CARD)


async def test_sign_ins_and_accepted_moves_are_free(engine, monkeypatch):
    table_id, players = await fill_table(engine)
    _, view = await on_turn(table_id, players)
    make_steps_slow(monkeypatch)
    for _ in range(6):
        await engine.sign_in()
        view = (await make_move(players[view.game.to_act[0]], view, Choice.DECLINE)).view
    assert view.game.redeals == 2


async def test_a_caller_who_is_a_little_over_budget_is_only_delayed(engine, monkeypatch):
    monkeypatch.setattr(pacing, "MAX_WAIT_SECONDS", 60)
    ann = await engine.sign_in()
    budget = engine.services.dispatcher.gate.budgets.of(ann.player_id)
    budget.charge(0.05)
    await asyncio.gather(*(ann.ListMyTables() for _ in range(5)))
    assert budget.delay() < 0.1


async def test_a_call_waits_a_moment_for_the_one_before_it_but_not_after_it_has_ended(monkeypatch):
    monkeypatch.setattr(pacing, "_SECONDS_BETWEEN_STARTS", 100)
    monkeypatch.setattr(pacing, "MAX_WAIT_SECONDS", 0.01)
    budget = pacing.Budgets(0.1).of("ann")
    await budget.admit(0)
    with refused("RATE_LIMITED"):
        await budget.admit(0)
    await pacing.Meter(budget).run(asyncio.sleep(0))
    await budget.admit(0)


async def test_long_work_waits_in_the_middle_while_other_calls_are_answered(engine, monkeypatch):
    ann, bo = await engine.sign_in(), await engine.sign_in()
    await ann.ListMyTables()
    make_steps_slow(monkeypatch)
    listing = asyncio.ensure_future(ann.ListPlays(**LONG_LIST))
    await bo.ListMyTables()
    for _ in range(500):
        await asyncio.sleep(0)
    lock = engine.services.dispatcher.gate.budgets.of(ann.player_id).lock
    assert lock.locked() and not listing.done()
    listing.cancel()
    await asyncio.wait([listing])
    assert not lock.locked()


async def test_calls_that_were_admitted_together_still_start_within_the_budget(engine, monkeypatch):
    dispatcher, ann = engine.services.dispatcher, await engine.sign_in()
    [method] = [each for each in dispatcher.methods if each.path.endswith("/Classify")]
    await ann.ListMyTables()
    origins = [await dispatcher.admit(method, ann.origin) for _ in range(20)]
    make_steps_slow(monkeypatch)
    calls = (dispatcher.unary(method, method.request_type(**CARD), one) for one in origins)
    results = await asyncio.gather(*calls, return_exceptions=True)
    assert [type(result) for result in results] == [bytes] + [RefusedError] * 19


async def test_many_callers_long_work_runs_one_slice_in_each_pass_of_the_loop():
    budgets, slices = pacing.Budgets(1), []

    async def work():
        for _ in range(3):
            await pacing.pause()
            slices.append(passes)

    jobs = asyncio.gather(*(pacing.Meter(budgets.of(str(n))).run(work()) for n in range(10)))
    passes = 0
    while not jobs.done():
        await asyncio.sleep(0)
        passes += 1
    assert len(slices) == len(set(slices)) == 30


async def test_the_viewer_pays_for_a_wild_list_of_plays_and_the_committer_does_not(engine):
    with wild_deals():
        table_id, (ann, bo, _) = await seat_wild_lead(engine)
        watch = {"table_id": table_id, "options": {"legal_plays": True, "small_messages": True}}
        async with aclosing(ann.Watch(**watch)) as stream:
            await anext(stream)
            engine.services.dispatcher.gate.budgets.of(ann.player_id).charge(100)
            waiting = asyncio.ensure_future(anext(stream))
            await bo.SendEmote(table_id=table_id, emote="EMOTE_HELLO")
            assert not (await asyncio.wait([waiting], timeout=0.05))[0]
            waiting.cancel()
            await asyncio.wait([waiting])


async def test_a_large_answer_is_encoded_in_many_steps_to_the_usual_json():
    view = {"game": {"legal_plays": PLAYS, "cards_left": [20, 17, 17]}, "turn": 7, "cursor": "地"}
    events = [{"sequence": 1}, {"dealt": {"game_id": "[]" * 9000}}]
    message = table_pb2.WatchResponse(update={"view": view, "events": events})
    encoding, steps = asyncio.ensure_future(encode(message, as_json=True)), 0
    while not encoding.done():
        await asyncio.sleep(0)
        steps += 1
    assert json.loads(encoding.result()) == json_format.MessageToDict(message)
    assert steps > 30
