"""The text for a series, which is a fixed number of games at one table."""

from landlord.v1 import table_pb2
from landlord.v1.table_pb2 import TableView
from landlord_clients.terminal.words import narration, terms
from landlord_clients.terminal.words.columns import GAP, align
from landlord_clients.terminal.words.language import _


def progress(view: TableView) -> str:
    series = view.table.series
    number = max(len(series.sheet) + bool(view.game.to_act), 1)
    return _("Game {number} of {games}", number=number, games=series.games) if series.games else ""


def ending(series: table_pb2.Series) -> str:
    return {
        table_pb2.SERIES_ENDING_AGREED: _("The series is over, as you all agreed."),
        table_pb2.SERIES_ENDING_PURSE_EMPTY: _("The series is over, since a purse is empty."),
    }.get(series.ending) or _("The series is over.")


def sheet(view: TableView) -> list[str]:
    """Returns the lines of the score sheet: each game's scores, then the totals."""
    games = [line.scores for line in view.table.series.sheet]
    seats = range(len(view.table.seats))
    rows = [
        ["", *narration.players_of(view)],
        *([str(number), *map(terms.score, scores)] for number, scores in enumerate(games, 1)),
        [_("Total"), *(terms.score(sum(scores[seat] for scores in games)) for seat in seats)],
    ]
    return [GAP.join(cells).rstrip() for cells in align(rows, 72)]
