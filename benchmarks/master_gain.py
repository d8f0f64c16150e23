"""Measures how much more often `master` wins than `expert`, against one opponent on the same deals.

python -m benchmarks.master_gain skilled --deals 1000

`master`'s clock counts CPU time here, so the result is that of an idle machine.
"""

import argparse
import time
from unittest.mock import patch

from landlord_clients.ai.cores import limit_blas_threads

_REPORT_EVERY = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponent")
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rules", default="", help="as for `landlord arena`")
    arguments = parser.parse_args()
    limit_blas_threads()

    import numpy as np

    from landlord.v1.records import parse_rules
    from landlord_clients.ai.arena.pairs import Match, play_pair

    rules = parse_rules(arguments.rules)
    matches = [
        Match(a, arguments.opponent, arguments.seed, rules=rules) for a in ("expert", "master")
    ]
    wins: list[list[float]] = []
    seconds: list[float] = []
    with patch.multiple(time, monotonic=time.process_time, perf_counter=time.process_time):
        for deals in range(1, arguments.deals + 1):
            expert, master = (play_pair(match, deals - 1, str) for match in matches)
            wins.append([sum(expert.wins) / 2, sum(master.wins) / 2])
            seconds += master.move_seconds
            if deals % _REPORT_EVERY == 0 or deals == arguments.deals:
                table = np.column_stack([wins, np.diff(wins)])
                errors = 1.96 * table.std(axis=0) / deals**0.5
                figures = zip(("expert", "master", "gain"), table.mean(axis=0), errors, strict=True)
                print(
                    f"{deals} deals:",
                    *(f"{name} {mean:.3f} ± {error:.3f}," for name, mean, error in figures),
                    f"master's move: mean {np.mean(seconds):.2f} s, longest {max(seconds):.2f} s",
                    flush=True,
                )


if __name__ == "__main__":
    main()
