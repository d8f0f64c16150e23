"""A deleted name leaves the tables at which its player no longer sits."""

import pytest

from tests.support.crashes import crash_points, crashing
from tests.support.games import play_out
from tests.support.scenarios import account, passing_bot
from tests.support.store_contents import stored_bytes, stored_kinds
from tests.support.stores import on_both_stores
from tests.support.tournaments import NO_CLOCKS

NAME = "Zebedee"
INDEXES = {"former-tables", "former-players"}


async def joins(engine, zeb, **table):
    """Someone else's table, as its host last saw it before Zebedee came."""
    host = await engine.sign_in("Bo")
    view = (await host.CreateTable(**table)).view
    await zeb.JoinTable(invite_code=view.invite_code)
    return host, view


async def joins_and_leaves(engine, zeb):
    _, view = await joins(engine, zeb)
    await zeb.LeaveTable(table_id=view.table.table_id)


async def vanishes_and_loses_the_seat(engine, zeb):
    host, view = await joins(engine, zeb)
    for _ in range(4):
        await engine.advance(10)
        await host.GetView(table_id=view.table.table_id)


async def vanishes_and_a_bot_takes_the_seat(engine, zeb):
    host, view = await joins(engine, zeb, private=True, bots=[])
    for _ in range(2):
        await engine.advance(10)
        await host.GetView(table_id=view.table.table_id)
    await host.AddBot(table_id=view.table.table_id, level=1, seat=1)


async def makes_a_table_and_leaves(engine, zeb):
    await zeb.LeaveTable(table_id=(await zeb.CreateTable()).view.table.table_id)


async def waits_until_the_table_closes(engine, zeb):
    await zeb.CreateTable(private=True)
    await engine.advance(20)
    await engine.advance(3600)


async def plays_a_game_whose_record_expires(engine, zeb):
    host, view = await joins(engine, zeb, private=True, bots=[1], rules=NO_CLOCKS)
    await play_out(engine, view.table.table_id, [host, zeb], passing_bot)
    await zeb.LeaveTable(table_id=view.table.table_id)
    await engine.advance(10)


@on_both_stores
@pytest.mark.parametrize(
    "visit",
    [
        joins_and_leaves,
        vanishes_and_loses_the_seat,
        vanishes_and_a_bot_takes_the_seat,
        makes_a_table_and_leaves,
        waits_until_the_table_closes,
        plays_a_game_whose_record_expires,
    ],
)
async def test_a_deletion_takes_the_name_off_a_former_table(start_engine, store_url, visit):
    engine = await start_engine(record_retention=5)
    zeb = await account(engine, "u", name=NAME)
    await visit(engine, zeb)
    assert not await engine.tables.indexes.tables_of(zeb.player_id)
    await engine.operator.DeletePlayer(user_id="u")
    assert "table" in stored_kinds(engine, store_url)
    assert NAME.encode() not in stored_bytes(engine, store_url)


async def test_a_watcher_who_resumes_is_told_of_the_visit_without_the_name(engine):
    zeb = await account(engine, "u", name=NAME)
    host, view = await joins(engine, zeb)
    await zeb.LeaveTable(table_id=view.table.table_id)
    await engine.operator.DeletePlayer(user_id="u")
    stream = host.Watch(table_id=view.table.table_id, cursor=view.cursor)
    came, went = (event.seat_changed.state for event in (await anext(stream)).update.events)
    await stream.aclose()
    assert (came.occupant.player_id, came.occupant.name) == (zeb.player_id, "")
    assert not went.HasField("occupant")


@on_both_stores
async def test_a_crash_as_the_player_leaves_does_not_save_the_name(engine, store_url):
    for crash in crash_points():
        zeb = await account(engine, f"u{crash.writes}", name=NAME)
        _, view = await joins(engine, zeb)
        with crashing(engine, crash):
            await zeb.LeaveTable(table_id=view.table.table_id)
        await engine.operator.DeletePlayer(player_id=zeb.player_id)
        assert NAME.encode() not in stored_bytes(engine, store_url)


@on_both_stores
async def test_the_note_of_a_visit_goes_with_the_table(engine, store_url):
    await makes_a_table_and_leaves(engine, await account(engine, "u"))
    assert stored_kinds(engine, store_url) >= INDEXES
    await engine.advance(600)
    assert not stored_kinds(engine, store_url) & INDEXES
