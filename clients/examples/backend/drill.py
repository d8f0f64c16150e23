"""Runs the back end over two replicas and Redis, kills it and them, and audits the coins.

From the repository's root, with redis-server on PATH:

    python -m clients.examples.backend.drill --users 200
"""

import argparse
import asyncio
import json
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

from clients.examples.backend import backend

from harness.processes import Process, Serve
from harness.redis import RedisServer
from landlord.v1.table_pb2 import SeriesEnding
from landlord_clients.ai import load_bot
from landlord_clients.sdk import Admin, Client, Connection, LandlordError

KEY = "the-drills-own-admin-key"
# Some users start with so few coins that their purse soon becomes empty.
COINS = (60, 300, 5000)


async def play(connection, token):
    """Acts as one user's client: joins and plays every table at which the user has been seated."""
    bot = load_bot("novice")
    async with Client(connection, token=token) as client:
        while True:
            for seated in await client.my_tables():
                with suppress(LandlordError):
                    table = await client.join_table(table_id=seated.table_id)
                    while not table.view.table.series.ending:
                        await table.play_game(bot)
            await asyncio.sleep(0.5)


async def inject_faults(db, replicas, backend_process, options, stats):
    """Audits the coins every 20 ms, and kills a replica and the back end at regular stages."""
    total = db.execute("SELECT sum(coins) FROM users").fetchone()[0]
    restarting = None
    while backend_process.running:
        coins, lowest = db.execute("SELECT sum(coins), min(coins) FROM users").fetchone()
        assert (coins, lowest >= 0) == (total, True), f"{coins} of {total} coins, lowest {lowest}"
        stats["audits"] += 1
        settled = db.execute("SELECT count(*) FROM settled").fetchone()[0]
        due = settled * options.kills // options.series // options.games + bool(settled)
        if stats["kills"] < min(due, options.kills) and (not restarting or restarting.done()):
            replica = replicas[stats["kills"] % len(replicas)]
            stats["kills"] += 1
            replica.kill()
            backend_process.kill()
            backend_process.start()
            restarting = asyncio.create_task(asyncio.to_thread(replica.start))
        await asyncio.sleep(0.02)
    assert backend_process.wait() == 0, backend_process.log
    if restarting:
        await restarting


async def check_balances(db, admin, coins, stats):
    """Checks the balances, which were settled game by game, against the series' totals."""
    cursor = ""
    while (page := await admin.results(cursor)).results or page.series:
        cursor = page.cursor
        for game in page.results:
            stats["games"] += 1
            stats["capped games"] += any(payment.caps for payment in game.outcome.payments)
        for series in page.series:
            ending = SeriesEnding.Name(series.series.ending).replace("_ENDING", "")
            stats[ending.lower().replace("_", " ")] += 1
            for seat in series.seats:
                coins[seat.user_id] += seat.score
    assert dict(db.execute("SELECT user_id, coins FROM users")) == coins
    assert db.execute("SELECT count(*) FROM settled").fetchone()[0] == stats["games"]
    stats["coins at the end"], stats["lowest balance"] = sum(coins.values()), min(coins.values())


async def drill(directory, replicas, options):
    coins = {f"user-{n}": COINS[n % len(COINS)] for n in range(options.users)}
    stats = Counter({"users": options.users, "coins at the start": sum(coins.values())})
    db = sqlite3.connect(database := directory / "coins.db")
    db.executescript(backend.SCHEMA)
    with db:
        db.executemany("INSERT INTO users (user_id, coins) VALUES (?, ?)", coins.items())
    targets = ",".join(replica.target for replica in replicas)
    command = backend.__file__, database, targets, "--games", options.games, "--series"
    async with Connection(targets) as connection, asyncio.TaskGroup() as group:
        admin = Admin(connection, key=KEY)
        tokens = [(await admin.issue_token(user_id)).token for user_id in coins]
        players = [group.create_task(play(connection, token)) for token in tokens]
        variables = {"LANDLORD_ADMIN_KEY": KEY}
        with Process(
            directory, sys.executable, *command, options.series, env=variables
        ) as backend_process:
            await inject_faults(db, replicas, backend_process, options, stats)
        for player in players:
            player.cancel()
        await check_balances(db, admin, coins, stats)
    return stats


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--users", type=int, default=200)
    parser.add_argument("--series", type=int, default=130)
    parser.add_argument("--games", type=int, default=3, help="in each series")
    parser.add_argument("--kills", type=int, default=4, help="each of a replica and the back end")
    options, started = parser.parse_args(), time.monotonic()
    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        redis = stack.enter_context(RedisServer(directory))
        flags = "--redis", redis.url, "--admin-key", KEY, "--no-guests", "--no-player-tables"
        replicas = [stack.enter_context(Serve(directory, *flags)) for _ in range(2)]
        stats = asyncio.run(drill(directory, replicas, options))
    print(json.dumps({**stats, "seconds": round(time.monotonic() - started)}, indent=2))


if __name__ == "__main__":
    main()
