"""Common steps in tests of the engine: signing in, queueing, and playing short games."""

from landlord import subscriptions
from landlord.rules import Choice
from landlord.v1 import admin_pb2, bot_pb2, lobby_pb2
from tests.support.engine import User
from tests.support.games import play_out

QUICK, RATED = lobby_pb2.QUEUE_QUICK, lobby_pb2.QUEUE_RATED
WAITING, MATCHED = lobby_pb2.TICKET_STATUS_WAITING, lobby_pb2.TICKET_STATUS_MATCHED
LEFT, LAPSED = lobby_pb2.TICKET_STATUS_LEFT, lobby_pb2.TICKET_STATUS_LAPSED
NOVICE = admin_pb2.SeatAssignment(bot_level=bot_pb2.BOT_LEVEL_NOVICE)


def passing_bot(view):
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
    """Returns a user who has signed in with an operator's account."""
    issued = await engine.operator.IssueToken(user_id=user_id, **fields)
    return User(engine, issued.token, issued.player.player_id)


def seat(player):
    return admin_pb2.SeatAssignment(player_id=player.player_id)


async def profile(player):
    return (await player.GetPlayer()).player


async def ticket(player, queue=RATED):
    return (await player.GetTicket(queue=queue)).ticket


async def settle_queues(engine):
    """Runs all due work, including the matching that a player's joining has started."""
    await engine.advance(0.5)
    for queue in ("quick", "rated"):
        await engine.runtime.timers._handlers["queue"](queue)
    await engine.settle()


async def draw_tables(engine):
    """Lets a rated or coin room collect its players, and draw their tables."""
    await engine.advance(0)
    await engine.advance(1.5)
    await settle_queues(engine)


async def wait_in_queue(engine, players, seconds, queue=RATED):
    """Moves the clock forward while the players poll their tickets, to stay in the queue."""
    for _ in range(seconds):
        await engine.advance(1)
        for player in players:
            await ticket(player, queue)


async def rated_table(engine, players):
    """Queues the players for a rated game, and returns the id of their table."""
    for player in players:
        await player.JoinQueue(queue=RATED, allow_house_bots=len(players) < 3)
    for _ in range(60):
        await settle_queues(engine)
        if table_id := (await ticket(players[0])).table_id:
            return table_id
        await wait_in_queue(engine, players, 1)
    raise AssertionError("the queue found no table")


async def rated_game(engine, players):
    return await play_out(engine, await rated_table(engine, players), players, passing_bot)


async def start_match(engine, players, purses=(None, None, None), **fields):
    """Opens a match, brings these players to it, and returns its table's id.

    `novice` bots take the other seats, of which there is one for each of `purses`.
    """
    seats = [*map(seat, players), *[NOVICE] * (len(purses) - len(players))]
    seats = [admin_pb2.SeatAssignment.FromString(one.SerializeToString()) for one in seats]
    for one, purse in zip(seats, purses, strict=True):
        one.MergeFrom(admin_pb2.SeatAssignment(purse=purse))
    made = await engine.operator.CreateMatch(seats=seats, **fields)
    for player in players:
        await player.GetView(table_id=made.table_id)
    return made.table_id


async def void_match(engine, player, match_id=""):
    """Opens a match and voids it, which is the quickest way to add a result to the feed."""
    made = await engine.operator.CreateMatch(match_id=match_id, seats=[seat(player)] + [NOVICE] * 2)
    await engine.operator.VoidTable(table_id=made.table_id)
    await engine.settle()


async def read_feed(engine, cursor="", page_size=0):
    """Returns every result after `cursor`, and the cursor at the end of the feed."""
    results = []
    while True:
        page = await engine.operator.ListResults(cursor=cursor, page_size=page_size)
        results, cursor = results + list(page.results), page.cursor
        if not page.results:
            return results, cursor


def poll_subscriptions_often(monkeypatch):
    """Makes subscriptions poll, because two replicas on one SQLite store get no notices."""
    monkeypatch.setattr(subscriptions, "_SWEEP_SECONDS", 0.02)
    monkeypatch.setattr(subscriptions.Subscription, "is_due", lambda *_: True)
