"""How often two friends who join a queue together share a table, on a simulated clock.

python -m benchmarks.fair_draws
"""

import argparse
from math import inf
from random import Random
from statistics import mean
from typing import NamedTuple

from landlord.matchmaking import draws
from landlord.matchmaking.grouping import QueueEntry, form_groups

_POLL_MS, _TRY_MS, _STRANGERS_PER_SECOND = 100, 5000, 6


class Figures(NamedTuple):
    shared: float
    """The share of tries in which the friends sat at one table."""
    waits: list[int]
    """Each player's wait in milliseconds, in order of arrival."""


def simulate(tries: int, seats: int, gap_ms: int, *, drawn: bool = True) -> Figures:
    """Runs the queue. The second friend joins `gap_ms` after the first, and both are new."""
    random, arrivals, time = Random(1), [], 0.0
    while (time := time + random.expovariate(_STRANGERS_PER_SECOND) * 1000) < (tries + 2) * _TRY_MS:
        arrivals.append(QueueEntry(1500, int(time), f"stranger {len(arrivals)}", "", 0))
    for number in range(tries):
        at = number * _TRY_MS + random.randrange(_TRY_MS)
        arrivals += [
            QueueEntry(1500, at + n * gap_ms, f"friend {n}", str(number), 0) for n in (0, 1)
        ]
    arrivals.sort(key=lambda one: one.joined_at, reverse=True)
    waiting, waits, shared, drawn_at = [], {}, 0, 0
    for now in range(0, arrivals[0].joined_at, _POLL_MS):
        while arrivals[-1].joined_at <= now:
            waiting.append(arrivals.pop())
        if not drawn:
            groups = list(form_groups(waiting, seats, now, inf))
        elif draws.draw_time(waiting, seats, drawn_at, inf) <= now:
            groups = draws.draw(waiting, seats, now, random)
        else:
            continue
        for group in groups:
            friends = [one.entry_id for one in group if one.entry_id]
            shared += len(friends) - len(set(friends))
            waits |= {one: now - one.joined_at for one in group}
            drawn_at = now
        waiting = [one for one in waiting if one not in waits]
    return Figures(shared / tries, [waits[one] for one in sorted(waits, key=lambda one: one[1:4])])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tries", type=int, default=1000)
    tries = parser.parse_args().tries
    print("| Seats | Friends join | Shared, in order of arrival | Shared, drawn | More waiting |")
    print("|--:|---|--:|--:|---|")
    for seats in 2, 3, 4:
        for gap in 0, 300:
            plain, fair = (simulate(tries, seats, gap, drawn=drawn) for drawn in (False, True))
            more = sorted(b - a for a, b in zip(plain.waits[:-50], fair.waits, strict=False))
            print(
                f"| {seats} | {gap} ms apart | {plain.shared:.1%} | {fair.shared:.1%} | mean "
                f"{mean(more) / 1000:.1f} s, 99% in {more[len(more) * 99 // 100] / 1000:.1f} s |"
            )


if __name__ == "__main__":
    main()
