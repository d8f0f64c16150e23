import asyncio

import pytest

from landlord.lobby import feed
from landlord.store import Change, Key
from landlord.v1 import admin_pb2, game_pb2, rules_pb2
from tests.lobby.scenes import (
    NOVICE,
    account,
    crash_points,
    dying,
    guests,
    hasty,
    read_feed,
    seat,
    void_match,
)
from tests.support.engine import refused
from tests.support.games import play_out, view_of


def user(user_id):
    return admin_pb2.SeatAssignment(user_id=user_id)


def match_ids(results):
    return sorted(int(result.match_id) for result in results)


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
    view = await play_out(engine, made.table_id, players, hasty)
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


async def test_a_match_opens_one_table_through_a_crash(engine):
    for crash in crash_points():
        players = await guests(engine)
        request = {"match_id": str(crash.writes), "seats": list(map(seat, players))}
        with dying(engine, crash):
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
    voided, played = [await engine.operator.CreateMatch(match_id=m, seats=seats) for m in "vp"]
    await play_out(engine, played.table_id, players, hasty)
    assert (await engine.operator.VoidTable(match_id="v")).ending == game_pb2.ENDING_VOIDED
    assert (await engine.operator.VoidTable(match_id="p")).ending == game_pb2.ENDING_PLAYED_OUT
    assert (await view_of(players[0], voided.table_id)).game.phase == game_pb2.PHASE_VOID
    await engine.settle()
    results = {result.match_id: result for result in (await read_feed(engine))[0]}
    assert [place.score for place in results["v"].seats] == [0, 0, 0]
    assert results["p"].HasField("outcome")


async def test_the_feed_resumes_on_any_replica_without_gap_or_repeat(start_engine):
    engines = [await start_engine(), await start_engine()]
    ann, seen, cursor = await engines[0].sign_in(), [], ""
    for number in range(24):
        await void_match(engines[number % 2], ann, str(number))
        await engines[0].advance(1)
        if number % 5 == 0:
            page = await engines[number % 3 % 2].operator.ListResults(cursor=cursor, page_size=2)
            seen, cursor = seen + list(page.results), page.cursor
    seen += (await read_feed(engines[1], cursor, page_size=3))[0]
    assert [int(result.match_id) for result in seen] == list(range(24))


async def test_a_cursor_past_retention_is_an_error_and_never_a_gap(start_engine):
    engine = await start_engine(record_retention=100)
    ann = await engine.sign_in()
    _, from_nothing = await read_feed(engine)
    await void_match(engine, ann, "0")
    _, behind = await read_feed(engine)
    await void_match(engine, ann, "1")
    _, caught_up = await read_feed(engine)
    await engine.advance(99)
    assert match_ids((await read_feed(engine, behind))[0]) == [1]
    await void_match(engine, ann, "2")
    await engine.advance(7)
    for cursor in (from_nothing, behind):
        with refused("CURSOR_EXPIRED", match="retention"):
            await read_feed(engine, cursor)
    assert match_ids((await read_feed(engine, caught_up))[0]) == [2]
    results, latest = await read_feed(engine)
    assert match_ids(results) == [2]
    await engine.advance(1000)
    assert (await read_feed(engine, latest))[0] == (await read_feed(engine))[0] == []


async def test_a_long_feed_is_trimmed_in_steps_and_keeps_what_is_young(start_engine, monkeypatch):
    monkeypatch.setattr(feed, "_DROPPED_AT_ONCE", 2)
    engine = await start_engine(record_retention=100)
    log = feed.Feed(engine.core)
    for number in range(9):
        await log.add(admin_pb2.GameResult(table_id="a", game_id=f"{number}", match_id=f"{number}"))
        await engine.advance(50 * (number == 6))
    for _ in range(4):
        await engine.advance(20)
    assert match_ids((await read_feed(engine))[0]) == [7, 8]


@pytest.mark.parametrize("rewritten", [False, True])
async def test_a_cursor_into_writes_that_the_store_lost_is_an_error(engine, rewritten):
    log, key = feed.Feed(engine.core), Key("feed", "a")
    await log.add(admin_pb2.GameResult(table_id="a", game_id="lost"))
    _, cursor = await read_feed(engine)
    await engine.store.commit(Change(key, await engine.store.load(key), None))
    if rewritten:
        await log.add(admin_pb2.GameResult(table_id="a", game_id="would be skipped"))
    with refused("CURSOR_EXPIRED", match="lost"):
        await read_feed(engine, cursor)


async def test_a_cursor_that_the_feed_never_gave_is_refused(engine):
    _, cursor = await read_feed(engine)
    for wrong in ("x", "名", "AAAA", cursor[:-8], "/" * 4000):
        with refused("INVALID_ARGUMENT", match="cursor"):
            await read_feed(engine, wrong)
