"""A table's rules, with no I/O, clock or random source.

A command is a function from a table and a moment to the next table, such as `turns.move` or
`seating.join`. It may refuse, or return `None` if there is nothing to do. `run_command` runs one.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVarTuple

from landlord.formats.v1.table_pb2 import TableEntry
from landlord.tables.core import clocks, events, lifecycle, presence
from landlord.tables.core.table import PLAYING, Moment, Table

Details = TypeVarTuple("Details")
Command = Callable[[Table, Moment, *Details], Table | None]


class Transition(NamedTuple):
    table: Table
    entry: TableEntry
    """The events to append to the table's log, which its watchers then receive."""
    due: int | None
    """When `timeouts.on_due` must run if no call comes first."""


def run_command(
    before: Table, at: Moment, command: Command[*Details], *details: *Details
) -> Transition | None:
    """Runs a command, and then ends games, deals and sets clocks as the result requires."""
    table = command(lifecycle.renew_stale_seed(before, at), at, *details)
    if table is None:
        return None
    if table.status == PLAYING and table.ending:
        table = lifecycle.end_game(table, at)
    if table.status != PLAYING:
        table = lifecycle.advance(presence.check_absences(table, at), at)
    turn = clocks.updated_turn(table, at)
    entry = events.between(before, table, turn)
    if not entry.events and turn == before.turn:
        entry.quiet = presence.without_times(table) == presence.without_times(before)
    table = table._replace(
        turn=turn,
        sequence=before.sequence + len(entry.events),
        changed_at=before.changed_at if entry.quiet else at.now,
    )
    return Transition(table, entry, clocks.next_due(table, at))
