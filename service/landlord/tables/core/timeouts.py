"""Applies a table's deadlines: it times out moves, voids games and closes idle tables."""

from landlord.tables.core import clocks, lifecycle, presence, turns
from landlord.tables.core.table import BETWEEN_GAMES, PLAYING, WAITING, Moment, Table, Turn
from landlord.v1 import game_pb2

TIMEOUTS_UNTIL_AWAY = 2


def on_due(table: Table, at: Moment, connected: set[str]) -> Table | None:
    """Applies any deadline that has passed. `connected` players stream from this replica."""
    if table.status == PLAYING:
        if 0 < clocks.player_deadline(table) <= at.now:
            return _time_out(table, at)
        if 0 < clocks.void_time(table, at) <= at.now:
            return lifecycle.void(table, at, game_pb2.ENDING_BOTS_UNAVAILABLE)
        if table.turn.deadline or table.turn.house_moves_at:
            return None
    if 0 < clocks.expiry(table, at) <= at.now:
        return lifecycle.void(table, at, game_pb2.ENDING_ABANDONED)
    table = presence.renew(table, at, connected) or table
    if table.status == PLAYING:
        return presence.check_absences(table, at)
    is_missed = table.status == WAITING and any(state.disconnected for state in table.seats)
    if is_missed and table.awaits_players and clocks.no_show_time(table, at) <= at.now:
        return lifecycle.void(table, at, game_pb2.ENDING_NO_SHOW)
    if table.status == BETWEEN_GAMES and 0 < table.turn.deadline <= at.now:
        return table._replace(seats=tuple([state._replace(ready=True) for state in table.seats]))
    return table


def _time_out(table: Table, at: Moment) -> Table:
    if table.turn.started_at < at.resumed_at:
        # There was an outage during the turn, so the turn gets a full new clock.
        return table._replace(turn=Turn(table.turn.number))
    for seat in clocks.timed_seats(table):
        if seat not in clocks.house_seats(table):
            timeouts = table.seats[seat].timeouts + 1
            table = table.update_seat(seat, timeouts=timeouts)
            if timeouts >= TIMEOUTS_UNTIL_AWAY:
                table = table.update_seat(seat, away=True, disconnected=False)
        assert table.game
        table = turns.apply(
            table, at, seat, table.game.view(seat).timeout_move(), game_pb2.ACTOR_TIMEOUT
        )
    return table
