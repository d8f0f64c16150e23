"""Works out who must move at a table, and every deadline that the table has."""

from landlord.clock import millis
from landlord.rules import Phase, Seat
from landlord.tables.core import presence
from landlord.tables.core.table import (
    BETWEEN_GAMES,
    CLOSED,
    PLAYING,
    SHUFFLING,
    Moment,
    Table,
    Turn,
)

HOUSE_GRACE_MS = 1000
"""How late a house bot's move may be before another replica makes it."""
CLOSED_TABLE_SECONDS = 600


def house_seats(table: Table) -> list[Seat]:
    """Returns the seats on turn that a house bot plays."""
    return [
        seat
        for seat in (table.game.to_act if table.game else ())
        if (state := table.seats[seat]).house_level or state.away or state.autoplay
    ]


def player_seats(table: Table) -> list[Seat]:
    """Returns the seats on turn that their own players play."""
    house = house_seats(table)
    return [seat for seat in (table.game.to_act if table.game else ()) if seat not in house]


def updated_turn(table: Table, at: Moment) -> Turn:
    """Returns the table's turn, with its deadline and the time of any house bot's move set."""
    turn, now = table.turn, at.now
    if table.status == SHUFFLING:
        fresh = turn.started_at <= at.resumed_at and turn.deadline <= now
        return Turn(turn.number, now, now + millis(at.settings.nonce_time)) if fresh else turn
    if table.awaits_players:
        return Turn(turn.number, table.terms.made_at, no_show_time(table, at))
    if table.status == BETWEEN_GAMES and table.terms.counts:
        return (
            turn
            if turn.deadline
            else Turn(turn.number, now, now + millis(at.settings.series_break))
        )
    if table.status != PLAYING:
        return Turn(turn.number)
    house = house_seats(table)
    # A player who takes over from a stalled bot gets a full clock.
    if not turn.started_at or (turn.stalled_at and not house):
        seconds = _seconds(table)
        turn = Turn(turn.number, now, 0 if seconds is None else now + millis(seconds))
    if bool(house) == bool(turn.house_moves_at):
        return turn
    # The delay is fixed, because a delay that depended on the hand would reveal it. A table of only
    # house bots has no delay, since other tables may be waiting for its result.
    has_players = any(state.player_id for state in table.seats)
    moves_at = now + millis(at.settings.house_delay if has_players else 0)
    return turn._replace(house_moves_at=min(moves_at, turn.deadline or moves_at) if house else 0)


def _seconds(table: Table) -> float | None:
    rules, phase = table.terms.rules, table.game and table.game.phase
    if phase is Phase.PLAYING:
        return rules.play_time
    return rules.bid_time if phase is Phase.BIDDING else rules.double_time


def player_deadline(table: Table) -> int:
    """Returns when a player's move or nonce times out, or 0. House bots use `void_time`."""
    return 0 if table.turn.house_moves_at and not player_seats(table) else table.turn.deadline


def no_show_time(table: Table, at: Moment) -> int:
    """Returns when a match stops waiting for its players. The wait restarts after an outage."""
    return max(table.terms.made_at, at.resumed_at) + table.terms.wait


def void_time(table: Table, at: Moment) -> int:
    """Returns when a game that waits for the bot service becomes void, or 0 if none waits."""
    stalled_at = table.turn.stalled_at
    return stalled_at and max(stalled_at, at.resumed_at) + millis(at.settings.bot_patience)


def waits_forever(table: Table) -> bool:
    """Returns whether this is one person's game with no clock, which never expires."""
    alone = sum(bool(state.player_id) for state in table.seats) == 1
    return alone and table.status == PLAYING and not table.turn.deadline


def expiry(table: Table, at: Moment) -> int:
    """Returns when an idle table closes or a closed table is deleted, or 0 for never."""
    if waits_forever(table) or (table.turn.deadline and table.status != CLOSED):
        return 0
    retention = at.settings.table_retention
    if table.status == CLOSED:
        retention = min(retention, CLOSED_TABLE_SECONDS)
    return table.changed_at + millis(retention)


def next_due(table: Table, at: Moment) -> int | None:
    deadline = player_deadline(table)
    if table.turn.house_moves_at:
        house = table.turn.house_moves_at + HOUSE_GRACE_MS
        return min(house, deadline or house)
    if deadline and not table.awaits_players:
        return deadline
    times = deadline, expiry(table, at), *presence.due_times(table, at)
    return min(filter(None, times), default=None)
