"""The rules of a knockout: the order of its entrants, and who goes through. It does no I/O."""

from collections.abc import Sequence

from landlord.formats.v1.modes_pb2 import StoredEntrant, StoredTournament
from landlord.tables import TableId
from landlord.tournaments import rounds, scoring
from landlord.tournaments.terms import table_size
from landlord.v1 import tournament_pb2 as api

_SCORE_RANGE = 1 << 46
"""A sort key is a float, so it has 53 bits: these for the score, and the rest for the round."""


def cut(stored: StoredTournament, entrants: int) -> int:
    """Returns how many go through from a round of this size, or 0 after the final table."""
    size = table_size(stored)
    tables = entrants // size
    return min(-(-tables * stored.tournament.terms.advance_percent // 100), tables - 1) * size


def rounds_from(stored: StoredTournament, entrants: int) -> int:
    """Returns how many rounds are left, counting one of this size."""
    return 1 + rounds_from(stored, cut(stored, entrants)) if entrants else 0


def sort_key(stored: StoredTournament, entrant: StoredEntrant) -> int:
    """Returns a number that is higher for a later round, then for playing, then for the score."""
    stage = 2 * entrant.round + (not _absence(stored, entrant))
    return stage * _SCORE_RANGE + min(max(entrant.score + _SCORE_RANGE // 2, 0), _SCORE_RANGE - 1)


def draw(stored: StoredTournament, ranking: Sequence[tuple[str, float]]) -> list[str]:
    """Returns the next round's entrant ids in a random order, table by table.

    `ranking` has the id and sort key of each entrant of the last round, best first.
    """
    size, number = table_size(stored), stored.tournament.round + 1
    if number > 1:
        # Absent entrants go through only to fill the last table.
        present = max(sum(int(key) // _SCORE_RANGE % 2 for _, key in ranking), 1)
        ranking = ranking[: min(cut(stored, len(ranking)), present + -present % size)]
    ids = [entrant_id for entrant_id, _ in ranking]
    return sorted(ids, key=lambda one: rounds.derive(stored.secret, f"lot {number} {one}"))


def is_out(stored: StoredTournament, entrant: StoredEntrant) -> bool:
    return entrant.round < stored.tournament.round


def has_deals_left(stored: StoredTournament, entrant: StoredEntrant) -> bool:
    """Returns whether the entrant has another deal to play, or may go through to one."""
    if rounds.is_over(stored) or is_out(stored, entrant):
        return False
    return not stored.round_sizes or entrant.deals_played < rounds.last_deal(stored)


def next_table(stored: StoredTournament, entrant: StoredEntrant) -> TableId | None:
    """Returns the table of the entrant's current or next deal, unless their round is over."""
    if entrant.deals_played == entrant.round * stored.tournament.terms.deals_per_round:
        return None
    return rounds.name_table(stored.secret, entrant.deals_played + 1, entrant.group)[1]


def round_of(stored: StoredTournament, deal_number: int) -> int:
    return -(-deal_number // stored.tournament.terms.deals_per_round)


def deals_of(stored: StoredTournament, round_number: int) -> range:
    deals = stored.tournament.terms.deals_per_round
    return range((round_number - 1) * deals + 1, round_number * deals + 1)


def standing(stored: StoredTournament, entrant: StoredEntrant, rank: int) -> api.Standing:
    row = api.Standing(
        rank=rank,
        entrant_number=entrant.number,
        entrant=entrant.occupant,
        score=entrant.score,
        deals_missed=entrant.deals_missed,
        absence=_absence(stored, entrant),
        round=entrant.round,
        knocked_out=is_out(stored, entrant),
        prize=stored.prizes.get(entrant.occupant.player_id, 0),
    )
    row.medal = scoring.medal(stored, row)
    return row


def _absence(stored: StoredTournament, entrant: StoredEntrant) -> api.Absence.ValueType:
    deals = stored.tournament.terms.deals_per_round
    return scoring.absence(entrant, entrant.missed_in_round, deals)
