"""The seeds of a tournament's deals.

A seed is drawn only when its deal's first table is about to open. So no backup holds the seed of a
later deal, which the players would already have seen when the backup is restored.
"""

import secrets

from landlord.formats.v1.modes_pb2 import StoredTournament

_SEED_BYTES = 32


def of_deal(stored: StoredTournament, deal_number: int) -> list[bytes]:
    """Returns the seeds of a deal of this round, oldest first. New tables use the last.

    There are several only if the store was rolled back while some tables had yet to play the deal.
    """
    return [drawn.seed for drawn in stored.seeds if drawn.deal_number == deal_number]


def missing(stored: StoredTournament, deal_numbers: set[int], rolled_back_at: int) -> set[int]:
    """Returns the deals that have no seed, or only a seed that a rollback may have revealed."""
    usable = (drawn for drawn in stored.seeds if drawn.rolled_back_at >= rolled_back_at)
    return deal_numbers - {drawn.deal_number for drawn in usable}


def draw(stored: StoredTournament, deal_numbers: set[int], rolled_back_at: int) -> None:
    for number in sorted(missing(stored, deal_numbers, rolled_back_at)):
        seed = secrets.token_bytes(_SEED_BYTES)
        stored.seeds.add(deal_number=number, seed=seed, rolled_back_at=rolled_back_at)
