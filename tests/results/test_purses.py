import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from landlord.errors import RefusedError
from landlord.rules import Cap, Outcome, Payment
from landlord.rules.score import within_purses
from landlord.v1 import admin_pb2, record_pb2, records, table_pb2
from tests.support.crashes import crash_points, crashing
from tests.support.engine import refused
from tests.support.games import play_out
from tests.support.scenarios import NOVICE, account, guests, passing_bot, read_feed, start_match
from tests.support.stores import on_both_stores


def won(amounts):
    payments = tuple(Payment(seat, (), 1, amount) for seat, amount in enumerate(amounts, 1))
    return Outcome(0, True, False, payments, (sum(amounts), *(-amount for amount in amounts)))


def staked(*players):
    seats = [admin_pb2.SeatAssignment(player_id=one.player_id, purse=100) for one in players]
    return seats + [NOVICE] * (3 - len(seats))


@pytest.mark.parametrize(
    ("purses", "paid", "caps"),
    [
        ((10_000, 300, 10_000), (300, 800), ([Cap(1, 300, 400)], [])),
        ((600, 10_000, 10_000), (200, 400), ([Cap(0, 600, 400)], [Cap(0, 600, 800)])),
        ((100, 300, 10_000), (27, 72), ([Cap(1, 300, 400), Cap(0, 100, 300)], [Cap(0, 100, 800)])),
        ((0, 0, 800), (400, 800), ([], [])),
    ],
)
def test_purses_cap_each_peasant_and_then_share_out_the_landlords(purses, paid, caps):
    outcome = within_purses(won((400, 800)), purses)

    assert outcome.scores == (sum(paid), -paid[0], -paid[1])
    assert tuple(list(payment.caps) for payment in outcome.payments) == caps


@given(st.tuples(*[st.integers(1, 10**6)] * 2), st.tuples(*[st.integers(1, 10**6)] * 3))
def test_nobody_wins_or_loses_more_than_their_purse(amounts, purses):
    scores = within_purses(won(amounts), purses).scores

    assert sum(scores) == 0
    assert all(abs(score) <= purse for score, purse in zip(scores, purses, strict=True))


async def test_an_empty_purse_ends_a_series_and_every_report_agrees(start_engine):
    engine, other = await start_engine(), await start_engine()
    players = await guests(engine)
    table_id = await start_match(engine, players, (50, 50, 50), games=9, rules={"base_stake": 100})

    # A landlord who wins twice takes all, whereas turns at winning could last all nine games.
    def only_seat_0_calls(view):
        return passing_bot(view) if view.seat == 0 else view.timeout_move()

    for _ in range(2):
        view = await play_out(engine, table_id, players, only_seat_0_calls)
        await engine.advance(10)

    results, _ = await read_feed(engine)
    assert [place.purse for place in results[0].seats] == [100, 25, 25]
    assert view.table.series.ending == table_pb2.SERIES_ENDING_PURSE_EMPTY
    left = [place.purse for place in view.table.seats]
    assert left == [150, 0, 0]
    assert left == [place.purse for place in results[-1].seats]
    elsewhere = (await players[0].on(other).GetView(table_id=table_id)).view
    assert elsewhere.game.outcome == view.game.outcome == results[-1].outcome
    for form in (record_pb2.RECORD_FORMAT_TEXT, record_pb2.RECORD_FORMAT_JSON):
        saved = await players[0].GetRecord(game_id=view.game_id, format=form)
        assert saved.record.outcome == view.game.outcome
        replayed = records.replay(records.read_record(saved.content.encode()))[-1]
        assert replayed.outcome.scores == tuple(view.game.outcome.scores)
        assert all(payment.caps for payment in replayed.outcome.payments)


async def test_a_purse_is_in_one_match_until_that_table_closes(engine):
    ann, bo, cy = await guests(engine)
    first = await engine.operator.CreateMatch(match_id="first", seats=staked(ann))

    with refused("PURSE_IN_USE", "seat 2"):
        await engine.operator.CreateMatch(match_id="second", seats=staked(bo, cy, ann))
    assert await engine.operator.CreateMatch(match_id="first", seats=staked(ann)) == first
    await start_match(engine, [ann])
    await engine.operator.CreateMatch(match_id="second", seats=staked(bo, cy))
    await engine.operator.VoidTable(match_id="first")
    await engine.operator.CreateMatch(match_id="third", seats=staked(ann))


@on_both_stores
async def test_of_matches_that_race_for_the_same_purses_exactly_one_opens(start_engine):
    replicas = [await start_engine() for _ in range(3)]
    for _ in range(5):
        players = await guests(replicas[0])
        calls = [
            replica.operator.CreateMatch(seats=staked(*players[turn:], *players[:turn]))
            for turn, replica in enumerate(replicas)
        ]
        answers = await asyncio.gather(*calls, return_exceptions=True)
        await replicas[0].advance(3)

        (made,) = [answer for answer in answers if not isinstance(answer, RefusedError)]
        assert [t.table_id for t in (await players[0].ListMyTables()).tables] == [made.table_id]


@on_both_stores
async def test_a_crash_neither_doubles_a_purse_nor_leaves_it_taken(engine):
    for crash in crash_points():
        players = await guests(engine, 2)
        with crashing(engine, crash):
            await engine.operator.CreateMatch(seats=staked(*players))
        await asyncio.gather(
            engine.operator.CreateMatch(seats=staked(*players)), return_exceptions=True
        )
        for _ in range(2):
            await engine.advance(3)

        (table,) = (await players[0].ListMyTables()).tables
        await engine.operator.VoidTable(table_id=table.table_id)
        await engine.operator.CreateMatch(seats=staked(*players))


@pytest.mark.parametrize("games", [0, 3])
async def test_the_next_purse_is_accepted_only_with_the_last_result_in_the_feed(engine, games):
    ann = await engine.sign_in()
    await engine.operator.CreateMatch(match_id="first", seats=staked(ann), games=games)
    await engine.operator.VoidTable(match_id="first")
    assert not (await engine.operator.ListResults()).results

    await engine.operator.CreateMatch(match_id="second", seats=staked(ann))
    page = await engine.operator.ListResults()
    assert [result.match_id for result in page.results] == ["first"]
    assert [series.match_id for series in page.series] == ["first"] * bool(games)


@on_both_stores
async def test_a_table_is_not_deleted_before_its_result_is_in_the_feed(engine):
    made = await engine.operator.CreateMatch(seats=staked(await engine.sign_in()))
    await engine.operator.VoidTable(table_id=made.table_id)
    # After a long outage both are due, and the table's timer may come first.
    engine.clock.now += 3_600_000
    await engine.runtime.timers._handlers["table"](made.table_id)

    assert await engine.tables.find(made.table_id) is None
    assert len((await engine.operator.ListResults()).results) == 1


@on_both_stores
async def test_a_user_who_is_deleted_and_comes_back_still_has_one_purse(engine):
    ann, bo = await account(engine, "ann"), await account(engine, "bo")
    first = await start_match(engine, [ann, bo], (100, 100, None))
    await engine.operator.DeletePlayer(user_id="ann")
    again = await account(engine, "ann")
    by_user_id = [admin_pb2.SeatAssignment(user_id="ann", purse=100), NOVICE, NOVICE]
    for seats in (by_user_id, staked(again)):
        with refused("PURSE_IN_USE", first):
            await engine.operator.CreateMatch(seats=seats)

    await play_out(engine, first, [bo], passing_bot)
    await engine.operator.CreateMatch(seats=by_user_id)
    (result,), _ = await read_feed(engine)
    assert result.seats[0].user_id == "ann"
