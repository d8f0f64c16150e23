"""Awards matchpoints for each deal, and ranks the entrants by them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from landlord.formats.v1.modes_pb2 import StoredEntrant, StoredTournament
from landlord.tournaments.terms import table_size
from landlord.v1 import game_pb2
from landlord.v1 import tournament_pb2 as api

_MEDALS = 3
_NO_FAULT_ENDINGS = (game_pb2.ENDING_VOIDED, game_pb2.ENDING_BOTS_UNAVAILABLE)


def award_matchpoints(scores: api.DealResult, seeds: Sequence[int] = ()) -> api.DealResult:
    """Gives each seat 1 point for every lower score with the same cards, and a half for a tie.

    A table that was spoilt through no fault of its players ties with every other. So do two tables
    that had different cards: `seeds` says which had the same, and by default all did.
    """
    result = api.DealResult()
    result.CopyFrom(scores)
    for table in result.tables:
        table.averaged |= table.ending in _NO_FAULT_ENDINGS
    average = (len(result.tables) - 1) / 2
    by_seed = defaultdict(list)
    for table, seed in zip(result.tables, seeds or [0] * len(result.tables), strict=True):
        by_seed[seed].append(table)
    seats = range(len(result.tables[0].seats))
    for tables, seat in product(by_seed.values(), seats):
        rivals = sorted(table.seats[seat].score for table in tables if not table.averaged)
        for table in tables:
            holder = table.seats[seat]
            lower = bisect_left(rivals, holder.score)
            higher = len(rivals) - bisect_right(rivals, holder.score)
            holder.matchpoints = average if table.averaged else average + (lower - higher) / 2
    return result


def standings(stored: StoredTournament) -> list[api.Standing]:
    scored = stored.tournament.deals_scored
    top = scored * (len(stored.entrants) // table_size(stored) - 1)
    rows = [
        api.Standing(
            entrant_number=number,
            entrant=entrant.occupant,
            matchpoints=entrant.matchpoints,
            percentage=100 * entrant.matchpoints / top if top else 0,
            score=entrant.score,
            deals_missed=entrant.deals_missed,
            absence=absence(entrant, entrant.deals_missed, scored),
            prize=stored.prizes.get(entrant.occupant.player_id, 0),
        )
        for number, entrant in enumerate(stored.entrants, 1)
    ]
    rows.sort(key=lambda row: (bool(row.absence), -row.matchpoints, -row.score))
    ranks: dict[tuple[bool, float], int] = {}
    for position, row in enumerate(rows, 1):
        row.rank = ranks.setdefault((bool(row.absence), row.matchpoints), position)
        row.medal = medal(stored, row)
    return rows


def medal(stored: StoredTournament, row: api.Standing) -> int:
    is_final = stored.tournament.status == api.TOURNAMENT_STATUS_FINISHED
    is_earned = is_final and stored.tournament.deals_scored and not row.absence
    return row.rank if is_earned and row.rank <= _MEDALS else 0


def absence(entrant: StoredEntrant, missed: int, deals: int) -> api.Absence.ValueType:
    """Returns why a bot earned the results, if it did, when `missed` of `deals` were missed."""
    if entrant.removed:
        return api.ABSENCE_REMOVED
    if entrant.withdrawn:
        return api.ABSENCE_WITHDREW
    # Otherwise a player could come for one deal, and leave the rest to a bot.
    return api.ABSENCE_MISSED if 2 * missed > deals else api.ABSENCE_UNSPECIFIED
