"""Real `landlord serve` processes."""

import asyncio
import json
import os
import signal
from urllib.request import ProxyHandler, build_opener

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from harness.ports import free_port
from harness.processes import Serve, landlord
from harness.redis import RedisServer
from harness.waiting import eventually, wait_until
from landlord.rules import Choice
from landlord.v1 import convert
from tests.support.certificates import make_certificates
from tests.support.games import calling_bot, make_move, on_turn, view_of
from tests.support.wire import RemoteUser, connect, fails

QUICK = ("--nonce-time", 0, "--house-delay", 0)
NO_BOTS = ("--bot-service", "unix:no-bots.sock")


def fetch(url):
    with build_opener(ProxyHandler({})).open(url) as response:
        return response.read().decode()


async def seat_three(channel):
    players = [await RemoteUser.signed_in(channel) for _ in range(3)]
    slow = {name: {"duration": {"seconds": 600}} for name in ("bid_time", "double_time")}
    table_id = (await players[0].CreateTable(rules=slow)).view.table.table_id
    for player in players[1:]:
        await player.JoinTable(table_id=table_id)
    return table_id, players


async def is_serving(channel, service=""):
    request = health_pb2.HealthCheckRequest(service=service)
    response = await health_pb2_grpc.HealthStub(channel).Check(request)
    return response.status == response.SERVING


async def test_a_game_alternates_between_two_processes(tmp_path, redis_url):
    flags = ("--redis", redis_url, "--metrics-port", 0, *QUICK, *NO_BOTS)
    with Serve(tmp_path, *flags) as one, Serve(tmp_path, *flags) as two:
        async with connect(one.target) as first, connect(two.target) as second:
            table_id, players = await seat_three(first)
            player, view = await on_turn(table_id, players)
            twins = (player, RemoteUser(second, player.token))
            racing = (make_move(twin, view, Choice.CALL) for twin in twins)
            results = await asyncio.gather(*racing, return_exceptions=True)
            assert sum(isinstance(result, Exception) for result in results) == 1
            while (turn := await on_turn(table_id, players))[0]:
                player, view = turn
                move, fields = (
                    calling_bot(convert.view_from_proto(view.game)),
                    {"request_id": str(view.turn)},
                )
                twins = [player, RemoteUser(second, player.token)][:: 1 if view.turn % 2 else -1]
                made, repeated = [await make_move(twin, view, move, **fields) for twin in twins]
                assert made.receipt == repeated.receipt
        assert made.receipt.step_number == len(turn[1].game.history)
        assert turn[1].game.HasField("outcome")
        assert 'landlord_moves_total{actor="player"} 0.0' not in fetch(two.metrics_url)
        assert (one.stop(), two.stop()) == (0, 0)
        lines = [json.loads(line) for line in (one.log + two.log).splitlines()]
        assert {line["level"] for line in lines if "bots" not in line["message"]} == {"info"}
        assert not any(player.token in one.log + two.log for player in players)


async def test_sigterm_drains_and_the_embedded_store_keeps_the_game(tmp_path):
    with Serve(tmp_path, *QUICK, *NO_BOTS) as server:
        async with connect(server.target) as channel:
            table_id, players = await seat_three(channel)
            stream = players[0].Watch(table_id=table_id)
            before = (await stream.read()).update.view
            server.send(signal.SIGTERM)
            with fails("UNAVAILABLE", "DRAINING"):
                await stream.read()
        assert server.wait() == 0
        server.start()
        async with connect(server.target) as channel:
            after = await view_of(RemoteUser(channel, players[0].token), table_id)
        assert (after.game, after.turn) == (before.game, before.turn)

        taken = landlord("serve", "--port", server.port)
        assert (taken.returncode, "port in use" in taken.stderr) == (1, True)


async def test_health_follows_the_store_and_calls_say_that_it_is_down(tmp_path):
    with (
        RedisServer(tmp_path, password="hunter22") as redis,
        Serve(tmp_path, "--redis", redis.url, *QUICK, *NO_BOTS) as server,
    ):
        async with connect(server.target) as channel:
            table_id, players = await seat_three(channel)
            player, view = await on_turn(table_id, players)
            redis.kill()
            with fails("UNAVAILABLE", "STORE_UNAVAILABLE"):
                await make_move(player, view, Choice.CALL)

            async def is_down():
                return not await is_serving(channel)

            await eventually(is_down)
            assert await is_serving(channel, "liveness")
            redis.start()
            await eventually(lambda: is_serving(channel))
            assert (await make_move(player, view, Choice.CALL)).receipt.step_number == 1
        wrong = landlord(
            "serve", "--port", 0, "--redis", redis.url.replace("hunter22", "swordfish")
        )
    assert (wrong.returncode, "password" in wrong.stderr) == (1, True)
    assert "hunter22" not in server.log
    assert "swordfish" not in wrong.stderr


async def test_workers_share_a_port_and_their_metrics_and_are_replaced(tmp_path, redis_url):
    with Serve(tmp_path, "--redis", redis_url, "--workers", 2, "--metrics-port", 0) as server:

        def workers():
            lines = map(json.loads, server.log.splitlines(keepends=True))
            return [line["pid"] for line in lines if line["message"] == "serving"]

        for _ in range(12):
            async with connect(server.target) as channel:
                await RemoteUser.signed_in(channel)
        assert 'calls_total{code="OK",method="SignIn"} 12.0' in fetch(server.metrics_url)
        second = landlord("serve", "--redis", redis_url, "--workers", 2, "--port", server.port)
        assert "port in use" in second.stderr
        os.kill(workers()[0], signal.SIGKILL)
        wait_until(lambda: len(workers()) == 3, "a new worker")
        assert server.stop() == 0
        assert server.log.count('"message": "stopped"') == 2


async def test_tls_and_the_message_limit_are_set_by_variables_too(tmp_path):
    tls = make_certificates(tmp_path)
    variables = {"LANDLORD_TLS_CERT": str(tls.certificate), "LANDLORD_TLS_KEY": str(tls.key)}
    with Serve(
        tmp_path, *NO_BOTS, env=variables | {"LANDLORD_MAX_MESSAGE_BYTES": "2000"}
    ) as server:
        trust = grpc.ssl_channel_credentials(tls.authority.read_bytes())
        async with grpc.aio.secure_channel(server.target, trust) as channel:
            assert await is_serving(channel)
            with pytest.raises(grpc.aio.AioRpcError, match="RESOURCE_EXHAUSTED"):
                await RemoteUser.signed_in(channel, "x" * 2000)
        async with connect(server.target) as channel:
            with pytest.raises(grpc.aio.AioRpcError, match="UNAVAILABLE"):
                await is_serving(channel)
        assert server.url.startswith("https://")
        assert '"level": "error"' not in server.log


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--workers", 2], "add --redis URL"),
        (["--redis", "redis://127.0.0.1:{closed}", "--data", "games"], "not both"),
        (["--redis", "redis://127.0.0.1:{closed}"], "Redis"),
        (["--tls-cert", __file__, "--tls-key", __file__], "not a PEM certificate"),
        (["--table-retention", 0], "table_retention must be from"),
        (["--admin-key", "short"], "at least 16"),
    ],
)
def test_a_server_that_cannot_start_says_why(flags, words):
    flags = [str(flag).format(closed=free_port()) for flag in flags]
    result = landlord("serve", "--port", 0, *flags)
    assert (result.returncode, words in result.stderr) == (1, True), result.stderr
    assert "Traceback" not in result.stderr
