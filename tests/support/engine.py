"""An engine in the test's own process, on a clock that only the test moves.

async def test_something(start_engine):
    engine = await start_engine(nonce_time=5)
    ann = await engine.sign_in("Ann")
    view = (await ann.CreateTable(private=True)).view
    await engine.advance(30)
"""

import asyncio
from contextlib import aclosing, contextmanager

import grpc
import pytest
from google.protobuf.message import Message

from landlord.clock import millis
from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import StoredHeartbeat
from landlord.rpc import SERVER_OPTIONS
from landlord.rpc.gate import status
from landlord.rpc.gate.admission import Origin
from landlord.rpc.gate.outbox import Output
from landlord.rpc.transports.grpc import add_handlers
from landlord.store import Key, Write
from landlord.v1 import bot_pb2, convert
from landlord_clients.ai import load_bot

ADMIN_KEY = "an-admin-key-for-the-tests"


class FakeClock:
    def __init__(self):
        self.now = 1_800_000_000_000

    def __call__(self):
        return self.now


async def skilled_bots(request, bot=None):
    """Replaces the bot service. Every level plays as `skilled` or `bot`, and gives no estimates."""
    view = convert.view_from_proto(request.view)
    best = (bot or load_bot("skilled"))(view)
    moves = [best, *(move for move in view.legal_moves() if move != best)]
    return bot_pb2.RankMovesResponse(
        suggestions=[
            bot_pb2.Suggestion(move=convert.move_to_proto(move))
            for move in moves[: request.max_moves or None]
        ],
        level=request.level,
    )


@contextmanager
def refused(reason, match=None, detail=None):
    """Expects the block to raise a `RefusedError` with this reason, and any given detail."""
    with pytest.raises(RefusedError, match=match) as caught:
        yield caught
    assert status.reason_of(caught.value) == reason, str(caught.value)
    assert detail in (None, status.details_of(caught.value)[0].metadata.get("detail"))


class User:
    """A caller of the API, with an attribute for each method.

    A call takes a request or the request's fields, and raises `RefusedError` if it is refused.
    """

    def __init__(self, engine, token="", player_id="", address="127.0.0.1", headers=None):
        self.engine, self.token, self.player_id = engine, token, player_id
        headers = {**(headers or {}), **({"authorization": f"Bearer {token}"} if token else {})}
        self.origin = Origin(headers, lambda: address)

    def on(self, engine):
        """Returns the same player as a caller of another replica."""
        return User(engine, self.token, self.player_id)

    def __getattr__(self, name):
        dispatcher = self.engine.services.dispatcher
        found = [method for method in dispatcher.methods if method.descriptor.name == name]
        if len(found) != 1:
            raise AttributeError(f"{len(found)} methods are named {name}")
        (method,) = found
        parse = method.response_type.FromString

        async def unary(request):
            origin = await dispatcher.admit(method, self.origin)
            return parse(await dispatcher.unary(method, request, origin))

        async def stream(request):
            origin = await dispatcher.admit(method, self.origin)
            async with aclosing(dispatcher.stream(method, request, origin, Output())) as bodies:
                async for body in bodies:
                    yield parse(body)

        def call(request=None, /, **fields):
            given = isinstance(request, Message) or method.descriptor.client_streaming
            run = stream if method.descriptor.server_streaming else unary
            return run(request if given else method.request_type(**fields))

        return call


class InProcessEngine:
    """One replica. Its timers fire only in `settle`, `advance` and `outage`."""

    def __init__(self, runtime, services):
        self.runtime, self.services = runtime, services
        self.store, self.clock, self.tables = runtime.store, runtime.clock, runtime.tables
        self.anyone = User(self)
        self.operator = User(self, ADMIN_KEY)
        self._server = None

    async def sign_in(self, name="Ann", bot=False):
        response = await self.anyone.SignIn(name=name, bot=bot)
        return User(self, response.token, response.player.player_id)

    async def settle(self):
        """Runs due timers and house bots' moves, until none is left."""
        thinking = self.tables._house._thinking
        while (started := await self.runtime.timers.poll()) or thinking:
            await asyncio.gather(*started)
            while thinking:
                await asyncio.sleep(0.001)

    async def advance(self, seconds):
        """Moves the clock forward with no gap in the heartbeat, and runs what is due."""
        self.clock.now += millis(seconds)
        key = Key("pulse", "pulse")
        document = await self.store.load(key)
        heartbeat = StoredHeartbeat.FromString(document.body if document else b"")
        heartbeat.beat_at = self.clock.now
        await self.store.commit(Write(key, document, heartbeat.SerializeToString()))
        await self.settle()

    async def outage(self, seconds):
        """Moves the clock forward as if no replica had been running, and runs what is due."""
        await self.advance(0)
        self.clock.now += millis(seconds)
        await self.settle()

    async def listen(self):
        """Starts serving real gRPC too, and returns the target."""
        self._server = grpc.aio.server(options=[*SERVER_OPTIONS, ("grpc.so_reuseport", 0)])
        add_handlers(self._server, self.services.dispatcher)
        port = self._server.add_insecure_port("127.0.0.1:0")
        await self._server.start()
        return f"127.0.0.1:{port}"

    async def close(self):
        self.services.streams.drain()
        if self._server:
            await self._server.stop(0)
        await self.runtime.background.close()
