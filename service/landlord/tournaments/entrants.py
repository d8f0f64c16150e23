"""The commands of entrants and the organiser: join, leave, remove, start and cancel."""

from landlord.errors import RefusedError, invalid, not_found, not_open, not_permitted
from landlord.formats.v1.modes_pb2 import StoredEntrant, StoredTournament
from landlord.tables import house_bot
from landlord.tables.identity import OPERATOR
from landlord.tournaments import cuts, rounds
from landlord.tournaments.terms import is_knockout, table_size
from landlord.v1 import errors_pb2, tournament_pb2


def count(stored: StoredTournament) -> int:
    return stored.entrant_count if is_knockout(stored) else len(stored.entrants)


def number_of(stored: StoredTournament, player_id: str) -> int:
    """Returns the player's position in `entrants`, from 1, or 0 if they are not an entrant."""
    for number, entrant in enumerate(stored.entrants, 1):
        if entrant.occupant.player_id == player_id:
            return number
    return 0


def is_organiser(stored: StoredTournament, player_id: str) -> bool:
    return player_id in (stored.tournament.organiser.player_id, OPERATOR.player_id)


def require_access(stored: StoredTournament, player_id: str, has_code: bool = False) -> None:
    is_hidden = stored.tournament.private and not has_code
    # A player who was removed must be able to learn that.
    if is_hidden and not (
        is_organiser(stored, player_id)
        or number_of(stored, player_id)
        or player_id in stored.barred
    ):
        raise no_such_tournament()


def is_removed(stored: StoredTournament, player_id: str, number: int) -> bool:
    """Returns whether the organiser removed the player. `number` is what `number_of` gives."""
    return stored.entrants[number - 1].removed if number else player_id in stored.barred


def require_organiser(stored: StoredTournament, player_id: str) -> None:
    require_access(stored, player_id)
    if not is_organiser(stored, player_id):
        raise not_permitted("only the organiser may do that", errors_pb2.ERROR_DETAIL_HOST_ONLY)


def no_such_tournament() -> RefusedError:
    return not_found(
        "there is no such tournament, or it is private and needs its invite code",
        errors_pb2.ERROR_DETAIL_NO_SUCH_TOURNAMENT,
    )


def join(stored: StoredTournament, new: StoredEntrant, now: int, *, known: bool) -> None:
    """Registers the player. A new guest needs an invitation, as one person could be several."""
    player_id = new.occupant.player_id
    number = number_of(stored, player_id)
    if is_removed(stored, player_id, number):
        raise not_permitted(
            "you were removed from this tournament by its organiser",
            errors_pb2.ERROR_DETAIL_REMOVED_BY_HOST,
        )
    if number:
        entrant = stored.entrants[number - 1]
        if not (rounds.is_over(stored) or (is_knockout(stored) and cuts.is_out(stored, entrant))):
            entrant.away = entrant.withdrawn = False
        return
    _require_registering(stored)
    if not (
        new.invited or known or stored.tournament.open_to_all or is_organiser(stored, player_id)
    ):
        raise RefusedError(
            errors_pb2.ERROR_REASON_INVITATION_NEEDED,
            "this tournament is for established players: ask its organiser for the invite code",
        )
    _add(stored, new)
    if count(stored) == stored.tournament.terms.max_players:
        begin(stored, now)


def leave(stored: StoredTournament, player_id: str, now: int) -> None:
    if not (number := number_of(stored, player_id)):
        return
    entrant = stored.entrants[number - 1]
    if is_registering(stored):
        if is_knockout(stored):
            stored.leaving.append(entrant)
            stored.entrant_count -= 1
        del stored.entrants[number - 1]
    elif has_deals_left(stored, number):
        entrant.withdrawn = True
        if rounds.is_solo(stored):
            rounds.finish(stored, now)


def has_deals_left(stored: StoredTournament, number: int) -> bool:
    if is_knockout(stored):
        return cuts.has_deals_left(stored, stored.entrants[number - 1])
    return rounds.has_deals_left(stored, number)


def remove(stored: StoredTournament, organiser_id: str, now: int, entrant_id: str) -> None:
    require_organiser(stored, organiser_id)
    if entrant_id in stored.barred:
        return
    entrant = require_entrant(stored, entrant_id)
    if entrant_id == organiser_id:
        raise invalid("the organiser withdraws with LeaveTournament")
    if rounds.is_over(stored):
        raise not_open_now(stored)
    if is_registering(stored):
        stored.barred.append(entrant_id)
    else:
        entrant.removed = entrant.withdrawn = True
    leave(stored, entrant_id, now)


def require_entrant(stored: StoredTournament, player_id: str) -> StoredEntrant:
    if not player_id:
        raise invalid("player_id is required")
    if not (number := number_of(stored, player_id)):
        raise not_found("that player is not an entrant", errors_pb2.ERROR_DETAIL_ALREADY_GONE)
    return stored.entrants[number - 1]


def rename(stored: StoredTournament, player_id: str, name: str) -> None:
    for one in (stored.tournament.organiser, *(entrant.occupant for entrant in stored.entrants)):
        # A deleted player has no name, and must not get one back.
        if one.player_id == player_id and one.name:
            one.name = name


def forget(stored: StoredTournament, player_id: str, now: int) -> None:
    """Withdraws a deleted player, removes their name, and cancels what they had yet to start."""
    if is_organiser(stored, player_id):
        stored.tournament.name = stored.tournament.organiser.name = ""
        if is_registering(stored):
            rounds.cancel(stored, tournament_pb2.CANCELLATION_ORGANISER_GONE, now)
    if number := number_of(stored, player_id):
        stored.entrants[number - 1].occupant.name = ""
        leave(stored, player_id, now)


def expel(stored: StoredTournament, player_id: str, now: int) -> None:
    """Removes a banned player, and cancels a tournament that they had yet to start."""
    if is_organiser(stored, player_id) and is_registering(stored):
        rounds.cancel(stored, tournament_pb2.CANCELLATION_ORGANISER_GONE, now)
    if (number := number_of(stored, player_id)) and not rounds.is_over(stored):
        entrant = stored.entrants[number - 1]
        entrant.removed = entrant.withdrawn = True
        leave(stored, player_id, now)


def start(stored: StoredTournament, player_id: str, now: int) -> None:
    require_organiser(stored, player_id)
    if _has_started(stored):
        return
    _require_registering(stored)
    if not count(stored):
        raise not_open("nobody has registered yet", errors_pb2.ERROR_DETAIL_NO_ENTRANTS)
    begin(stored, now)


def begin(stored: StoredTournament, now: int) -> None:
    """Closes the registration, and fills the empty places with house bots."""
    tournament = stored.tournament
    size = max(tournament.terms.min_entrants, count(stored))
    size += -size % table_size(stored)
    for number in range(1, size - count(stored) + 1):
        bot = house_bot(tournament.terms.house_level)
        bot.name += f" {number}"
        _add(stored, StoredEntrant(occupant=bot))
    tournament.status = tournament_pb2.TOURNAMENT_STATUS_RUNNING
    tournament.start_time.FromMilliseconds(now)
    if not is_knockout(stored):
        rounds.draw_round(stored, now)


def cancel(stored: StoredTournament, player_id: str, now: int) -> None:
    require_organiser(stored, player_id)
    if stored.tournament.status != tournament_pb2.TOURNAMENT_STATUS_CANCELLED:
        why = tournament_pb2.CANCELLATION_BY_OPERATOR
        if player_id != OPERATOR.player_id:
            _require_registering(stored)
            why = tournament_pb2.CANCELLATION_BY_ORGANISER
        elif rounds.is_over(stored):
            raise not_open_now(stored)
        rounds.cancel(stored, why, now)


def _add(stored: StoredTournament, entrant: StoredEntrant) -> None:
    stored.entrants.append(entrant)
    if is_knockout(stored):
        stored.entrant_count += 1
        stored.last_number += 1
        stored.entrants[-1].number = stored.last_number


def _has_started(stored: StoredTournament) -> bool:
    return stored.tournament.status in (
        tournament_pb2.TOURNAMENT_STATUS_RUNNING,
        tournament_pb2.TOURNAMENT_STATUS_FINISHED,
    )


def is_registering(stored: StoredTournament) -> bool:
    return stored.tournament.status == tournament_pb2.TOURNAMENT_STATUS_REGISTERING


def _require_registering(stored: StoredTournament) -> None:
    if not is_registering(stored):
        raise not_open_now(stored)


def not_open_now(stored: StoredTournament) -> RefusedError:
    """Returns the refusal of something that the tournament has gone past."""
    if not _has_started(stored):
        return not_open(
            "the tournament was cancelled", errors_pb2.ERROR_DETAIL_TOURNAMENT_CANCELLED
        )
    if rounds.is_over(stored):
        return not_open("the tournament has finished", errors_pb2.ERROR_DETAIL_TOURNAMENT_FINISHED)
    return not_open(
        "the tournament has already started", errors_pb2.ERROR_DETAIL_TOURNAMENT_STARTED
    )
