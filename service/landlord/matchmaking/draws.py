"""Draws the tables of rated and coin rooms at random, so that friends cannot arrange to meet.

Players are collected for a short time, and then drawn together. The draw keeps two players apart if
they have just met, or joined at the same moment, as long as others can take their places.
"""

from collections.abc import Sequence
from itertools import combinations, product
from math import inf
from random import Random

from landlord.matchmaking.grouping import QueueEntry

COLLECT_MS = 1800
CROWD_TABLES = 8
"""Once enough players wait for this many tables, they are drawn at once."""

_SAME_MOMENT_MS = 100
_NEIGHBOURS = 12
"""A player's companions are drawn from this many of the nearest ratings on each side."""

_SWAP_TRIES = 6
_MET, _NEWEST, _SAME_MOMENT = 100, 10, 1
"""How strongly each reason counts against a choice."""

Group = list[QueueEntry]


def draw_time(entries: Sequence[QueueEntry], seats: int, drawn_at: int, fill_after: float) -> float:
    """Returns when to draw these players, given the time of the last draw."""
    if len(entries) >= CROWD_TABLES * seats:
        return 0
    wait = min(COLLECT_MS, fill_after if all(one.bot_level for one in entries) else inf)
    return max(min((one.joined_at for one in entries), default=inf), drawn_at) + wait


def draw(entries: Sequence[QueueEntry], seats: int, now: int, random: Random) -> list[Group]:
    """Returns full tables, each within the rating window of the player who has waited longest."""
    by_wait = sorted(entries, key=lambda one: one.joined_at)
    # Those who are left over wait for the next draw, so they should be the last to have come.
    newest = set(by_wait[len(entries) - len(entries) % seats :])
    free = sorted(entries, key=lambda one: (one.rating, random.random()))
    groups, seated = [], set[QueueEntry]()
    for first in by_wait:
        if first in seated:
            continue
        at = free.index(first)
        near = free[max(at - _NEIGHBOURS, 0) : at] + free[at + 1 : at + 1 + _NEIGHBOURS]
        random.shuffle(near)
        if len(group := _gather(first, near, seats, now, newest)) == seats:
            groups.append(group)
            seated.update(group)
            for one in group:
                free.remove(one)
    for group in groups:
        for other in random.sample(groups, min(len(groups), _SWAP_TRIES)):
            if other is not group and _objections(group):
                _swap_if_better(group, other, now)
    return [sorted(group, key=lambda one: one.joined_at) for group in groups]


def _gather(first: QueueEntry, near: Group, seats: int, now: int, newest: set[QueueEntry]) -> Group:
    """Adds the first suitable players of `near` to a table, and stops if none is left."""
    group, window = [first], first.window(now)
    while len(group) < seats:
        ratings = [one.rating for one in group]
        low, high = max(ratings) - window, min(ratings) + window
        if not (near := [one for one in near if low <= one.rating <= high and one not in group]):
            break
        group.append(min(near, key=lambda one: _against(one, group) + _NEWEST * (one in newest)))
    return group


def _swap_if_better(group: Group, other: Group, now: int) -> None:
    before = _objections(group) + _objections(other)
    for mine, theirs in product(range(len(group)), repeat=2):
        group[mine], other[theirs] = other[theirs], group[mine]
        is_better = _objections(group) + _objections(other) < before
        if is_better and _fits(group, now) and _fits(other, now):
            return
        group[mine], other[theirs] = other[theirs], group[mine]


def _fits(group: Group, now: int) -> bool:
    ratings = [one.rating for one in group]
    return max(ratings) - min(ratings) <= max(one.window(now) for one in group)


def _objections(group: Group) -> int:
    return sum(_objection(*pair) for pair in combinations(group, 2))


def _against(player: QueueEntry, group: Group) -> int:
    return sum(_objection(player, other) for other in group)


def _objection(one: QueueEntry, other: QueueEntry) -> int:
    if one.last_table and one.last_table == other.last_table:
        return _MET
    return _SAME_MOMENT * (abs(one.joined_at - other.joined_at) < _SAME_MOMENT_MS)
