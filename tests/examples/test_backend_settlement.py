"""Tests how the example back end settles coins when the engine loses writes or refuses a match."""

import sqlite3
from contextlib import closing

import pytest
from clients.examples.backend import backend

from landlord_clients.sdk import Admin
from tests.support.engine import ADMIN_KEY
from tests.support.games import play_out, view_of
from tests.support.scenarios import account, passing_bot
from tests.support.store_contents import save_redis_keys

COINS = {"ann": 100, "bo": 100, "cy": 100}


@pytest.fixture
def store_kind():
    return "redis"


class Studio:
    def __init__(self, engine, admin, db, players):
        self.engine, self.admin, self.db, self.players = engine, admin, db, players

    def coins(self):
        return dict(self.db.execute("SELECT user_id, coins FROM users"))

    def is_free(self):
        return not self.db.execute("SELECT count(match_id) FROM users").fetchone()[0]

    async def open_match(self, games):
        """Returns the table's id, or None if the match was refused."""
        backend.plan_match(self.db)
        (match_id,) = backend.matches(self.db, "planned")
        await backend.open_match(self.db, self.admin, match_id, games)
        match = await backend.if_found(self.admin.match(match_id))
        return match and match.table_id

    async def play(self, table_id, winner):
        """Plays one game, in which this seat wins 80 coins as the landlord of a spring."""
        await self.engine.advance(10)
        for player in self.players:
            await view_of(player, table_id)

        def bot(view):
            return passing_bot(view) if view.seat == winner else view.timeout_move()

        return await play_out(self.engine, table_id, self.players, bot)

    async def read_feed(self):
        await self.engine.settle()
        while await backend.read_feed(self.db, self.admin):
            pass


@pytest.fixture
async def studio(engine):
    players = [await account(engine, user_id) for user_id in COINS]
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(backend.SCHEMA)
        db.executemany("INSERT INTO users (user_id, coins) VALUES (?, ?)", COINS.items())
        async with Admin(await engine.listen(), key=ADMIN_KEY) as admin:
            yield Studio(engine, admin, db, players)


async def test_a_match_that_a_rollback_brings_back_is_not_paid_again(studio, store_url):
    table_id, roll_back = await studio.open_match(games=1), save_redis_keys(store_url)
    await studio.play(table_id, winner=0)
    await studio.read_feed()
    settled = {"ann": 180, "bo": 60, "cy": 60}
    assert studio.coins() == settled

    roll_back()
    await studio.play(table_id, winner=0)
    await studio.read_feed()
    assert (studio.coins(), studio.is_free()) == (settled, True)


async def test_a_series_whose_purses_differ_after_a_replay_is_voided(studio, store_url):
    table_id = await studio.open_match(games=6)
    # Only the table's own shard is rolled back, so no cursor expires.
    roll_back = save_redis_keys(store_url, f"*:{table_id}*")
    await studio.play(table_id, winner=0)
    await studio.read_feed()
    roll_back()
    for _ in range(2):
        await studio.play(table_id, winner=1)
    await studio.read_feed()

    assert (studio.coins(), studio.is_free()) == ({"ann": 180, "bo": 60, "cy": 60}, True)
    assert (await studio.engine.tables.find(table_id)).is_closed


async def test_an_expired_cursor_voids_the_open_matches_and_pays_what_is_left(studio, store_url):
    table_id = await studio.open_match(games=6)
    await studio.play(table_id, winner=0)
    roll_back = save_redis_keys(store_url)
    await studio.play(table_id, winner=1)
    await studio.read_feed()
    settled = studio.coins()
    roll_back()
    await studio.read_feed()

    assert (studio.coins(), studio.is_free()) == (settled, True)
    assert (await studio.engine.tables.find(table_id)).is_closed
    assert await studio.open_match(games=1)


async def test_a_match_that_came_back_gives_way_to_the_next(studio, store_url):
    table_id, roll_back = await studio.open_match(games=1), save_redis_keys(store_url)
    await studio.play(table_id, winner=0)
    await studio.read_feed()
    roll_back()

    assert await studio.open_match(games=1) is None
    assert await studio.open_match(games=1) not in (None, table_id)


async def test_a_match_that_was_lost_frees_its_coins(studio, store_url):
    roll_back = save_redis_keys(store_url)
    await studio.open_match(games=1)
    await backend.reconcile(studio.db, studio.admin)
    assert not studio.is_free()
    roll_back()
    await backend.reconcile(studio.db, studio.admin)
    assert (studio.coins(), studio.is_free()) == (COINS, True)


async def test_a_deleted_user_is_left_out_and_the_others_play_on(studio):
    await studio.admin.delete_player("bo")
    assert await studio.open_match(games=1) is None
    assert studio.db.execute("SELECT user_id FROM users WHERE banned").fetchall() == [("bo",)]

    await account(studio.engine, "di")
    studio.db.execute("INSERT INTO users (user_id, coins) VALUES ('di', 100)")
    assert await studio.open_match(games=1)


async def test_a_game_that_a_player_made_pays_nothing(studio):
    ann, bots = studio.players[0], ["BOT_LEVEL_NOVICE"] * 2
    made = await ann.CreateTable(bots=bots, rules={"base_stake": 1_000_000})
    ended = await play_out(studio.engine, made.view.table.table_id, [ann])
    await studio.read_feed()

    assert ended.game.outcome.scores[0]
    assert studio.coins() == COINS
