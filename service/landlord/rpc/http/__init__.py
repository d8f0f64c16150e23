"""The HTTP listener: metrics and health for operators, and everything for browsers."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import uvicorn
from prometheus_client import CONTENT_TYPE_LATEST

from landlord.rpc.engine import Services
from landlord.settings import Settings


class _Embedded(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to the program that runs the engine."""
        yield


@asynccontextmanager
async def serve_http(
    services: Services, settings: Settings, listener: socket.socket, is_serving: Callable[[], bool]
) -> AsyncIterator[None]:
    async def app(scope: Any, receive: Any, send: Any) -> None:
        code, kind, body = 404, "text/plain", b"not found\n"
        if scope["path"] == "/metrics":
            code, kind, body = 200, CONTENT_TYPE_LATEST, services.metrics.report()
        elif scope["path"] == "/healthz":
            code, body = (200, b"serving\n") if is_serving() else (503, b"not serving\n")
        headers = [(b"content-type", kind.encode())]
        await send({"type": "http.response.start", "status": code, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ssl_certfile=settings.tls_cert,
        ssl_keyfile=settings.tls_key,
        timeout_graceful_shutdown=1,
    )
    server = _Embedded(config)
    listener.listen(config.backlog)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await serving
