"""Measurements that can be added up over time and across processes."""

import math
from collections import Counter
from dataclasses import dataclass, field

_LOG_BUCKET_RATIO = math.log(1.01)
"""Each bucket of a histogram is for durations 1% longer than the bucket before it."""
_MIN_SECONDS = 1e-6


@dataclass(slots=True)
class Histogram:
    """A histogram of durations, accurate to 1%."""

    _buckets: Counter[int] = field(default_factory=Counter)

    def record(self, seconds: float) -> None:
        self._buckets[round(math.log(max(seconds, _MIN_SECONDS)) / _LOG_BUCKET_RATIO)] += 1

    def add(self, other: "Histogram") -> None:
        self._buckets.update(other._buckets)

    def milliseconds(self, percentile: float) -> float | None:
        """Returns the duration at this percentile, or `None` if nothing was recorded."""
        wanted = math.ceil(round(self._buckets.total() * percentile / 100, 6))
        for bucket in sorted(self._buckets):
            wanted -= self._buckets[bucket]
            if wanted <= 0:
                return round(math.exp(bucket * _LOG_BUCKET_RATIO) * 1000, 3)
        return None


@dataclass(slots=True)
class LoadStats:
    counts: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    retries: Counter[str] = field(default_factory=Counter)
    seen: Histogram = field(default_factory=Histogram)
    """The latency from when a move was due until every seat had seen it."""
    acknowledged: Histogram = field(default_factory=Histogram)
    """The latency from when a move was due until its receipt arrived."""
    longest_stall: float = 0.0
    """The most seconds that a table waited for a move to be seen, or for a game to start."""

    def add(self, other: "LoadStats") -> None:
        self.counts.update(other.counts)
        self.errors.update(other.errors)
        self.retries.update(other.retries)
        self.seen.add(other.seen)
        self.acknowledged.add(other.acknowledged)
        self.record_stall(other.longest_stall)

    def record_stall(self, seconds: float) -> None:
        self.longest_stall = max(self.longest_stall, seconds)
