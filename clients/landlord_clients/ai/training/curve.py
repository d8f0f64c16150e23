"""The learning curve, drawn as SVG."""

import math
from dataclasses import dataclass

_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 620, 40, 300


@dataclass(frozen=True)
class CurvePoint:
    """One evaluation during a run. Checkpoints store these fields by name."""

    core_hours: float
    games: int
    win_rate: float
    entropy: float


def draw_curve(points: list[CurvePoint]) -> str:
    """Returns an SVG chart of the win rate against the run's frozen baseline, over core-hours."""
    hours = max(points[-1].core_hours, 1e-9)
    low = math.floor(min(0.5, *(point.win_rate for point in points)) * 20)
    high = math.floor(max(0.5, *(point.win_rate for point in points)) * 20) + 1

    def x(core_hours: float) -> str:
        return f"{_LEFT + (_RIGHT - _LEFT) * core_hours / hours:.1f}"

    def y(rate: float) -> str:
        return f"{_BOTTOM - (_BOTTOM - _TOP) * (20 * rate - low) / (high - low):.1f}"

    line = " ".join(f"{x(point.core_hours)},{y(point.win_rate)}" for point in points)
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 650 350" font-family="sans-serif"'
        ' font-size="13" text-anchor="middle">',
        '<rect width="650" height="350" fill="white"/>',
        '<text x="340" y="22">Win rate against the starting weights, on paired deals</text>',
        f'<text x="340" y="342">core-hours ({points[-1].games:,} games in all)</text>',
    ]
    for rate in (step / 20 for step in range(low, high + 1)):
        parts.append(f'<path d="M{_LEFT} {y(rate)}H{_RIGHT}" stroke="#ddd"/>')
        parts.append(f'<text x="35" y="{y(rate)}" dy="4">{rate:.2f}</text>')
    for tick in (hours * step / 5 for step in range(6)):
        parts.append(f'<text x="{x(tick)}" y="320">{tick:.2f}</text>')
    parts.append(f'<polyline points="{line}" fill="none" stroke="#b3261e" stroke-width="2"/>')
    parts += [
        f'<circle cx="{x(point.core_hours)}" cy="{y(point.win_rate)}" r="2.5" fill="#b3261e"/>'
        for point in points
    ]
    return "\n".join([*parts, "</svg>\n"])
