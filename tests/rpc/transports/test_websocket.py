import json
from contextlib import AsyncExitStack, contextmanager
from dataclasses import replace

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosedError, InvalidStatus

from harness.waiting import eventually
from landlord.rpc.process import listeners
from landlord.rpc.transports.http import serve_http
from landlord.v1.play_pb2 import SessionRequest, SessionResponse
from landlord_clients.load import Plan, run_load
from landlord_clients.sdk import Client, Connection, LandlordError
from tests.support.games import seat_three

SESSION = "/landlord.v1.GameService/Session"
WATCH = "/landlord.v1.TableService/Watch"


@pytest.fixture
async def serve(start_engine):
    """Starts an engine, which gets the `host` of its HTTP port and a way to `open` sockets."""
    async with AsyncExitStack() as stack:

        async def start(**settings):
            engine = await start_engine(**settings)
            listener = listeners.listen_for_http(replace(engine.runtime.settings, port=0), stack)
            serving = serve_http(
                engine.services.dispatcher,
                engine.services.metrics,
                engine.runtime.settings,
                listener,
                {},
            )
            await stack.enter_async_context(serving)
            engine.host = f"127.0.0.1:{listener.players.getsockname()[1]}"

            async def open_socket(path, token="", **options):
                offered = ["landlord.v1", f"bearer.{token}"] if token else None
                opening = connect(
                    f"ws://{engine.host}{path}", subprotocols=offered, proxy=None, **options
                )
                return await stack.enter_async_context(opening)

            engine.open = open_socket
            return engine

        yield start


@contextmanager
def closed(code, reason):
    with pytest.raises(ConnectionClosedError) as caught:
        yield
    assert (caught.value.rcvd.code, caught.value.rcvd.reason.partition(":")[0]) == (code, reason)


async def test_a_whole_game_is_played_with_nothing_but_json(serve):
    engine = await serve()
    ann = await engine.sign_in()
    table = (await ann.CreateTable(bots=["BOT_LEVEL_SKILLED"] * 2)).view.table
    socket = await engine.open(SESSION, ann.token)
    assert socket.subprotocol == "landlord.v1"
    watch = {"tableId": table.table_id, "options": {"legalPlays": True}}
    await socket.send(json.dumps({"watch": watch}))
    answered = unanswered = receipts = 0
    view = {}
    async for text in socket:
        response = json.loads(text)
        receipts += "receipt" in response.get("answer", {})
        unanswered -= "answer" in response
        view = response.get("update", {}).get("view", view)
        # The answer to a last move may come after the ending.
        if "ending" in view and not unanswered:
            break
        if view.get("myTurn") and answered != (answered := view["turn"]):
            choices, plays = view["game"].get("choices"), view["game"].get("legalPlays")
            move = {"text": plays[0]["text"]} if plays else {"choice": choices[-1]}
            await socket.send(json.dumps({"move": {"turn": answered, "move": move}}))
            unanswered += 1
    assert receipts == sum(step["seat"] == 0 for step in view["game"]["history"]) > 0


async def test_binary_requests_get_binary_answers_and_a_header_can_carry_the_token(serve):
    engine = await serve()
    table_id, (ann, *_) = await seat_three(engine)
    headers = {"authorization": f"Bearer {ann.token}"}
    socket = await engine.open(SESSION, additional_headers=headers)
    await socket.send(SessionRequest(watch={"table_id": table_id}).SerializeToString())
    assert len(SessionResponse.FromString(await socket.recv()).update.view.game.hand) == 17


async def test_the_gate_refuses_with_a_close_code_and_a_reason(serve):
    engine = await serve(streams_per_player=1)
    table_id, (ann, bo, _) = await seat_three(engine)
    watch = json.dumps({"watch": {"tableId": table_id}})
    with closed(4016, "TOKEN_MISSING"):
        await (await engine.open(f"{SESSION}?token={ann.token}")).recv()
    with closed(4016, "TOKEN_INVALID"):
        await (await engine.open(SESSION, ann.player_id)).recv()
    for bad in ('{"wach": {}}', "[]", b"\xff\xff", json.dumps({"watch": {"cursor": "x" * 99_999}})):
        socket = await engine.open(SESSION, bo.token)
        await socket.send(bad)
        with closed(4003, "INVALID_ARGUMENT"):
            await socket.recv()
    first = await engine.open(SESSION, ann.token)
    await first.send(watch)
    await first.recv()
    with closed(4008, "LIMIT_REACHED"):
        await (await engine.open(SESSION, ann.token)).recv()
    engine.services.streams.drain()
    with closed(4014, "DRAINING"):
        await first.recv()


async def test_a_message_over_the_size_limit_ends_the_socket(serve):
    engine = await serve(max_message_bytes=2000)
    socket = await engine.open(SESSION, (await engine.sign_in()).token)
    await socket.send("x" * 2001)
    with pytest.raises(ConnectionClosedError, match="1009"):
        await socket.recv()


async def test_only_our_own_page_and_the_listed_origins_may_connect(serve):
    engine = await serve(cors_origins="https://game.example")
    for origin in (None, f"http://{engine.host}", "https://game.example"):
        await engine.open(SESSION, origin=origin)
    for path, origin in ((SESSION, "https://other.example"), (SESSION, "null"), ("/", None)):
        with pytest.raises(InvalidStatus, match="403"):
            await engine.open(path, origin=origin)


@pytest.mark.parametrize("path", [SESSION, WATCH])
async def test_a_socket_that_breaks_lets_go_of_its_table_and_marks_the_seat(serve, path, caplog):
    engine = await serve()
    caplog.clear()  # With STORE=redis, the store warns that it is not durable.
    ann = await engine.sign_in()
    watch = {"tableId": (await ann.CreateTable(private=True)).view.table.table_id}
    socket = await engine.open(path, ann.token)
    await socket.send(json.dumps({"watch": watch} if path == SESSION else watch))
    await socket.recv()
    socket.transport.abort()

    async def is_marked():
        return (await engine.tables.find(watch["tableId"])).stored.table.seats[0].away

    await eventually(is_marked, "the mark")
    assert not (engine.services.streams._open or caplog.records)


async def test_the_load_tool_and_the_sdk_work_over_it(serve):
    engine = await serve()
    plan = Plan(targets=engine.host, transport="websocket", tables=2, seconds=None, games=1)
    report = await run_load(plan)
    assert report.ok and report.audited_moves > 10
    connection = Connection(engine.host, transport="websocket")
    async with connection, Client(connection) as client:
        with pytest.raises(LandlordError, match="no such table") as caught:
            await client.join_table("NOPE")
    assert (caught.value.reason, caught.value.code.name) == ("TABLE_NOT_FOUND", "NOT_FOUND")
