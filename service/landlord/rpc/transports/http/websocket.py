"""The WebSocket transport. Each socket carries one call, and its URL path names the method.

Binary messages are protobuf and text messages are JSON. Responses take the form of the first
request. The socket closes with 1000, or with 4000 plus the status code of a refusal.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing

from google.protobuf import json_format
from google.protobuf.message import Message

from landlord.errors import RefusedError, invalid
from landlord.rpc.gate import status
from landlord.rpc.gate.admission import Origin
from landlord.rpc.gate.dispatch import Dispatcher
from landlord.rpc.gate.methods import Method
from landlord.rpc.transports import REQUEST_SECONDS
from landlord.rpc.transports.http import cors
from landlord.rpc.transports.http.asgi import App, Receive, Scope, Send, header

SUBPROTOCOL = "landlord.v1"
_BEARER = "bearer."
"""The prefix of a subprotocol that carries a token, since a browser cannot set headers."""
_REFUSAL_CODE_BASE = 4000
_MAX_REASON_BYTES = 123


def websocket_app(dispatcher: Dispatcher, origins: str) -> App:
    methods = {method.path: method for method in dispatcher.methods}
    is_allowed = cors.origin_matcher(origins)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        await receive()
        method, page = methods.get(scope["path"]), header(scope, "origin")
        is_ours = not page or page.partition("://")[2].lower() == header(scope, "host").lower()
        if method is None or not (is_ours or is_allowed(page)):
            await send({"type": "websocket.close"})
            return
        offered = scope["subprotocols"]
        chosen = SUBPROTOCOL if SUBPROTOCOL in offered else next(iter(offered), None)
        await send({"type": "websocket.accept", "subprotocol": chosen})
        await _Call(dispatcher, method, _origin(scope), receive, send).run()

    return app


class _Call:
    """One call. Sending to a client that has gone raises `OSError`, which uvicorn handles."""

    __slots__ = ("_as_json", "_dispatcher", "_method", "_origin", "_receive", "_send")

    def __init__(
        self, dispatcher: Dispatcher, method: Method, origin: Origin, receive: Receive, send: Send
    ) -> None:
        self._dispatcher, self._method, self._origin = dispatcher, method, origin
        self._receive, self._send = receive, send
        self._as_json: bool | None = None

    async def run(self) -> None:
        closing: dict[str, object] = {"type": "websocket.close"}
        try:
            self._origin = await self._dispatcher.admit(self._method, self._origin)
            await self._answer()
        except RefusedError as error:
            why = f"{status.reason_of(error)}: {error}".encode()[:_MAX_REASON_BYTES]
            code = _REFUSAL_CODE_BASE + status.code_of(error).value[0]
            closing |= {"code": code, "reason": why.decode(errors="ignore")}
        await self._send(closing)

    async def _answer(self) -> None:
        descriptor = self._method.descriptor
        if descriptor.client_streaming:
            return await self._relay(self._requests())
        if (request := await self._read_first()) is None:
            return None
        if not descriptor.server_streaming:
            response = await self._dispatcher.unary(self._method, request, self._origin)
            return await self._send(self._message(response))
        relaying = asyncio.ensure_future(self._relay(request))
        # The client has nothing more to send, so any event means that it has gone.
        hanging_up = asyncio.ensure_future(self._receive())
        hanging_up.add_done_callback(lambda _: relaying.cancel())
        try:
            await asyncio.wait([relaying])
        finally:
            hanging_up.cancel()
        return None if relaying.cancelled() else relaying.result()

    async def _relay(self, request: Message | AsyncIterator[Message]) -> None:
        responses = self._dispatcher.stream(self._method, request, self._origin)
        async with aclosing(responses):
            async for response in responses:
                await self._send(self._message(response))

    async def _requests(self) -> AsyncIterator[Message]:
        request = await self._read_first()
        while request is not None:
            yield request
            request = await self._read()

    async def _read_first(self) -> Message | None:
        try:
            async with asyncio.timeout(REQUEST_SECONDS):
                return await self._read()
        except TimeoutError:
            raise invalid(f"no request came within {REQUEST_SECONDS} s") from None

    async def _read(self) -> Message | None:
        event = await self._receive()
        if event["type"] != "websocket.receive":
            return None
        is_text = event.get("bytes") is None
        if self._as_json is None:
            self._as_json = is_text
        body = event["text"].encode() if is_text else event["bytes"]
        return await self._dispatcher.read(self._method, body, self._origin, as_json=is_text)

    def _message(self, response: Message) -> dict[str, object]:
        if self._as_json:
            text = json_format.MessageToJson(response, indent=None, ensure_ascii=False)
            return {"type": "websocket.send", "text": text}
        return {"type": "websocket.send", "bytes": response.SerializeToString()}


def _origin(scope: Scope) -> Origin:
    tokens = [name[len(_BEARER) :] for name in scope["subprotocols"] if name.startswith(_BEARER)]
    headers = {
        "authorization": f"Bearer {tokens[0]}" if tokens else header(scope, "authorization"),
        "x-forwarded-for": header(scope, "x-forwarded-for"),
    }
    address: str = (scope["client"] or ("",))[0]
    return Origin(headers, lambda: address)
