"""The HTTP listener: metrics and health for operators, and everything for browsers."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from prometheus_client import CONTENT_TYPE_LATEST

from landlord.rpc.engine import Services
from landlord.rpc.http import cors
from landlord.rpc.http.asgi import App, Receive, Scope, Send, respond, say
from landlord.rpc.http.connect import connect_app
from landlord.rpc.http.files import FILES, send_file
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
    config = uvicorn.Config(
        _routes(services, settings, is_serving),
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


def _routes(services: Services, settings: Settings, is_serving: Callable[[], bool]) -> App:
    api = cors.allowing(
        settings.cors_origins, connect_app(services.dispatcher, settings.max_message_bytes)
    )

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        if path.startswith("/landlord.v1."):
            await api(scope, receive, send)
        elif path in FILES:
            await send_file(scope, send)
        elif path == "/metrics":
            headers = {"content-type": CONTENT_TYPE_LATEST}
            await respond(send, 200, headers, services.metrics.report())
        elif path == "/healthz":
            await (say(send, 200, "serving") if is_serving() else say(send, 503, "not serving"))
        else:
            await say(send, 404, "not found")

    return app
