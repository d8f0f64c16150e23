"""How well a level's chances and points match what happens when it plays every seat.

python -m benchmarks.calibration expert --games 1000 --rules "players=2 wild_cards=on"
"""

import argparse
import statistics
import time
from collections import defaultdict
from random import Random
from typing import NamedTuple

from landlord.rules import Game, Phase, Rules
from landlord.v1.records import parse_rules
from landlord_clients.ai.cores import limit_blas_threads
from landlord_clients.ai.rankings import SEARCH_SECONDS, RankingOptions

_SHARE_OF_MOVES = {2: 1 / 5, 3: 1 / 10, 4: 1 / 25}
"""A game's moves all share one result, so a few moves of many games tell the most for the time."""


class Forecast(NamedTuple):
    """What a bot predicted at one move, and what happened."""

    chance: float
    won: bool
    points: float
    score: int
    is_card_play: bool


def forecasts(level: str, seed: str, rules: Rules) -> list[Forecast]:
    """Plays one game with the level in every seat, and returns forecasts for some of its moves."""
    from landlord_clients.ai.learned import advice, master

    sampler, predictions = Random(seed), []
    shown = [0] if rules.show_hands and sampler.random() < 0.5 else []
    game = Game.from_seed(seed.encode(), rules=rules, shown=shown)
    while not game.outcome:
        view = game.view(seat := game.to_act[0])
        playing = view.phase is Phase.PLAYING
        sampled = not playing or sampler.random() < _SHARE_OF_MOVES[rules.players]
        options = RankingOptions("points", chances=sampled)
        if level == "master":
            ranking = master.advise(view, options, time.monotonic() + SEARCH_SECONDS)
        else:
            ranking = advice.advise([view], [options])[0]
        move, chance, points = ranking[0]
        if chance is not None and points is not None:
            predictions.append((chance, points, seat, playing))
        game = game.apply(seat, move)
    outcome = game.outcome
    return [
        Forecast(chance, outcome.won(seat), points, outcome.scores[seat], playing)
        for chance, points, seat, playing in predictions
    ]


def report(title: str, rows: list[Forecast]) -> None:
    tenths = defaultdict(list)
    for row in rows:
        tenths[min(int(10 * row.chance), 9)].append((row.chance, row.won))
    print(f"\n{title}\n\n| chance given | moves | mean chance | won |\n|---|---:|---:|---:|")
    error = 0.0
    for tenth, group in sorted(tenths.items()):
        given, won = map(statistics.fmean, zip(*group, strict=True))
        error += abs(given - won) * len(group) / len(rows)
        span = f"{tenth / 10:.1f}–{(tenth + 1) / 10:.1f}"
        print(f"| {span} | {len(group):,} | {given:.3f} | {won:.3f} |")
    brier = statistics.fmean((row.chance - row.won) ** 2 for row in rows)
    print(f"\nmean gap {error:.3f}, Brier score {brier:.3f}")
    print("\n| fifth, by points expected | mean expected | mean score |\n|---|---:|---:|")
    ranked = sorted((row.points, row.score) for row in rows)
    for fifth in range(5):
        group = ranked[len(rows) * fifth // 5 : len(rows) * (fifth + 1) // 5]
        expected, scored = map(statistics.fmean, zip(*group, strict=True))
        print(f"| {fifth + 1} | {expected:+.1f} | {scored:+.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("level", choices=["expert", "master"])
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--rules", type=parse_rules, default=Rules())
    options = parser.parse_args()
    limit_blas_threads()
    seeds = (f"calibration {number}" for number in range(options.games))
    rows = [row for seed in seeds for row in forecasts(options.level, seed, options.rules)]
    report("Card play", [row for row in rows if row.is_card_play])
    report("Bidding and doubling", [row for row in rows if not row.is_card_play])


if __name__ == "__main__":
    main()
