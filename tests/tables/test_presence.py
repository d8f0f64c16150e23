"""Nobody is dealt in while absent, and nobody waits for long on someone who has gone."""

from contextlib import aclosing

from harness.waiting import eventually
from landlord.v1 import game_pb2, table_pb2
from tests.support.engine import refused
from tests.support.games import fill_table, play_out, view_of
from tests.support.stores import on_both_stores


async def seen(engine, table_id):
    """The table, without showing that anyone is there."""
    return (await engine.tables.find(table_id)).stored.table


async def hang_up(engine, player, table_id):
    async with aclosing(player.Watch(table_id=table_id)) as stream:
        seat = (await anext(stream)).update.view.seat
    repository = engine.tables.repository
    await eventually(
        lambda: repository._cache.get(table_id).table.seats[seat].disconnected, "the mark"
    )


async def wait_polling(engine, table_id, players, seconds):
    for _ in range(seconds // 5):
        await engine.advance(5)
        for player in players:
            await view_of(player, table_id)


async def ghost_and_two(engine, **table):
    ghost, bo, cy = [await engine.sign_in(name) for name in ("Ghost", "Bo", "Cy")]
    view = (await ghost.CreateTable(**table)).view
    await hang_up(engine, ghost, view.table.table_id)
    for player in (bo, cy):
        await player.JoinTable(invite_code=view.invite_code)
    return view, ghost, bo, cy


async def test_a_public_table_deals_to_no_ghost_and_frees_the_seat_after_30_seconds(engine):
    view, ghost, bo, cy = await ghost_and_two(engine)
    table_id, newcomer = view.table.table_id, await engine.sign_in()
    await wait_polling(engine, table_id, [bo, cy], 25)
    table = await seen(engine, table_id)
    assert (table.status, table.seats[0].away) == (table_pb2.TABLE_STATUS_WAITING, True)
    for call in (newcomer.JoinTable, bo.AddBot):
        with refused("TABLE_FULL"):
            await call(table_id=table_id)
    assert not (await newcomer.ListOpenTables()).tables
    await wait_polling(engine, table_id, [bo, cy], 5)
    assert not (await ghost.ListMyTables()).tables
    found = (await newcomer.FindTable()).view
    assert (found.table.table_id, found.seat, len(found.game.hand)) == (table_id, 0, 17)


async def test_a_private_table_keeps_the_seat_and_deals_when_its_player_is_back(engine):
    view, ghost, bo, cy = await ghost_and_two(engine, private=True)
    await wait_polling(engine, view.table.table_id, [bo, cy], 300)
    with refused("TABLE_FULL"):
        await (await engine.sign_in()).JoinTable(invite_code=view.invite_code)
    back = await view_of(ghost, view.table.table_id)
    assert (back.table.seats[0].away, len(back.game.hand)) == (False, 17)


async def test_the_others_at_a_private_table_can_give_a_kept_seat_to_a_bot(engine):
    view, _, bo, _ = await ghost_and_two(engine, private=True)
    table = (await bo.AddBot(table_id=view.table.table_id)).view.table
    assert table.seats[0].occupant.house_level
    assert table.status == table_pb2.TABLE_STATUS_PLAYING


async def test_a_client_that_polls_or_streams_is_present_and_one_that_stops_is_not(engine):
    poller, streamer = await engine.sign_in(), await engine.sign_in()
    table_id = (await poller.CreateTable()).view.table.table_id
    await streamer.JoinTable(table_id=table_id)
    async with aclosing(streamer.Watch(table_id=table_id)) as stream:
        await anext(stream)
        await wait_polling(engine, table_id, [poller], 120)
        assert not any(seat.away for seat in (await seen(engine, table_id)).seats)
        await engine.advance(15)
        # The two minutes in which everyone was there sent nothing.
        (event,) = (await anext(stream)).update.events
        assert (event.seat_changed.seat, event.seat_changed.state.away) == (0, True)


@on_both_stores
async def test_a_stream_on_another_replica_keeps_the_seat_when_an_old_one_dies(start_engine):
    one, two = await start_engine(), await start_engine()
    ann = await one.sign_in()
    table_id = (await ann.CreateTable()).view.table.table_id
    async with aclosing(ann.on(two).Watch(table_id=table_id)) as stream:
        await anext(stream)
        async with aclosing(ann.Watch(table_id=table_id)) as old:
            await anext(old)
        one.clock.now += 20_000
        marks = []
        while marks[-1:] != [False]:
            marks += [e.seat_changed.state.away for e in (await anext(stream)).update.events]
        assert marks == [True, False]


async def test_one_who_vanishes_between_games_does_not_block_the_rematch(engine):
    table_id, (ann, bo, _) = await fill_table(engine)
    await play_out(engine, table_id, [ann, bo, _])
    for player in (ann, bo):
        await player.PlayAgain(table_id=table_id)
    await wait_polling(engine, table_id, [ann, bo], 30)
    view = (await ann.AddBot(table_id=table_id)).view
    assert (view.ending, view.game.phase) == (0, game_pb2.PHASE_BIDDING)


async def test_an_outage_frees_nobodys_seat(engine):
    ann = await engine.sign_in()
    table_id = (await ann.CreateTable()).view.table.table_id
    await engine.outage(600)
    assert not (await seen(engine, table_id)).seats[0].away
    await engine.advance(30)
    assert (await seen(engine, table_id)).status == table_pb2.TABLE_STATUS_CLOSED
