"""Supports `application/grpc-web-text`, the base64 form that Google's browser client sends."""

import base64
import binascii
from typing import Any

from connectrpc.code import Code
from connectrpc.errors import ConnectError

from landlord.rpc.transports.http.asgi import App, Receive, Scope, Send, header

_TEXT, _BINARY = b"application/grpc-web-text", b"application/grpc-web"
_MAX_PADDING = 64


def with_grpc_web_text(api: App, max_message_bytes: int) -> App:
    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if header(scope, "content-type").startswith(_TEXT.decode()):
            scope = scope | {"headers": _retyped(scope["headers"], _TEXT, _BINARY)}
            receive, send = _decoding(receive, 2 * max_message_bytes), _encoding(send)
        await api(scope, receive, send)

    return app


def _decoding(receive: Receive, max_bytes: int) -> Receive:
    async def receive_whole() -> dict[str, Any]:
        text = bytearray()
        while (event := await receive())["type"] == "http.request":
            text += event.get("body", b"")
            if len(text) > max_bytes:
                raise ConnectError(Code.RESOURCE_EXHAUSTED, "the request is too large")
            if not event.get("more_body"):
                return event | {"body": _from_base64(bytes(text))}
        return event

    return receive_whole


def _from_base64(text: bytes) -> bytes:
    # A sender may pad each piece that it flushes.
    pieces = text.split(b"=", _MAX_PADDING)
    try:
        return b"".join(base64.b64decode(piece + b"==") for piece in pieces)
    except binascii.Error:
        raise ConnectError(Code.INVALID_ARGUMENT, "the request is not base64") from None


def _encoding(send: Send) -> Send:
    is_grpc = False

    async def send_text(event: dict[str, Any]) -> None:
        nonlocal is_grpc
        if event["type"] == "http.response.start":
            headers = _retyped(event["headers"], _BINARY, _TEXT)
            is_grpc, event = headers != event["headers"], event | {"headers": headers}
        elif is_grpc:
            event = event | {"body": base64.b64encode(event["body"])}
        await send(event)

    return send_text


def _retyped(
    headers: list[tuple[bytes, bytes]], old: bytes, new: bytes
) -> list[tuple[bytes, bytes]]:
    return [
        (name, value.replace(old, new) if name == b"content-type" else value)
        for name, value in headers
    ]
