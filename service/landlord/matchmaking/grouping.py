"""Groups the players in a queue into tables. It does no I/O."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self, cast

from landlord.v1 import bot_pb2

FIRST_WINDOW = 100
WINDOW_GROWTH_PER_SECOND = 20


class QueueEntry(NamedTuple):
    rating: float
    """0 in a queue without ratings, which therefore groups players in order of arrival."""
    joined_at: int
    player_id: str
    entry_id: str
    """A random id that tells this entry from the same player's earlier entries."""
    bot_level: bot_pb2.BotLevel.ValueType
    """The level of the house bots that may fill empty seats, or UNSPECIFIED for none."""
    last_table: str = ""
    """The table at which this queue last seated the player, if that was recent."""

    @property
    def member(self) -> str:
        """The entry as a member of the queue's ranked set. The rating is the member's score."""
        fields = self.player_id, self.entry_id, self.joined_at, self.bot_level, self.last_table
        return " ".join(map(str, fields)).rstrip()

    @classmethod
    def of(cls, member: str, rating: float = 0) -> Self:
        player_id, entry_id, joined_at, level, *last_table = member.split()
        bot_level = cast(bot_pb2.BotLevel.ValueType, int(level))
        return cls(rating, int(joined_at), player_id, entry_id, bot_level, *last_table)

    def window(self, now: int) -> float:
        """Returns the widest rating gap that this player accepts, which grows as they wait."""
        return FIRST_WINDOW + WINDOW_GROWTH_PER_SECOND * max(now - self.joined_at, 0) / 1000


def form_groups(
    entries: Iterable[QueueEntry], seats: int, now: int, fill_after: float
) -> Iterator[list[QueueEntry]]:
    """Yields groups of `seats`, and smaller groups for house bots to fill, longest wait first.

    The player who has waited longest gets the nearest ratings within their window. Players who
    have just played together are not grouped again while anyone else waits.
    """
    free = sorted(entries)
    for entry in sorted(free, key=lambda entry: entry.joined_at):
        at = bisect_left(free, entry)
        if free[at : at + 1] != [entry]:
            continue
        groups = _candidate_groups(free, at, seats, entry.window(now))
        if len(free) > seats:
            groups = [group for group in groups if not _is_rematch(group)]
        if not groups and entry.bot_level and now - entry.joined_at >= fill_after:
            groups = _groups_for_bots(free, at, seats, entry.window(now))
        if groups:
            group = min(groups, key=_spread)
            start = bisect_left(free, group[0])
            del free[start : start + len(group)]
            yield sorted(group, key=lambda entry: entry.joined_at)


def _candidate_groups(
    free: list[QueueEntry], at: int, size: int, window: float
) -> list[list[QueueEntry]]:
    runs = (free[start : start + size] for start in range(max(at - size + 1, 0), at + 1))
    return [run for run in runs if len(run) == size and _spread(run) <= window]


def _groups_for_bots(
    free: list[QueueEntry], at: int, seats: int, window: float
) -> list[list[QueueEntry]]:
    """Returns the largest groups short of a table in which everyone accepts house bots."""
    for size in range(seats - 1, 1, -1):
        runs = _candidate_groups(free, at, size, window)
        if groups := [run for run in runs if all(one.bot_level for one in run)]:
            return groups
    return [[free[at]]]


def _is_rematch(run: list[QueueEntry]) -> bool:
    return all(one.last_table and one.last_table == run[0].last_table for one in run)


def _spread(run: list[QueueEntry]) -> float:
    return run[-1].rating - run[0].rating
