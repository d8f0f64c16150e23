import asyncio
from contextlib import aclosing

import pytest

from harness.waiting import eventually
from landlord.v1 import game_pb2, lobby_pb2, table_pb2, tournament_pb2
from landlord_clients.sdk import Admin, LandlordError
from tests.sdk.network import first_move, play_out, until
from tests.support.engine import ADMIN_KEY, skilled_bots
from tests.support.scenarios import passing_bot
from tests.support.stores import on_redis


async def as_time_passes(engine, work):
    task = asyncio.ensure_future(work)
    while not (await asyncio.wait([task], timeout=0.05))[0]:
        await engine.advance(0.25)
    return task.result()


async def test_a_quick_match_is_filled_by_house_bots_and_joins_the_history(serve, connect):
    engine = await serve(quick_match_wait=1)
    client = await connect(engine.target)
    await client.rename("小明")
    table = await as_time_passes(engine, client.quick_match("novice"))
    view = await table.play_game(first_move)
    assert view.table.seats[view.seat].occupant.name == client.player.name == "小明"
    assert [game.game_id for game in await eventually(client.history)] == [view.game_id]
    assert view.game_id in await client.export(view.game_id)
    assert (await client.export(view.game_id, form="json")).startswith("{")


async def test_a_quick_match_of_a_variant_has_its_rules_and_a_shown_hand(serve, connect):
    engine = await serve(quick_match_wait=1)
    client = await connect(engine.target)
    with pytest.raises(ValueError, match=r"one of wild_cards, .*, not 'wild'"):
        await client.quick_match(variant="wild")
    table = await as_time_passes(engine, client.quick_match(variant="show_hands", show_hand=True))
    view = await until(table, lambda view: view.game.hand)
    assert view.table.rules.show_hands
    assert view.seat in [hand.seat for hand in view.game.shown_hands]


@pytest.mark.parametrize("players", [2, 4])
async def test_a_quick_match_for_two_or_four_is_played_and_its_deal_checked(
    serve, connect, players
):
    engine = await serve(nonce_time=60)
    clients = [await connect(engine.target) for _ in range(players)]
    with pytest.raises(ValueError, match=f"no queue has no_shuffle with players={players}"):
        await clients[0].quick_match(variant="no_shuffle", players=players)
    tables = await asyncio.gather(*(client.quick_match(players=players) for client in clients))
    view, *_ = await play_out(tables, passing_bot)
    assert len(view.proof.nonces) == players and all(view.proof.nonces)
    assert all(table.deal_checked for table in tables)
    await tables[0].leave()
    assert not await clients[0].open_tables()
    assert [table.table_id for table in await clients[0].open_tables(players=[players])] == [
        tables[0].id
    ]


async def test_a_shared_game_opens_for_a_stranger_who_could_not_read_or_share_it(connect, target):
    ann, stranger = await connect(target), await connect(target)
    table = await ann.create_table(private=True, bots=["novice"] * 2)
    game_id = (await table.play_game(first_move)).game_id
    for refused in (stranger.record, stranger.share):
        with pytest.raises(LandlordError, match="no such record"):
            await refused(game_id)
    assert await stranger.shared_record(await ann.share(game_id)) == await ann.record(game_id)


async def test_only_the_host_removes_a_bot_and_the_next_player_is_host_after_them(connect, target):
    ann, bob = await connect(target), await connect(target)
    hosts = await ann.create_table(private=True, bots=["novice"])
    guests = await bob.join_table(hosts.view.invite_code)
    await play_out([hosts, guests])
    with pytest.raises(LandlordError, match="only the host"):
        await guests.remove_bot(1)
    await hosts.remove_bot(1)
    await guests.add_bot("novice")
    await hosts.leave()
    await guests.remove_bot(1)
    await until(guests, lambda view: not any(s.occupant.name for s in view.table.seats[:2]))


async def test_three_players_meet_in_the_rated_queue_and_on_the_leaderboard(serve, connect):
    engine = await serve()
    clients = [await connect(engine.target, bot=bot) for bot in (True, False, False)]
    tables = await as_time_passes(engine, asyncio.gather(*(c.rated_match() for c in clients)))
    view, *_ = await play_out(tables)
    assert view.table.mode == table_pb2.MODE_RATED

    async def all_are_listed():
        return len(await clients[0].leaders()) == 3

    await eventually(all_are_listed)
    (bot,) = await clients[1].leaders(only="bots")
    assert bot.player.rating == (await clients[1].profile(clients[0].player.player_id)).rating
    with pytest.raises(LandlordError, match="closed"):
        await tables[0].play_game(first_move)


@on_redis
async def test_a_watch_of_the_feed_goes_on_at_another_replica_without_gap_or_repeat(serve):
    one, two = await serve(), await serve()
    async with Admin([one.target, two.target], key=ADMIN_KEY) as admin:
        await admin.issue_token("u1")
        seen = []
        async with aclosing(admin.watch_results()) as pages:
            assert not (await anext(pages)).results
            for match_id in "ab":
                await admin.create_match(["u1"], bots=["novice"] * 2, match_id=match_id)
                await admin.void_table(match_id=match_id)
                await (two if seen else one).settle()
                while match_id not in seen:
                    seen += [result.match_id for result in (await anext(pages)).results]
                one.services.streams.drain()
    assert seen == ["a", "b"]


async def test_cancelling_the_wait_leaves_the_queue(connect, target):
    client = await connect(target)
    waiting = asyncio.create_task(client.rated_match())

    async def status():
        try:
            request = lobby_pb2.GetTicketRequest(queue=lobby_pb2.QUEUE_RATED)
            return (await client.call(request, lobby_pb2.GetTicketResponse)).ticket.status
        except LandlordError:
            return None

    assert await eventually(status) == lobby_pb2.TICKET_STATUS_WAITING
    waiting.cancel()
    await asyncio.wait([waiting])
    assert await status() == lobby_pb2.TICKET_STATUS_LEFT


async def test_an_entrant_plays_a_tournament_to_its_final_ranking(connect, target):
    organiser, entrant = await connect(target), await connect(target)
    terms = tournament_pb2.TournamentTerms(
        rounds=1, deals_per_round=2, min_entrants=6, break_time={}
    )
    organised = await organiser.create_tournament("Cup", terms, private=True)
    entered = await entrant.join_tournament(organised.state.invite_code)
    await organised.start()
    played = []
    while table := await entered.next_table():
        played.append((await table.play_game(first_move)).game_id)

    seen = await (await connect(target)).watch_tournament(organised.state.invite_code)
    assert seen.state.status == tournament_pb2.TOURNAMENT_STATUS_FINISHED
    assert len(await seen.standings()) == 6
    games = [table.game_id for deal in await seen.results() for table in deal.tables]
    assert len(games) == 4
    assert [game for game in games if game in played] == played != []


async def test_a_tournament_can_be_left_and_called_off(connect, target):
    client = await connect(target)
    tournament = await client.create_tournament(join=True)
    assert [listed.entrant_count for listed in await client.tournaments()] == [1]
    await tournament.leave()
    with pytest.raises(LandlordError, match="not entered"):
        await tournament.next_table()
    await tournament.cancel()
    assert await tournament.next_table() is None


async def test_a_ladder_game_counts_and_is_reviewed(serve, connect):
    async def with_chances(request):
        ranked = await skilled_bots(request)
        for place, suggestion in enumerate(ranked.suggestions):
            suggestion.win_chance = 0.5 / (place + 1)
        return ranked

    client = await connect((await serve(rank_moves=with_chances)).target)
    view = await (await client.start_ladder_game()).play_game(first_move)
    rung = (await client.ladder()).rungs[0]
    assert rung.wins + rung.losses == 1
    assert {move.step.seat for move in (await client.review(view.game_id)).moves} == {view.seat}


async def test_a_puzzle_is_played_face_up(connect, target):
    client = await connect(target)
    table = await client.start_puzzle()
    assert len((await until(table, lambda view: view.my_turn)).game.open_hands) == 3
    assert (await table.play_game(first_move)).ending == game_pb2.ENDING_PLAYED_OUT
    assert (await client.puzzles())[0].attempts == 1
    assert not table.deal_checked


async def test_the_next_puzzle_follows_the_one_that_is_named(connect, target):
    client = await connect(target)
    ids = [puzzle.puzzle_id for puzzle in await client.puzzles()]
    assert (await client.start_puzzle(ids[39], next=True)).view.table.contest_id == ids[40]


async def test_an_operator_seats_its_own_users_and_reads_the_results(serve, connect):
    engine = await serve()
    async with Admin(engine.target, key=ADMIN_KEY) as admin:
        account = await admin.issue_token("user-7", name="Ann")
        ann = await connect(engine.target, token=account.token)
        bots = ["novice", "novice"]
        match = await admin.create_match(["user-7"], bots=bots, match_id="first")
        await (await ann.join_table(table_id=match.table_id)).play_game(first_move)
        await admin.create_match(["user-7"], bots=bots, match_id="second")
        assert await admin.void_table(match_id="second") == game_pb2.ENDING_VOIDED

        results, cursor = [], ""
        while len(results) < 2:
            await engine.advance(1)
            page = await admin.results(cursor)
            results, cursor = [*results, *page.results], page.cursor
        assert sorted(result.match_id for result in results) == ["first", "second"]

        await admin.revoke_tokens("user-7")
        with pytest.raises(LandlordError) as refused:
            await ann.profile()
        assert refused.value.reason == "TOKEN_INVALID"
        await admin.delete_player(player_id=account.player.player_id)
        assert (await admin.issue_token("user-7")).player.player_id != account.player.player_id
        with pytest.raises(ValueError, match="either user_id or player_id"):
            await admin.delete_player()
