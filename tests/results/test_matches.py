import asyncio

from landlord.v1 import admin_pb2, game_pb2, rules_pb2, table_pb2
from tests.support.crashes import crash_points, crashing
from tests.support.engine import refused
from tests.support.games import play_out, view_of
from tests.support.scenarios import NOVICE, account, guests, passing_bot, read_feed, seat
from tests.support.stores import on_both_stores


def user(user_id):
    return admin_pb2.SeatAssignment(user_id=user_id)


async def test_an_operator_seats_its_users_and_settles_their_result(start_engine):
    engine = await start_engine(guests=False, player_tables=False)
    players = [await account(engine, user_id) for user_id in ("u0", "u1", "u2")]
    made = await engine.operator.CreateMatch(
        match_id="桌 {7}",
        seats=map(user, ("u0", "u1", "u2")),
        rules=rules_pb2.Rules(base_stake=10),
        private=True,
    )
    assert (await players[1].ListMyTables()).tables[0].table_id == made.table_id
    for player in players:
        await view_of(player, made.table_id)
    view = await play_out(engine, made.table_id, players, passing_bot)
    assert "桌".encode() not in view.SerializeToString()
    (result,), _ = await read_feed(engine)
    assert (result.match_id, result.table_id) == ("桌 {7}", made.table_id)
    assert [place.user_id for place in result.seats] == ["u0", "u1", "u2"]
    assert [place.score for place in result.seats] == list(view.game.outcome.scores)
    assert result.seats[view.game.landlord].score >= 40


async def test_a_match_id_names_one_table_even_after_the_table_has_gone(start_engine):
    one, two = await start_engine(), await start_engine()
    ann = await one.sign_in()
    request = {"match_id": "m", "seats": [seat(ann), NOVICE, NOVICE]}
    first, second = await asyncio.gather(*(e.operator.CreateMatch(**request) for e in (one, two)))
    assert first == second
    with refused("ALREADY_EXISTS"):
        await one.operator.CreateMatch(**request, aids=True)
    await one.operator.VoidTable(match_id="m")
    for _ in range(3):
        await one.advance(86_400)
    assert await two.operator.CreateMatch(**request) == first
    assert not (await ann.ListMyTables()).tables


async def test_without_a_match_id_the_request_id_makes_a_retry_safe(engine):
    seats = [seat(await engine.sign_in()), NOVICE, NOVICE]
    made = [
        await engine.operator.CreateMatch(request_id=r, seats=seats) for r in ("a", "a", "", "")
    ]
    assert made[0] == made[1]
    assert len({one.table_id for one in made}) == 3


@on_both_stores
async def test_a_match_opens_one_table_through_a_crash(engine):
    for crash in crash_points():
        players = await guests(engine)
        request = {"match_id": str(crash.writes), "seats": list(map(seat, players))}
        with crashing(engine, crash):
            await engine.operator.CreateMatch(**request)
        await engine.advance(3)
        assert len((await players[0].ListMyTables()).tables) == (crash.writes > 0)
        made = await engine.operator.CreateMatch(**request)
        assert [t.table_id for t in (await players[0].ListMyTables()).tables] == [made.table_id]


async def test_a_bad_match_is_refused_and_leaves_its_id_free(engine):
    ann = seat(await engine.sign_in())
    no_clock = rules_pb2.Rules(play_time={"unlimited": True})
    for reason, cause, fields in (
        ("INVALID_ARGUMENT", "3 seats", {"seats": [ann, NOVICE]}),
        ("INVALID_ARGUMENT", "only one", {"seats": [ann, ann, NOVICE]}),
        ("INVALID_ARGUMENT", "at least one", {"seats": [NOVICE] * 3}),
        ("INVALID_ARGUMENT", "seat 1", {"seats": [ann, {}, NOVICE]}),
        ("INVALID_ARGUMENT", "seat 2", {"seats": [ann, NOVICE, {"bot_level": 77}]}),
        ("NOT_FOUND", "seat 0", {"seats": [user("nobody"), ann, NOVICE]}),
        ("INVALID_ARGUMENT", "rules", {"seats": [ann, NOVICE, NOVICE], "rules": {"base_stake": 0}}),
        ("INVALID_ARGUMENT", "100 games", {"seats": [ann, NOVICE, NOVICE], "games": 101}),
        ("INVALID_ARGUMENT", "100 games", {"seats": [ann, NOVICE, NOVICE], "games": -1}),
        ("INVALID_ARGUMENT", "wait", {"seats": [ann, NOVICE, NOVICE], "wait_time": {"nanos": -1}}),
        ("INVALID_ARGUMENT", "1: a purse", {"seats": [ann, {"bot_level": 1, "purse": 0}, NOVICE]}),
        ("INVALID_ARGUMENT", "clock", {"seats": [ann, NOVICE, NOVICE], "rules": no_clock}),
    ):
        with refused(reason, match=cause):
            await engine.operator.CreateMatch(match_id="m", **fields)
    with refused("NOT_FOUND"):
        await engine.operator.VoidTable(match_id="m")
    with refused("TABLE_NOT_FOUND"):
        await engine.operator.VoidTable(table_id="nonsense")
    with refused("INVALID_ARGUMENT"):
        await engine.operator.VoidTable()


async def test_voiding_ends_a_game_without_scores_and_is_too_late_afterwards(engine):
    players = await guests(engine)
    seats = list(map(seat, players))
    voided, played = [
        await engine.operator.CreateMatch(match_id=m, seats=seats, wait_time={}) for m in "vp"
    ]
    await play_out(engine, played.table_id, players, passing_bot)
    assert (await engine.operator.VoidTable(match_id="v")).ending == game_pb2.ENDING_VOIDED
    assert (await engine.operator.VoidTable(match_id="p")).ending == game_pb2.ENDING_PLAYED_OUT
    assert (await view_of(players[0], voided.table_id)).game.phase == game_pb2.PHASE_VOID
    await engine.settle()
    results = {result.match_id: result for result in (await read_feed(engine))[0]}
    assert [place.score for place in results["v"].seats] == [0, 0, 0]
    assert results["p"].HasField("outcome")


async def test_a_match_starts_when_its_last_player_comes(engine):
    players = await guests(engine)
    made = await engine.operator.CreateMatch(seats=map(seat, players), private=True)
    table_id = made.table_id
    for _ in range(5):
        await engine.advance(10)
        views = [await view_of(player, table_id) for player in players[:2]]

    assert views[1].table.status == table_pb2.TABLE_STATUS_WAITING
    assert [place.away for place in views[1].table.seats] == [False, False, True]
    assert views[1].deadline.seconds - views[1].view_time.seconds == 10
    with refused("TABLE_FULL"):
        await (await engine.sign_in()).JoinTable(invite_code=made.invite_code)
    with refused("TABLE_FULL"):
        await players[0].AddBot(table_id=table_id)
    view = (await players[2].JoinTable(table_id=table_id)).view
    assert view.table.status == table_pb2.TABLE_STATUS_PLAYING
    assert view.deadline.seconds - view.view_time.seconds == 15


async def test_a_match_is_void_if_a_player_never_comes_or_has_gone_again(engine):
    ann, bo, _ = players = await guests(engine)
    made = await engine.operator.CreateMatch(seats=map(seat, players), wait_time={"seconds": 30})
    await view_of(bo, made.table_id)
    for _ in range(3):
        assert not (await view_of(ann, made.table_id)).ending
        await engine.advance(10)

    (result,), _ = await read_feed(engine)
    assert result.ending == game_pb2.ENDING_NO_SHOW
    assert [(one.score, one.away) for one in result.seats] == [(0, False), (0, True), (0, True)]
    assert (await ann.GetRecord(game_id=result.game_id)).record.ending == result.ending


async def test_leaving_a_match_before_it_starts_costs_nothing(engine):
    ann, bo = await guests(engine, 2)
    made = await engine.operator.CreateMatch(seats=[seat(ann), seat(bo), NOVICE])
    await ann.LeaveTable(table_id=made.table_id)

    assert (await view_of(bo, made.table_id)).ending == game_pb2.ENDING_NO_SHOW


async def test_an_outage_does_not_use_up_the_wait(engine):
    ann = await engine.sign_in()
    made = await engine.operator.CreateMatch(seats=[seat(ann), NOVICE, NOVICE])
    await engine.outage(600)
    await engine.advance(59)

    assert (await view_of(ann, made.table_id)).table.status == table_pb2.TABLE_STATUS_PLAYING
