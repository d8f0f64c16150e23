import random
import secrets
from statistics import mean

import pytest

from landlord.v1 import convert
from landlord_clients.ai import load_bot
from tests.support.games import make_move, view_of
from tests.support.scenarios import RATED, settle_queues, ticket

LEVELS = ("skilled", "novice", "random")
ROUNDS = 110


async def play(table_id, bots):
    """Each player's bot sees only that player's view."""
    views = {player: await view_of(player, table_id) for player in bots}
    by_seat, view = {view.seat: player for player, view in views.items()}, views.popitem()[1]
    while view.game.to_act:
        player = by_seat[view.game.to_act[0]]
        view = await view_of(player, table_id)
        move = bots[player](convert.view_from_proto(view.game))
        view = (await make_move(player, view, move)).view


@pytest.mark.long
async def test_a_season_ranks_bots_in_the_order_of_their_strength(engine, monkeypatch):
    chance = random.Random(2026)
    monkeypatch.setattr(secrets, "token_bytes", chance.randbytes)
    monkeypatch.setattr(secrets, "SystemRandom", lambda: chance)
    bots = {await engine.sign_in(level, bot=True): load_bot(level) for level in LEVELS * 3}

    for _ in range(ROUNDS):
        present, tables = chance.sample(list(bots), 6), {}
        for player in present:
            await player.JoinQueue(queue=RATED)
        while sum(map(len, tables.values())) < len(present):
            await engine.advance(3)
            await settle_queues(engine)
            for player in present:
                if table_id := (await ticket(player)).table_id:
                    tables.setdefault(table_id, {})[player] = bots[player]
        for table_id, seated in tables.items():
            await play(table_id, seated)
        await engine.settle()

    leaders = [leader.player for leader in (await present[0].ListLeaders()).leaders]
    assert sum(player.rating.games for player in leaders) == ROUNDS * 6
    skilled, novice, aimless = (
        mean(player.rating.value for player in leaders if player.name == level) for level in LEVELS
    )
    print(f"skilled {skilled:.0f}, novice {novice:.0f}, random {aimless:.0f}")
    assert skilled > novice > aimless
