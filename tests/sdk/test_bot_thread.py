import asyncio
import sys
import threading

import pytest

from landlord.rules import Choice, Rules, View
from landlord.v1 import game_pb2
from tests.sdk.network import first_move, play_out, seat_three


@pytest.mark.parametrize(
    ("bot", "logged"),
    [
        (lambda view: 1 / 0, "ZeroDivisionError"),
        (lambda view: sys.exit(), "SystemExit"),
        (lambda view: None, "not a move"),
        (lambda view: Choice.BID_3, "The bot chose <Choice.BID_3"),
        (lambda view: "nonsense", "The bot chose 'nonsense'"),
    ],
)
async def test_a_faulty_bot_makes_the_timeout_move_and_the_game_ends(
    connect, target, caplog, bot, logged
):
    faulty, *others = await seat_three(connect, target)
    view, _ = await asyncio.gather(faulty.play_game(bot), play_out(others))
    assert view.ending == game_pb2.ENDING_PLAYED_OUT
    assert logged in caplog.text


async def test_a_bot_that_hangs_holds_up_nobody_and_is_not_run_twice(connect, target, caplog):
    release, calls = threading.Event(), []

    def hanging(view):
        calls.append(view)
        release.wait()

    quick = Rules(bid_time=0.1, double_time=0.1, play_time=0.1)
    stuck, *others = await seat_three(connect, target, quick)
    try:
        view, _ = await asyncio.gather(stuck.play_game(hanging), play_out(others))
    finally:
        release.set()
    assert view.ending == game_pb2.ENDING_PLAYED_OUT
    assert [type(call) for call in calls] == [View]
    assert "ran out of time" in caplog.text


async def test_a_bot_takes_its_seat_back_from_the_house(serve, connect):
    engine = await serve(house_delay=1)
    client = await connect(engine.target)
    table = await client.create_table()
    others = [await (await connect(engine.target)).join_table(table_id=table.id) for _ in "ab"]
    await table.leave()
    returned = await client.watch_table(table_id=table.id)
    assert returned.view.table.seats[0].away
    view, *_ = await play_out([returned, *others], first_move)
    assert set((await client.record(view.game_id)).actors) == {game_pb2.ACTOR_PLAYER}
