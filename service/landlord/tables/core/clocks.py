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
from landlord.v1 import table_pb2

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


def timed_seats(table: Table) -> list[Seat]:
    """Returns the seats on turn that time out at the turn's deadline."""
    house, stalled = house_seats(table), table.turn.stalled_at and times_stand_ins(table)
    return [
        seat
        for seat in (table.game.to_act if table.game else ())
        if seat not in house or (stalled and table.seats[seat].player_id)
    ]


def times_stand_ins(table: Table) -> bool:
    """Returns whether a player's clock runs on while the bot that plays for them is failing.

    Otherwise a player who is losing could leave while the bots are down, and so void the game. A
    tournament does void it, because timeout moves would be a gift to the others at that table.
    """
    return bool(table.turn.deadline) and table.terms.mode != table_pb2.MODE_TOURNAMENT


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
    if turn.stalled_at and not house:
        # A player who takes over from a stalled bot gets a full clock, unless theirs ran on.
        turn = turn._replace(stalled_at=0) if times_stand_ins(table) else Turn(turn.number)
    if not turn.started_at:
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
    return 0 if table.turn.house_moves_at and not timed_seats(table) else table.turn.deadline


def no_show_time(table: Table, at: Moment) -> int:
    """Returns when a match stops waiting for its players. The wait restarts after an outage."""
    return max(table.terms.made_at, at.resumed_at) + table.terms.wait


def void_time(table: Table, at: Moment) -> int:
    """Returns when a game that waits for the bot service becomes void, or 0 if none waits."""
    stalled_at = table.turn.stalled_at
    if not stalled_at or set(house_seats(table)) <= set(timed_seats(table)):
        return 0
    return max(stalled_at, at.resumed_at) + millis(at.settings.bot_patience)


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
