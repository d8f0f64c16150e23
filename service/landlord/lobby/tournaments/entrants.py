"""Who takes part: registering, withdrawing, and the organiser's start or cancellation."""

from landlord.errors import RefusedError
from landlord.formats.v1.modes_pb2 import StoredEntrant, StoredTournament
from landlord.lobby.tournaments import rounds
from landlord.v1 import errors_pb2, table_pb2, tournament_pb2


def number_of(stored: StoredTournament, player_id: str) -> int:
    """The player's entrant number, or 0."""
    for number, entrant in enumerate(stored.entrants, 1):
        if entrant.occupant.player_id == player_id:
            return number
    return 0


def members(stored: StoredTournament) -> set[str]:
    """The ids of the organiser and of every player who has entered."""
    everyone = [stored.tournament.organiser, *(entrant.occupant for entrant in stored.entrants)]
    return {occupant.player_id for occupant in everyone if occupant.player_id}


def require_access(stored: StoredTournament, player_id: str, has_code: bool = False) -> None:
    if stored.tournament.private and not (has_code or player_id in members(stored)):
        raise no_such_tournament()


def no_such_tournament() -> RefusedError:
    return RefusedError(
        errors_pb2.ERROR_REASON_NOT_FOUND,
        "there is no such tournament, or it is private and needs its invite code",
    )


def join(stored: StoredTournament, player: table_pb2.Occupant, has_code: bool, now: int) -> None:
    require_access(stored, player.player_id, has_code)
    if number := number_of(stored, player.player_id):
        entrant = stored.entrants[number - 1]
        entrant.away = entrant.withdrawn = False
        return
    require_registering(stored)
    stored.entrants.append(StoredEntrant(occupant=player))
    if len(stored.entrants) == stored.tournament.terms.max_players:
        rounds.start(stored, now)


def leave(stored: StoredTournament, player_id: str) -> None:
    require_access(stored, player_id)
    number, status = number_of(stored, player_id), stored.tournament.status
    if number and status == tournament_pb2.TOURNAMENT_STATUS_REGISTERING:
        del stored.entrants[number - 1]
    elif number and status == tournament_pb2.TOURNAMENT_STATUS_RUNNING:
        stored.entrants[number - 1].withdrawn = True


def start(stored: StoredTournament, player_id: str, now: int) -> None:
    _require_organiser(stored, player_id)
    if stored.tournament.round:
        return
    require_registering(stored)
    if not stored.entrants:
        raise RefusedError(errors_pb2.ERROR_REASON_NOT_OPEN, "nobody has registered yet")
    rounds.start(stored, now)


def cancel(stored: StoredTournament, player_id: str, now: int) -> None:
    _require_organiser(stored, player_id)
    if stored.tournament.status != tournament_pb2.TOURNAMENT_STATUS_CANCELLED:
        require_registering(stored)
        rounds.end(stored, tournament_pb2.TOURNAMENT_STATUS_CANCELLED, now)


def require_registering(stored: StoredTournament) -> None:
    if stored.tournament.status != tournament_pb2.TOURNAMENT_STATUS_REGISTERING:
        why = "has already started" if stored.tournament.round else "was cancelled"
        raise RefusedError(errors_pb2.ERROR_REASON_NOT_OPEN, f"the tournament {why}")


def _require_organiser(stored: StoredTournament, player_id: str) -> None:
    require_access(stored, player_id)
    if player_id != stored.tournament.organiser.player_id:
        raise RefusedError(errors_pb2.ERROR_REASON_NOT_PERMITTED, "only the organiser may do that")
