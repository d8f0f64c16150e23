"""A table's rules, with no I/O, clock or random source.

A command is a function such as `turns.move`. It takes a table and a `Moment` (the time, settings
and randomness), and returns the next table. It may refuse, or return `None` if nothing changes.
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
    """Runs a command. Then it ends the game, deals the next and sets the clocks, as needed."""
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
        # A quiet entry changes nothing that a view shows, so streams do not send it.
        entry.quiet = presence.without_times(table) == presence.without_times(before)
    table = table._replace(
        turn=turn,
        sequence=before.sequence + len(entry.events),
        changed_at=before.changed_at if entry.quiet else at.now,
    )
    return Transition(table, entry, clocks.next_due(table, at))
