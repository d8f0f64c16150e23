"""The rows that `landlord admin` prints for tournaments."""

from collections.abc import Iterator, Sequence

from landlord.v1 import tournament_pb2 as api


def tables(
    answer: api.GetStandingsResponse | api.ListTournamentsResponse,
) -> Iterator[Sequence[Sequence[object]]]:
    if isinstance(answer, api.ListTournamentsResponse):
        rows = [list(_facts(one).values())[:5] for one in answer.tournaments]
        yield (
            [["TOURNAMENT", "NAME", "FORMAT", "STATUS", "ENTRANTS"], *rows] if rows else [["None."]]
        )
        return
    yield [(name, fact) for name, fact in _facts(answer.tournament).items() if fact != ""]
    if answer.standings:
        is_knockout = bool(answer.tournament.terms.format)
        headings = "RANK NAME PLAYER", "ROUND" if is_knockout else "MATCHPOINTS", "SCORE PRIZE NOTE"
        yield [" ".join(headings).split(), *(_row(row, is_knockout) for row in answer.standings)]


def absence_of(row: api.Standing) -> str | None:
    return api.Absence.Name(row.absence).removeprefix("ABSENCE_").lower() if row.absence else None


def _facts(one: api.Tournament) -> dict[str, object]:
    status = api.TournamentStatus.Name(one.status).removeprefix("TOURNAMENT_STATUS_")
    return {
        "tournament": one.tournament_id,
        "name": one.name,
        "format": "knockout" if one.terms.format else "duplicate",
        "status": status.lower(),
        "entrants": one.entrant_count,
        "invite code": one.invite_code,
        "fee": one.terms.entry_fee or "",
        "prizes": ", ".join(f"{prize.coins}x{prize.places}" for prize in one.terms.prizes),
        "round": f"{one.round} of {one.terms.rounds}" if one.round else "",
        "cut": f"{one.knockout.cut} of {one.knockout.entrants}" if one.knockout.cut else "",
        "tables playing": one.knockout.tables_playing or "",
    }


def _row(row: api.Standing, is_knockout: bool) -> Sequence[object]:
    note = absence_of(row) or ("out" if row.knocked_out else "")
    result = row.round if is_knockout else f"{row.matchpoints:g}"
    player = row.entrant
    return row.rank, player.name, player.player_id, result, f"{row.score:+}", row.prize or "", note
