"""Tracks which players are still present, wherever no clock would show that one has gone."""

from collections.abc import Collection, Iterator

from landlord.errors import not_permitted
from landlord.rules import Seat
from landlord.tables.core.table import CLOSED, PLAYING, REMOVED_BY_HOST, Moment, SeatState, Table
from landlord.v1 import table_pb2

REFRESH_MS = 5_000
"""How old `seen_at` may be before it is written again, so that most polls write nothing."""
DISCONNECTED_AFTER_MS = 15_000
SEAT_FREED_AFTER_MS = 30_000
REVIEW_MS = 60_000
"""How long a player counts as present after asking for a review of the table's last game."""
KEPT_CONNECTIONS = 20


def is_tracked(table: Table) -> bool:
    """Returns whether a silent player could keep the others waiting with no clock running."""
    if table.status == PLAYING:
        rules = table.terms.rules
        has_clocks = rules.play_time and rules.bid_time and rules.double_time
        return not has_clocks and sum(bool(state.player_id) for state in table.seats) > 1
    return table.awaits_players or not (table.status == CLOSED or table.terms.counts)


def mark_active(table: Table, at: Moment, seat: Seat) -> Table:
    """Marks the seat's player as present, because they have just acted."""
    state = table.seats[seat]
    if table.status == PLAYING and not (
        state.timeouts or state.away or (is_tracked(table) and _is_stale(state, at))
    ):
        return table
    if state.barred:
        raise not_permitted(*REMOVED_BY_HOST)
    return table.update_seat(
        seat, away=False, left=False, disconnected=False, timeouts=0, seen_at=at.now
    )


def renew(table: Table, at: Moment, player_ids: Collection[str]) -> Table | None:
    """Marks these players as present, and gives back any seat that was handed to a bot.

    Returns `None` if their marks are still fresh.
    """
    here = [seat for seat in table.seat_numbers if table.seats[seat].player_id in player_ids]
    here = [seat for seat in here if not table.seats[seat].left]
    returned = [seat for seat in here if _is_handed_to_bot(table, table.seats[seat])]
    if not (returned or (is_tracked(table) and any(_is_stale(table.seats[n], at) for n in here))):
        return None
    for seat in here:
        state = table.seats[seat]
        away, seen_at = state.away and seat not in returned, max(state.seen_at, at.now)
        table = table.update_seat(seat, away=away, disconnected=False, seen_at=seen_at)
    return table


def hand_to_bot(table: Table, seat: Seat) -> Table:
    """Lets a house bot play a disconnected player's seat, until `renew` finds them back."""
    return table.update_seat(seat, away=True, disconnected=False, timeouts=0)


def _is_handed_to_bot(table: Table, state: SeatState) -> bool:
    # An open stream does not show that a player who kept timing out is back.
    is_open = table.terms.is_friendly and table.status != CLOSED
    return state.away and not (state.left or state.timeouts) and is_open


def keep_for_review(table: Table, at: Moment, player_id: str, game_id: str) -> Table | None:
    """Keeps a player present while they read a review of the table's last game."""
    seat = table.seat_of(player_id)
    if seat is None or game_id != table.game_id or not is_tracked(table) or table.seats[seat].away:
        return None
    return table.update_seat(seat, disconnected=False, seen_at=at.now + REVIEW_MS)


def record_connection(table: Table, at: Moment, player_id: str, since: int) -> Table | None:
    """Records that a stream of the player's began at `since`."""
    seat = table.seat_of(player_id)
    if seat is None or table.status == CLOSED:
        return None
    was_lost = any(time < 0 for time in table.seats[seat].connections[-1:])
    return _add_connection_time(table, seat, since) if was_lost or table.status == PLAYING else None


def record_disconnection(table: Table, at: Moment, player_id: str, since: int) -> Table | None:
    """Records the end of the player's last stream on a replica, which began at `since`."""
    seat = table.seat_of(player_id)
    if seat is None or table.status == CLOSED:
        return None
    # During a game the mark waits for `check_absences`, so that a reload does not show.
    if table.status != PLAYING and is_tracked(table):
        if table.seats[seat].away or table.seats[seat].seen_at > at.now + REFRESH_MS:
            return None
        return table.update_seat(seat, disconnected=True, seen_at=at.now)
    # A dead stream is often noticed only after its player is back on another replica.
    is_known = any(time < 0 or time > since for time in table.seats[seat].connections[-1:])
    return None if is_known else _add_connection_time(table, seat, -at.now)


def _add_connection_time(table: Table, seat: Seat, time: int) -> Table:
    kept = (*table.seats[seat].connections, time)[-KEPT_CONNECTIONS:]
    return table.update_seat(seat, connections=kept)


def check_absences(table: Table, at: Moment) -> Table:
    """Marks silent players as disconnected, and later frees their seats."""
    for seat in table.seat_numbers if is_tracked(table) else ():
        state = table.seats[seat]
        if 0 < _freed_at(table, state, at) <= at.now:
            table = table.vacate(seat, table_pb2.DEPARTURE_ABSENT)
        elif 0 < _disconnects_at(state, at) <= at.now:
            table = table.update_seat(seat, disconnected=True)
    return table


def due_times(table: Table, at: Moment) -> Iterator[int]:
    """Yields, for each seat, when `check_absences` would change it, or 0."""
    for state in table.seats if is_tracked(table) else ():
        yield _disconnects_at(state, at) or _freed_at(table, state, at)


def without_times(table: Table) -> Table:
    seats = [state._replace(seen_at=0, connections=()) for state in table.seats]
    return table._replace(seats=tuple(seats))


def _is_stale(state: SeatState, at: Moment) -> bool:
    return state.disconnected or at.now - state.seen_at >= REFRESH_MS


def _disconnects_at(state: SeatState, at: Moment) -> int:
    unmarked = state.player_id and not (state.away or state.disconnected)
    return max(state.seen_at, at.resumed_at) + DISCONNECTED_AFTER_MS if unmarked else 0


def _freed_at(table: Table, state: SeatState, at: Moment) -> int:
    """Returns when a silent player loses the seat, or 0 for never.

    A private table keeps its seats, since a host on a phone leaves the page to send the invite.
    """
    is_kept = not table.may_change_seats or (table.terms.private and not state.left)
    return (
        0
        if is_kept or not state.player_id
        else max(state.seen_at, at.resumed_at) + SEAT_FREED_AFTER_MS
    )
