import json
from contextlib import AsyncExitStack, contextmanager
from dataclasses import replace
from unittest.mock import Mock

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.frames import Frame, Opcode

from harness.waiting import eventually
from landlord.rpc.gate import encoding
from landlord.rpc.process import listeners
from landlord.rpc.transports.http import serve_http, sockets
from landlord.rules import Choice
from landlord.tables.watching import views
from landlord.v1.json_codec import from_json, to_json
from landlord.v1.play_pb2 import SessionRequest, SessionResponse
from landlord.v1.table_pb2 import WatchResponse
from landlord_clients.load import Plan, run_load
from landlord_clients.sdk import Client, Connection, LandlordError
from tests.support.engine import ADMIN_KEY
from tests.support.games import fill_table, make_move, on_turn, view_of
from tests.support.wild_lead import seat_wild_lead, wild_deals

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
    table_id, (ann, *_) = await fill_table(engine)
    headers = {"authorization": f"Bearer {ann.token}"}
    socket = await engine.open(SESSION, additional_headers=headers)
    await socket.send(SessionRequest(watch={"table_id": table_id}).SerializeToString())
    assert len(SessionResponse.FromString(await socket.recv()).update.view.game.hand) == 17


async def test_the_gate_refuses_with_a_close_code_and_a_reason(serve):
    engine = await serve(streams_per_player=1)
    table_id, (ann, bo, _) = await fill_table(engine)
    watch = json.dumps({"watch": {"tableId": table_id}})
    with closed(4016, "TOKEN_MISSING"):
        await (await engine.open(f"{SESSION}?token={ann.token}")).recv()
    with closed(4016, "TOKEN_INVALID"):
        await (await engine.open(SESSION, ann.player_id)).recv()
    for bad in ('{"wach": {}}', "[]", b"\xff\xff", json.dumps({"watch": {"cursor": "x" * 99_999}})):
        socket = await engine.open(SESSION, bo.token)
        await socket.send(bad)
        with closed(4003, "INVALID_ARGUMENT"):
            async for whole_error in socket:
                assert "not a valid SessionRequest" in json.loads(whole_error)["error"]["message"]
    first = await engine.open(SESSION, ann.token)
    await first.send(watch)
    await first.recv()
    second = await engine.open(SESSION, ann.token)
    assert json.loads(await second.recv())["error"]["detail"] == "ERROR_DETAIL_TOO_MANY_STREAMS"
    with closed(4008, "LIMIT_REACHED"):
        await second.recv()
    engine.services.streams.drain()
    with closed(4014, "DRAINING"):
        await first.recv()


async def test_a_message_over_the_size_limit_ends_the_socket(serve):
    engine = await serve(max_message_bytes=2000)
    socket = await engine.open(SESSION, (await engine.sign_in()).token)
    await socket.send("x" * 2001)
    with pytest.raises(ConnectionClosedError, match="1009"):
        await socket.recv()


async def test_our_own_page_game_runtimes_and_the_listed_origins_may_connect(serve):
    engine = await serve(cors_origins="https://game.example")
    wechat = "weapp://wechat-game-runtime", "https://servicewechat.com"
    for origin in (None, f"http://{engine.host}", "https://game.example", *wechat):
        await engine.open(f"{SESSION}?table=any", origin=origin)
    # Cocos puts the port in `Origin`, and not in `Host`.
    address, port = engine.host.split(":")
    cocos = {"host": address, "port": int(port), "origin": f"http://games.example:{port}"}
    async with connect(f"ws://games.example{SESSION}", proxy=None, **cocos):
        pass


async def test_any_other_page_is_refused_and_logged_once_with_the_flag(serve, caplog):
    engine = await serve()
    caplog.clear()
    pages = "https://other.example", "http://127.0.0.1:1", "https://servicewechat.com.example"
    others = "null", "file://", "chrome-extension://abc"
    for origin in (*pages, *others, *pages, "https://a.example/$(reboot)"):
        with pytest.raises(InvalidStatus, match="403") as caught:
            await engine.open(SESSION, origin=origin)
        assert b"--cors-origins" in caught.value.response.body
    flags = [record.message.partition(" add ")[2] for record in caplog.records]
    assert flags == [f"--cors-origins {origin}" for origin in (*pages, *others, "ORIGIN")]
    with pytest.raises(InvalidStatus, match="403"):
        await engine.open("/")


@pytest.mark.parametrize("as_json", [True, False])
async def test_every_stream_answers_a_heartbeat_and_goes_on(serve, as_json):
    engine = await serve()
    table_id, (ann, *_) = await fill_table(engine)
    await ann.JoinQueue(queue="QUEUE_RATED")
    tournament = (await ann.CreateTournament(name="Cup")).tournament
    first_requests = {
        "Session": {"watch": {"table_id": table_id}},
        "Watch": {"table_id": table_id},
        "WatchTicket": {"queue": "QUEUE_RATED"},
        "WatchTournament": {"tournament_id": tournament.tournament_id},
        "WatchResults": {},
    }
    for method in engine.services.dispatcher.methods:
        if method.descriptor.server_streaming:
            request = method.request_type(**first_requests[method.descriptor.name])
            is_admin = "Admin" in method.path
            socket = await engine.open(method.path, ADMIN_KEY if is_admin else ann.token)
            await socket.send(to_json(request).decode() if as_json else request.SerializeToString())
            assert await socket.recv() not in ("{}", b"")
            for heartbeat in "{}", b"":
                await socket.send(heartbeat)
                assert await socket.recv() == ("{}" if as_json else b"")


async def test_any_other_message_on_a_one_way_stream_is_an_error_and_not_a_normal_end(serve):
    engine = await serve()
    table_id, (ann, *_) = await fill_table(engine)
    socket = await engine.open(WATCH, ann.token)
    await socket.send(json.dumps({"tableId": table_id}))
    await socket.recv()
    await socket.send("ping")
    with closed(4003, "INVALID_ARGUMENT"):
        await socket.recv()


async def test_a_ban_comes_whole_before_the_socket_closes(serve):
    engine = await serve()
    table_id, (ann, *_) = await fill_table(engine)
    watching = await engine.open(SESSION, ann.token)
    await watching.send(SessionRequest(watch={"table_id": table_id}).SerializeToString())
    await watching.recv()
    ban = {"reason": "使用外挂" * 50, "end_time": {"seconds": 1_900_000_000}}
    await engine.operator.BanPlayer(player_id=ann.player_id, ban=ban)
    for socket in watching, await engine.open(WATCH, ann.token):
        with closed(4007, "BANNED"):
            async for message in socket:
                last = message
        error = json.loads(last)["error"]
        assert (error["code"], error["reason"]) == (7, "ERROR_REASON_BANNED")
        assert error["ban"] == {"reason": ban["reason"], "endTime": "2030-03-17T17:46:40Z"}
        del last


async def test_a_move_is_one_message_to_each_seat_and_spectators_share_theirs(serve, monkeypatch):
    engine = await serve()
    table_id, players = await fill_table(engine)
    viewers = [*players, *[await engine.sign_in() for _ in range(5)]]
    sockets = [await engine.open(SESSION, viewer.token) for viewer in viewers]
    for socket in sockets:
        await socket.send(json.dumps({"watch": {"tableId": table_id}}))
        view = json.loads(await socket.recv())["update"]["view"]
    renders, conversions = Mock(wraps=views.render), encoding._cached_json.cache_info().misses
    monkeypatch.setattr(views, "render", renders)
    mover = sockets[view["game"]["toAct"][0]]
    move = {"turn": view["turn"], "move": {"choice": "CHOICE_CALL"}}
    # A client may send a message in fragments.
    await mover.send(['{"requestId": "1", "move": ', json.dumps(move), "}"])
    responses = [json.loads(await socket.recv()) for socket in sockets]
    assert ["answer" in one for one in responses] == [socket is mover for socket in sockets]
    has_hand = ["hand" in one["update"]["view"]["game"] for one in responses]
    assert has_hand == [viewer in players for viewer in viewers]
    assert renders.call_count == encoding._cached_json.cache_info().misses - conversions == 4


async def test_a_pushed_update_with_thousands_of_plays_comes_whole_and_in_order(serve):
    engine = await serve()
    with wild_deals(("345677889TTJJQK2222B", "3334445556", "QQQKKKAAA")):
        table_id, players = await seat_wild_lead(engine)
        socket = await engine.open(WATCH, players[0].token, max_size=None)
        await socket.send(json.dumps({"tableId": table_id, "options": {"legalPlays": True}}))
        await socket.recv()
        for move in "B", Choice.PASS, Choice.PASS:
            await make_move(*await on_turn(table_id, players), move)
        await players[1].SendEmote(table_id=table_id, emote="EMOTE_HELLO")
        events = []
        while len(events) < 4:
            update = from_json(WatchResponse, await socket.recv()).update
            events += [event.WhichOneof("kind") for event in update.events]
        assert events == ["moved"] * 3 + ["emoted"]
        assert update.view == await view_of(players[0], table_id, options={"legal_plays": True})
    assert len(update.view.game.legal_plays) > 1000


async def test_requests_sent_faster_than_they_are_read_are_all_answered_in_order(serve):
    engine = await serve()
    table_id, (ann, *_) = await fill_table(engine)
    socket = await engine.open(SESSION, ann.token, max_queue=None)
    await socket.send(json.dumps({"watch": {"tableId": table_id}}))
    await socket.recv()
    for number in range(500):
        await socket.send(json.dumps({"requestId": str(number), "playAgain": {}}))
    answers = [json.loads(await socket.recv())["answer"]["requestId"] for _ in range(500)]
    assert answers == [str(number) for number in range(500)]


async def test_a_flood_of_pings_ends_the_socket(serve):
    engine = await serve()
    socket = await engine.open(SESSION, (await engine.sign_in()).token)
    socket.transport.write(Frame(Opcode.PING, b"").serialize(mask=True) * 2000)
    with pytest.raises(ConnectionClosedError, match="1008"):
        await socket.recv()


async def test_only_a_client_that_stops_answering_pings_is_dropped(serve, monkeypatch):
    accepted, note = [], sockets.WebSocket.connection_made
    monkeypatch.setattr(
        sockets.WebSocket, "connection_made", lambda *call: (accepted.append(call[0]), note(*call))
    )
    engine = await serve()
    table_id, (ann, bo, _) = await fill_table(engine)
    alive, dead = [await engine.open(WATCH, player.token) for player in (ann, bo)]
    for socket in alive, dead:
        await socket.send(json.dumps({"tableId": table_id}))
        await socket.recv()
    dead.transport.pause_reading()
    for _ in range(2):
        for socket in accepted:
            socket._timer.cancel()
            socket._ping()
        await eventually(lambda: not accepted[0]._is_silent, "the pong")
    await eventually(lambda: bo.player_id not in engine.services.streams._open, "the drop")
    dead.transport.abort()
    await alive.send("{}")
    assert await alive.recv() == "{}"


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
