"""The house bots' ratings, from games among them, with `skilled` at a new player's rating.

python -m benchmarks.house_ratings
"""

import argparse

from landlord.players.ratings import FIRST_RATING
from landlord_clients.ai.cores import limit_blas_threads, usable_cores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--master-deals", type=int, default=250)
    parser.add_argument("--workers", type=int, default=usable_cores())
    options = parser.parse_args()
    limit_blas_threads()
    from landlord_clients.ai.arena import Match, play_pairs
    from landlord_clients.ai.arena.stats import fit_ratings, summarise

    # `master` is slow, so it meets only the level that it is nearest to.
    deals = {
        ("skilled", "novice"): options.deals,
        ("expert", "novice"): options.deals,
        ("expert", "skilled"): options.deals,
        ("master", "expert"): options.master_deals,
    }
    results = {}
    for (a, b), count in deals.items():
        results[a, b] = list(play_pairs(Match(a, b), count, options.workers))
        print(a, "against", b, summarise(results[a, b]), flush=True)
    ratings = {row.bot: row.rating for row in fit_ratings(results)}
    for level, rating in ratings.items():
        print(f"{level}: {FIRST_RATING + rating - ratings['skilled']:,.0f}")


if __name__ == "__main__":
    main()
