"""Draws ratings with their intervals, as text and as SVG."""

from collections.abc import Callable, Sequence
from html import escape

from landlord_clients.ai.arena.stats import BotRating

_TEXT_COLUMNS = 32
_WIDTH, _ROW_HEIGHT, _LETTER_WIDTH = 420, 30, 8


def _scale(ratings: Sequence[BotRating], width: int) -> Callable[[float], int]:
    """Returns a function that maps a rating to a position from 0 to `width - 1`."""
    low = min(row.rating - row.ci95 for row in ratings)
    high = max(row.rating + row.ci95 for row in ratings)
    return lambda rating: round((rating - low) / (high - low) * (width - 1))


def _marks(row: BotRating) -> tuple[float, float, float]:
    return row.rating - row.ci95, row.rating, row.rating + row.ci95


def text_bars(ratings: Sequence[BotRating]) -> list[str]:
    """Returns a bar such as ` --o--` for each rating."""
    column = _scale(ratings, _TEXT_COLUMNS)
    marks = [map(column, _marks(row)) for row in ratings]
    return [f"{' ' * low}{'-' * (at - low)}o{'-' * (high - at)}" for low, at, high in marks]


def draw_ratings(ratings: Sequence[BotRating], title: str) -> str:
    """Returns the chart as SVG."""
    left = 30 + _LETTER_WIDTH * max(len(row.bot) for row in ratings)
    width, height = left + _WIDTH + 120, _ROW_HEIGHT * (len(ratings) + 2)
    x = _scale(ratings, _WIDTH)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
        ' font-family="sans-serif" font-size="13">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        f'<text x="{width // 2}" y="22" text-anchor="middle">{escape(title)}</text>',
    ]
    for place, row in enumerate(ratings):
        y, (low, at, high) = _ROW_HEIGHT * (place + 2), (left + x(mark) for mark in _marks(row))
        parts += [
            f'<text x="{left - 15}" y="{y + 4}" text-anchor="end">{escape(row.bot)}</text>',
            f'<path d="M{left} {y}h{_WIDTH}" stroke="#ddd"/>',
            f'<path d="M{low} {y - 5}v10m0 -5H{high}m0 -5v10" stroke="#b3261e" stroke-width="2"/>',
            f'<circle cx="{at}" cy="{y}" r="4" fill="#b3261e"/>',
            f'<text x="{left + _WIDTH + 15}" y="{y + 4}">{row.rating:+.0f} ± {row.ci95:.0f}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
