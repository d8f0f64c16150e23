"""The engine's Prometheus metrics."""

import asyncio
import os
from functools import cache, cached_property

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
    multiprocess,
)

from landlord.formats.v1.table_pb2 import TableEntry
from landlord.store import Store
from landlord.tables import Snapshot
from landlord.v1 import game_pb2

SHARED_DIRECTORY = "PROMETHEUS_MULTIPROC_DIR"
"""Names the directory in which workers share their metrics, so that any can report the sum."""
_MEMORY_POLL_SECONDS = 5
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        calls = Counter(
            "landlord_calls", "Calls that ended.", ("method", "code"), registry=registry
        )
        seconds = Histogram(
            "landlord_call_seconds",
            "Time to answer a unary call, or a request on a Session.",
            ("method",),
            buckets=_BUCKETS,
            registry=registry,
        )
        moves = Counter("landlord_moves", "Moves committed.", ("actor",), registry=registry)
        games = Counter("landlord_games", "Games that ended.", ("ending",), registry=registry)
        self.streams = Gauge(
            "landlord_streams", "Open streams.", multiprocess_mode="livesum", registry=registry
        )
        self.store_up = Gauge(
            "landlord_store_up",
            "1 while the store can be read and written.",
            multiprocess_mode="livemin",
            registry=registry,
        )
        self.rollbacks = Counter(
            "landlord_store_rollbacks",
            "Times that the store was found emptied, rolled back or restored from a backup.",
            registry=registry,
        )
        self.bots_up = Gauge(
            "landlord_bots_up",
            "1 while the bot service answers at this level.",
            ("level",),
            multiprocess_mode="livemin",
            registry=registry,
        )
        bot_calls = Counter(
            "landlord_bot_calls",
            "Calls to the bot service, by the level asked for.",
            ("level", "result"),
            registry=registry,
        )
        self._live_tables, self._online_players, self._room_tables, self._room_players = (
            Gauge(name, text, labels, multiprocess_mode="livemostrecent", registry=registry)
            for name, text, labels in (
                ("landlord_live_tables", "Tables that have not closed, on all replicas.", ()),
                ("landlord_online_players", "Players who are online, on all replicas.", ()),
                ("landlord_room_tables", "A room's live tables, on all replicas.", ("room",)),
                ("landlord_room_players", "Players who wait or sit in a room.", ("room",)),
            )
        )
        self._rooms: set[str] = set()
        self._bot_calls = cache(bot_calls.labels)
        # Finding a child by its labels costs more than counting does.
        self._calls, self._seconds = cache(calls.labels), cache(seconds.labels)
        self._moves = {n: moves.labels(_label(name)) for name, n in game_pb2.Actor.items() if n}
        self._games = {n: games.labels(_label(name)) for name, n in game_pb2.Ending.items() if n}

    def count_call(self, method: str, code: str, seconds: float | None = None) -> None:
        self._calls(method, code).inc()
        if seconds is not None:
            self._seconds(method).observe(seconds)

    def count_bot_call(self, level: str, result: str) -> None:
        self._bot_calls(level, result).inc()

    def on_commit(self, base: Snapshot | None, snapshot: Snapshot, entry: TableEntry) -> None:
        table, before = snapshot.table, base and base.table
        if not before or table.game is before.game:
            return
        for actor in table.actors[len(before.actors) if table.start is before.start else 0 :]:
            self._moves[actor or game_pb2.ACTOR_TIMEOUT].inc()
        if table.ending:
            self._games[table.ending].inc()

    def set_census(self, totals: dict[str, tuple[int, int]]) -> None:
        """Takes the live tables and the players by room id, and under "" those of the server."""
        self._live_tables.set(totals[""][0])
        self._online_players.set(totals[""][1])
        self._rooms |= totals.keys() - {""}
        for room in self._rooms:
            tables, players = totals.get(room, (0, 0))
            self._room_tables.labels(room).set(tables)
            self._room_players.labels(room).set(players)

    async def watch_memory(self, store: Store) -> None:
        """Tracks Redis's memory until cancelled. Other stores have no such metrics."""
        while True:
            if masters := await store.memory():
                in_use, fullness = self._redis_gauges
                in_use.set(sum(used for used, _ in masters))
                fullness.set(max(used / limit if limit else 0 for used, limit in masters))
            await asyncio.sleep(_MEMORY_POLL_SECONDS)

    @cached_property
    def _redis_gauges(self) -> list[Gauge]:
        return [
            Gauge(name, text, multiprocess_mode="livemax", registry=self._registry)
            for name, text in (
                ("landlord_redis_used_bytes", "Memory in use on all masters."),
                ("landlord_redis_full_ratio", "The share of its memory that the fullest uses."),
            )
        ]

    def report(self) -> bytes:
        if SHARED_DIRECTORY not in os.environ:
            return generate_latest(self._registry)
        workers = CollectorRegistry()
        multiprocess.MultiProcessCollector(workers)  # type: ignore[no-untyped-call]
        return generate_latest(workers)


def _label(enum_name: str) -> str:
    return enum_name.partition("_")[2].lower()
