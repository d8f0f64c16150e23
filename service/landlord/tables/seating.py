"""What players do with their seats."""

from landlord.errors import RefusedError, invalid
from landlord.rules import Seat
from landlord.tables import clocks, lifecycle
from landlord.tables.draft import Draft
from landlord.tables.identity import no_such_table
from landlord.v1 import errors_pb2, table_pb2


def join(draft: Draft, occupant: table_pb2.Occupant, has_code: bool) -> None:
    seated = occupant.player_id in draft.players
    if draft.stored.table.private and not (seated or has_code):
        raise no_such_table()
    draft.require_open()
    if seated:
        come_back(draft, draft.seat_of(occupant.player_id))
    else:
        _take_free_seat(draft, occupant)
    _carry_on(draft)


def add_bot(draft: Draft, player_id: str, bot: table_pb2.Occupant) -> None:
    seat = draft.seat_of(player_id)
    draft.require_open()
    come_back(draft, seat)
    _take_free_seat(draft, bot)
    _carry_on(draft)


def leave(draft: Draft, player_id: str) -> bool:
    seat, stored = draft.seat_of(player_id), draft.stored
    if stored.table.status == table_pb2.TABLE_STATUS_CLOSED:
        return False
    if draft.is_playing or stored.single_game:
        stored.table.seats[seat].away = stored.secrets[seat].left = True
    else:
        stored.table.seats[seat].Clear()
        stored.secrets[seat].Clear()
    draft.seat_changed(seat)
    _carry_on(draft)
    return True


def set_autoplay(draft: Draft, player_id: str, enabled: bool) -> None:
    seat = draft.seat_of(player_id)
    draft.require_open()
    place = draft.stored.table.seats[seat]
    come_back(draft, seat)
    if place.autoplay != enabled:
        place.autoplay = enabled
        draft.seat_changed(seat)
    _carry_on(draft)


def play_again(draft: Draft, player_id: str) -> None:
    seat = draft.seat_of(player_id)
    draft.require_open()
    if draft.is_playing:
        raise RefusedError(errors_pb2.ERROR_REASON_GAME_IN_PROGRESS, "this game has not ended")
    come_back(draft, seat)
    place = draft.stored.table.seats[seat]
    if not place.ready:
        place.ready = True
        draft.seat_changed(seat)
    _carry_on(draft)


def send_emote(draft: Draft, player_id: str, emote: table_pb2.Emote.ValueType) -> None:
    seat = draft.seat_of(player_id)
    if not emote or emote not in table_pb2.Emote.values():
        raise invalid(f"{emote} is not an emote")
    draft.require_open()
    if not draft.stored.table.aids:
        raise RefusedError(errors_pb2.ERROR_REASON_AIDS_OFF, "this table has no emotes")
    emoted = draft.add_event().emoted
    emoted.seat, emoted.emote = seat, emote


def come_back(draft: Draft, seat: Seat) -> None:
    """The seat's player has shown that they are there."""
    place, secrets = draft.stored.table.seats[seat], draft.stored.secrets[seat]
    secrets.timeouts = 0
    if place.away:
        place.away = secrets.left = False
        draft.seat_changed(seat)


def _take_free_seat(draft: Draft, occupant: table_pb2.Occupant) -> None:
    free = [] if draft.is_playing else lifecycle.free_seats(draft.stored)
    if not free:
        raise RefusedError(errors_pb2.ERROR_REASON_TABLE_FULL, "the table is full")
    draft.stored.table.seats[free[0]].CopyFrom(table_pb2.Seat(occupant=occupant, ready=True))
    draft.stored.secrets[free[0]].Clear()
    draft.seat_changed(free[0])


def _carry_on(draft: Draft) -> None:
    lifecycle.advance(draft)
    clocks.schedule_house(draft)
