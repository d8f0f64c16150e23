"""Keeps the score sheet of a series, which is a set number of games among the same seats."""

from typing import TypeAlias

from landlord.errors import invalid
from landlord.tables.core.table import Table
from landlord.v1 import table_pb2
from landlord.v1.table_pb2 import Series

MAX_GAMES = 100

Ending: TypeAlias = table_pb2.SeriesEnding.ValueType


def require_length(games: int) -> None:
    if not 0 <= games <= MAX_GAMES:
        raise invalid(f"a series has from 1 to {MAX_GAMES} games, not {games}")


def with_game(table: Table) -> Table:
    """Adds the game that has just ended to the score sheet."""
    if not table.series:
        return table
    outcome = table.game.outcome if table.game else None
    line = Series.Line(
        game_id=table.game_id,
        landlord=outcome.landlord if outcome else None,
        scores=outcome.scores if outcome else [0] * len(table.seats),
    )
    return table._replace(
        series=Series(games=table.series.games, sheet=[*table.series.sheet, line])
    )


def ended(table: Table, why: Ending) -> Table:
    series = table.series and Series(games=table.series.games, sheet=table.series.sheet, ending=why)
    return table._replace(series=series)


def reason_to_end(table: Table) -> Ending:
    """Returns why the series should end now, or UNSPECIFIED if it goes on."""
    if not (table.series and table.game):
        return table_pb2.SERIES_ENDING_UNSPECIFIED
    players = [state for state in table.seats if state.player_id]
    if len(table.series.sheet) >= table.series.games:
        return table_pb2.SERIES_ENDING_COMPLETED
    if any(state.purse == 0 for state in table.seats):
        return table_pb2.SERIES_ENDING_PURSE_EMPTY
    if any(state.barred for state in players):
        return table_pb2.SERIES_ENDING_PLAYER_REMOVED
    # Absent players cannot stop the others from ending the series.
    if any(state.agrees_to_end for state in players) and all(
        state.agrees_to_end or state.away or state.disconnected for state in players
    ):
        return table_pb2.SERIES_ENDING_AGREED
    if all(state.away for state in players):
        return table_pb2.SERIES_ENDING_ABANDONED
    return table_pb2.SERIES_ENDING_UNSPECIFIED
