"""The few ASGI types and functions that the HTTP server needs."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]
App = Callable[[Scope, Receive, Send], Awaitable[None]]
Headers = dict[str, str]


def header(scope: Scope, name: str) -> str:
    values = (value for key, value in scope["headers"] if key == name.encode())
    return b",".join(values).decode("latin-1")


async def respond(send: Send, status: int, headers: Headers, body: bytes = b"") -> None:
    length = {"content-length": str(len(body))} if body else {}
    await send(
        {"type": "http.response.start", "status": status, "headers": _encode(headers | length)}
    )
    await send({"type": "http.response.body", "body": body})


async def respond_text(send: Send, status: int, text: str, **headers: str) -> None:
    plain = {"content-type": "text/plain; charset=utf-8"}
    await respond(send, status, plain | headers, f"{text}\n".encode())


def with_headers(headers: Headers, send: Send) -> Send:
    """Returns a `send` that adds these headers to the response."""

    async def send_with_headers(event: dict[str, Any]) -> None:
        if event["type"] == "http.response.start":
            event = event | {"headers": [*event["headers"], *_encode(headers)]}
        await send(event)

    return send_with_headers


def _encode(headers: Headers) -> Iterable[tuple[bytes, bytes]]:
    return [(name.encode(), value.encode("latin-1")) for name, value in headers.items()]
