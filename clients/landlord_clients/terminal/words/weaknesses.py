"""The text of a report on a player's weaknesses, with its bar chart and its trend."""

from collections.abc import Sequence
from statistics import fmean

from landlord.v1 import coach_pb2
from landlord.v1.coach_pb2 import Weaknesses
from landlord_clients.terminal.words import columns, terms
from landlord_clients.terminal.words.columns import Number
from landlord_clients.terminal.words.language import _

_BAR_WIDTH, _TREND_WIDTH = 16, 50
_BLOCKS, _ASCII_BLOCKS = "▁▂▃▄▅▆▇█", "_.-:=+*#"


def area(number: int) -> str:
    names = {
        coach_pb2.AREA_BIDDING: _("bidding"),
        coach_pb2.AREA_DOUBLING: _("doubling"),
        coach_pb2.AREA_LEADING: _("leading"),
        coach_pb2.AREA_FOLLOWING: _("following"),
        coach_pb2.AREA_BOMBING: _("bombing"),
    }
    return terms.capitalise(names.get(coach_pb2.Area.ValueType(number), "?"))


def summary(report: Weaknesses, *, ascii_only: bool = False) -> list[str]:
    """Returns the whole report as lines. `ascii_only` draws the charts without block characters."""
    if not report.games:
        return [_("There are no games to judge yet.")]
    blocks = _ASCII_BLOCKS if ascii_only else _BLOCKS
    return [
        _(
            "Games judged: {games:,}, of which {landlord:,} as the landlord.",
            games=report.games,
            landlord=report.landlord_games,
        ),
        _("What mistakes cost in a game, as a share of a win:"),
        "",
        *_chart(report, blocks[-1]),
        "",
        verdict(report),
        *_trend(report, blocks),
    ]


def verdict(report: Weaknesses) -> str:
    if report.weakest:
        return _("Weakest area: {area}.", area=area(report.weakest).lower())
    if not any(one.mistakes for one in report.areas):
        return _("No move cost much.")
    return _("No area stands out yet. More games may tell.")


def _chart(report: Weaknesses, block: str) -> list[str]:
    most = max(one.loss for one in report.areas) or 1
    has_role = report.landlord_games, report.games - report.landlord_games
    rows = [["", _("All games"), terms.role(True), terms.role(False), _("Mistakes"), ""]]
    for one in report.areas:
        by_role = zip((one.as_landlord, one.as_peasant), has_role, strict=True)
        rows.append(
            [
                area(one.area),
                _share(one.loss),
                *(_share(loss) if games else Number("-") for loss, games in by_role),
                Number(f"{one.mistakes:,}/{one.moves:,}"),
                block * round(_BAR_WIDTH * one.loss / most),
            ]
        )
    return [columns.GAP.join(row).rstrip() for row in columns.align(rows)]


def _trend(report: Weaknesses, blocks: str) -> list[str]:
    if report.games < 2:
        return []
    halves = {"earlier": _share(report.earlier_loss), "later": _share(report.later_loss)}
    direction = {
        coach_pb2.TREND_IMPROVING: _("Trend: improving, from {earlier} to {later}.", **halves),
        coach_pb2.TREND_WORSENING: _("Trend: worsening, from {earlier} to {later}.", **halves),
    }.get(report.trend, _("Trend: no clear change, from {earlier} to {later}.", **halves))
    line = _sparkline([game.running_loss for game in report.series], blocks)
    return [direction, _("Oldest to newest: {chart}", chart=line)]


def _sparkline(values: Sequence[float], blocks: str) -> str:
    """Draws the values from 0 up, each column the mean of as many as the width requires."""
    step = -(-len(values) // _TREND_WIDTH)
    means = [fmean(values[start : start + step]) for start in range(0, len(values), step)]
    most = max(means) or 1
    return "".join(blocks[round((len(blocks) - 1) * mean / most)] for mean in means)


def _share(loss: float) -> Number:
    return Number(f"{loss:.1%}")
