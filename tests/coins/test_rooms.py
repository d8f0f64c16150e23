import asyncio

import pytest

from landlord.backup import back_up, restore
from landlord.coins.wallets import Wallets
from landlord.v1 import bot_pb2
from tests.formats.samples import running
from tests.support.crashes import crash_points, crashing, poll_timers_once
from tests.support.engine import refused, skilled_bots
from tests.support.games import play_out, view_of
from tests.support.rooms import audited, funded, ledger, room_table, set_room, wallet
from tests.support.scenarios import LAPSED, WAITING, draw_tables, guests, passing_bot, read_feed
from tests.support.stores import on_both_stores


async def play_unsettled(engine, table_id, players, monkeypatch):
    """Plays the game to its end without running any timer."""
    with monkeypatch.context() as patch:
        patch.setattr(engine, "settle", lambda: asyncio.sleep(0))
        await play_out(engine, table_id, players, passing_bot)


@pytest.mark.parametrize("seats", [2, 3, 4])
async def test_a_game_moves_its_scores_and_takes_its_fee(engine, seats):
    await set_room(engine, "初级场", seats, min_coins=0)
    before = [1000, 20, 300, 6][:seats]
    players = await funded(engine, *before)
    table_id = await room_table(engine, players, "初级场")
    assert [(await wallet(one)).held for one in players] == before
    await play_out(engine, table_id, players, passing_bot)
    for player, balance in zip(players, before, strict=True):
        view = await view_of(player, table_id)
        score = view.game.outcome.scores[view.seat]
        assert abs(score) <= balance - 5
        assert (view.table.fee, view.coin_change, view.may_play_again) == (5, score - 5, False)
        assert await ledger(player) == [("TRANSFER", balance), ("FEE", -5), ("GAME", score)]
        assert (await player.ListGames()).games[0].coin_change == score - 5
    coins = (await audited(engine)).coins
    assert (coins.balances, coins.fees, coins.held) == (sum(before) - 5 * seats, 5 * seats, 0)
    (result,), _ = await read_feed(engine)
    record = (await engine.operator.GetRecord(game_id=result.game_id)).record
    assert (result.room_id, result.fee) == (record.room_id, record.fee) == ("初级场", 5)


async def test_named_house_bots_fill_in_and_their_net_is_counted(engine):
    await set_room(engine, bot_level=bot_pb2.BOT_LEVEL_NOVICE, bot_names=["老王", "小李"])
    (ann,) = await funded(engine, 1000)
    view = await play_out(engine, await room_table(engine, [ann]), [ann], passing_bot)
    bots = [seat.occupant for seat in view.table.seats if seat.occupant.house_level]
    assert {(one.name, one.bot) for one in bots} == {("老王", True), ("小李", True)}
    coins = (await audited(engine)).coins
    assert (coins.house_net, coins.fees) == (-view.game.outcome.scores[view.seat], 5)


async def test_a_table_holds_the_purse_and_a_void_game_costs_nothing(engine):
    await set_room(engine), await set_room(engine, "other")
    players = await funded(engine, 200, 200, 200)
    table_id = await room_table(engine, players)
    assert (await players[0].JoinQueue(room_id="r")).ticket.table_id == table_id
    with refused("PURSE_IN_USE", table_id):
        await players[0].JoinQueue(room_id="other")
    for amount in 50, -50:
        await engine.operator.AddCoins(user_id="u0", amount=amount, transfer_id=str(amount))
    with refused("PURSE_IN_USE"):
        await engine.operator.AddCoins(user_id="u0", amount=-1, transfer_id="t")
    await engine.operator.VoidTable(table_id=table_id)
    assert (await players[1].JoinQueue(room_id="r")).ticket.status == WAITING
    assert await ledger(players[1]) == [("TRANSFER", 200)]
    assert (await audited(engine)).coins.balances == 600


async def test_a_player_is_told_what_a_room_needs_and_the_two_kinds_of_coins_never_meet(engine):
    await set_room(engine, max_coins=500)
    (poor, rich), guest = await funded(engine, 60, 501), await engine.sign_in()
    assert [(one.room.room_id, one.coins_needed) for one in (await poor.ListRooms()).rooms] == [
        ("r", 40)
    ]
    assert (await rich.ListRooms()).rooms[0].too_many_coins
    listed = await guest.ListRooms()
    assert [one.coins_needed for one in listed.rooms] == [0, 0, 15_000]
    assert (listed.wallet.balance, len(listed.queues)) == (5000, 8)
    for player, room_id, reason, words in (
        (poor, "r", "NOT_ENOUGH_COINS", "needs 100 coins"),
        (rich, "r", "TOO_MANY_COINS", "500"),
        (rich, "play-beginner", "NOT_PERMITTED", "guests"),
        (guest, "r", "NOT_PERMITTED", "accounts"),
        (guest, "nowhere", "NOT_FOUND", "room"),
    ):
        with refused(reason, words):
            await player.JoinQueue(room_id=room_id)


async def test_a_room_that_could_not_work_is_refused(engine):
    for bad in (
        {"room_id": ""},
        {"room_id": "rated"},
        {"fee": -1},
        {"max_coins": 99},
        {"bot_level": 99},
        {"currency": 9},
    ):
        with refused("INVALID_ARGUMENT"):
            await set_room(engine, **bad)
    await engine.operator.DeleteRoom(room_id="play-advanced")
    assert len((await engine.operator.ListRooms()).rooms) == 2


async def test_a_waiting_player_who_can_no_longer_pay_or_whose_room_is_gone_is_turned_away(engine):
    await set_room(engine)
    players = await funded(engine, 200, 200, 200)
    for player in players:
        await player.JoinQueue(room_id="r")
    await engine.operator.AddCoins(user_id="u0", amount=-150, transfer_id="t")
    await draw_tables(engine)
    tickets = [(await one.GetTicket(room_id="r")).ticket.status for one in players]
    assert tickets == [LAPSED, WAITING, WAITING]
    assert (await audited(engine)).coins.held == 0
    await engine.operator.DeleteRoom(room_id="r")
    await draw_tables(engine)
    assert (await players[1].GetTicket(room_id="r")).ticket.status == LAPSED


async def test_a_waiting_player_gets_the_house_bots_that_the_room_has_now(start_engine):
    engine = await start_engine(quick_match_wait=0)
    await set_room(engine)
    (ann,) = await funded(engine, 200)
    await ann.JoinQueue(room_id="r")
    await set_room(engine, bot_level=bot_pb2.BOT_LEVEL_NOVICE, fee=7)
    table = (await view_of(ann, await room_table(engine, [ann]))).table
    assert (table.fee, sum(seat.occupant.bot for seat in table.seats)) == (7, 2)


async def test_players_who_are_banned_or_deleted_in_a_game_still_pay(engine):
    await set_room(engine)
    players = await funded(engine, 500, 500, 500)
    table_id = await room_table(engine, players)
    await engine.operator.BanPlayer(user_id="u1", ban={"reason": "why"})
    await engine.operator.DeletePlayer(user_id="u2")
    assert (await audited(engine)).coins.held == 1500
    view = await play_out(engine, table_id, players[:1], passing_bot)
    scores = {seat.occupant.player_id: seat.score for seat in view.table.seats}
    coins = (await audited(engine)).coins
    assert (coins.fees, coins.deleted) == (15, 495 + scores[players[2].player_id])


async def test_a_novice_finishes_the_game_of_a_player_who_leaves(start_engine):
    levels = set()

    def noting_levels(request):
        levels.add(request.level)
        return skilled_bots(request, passing_bot)

    engine = await start_engine(noting_levels)
    await set_room(engine, players=2)
    ann, bo = await funded(engine, 500, 500)
    table_id = await room_table(engine, [ann, bo])
    await bo.LeaveTable(table_id=table_id)
    await play_out(engine, table_id, [ann], passing_bot)
    assert levels == {bot_pb2.BOT_LEVEL_NOVICE}
    assert (await audited(engine)).coins.fees == 10


async def test_coins_are_held_once_wherever_the_matcher_dies(start_engine):
    one, two = await start_engine(), await start_engine()
    await set_room(one, players=2)
    for crash in crash_points():
        players = await funded(one, 200, 200, prefix=f"{crash.writes}-")
        for player in players:
            await player.JoinQueue(room_id="r")
        await one.runtime.timers._handlers["queue"]("r")
        one.clock.now += 1800
        with crashing(one, crash):
            await one.runtime.timers._handlers["queue"]("r")
        await two.advance(2)
        (table_id,) = {(await each.GetTicket(room_id="r")).ticket.table_id for each in players}
        assert [seat.purse for seat in (await view_of(players[0], table_id)).table.seats] == [
            195
        ] * 2
        await two.operator.VoidTable(table_id=table_id)
        assert [(await wallet(each)).held for each in players] == [0, 0]


async def test_a_game_is_paid_once_and_adds_up_wherever_its_settlement_dies(
    start_engine, monkeypatch
):
    one, two = await start_engine(), await start_engine()
    await set_room(one, players=2)
    players = await funded(one, 10**6, 10**6)
    for crash in crash_points():
        await play_unsettled(one, await room_table(one, players), players, monkeypatch)
        with crashing(one, crash):
            await poll_timers_once(one)
        one.clock.now += 200_000 * (crash.writes % 2)
        assert (await audited(two)).coins.fees == 10 * (crash.writes + 1)
        await two.advance(3)
        assert (await audited(two)).coins.fees == 10 * (crash.writes + 1)


async def test_a_game_that_is_played_between_two_of_the_audits_reads_adds_up(engine, monkeypatch):
    await set_room(engine, players=2)
    players = await funded(engine, 500, 500)
    last, read = max(one.player_id for one in players), Wallets.read
    assert players[0].player_id[0] != players[1].player_id[0]

    async def read_after_a_game(wallets, player_id):
        if player_id == last:
            monkeypatch.undo()
            await play_out(engine, await room_table(engine, players), players, passing_bot)
        return await read(wallets, player_id)

    monkeypatch.setattr(Wallets, "read", read_after_a_game)
    assert (await audited(engine)).coins.fees == 10


async def test_a_hold_without_a_game_is_released_but_one_with_a_game_is_kept(engine):
    await set_room(engine)
    *players, stray = await funded(engine, 200, 200, 200, 200)
    await room_table(engine, players)
    draft = await (wallets := Wallets(engine.runtime)).read(stray.player_id)
    hold = draft.stored.holds[f"{'0' * 20}.{'0' * 8}"]
    hold.amount, hold.queue, hold.since = 200, "r", engine.clock()
    await wallets.commit(draft)
    await engine.advance(31)
    assert [(await wallet(one)).held for one in (players[0], stray)] == [200, 0]


@on_both_stores
async def test_after_restoring_an_older_backup_each_game_and_transfer_counts_once(
    store_url, tmp_path
):
    late = {"user_id": "u0", "amount": 50, "transfer_id": "late"}
    async with running(data=tmp_path / "old") as engine:
        await set_room(engine)
        players = await funded(engine, 200, 200, 200)
        table_id = await room_table(engine, players)
        await back_up(tmp_path / "backup", tmp_path / "old")
        await play_out(engine, table_id, players, passing_bot)
        await engine.operator.AddCoins(**late)
    await restore(tmp_path / "backup", store_url or tmp_path / "new")
    where = {"redis": store_url} if store_url else {"data": tmp_path / "new"}
    async with running(later=40 * 86400, **where) as new:
        await new.settle()
        assert (await audited(new)).coins.held == 600
        assert (await new.operator.AddCoins(user_id="u0", amount=200, transfer_id="u0")).repeated
        assert not (await new.operator.AddCoins(**late)).repeated
        await play_out(new, table_id, [one.on(new) for one in players], passing_bot)
        assert (await audited(new)).coins.balances == 635
        assert len(await ledger(players[0].on(new))) == 4


@on_both_stores
async def test_the_operator_sees_live_tables_and_who_is_online_by_room(start_engine):
    one, two = await start_engine(), await start_engine()
    *seated, waiting, idle = await guests(one, 5)
    table_id = await room_table(one, seated, "play-beginner")
    await waiting.JoinQueue(room_id="play-beginner")
    await idle.CreateTable()
    await one.services.take_census()
    status = (await two.operator.ListRooms()).rooms[0]
    assert (status.waiting, status.playing) == (1, 3)
    in_room = await two.operator.ListLiveTables(room_id="play-beginner")
    assert [table.table_id for table in in_room.tables] == [table_id]
    assert (await two.operator.ListLiveTables()).total_size == 2
    assert (await two.operator.ListOnlinePlayers()).total_size == 5
    first = await two.operator.ListOnlinePlayers(room_id="play-beginner", page_size=1)
    rest = await two.operator.ListOnlinePlayers(
        room_id="play-beginner", page_token=first.next_page_token
    )
    assert [each.table_id for each in (*first.players, *rest.players)] == ["", *[table_id] * 3]
    for line in (b"online_players 5.0", b"live_tables 2.0", b'players{room="play-beginner"} 4.0'):
        assert line in one.services.metrics.report()
    await two.operator.VoidTable(table_id=table_id)
    await two.advance(31)
    assert (await two.operator.ListOnlinePlayers()).total_size == 0
    assert (await two.operator.ListRooms()).rooms[0].playing == 0
