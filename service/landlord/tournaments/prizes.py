"""Decides who wins which prize. It does no I/O."""

from collections import Counter
from collections.abc import Sequence

from landlord.formats.v1.modes_pb2 import StoredTournament
from landlord.v1.tournament_pb2 import Standing


def by_place(stored: StoredTournament) -> list[int]:
    """Returns the prize of each place that has one, from first place down."""
    return [prize.coins for prize in stored.tournament.terms.prizes for _ in range(prize.places)]


def award(stored: StoredTournament, standings: Sequence[Standing]) -> None:
    """Records the winners. Entrants who share a rank share the prizes of the places they fill.

    A prize that a bot earned is not passed down, or a lone entrant would always win the first.
    """
    prizes, sharers = by_place(stored), Counter(row.rank for row in standings)
    for row in standings:
        coins = sum(prizes[row.rank - 1 :][: sharers[row.rank]]) // sharers[row.rank]
        if coins and row.entrant.player_id and row.entrant.name and not row.absence:
            stored.prizes[row.entrant.player_id] = coins
