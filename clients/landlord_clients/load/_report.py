"""What a load test reports: its progress while it runs, and its results at the end."""

from dataclasses import dataclass
from typing import NamedTuple

from landlord_clients.load._plan import Phase, Plan
from landlord_clients.load._stats import LoadStats

_PERCENTILES = (0, 25, 50, 75, 90, 95, 98, 99, 99.5, 99.8, 99.9, 99.95, 99.99)


class TimelinePoint(NamedTuple):
    """The measurements of about one second of the run."""

    end: float
    """When this interval ended, in seconds from the start of the measurement."""
    moves_per_s: float
    p50_ms: float | None
    p99_ms: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Progress:
    phase: Phase
    seconds: float
    """The time measured so far."""
    tables_seated: int
    acknowledged_moves: int
    """The total over all phases so far."""
    audited_moves: int
    games_finished: int
    errors: int
    retries: int
    timeline: tuple[TimelinePoint, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """The fields of `landlord load --json`, which docs/load.md describes."""

    ok: bool
    tables: int
    seconds: float
    moves: int
    moves_per_s: float
    games_finished: int
    p50_ms: float | None
    p99_ms: float | None
    max_ms: float | None
    ack_p50_ms: float | None
    ack_p99_ms: float | None
    longest_stall_ms: float
    errors: int
    lost_moves: int
    doubled_moves: int
    audited_moves: int
    unaudited_moves: int
    unfinished_games: int
    gaps: int
    repeats: int
    resyncs: int
    timeouts: int
    error_kinds: dict[str, int]
    retries: dict[str, int]
    percentiles: tuple[tuple[float, float, float], ...]
    timeline: tuple[TimelinePoint, ...]

    def faults(self) -> list[str]:
        """Returns the reasons why the run is not `ok`."""
        return [
            f"{name.replace('_', ' ')}: {count:,}"
            for name in _FAULTS
            if (count := getattr(self, name))
        ]


_FAULTS = ("lost_moves", "doubled_moves", "unaudited_moves", "unfinished_games", "gaps", "repeats")


def summarise(
    plan: Plan, total: LoadStats, seconds: float, timeline: list[TimelinePoint]
) -> Report:
    counts, errors, seen, acknowledged = total.counts, total.errors, total.seen, total.acknowledged
    faults = {name: counts[name] for name in _FAULTS} | {
        "unfinished_games": errors["unfinished game"],
        "gaps": errors["gap"],
        "repeats": errors["repeat"],
    }
    curve = [(p, seen.milliseconds(p), acknowledged.milliseconds(p)) for p in _PERCENTILES]
    return Report(
        ok=not any(faults.values()),
        tables=plan.tables,
        seconds=round(seconds, 3),
        moves=counts["moves"],
        moves_per_s=round(counts["moves"] / seconds, 1),
        games_finished=counts["games_finished"],
        p50_ms=seen.milliseconds(50),
        p99_ms=seen.milliseconds(99),
        max_ms=seen.milliseconds(100),
        ack_p50_ms=acknowledged.milliseconds(50),
        ack_p99_ms=acknowledged.milliseconds(99),
        longest_stall_ms=round(total.longest_stall * 1000, 1),
        errors=errors.total(),
        audited_moves=counts["audited_moves"],
        resyncs=counts["resyncs"],
        timeouts=counts["timeouts"],
        error_kinds=dict(errors),
        retries=dict(total.retries),
        percentiles=tuple((p, all_saw, ack) for p, all_saw, ack in curve if all_saw and ack),
        timeline=tuple(timeline),
        **faults,
    )
