import asyncio
from contextlib import aclosing

from landlord.errors import RefusedError
from landlord.rules import Choice, Rules
from landlord.store import StoreError
from landlord.v1 import bot_pb2, convert, errors_pb2, game_pb2, table_pb2
from tests.support.engine import refused
from tests.support.games import fill_table, make_move, make_moves, on_turn, play_out, view_of
from tests.support.stores import on_both_stores

NO_CLOCKS = convert.rules_to_proto(Rules(bid_time=None, double_time=None, play_time=None))
TWO_BOTS = [bot_pb2.BOT_LEVEL_SKILLED] * 2


def choices(view):
    return [convert.step_from_proto(step).move for step in view.game.history]


@on_both_stores
async def test_a_timeout_fires_once_at_its_deadline_whichever_replicas_look(start_engine):
    one, two = await start_engine(), await start_engine()
    table_id, players = await fill_table(one)
    player, view = await on_turn(table_id, players)
    assert view.deadline.ToMilliseconds() - view.view_time.ToMilliseconds() == 15_000
    await one.advance(14.999)
    assert choices(await view_of(player, table_id)) == []
    one.clock.now += 1
    await asyncio.gather(one.settle(), two.settle())
    assert choices(await view_of(player, table_id)) == [Choice.DECLINE]
    with refused("STALE_TURN"):
        await make_move(player, view, Choice.CALL)


async def test_the_peasants_share_one_time_limit_for_doubling(engine):
    table_id, players = await fill_table(engine)
    await make_moves(table_id, players, Choice.CALL, Choice.DECLINE, Choice.DECLINE, Choice.DOUBLE)
    await engine.advance(6)
    await make_moves(table_id, players, Choice.DOUBLE)
    await engine.advance(4)
    view = await view_of(players[0], table_id)
    assert choices(view)[-2:] == [Choice.DOUBLE, Choice.NO_DOUBLE]
    assert view.game.phase == game_pb2.PHASE_PLAYING


async def test_after_two_timeouts_in_a_row_the_house_plays_until_the_player_returns(engine):
    table_id, players = await fill_table(engine)
    seat = (await make_moves(table_id, players, Choice.CALL)).seat
    await make_moves(table_id, players, Choice.DECLINE, Choice.DECLINE)
    await engine.advance(10)
    view = await make_moves(table_id, players, Choice.NO_DOUBLE, Choice.NO_DOUBLE)
    assert not view.table.seats[seat].away
    await engine.advance(30)
    view = await view_of(players[seat], table_id)
    assert view.table.seats[seat].away
    assert len(view.game.history[-1].play.cards) == 1
    view = await make_moves(table_id, players, Choice.PASS, Choice.PASS)
    await engine.settle()
    assert len((await view_of(players[seat], table_id)).game.history) > len(view.game.history)
    back = await players[seat].SetAutoplay(table_id=table_id, enabled=False)
    assert not back.view.table.seats[seat].away


async def test_a_table_of_absent_players_voids_a_deal_that_nobody_called(engine):
    table_id, players = await fill_table(engine)
    for _ in range(6):
        await engine.advance(15)
    view = await view_of(players[0], table_id)
    assert view.table.status == table_pb2.TABLE_STATUS_CLOSED
    assert (view.ending, view.game.redeals) == (game_pb2.ENDING_NOBODY_CALLED, 1)
    record = (await players[0].GetRecord(game_id=view.game_id)).record
    assert (record.actors, record.proof.redeals) == ([game_pb2.ACTOR_TIMEOUT] * 6, 1)


async def test_a_table_of_absent_players_finishes_the_game_in_hand_and_closes(engine):
    table_id, players = await fill_table(engine)
    await make_moves(table_id, players, Choice.CALL)
    for player in players:
        await player.LeaveTable(table_id=table_id)
    await engine.settle()
    view = await view_of(players[0], table_id)
    assert view.table.status == table_pb2.TABLE_STATUS_CLOSED
    assert view.ending == game_pb2.ENDING_PLAYED_OUT


async def test_an_outage_gives_the_thinking_time_back(engine):
    table_id, players = await fill_table(engine)
    await engine.outage(60)
    view = await view_of(players[0], table_id)
    assert (choices(view), view.deadline.ToMilliseconds()) == ([], engine.clock.now + 15_000)
    await engine.advance(15)
    assert choices(await view_of(players[0], table_id)) == [Choice.DECLINE]


async def test_an_outage_that_ends_just_before_the_deadline_gives_the_time_back_too(engine):
    table_id, players = await fill_table(engine)
    await engine.outage(14)
    await engine.advance(1)
    assert choices(await view_of(players[0], table_id)) == []


async def test_a_clock_that_was_once_ahead_excuses_no_later_timeout(engine):
    await engine.outage(3600)
    engine.clock.now -= 3_600_000
    await engine.settle()
    table_id, players = await fill_table(engine)
    await engine.advance(15)
    assert choices(await view_of(players[0], table_id)) == [Choice.DECLINE]


@on_both_stores
async def test_another_replica_makes_the_house_move_of_one_that_died(start_engine):
    dying, survivor = await start_engine(house_delay=3), await start_engine()
    table_id, players = await fill_table(dying)
    player, _ = await on_turn(table_id, players)
    await player.SetAutoplay(table_id=table_id, enabled=True)
    await dying.close()
    await survivor.advance(2.9)
    assert choices(await view_of(player.on(survivor), table_id)) == []
    await survivor.advance(1.1)
    assert len(choices(await view_of(player.on(survivor), table_id))) == 1


async def test_games_go_on_when_the_bot_service_is_down_or_wrong(start_engine):
    answers = []

    async def unreliable(request):
        answers.append(request)
        if len(answers) % 2:
            raise RefusedError(errors_pb2.ERROR_REASON_BOTS_UNAVAILABLE, "down")
        return bot_pb2.RankMovesResponse(suggestions=[{"move": {"text": "34"}}])

    engine = await start_engine(unreliable)
    ann = await engine.sign_in()
    table_id = (await ann.CreateTable(bots=TWO_BOTS)).view.table.table_id
    async with aclosing(ann.Watch(table_id=table_id)) as stream:
        await anext(stream)
        view = await play_out(engine, table_id, [ann])
        events = (await anext(stream)).update.events
    assert view.game.HasField("outcome")
    assert game_pb2.ACTOR_TIMEOUT not in {event.moved.actor for event in events}
    assert game_pb2.ACTOR_TIMEOUT in (await ann.GetRecord(game_id=view.game_id)).record.actors
    assert len(answers) == sum(step.seat != 0 for step in view.game.history)


async def test_a_store_that_fails_for_a_moment_costs_nobody_a_turn(start_engine, monkeypatch):
    one, two = await start_engine(), await start_engine()
    table_id, players = await fill_table(one)
    await one.advance(14.9)
    player, view = await on_turn(table_id, players)

    async def fail(_):
        raise StoreError("the connection broke")

    with monkeypatch.context() as patch, refused("STORE_UNAVAILABLE"):
        patch.setattr(one.store, "commit", fail)
        await make_move(player, view, Choice.CALL)
    await one.advance(0.05)
    await two.advance(1)
    await make_move(player, view, Choice.CALL)


async def test_an_outage_in_the_last_two_seconds_of_a_turn_costs_nobody_the_turn(engine):
    table_id, players = await fill_table(engine)
    await engine.advance(13)
    await engine.outage(2)
    await engine.advance(1)
    assert choices(await make_moves(table_id, players, Choice.CALL)) == [Choice.CALL]


async def test_a_store_that_is_always_slow_does_not_stop_the_clocks(engine, monkeypatch):
    table_id, players = await fill_table(engine)
    commit = engine.store.commit

    async def slow(change):
        engine.clock.now += 1200
        return await commit(change)

    monkeypatch.setattr(engine.store, "commit", slow)
    engine.clock.now += 300
    for _ in range(30):
        await asyncio.gather(*await engine.runtime.timers.poll())
    assert choices(await view_of(players[0], table_id))[:1] == [Choice.DECLINE]


async def test_one_persons_game_without_a_clock_waits_as_long_as_their_account(start_engine):
    engine = await start_engine(table_retention=100, guest_retention=10_000)
    ann = await engine.sign_in()
    table_id = (
        await ann.CreateTable(private=True, rules=NO_CLOCKS, bots=TWO_BOTS)
    ).view.table.table_id
    await engine.settle()
    await engine.advance(9_000)
    assert (await engine.tables.find(table_id)).is_playing
    for _ in range(3):
        await engine.advance(12_000)
    with refused("TOKEN_INVALID"):
        await ann.GetPlayer()
    assert await engine.tables.find(table_id) is None


@on_both_stores
async def test_tables_and_then_records_expire(start_engine):
    engine = await start_engine(table_retention=100, record_retention=1000)
    table_id, players = await fill_table(engine, private=True, rules=NO_CLOCKS)
    await engine.advance(99)
    view = await make_moves(table_id, players, Choice.CALL)
    # The last change is that all are marked as disconnected.
    await engine.advance(15)
    await engine.advance(99)
    assert not (await engine.tables.find(table_id)).is_closed
    await engine.advance(1)
    assert (await view_of(players[0], table_id)).ending == game_pb2.ENDING_ABANDONED
    await engine.advance(50)
    await players[0].LeaveTable(table_id=table_id)
    await engine.advance(50)
    with refused("TABLE_NOT_FOUND"):
        await view_of(players[0], table_id)
    assert len((await players[0].GetRecord(game_id=view.game_id)).record.steps) == 1
    await engine.advance(900)
    with refused("RECORD_NOT_FOUND"):
        await players[0].GetRecord(game_id=view.game_id)
