"""How well a level's win chances match what happens when it plays all three seats.

python -m benchmarks.calibration expert --games 2000
"""

import argparse
import statistics
import time
from collections import defaultdict

from landlord.rules import Game, Phase
from landlord_clients.ai.cores import use_one_thread_for_sums
from landlord_clients.ai.reading import THINKING_SECONDS


def forecasts(level: str, number: int) -> list[tuple[Phase, float, bool]]:
    """For each move of one game: the chance that the bot gave its side, and whether that won."""
    from landlord_clients.ai.learned import expert, master

    game, said = Game.from_seed(f"calibration {number}".encode()), []
    while not game.outcome:
        view = game.view(seat := game.to_act[0])
        if level == "master":
            move, chance = master.advise(view, True, time.monotonic() + THINKING_SECONDS)[0]
        else:
            move, chance = expert.advise([view], [True])[0][0]
        assert chance is not None
        said.append((view.phase, chance, seat))
        game = game.apply(seat, move)
    return [(phase, chance, game.outcome.won(seat)) for phase, chance, seat in said]


def report(title: str, rows: list[tuple[float, bool]]) -> None:
    tenths = defaultdict(list)
    for chance, won in rows:
        tenths[min(int(10 * chance), 9)].append((chance, won))
    print(f"\n{title}\n\n| chance given | moves | mean chance | won |\n|---|---:|---:|---:|")
    error = 0.0
    for tenth, group in sorted(tenths.items()):
        given, won = map(statistics.fmean, zip(*group, strict=True))
        error += abs(given - won) * len(group) / len(rows)
        span = f"{tenth / 10:.1f}–{(tenth + 1) / 10:.1f}"
        print(f"| {span} | {len(group):,} | {given:.3f} | {won:.3f} |")
    brier = statistics.fmean((chance - won) ** 2 for chance, won in rows)
    print(f"\nmean gap {error:.3f}, Brier score {brier:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("level", choices=["expert", "master"])
    parser.add_argument("--games", type=int, default=2000)
    options = parser.parse_args()
    use_one_thread_for_sums()
    rows = [row for number in range(options.games) for row in forecasts(options.level, number)]
    report("Card play", [row[1:] for row in rows if row[0] is Phase.PLAYING])
    report("Bidding and doubling", [row[1:] for row in rows if row[0] is not Phase.PLAYING])


if __name__ == "__main__":
    main()
