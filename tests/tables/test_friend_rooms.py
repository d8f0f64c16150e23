import asyncio

from tests.support.engine import User, refused
from tests.support.games import play_out
from tests.support.scenarios import guests, passing_bot
from tests.support.store_contents import stored_kinds


async def numbered_table(host, **fields):
    return (await host.CreateTable(private=True, room_number=True, **fields)).view


async def test_a_room_number_works_on_any_replica_only_while_a_seat_is_free(start_engine):
    one, two = await start_engine(), await start_engine()
    ann, bo, cy, di = await guests(one, 4)
    view = await numbered_table(ann, request_id="r")
    number = view.room_number
    assert (await numbered_table(ann.on(two), request_id="r")).room_number == number
    with refused("TABLE_NOT_FOUND"):
        await di.GetView(invite_code=number)
    await bo.on(two).JoinTable(invite_code=f"{number[:3]} {number[3:]}")
    for _ in range(2):
        await cy.JoinTable(invite_code=number, request_id="again")
    with refused("TABLE_NOT_FOUND", "free seat"):
        await di.JoinTable(invite_code=number)
    assert not (await di.GetView(invite_code=view.watch_code)).view.room_number
    assert not (await ann.CreateTable(private=True)).view.room_number
    with refused("INVALID_ARGUMENT", "private"):
        await ann.CreateTable(room_number=True)


async def test_wrong_numbers_are_limited_by_player_and_by_address_on_all_replicas_together(
    start_engine, store_url
):
    engine, other = [await start_engine(wrong_numbers_per_hour=2) for _ in range(2)]
    host, *guessers, late = await guests(engine, 7)
    view = await numbered_table(host)
    for guesser in guessers:
        burst = [guesser.on(one).JoinTable(invite_code="000000") for one in (engine, other) * 3]
        errors = await asyncio.gather(*burst, return_exceptions=True)
        assert sum("free seat" in str(error) for error in errors) == 2
    elsewhere = [User(engine, one.token, address="10.0.0.1") for one in (guessers[0], late)]
    for blocked in (late, elsewhere[0]):
        with refused("LIMIT_REACHED"):
            await blocked.JoinTable(invite_code=view.room_number)
    for _ in range(3):
        await elsewhere[1].JoinTable(invite_code=view.room_number)
    await guessers[0].JoinTable(invite_code=view.invite_code)
    await engine.advance(3600)
    assert "wrong-numbers" not in stored_kinds(engine, store_url)


async def test_a_long_code_is_not_read_as_a_room_number(engine):
    ann, bo = await guests(engine, 2)
    with refused("TABLE_NOT_FOUND"):
        await bo.JoinTable(invite_code=(await numbered_table(ann)).room_number + " " * 60)


async def test_only_the_host_removes_a_person_between_games_who_cannot_return(engine):
    ann, bo, cy = players = await guests(engine)
    view = await numbered_table(ann)
    table = {"table_id": view.table.table_id}
    for friend in (bo, cy):
        await friend.JoinTable(invite_code=view.room_number)
    with refused("GAME_IN_PROGRESS"):
        await ann.RemovePlayer(**table, player_id=cy.player_id)
    await play_out(engine, view.table.table_id, players, passing_bot)
    with refused("NOT_PERMITTED", "host"):
        await bo.RemovePlayer(**table, player_id=cy.player_id)
    after = (await ann.RemovePlayer(**table, player_id=cy.player_id)).view
    assert not after.table.seats[2].HasField("occupant")
    assert not (await cy.ListMyTables()).tables
    for code in (view.room_number, view.invite_code):
        with refused("NOT_PERMITTED", "removed"):
            await cy.JoinTable(invite_code=code)
