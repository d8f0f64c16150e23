from typing import get_args

import pytest

from landlord.settings import KindOfPlay
from landlord.store import Key
from landlord.v1 import admin_pb2
from tests.support.engine import refused
from tests.support.games import on_turn, view_of
from tests.support.rooms import audited, set_room, wallet
from tests.support.scenarios import QUICK, RATED, account, rated_table, seat, start_match


@pytest.mark.parametrize("kind", get_args(KindOfPlay))
async def test_each_kind_of_play_has_its_own_switch(start_engine, kind):
    for is_on in (True, False):
        engine = await start_engine(player_tables=not is_on, **{kind: is_on})
        ann = await engine.sign_in()
        allowed = (await ann.GetSignInTerms()).allowed
        assert [one for one in get_args(KindOfPlay) if getattr(allowed, one) == is_on] == [kind]
        call, fields = {
            "public_tables": (ann.CreateTable, {}),
            "friend_rooms": (ann.CreateTable, {"private": True}),
            "quick_matches": (ann.JoinQueue, {"queue": QUICK}),
            "rated_games": (ann.JoinQueue, {"queue": RATED}),
            "play_rooms": (ann.JoinQueue, {"room_id": "play-beginner"}),
            "tournaments": (ann.CreateTournament, {}),
            "ladder": (ann.StartLadderGame, {}),
            "puzzles": (ann.StartPuzzle, {}),
            "coach": (ann.GetWeaknesses, {}),
        }[kind]
        if is_on:
            await call(**fields)
        else:
            with refused("NOT_FOUND" if kind == "play_rooms" else "SWITCHED_OFF"):
                await call(**fields)


async def test_the_operators_rooms_are_open_without_players_tables(start_engine):
    engine = await start_engine(player_tables=False, guests=False)
    await set_room(engine)
    listed = await (await account(engine, "ann")).ListRooms()
    assert ([one.room.room_id for one in listed.rooms], list(listed.queues)) == (["r"], [])


async def test_emotes_come_without_hints_and_one_player_can_have_the_card_counter(engine):
    players = [await account(engine, name) for name in "abc"]
    table_id = await start_match(engine, players, chosen_aids={"emotes": True})
    await players[0].SendEmote(table_id=table_id, emote=1)
    with refused("AIDS_OFF"):
        await (await on_turn(table_id, players))[0].GetHint(table_id=table_id)
    await engine.operator.UpdateAccount(user_id="a", card_counter=True)
    for table, counters in ((table_id, [1, 0, 0]), (await rated_table(engine, players), [0, 0, 0])):
        views = [await view_of(one, table, options={"unseen": True}) for one in players]
        assert [bool(view.game.unseen) for view in views] == counters
        assert [view.aids.card_counter for view in views] == counters


async def test_views_pass_on_an_accounts_data_until_it_is_deleted(engine):
    ann, bo = await account(engine, "ann", data='{"avatar": 7}'), await engine.sign_in()
    bot = admin_pb2.SeatAssignment(bot_level=1, bot_name="老王")
    made = await engine.operator.CreateMatch(seats=[seat(ann), seat(bo), bot])
    seats = (await view_of(bo, made.table_id)).table.seats
    assert (seats[0].data, seats[2].occupant.name, seats[2].occupant.bot) == (
        '{"avatar": 7}',
        "老王",
        True,
    )
    await engine.operator.UpdateAccount(user_id="ann", data="portrait")
    assert (await view_of(bo, made.table_id)).table.seats[0].data == "portrait"
    with refused("INVALID_ARGUMENT", "512"):
        await engine.operator.UpdateAccount(user_id="ann", data="字" * 171)
    await engine.operator.DeletePlayer(user_id="ann")
    key = Key("table", made.table_id)
    for stored in (await engine.store.load(key), *await engine.store.read_log(key, 1, 100)):
        assert b"avatar" not in stored.body and b"portrait" not in stored.body


async def test_a_guest_can_delete_themselves_but_an_account_cannot(engine):
    guest = await engine.sign_in()
    await wallet(guest)
    await guest.DeleteGuest()
    with refused("TOKEN_INVALID"):
        await guest.GetPlayer()
    assert (await audited(engine)).play_coins.deleted == 5000
    with refused("NOT_PERMITTED"):
        await (await account(engine, "ann")).DeleteGuest()
