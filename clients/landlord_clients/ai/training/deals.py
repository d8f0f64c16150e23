"""Deals the games for training: every variant, played both for the win and for points."""

import numpy as np

from landlord.rules import LAYOUTS, Deal, Rules, View, count_cards, deal_cards

from ..sim import games as sim
from ..sim.compiler import Ints
from ..sim.hands import rank_counts
from ..sim.layouts import HANDS

_BID_SHARE, _FOUR_WITH_PAIR_SHARE, _SPRING_SHARE = 0.35, 0.25, 0.6
_HANDICAP_BID_SHARE, _HANDICAP_SHARES = 0.6, (0.25, 0.3, 0.23, 0.12, 0.1)
"""A layout with a handicap gets more auctions, because a handicap comes only from an auction."""
_WILD_SHARE, _NO_SHUFFLE_SHARE = 0.1, 0.08
_DOUBLINGS_LEFT_SHARES = {0: 0.52, 1: 0.02, 2: 0.02, 3: 0.01, sim.UNCAPPED: 0.43}
"""The share of games that get each value of `DOUBLINGS_LEFT`. With 0, only the win counts."""
_HIGH_CARD_POINTS = np.array([0, 0, 0, 0, 0, 0, 0, 0, 0.1, 0.2, 0.4, 0.9, 2, 3, 4])


def packed_deal(deal: Deal) -> list[int]:
    """Returns a deal as `sim.deal_cards` does."""
    aside = [deal.aside] if deal.aside else []
    return [count_cards(cards) for cards in (*deal.hands, *aside, deal.kitty)]


def clumped_deals(count: int, random: np.random.Generator, players: int) -> Ints:
    """Returns deals as `sim.deal_cards` does, but under the rule `no_shuffle`."""
    rules = Rules(no_shuffle=True, players=players)
    packed = [packed_deal(deal_cards(random.bytes(16), rules=rules)) for _ in range(count)]
    return np.array(packed, np.int64).reshape(count, HANDS[players] + 1)


def landlord_first(deals: Ints, landlords: Ints | int, players: int) -> Ints:
    """Returns the deals with their seats rotated, so that each landlord's hand is the first."""
    seats = (np.reshape(landlords, (-1, 1)) + np.arange(players)) % players
    return np.hstack([np.take_along_axis(deals, seats, axis=1), deals[:, players:]])


def fresh_games(count: int, random: np.random.Generator, players: int) -> Ints:
    """Returns new games with random rules.

    The landlord is usually a random seat. In a share of the games it is the seat most likely to win
    an auction.
    """
    layout = LAYOUTS[players]
    deals = sim.deal_cards(count, random, players)
    clumped = random.random(count) < _NO_SHUFFLE_SHARE
    deals[clumped] = clumped_deals(int(clumped.sum()), random, players)
    counts = rank_counts(deals[:, :players])
    strength = counts @ _HIGH_CARD_POINTS + (counts * (counts >= 4)).sum(axis=2)
    had_auction = random.random(count) < (
        _HANDICAP_BID_SHARE if layout.max_handicap else _BID_SHARE
    )
    landlords = had_auction * (strength + random.normal(0, 2, strength.shape)).argmax(axis=1)
    games = sim.start_games(landlord_first(deals, landlords, players), players)
    games[:, sim.HAD_AUCTION], games[:, sim.NO_SHUFFLE] = had_auction, clumped
    if layout.max_handicap:
        handicaps = random.choice(len(_HANDICAP_SHARES), count, p=_HANDICAP_SHARES)
        games[:, sim.HANDICAP] = had_auction * handicaps
    if "four_with_pair" not in layout.refused_options:
        games[:, sim.FOUR_WITH_PAIR] = random.random(count) < _FOUR_WITH_PAIR_SHARE
    if "wild_cards" not in layout.refused_options:
        wilds = sim.wild_ranks(count, random, players)
        games[:, sim.WILD] = wilds * (random.random(count) < _WILD_SHARE)
    games[:, sim.SPRING] = sim.EITHER_SIDE * (random.random(count) < _SPRING_SHARE)
    games[:, sim.DOUBLINGS_LEFT] = random.choice(
        list(_DOUBLINGS_LEFT_SHARES), count, p=list(_DOUBLINGS_LEFT_SHARES.values())
    )
    return games


def games_after_auction(deals: Ints, wilds: Ints, view: View) -> Ints:
    """Returns a game for each deal, with the view's rules, landlord and handicap, and no cap."""
    assert view.landlord is not None
    rules = view.rules
    games = sim.start_games(landlord_first(deals, view.landlord, rules.players), rules.players)
    games[:, sim.HAD_AUCTION], games[:, sim.DOUBLINGS_LEFT] = 1, sim.UNCAPPED
    games[:, sim.NO_SHUFFLE], games[:, sim.WILD] = rules.no_shuffle, wilds
    games[:, sim.SPRING], games[:, sim.HANDICAP] = sim.EITHER_SIDE * rules.spring, view.handicap
    return games


def kinds_of_deal(players: int) -> list[Rules]:
    """Returns rules for each `kind_of_deal` that the layout has, the plain deal first."""
    has_wilds = "wild_cards" not in LAYOUTS[players].refused_options
    return [
        Rules(players=players, wild_cards=wild_cards, no_shuffle=no_shuffle)
        for no_shuffle in (False, True)
        for wild_cards in (False, True)
        if has_wilds or not wild_cards
    ]
