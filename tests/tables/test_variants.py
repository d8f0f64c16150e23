"""The variants at a real table."""

from unittest.mock import patch

import pytest

from landlord.rules import Choice, Game, Rules, classify
from landlord.rules.options import VARIANTS
from landlord.tables import games
from landlord.v1 import convert, game_pb2, records
from landlord_clients.sdk import Client, LandlordError
from tests.support.engine import refused
from tests.support.games import fill_table, make_moves, on_turn, play_out, view_of

EVERYTHING = dict.fromkeys(VARIANTS, True)
CALLED = Choice.CALL, Choice.DECLINE, Choice.DECLINE
SKILLED, EXPERT = "BOT_LEVEL_SKILLED", "BOT_LEVEL_EXPERT"


@pytest.fixture
def ambiguous_lead():
    rules = Rules(wild_cards=True)
    game = Game.from_position(["45677K", "3", "4"], rules=rules, wild="7", face_up=False)
    with patch.object(games, "opening", lambda *_: game):
        yield rules


async def test_a_game_of_every_variant_against_bots_leaves_a_true_record(engine):
    ann = await engine.sign_in()
    view = (await ann.CreateTable(rules=EVERYTHING, bots=[SKILLED] * 2, show_hand=True)).view
    assert [(hand.seat, hand.factor) for hand in view.game.shown_hands] == [(0, 5)]
    view = await play_out(engine, view.table.table_id, [ann])
    exported = await ann.GetRecord(game_id=view.game_id, format="RECORD_FORMAT_TEXT")
    record = records.read_record(exported.content)
    assert (record.wild, record.shown_seats) == (view.game.wild, [0])
    assert record.outcome == exported.record.outcome == view.game.outcome
    assert game_pb2.CAUSE_SHOWN_HAND in [one.cause for one in record.outcome.payments[0].factors]


async def test_showing_is_asked_before_the_deal_and_holds_for_one_game(engine):
    table_id, players = await fill_table(engine, rules={"show_hands": True})
    with refused("GAME_IN_PROGRESS"):
        await players[0].ShowHand(table_id=table_id, enabled=True)
    for shown in [1], []:
        await play_out(engine, table_id, players)
        for seat in shown:
            view = (await players[seat].ShowHand(table_id=table_id, enabled=True)).view
            assert view.table.seats[seat].show_hand
        for player in players:
            await player.PlayAgain(table_id=table_id)
        view = await view_of(await engine.sign_in(), table_id)
        assert [hand.seat for hand in view.game.shown_hands] == shown


async def test_the_last_to_sit_down_can_ask_to_show_too(engine):
    rules, players = {"show_hands": True}, [await engine.sign_in() for _ in range(3)]
    view = (await players[0].FindTable(rules=rules, show_hand=True)).view
    await players[1].FindTable(rules=rules)
    view = (await players[2].JoinTable(table_id=view.table.table_id, show_hand=True)).view
    assert [hand.seat for hand in view.game.shown_hands] == [0, 2]
    with refused("INVALID_ARGUMENT", "show_hands"):
        await players[0].CreateTable(show_hand=True)


async def test_the_landlord_shows_and_super_doubles_by_the_call_for_doubles(engine):
    table_id, players = await fill_table(engine, rules=EVERYTHING)
    view = await make_moves(table_id, players, *CALLED, Choice.SHOW, Choice.SUPER_DOUBLE)
    assert (view.game.multiplier, len(view.game.shown_hands[0].cards)) == (8, 20)
    player, view = await on_turn(table_id, players)
    assert len((await player.GetHint(table_id=table_id)).suggestions) == 3


async def test_a_client_that_names_no_variant_is_never_led_to_one(engine):
    ann, bo = await engine.sign_in(), await engine.sign_in()
    wild = (await ann.CreateTable(rules={"wild_cards": True})).view.table
    assert not (await bo.ListOpenTables()).tables
    assert list((await bo.ListOpenTables(variants=True)).tables) == [wild]
    assert (await bo.FindTable()).view.table.table_id != wild.table_id
    assert (await bo.FindTable(rules=wild.rules)).view.table.table_id == wild.table_id


@pytest.mark.parametrize("unary", [False, True])
async def test_an_ambiguous_move_comes_back_with_readings_that_are_moves(
    engine, ambiguous_lead, unary
):
    async with Client(await engine.listen(), unary=unary) as client:
        table = await client.create_table(ambiguous_lead, bots=["novice"] * 2)
        with pytest.raises(LandlordError, match="ambiguous") as refusal:
            await table.move("45677")
        assert refusal.value.reason == "AMBIGUOUS"
        assert [play.rank for play in refusal.value.readings] == [7, 8]
        await table.move(refusal.value.readings[1])
    played = (await view_of(await engine.sign_in(), table.id)).game.history[0].play
    assert convert.play_from_proto(played).stands_for == classify("45678").ranks
