"""Clients that begin a request and never finish it."""

import asyncio
from contextlib import AsyncExitStack, suppress

HEALTHZ = b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"
CLASSIFY, SESSION = "/landlord.v1.RulesService/Classify", "/landlord.v1.GameService/Session"
HTTP2_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + b"\0\0\0\4\0\0\0\0\0"
HALF_A_TLS_HELLO = b"\x16\x03\x01\x02\x00\x01"


def post(path, length="Content-Length: 9000"):
    head = f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\n{length}\r\n\r\n"
    return head.encode()


def upgrade(path):
    return (
        f"GET {path} HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    ).encode()


# What is sent first, and then every half second.
UNFINISHED = {
    "nothing": (b"", b""),
    "half a header": (HEALTHZ[:-6], b""),
    "a slow header": (HEALTHZ[:-2] + b"X-Slow: ", b"x"),
    "half a body": (post(CLASSIFY) + b"{", b""),
    "a slow body": (post(CLASSIFY), b" "),
    "slow chunks": (post(CLASSIFY, "Transfer-Encoding: chunked"), b"1\r\n \r\n"),
    "a slow body that has had its answer": (post("/nowhere"), b" "),
    "half a second request, sent with the first": (HEALTHZ + HEALTHZ[:-6], b""),
    "a slow second request": (HEALTHZ, b"G"),
    "a WebSocket that answers nothing": (upgrade(CLASSIFY), b""),
    "half a WebSocket frame": (upgrade(CLASSIFY) + b"\x82\xfe\x10", b""),
}


async def open_to(stack, port, first=b"", tls=None):
    reader, writer = await asyncio.open_connection("127.0.0.1", port, ssl=tls)
    # The lambda keeps the writer, which would close its connection when it is freed.
    stack.callback(lambda: writer.transport.abort())
    writer.write(first)
    return reader, writer


async def stall(port, first, again=b"", tls=None):
    """Sends `first`, and then `again` every half second. Returns when the server disconnects."""
    async with AsyncExitStack() as stack:
        reader, writer = await open_to(stack, port, first, tls)
        with suppress(OSError):
            while not reader.at_eof():
                with suppress(TimeoutError):
                    await asyncio.wait_for(reader.read(), 0.5)
                writer.write(again)
