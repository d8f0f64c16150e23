import asyncio
import json
import os
import signal
from collections import Counter

from landlord.v1.game_pb2 import ACTOR_HOUSE, ACTOR_TIMEOUT
from landlord_clients.ai import load_bot
from landlord_clients.sdk import Client
from tests.faults import scale
from tests.faults.load import under_load
from tests.support.processes import Serve


def bot_services(server):
    """The process ids of those that the server has started."""
    return [json.loads(line)["bot_pid"] for line in server.log.splitlines() if "bot_pid" in line]


async def play_against_the_house(target, stop, actors):
    async with Client(target) as client:
        table, bot = await client.create_table(bots=["novice", "novice"]), load_bot("novice")
        while not stop.is_set():
            view = await table.play_game(bot)
            actors.append(Counter((await client.record(view.game_id)).actors))


async def test_games_go_on_when_the_bot_service_is_killed(redis, tmp_path):
    flags = "--redis", redis.url, "--house-delay", 0.02, "--bot-timeout", 0.2
    players = 10 if scale.LONG else 2
    with Serve(tmp_path, *flags) as server:
        async with under_load(server) as load, asyncio.TaskGroup() as tasks:
            stop, games = asyncio.Event(), []
            for _ in range(players):
                tasks.create_task(play_against_the_house(server.target, stop, games))

            def games_with(actor):
                return lambda: any(game[actor] for game in games)

            await load.until(games_with(ACTOR_HOUSE), "the house to play")
            for kills in range(1, scale.ROUNDS + 1):
                games.clear()
                os.kill(bot_services(server)[-1], signal.SIGKILL)
                await load.until(games_with(ACTOR_TIMEOUT), "the engine to move for the bots")
                await load.until(lambda n=kills: len(bot_services(server)) > n, "the restart")
                await load.until(lambda: games[-1][ACTOR_HOUSE], "the house to play again")
            stop.set()
