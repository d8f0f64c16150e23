"""What Prometheus can ask of an engine."""

import os
from functools import cache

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
from landlord.tables import Snapshot, TableId
from landlord.v1 import game_pb2

SHARED_DIRECTORY = "PROMETHEUS_MULTIPROC_DIR"
"""With several workers, each writes its figures there, and any of them reports the sum."""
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
        # Finding a child by its labels costs more than counting does.
        self._calls, self._seconds = cache(calls.labels), cache(seconds.labels)
        self._moves = {n: moves.labels(_label(name)) for name, n in game_pb2.Actor.items() if n}
        self._games = {n: games.labels(_label(name)) for name, n in game_pb2.Ending.items() if n}

    def count_call(self, method: str, code: str, seconds: float | None = None) -> None:
        self._calls(method, code).inc()
        if seconds is not None:
            self._seconds(method).observe(seconds)

    def committed(self, base: Snapshot | None, snapshot: Snapshot, entry: TableEntry) -> None:
        for event in entry.events:
            if event.HasField("moved"):
                self._moves[event.moved.actor].inc()
            elif event.HasField("game_ended"):
                self._games[event.game_ended.ending].inc()

    def in_doubt(self, table_id: TableId) -> None:
        """Only commits that are known to have landed are counted."""

    def report(self) -> bytes:
        if SHARED_DIRECTORY not in os.environ:
            return generate_latest(self._registry)
        workers = CollectorRegistry()
        multiprocess.MultiProcessCollector(workers)  # type: ignore[no-untyped-call]
        return generate_latest(workers)


def _label(enum_name: str) -> str:
    return enum_name.partition("_")[2].lower()
