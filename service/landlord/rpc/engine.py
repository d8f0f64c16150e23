"""Assembles the engine: every service over one store, without a network listener."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import NamedTuple, Self

import grpc

from landlord.background import Background
from landlord.challenges import Challenges
from landlord.clock import wall_clock
from landlord.coach import Exercises, KeptReviews
from landlord.coins import Coins
from landlord.matchmaking.census import Census
from landlord.matchmaking.queues import Queues
from landlord.matchmaking.rooms import Rooms
from landlord.migrations import v1_feed_names, v1_ratings
from landlord.players.accounts import Accounts
from landlord.players.history import History
from landlord.players.online import Online
from landlord.players.service import Players
from landlord.results.feed import ResultFeed
from landlord.results.feed_reader import FeedReader
from landlord.results.lookups import Lookups
from landlord.results.matches import Matches
from landlord.results.purses import Purses
from landlord.results.series import EndedSeries
from landlord.results.settlement import Settlement
from landlord.rpc.gate.admission import Gate
from landlord.rpc.gate.dispatch import Dispatcher
from landlord.rpc.gate.methods import methods_of
from landlord.rpc.process.bot_client import BotClient
from landlord.rpc.process.bot_process import run_bot_service
from landlord.rpc.process.metrics import Metrics
from landlord.rpc.servicers.admin import AdminServicer
from landlord.rpc.servicers.challenges import ChallengeServicer
from landlord.rpc.servicers.coach import CoachServicer
from landlord.rpc.servicers.games import GameServicer
from landlord.rpc.servicers.lobby import LobbyServicer
from landlord.rpc.servicers.players import PlayerServicer
from landlord.rpc.servicers.records import RecordServicer
from landlord.rpc.servicers.rules import RulesServicer
from landlord.rpc.servicers.streams import Streams
from landlord.rpc.servicers.tables import TableServicer
from landlord.rpc.servicers.tournaments import TournamentServicer
from landlord.rpc.transports.grpc import add_handlers
from landlord.settings import Settings
from landlord.store import StoreError, open_store
from landlord.tables import Runtime
from landlord.tournaments import Tournaments

_CENSUS_SECONDS = 3


class Services(NamedTuple):
    """The assembled API, which a transport can serve."""

    dispatcher: Dispatcher
    streams: Streams
    metrics: Metrics
    online: Online
    census: Census

    async def take_census(self) -> None:
        """Reports this replica's players as online, and updates the metrics that count them."""
        await self.online.publish()
        self.metrics.set_census(await self.census.totals())


async def wire_services(runtime: Runtime) -> Services:
    tables, settings, clock = runtime.tables, runtime.settings, runtime.clock
    players, history, metrics = Players(runtime), History(runtime), Metrics()
    coins, rooms = Coins(runtime, players.profiles), Rooms(runtime)
    accounts, queues = Accounts(runtime, players), Queues(runtime, rooms, players.profiles, coins)
    feed = ResultFeed(runtime)
    series = EndedSeries(runtime, players.profiles, feed)
    matches = Matches(
        runtime, players.profiles, accounts, Purses(runtime, players.profiles, series)
    )
    settlement, reader = Settlement(runtime, players, feed), FeedReader(runtime)
    lookups = Lookups(runtime, players.profiles, series, reader, coins)
    tables.records.on_ended.append(settlement.settle)
    tables.records.on_expired.append(settlement.expire)
    tournaments = Tournaments(runtime, players.profiles, accounts, coins)
    challenges = Challenges(runtime)
    reviews = KeptReviews(runtime, players.profiles)
    exercises = Exercises(runtime, reviews)
    streams = Streams(settings.streams_per_player, metrics)
    online = Online(runtime, streams.players)
    gate = Gate(players, online, settings, clock)
    census = Census(runtime, rooms, players.profiles, coins, online)
    players.on_deleted += [reviews.forget, exercises.forget]
    players.on_deleted += [queues.erase, history.erase, tournaments.forget, challenges.forget]
    players.on_deleted += [coins.close, online.forget]
    players.on_renamed.append(tournaments.rename)
    players.on_banned += [queues.erase, tournaments.expel, tables.expel]
    players.on_revoked.append(streams.revoke)
    tables.repository.observers.append(metrics)
    servicers = {
        "AdminService": AdminServicer(
            players, accounts, matches, tables, reader, lookups, streams, coins, rooms, census
        ),
        "ChallengeService": ChallengeServicer(challenges, tables),
        "CoachService": CoachServicer(runtime, reviews, exercises, gate),
        "GameService": GameServicer(tables, streams, gate, metrics, settings, clock),
        "LobbyService": LobbyServicer(queues, census, players.leaderboards, streams),
        "PlayerService": PlayerServicer(runtime, players, history, coins, tournaments),
        "RecordService": RecordServicer(runtime, players.profiles, reviews, gate),
        "RulesService": RulesServicer(),
        "TableService": TableServicer(runtime, streams, gate),
        "TournamentService": TournamentServicer(tournaments, streams),
    }
    methods = [method for service in servicers.items() for method in methods_of(*service)]
    runtime.timers.heartbeat.on_rollback.append(metrics.rollbacks.inc)
    await players.revocations.catch_up()
    await v1_ratings.migrate(runtime, players)
    await v1_feed_names.migrate(runtime)
    try:
        # This must precede any call, so that no seed from before a restart is dealt.
        await runtime.timers.heartbeat.beat()
    except StoreError:
        runtime.timers.heartbeat.note_reconnection()
    return Services(Dispatcher(methods, gate, metrics), streams, metrics, online, census)


async def _keep_census(services: Services) -> None:
    while True:
        await asyncio.sleep(_CENSUS_SECONDS)
        with suppress(StoreError):
            await services.take_census()


@asynccontextmanager
async def run_engine(
    settings: Settings,
    report_health: Callable[[bool], None] = lambda _: None,
    report_bots: Callable[[bool], None] = lambda _: None,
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
        runtime = Runtime(store, settings, wall_clock, bots.rank_moves)
        stack.push_async_callback(runtime.background.close)
        services = await wire_services(runtime)

        def store_is(up: bool) -> None:
            services.metrics.store_up.set(up)
            report_health(up)

        def bots_are(up: dict[str, bool]) -> None:
            for level in up:
                services.metrics.bots_up.labels(level).set(up[level])
            report_bots(all(up.values()))

        bots.on_call.append(services.metrics.count_bot_call)
        runtime.background.start(bots.watch(bots_are))
        runtime.background.start(services.metrics.watch_memory(store))
        runtime.background.start(_keep_census(services))
        store_is(True)
        runtime.background.start(runtime.timers.run(store_is))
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
        """Adds every service to the server. Call it before the server starts."""
        add_handlers(server, self._services.dispatcher)

    def drain(self) -> None:
        """Ends every stream with a status that tells its client to resume. Stop the server next."""
        self._services.streams.drain()
