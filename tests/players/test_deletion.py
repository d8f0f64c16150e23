from harness.waiting import eventually
from landlord.formats.v1.lobby_pb2 import FeedEntry, StoredFeed
from landlord.store import Key, Write
from landlord.v1 import records
from tests.support.games import play_out
from tests.support.scenarios import (
    NOVICE,
    RATED,
    account,
    guests,
    passing_bot,
    rated_game,
    read_feed,
    seat,
    void_match,
)
from tests.support.store_contents import stored_bytes
from tests.support.stores import on_both_stores
from tests.support.tournaments import (
    CANCELLED,
    FINISHED,
    NO_CLOCKS,
    play_to_the_end,
    state,
    tables_now,
    terms,
)

DAY = 86_400
NAME, USER_ID = "Zebedee", "user-seven"


async def enter(organiser, others, **fields):
    asked = terms(max_players=1 + len(others), **fields)
    made = (await organiser.CreateTournament(terms=asked, join=True)).tournament
    for player in others:
        await player.JoinTournament(invite_code=made.invite_code)
    return made.tournament_id


@on_both_stores
async def test_a_deleted_players_name_is_nowhere_in_the_store(engine, store_url):
    zeb, others = await account(engine, USER_ID, name=NAME), await guests(engine, 5)
    played = await rated_game(engine, [zeb, *others[:2]])
    await void_match(engine, zeb, "m")
    await play_to_the_end(engine, [zeb, *others], await enter(zeb, others))
    running = await enter(zeb, others, deals_per_round=2, break_time={"seconds": 600})
    await engine.advance(600)
    (table_id,) = await tables_now([zeb], running)
    await play_out(
        engine, table_id, (await tables_now([zeb, *others], running))[table_id], passing_bot
    )
    await zeb.CreateTournament(name=f"{NAME}'s cup")
    await zeb.JoinQueue(queue=RATED)
    await zeb.CreateTable(private=True, bots=[1, 1], rules=NO_CLOCKS)
    shared = (await others[0].CreateTable()).view.table.table_id
    await zeb.JoinTable(table_id=shared)
    assert NAME.encode() in stored_bytes(engine, store_url)

    await engine.operator.DeletePlayer(user_id=USER_ID)

    record = (await others[0].GetRecord(game_id=played.game_id)).record
    assert sorted(player.name for player in record.players) == ["", "Guest 0", "Guest 1"]
    assert records.read_record(records.to_text(record).encode()).steps == record.steps
    assert NAME not in str(await read_feed(engine))
    assert NAME not in str(await others[0].GetStandings(tournament_id=running))
    assert NAME not in str(await others[0].GetView(table_id=shared))
    assert NAME.encode() not in stored_bytes(engine, store_url)


@on_both_stores
async def test_the_operator_can_settle_a_game_that_ends_after_the_deletion(engine, store_url):
    zeb, bo = await account(engine, USER_ID, name=NAME), await engine.sign_in("Bo")
    made = await engine.operator.CreateMatch(seats=[seat(zeb), seat(bo), NOVICE], wait_time={})
    await engine.operator.DeletePlayer(user_id=USER_ID)
    await play_out(engine, made.table_id, [bo], passing_bot)
    (result,), _ = await read_feed(engine)
    seats = [(place.occupant.name, place.user_id) for place in result.seats]
    assert seats == [("", USER_ID), ("Bo", ""), ("Novice bot", "")]
    assert result.seats[0].score
    await engine.advance(600)
    assert NAME.encode() not in stored_bytes(engine, store_url)
    await engine.advance(31 * DAY)
    assert USER_ID.encode() not in stored_bytes(engine, store_url)


@on_both_stores
async def test_the_operator_can_settle_a_game_that_was_withheld_at_the_deletion(engine):
    zeb, others = await account(engine, USER_ID, name=NAME), await guests(engine, 5)
    tournament_id = await enter(others[0], [zeb, *others[1:]])
    (table_id,) = await tables_now([zeb], tournament_id)
    seated = (await tables_now([zeb, *others], tournament_id))[table_id]
    await play_out(engine, table_id, seated, passing_bot)
    await engine.operator.DeletePlayer(user_id=USER_ID)
    await engine.advance(1000)
    final = await play_to_the_end(engine, others, tournament_id)
    results, _ = await read_feed(engine)
    assert final.tournament.status == FINISHED
    assert [place.user_id for one in results for place in one.seats if place.user_id] == [USER_ID]


@on_both_stores
async def test_a_deleted_organisers_tournament_is_called_off_and_unlisted(engine):
    olga, ann = await guests(engine, 2)
    made = (await olga.CreateTournament()).tournament
    await ann.JoinTournament(invite_code=made.invite_code)
    await engine.operator.DeletePlayer(player_id=olga.player_id)
    await engine.settle()
    seen = await state(ann, made.tournament_id)
    assert (seen.status, seen.name, seen.organiser.name) == (CANCELLED, "", "")
    assert not (await ann.ListTournaments()).tournaments


@on_both_stores
async def test_a_result_stored_with_its_names_in_format_1_loses_a_deleted_one(
    start_engine, store_url
):
    engine = await start_engine()
    zeb = await account(engine, USER_ID, name=NAME)
    await void_match(engine, zeb)
    (result,), _ = await read_feed(engine)
    key, now = Key("feed", result.table_id[0]), engine.clock.now
    await engine.store.commit(Write(key, await engine.store.load(key), None))
    body = StoredFeed(format_version=1, first_stamp=now, oldest_stamp=now, newest_stamp=now)
    entry = FeedEntry(stamp=now, result=result).SerializeToString()
    await engine.store.commit(Write(key, None, body.SerializeToString(), entry=entry))
    await start_engine()
    await eventually(lambda: engine.store.load(Key("feed-marks", "all")))
    assert NAME in str(await read_feed(engine))
    await engine.operator.DeletePlayer(user_id=USER_ID)
    (result,), _ = await read_feed(engine)
    assert (result.seats[0].occupant.name, result.seats[0].user_id) == ("", USER_ID)
    await engine.advance(600)
    assert NAME.encode() not in stored_bytes(engine, store_url)
