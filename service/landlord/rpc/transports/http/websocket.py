"""The WebSocket transport. Each socket carries one call, and its URL path names the method.

Binary messages are protobuf and text messages are JSON. Responses take the form of the first
request. The socket closes with 1000, or with 4000 plus the status code of a refusal.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Coroutine
from contextlib import aclosing
from typing import Any

from google.protobuf.message import Message
from grpc import StatusCode
from websockets.http11 import Request

from landlord.errors import RefusedError, invalid
from landlord.rpc.gate import status
from landlord.rpc.gate.admission import Origin
from landlord.rpc.gate.dispatch import Dispatcher
from landlord.rpc.gate.methods import Method
from landlord.rpc.gate.outbox import Output
from landlord.rpc.transports import REQUEST_SECONDS
from landlord.rpc.transports.http.cors import AllowedOrigins
from landlord.rpc.transports.http.sockets import Handler, HandshakeError, WebSocket
from landlord.v1.json_codec import to_json

_BEARER = "bearer."
"""The prefix of a subprotocol that carries a token, since a browser cannot set headers."""
_REFUSAL_CODE_BASE = 4000
_MAX_REASON_BYTES = 123
_HEARTBEAT = re.compile(rb"|\s*\{\s*\}\s*")
_MIN_HEARTBEAT_SECONDS = 0.1


def websocket_handler(
    dispatcher: Dispatcher, origins: AllowedOrigins, metrics_port: int | None
) -> Handler:
    methods = {method.path: method for method in dispatcher.methods}

    def serve(socket: WebSocket, request: Request) -> Coroutine[Any, Any, None]:
        method = methods.get(request.path.partition("?")[0])
        if method is None or socket.transport.get_extra_info("sockname")[1] == metrics_port:
            raise HandshakeError("no method is here: the path is /landlord.v1.SERVICE/METHOD")
        if not origins.allows(page := _header(request, "origin"), _header(request, "host")):
            raise HandshakeError(origins.refuse(page))
        return _Call(dispatcher, method, _origin(socket, request), socket).run()

    return serve


class _Call(Output):
    __slots__ = ("_dispatcher", "_method", "_origin", "_socket")

    def __init__(
        self, dispatcher: Dispatcher, method: Method, origin: Origin, socket: WebSocket
    ) -> None:
        super().__init__()
        self._dispatcher, self._method = dispatcher, method
        self._origin, self._socket = origin, socket

    def can_push(self) -> bool:
        return self._socket.is_writable()

    def push(self, body: bytes) -> None:
        self._socket.send(body, self.as_json)

    async def run(self) -> None:
        descriptor = self._method.descriptor
        try:
            self._origin = await self._dispatcher.admit(self._method, self._origin)
            if descriptor.client_streaming:
                await self._relay(self._requests())
            elif (request := await self._read_first()) is None:
                return
            elif descriptor.server_streaming:
                await self._relay_with_heartbeats(request)
            else:
                unary = self._dispatcher.unary
                self.push(await unary(self._method, request, self._origin, as_json=self.as_json))
        except RefusedError as error:
            self._refuse(error)
        except BaseException:
            # A normal close would tell the client that its table is over.
            self._socket.transport.abort()
            raise
        self._socket.close()

    def _refuse(self, error: RefusedError) -> None:
        code, why = status.code_of(error), f"{status.reason_of(error)}: {error}".encode()
        # A client only retries an UNAVAILABLE call, and so needs no more than the close frame.
        is_cut = len(why) > _MAX_REASON_BYTES and code is not StatusCode.UNAVAILABLE
        if is_cut or error.detail or error.ban or error.ambiguity or error.shortfall:
            self._socket.send(b'{"error":%s}' % to_json(status.stream_refusal(error)), as_text=True)
        reason = why[:_MAX_REASON_BYTES].decode(errors="ignore")
        self._socket.close(_REFUSAL_CODE_BASE + code.value[0], reason)

    async def _relay(self, request: Message | AsyncIterator[Message]) -> None:
        responses = self._dispatcher.stream(self._method, request, self._origin, self)
        async with aclosing(responses):
            async for body in responses:
                self.push(body)
                del body  # An idle stream would otherwise keep its last response.
                await self._socket.drain()

    async def _relay_with_heartbeats(self, request: Message) -> None:
        """Runs a one-way stream until it ends or the client goes."""
        tasks = asyncio.create_task(self._relay(request)), asyncio.create_task(self._heartbeats())
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
        await asyncio.gather(*done)

    async def _heartbeats(self) -> None:
        while message := await self._socket.receive():
            if not _HEARTBEAT.fullmatch(message[0]):
                raise invalid("after its request, this call takes only heartbeats: send {}")
            self.push(b"{}" if self.as_json else b"")
            await self._socket.drain()
            await asyncio.sleep(_MIN_HEARTBEAT_SECONDS)

    async def _requests(self) -> AsyncIterator[Message]:
        if (request := await self._read_first()) is not None:
            yield request
            while message := await self._socket.receive():
                yield await self._decode(*message)

    async def _read_first(self) -> Message | None:
        try:
            async with asyncio.timeout(REQUEST_SECONDS):
                message = await self._socket.receive()
        except TimeoutError:
            raise invalid(f"no request came within {REQUEST_SECONDS} s") from None
        if message is None:
            return None
        self.as_json = message[1]
        return await self._decode(*message)

    def _decode(self, body: bytes, is_text: bool) -> Coroutine[Any, Any, Message]:
        return self._dispatcher.read(self._method, body, self._origin, as_json=is_text)


def _header(request: Request, name: str) -> str:
    return ",".join(request.headers.get_all(name))


def _origin(socket: WebSocket, request: Request) -> Origin:
    offered = [name.strip() for name in _header(request, "sec-websocket-protocol").split(",")]
    tokens = [name.removeprefix(_BEARER) for name in offered if name.startswith(_BEARER)]
    headers = {
        "authorization": f"Bearer {tokens[0]}" if tokens else _header(request, "authorization"),
        "x-forwarded-for": _header(request, "x-forwarded-for"),
    }
    address: str = (socket.transport.get_extra_info("peername") or ("",))[0]
    return Origin(headers, lambda: address)
