"""The order in which a new player should try the open tables."""

from collections.abc import Iterable

from landlord.v1.table_pb2 import Table


def best_first(tables: Iterable[Table]) -> list[Table]:
    """Sorts tables: those with people first, then the fullest, then the oldest.

    Everyone uses the same order, so players who arrive together choose the same table.
    """

    def rank(table: Table) -> tuple[bool, int, int, str]:
        present = [s.occupant for s in table.seats if s.HasField("occupant") and not s.away]
        only_bots = all(occupant.bot for occupant in present)
        return only_bots, -len(present), table.create_time.ToNanoseconds(), table.table_id

    return sorted(tables, key=rank)
