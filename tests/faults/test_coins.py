"""300 players in three coin rooms, while engines and Redis are killed and the store is restored."""

import asyncio
import time
from collections import Counter
from contextlib import AsyncExitStack, suppress
from random import Random

import pytest

from harness.processes import Serve
from harness.redis import RedisServer
from landlord.backup import back_up, restore
from landlord.rules import Rules
from landlord_clients.sdk import Admin, Client, Connection, LandlordError
from tests.support.engine import ADMIN_KEY
from tests.support.scenarios import passing_bot

PLAYERS, COINS, FEE = 300, 100_000, 7
ROOMS = {"two": 2, "three": 3, "four": 4}
EXPECTED = {"BANNED", "TOKEN_INVALID", "TABLE_CLOSED", "NOT_PERMITTED", "NOT_FOUND"}
"""Why a player's call may fail here: they were removed, or their table was voided."""


@pytest.mark.long
async def test_every_reading_of_the_coins_adds_up(tmp_path):
    random, tally, deleted = Random(1), Counter(), set()
    async with AsyncExitStack() as stack:
        store = stack.enter_context(RedisServer(tmp_path))
        flags = "--redis", store.url, "--admin-key", ADMIN_KEY, "--house-delay", 0
        one, two = (stack.enter_context(Serve(tmp_path, *flags)) for _ in range(2))
        connection = Connection([one.target, two.target], patience=200)
        await stack.enter_async_context(connection)
        admin = await stack.enter_async_context(Admin(connection, key=ADMIN_KEY))
        for room, seats in ROOMS.items():
            rules = Rules(players=seats, base_stake=10)
            await admin.set_room(room, rules=rules, min_coins=100, fee=FEE, bots="novice")

        async def enrol(user):
            token = (await admin.issue_token(user)).token
            await admin.add_coins(user, COINS, transfer_id=user)
            return await stack.enter_async_context(Client(connection, token=token))

        async def play(client, room):
            try:
                while True:
                    table = await client.room_match(room)
                    if not table.view.ending:
                        await table.play_game(passing_bot)
                    await table.close()
                    tally["seats played"] += 1
            except LandlordError as error:
                assert error.reason in EXPECTED, error

        async def read_coins():
            coins = (audit := await admin.audit()).coins
            assert audit.adds_up, audit
            assert coins.put_in + coins.deleted == PLAYERS * COINS
            tally["audits"] += 1
            return coins

        async def audit_for_ever():
            while True:
                await read_coins()
                await asyncio.sleep(0.2)

        async def meddle():
            """Bans, deletes and voids, sends a transfer again, and lets some games end."""
            banned, gone, paid = random.sample(sorted({*users} - deleted), 3)
            await admin.ban(banned, reason="A test")
            await admin.delete_player(gone)
            deleted.add(gone)
            await admin.add_coins(paid, COINS, transfer_id=paid)
            for table in await admin.live_tables(limit=2):
                await admin.void_table(table.table_id)
            played, end = tally["seats played"], time.monotonic() + 12
            while tally["seats played"] < played + 100 and time.monotonic() < end:
                await asyncio.sleep(0.2)
            for task in (auditing, *playing):
                assert not task.done() or task.result() is None

        users = [f"user {number}" for number in range(PLAYERS)]
        clients = await asyncio.gather(*map(enrol, users))
        playing = [*map(asyncio.ensure_future, map(play, clients, [*ROOMS] * (PLAYERS // 3)))]
        auditing = asyncio.ensure_future(audit_for_ever())
        stack.callback(lambda: [task.cancel() for task in (auditing, *playing)])
        await meddle()
        for victim in (one, store, two):
            victim.kill()
            await asyncio.to_thread(victim.start)
            await meddle()

        one.kill(), two.kill()
        await back_up(tmp_path / "backup", store.url)
        store.run("FLUSHALL")
        await restore(tmp_path / "backup", store.url)
        await asyncio.gather(asyncio.to_thread(one.start), asyncio.to_thread(two.start))
        await meddle()

        for room in ROOMS:
            await admin.delete_room(room)
        while (coins := await read_coins()).held:
            for table in await admin.live_tables(limit=None):
                with suppress(LandlordError):
                    await admin.void_table(table.table_id)
        await asyncio.sleep(3)
        coins, won, page = await read_coins(), Counter(), await admin.results()
        while page.results:
            for result in page.results:
                tally["games" if result.fee else "void games"] += 1
                for seat in result.seats:
                    won[seat.user_id] += seat.score - result.fee * bool(seat.user_id)
            page = await admin.results(page.cursor)

        # The feed is written apart from the wallets, so it is an independent count.
        assert coins.house_net == won[""]
        assert coins.deleted == sum(COINS + won[user] for user in deleted)
        for user in {*users} - deleted:
            assert await admin.coins(user) == COINS + won[user]
        assert tally["games"] and tally["void games"] and connection.retries["UNREACHABLE"]
        print(dict(tally), coins)
