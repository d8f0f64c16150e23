from contextlib import aclosing

from landlord.v1 import table_pb2, tournament_pb2
from tests.support.crashes import crash_points, crashing
from tests.support.engine import refused
from tests.support.games import play_out, view_of
from tests.support.scenarios import (
    NOVICE,
    RATED,
    account,
    guests,
    passing_bot,
    rated_game,
    seat,
    start_match,
)
from tests.support.stores import on_both_stores


async def ban(engine, player, seconds=None):
    end = seconds and {"seconds": engine.clock() // 1000 + seconds}
    await engine.operator.BanPlayer(
        player_id=player.player_id, ban={"reason": "串通 <b>", "end_time": end}
    )


async def leaders(player):
    return {line.player.player_id for line in (await player.ListLeaders()).leaders}


async def test_a_banned_player_is_told_why_on_every_call_and_stream(start_engine):
    one, two = await start_engine(), await start_engine()
    ann = await account(one, "ann")
    table_id = (await ann.CreateTable()).view.table.table_id
    async with aclosing(ann.on(two).Watch(table_id=table_id)) as stream:
        await anext(stream)
        await ban(one, ann, 3600)
        await two.services.dispatcher.gate._players.revocations.catch_up()
        with refused("BANNED", "until 2027-01-15 09:00 UTC: 串通 <b>") as caught:
            async for _ in stream:
                pass
    assert caught.value.ban == (await one.operator.LookUpPlayer(user_id="ann")).ban

    for token in (ann, ann.on(two), await account(one, "ann")):
        with refused("BANNED", "串通"):
            await token.GetPlayer()
    with refused("BANNED", "seat 0"):
        await one.operator.CreateMatch(seats=[seat(ann), NOVICE, NOVICE])


async def test_a_ban_hides_a_rating_until_it_runs_out_or_is_lifted(engine):
    ann, bo, cy = players = await guests(engine)
    await rated_game(engine, players)
    await ban(engine, ann, 100)
    await ban(engine, bo)
    assert await leaders(cy) == {cy.player_id}

    await engine.advance(100)
    assert await leaders(ann) == {ann.player_id, cy.player_id}
    await engine.operator.UnbanPlayer(player_id=bo.player_id, request_id="lift")
    assert len(await leaders(bo)) == 3
    await ban(engine, bo)
    await engine.operator.UnbanPlayer(player_id=bo.player_id, request_id="lift")
    with refused("BANNED"):
        await bo.GetPlayer()


@on_both_stores
async def test_a_ban_reaches_queues_tables_and_tournaments_through_a_crash(engine):
    for crash in crash_points():
        ann, bo = await guests(engine, 2)
        table = (await bo.CreateTable(private=True)).view
        await ann.JoinTable(invite_code=table.invite_code)
        contest = (await bo.CreateTournament(join=True)).tournament
        await ann.JoinTournament(invite_code=contest.invite_code)
        own = (await ann.CreateTournament()).tournament
        await ann.JoinQueue(queue=RATED)
        with crashing(engine, crash):
            await ban(engine, ann)
        if not crash.writes:
            continue
        await engine.advance(2)

        assert not (await view_of(bo, table.table.table_id)).table.seats[1].HasField("occupant")
        standing = await bo.GetTournament(tournament_id=contest.tournament_id)
        assert standing.tournament.entrant_count == 1
        called_off = (await bo.GetTournament(tournament_id=own.tournament_id)).tournament
        assert called_off.status == tournament_pb2.TOURNAMENT_STATUS_CANCELLED
        await engine.operator.UnbanPlayer(player_id=ann.player_id)
        with refused("NOT_FOUND"):
            await ann.GetTicket(queue=RATED)


async def test_the_house_finishes_a_banned_players_game_and_their_series_ends(engine):
    ann, *others = await guests(engine)
    table_id = await start_match(engine, [ann, *others], games=9)
    await ban(engine, ann)
    await engine.operator.UnbanPlayer(player_id=ann.player_id)
    for retake in (ann.JoinTable, ann.SetAutoplay):
        with refused("NOT_PERMITTED", "removed"):
            await retake(table_id=table_id)

    view = await play_out(engine, table_id, others, passing_bot)
    assert view.game.HasField("outcome")
    assert view.table.series.ending == table_pb2.SERIES_ENDING_PLAYER_REMOVED


async def test_a_ban_needs_a_reason_that_can_be_shown_and_an_end_to_come(engine):
    ann = await engine.sign_in()
    for cause, fields in (
        ("needs a reason", {}),
        ("200 characters", {"reason": "x" * 201}),
        ("one line", {"reason": "a\x1b[2Jb"}),
        ("future", {"reason": "x", "end_time": {"seconds": 5}}),
        ("not a time", {"reason": "x", "end_time": {"seconds": 2**62}}),
    ):
        with refused("INVALID_ARGUMENT", cause):
            await engine.operator.BanPlayer(player_id=ann.player_id, ban=fields)
    await ann.GetPlayer()
