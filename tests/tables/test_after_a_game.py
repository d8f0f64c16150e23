from tests.support.engine import User, refused
from tests.support.games import fill_table, play_out, view_of
from tests.support.scenarios import passing_bot
from tests.support.stores import on_both_stores

BOTS = ["BOT_LEVEL_NOVICE"] * 2


async def private_game(engine):
    ann = await engine.sign_in("Ann")
    table_id = (await ann.CreateTable(private=True, bots=BOTS)).view.table.table_id
    return ann, await play_out(engine, table_id, [ann], passing_bot)


async def test_a_shared_game_opens_without_a_token_and_its_code_opens_nothing_else(engine):
    ann, view = await private_game(engine)
    bob, nobody = await engine.sign_in(), User(engine, "", "")
    with refused("RECORD_NOT_FOUND"):
        await nobody.GetSharedRecord(share_code=view.game_id.replace(".", "") + "0" * 16)
    code = (await ann.ShareGame(game_id=view.game_id)).share_code
    assert (await ann.ShareGame(game_id=view.game_id)).share_code == code

    shared = await nobody.GetSharedRecord(share_code=code, format="RECORD_FORMAT_TEXT")
    assert shared.record == (await ann.GetRecord(game_id=view.game_id)).record
    assert "Ann" in shared.content
    for secret in (view.invite_code, view.watch_code[-12:]):
        assert secret not in f"{code.upper()} {shared}"
    for wrong in (" ", "牌", code[:-2], code[:-2] + "01"[code[-2] == "0"], code[:-1] + "3"):
        with refused("RECORD_NOT_FOUND"):
            await nobody.GetSharedRecord(share_code=wrong)
    for call in (bob.JoinTable, bob.GetView):
        with refused("TABLE_NOT_FOUND"):
            await call(invite_code=code)


async def test_only_its_players_share_a_game_and_each_from_their_own_seat(engine):
    table_id, players = await fill_table(engine)
    view = await play_out(engine, table_id, players, passing_bot)
    with refused("NOT_PERMITTED", detail="NOT_YOUR_GAME"):
        await (await engine.sign_in()).ShareGame(game_id=view.game_id)
    for seat, player in enumerate(players):
        code = (await player.ShareGame(game_id=view.game_id)).share_code
        shared = await engine.anyone.GetSharedRecord(share_code=code)
        assert (shared.HasField("seat"), shared.seat) == (True, seat)
    # A code that was issued before codes had a seat.
    assert not (await engine.anyone.GetSharedRecord(share_code=code[:-1])).HasField("seat")


@on_both_stores
async def test_a_game_keeps_its_players_names_until_one_of_them_is_deleted(start_engine):
    engine, other = await start_engine(), await start_engine()
    host, leaver = await engine.sign_in("Host"), await engine.sign_in("Leaver")
    table_id = (await host.CreateTable(bots=BOTS[:1])).view.table.table_id
    await leaver.JoinTable(table_id=table_id)
    await play_out(engine, table_id, [host, leaver], passing_bot)
    await leaver.LeaveTable(table_id=table_id)
    newcomer = await other.sign_in("Newcomer")
    view = (await newcomer.JoinTable(table_id=table_id)).view
    assert view.table.seats[2].occupant.name == "Newcomer"
    assert [one.name for one in view.played_by] == ["Host", "Novice bot", "Leaver"]

    await engine.advance(1)
    await engine.operator.DeletePlayer(player_id=leaver.player_id)
    view = await view_of(newcomer, table_id)
    assert [one.name for one in view.played_by] == ["Host", "Novice bot", ""]


async def test_the_multiplier_of_a_finished_game_counts_its_spring(engine):
    table_id, players = await fill_table(engine)
    game = (await play_out(engine, table_id, players, passing_bot)).game
    assert game.outcome.spring
    assert game.multiplier == game.outcome.payments[0].multiplier


async def test_a_bot_makes_room_for_a_friend_between_games_but_not_during_one(engine):
    ann, view = await private_game(engine)
    table_id, bob = view.table.table_id, await engine.sign_in()
    for fields in ({}, {"seat": 0}, {"seat": 3}, {"seat": -1}):
        with refused("INVALID_ARGUMENT"):
            await ann.RemoveBot(table_id=table_id, **fields)
    with refused("TABLE_NOT_FOUND"):
        await bob.RemoveBot(table_id=table_id, seat=2)
    await ann.RemoveBot(table_id=table_id, seat=2)
    with refused("TABLE_FULL"):
        await ann.AddBot(table_id=table_id, seat=1)
    assert (await bob.JoinTable(invite_code=view.invite_code)).view.seat == 2
    await ann.PlayAgain(table_id=table_id)
    await engine.advance(5)
    with refused("GAME_IN_PROGRESS"):
        await ann.RemoveBot(table_id=table_id, seat=1)


async def test_a_players_list_marks_a_game_that_they_have_left(engine):
    table_id, (ann, bob, _) = await fill_table(engine)
    await ann.LeaveTable(table_id=table_id)
    assert (await ann.ListMyTables()).left_table_ids == [table_id]
    assert (await bob.ListMyTables()).left_table_ids == []
