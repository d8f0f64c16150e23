"""What a release stored, kept so that every later release is tested against it.

When a stored format gets a new version, add a sample of it, and never change an earlier one:

    python -m tests.formats.samples tests/formats/version-N
"""

import asyncio
import gzip
import json
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from harness.redis import RedisServer
from harness.waiting import eventually
from landlord.rpc.engine import wire_services
from landlord.rules import Choice
from landlord.rules.options import VARIANTS
from landlord.settings import Settings
from landlord.store import open_store
from landlord.tables import Runtime
from landlord.v1 import records
from landlord_clients.sdk import SavedLogin
from tests.support.engine import ADMIN_KEY, FakeClock, InProcessEngine, User, skilled_bots
from tests.support.games import fill_table, make_moves, play_out
from tests.support.rooms import funded, room_table, set_room
from tests.support.scenarios import passing_bot

DATABASE = "landlord.sqlite3"
SERVER = "localhost:50051"


@asynccontextmanager
async def running(later=0, **where):
    """An engine on this store, whose clock starts `later` seconds after every other's."""
    clock = FakeClock()
    clock.now += 1000 * later
    store = await open_store(**where)
    settings = Settings(house_delay=0, nonce_time=0, quick_match_wait=0, admin_key=ADMIN_KEY)
    runtime = Runtime(store, settings, clock, skilled_bots)
    engine = InProcessEngine(runtime, await wire_services(runtime))
    try:
        yield engine
    finally:
        await engine.close()
        await store.close()


def read_json(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def write_json(path, value):
    path.write_bytes(gzip.compress(json.dumps(value).encode(), mtime=0))


def dump_redis(client):
    """Commands that make the same keys in any version of Redis, in hex."""
    commands = []
    for key in client.scan_iter():
        match client.type(key):
            case b"string":
                commands.append([b"SET", key, client.get(key)])
            case b"list":
                commands.append([b"RPUSH", key, *client.lrange(key, 0, -1)])
            case b"hash":
                commands.append([b"HSET", key, *sum(client.hgetall(key).items(), ())])
            case _:
                scored = client.zrange(key, 0, -1, withscores=True)
                commands += [[b"ZADD", key, b"%r" % score, member] for member, score in scored]
    return [[part.hex() for part in command] for command in commands]


async def answer(engine, token, method, fields):
    return MessageToDict(await getattr(User(engine, token), method)(**fields))


async def play_for_coins(engine):
    """Plays for two and for four in coin rooms, and in a knockout. Returns questions about it."""
    await set_room(engine, "初级场", players=2, aids={"emotes": True}, bot_names=["老王"])
    await set_room(engine, "four", players=4)
    users = await funded(engine, *[1000] * 5)
    await engine.operator.UpdateAccount(user_id="u0", data="avatar 7", card_counter=True)
    await engine.operator.DeletePlayer(player_id=users.pop().player_id)
    pair = await play_out(engine, await room_table(engine, users[:2], "初级场"), users[:2])

    terms = {"format": "TOURNAMENT_FORMAT_KNOCKOUT", "rules": {"players": 2}, "break_time": {}}
    terms |= {"deals_per_round": 1, "max_players": 4, "entry_fee": 100, "prizes": [{"coins": 300}]}
    made = await engine.operator.CreateTournament(terms=terms)
    cup = {"tournament_id": made.tournament.tournament_id}
    for user in users:
        await user.JoinTournament(**cup)
    await engine.advance(1)
    first, *others = [(await one.GetTournament(**cup)).tournament.entry.table_id for one in users]
    rival = users[1 + others.index(first)]
    await play_out(engine, first, [users[0], rival], passing_bot)

    four_id = await room_table(engine, users, "four")
    friends = (await users[0].CreateTable(private=True, room_number=True)).view.table.table_id
    return [
        *((user.token, "GetView", {"table_id": four_id}) for user in users),
        *((users[0].token, name, {}) for name in ("GetWallet", "ListLedger", "ListRooms")),
        (users[0].token, "GetView", {"table_id": friends}),
        (users[0].token, "GetStandings", cup),
        (ADMIN_KEY, "GetRecord", {"game_id": pair.game_id}),
        (ADMIN_KEY, "AuditCoins", {}),
    ]


async def live_a_little(engine):
    """Use every kind of document. Returns what was answered then, and a record."""
    table_id, players = await fill_table(engine, private=True)
    ann = players[0]
    ended = await play_out(engine, table_id, players)
    for player in players:
        await player.PlayAgain(table_id=table_id)
    await make_moves(
        table_id, players, Choice.CALL, Choice.ROB, Choice.DECLINE, *[Choice.DOUBLE] * 2
    )

    await ann.JoinQueue(queue="QUEUE_RATED", allow_house_bots=True)

    async def matched():
        return (await ann.GetTicket(queue="QUEUE_RATED")).ticket.table_id

    await play_out(engine, await eventually(matched), [ann])
    await play_out(engine, (await ann.StartLadderGame()).view.table.table_id, [ann])
    puzzle_id = (await ann.StartPuzzle(puzzle_id="1")).view.table.table_id

    terms = {"max_players": 1, "rounds": 1, "deals_per_round": 2, "break_time": {}}
    made = await ann.CreateTournament(name="杯", private=True, join=True, terms=terms)
    cup = {"tournament_id": made.tournament.tournament_id}
    await engine.advance(1)
    await play_out(engine, (await ann.GetTournament(**cup)).tournament.entry.table_id, [ann])

    variants = dict.fromkeys(VARIANTS, True)
    bots = ["BOT_LEVEL_SKILLED"] * 2
    wild = await ann.CreateTable(private=True, rules=variants, bots=bots, show_hand=True)
    wild_id = (await play_out(engine, wild.view.table.table_id, [ann])).game_id
    shared = await ann.ShareGame(game_id=wild_id)

    member = await engine.operator.IssueToken(user_id="user 7", name="小七")
    seats = [{"user_id": "user 7", "purse": 500}, *[{"bot_level": "BOT_LEVEL_NOVICE"}] * 2]
    await engine.operator.CreateMatch(match_id="match 1", seats=seats, games=3)
    await engine.operator.VoidTable(match_id="match 1")
    await engine.operator.IssueToken(user_id="user 8")
    await engine.operator.BanPlayer(user_id="user 8", ban={"reason": "作弊"})
    about_coins = await play_for_coins(engine)
    await engine.advance(1)

    questions = [
        *((player.token, "GetView", {"table_id": table_id}) for player in players),
        (ann.token, "GetView", {"table_id": puzzle_id}),
        (ann.token, "GetRecord", {"game_id": ended.game_id}),
        (ann.token, "GetSharedRecord", {"share_code": shared.share_code}),
        (ann.token, "GetStandings", cup),
        (ann.token, "GetTicket", {"queue": "QUEUE_RATED"}),
        *((ann.token, name, {}) for name in ("GetPlayer", "ListGames", "ListMyTables")),
        *((ann.token, name, {}) for name in ("ListLeaders", "GetLadder")),
        (member.token, "GetPlayer", {}),
        (ADMIN_KEY, "ListResults", {}),
        (ADMIN_KEY, "LookUpMatch", {"match_id": "match 1"}),
        (ADMIN_KEY, "LookUpPlayer", {"user_id": "user 8"}),
        *about_coins,
    ]
    answers = [[*question, await answer(engine, *question)] for question in questions]
    state = {"now": engine.clock.now, "cursor": ended.cursor, "answers": answers}
    return state, (await ann.GetRecord(game_id=ended.game_id)).record


async def write_sample(sample, scratch):
    sample.mkdir()
    async with running(data=scratch) as engine:
        state, record = await live_a_little(engine)
    write_json(sample / "sqlite-answers.json.gz", state)
    database = gzip.compress((scratch / DATABASE).read_bytes(), mtime=0)
    (sample / f"{DATABASE}.gz").write_bytes(database)
    with RedisServer(scratch) as redis:
        async with running(redis=redis.url) as engine:
            write_json(sample / "redis-answers.json.gz", (await live_a_little(engine))[0])
        write_json(sample / "redis.json.gz", dump_redis(redis.client))
    (sample / "game.ddz").write_text(records.to_text(record), "utf-8")
    (sample / "game.json").write_text(records.to_json(record), "utf-8")
    SavedLogin(SERVER, sample).save("a-sample.token")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        asyncio.run(write_sample(Path(sys.argv[1]), Path(directory)))
