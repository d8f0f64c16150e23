"""The engine: every service over one store, without a listener of its own."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple, Self

import grpc

from landlord.background import Background
from landlord.clock import wall_clock
from landlord.rpc.bot_client import BotClient
from landlord.rpc.bot_process import run_bot_service
from landlord.rpc.dispatch import Dispatcher
from landlord.rpc.gate import Gate
from landlord.rpc.grpc_handlers import add_handlers
from landlord.rpc.lobby_wiring import wire_lobby
from landlord.rpc.methods import methods_of
from landlord.rpc.metrics import Metrics
from landlord.rpc.modes_wiring import wire_modes
from landlord.rpc.servicers.games import GameServicer
from landlord.rpc.servicers.rules import RulesServicer
from landlord.rpc.servicers.tables import TableServicer
from landlord.rpc.streams import Streams
from landlord.settings import Settings
from landlord.store import open_store
from landlord.tables import Core
from landlord.v1 import play_pb2, rules_pb2, table_pb2


class Services(NamedTuple):
    """The API, ready for a transport."""

    dispatcher: Dispatcher
    streams: Streams
    metrics: Metrics


async def wire_services(core: Core) -> Services:
    tables, settings, clock = core.tables, core.settings, core.clock
    players, methods = await wire_lobby(core)
    metrics = Metrics()
    gate = Gate(players, settings, clock)
    streams = Streams(tables, settings.streams_per_player, metrics)
    players.on_revoked.append(streams.revoke)
    tables.ledger.observers.append(metrics)
    methods = [
        *methods,
        *wire_modes(core, players),
        *methods_of(rules_pb2.DESCRIPTOR.services_by_name["RulesService"], RulesServicer()),
        *methods_of(
            table_pb2.DESCRIPTOR.services_by_name["TableService"],
            TableServicer(tables, streams, gate, settings, clock),
        ),
        *methods_of(
            play_pb2.DESCRIPTOR.services_by_name["GameService"],
            GameServicer(tables, streams, gate, metrics, settings, clock),
        ),
    ]
    core.background.start(tables.watching.sweep())
    return Services(Dispatcher(methods, gate, metrics), streams, metrics)


@asynccontextmanager
async def run_engine(
    settings: Settings, report_health: Callable[[bool], None] = lambda _: None
) -> AsyncIterator[Services]:
    async with AsyncExitStack() as stack:
        store = await open_store(
            redis=settings.redis, data=settings.data, durability=settings.durability
        )
        stack.push_async_callback(store.close)
        bots = BotClient(settings.bot_timeout, restarts=settings.bot_service is None)
        stack.push_async_callback(bots.close)
        if settings.bot_service is None:
            bundled = Background()
            stack.push_async_callback(bundled.close)
            bundled.start(run_bot_service(bots.connect))
        else:
            bots.connect(settings.bot_service)
        core = Core.assemble(store, settings, wall_clock, bots.rank_moves)
        stack.push_async_callback(core.background.close)
        services = await wire_services(core)

        def store_is(up: bool) -> None:
            services.metrics.store_up.set(up)
            report_health(up)

        store_is(True)
        core.background.start(core.timers.run(store_is))
        yield services


class Engine:
    """The game's services, for a grpc.aio server of your own, made with `SERVER_OPTIONS`.

    Entering it opens the store, which may raise `landlord.store.StoreError`. Without `redis`
    or `data` in the settings, games are kept in memory. The network settings are not used.
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self._running = run_engine(settings or Settings())

    async def __aenter__(self) -> Self:
        self._services = await self._running.__aenter__()
        return self

    async def __aexit__(self, *_: object) -> None:
        self.drain()
        await self._running.__aexit__(None, None, None)

    def add_to(self, server: grpc.aio.Server) -> None:
        """Add every service. Call it before the server starts."""
        add_handlers(server, self._services.dispatcher)

    def drain(self) -> None:
        """End every stream with a status that tells its client to resume. Then stop the server."""
        self._services.streams.drain()
