import asyncio
import logging
from contextlib import aclosing

from landlord.rules import Choice
from landlord.v1 import game_pb2
from tests.support.engine import refused
from tests.support.games import fill_table, make_moves, on_turn, play_out, view_of
from tests.support.scenarios import account, passing_bot, start_match
from tests.support.store_contents import stored_bytes
from tests.support.stores import on_both_stores


async def noted(engine):
    """Lets the table hear of the streams that have just begun or ended."""
    tasks = engine.runtime.background._tasks
    await asyncio.gather(*(task for task in tasks if task.get_coro().__name__ == "_try"))


async def test_an_operator_follows_a_user_to_a_live_table_and_sees_no_hand(engine):
    ann = await account(engine, "ann", name="Ann")
    table_id = await start_match(engine, [ann], private=True, match_id="m", games=2)

    found = await engine.operator.LookUpPlayer(user_id="ann")
    assert (found.player.name, [table.table_id for table in found.tables]) == ("Ann", [table_id])
    assert (await engine.operator.LookUpPlayer(player_id=ann.player_id)).user_id == "ann"
    assert (await engine.operator.GetPlayer(player_id=ann.player_id)).player == found.player
    seen = await view_of(engine.operator, table_id)
    assert seen == await view_of(await engine.sign_in(), "", invite_code=seen.watch_code)
    assert not (seen.game.hand or seen.invite_code)
    with refused("RECORD_NOT_FOUND"):
        await engine.operator.GetRecord(game_id=seen.game_id)


async def test_the_admin_key_is_told_that_it_is_not_a_player(engine):
    for call in engine.operator.GetPlayer, engine.operator.ListGames:
        with refused("INVALID_ARGUMENT", "the admin key is not a player"):
            await call()


async def test_a_match_and_its_private_records_are_found_after_the_table_has_gone(engine):
    ann, bo = await account(engine, "ann", name="Ann"), await engine.sign_in()
    table_id = await start_match(engine, [ann], private=True, match_id="m", games=2)
    for _ in range(2):
        await play_out(engine, table_id, [ann], passing_bot)
        await engine.advance(10)
    await engine.advance(3600)

    match = await engine.operator.LookUpMatch(match_id="m")
    game_ids = [result.game_id for result in match.results]
    assert not match.HasField("table")
    assert game_ids == [line.game_id for line in match.series.series.sheet]
    listed = await engine.operator.ListGames(player_id=ann.player_id)
    assert [game.game_id for game in listed.games] == game_ids[::-1]
    record = (await engine.operator.GetRecord(game_id=game_ids[0])).record
    assert (record.match_id, record.user_ids) == ("m", ["ann", "", ""])
    own = (await ann.GetRecord(game_id=game_ids[0])).record
    assert not (own.match_id or own.user_ids)
    with refused("NOT_PERMITTED"):
        await bo.ListGames(player_id=ann.player_id)
    with refused("TOKEN_INVALID"):
        await ann.LookUpMatch(match_id="m")


async def test_a_record_shows_that_the_clock_moved_while_a_seat_was_cut_off(start_engine):
    one, two = await start_engine(), await start_engine()
    table_id, players = await fill_table(one)
    player, view = await on_turn(table_id, players)
    for seconds in (1, 2):
        await one.advance(seconds)
        async with aclosing(player.Watch(table_id=table_id)) as stream:
            await anext(stream)
            await noted(one)
            await one.advance(seconds)
            if seconds == 2:
                # It is back on another replica before this one notices that it went.
                await anext(later := player.on(two).Watch(table_id=table_id))
                await noted(two)
        await noted(one)
    await one.advance(14)
    await one.advance(1.5)
    await make_moves(table_id, players, Choice.CALL)
    await one.operator.VoidTable(table_id=table_id)
    await later.aclose()

    record = (await player.GetRecord(game_id=view.game_id)).record
    assert record.actors == [game_pb2.ACTOR_TIMEOUT, game_pb2.ACTOR_PLAYER]
    assert record.step_seconds == [20, 21.5]
    assert [
        (event.seat, event.time.seconds - record.start_time.seconds, event.connected)
        for event in record.connections
    ] == [(view.seat, 1, True), (view.seat, 2, False), (view.seat, 4, True), (view.seat, 6, True)]


async def test_every_change_is_logged_without_a_name_or_a_token(engine, caplog):
    caplog.set_level(logging.INFO, "landlord.admin")
    ann = await account(engine, "ann", name="Zebedee", request_id="secret")
    await start_match(engine, [ann], match_id="m")
    await engine.operator.LookUpMatch(match_id="m")
    await engine.operator.VoidTable(match_id="m")
    await engine.operator.BanPlayer(user_id="ann", ban={"reason": "why"})
    await engine.operator.UpdateAccount(user_id="ann", data="Zebedee")
    await engine.operator.AddCoins(user_id="ann", amount=1, transfer_id="t")
    await engine.operator.SetRoom(room={"room_id": "r"})
    await engine.operator.DeleteRoom(room_id="r")
    for call in ("UnbanPlayer", "RevokeTokens", "DeletePlayer"):
        await getattr(engine.operator, call)(user_id="ann")
    with refused("NOT_FOUND"):
        await engine.operator.VoidTable(match_id="other")

    lines = [line for line in caplog.records if line.name == "landlord.admin"]
    methods = [one.descriptor for one in engine.services.dispatcher.methods]
    changes = {
        one.name
        for one in methods
        if one.containing_service.name == "AdminService"
        and {"request_id", "transfer_id"} & {*one.input_type.fields_by_name}
    }
    assert {line.message for line in lines} == changes
    assert (lines[0].request, lines[0].address) == ({"user_id": "ann"}, "127.0.0.1")
    assert [line.result for line in lines] == ["OK"] * 11 + ["NOT_FOUND"]
    assert not any("Zebedee" in str(line.request) for line in lines)


@on_both_stores
async def test_a_deleted_players_name_leaves_the_logs_and_closed_tables(engine, store_url):
    zeb, bo = await account(engine, "u", name="Zebedee"), await engine.sign_in()
    closed = await start_match(engine, [zeb, bo], games=1)
    await play_out(engine, closed, [zeb, bo], passing_bot)
    await zeb.JoinTable(invite_code=(await bo.CreateTable()).view.invite_code)
    assert b"Zebedee" in stored_bytes(engine, store_url)

    await engine.operator.DeletePlayer(user_id="u")
    assert b"Zebedee" not in stored_bytes(engine, store_url)
