"""Whose move it is to make, and by when."""

from landlord.clock import millis
from landlord.formats.v1.table_pb2 import StoredTable
from landlord.rules import Game, Phase, Seat
from landlord.settings import Settings
from landlord.tables.draft import Draft
from landlord.v1 import table_pb2

HOUSE_GRACE_MS = 1000
"""The replica that committed makes the house's move. Others step in this long after it is due."""
CLOSED_TABLE_SECONDS = 600


def is_house_played(seat: table_pb2.Seat) -> bool:
    return seat.away or seat.autoplay or bool(seat.occupant.house_level)


def house_seats(stored: StoredTable, game: Game) -> list[Seat]:
    """The seats that must move and for which a house bot will."""
    return [seat for seat in game.to_act if is_house_played(stored.table.seats[seat])]


def begin_turn(draft: Draft, game: Game) -> None:
    draft.stored.turn += 1
    draft.stored.house_moves_at = 0
    start_clock(draft, game, draft.now)
    schedule_house(draft)


def start_clock(draft: Draft, game: Game, at: int) -> None:
    rules = draft.rules
    if game.phase is Phase.PLAYING:
        seconds = rules.play_time
    else:
        seconds = rules.bid_time if game.phase is Phase.BIDDING else rules.double_time
    draft.stored.turn_started_at = at
    draft.stored.deadline = 0 if seconds is None else at + millis(seconds)


def schedule_house(draft: Draft) -> None:
    """Fix when the house moves. The delay never depends on the hand, which it would give away."""
    stored = draft.stored
    if not (draft.game and house_seats(stored, draft.game)):
        stored.house_moves_at = 0
    elif not stored.house_moves_at:
        # House bots among themselves read no tells, and others may be waiting for their result.
        at = draft.now + millis(draft.settings.house_delay if any(draft.players) else 0)
        stored.house_moves_at = min(at, stored.deadline or at)


def players_deadline(stored: StoredTable, game: Game | None) -> int:
    """When a player's move or nonce times out; 0 if none will. House bots have their own limit."""
    if game and stored.house_moves_at and len(house_seats(stored, game)) == len(game.to_act):
        return 0
    return stored.deadline


def next_due(stored: StoredTable, game: Game | None, settings: Settings) -> int:
    """When the table next needs attention, if nobody calls."""
    deadline = players_deadline(stored, game)
    if stored.house_moves_at:
        house = stored.house_moves_at + HOUSE_GRACE_MS
        return min(house, deadline or house)
    if deadline:
        return deadline
    retention = settings.table_retention
    if stored.table.status == table_pb2.TABLE_STATUS_CLOSED:
        retention = min(retention, CLOSED_TABLE_SECONDS)
    return stored.changed_at + millis(retention)
