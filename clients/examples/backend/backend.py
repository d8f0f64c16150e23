"""A studio's back end: it keeps coins in SQLite, seats users in staked series, and settles them.

    LANDLORD_ADMIN_KEY=... python backend.py coins.db localhost:50051

It seats every user in `users` who has coins and no match. A real back end would have a lobby.
The coins stay correct if it is killed at any moment, or the server is restored from a backup,
because it follows four rules:

1. It stores a match before it calls `CreateMatch`, and repeating that call creates one table.
2. It settles a page of the feed in the same transaction that stores the page's cursor.
3. It reserves a user's coins for their match until the feed says that the series has ended.
4. It settles a game only if the match is open here, the game's id is new, and the game's purses
   agree with the stored ones.
"""

import argparse
import asyncio
import math
import os
import sqlite3
import time
import uuid

from landlord.rules import Rules
from landlord_clients.sdk import Admin, Connection, LandlordError

SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS users (
    user_id TEXT PRIMARY KEY,
    coins INTEGER NOT NULL CHECK (coins >= 0),
    match_id TEXT,
    purse INTEGER, -- What is left in the purse after the settled games.
    banned INTEGER NOT NULL DEFAULT 0 -- Or deleted. A real back end would clear it at login.
);
CREATE TABLE IF NOT EXISTS matches (match_id TEXT PRIMARY KEY, state TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS settled (game_id TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS feed (cursor TEXT NOT NULL);
INSERT INTO feed SELECT '' WHERE NOT EXISTS (SELECT 1 FROM feed);
"""
RULES = Rules(base_stake=20)
LARGEST_PURSE = 1000
RECONCILE_SECONDS = 30


def plan_match(db):
    """Reserves three free users' coins for a new match. Returns False if there are not three."""
    free = "SELECT user_id FROM users WHERE match_id IS NULL AND coins > 0 AND NOT banned"
    users = db.execute(f"{free} ORDER BY random() LIMIT 3").fetchall()
    if len(users) < 3:
        return False
    with db:
        match_id = uuid.uuid4().hex
        db.execute("INSERT INTO matches VALUES (?, 'planned')", (match_id,))
        db.executemany(
            "UPDATE users SET match_id = ?, purse = min(coins, ?) WHERE user_id = ?",
            [(match_id, LARGEST_PURSE, user_id) for (user_id,) in users],
        )
    return True


def matches(db, state):
    return [row[0] for row in db.execute("SELECT match_id FROM matches WHERE state = ?", (state,))]


def purses_of(db, match_id):
    """Returns the match's purses by user id: none if it has ended, or is not one of our matches."""
    query = "SELECT user_id, purse FROM users WHERE match_id = ? ORDER BY user_id"
    return dict(db.execute(query, (match_id,)))


async def if_found(call):
    """Returns the call's result, or None if the server has no such user, match or table."""
    try:
        return await call
    except LandlordError as error:
        if error.reason not in ("NOT_FOUND", "TABLE_NOT_FOUND"):
            raise
        return None


async def open_match(db, admin, match_id, games):
    """Asks the server to create a planned match. It is safe to repeat."""
    user_ids, purses = zip(*purses_of(db, match_id).items(), strict=True)
    try:
        await admin.create_match(
            user_ids, match_id=match_id, rules=RULES, games=games, purses=purses, private=True
        )
    except LandlordError as error:
        if error.reason not in ("BANNED", "NOT_FOUND", "PURSE_IN_USE"):
            raise
        await handle_refusal(db, admin, match_id, user_ids)
    else:
        with db:
            db.execute("UPDATE matches SET state = 'open' WHERE match_id = ?", (match_id,))


async def handle_refusal(db, admin, match_id, user_ids):
    """Drops a refused match if a user cannot play. Otherwise it stays planned, for another try."""
    for user_id in user_ids:
        user = await if_found(admin.player(user_id))
        if user is None or user.HasField("ban"):
            with db:
                db.execute("UPDATE users SET banned = 1 WHERE user_id = ?", (user_id,))
                end_match(db, match_id)
            return
        # The user is in no other open match of ours. So any table where they have a purse is from a
        # match that ended, which a restore brought back.
        for table in user.tables:
            if any(seat.HasField("purse") for seat in table.seats):
                await if_found(admin.void_table(table.table_id))


def end_match(db, match_id):
    db.execute("UPDATE matches SET state = 'ended' WHERE match_id = ?", (match_id,))
    db.execute("UPDATE users SET match_id = NULL, purse = NULL WHERE match_id = ?", (match_id,))


def settle(db, games):
    """Pays out the games that count. Returns the ids of the matches that must be voided."""
    replayed = []
    for game in games:
        purses = purses_of(db, game.match_id)
        is_settled = db.execute("SELECT 1 FROM settled WHERE game_id = ?", (game.game_id,))
        if not purses or is_settled.fetchone():
            continue
        if purses != {seat.user_id: seat.purse - seat.score for seat in game.seats}:
            # The store lost writes, and an earlier game was replayed with a different result.
            end_match(db, game.match_id)
            replayed.append(game.match_id)
            continue
        db.execute("INSERT INTO settled VALUES (?)", (game.game_id,))
        db.executemany(
            "UPDATE users SET coins = coins + ?, purse = ? WHERE user_id = ?",
            [(seat.score, seat.purse, seat.user_id) for seat in game.seats],
        )
    return replayed


async def read_feed(db, admin):
    """Settles one page of the results feed. Returns False if the page had no games."""
    try:
        page = await admin.results(*db.execute("SELECT cursor FROM feed").fetchone())
    except LandlordError as error:
        if error.reason != "CURSOR_EXPIRED":
            raise
        # The store has lost writes, or results have expired. Players may have seen the cards.
        await void(admin, matches(db, "open"))
        await reconcile(db, admin)
        with db:
            db.execute("UPDATE feed SET cursor = ''")
        return True
    with db:
        replayed = settle(db, page.results)
        for series in page.series:
            end_match(db, series.match_id)
        db.execute("UPDATE feed SET cursor = ?", (page.cursor,))
    await void(admin, replayed)
    return bool(page.results)


async def void(admin, match_ids):
    for match_id in match_ids:
        await if_found(admin.void_table(match_id=match_id))


async def reconcile(db, admin):
    """Ends the open matches that are over or lost, since the feed may never report their end."""
    for match_id in matches(db, "open"):
        match = await if_found(admin.match(match_id))
        if match is None or match.HasField("series") or not match.HasField("table"):
            with db:
                settle(db, match.results if match else ())
                end_match(db, match_id)


async def run(db, admin, games, max_series):
    def count(condition="1"):
        return db.execute(f"SELECT count(*) FROM matches WHERE {condition}").fetchone()[0]

    reconcile_at = 0
    while True:
        while count() < max_series and plan_match(db):
            pass
        planned = matches(db, "planned")
        await asyncio.gather(*(open_match(db, admin, match_id, games) for match_id in planned))
        if count() >= max_series and not count("state != 'ended'"):
            return
        if reconcile_at <= time.monotonic():
            await reconcile(db, admin)
            reconcile_at = time.monotonic() + RECONCILE_SECONDS
        await asyncio.sleep(0 if await read_feed(db, admin) else 0.2)


async def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("database")
    parser.add_argument("target", help="HOST:PORT; commas separate replicas")
    parser.add_argument("--games", type=int, default=6, help="in each series")
    parser.add_argument("--series", type=int, default=math.inf, help="stop after this many")
    options = parser.parse_args()
    db = sqlite3.connect(options.database)
    db.executescript(SCHEMA)
    async with Connection(options.target, patience=math.inf) as connection:
        admin = Admin(connection, key=os.environ["LANDLORD_ADMIN_KEY"])
        await run(db, admin, options.games, options.series)


if __name__ == "__main__":
    asyncio.run(main())
