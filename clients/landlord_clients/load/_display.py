"""Formats a load test for the terminal: the live display and the final summary."""

from rich.console import Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from landlord_clients.load._plan import Plan
from landlord_clients.load._report import Progress, Report

_BARS = " ▁▂▃▄▅▆▇█"
_BAR_WIDTH = 40


def live_display(plan: Plan, progress: Progress) -> RenderableType:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="dim", width=9)
    grid.add_column(justify="right", width=17, no_wrap=True)
    grid.add_column(style="cyan", width=_BAR_WIDTH)
    done, total, unit = _completion(plan, progress)
    label = f"{done:,.0f}{f'/{total:,.0f}' if total else ''} {unit}"
    grid.add_row(progress.phase, label, ProgressBar(total, done, _BAR_WIDTH))
    recent = progress.timeline[-_BAR_WIDTH:]
    if recent:
        last = recent[-1]
        grid.add_row(
            "moves/s", f"{last.moves_per_s:,.0f}", _sparkline([s.moves_per_s for s in recent])
        )
        grid.add_row(
            "p50", format_duration(last.p50_ms), _sparkline([s.p50_ms or 0 for s in recent])
        )
        grid.add_row(
            "p99", format_duration(last.p99_ms), _sparkline([s.p99_ms or 0 for s in recent])
        )
    grid.add_row("games", f"{progress.games_finished:,}")
    grid.add_row("retries", f"{progress.retries:,}")
    grid.add_row("errors", Text(f"{progress.errors:,}", "red" if progress.errors else ""))
    return Group(Text(plan.describe(), "bold"), grid)


def _completion(plan: Plan, progress: Progress) -> tuple[float, float | None, str]:
    """Returns the phase's progress: the amount done, the total if it is known, and the unit."""
    match progress.phase:
        case "seating":
            return progress.tables_seated, plan.tables, "tables"
        case "playing" if plan.games and not plan.seconds:
            return progress.games_finished, plan.games, "games"
        case "playing":
            return progress.seconds, plan.seconds, "s"
        case "finishing":
            return progress.acknowledged_moves, None, "moves"
        case "auditing":
            return progress.audited_moves, progress.acknowledged_moves, ""


def _sparkline(values: list[float]) -> str:
    top = max(values) or 1
    return "".join(_BARS[max(round(value / top * 8), value > 0)] for value in values)


def format_duration(milliseconds: float | None) -> str:
    if milliseconds is None:
        return "none"
    if milliseconds >= 1000:
        return f"{milliseconds / 1000:,.2f} s"
    return f"{milliseconds:.{1 if milliseconds < 100 else 0}f} ms"


def summary(report: Report) -> list[tuple[str, str]]:
    """Returns the summary's rows, each a label and its text."""
    r = report
    return [
        ("moves", f"{r.moves:,} in {r.seconds:,.1f} s, {r.moves_per_s:,.0f} a second"),
        ("games", f"{r.games_finished:,} finished, {r.unfinished_games:,} unfinished"),
        (
            "seen by all",
            f"p50 {format_duration(r.p50_ms)}, p99 {format_duration(r.p99_ms)}, "
            f"max {format_duration(r.max_ms)}",
        ),
        (
            "acknowledged",
            f"p50 {format_duration(r.ack_p50_ms)}, p99 {format_duration(r.ack_p99_ms)}",
        ),
        ("longest stall", format_duration(r.longest_stall_ms)),
        ("streams", f"{r.gaps:,} gaps, {r.repeats:,} repeats, {r.resyncs:,} resyncs"),
        ("timeouts", f"{r.timeouts:,}"),
        ("retries", _by_kind(r.retries)),
        ("errors", _by_kind(r.error_kinds)),
        ("audit", f"{r.audited_moves:,} moves, {r.lost_moves:,} lost, {r.doubled_moves:,} doubled"),
    ]


def _by_kind(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} × {kind}" for kind, count in counts.items()) or "0"
