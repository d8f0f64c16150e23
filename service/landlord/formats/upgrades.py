"""Brings a document of an earlier format up to date as it is read.

This is for documents that no index lists. `landlord.migrations` converts the others at start-up.
"""

import hmac

from landlord.formats.v1.modes_pb2 import StoredTournament


def upgrade(stored: object) -> None:
    if isinstance(stored, StoredTournament) and stored.format_version < 3:
        _store_seeds(stored)


def _store_seeds(stored: StoredTournament) -> None:
    """Stores the seeds of the deals under way, which formats 1 and 2 derived from the secret."""
    furthest = max((group.deal_number for group in stored.groups), default=0)
    for number in range(stored.tournament.deals_scored + 1, furthest + 1):
        seed = hmac.digest(stored.secret, b"deal %d" % number, "sha256")
        stored.seeds.add(deal_number=number, seed=seed)
    for deal in stored.pending:
        deal.seed_numbers.extend([0] * len(deal.result.tables))
