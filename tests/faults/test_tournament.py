import asyncio
from collections import Counter
from contextlib import AsyncExitStack
from functools import partial
from itertools import cycle

import pytest

from harness.waiting import eventually
from landlord.v1 import admin_pb2, game_pb2
from landlord_clients.ai import load_bot
from landlord_clients.sdk import Admin, Client, Connection
from tests.faults import scale
from tests.support.engine import ADMIN_KEY
from tests.support.tournaments import (
    FINISHED,
    KNOCKOUT,
    knockout_totals,
    recount,
    recount_knockout,
    terms,
    totals,
)

ENTRANTS, ROUNDS, DEALS_PER_ROUND = scale.ENTRANTS, 2, 2
DEALS = ROUNDS * DEALS_PER_ROUND
PATIENT = {f"{what}_time": {"duration": {"seconds": 200}} for what in ("bid", "double", "play")}


async def whole_history(client):
    game_ids = {game.game_id for game in await client.history()}
    return len(game_ids) == DEALS and game_ids


async def test_a_tournament_finishes_through_a_replicas_death_and_matches_a_recount(
    redis, start_replicas
):
    replicas = await start_replicas("--redis", redis.url)
    targets = [replica.target for replica in replicas]
    games_ended = 0

    async def play(entry, bot):
        nonlocal games_ended
        while table := await entry.next_table():
            await table.play_game(bot)
            games_ended += 1
            # The first deal is on the point of being scored, and the second is under way.
            if games_ended == ENTRANTS:
                replicas[0].kill()

    async with AsyncExitStack() as stack:
        connections = [
            await stack.enter_async_context(
                Connection(targets, routing_hint=scale.follows_hint(hint))
            )
            for hint in (True, False)
        ]
        clients = [
            await stack.enter_async_context(Client(connections[n % 2], name=f"Bot {n}", bot=True))
            for n in range(ENTRANTS)
        ]
        cup = await clients[0].create_tournament(
            "Cup",
            terms(
                rounds=ROUNDS, deals_per_round=DEALS_PER_ROUND, max_players=ENTRANTS, rules=PATIENT
            ),
        )
        entries = [await client.join_tournament(cup.state.invite_code) for client in clients]
        bots = [load_bot(level) for level in ("random", "novice", "skilled")] * (ENTRANTS // 3)
        await asyncio.gather(*map(play, entries, bots))

        standings = await cup.standings()
        # The games are found through the players' histories, not through the tournament.
        game_ids = set()
        for client in clients:
            game_ids |= await eventually(partial(whole_history, client), "the histories")
        games = [await clients[0].record(game_id) for game_id in game_ids]

    assert not replicas[0].running
    assert any(connection.retries for connection in connections), "nobody used the dead replica"
    assert (cup.state.status, cup.state.deals_scored) == (FINISHED, DEALS)
    assert totals(standings) == recount(games)
    assert list(Counter(game.proof.seed for game in games).values()) == [ENTRANTS // 3] * DEALS
    assert (
        len({(p.name, game.proof.seed) for game in games for p in game.players}) == ENTRANTS * DEALS
    )
    assert {actor for game in games for actor in game.actors} == {game_pb2.ACTOR_PLAYER}
    for row in standings:
        assert row.rank == 1 + sum(other.matchpoints > row.matchpoints for other in standings)


@pytest.mark.long
async def test_a_paid_knockout_finishes_through_a_replicas_death_and_matches_a_recount(
    redis, start_replicas
):
    replicas = await start_replicas("--redis", redis.url, "--admin-key", ADMIN_KEY)
    names, games_ended = [f"User {n}" for n in range(24)], 0

    async def play(client, bot):
        nonlocal games_ended
        entry = await client.join_tournament(tournament_id=cup.id)
        while table := await entry.next_table():
            await table.play_game(bot)
            games_ended += 1
            # The first round is on the point of being cut.
            if games_ended == len(names) * DEALS_PER_ROUND:
                replicas[0].kill()

    async def paid_out():
        audit = await admin.call(admin_pb2.AuditCoinsRequest(), admin_pb2.AuditCoinsResponse)
        return audit.adds_up and not audit.coins.held

    async with AsyncExitStack() as stack:
        connection = await stack.enter_async_context(Connection([r.target for r in replicas]))
        admin, clients = Admin(connection, key=ADMIN_KEY), []
        cup = await admin.create_tournament(
            "Cup",
            terms(
                format=KNOCKOUT,
                deals_per_round=DEALS_PER_ROUND,
                rules=PATIENT,
                entry_fee=10,
                prizes=[{"coins": 100}, {"coins": 20, "places": 5}],
            ),
        )
        for name in names:
            token = (await admin.issue_token(name, name=name)).token
            clients.append(await stack.enter_async_context(Client(connection, token=token)))
            await admin.add_coins(name, 10, transfer_id=name)
            await admin.enter_tournament(cup.id, name)
        await cup.start()
        await asyncio.gather(*map(play, clients, cycle(map(load_bot, ("novice", "skilled")))))
        await eventually(paid_out, "the prizes")
        standings = await cup.standings()
        balances = [await admin.coins(row.entrant.name) for row in standings]
        ids = {game.game_id for client in clients for game in await client.history()}
        games = [await admin.record(game_id) for game_id in ids]

    assert not replicas[0].running
    assert connection.retries, "nobody used the dead replica"
    games.sort(key=lambda game: game.start_time.ToMilliseconds())
    assert knockout_totals(standings, DEALS_PER_ROUND) == recount_knockout(games, names)
    assert Counter(row.round for row in standings) == {1: 12, 2: 6, 3: 3, 4: 3}
    assert balances == [100] + [20] * 5 + [0] * 18
