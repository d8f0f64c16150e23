"""Scenes for tests of the engine: quick games, a look inside the store, and crashes on demand."""

import asyncio
from contextlib import contextmanager, suppress
from itertools import count

import redis

from landlord import subscriptions
from landlord.errors import RefusedError
from landlord.rpc.gate import status
from landlord.rules import Choice
from landlord.store import StoreError
from landlord.v1 import admin_pb2, bot_pb2, lobby_pb2
from tests.support.engine import User
from tests.support.games import play_out

QUICK, RATED = lobby_pb2.QUEUE_QUICK, lobby_pb2.QUEUE_RATED
WAITING, MATCHED = lobby_pb2.TICKET_STATUS_WAITING, lobby_pb2.TICKET_STATUS_MATCHED
LEFT, LAPSED = lobby_pb2.TICKET_STATUS_LEFT, lobby_pb2.TICKET_STATUS_LAPSED
NOVICE = admin_pb2.SeatAssignment(bot_level=bot_pb2.BOT_LEVEL_NOVICE)


def hasty(view):
    """Calls, and never beats a play, so the landlord wins in few moves."""
    if Choice.CALL in view.choices():
        return Choice.CALL
    for choice in (Choice.DECLINE, Choice.NO_DOUBLE, Choice.PASS):
        if choice in view.choices():
            return choice
    return max(view.legal_moves(), key=lambda play: len(str(play)))


async def guests(engine, number=3, **fields):
    return [await engine.sign_in(f"Guest {n}", **fields) for n in range(number)]


async def account(engine, user_id, **fields):
    issued = await engine.operator.IssueToken(user_id=user_id, **fields)
    return User(engine, issued.token, issued.player.player_id)


def seat(player):
    return admin_pb2.SeatAssignment(player_id=player.player_id)


async def profile(player):
    return (await player.GetPlayer()).player


async def ticket(player, queue=RATED):
    return (await player.GetTicket(queue=queue)).ticket


async def settle(engine):
    """Also lets the matching that a join began come to its end."""
    await engine.advance(0.5)
    for queue in ("quick", "rated"):
        await engine.runtime.timers._handlers["queue"](queue)
    await engine.settle()


async def wait_in_queue(engine, players, seconds, queue=RATED):
    """Let time pass while the players keep asking after their tickets."""
    for _ in range(seconds):
        await engine.advance(1)
        for player in players:
            await ticket(player, queue)


async def rated_table(engine, players):
    for player in players:
        await player.JoinQueue(queue=RATED, allow_house_bots=len(players) < 3)
    for _ in range(60):
        await settle(engine)
        if table_id := (await ticket(players[0])).table_id:
            return table_id
        await wait_in_queue(engine, players, 1)
    raise AssertionError("the queue found no table")


async def rated_game(engine, players):
    return await play_out(engine, await rated_table(engine, players), players, hasty)


async def gathered(engine, players, purses=(None, None, None), **fields):
    """The table of a match to which these players have come, with novices in the other seats."""
    seats = [*map(seat, players), *[NOVICE] * (3 - len(players))]
    seats = [admin_pb2.SeatAssignment.FromString(one.SerializeToString()) for one in seats]
    for one, purse in zip(seats, purses, strict=True):
        one.MergeFrom(admin_pb2.SeatAssignment(purse=purse))
    made = await engine.operator.CreateMatch(seats=seats, **fields)
    for player in players:
        await player.GetView(table_id=made.table_id)
    return made.table_id


async def void_match(engine, player, match_id=""):
    """The quickest way to a result."""
    made = await engine.operator.CreateMatch(match_id=match_id, seats=[seat(player)] + [NOVICE] * 2)
    await engine.operator.VoidTable(table_id=made.table_id)
    await engine.settle()


async def read_feed(engine, cursor="", page_size=0):
    results = []
    while True:
        page = await engine.operator.ListResults(cursor=cursor, page_size=page_size)
        results, cursor = results + list(page.results), page.cursor
        if not page.results:
            return results, cursor


def stored_kinds(engine, url):
    """The kinds of document and ranked set that the store holds."""
    if url:
        with redis.Redis.from_url(url, decode_responses=True) as client:
            return {key.split(":")[3] for key in client.scan_iter() if not key.endswith(":due")}
    query = "SELECT kind FROM documents UNION SELECT kind FROM rankings"
    return {kind for (kind,) in engine.store._database.execute(query)}


def stored_bytes(engine, url):
    """Every key, and every value."""
    if not url:
        tables = ("documents", "entries", "rankings")
        rows = [engine.store._database.execute(f"SELECT * FROM {name}") for name in tables]
        return repr([table.fetchall() for table in rows]).encode()
    with redis.Redis.from_url(url) as client:
        keys = list(client.scan_iter())
        logs = [entry for key in keys if b":log:" in key for entry in client.lrange(key, 0, -1)]
        return b" ".join(keys + logs + [client.get(key) for key in keys if b":doc:" in key])


def snapshot(url, pattern="*"):
    """Returns a function that puts the matching keys back as they are now."""
    with redis.Redis.from_url(url) as client:
        dumps = {key: client.dump(key) for key in client.keys(pattern)}

    def roll_back():
        with redis.Redis.from_url(url) as client:
            client.delete(*client.keys(pattern))
            for key, dump in dumps.items():
                client.restore(key, 0, dump)

    return roll_back


def recheck_often(monkeypatch):
    """Makes subscriptions poll, as two replicas on one embedded store get no notices."""
    monkeypatch.setattr(subscriptions, "_SWEEP_SECONDS", 0.02)
    monkeypatch.setattr(subscriptions.Subscription, "is_due", lambda *_: True)


class Crash:
    """From the chosen write on, nothing reaches the store, as if the replica had died."""

    def __init__(self, writes):
        self.writes = self.writes_left = writes
        self.happened = False

    def guard(self, write):
        async def guarded(*arguments):
            self.writes_left -= 1
            if self.writes_left < 0:
                self.happened = True
                raise StoreError("the replica has died")
            return await write(*arguments)

        return guarded


def crash_points():
    """A crash before each write in turn, until the work gets through untouched."""
    for writes in count():
        crash = Crash(writes)
        yield crash
        if not crash.happened:
            assert writes, "the work wrote nothing"
            return


@contextmanager
def dying(engine, crash):
    store = engine.store
    store.commit, store.rank = crash.guard(store.commit), crash.guard(store.rank)
    try:
        with suppress(StoreError):
            yield
    except RefusedError as error:
        assert status.reason_of(error) == "STORE_UNAVAILABLE"
    finally:
        del store.commit, store.rank


async def run_due(engine):
    """One poll of the timers, whose handlers may die."""
    await asyncio.gather(*await engine.runtime.timers.poll(), return_exceptions=True)
