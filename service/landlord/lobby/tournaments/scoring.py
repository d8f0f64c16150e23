"""Matchpoints, and the standings that they make."""

from landlord.formats.v1.modes_pb2 import StoredTournament
from landlord.rules import SEATS
from landlord.v1.tournament_pb2 import DealResult, Standing


def award_matchpoints(scores: DealResult) -> DealResult:
    """Each seat gets 1 for every lower score with the same cards, and a half for every tie."""
    result = DealResult()
    result.CopyFrom(scores)
    for seat in SEATS:
        holders = [table.seats[seat] for table in result.tables]
        all_scores = [holder.score for holder in holders]
        for holder in holders:
            lower = sum(score < holder.score for score in all_scores)
            holder.matchpoints = lower + (all_scores.count(holder.score) - 1) / 2
    return result


def standings(stored: StoredTournament) -> list[Standing]:
    top = stored.tournament.deals_scored * (len(stored.entrants) // len(SEATS) - 1)
    rows = [
        Standing(
            entrant_number=number,
            entrant=entrant.occupant,
            matchpoints=entrant.matchpoints,
            percentage=100 * entrant.matchpoints / top if top else 0,
            score=entrant.score,
            deals_missed=entrant.deals_missed,
        )
        for number, entrant in enumerate(stored.entrants, 1)
    ]
    rows.sort(key=lambda row: (-row.matchpoints, -row.score))
    ranks: dict[float, int] = {}
    for place, row in enumerate(rows, 1):
        row.rank = ranks.setdefault(row.matchpoints, place)
    return rows
