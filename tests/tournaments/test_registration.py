import asyncio

from landlord.v1 import bot_pb2, convert
from landlord.v1 import tournament_pb2 as api
from tests.support.engine import refused
from tests.support.scenarios import guests
from tests.support.stores import on_both_stores
from tests.support.tournaments import (
    CANCELLED,
    NO_CLOCKS,
    REGISTERING,
    RUNNING,
    start_tournament,
    state,
    terms,
)

DAY = 86_400


async def organise(engine, **fields):
    organiser = await engine.sign_in("Olga")
    return organiser, (await organiser.CreateTournament(**fields)).tournament


async def listed(player, **fields):
    return [one.name for one in (await player.ListTournaments(**fields)).tournaments]


async def test_a_new_tournament_has_the_default_terms_and_its_organisers_name(engine):
    _, made = await organise(engine)
    assert (made.name, made.status, made.entrant_count) == ("Olga", REGISTERING, 0)
    assert convert.rules_from_proto(made.terms.rules).play_time == 30
    assert (made.terms.rounds, made.terms.deals_per_round, made.terms.min_entrants) == (3, 2, 9)
    assert made.terms.house_level == bot_pb2.BOT_LEVEL_SKILLED
    assert made.terms.break_time.seconds == 10
    assert not made.HasField("entry")


async def test_terms_out_of_range_are_refused_by_name_and_make_nothing(engine):
    ann = await engine.sign_in()
    for fields, cause in [
        ({"terms": {"rounds": 0}}, "rounds must be from 1 to 100"),
        ({"terms": {"deals_per_round": 11}}, "deals_per_round"),
        ({"terms": {"min_entrants": 3}}, "min_entrants must be from 6"),
        ({"terms": {"max_players": 301}}, "max_players"),
        ({"terms": {"format": 7}}, "7 is not a tournament format"),
        ({"terms": {"format": 1, "max_players": 3001}}, "max_players must be from 1 to 3,000"),
        ({"terms": {"format": 1, "rounds": 3}}, "leave rounds out"),
        ({"terms": {"format": 1, "advance_percent": 100}}, "advance_percent"),
        ({"terms": {"format": 1, "rules": NO_CLOCKS}, "private": True}, "must have clocks"),
        ({"terms": {"advance_percent": 50}}, "only a knockout"),
        ({"terms": {"house_level": 99}}, "99 is not a bot level"),
        ({"terms": {"break_time": {"seconds": -1}}}, "break_time"),
        ({"terms": {"break_time": {"seconds": 2**62}}}, "break_time"),
        ({"terms": {"rules": {"base_stake": 0}}}, "base_stake"),
        ({"terms": {"rules": NO_CLOCKS}}, "only a private tournament"),
        ({"start_time": {"seconds": 5}}, "start_time"),
        ({"start_time": {"seconds": 2**62}}, "start_time"),
        ({"request_id": "x" * 200}, "request_id"),
    ]:
        with refused("INVALID_ARGUMENT", cause):
            await ann.CreateTournament(**fields)
    with refused("INVALID_NAME"):
        await ann.CreateTournament(name="\x1b[2JCup")
    assert await listed(ann, mine=True) == await listed(ann) == []


async def test_an_id_or_token_that_names_nothing_is_refused(engine):
    ann, made = await organise(engine)
    for call in ("Get", "Join", "Leave", "Start", "Cancel"):
        with refused("INVALID_ARGUMENT", "tournament_id is required"):
            await getattr(ann, f"{call}Tournament")()
        for wrong in ("0" * 20, "{a}:*\0", made.tournament_id + ".1"):
            with refused("NOT_FOUND"):
                await getattr(ann, f"{call}Tournament")(tournament_id=wrong)
    for fields in ({"page_token": "x"}, {"page_size": -1}):
        with refused("INVALID_ARGUMENT"):
            await ann.ListDealResults(tournament_id=made.tournament_id, **fields)
        with refused("INVALID_ARGUMENT"):
            await ann.ListTournaments(**fields)


async def test_house_bots_fill_the_field_to_its_least_size_and_to_whole_tables(engine):
    for players, least, field in [(1, 9, 9), (7, 6, 9), (6, 6, 6), (2, 7, 9)]:
        level = bot_pb2.BOT_LEVEL_NOVICE
        tournament_id, (ann, *_) = await start_tournament(
            engine, players, min_entrants=least, house_level=level, break_time={"seconds": 9}
        )
        rows = (await ann.GetStandings(tournament_id=tournament_id)).standings
        assert [row.entrant.house_level for row in rows] == [0] * players + [level] * (
            field - players
        )
        assert len({row.entrant.name for row in rows}) == field


async def test_only_the_organiser_starts_or_cancels_and_nobody_registers_afterwards(engine):
    olga, made = await organise(engine, open_to_all=True)
    ann, bo = await guests(engine, 2)
    which = {"tournament_id": made.tournament_id}
    with refused("NOT_OPEN", "nobody has registered", "NO_ENTRANTS"):
        await olga.StartTournament(**which)
    assert (await ann.JoinTournament(**which)).tournament.entry.entrant_number == 1
    for call in (ann.StartTournament, ann.CancelTournament):
        with refused("NOT_PERMITTED"):
            await call(**which)
    assert (await olga.StartTournament(**which)).tournament.status == RUNNING
    for call in (bo.JoinTournament, olga.CancelTournament):
        with refused("NOT_OPEN", "already started", "TOURNAMENT_STARTED"):
            await call(**which)


async def test_a_cancelled_tournament_takes_nobody(engine):
    olga, made = await organise(engine, join=True)
    which = {"tournament_id": made.tournament_id}
    assert made.entry.may_withdraw
    after = (await olga.CancelTournament(**which)).tournament
    assert (after.status, after.cancellation) == (CANCELLED, api.CANCELLATION_BY_ORGANISER)
    assert not after.entry.may_withdraw
    for call in ((await engine.sign_in()).JoinTournament, olga.StartTournament):
        with refused("NOT_OPEN", "was cancelled", "TOURNAMENT_CANCELLED"):
            await call(**which)


async def test_a_tournament_starts_at_its_time_unless_nobody_has_registered(engine):
    at = {"seconds": engine.clock.now // 1000 + 600}
    olga, entered = await organise(engine, start_time=at, join=True)
    empty = (await olga.CreateTournament(start_time=at)).tournament
    await engine.advance(599)
    assert (await state(olga, entered.tournament_id)).status == REGISTERING
    await engine.advance(1)
    assert (await state(olga, entered.tournament_id)).status == RUNNING
    assert (await state(olga, empty.tournament_id)).cancellation == api.CANCELLATION_NO_ENTRANTS


async def test_a_tournament_that_nobody_starts_is_cancelled_after_a_day(engine):
    olga, made = await organise(engine, join=True)
    await engine.advance(DAY)
    after = await state(olga, made.tournament_id)
    assert (after.status, after.cancellation) == (CANCELLED, api.CANCELLATION_NOT_STARTED)


async def test_a_private_tournament_is_unlisted_and_needs_its_code(engine):
    _, made = await organise(engine, private=True)
    ann = await engine.sign_in()
    assert await listed(ann) == []
    for call in (ann.GetTournament, ann.JoinTournament, ann.GetStandings, ann.ListDealResults):
        with refused("NOT_FOUND"):
            await call(tournament_id=made.tournament_id)
    assert (await ann.GetTournament(invite_code=made.invite_code)).tournament.invite_code == ""
    await ann.JoinTournament(invite_code=made.invite_code.lower())
    assert (await state(ann, made.tournament_id)).invite_code == made.invite_code


async def test_a_repeated_request_is_applied_once_on_any_replica(start_engine):
    one, two = await start_engine(), await start_engine()
    olga, made = await organise(one, request_id="make", private=True)
    again = await olga.on(two).CreateTournament(request_id="make", private=True)
    assert again.tournament == made
    ann = await one.sign_in()
    await ann.JoinTournament(request_id="in", invite_code=made.invite_code)
    for replica in (one, two):
        await ann.on(replica).LeaveTournament(request_id="out", tournament_id=made.tournament_id)
    late = await ann.on(two).JoinTournament(request_id="in", invite_code=made.invite_code)
    assert late.tournament.entrant_count == 0
    assert await listed(ann, mine=True) == []


@on_both_stores
async def test_of_many_who_register_at_once_on_two_replicas_only_enough_get_in(start_engine):
    replicas = await start_engine(), await start_engine()
    olga, made = await organise(replicas[0], terms=terms(max_players=9), open_to_all=True)
    players = await guests(replicas[0], 14)
    answers = await asyncio.gather(
        *(
            player.on(replicas[number % 2]).JoinTournament(tournament_id=made.tournament_id)
            for number, player in enumerate(players)
        ),
        return_exceptions=True,
    )
    admitted = {
        p.player_id for p, a in zip(players, answers, strict=True) if "started" not in str(a)
    }
    rows = (await olga.GetStandings(tournament_id=made.tournament_id)).standings
    assert len(rows) == 9
    assert {row.entrant.player_id for row in rows} == admitted


async def test_lists_put_those_not_over_first_and_then_the_newest(engine):
    olga, ids = await engine.sign_in(), {}
    for name in "abcd":
        made = await olga.CreateTournament(name=name, open_to_all=True)
        ids[name] = made.tournament.tournament_id
        await engine.advance(1)
    await olga.CancelTournament(tournament_id=ids["c"])
    first = await olga.ListTournaments(page_size=3)
    assert [one.name for one in first.tournaments] == ["d", "b", "a"]
    assert await listed(olga, page_token=first.next_page_token) == ["c"]
    assert await listed(olga, mine=True, unfinished=True) == ["d", "b", "a"]
    ann = await engine.sign_in()
    await ann.JoinTournament(tournament_id=ids["b"])
    assert await listed(ann, mine=True) == ["b"]


async def test_a_player_has_a_part_in_only_so_many_tournaments(start_engine):
    engine = await start_engine(tournaments_per_player=1)
    olga, first = await organise(engine)
    _, other = await organise(engine, open_to_all=True)
    with refused("LIMIT_REACHED", detail="TOO_MANY_TOURNAMENTS") as caught:
        await olga.CreateTournament()
    assert caught.value.limit == 1
    with refused("LIMIT_REACHED"):
        await olga.JoinTournament(tournament_id=other.tournament_id)
    await olga.JoinTournament(tournament_id=first.tournament_id)
    await olga.CancelTournament(tournament_id=first.tournament_id)
    await olga.JoinTournament(tournament_id=other.tournament_id)


async def test_an_operator_can_switch_players_tournaments_off(start_engine):
    with refused("SWITCHED_OFF"):
        await organise(await start_engine(player_tables=False))
