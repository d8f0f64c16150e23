"""Renders the report as one self-contained HTML page, with SVG plots."""

import math
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

from landlord_clients.load._display import format_duration, summary
from landlord_clients.load._plan import Plan
from landlord_clients.load._report import Report

Points = Sequence[tuple[float, float | None]]

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 780, 10, 190


def html_report(plan: Plan, report: Report) -> str:
    seconds, curve = report.timeline, report.percentiles
    times = [(tick, f"{tick:,g} s") for tick in _ticks(report.seconds) if tick <= report.seconds]
    nines = [(_nines(percent), f"{percent:g}%") for percent in (50, 90, 99, 99.9, 99.99)]
    plots = [
        _plot(
            "Latency until every seat saw a move, ms",
            {
                "p50": [(s.end, s.p50_ms) for s in seconds],
                "p99": [(s.end, s.p99_ms) for s in seconds],
            },
            times,
        ),
        _plot(
            "Latency by percentile, ms",
            {
                "acknowledged": [(_nines(percent), ack) for percent, _, ack in curve],
                "seen by all": [(_nines(percent), seen) for percent, seen, _ in curve],
            },
            nines,
        ),
        _plot("Moves a second", {"": [(s.end, s.moves_per_s) for s in seconds]}, times),
    ]
    headlines = {
        "moves a second": f"{report.moves_per_s:,.0f}",
        "p50": format_duration(report.p50_ms),
        "p99": format_duration(report.p99_ms),
        "lost moves": f"{report.lost_moves:,}",
    }
    passed = f"All {report.audited_moves:,} acknowledged moves are in the records, once each."
    return Template(files(__package__).joinpath("report.html").read_text("utf-8")).substitute(
        plan=escape(plan.describe()),
        outcome="passed" if report.ok else "failed",
        verdict=passed if report.ok else f"Failed. {', '.join(report.faults()).capitalize()}.",
        headlines="".join(f"<p><b>{value}</b>{name}</p>" for name, value in headlines.items()),
        plots="\n".join(plots),
        rows="\n".join(f"<tr><th>{name}<td>{escape(value)}" for name, value in summary(report)),
    )


def _nines(percent: float) -> float:
    """Returns a percentile's position on a log axis: 1 for 90%, 2 for 99%, and so on."""
    return -math.log10(1 - percent / 100)


def _ticks(most: float) -> list[float]:
    """Returns round numbers for an axis, from 0 to at least `most`."""
    power = 10.0 ** math.floor(math.log10(most / 5))
    step = next(power * size for size in (1, 2, 5, 10) if power * size * 5 >= most)
    return [step * number for number in range(math.ceil(most / step) + 1)]


def _plot(title: str, lines: dict[str, Points], x_ticks: list[tuple[float, str]]) -> str:
    points = [point for line in lines.values() for point in line]
    y_ticks = _ticks(max([value or 0 for _, value in points], default=0) or 1)
    widest = max([at for at, _ in (*points, *x_ticks)])

    def x(at: float) -> str:
        return f"{_LEFT + at / widest * (_RIGHT - _LEFT):.1f}"

    def y(value: float) -> str:
        return f"{_BOTTOM - value / y_ticks[-1] * (_BOTTOM - _TOP):.1f}"

    shapes = [
        f'<path class="grid" d="M{_LEFT} {y(tick)}H{_RIGHT}"/>'
        f'<text x="{_LEFT - 8}" y="{y(tick)}" dy="4" text-anchor="end">{tick:,g}</text>'
        for tick in y_ticks
    ]
    shapes += [
        f'<text x="{x(at)}" y="{_BOTTOM + 20}" text-anchor="middle">{label}</text>'
        for at, label in x_ticks
    ]
    legend = ""
    for number, (name, line) in enumerate(lines.items()):
        # The line has a gap at any second in which no move arrived.
        path, broken = "", True
        for at, value in line:
            if value is not None:
                path += f"{'M' if broken else 'L'}{x(at)} {y(value)}h0"
            broken = value is None
        shapes.append(f'<path class="line line{number}" d="{path}"/>')
        legend += f'<span class="line{number}">{name}</span>' if name else ""
    svg = f'<svg viewBox="0 0 810 220" role="img" aria-label="{title}">{"".join(shapes)}</svg>'
    return f"<section><h2>{title}{legend}</h2>{svg}</section>"
