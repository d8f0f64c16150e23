"""The commands that players give from their seats, other than moves."""

from collections.abc import Callable

from landlord.errors import RefusedError, invalid, not_permitted
from landlord.rules import Seat
from landlord.tables.core import lifecycle, presence
from landlord.tables.core.table import (
    CLOSED,
    PLAYING,
    REMOVED_BY_HOST,
    Moment,
    Perks,
    SeatState,
    Table,
    no_such_table,
)
from landlord.v1 import errors_pb2, game_pb2, table_pb2

_SOLO_MODES = (table_pb2.MODE_LADDER, table_pb2.MODE_PUZZLE)
_KEPT_REMOVED = 50
_SEATS_FIXED = "the seats of this table are set", errors_pb2.ERROR_DETAIL_SEATS_FIXED


def join(
    table: Table,
    at: Moment,
    occupant: table_pb2.Occupant,
    has_code: bool,
    shows: bool = False,
    perks: Perks | None = None,
) -> Table:
    seat = table.seat_of(occupant.player_id)
    is_known = seat is not None or table.has_unseated(occupant.player_id)
    if table.terms.private and not (has_code or is_known):
        raise no_such_table()
    table.require_open()
    if seat is not None:
        table = presence.mark_active(table, at, seat)
    elif occupant.player_id in table.removed:
        raise not_permitted(*REMOVED_BY_HOST)
    else:
        table = _take_back_seat(table, at, occupant) or _take_seat(
            table, at, lifecycle.free_seats(table), occupant
        )
        table = set_perks(table, at, occupant.player_id, perks or Perks()) or table
    # A player who returns to a game in play may ask again to show their hand: it is ignored.
    if shows and table.status != PLAYING:
        return lifecycle.with_hand_shown(table, table.require_seat(occupant.player_id), True)
    return table


def add_bot(
    table: Table, at: Moment, player_id: str, bot: table_pb2.Occupant, only: int | None = None
) -> Table:
    table, _ = _mark_acting_seat(table, at, player_id)
    # A public table frees a disconnected player's seat by itself. Where the result counts, the
    # opponents must not be the ones who decide that a novice plays the cards.
    gone = [
        n for n in table.seat_numbers if table.terms.is_friendly and table.seats[n].disconnected
    ]
    seats = [seat for seat in (*lifecycle.free_seats(table), *gone) if only in (None, seat)]
    if seats and not table.may_change_seats:
        # The cards or the series' scores belong to that player, so the bot only stands in.
        return presence.hand_to_bot(table, Seat(seats[0]))
    if not seats and table.terms.counts:
        raise RefusedError(errors_pb2.ERROR_REASON_TABLE_FULL, *_SEATS_FIXED)
    if not seats and any(
        n == only and p.player_id and not (p.away or p.disconnected)
        for n, p in enumerate(table.seats)
    ):
        raise RefusedError(
            errors_pb2.ERROR_REASON_TABLE_FULL,
            "the table is full: that player is here",
            errors_pb2.ERROR_DETAIL_PLAYER_PRESENT,
        )
    return _take_seat(table, at, seats, bot)


def remove_bot(table: Table, at: Moment, player_id: str, seat: int | None) -> Table:
    table, _ = _mark_acting_host(table, at, player_id, "a bot")
    if seat is None or seat not in table.seat_numbers or not table.seats[seat].house_level:
        raise invalid("seat must be that of a house bot", errors_pb2.ERROR_DETAIL_ALREADY_GONE)
    return table.with_seat(seat, SeatState())


def remove_player(table: Table, at: Moment, player_id: str, unwanted: str) -> Table:
    table, own_seat = _mark_acting_host(table, at, player_id, "a player")
    if not table.terms.private:
        raise not_permitted(
            "a player can be removed only from a private table",
            errors_pb2.ERROR_DETAIL_PRIVATE_ONLY,
        )
    seat = table.seat_of(unwanted) if unwanted else None
    if seat is None or seat == own_seat:
        raise invalid(
            "player_id must be that of another player at this table",
            errors_pb2.ERROR_DETAIL_ALREADY_GONE,
        )
    # A host on a phone leaves the page to send the invite, and must not lose the table by that.
    if seat < own_seat:
        raise not_permitted(
            "that player is the host when they are back", errors_pb2.ERROR_DETAIL_HOST_IS_AWAY
        )
    removed = (*table.removed, unwanted)[-_KEPT_REMOVED:]
    return table.with_seat(seat, SeatState())._replace(removed=removed)


def leave(table: Table, at: Moment, player_id: str) -> Table | None:
    seat = table.require_seat(player_id)
    if table.status == CLOSED:
        return None
    if table.may_change_seats:
        return table.vacate(seat, table_pb2.DEPARTURE_LEFT)
    table = table.update_seat(seat, away=True, left=True, disconnected=False)
    if table.awaits_players:
        return lifecycle.void(table, at, game_pb2.ENDING_NO_SHOW)
    if table.terms.mode in _SOLO_MODES:
        return lifecycle.void(table, at, game_pb2.ENDING_ABANDONED)
    return table


def bar(table: Table, at: Moment, player_id: str) -> Table:
    """Makes the player leave, and forbids them to take the seat back."""
    table = table.update_seat(table.require_seat(player_id), barred=True)
    return leave(table, at, player_id) or table


def erase(table: Table, at: Moment, player_id: str) -> Table:
    """Removes a player who is being deleted, and their name."""
    return bar(remove_name(table, at, player_id) or table, at, player_id)


def remove_name(table: Table, at: Moment, player_id: str) -> Table | None:
    """Removes a deleted player's name from their seat and from the last game."""
    played_by = tuple(
        table_pb2.Occupant(player_id=player_id, bot=one.bot) if one.player_id == player_id else one
        for one in table.played_by
    )
    seats = tuple(
        p._replace(name="", perks=Perks()) if p.player_id == player_id else p for p in table.seats
    )
    unnamed = table._replace(played_by=played_by, seats=seats)
    return None if unnamed == table else unnamed


def set_perks(table: Table, at: Moment, player_id: str, perks: Perks) -> Table | None:
    seat = table.require_seat(player_id)
    return None if table.seats[seat].perks == perks else table.update_seat(seat, perks=perks)


def set_autoplay(table: Table, at: Moment, player_id: str, enabled: bool) -> Table:
    table, seat = _mark_acting_seat(table, at, player_id)
    if enabled and table.terms.mode == table_pb2.MODE_PUZZLE:
        raise RefusedError(errors_pb2.ERROR_REASON_AIDS_OFF, "a puzzle has no autoplay")
    return table.update_seat(seat, autoplay=enabled)


def show_hand(table: Table, at: Moment, player_id: str, enabled: bool) -> Table:
    return lifecycle.with_hand_shown(*_mark_acting_seat(table, at, player_id), enabled)


def play_again(table: Table, at: Moment, player_id: str) -> Table:
    table, seat = _mark_acting_seat(table, at, player_id)
    if table.status == PLAYING:
        raise RefusedError(errors_pb2.ERROR_REASON_GAME_IN_PROGRESS, "this game has not ended")
    return table.update_seat(seat, ready=True)


def agree_to_end(table: Table, at: Moment, player_id: str, agrees: bool) -> Table:
    table, seat = _mark_acting_seat(table, at, player_id)
    if not table.series:
        raise invalid("this table is not a series: leave it when you like")
    if not table.game:
        raise RefusedError(errors_pb2.ERROR_REASON_NO_GAME, "the series has not begun")
    return table.update_seat(seat, agrees_to_end=agrees)


def send_emote(
    table: Table,
    at: Moment,
    player_id: str,
    emote: table_pb2.Emote.ValueType,
    charge: Callable[[str], None],
) -> Table:
    """Sends an emote. `charge` is the rate limit, which counts only valid emotes."""
    seat = table.require_seat(player_id)
    if not emote or emote not in table_pb2.Emote.values():
        raise invalid(f"{emote} is not an emote")
    table.require_open()
    if not table.terms.aids.emotes:
        raise RefusedError(errors_pb2.ERROR_REASON_AIDS_OFF, "this table has no emotes")
    charge(player_id)
    return table._replace(emote=table_pb2.Event.Emoted(seat=seat, emote=emote))


def _mark_acting_seat(table: Table, at: Moment, player_id: str) -> tuple[Table, Seat]:
    seat = table.require_seat(player_id)
    table.require_open()
    return presence.mark_active(table, at, seat), seat


def _mark_acting_host(table: Table, at: Moment, player_id: str, whom: str) -> tuple[Table, Seat]:
    """Refuses unless the player is the host, and may remove someone now."""
    table, seat = _mark_acting_seat(table, at, player_id)
    if table.status == PLAYING or not presence.is_tracked(table):
        raise RefusedError(errors_pb2.ERROR_REASON_GAME_IN_PROGRESS, "this game has not ended")
    if table.has_fixed_seats:
        raise not_permitted(*_SEATS_FIXED)
    if seat != _host(table):
        raise not_permitted(
            f"only the host, the first player at the table, can remove {whom}",
            errors_pb2.ERROR_DETAIL_HOST_ONLY,
        )
    return table, seat


def _host(table: Table) -> Seat:
    """Returns the first seat whose player is present. The table's creator has seat 0."""
    seats = zip(table.seat_numbers, table.seats, strict=True)
    return next(seat for seat, p in seats if p.player_id and not (p.away or p.disconnected))


def _take_seat(table: Table, at: Moment, seats: list[int], occupant: table_pb2.Occupant) -> Table:
    if not seats:
        raise RefusedError(errors_pb2.ERROR_REASON_TABLE_FULL, "the table is full")
    why = table_pb2.DEPARTURE_GIVEN_TO_BOT if occupant.house_level else table_pb2.DEPARTURE_TAKEN
    state = SeatState.of(occupant, ready=True, seen_at=at.now)
    return table.vacate(seats[0], why).with_seat(seats[0], state)


def _take_back_seat(table: Table, at: Moment, occupant: table_pb2.Occupant) -> Table | None:
    """Returns a player to the seat and score that they lost by being away, if nobody needs it."""
    former = table.former_player(occupant.player_id)
    if not (former and table.has_unseated(former.player_id)):
        return None
    now_there = table.seats[former.seat]
    is_their_bot = now_there.house_level and former.departure == table_pb2.DEPARTURE_GIVEN_TO_BOT
    if is_their_bot and table.series and table.game:
        # A series' seats never come free again, so the player takes over the bot's cards and score.
        kept = {"score": now_there.score, "dealt_in": now_there.dealt_in}
        state = SeatState.of(occupant, ready=True, seen_at=at.now, **kept)
        return table.with_seat(former.seat, state)
    if not (table.may_change_seats and (now_there.is_empty or is_their_bot)):
        return None
    state = SeatState.of(occupant, ready=True, seen_at=at.now, score=former.score)
    return table.with_seat(former.seat, state)
