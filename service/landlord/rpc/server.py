"""A whole server: the engine behind gRPC and HTTP, with health and reflection."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple, Self

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from landlord.background import Background
from landlord.rpc.engine import run_engine
from landlord.rpc.process import listeners, open_files
from landlord.rpc.transports.grpc import SERVER_OPTIONS, add_handlers
from landlord.settings import Settings

LIVENESS = "liveness"
"""The name of a health check that ignores the store, which a restart would not bring back."""
BOTS = "bots"
"""The name of a health check for the bots alone, since people can play on without them."""
_SERVING = health_pb2.HealthCheckResponse.SERVING
_NOT_SERVING = health_pb2.HealthCheckResponse.NOT_SERVING


class Addresses(NamedTuple):
    target: str
    url: str
    metrics_url: str | None


class Server:
    """Serves from the moment that it is entered, and drains when it is left.

    Entering it may raise `OSError` for a port or a certificate, or `landlord.store.StoreError`.
    Without `redis` or `data` in the settings, games are kept in memory.
    """

    target: str
    """`HOST:PORT` for gRPC clients."""
    url: str
    """Where a browser finds the table."""
    metrics_url: str | None
    """Where Prometheus finds the metrics, if the settings have a `metrics_port`."""

    def __init__(self, settings: Settings | None = None) -> None:
        self._serving = serve(settings or Settings())

    async def __aenter__(self) -> Self:
        self.target, self.url, self.metrics_url = await self._serving.__aenter__()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._serving.__aexit__(None, None, None)


@asynccontextmanager
async def serve(
    settings: Settings, shared_http: listeners.HttpListeners | None = None
) -> AsyncIterator[Addresses]:
    """Runs a server. With `shared_http` it is one of several workers, which share the ports."""
    # Only a server needs the web stack, so a program that embeds the engine never loads it.
    from landlord.rpc.transports.http import serve_http

    open_files.raise_limit()
    async with AsyncExitStack() as stack:
        tls = listeners.read_tls(settings)
        if not shared_http:
            listeners.bind(settings.host, settings.port, "gRPC").close()
        http = shared_http or listeners.listen_for_http(settings, stack)
        status = _Health()
        stack.push_async_callback(status.background.close)
        services = await stack.enter_async_context(
            run_engine(settings, status.report, status.report_bots)
        )

        server = grpc.aio.server(options=_options(settings, shared_port=bool(shared_http)))
        add_handlers(server, services.dispatcher)
        methods = services.dispatcher.methods
        names = sorted({method.descriptor.containing_service.full_name for method in methods})
        await status.add_to(server, names)
        reflection.enable_server_reflection(
            [*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server
        )
        port = _listen(server, settings, tls)
        await stack.enter_async_context(
            serve_http(services.dispatcher, services.metrics, settings, http, status.checks)
        )
        await server.start()
        stack.push_async_callback(server.stop, settings.drain_time)
        # Streams never end by themselves, so they are told to reconnect before the grace period.
        stack.callback(services.streams.drain)
        stack.push_async_callback(status.shut_down)
        yield Addresses(
            listeners.reachable(settings.host, port),
            listeners.url(settings, http.players.getsockname()[1]),
            f"{listeners.url(settings, http.metrics_port)}metrics" if http.metrics_port else None,
        )


def _options(settings: Settings, shared_port: bool) -> list[tuple[str, int]]:
    return [
        *SERVER_OPTIONS,
        ("grpc.so_reuseport", int(shared_port)),
        ("grpc.max_receive_message_length", settings.max_message_bytes),
    ]


def _listen(server: grpc.aio.Server, settings: Settings, tls: tuple[bytes, bytes] | None) -> int:
    address = listeners.join(settings.host, settings.port)
    try:
        if tls:
            return server.add_secure_port(address, grpc.ssl_server_credentials([tls]))
        return server.add_insecure_port(address)
    except RuntimeError:
        raise listeners.ListenError(f"cannot serve gRPC on {address}: port in use") from None


class _Health:
    """The health checks. The server is healthy while the store is up and it is not draining."""

    def __init__(self) -> None:
        self.background = Background()
        self._servicer = health.aio.HealthServicer()
        self._names = [""]
        self._store_up = self._running = True
        self._bots_up = False
        self.checks = {"/healthz": self.is_serving, "/healthz/bots": lambda: self._bots_up}

    def is_serving(self) -> bool:
        return self._store_up and self._running

    def report(self, store_up: bool) -> None:
        self._store_up = store_up
        self.background.start(self._publish())

    def report_bots(self, up: bool) -> None:
        self._bots_up = up
        self.background.start(self._publish())

    async def add_to(self, server: grpc.aio.Server, names: list[str]) -> None:
        health_pb2_grpc.add_HealthServicer_to_server(self._servicer, server)
        self._names = ["", *names]
        await self._servicer.set(LIVENESS, _SERVING)
        await self._publish()

    async def shut_down(self) -> None:
        self._running = False
        await self._publish()

    async def _publish(self) -> None:
        await self._servicer.set(BOTS, _SERVING if self._bots_up else _NOT_SERVING)
        for name in self._names:
            await self._servicer.set(name, _SERVING if self.is_serving() else _NOT_SERVING)
