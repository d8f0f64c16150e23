import json
import logging

import grpc

from landlord.rpc import SERVER_OPTIONS, Engine, Server, Settings
from landlord.rpc.process.logs import JsonFormatter
from landlord.v1 import convert, game_pb2
from landlord_clients.sdk import _replica
from tests.support.games import calling_bot, make_move
from tests.support.wire import RemoteUser, connect


async def test_a_server_in_this_process_plays_a_game_with_its_own_bots():
    settings = Settings(port=0, house_delay=0, nonce_time=0, bot_timeout=60)
    async with Server(settings) as server, connect(server.target) as channel:
        ann, actors = await RemoteUser.signed_in(channel), set()
        table = (await ann.CreateTable(bots=["BOT_LEVEL_NOVICE"] * 2)).view.table
        answered = 0
        async for response in ann.Watch(table_id=table.table_id):
            view = response.update.view
            actors |= {e.moved.actor for e in response.update.events if e.HasField("moved")}
            if view.ending:
                break
            if view.my_turn and view.turn > answered:
                answered = view.turn
                await make_move(ann, view, calling_bot(convert.view_from_proto(view.game)))
    assert actors == {game_pb2.ACTOR_PLAYER, game_pb2.ACTOR_HOUSE}


async def test_the_services_join_a_server_of_ones_own():
    async def echo(body, _):
        return body

    server = grpc.aio.server(options=SERVER_OPTIONS)
    own = {"Echo": grpc.unary_unary_rpc_method_handler(echo)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("mine.Mine", own)])
    async with Engine() as engine:
        engine.add_to(server)
        port = server.add_insecure_port("127.0.0.1:0")
        await server.start()
        async with connect(f"127.0.0.1:{port}") as channel:
            assert await channel.unary_unary("/mine.Mine/Echo")(b"hello") == b"hello"
            assert (await (await RemoteUser.signed_in(channel)).CreateTable()).view.seat == 0
        await server.stop(0)


def test_the_server_options_allow_pings_as_often_as_the_sdk_sends_them():
    allowed = dict(SERVER_OPTIONS)["grpc.http2.min_ping_interval_without_data_ms"]
    assert allowed < dict(_replica._OPTIONS)["grpc.keepalive_time_ms"]


def test_a_log_line_is_one_line_of_json_without_an_exceptions_text():
    try:
        raise ValueError("a token or a hand")
    except ValueError as error:
        details = {"msg": "two\nlines \x1b[31m", "exc_info": (ValueError, error, None)}
    line = JsonFormatter().format(logging.makeLogRecord(details | {"levelname": "ERROR"}))
    assert line.isprintable()
    assert "a token" not in line
    assert json.loads(line)["error"] == "ValueError"
