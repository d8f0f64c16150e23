import asyncio

import grpc
import pytest

from harness.waiting import PATIENCE
from landlord.rules import Choice, Rules
from landlord.v1 import game_pb2, table_pb2
from landlord_clients.sdk import LandlordError
from tests.sdk.network import first_move, play_out, seat_three, until
from tests.support.store_contents import save_redis_keys
from tests.support.stores import on_redis


async def first_to_move(tables):
    for table in tables:
        await until(table, lambda view: view.game.to_act)
    return next(table for table in tables if table.view.my_turn)


@pytest.mark.parametrize("unary", [False, True])
async def test_three_bots_play_two_games_with_their_nonces_and_check_each_deal(
    connect, target, unary
):
    tables = await seat_three(connect, target, unary=unary)
    nonces = set()
    for _ in range(2):
        views = await play_out(tables)
        assert {view.ending for view in views} == {game_pb2.ENDING_PLAYED_OUT}
        assert all(table.deal_checked for table in tables)
        nonces.update(views[0].proof.nonces)
    assert views[0].table.games_played == 2
    assert [len(nonce) for nonce in nonces] == [16] * 6


@on_redis
async def test_a_game_whose_ending_the_store_lost_is_played_again_under_its_id(
    connect, target, store_url
):
    tables = await seat_three(connect, target)
    await first_to_move(tables)
    roll_back = save_redis_keys(store_url)
    ended, *_ = await play_out(tables)

    roll_back()
    await tables[0].emote("hello")  # Any commit makes the engine resync its streams.
    views = await asyncio.wait_for(play_out(tables), PATIENCE)
    assert [view.game_id for view in views] == [ended.game_id] * 3
    assert [view.table.games_played for view in views] == [1] * 3
    assert all(view.cursor != ended.cursor for view in views)


@pytest.mark.parametrize("unary", [False, True])
async def test_a_refused_move_says_why_and_the_turn_goes_on(connect, target, unary):
    table = await first_to_move(await seat_three(connect, target, unary=unary))
    with pytest.raises(LandlordError) as refused:
        await table.move(Choice.ROB)
    assert refused.value.reason == "BID_NOT_ALLOWED"
    assert refused.value.code is grpc.StatusCode.FAILED_PRECONDITION
    assert "call" in str(refused.value)
    assert (await table.move(" Call ")).step_number == 1


async def test_a_move_answers_the_turn_that_was_read_and_never_a_later_one(serve, connect):
    engine = await serve()
    table = await first_to_move(await seat_three(connect, engine.target))
    for _ in range(3):
        await engine.advance(15)
    with pytest.raises(LandlordError) as refused:
        await table.move(Choice.CALL)
    assert refused.value.reason == "STALE_TURN"


async def test_an_update_from_before_a_move_does_not_ask_for_it_again(connect, target):
    table = await first_to_move(await seat_three(connect, target))
    turn = table.view.turn
    await table.emote("hello")
    await table.move(Choice.CALL)
    async for update in table:
        assert not update.view.my_turn
        if update.view.turn > turn:
            break


async def test_a_spectator_sees_every_event_and_no_hand_until_the_table_closes(connect, target):
    host = await (await connect(target)).create_table(private=True, bots=["novice"])
    spectator = await (await connect(target)).watch_table(host.view.invite_code)
    first = spectator.view.sequence + 1
    await host.add_bot("skilled")
    await host.play_game(first_move)
    await host.leave()
    updates = [update async for update in spectator]
    sequences = [event.sequence for update in updates for event in update.events]
    assert sequences == list(range(first, spectator.view.sequence + 1))
    assert spectator.view.table.status == table_pb2.TABLE_STATUS_CLOSED
    assert not any(update.view.game.hand for update in updates)
    with pytest.raises(LandlordError, match="spectator"):
        await spectator.play_game(first_move)


async def test_a_player_returns_to_their_seat_with_a_token(connect, target):
    ann = await connect(target, name="Ann")
    table = await ann.create_table(bots=["novice", "novice"])
    hand = (await until(table, lambda view: view.my_turn)).game.hand
    await ann.close()

    again = await connect(target, token=ann.token, legal_plays=True, unseen=True)
    (mine,) = await again.my_tables()
    table = await again.join_table(table_id=mine.table_id)
    assert (again.player.name, table.view.game.hand) == ("Ann", hand)
    assert len(table.view.game.unseen) == 54 - len(hand)
    await table.move((await table.hint())[0].move)
    await table.set_autoplay(True)
    view = await until(table, lambda view: view.ending)
    assert game_pb2.ACTOR_PLAYER in (await again.record(view.game_id)).actors


async def test_finding_a_table_prefers_people_and_heeds_the_rules(connect, target):
    points = Rules(bidding="points")
    await (await connect(target, bot=True)).create_table(bots=["novice"])
    persons = await (await connect(target)).find_table(points)
    assert len(await (await connect(target)).open_tables()) == 2
    assert (await (await connect(target, bot=True)).find_table()).id == persons.id


async def test_a_long_list_is_read_page_by_page(connect, target, monkeypatch):
    monkeypatch.setattr("landlord_clients.sdk._base_client._PAGE_SIZE", 2)
    client = await connect(target)
    made = {(await client.create_table()).id for _ in range(5)}
    assert {table.table_id for table in await client.open_tables()} == made
    assert len(await client.open_tables(3)) == 3


async def test_more_streams_than_a_connection_carries_all_open(serve, connect):
    client = await connect((await serve(streams_per_player=200)).target)
    table = await client.create_table()
    watchers = [await client.watch_table(table_id=table.id) for _ in range(100)]
    await asyncio.gather(*map(anext, watchers))
    assert len(client._connection._replicas[0]._channels) == 2


async def test_bad_arguments_are_named_before_anything_is_sent(connect, target):
    client = await connect(target)
    with pytest.raises(ValueError, match="no bot level 'genius': choose novice, skilled"):
        await client.create_table(bots=["genius"])
    with pytest.raises(TypeError, match="a GetViewResponse answers a GetViewRequest"):
        await client.call(table_pb2.CreateTableRequest(), table_pb2.GetViewResponse)
    assert await client.my_tables() == []
