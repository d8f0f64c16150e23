"""Deals the games for training: every variant, played both for the win and for points."""

import numpy as np

from landlord.rules import Rules, count_cards, deal_cards

from ..sim import games as sim
from ..sim.compiler import Ints
from ..sim.hands import TWO, rank_counts

_BID_SHARE, _FOUR_WITH_PAIR_SHARE, _SPRING_SHARE = 0.35, 0.25, 0.6
_WILD_SHARE, _NO_SHUFFLE_SHARE = 0.1, 0.08
_DOUBLINGS_LEFT_SHARES = {0: 0.52, 1: 0.02, 2: 0.02, 3: 0.01, sim.UNCAPPED: 0.43}
"""The share of games that get each value of `DOUBLINGS_LEFT`. With 0, only the win counts."""
_HIGH_CARD_POINTS = np.array([0, 0, 0, 0, 0, 0, 0, 0, 0.1, 0.2, 0.4, 0.9, 2, 3, 4])
_NO_SHUFFLE = Rules(no_shuffle=True)


def clumped_deals(count: int, random: np.random.Generator) -> Ints:
    """Returns deals as `sim.deal_cards` does, but under the rule `no_shuffle`."""
    deals = (deal_cards(random.bytes(16), rules=_NO_SHUFFLE) for _ in range(count))
    packed = [list(map(count_cards, (*deal.hands, deal.kitty))) for deal in deals]
    return np.array(packed, np.int64).reshape(count, 4)


def wild_ranks(count: int, random: np.random.Generator) -> Ints:
    """Returns random wild ranks, each packed as one card."""
    return 1 << 4 * random.integers(TWO + 1, size=count)


def fresh_games(count: int, random: np.random.Generator) -> Ints:
    """Returns new games with random rules.

    The landlord is usually a random seat. In `_BID_SHARE` of the games it is the seat most likely
    to win an auction.
    """
    deals, clumped = sim.deal_cards(count, random), random.random(count) < _NO_SHUFFLE_SHARE
    deals[clumped] = clumped_deals(int(clumped.sum()), random)
    counts = rank_counts(deals[:, :3])
    strength = counts @ _HIGH_CARD_POINTS + 4 * (counts == 4).sum(axis=2)
    had_auction = random.random(count) < _BID_SHARE
    landlord = had_auction * (strength + random.normal(0, 2, strength.shape)).argmax(axis=1)
    deals[:, :3] = np.take_along_axis(deals, (landlord[:, None] + np.arange(3)) % 3, axis=1)
    games = sim.start_games(deals)
    games[:, sim.HAD_AUCTION], games[:, sim.NO_SHUFFLE] = had_auction, clumped
    games[:, sim.FOUR_WITH_PAIR] = random.random(count) < _FOUR_WITH_PAIR_SHARE
    games[:, sim.WILD] = wild_ranks(count, random) * (random.random(count) < _WILD_SHARE)
    games[:, sim.SPRING] = sim.EITHER_SIDE * (random.random(count) < _SPRING_SHARE)
    games[:, sim.DOUBLINGS_LEFT] = random.choice(
        list(_DOUBLINGS_LEFT_SHARES), count, p=list(_DOUBLINGS_LEFT_SHARES.values())
    )
    return games
