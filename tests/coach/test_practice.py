import asyncio
from functools import partial

import pytest

from landlord.rules import Choice
from landlord.v1 import convert, game_pb2, records, table_pb2
from landlord_clients.cli.replay_text import ReplayText
from landlord_clients.sdk import Client
from tests.support.engine import refused, skilled_bots
from tests.support.games import calling_bot, fill_table, make_move, play_out, view_of
from tests.support.scenarios import passing_bot, profile, read_feed, start_match
from tests.support.stores import on_both_stores

NOVICE = "BOT_LEVEL_NOVICE"
QUICK_BOTS = partial(skilled_bots, bot=passing_bot)


async def against_bots(engine, players=3, **table):
    ann = await engine.sign_in()
    table = {"bots": [NOVICE] * (players - 1), "rules": {"players": players}} | table
    table_id = (await ann.CreateTable(**table)).view.table.table_id
    await engine.settle()
    return ann, table_id


async def move_once(engine, player, table_id, bot=passing_bot):
    """Makes the player's move, lets the bots answer, and returns the view before the move."""
    view = await view_of(player, table_id)
    await make_move(player, view, bot(convert.view_from_proto(view.game)))
    await engine.settle()
    return view


async def games_counted(player):
    stats = await profile(player)
    return stats.as_landlord.games + stats.as_peasant.games


@on_both_stores
async def test_a_take_back_returns_to_the_last_decision_and_the_game_counts_for_nothing(
    start_engine,
):
    engine, other = await start_engine(QUICK_BOTS), await start_engine(QUICK_BOTS)
    ann, table_id = await against_bots(engine)
    assert not (await view_of(ann, table_id)).may_take_back
    with refused("NOT_OPEN", detail="NOTHING_TO_TAKE_BACK"):
        await ann.TakeBack(table_id=table_id)
    before = []
    for _ in range(2):
        before.append(await move_once(engine, ann, table_id))
        await engine.advance(1)
    latest = await view_of(ann.on(other), table_id)
    assert latest.may_take_back and not latest.HasField("practice")

    for count, earlier in enumerate(before[::-1], 1):
        for player in ann, ann.on(other):  # The second call is a retry.
            view = (await player.TakeBack(table_id=table_id, request_id=f"{count}")).view
            assert (view.game, view.game_id) == (earlier.game, earlier.game_id)
            assert (view.my_turn, view.practice.take_backs) == (True, count)
            assert view.turn == latest.turn + count
        with refused("STALE_TURN"):
            await make_move(ann, earlier, convert.choice_from_proto(earlier.game.choices[0]))
    assert not view.may_take_back

    end = await play_out(engine, table_id, [ann], passing_bot)
    assert end.game.outcome.scores and not any(seat.score for seat in end.table.seats)
    assert (await games_counted(ann), (await read_feed(engine))[0]) == (0, [])
    assert [game.practice for game in (await ann.ListGames()).games] == [True]
    for form in "RECORD_FORMAT_TEXT", "RECORD_FORMAT_JSON":
        saved = await ann.GetRecord(game_id=end.game_id, format=form)
        assert records.read_record(saved.content).practice == game_pb2.Practice(take_backs=2)
    assert len(saved.record.step_seconds) == len(saved.record.steps)
    assert "counts for nothing.\nMoves taken back: 2" in ReplayText(saved.record, "utf-8").heading()

    await ann.PlayAgain(table_id=table_id)
    assert not (await play_out(engine, table_id, [ann], passing_bot)).HasField("practice")
    assert await games_counted(ann) == 1


@pytest.mark.parametrize("players", [2, 3, 4])
async def test_after_the_end_the_result_stands_and_a_practice_game_has_a_new_id(
    start_engine, players
):
    engine = await start_engine(QUICK_BOTS)
    ann, table_id = await against_bots(engine, players)
    end = await play_out(engine, table_id, [ann], passing_bot)
    record = (await ann.GetRecord(game_id=end.game_id)).record
    view = (await ann.TakeBack(table_id=table_id)).view
    assert view.game_id != end.game_id and not (view.ending or view.game.open_hands)
    positions = records.replay(record)
    choices = [
        n for n, s in enumerate(record.steps) if s.seat == 0 and positions[n].legal_moves()[1:]
    ]
    assert list(view.game.history) == record.steps[: choices[-1]]
    again = await play_out(engine, table_id, [ann], passing_bot)
    assert [seat.score for seat in again.table.seats] == list(end.game.outcome.scores)
    assert (await ann.GetRecord(game_id=end.game_id)).record == record
    assert (await games_counted(ann), len((await read_feed(engine))[0])) == (1, 1)


async def test_a_bots_move_that_was_in_flight_is_dropped(start_engine):
    may_answer = asyncio.Event()

    async def slow(request):
        await may_answer.wait()
        return await QUICK_BOTS(request)

    may_answer.set()
    engine = await start_engine(slow)
    ann, table_id = await against_bots(engine)
    may_answer.clear()
    before = await view_of(ann, table_id)
    await make_move(ann, before, Choice.DECLINE)
    await ann.TakeBack(table_id=table_id)
    may_answer.set()
    await engine.settle()
    assert (await view_of(ann, table_id)).game == before.game


async def test_only_a_single_leisure_game_against_bots_has_take_backs(start_engine):
    engine = await start_engine(QUICK_BOTS)
    ann, series = await against_bots(engine, private=True, games=2)
    match = await start_match(engine, [ann])
    ladder = (await ann.StartLadderGame()).view.table.table_id
    friends = (await ann.CreateTable(bots=[NOVICE], private=True)).view
    await (bo := await engine.sign_in("Bo")).JoinTable(invite_code=friends.invite_code)
    await play_out(engine, friends.table.table_id, [ann, bo], passing_bot)
    # A bot now has the friend's seat, but the friend played the last game.
    await bo.LeaveTable(table_id=friends.table.table_id)
    await ann.AddBot(table_id=friends.table.table_id)
    for table_id in series, match, ladder:
        await engine.settle()
        await move_once(engine, ann, table_id)
    for table_id in series, match, ladder, friends.table.table_id:
        assert not (await view_of(ann, table_id)).may_take_back
        with refused("NOT_PERMITTED", detail="NO_TAKE_BACKS"):
            await ann.TakeBack(table_id=table_id)


async def test_a_practice_table_is_no_friend_room_where_those_are_off(start_engine):
    engine, strict = await start_engine(QUICK_BOTS), await start_engine(friend_rooms=False)
    ann, table_id = await against_bots(engine, bots=[NOVICE], private=True)
    with refused("SWITCHED_OFF", "friend rooms"):
        await ann.on(strict).RemoveBot(table_id=table_id, seat=1)


async def test_the_operator_can_switch_the_coach_off(start_engine):
    engine = await start_engine(QUICK_BOTS, coach=False)
    ann, table_id = await against_bots(engine)
    await move_once(engine, ann, table_id)
    assert not (await view_of(ann, table_id)).may_take_back
    assert not (await ann.GetSignInTerms()).allowed.coach
    for method in engine.services.dispatcher.methods:
        if "CoachService" in method.path:
            with refused("SWITCHED_OFF", "the coach"):
                await getattr(ann, method.descriptor.name)()


@pytest.mark.parametrize(
    "rules",
    [
        {"wild_cards": True, "show_hands": True},
        {"players": 2, "bidding": "BIDDING_POINTS"},
        {"players": 4, "super_double": True},
    ],
)
async def test_anyone_with_the_code_plays_on_from_any_move_in_any_seat(start_engine, rules):
    def bold(view):
        return view.choices()[-1] if view.landlord is None else passing_bot(view)

    engine = await start_engine(partial(skilled_bots, bot=bold))
    table_id, players = await fill_table(engine, rules=rules, private=True)
    game_id = (await play_out(engine, table_id, players, bold)).game_id
    source = (await players[0].GetRecord(game_id=game_id)).record
    positions, eve = records.replay(source), await engine.sign_in("Eve")
    with refused("RECORD_NOT_FOUND"):
        await eve.PlayOn(point={"game_id": game_id})
    code = (await players[0].ShareGame(game_id=game_id)).share_code
    for point, seat in ({"steps": -1}, 0), ({"steps": len(source.steps)}, 0), ({}, len(players)):
        with refused("INVALID_ARGUMENT"):
            await eve.PlayOn(point={"share_code": code, **point}, seat=seat)

    for steps in 0, len(players) + 2, len(source.steps) - 1:
        seat, point = steps % len(players), {"share_code": code, "steps": steps}
        view = (await eve.PlayOn(point=point, seat=seat, request_id=f"{steps}")).view
        seen, then = convert.view_from_proto(view.game), positions[steps].view(seat)
        assert (seen.hand, seen.history, seen.to_act) == (then.hand, then.history, then.to_act)
        assert not (view.may_take_back or view.HasField("deadline") or view.nonce_wanted)
        retried = await eve.PlayOn(point=point, seat=seat, request_id=f"{steps}")
        assert retried.view.game_id == view.game_id
        end = await play_out(engine, view.table.table_id, [eve], bold)
        saved = await eve.GetRecord(game_id=end.game_id, format="RECORD_FORMAT_TEXT")
        record = records.read_record(saved.content)
        assert record.practice == game_pb2.Practice(source_game_id=game_id, given_steps=steps)
        assert (record.steps[:steps], record.hands) == (source.steps[:steps], source.hands)
    assert (await games_counted(eve), len((await read_feed(engine))[0])) == (0, 1)


async def test_the_sdk_follows_take_backs_by_changes_and_still_checks_the_deal(start_engine):
    engine = await start_engine(partial(skilled_bots, bot=calling_bot))
    async with Client(await engine.listen()) as client:
        table = await client.create_table(bots=["novice"] * 2)
        taken_back, asked, moves = [], 0, 0
        async for update in table:
            view = update.view
            taken_back += [e.taken_back for e in update.events if e.HasField("taken_back")]
            if asked > len(taken_back):
                continue
            if view.ending and asked == 2:
                break
            if view.ending or (view.my_turn and moves == 4 and not taken_back):
                assert view.may_take_back
                await table.take_back()
                asked += 1
            elif view.my_turn:
                assert view.may_take_back == bool(moves)
                await table.move(calling_bot(convert.view_from_proto(view.game)))
                moves += 1
        assert table.deal_checked and view.table.status == table_pb2.TABLE_STATUS_BETWEEN_GAMES
        assert taken_back[0].game_id != taken_back[1].game_id == view.game_id

        again = await client.play_on(view.game_id, 8, level="novice")
        assert (await again.play_game(calling_bot)).practice.given_steps == 8
        assert again.deal_checked
