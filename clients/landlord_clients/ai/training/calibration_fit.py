"""Fits the lines of `ai.calibration`, by comparing the critic's predictions with real results."""

from itertools import islice

import numpy as np

from landlord.rules import Game, Phase, Rules
from landlord.rules.packed import UNIT

from ..calibration import DEFAULT_LINE, KINDS_OF_DEAL, KINDS_OF_TURN, kind_of_deal, kind_of_turn
from ..learned.bidding import rank_choices
from ..learned.determinization import mean_estimates, sample_determinizations
from ..learned.network import Network
from ..learned.value_estimates import CHANCE, sigmoid
from ..sim import games as sim
from ..sim.compiler import Floats, Ints
from .deals import games_after_auction, kinds_of_deal, packed_deal

# All turns of a game share its result, so a few turns from many games give the most information.
_SHARE_OF_TURNS, _DETERMINIZATIONS = {2: 1 / 4, 3: 1 / 8, 4: 1 / 20}, 64
# The default line is used as a prior, with the weight of a few dozen turns. That keeps the fit
# reasonable when there is little data.
_PRIOR_WEIGHT, _MIN_SLOPE = 5.0, 0.1
_MAX_AUCTIONS_PER_GAME = 25
"""Under some rules every seat declines most deals, so it takes many auctions to get one game."""


def fit_calibration(network: Network, deals: int, seed: int) -> Floats:
    """Returns a slope and an offset for each kind of deal and kind of turn.

    It plays out `deals` plain deals, and half as many of each other kind.
    """
    random = np.random.default_rng(seed)
    lines = np.tile(DEFAULT_LINE, (KINDS_OF_DEAL, KINDS_OF_TURN, 1))
    for rules in kinds_of_deal(network.players):
        count = deals // 2 if rules.variants else deals
        lines[kind_of_deal(rules)] = fit_lines(network, rules, count, random)
    return lines


def fit_lines(network: Network, rules: Rules, deals: int, random: np.random.Generator) -> Floats:
    """Returns a slope and an offset for each kind of turn under these rules."""
    games = games_with_a_landlord(network, rules, deals, random)
    kinds, means, won = _collect_predictions(network, games, random).T
    return np.stack(
        [fit_line(means[kinds == kind], won[kinds == kind]) for kind in range(KINDS_OF_TURN)]
    )


def fit_line(means: Floats, won: Floats) -> Floats:
    """Returns the slope and offset of a logistic regression of `won` on the means' log-odds."""
    unsure = (means > 0) & (means < 1)
    means, won = means[unsure], won[unsure]
    inputs = np.column_stack([np.log(means / (1 - means)), np.ones_like(means)])
    # Steps that use this upper bound on the curvature never overshoot. Newton's steps can overshoot
    # when nearly all results are the same.
    curvature = inputs.T @ inputs / 4 + _PRIOR_WEIGHT * np.eye(2)
    line = DEFAULT_LINE.copy()
    for _ in range(500):
        residuals: Floats = np.subtract(won, sigmoid(inputs @ line))
        gradient = inputs.T @ residuals + _PRIOR_WEIGHT * (DEFAULT_LINE - line)
        line += np.linalg.solve(curvature, gradient)
    return np.array([max(line[0], _MIN_SLOPE), line[1]], np.float32)


def games_with_a_landlord(
    network: Network, rules: Rules, count: int, random: np.random.Generator
) -> Ints:
    """Returns `count` games that are ready for the first lead, or fewer if bids are very rare."""
    seeds = (random.bytes(16) for _ in range(count * _MAX_AUCTIONS_PER_GAME))
    auctions = (_after_auction(network, seed, rules) for seed in seeds)
    rows = (_as_row(game) for game in auctions if game.phase is Phase.PLAYING)
    return np.array(list(islice(rows, count)), np.int64).reshape(-1, sim.COLUMNS)


def _after_auction(network: Network, seed: bytes, rules: Rules) -> Game:
    """Returns a game in which the network has made all the bids and doubles.

    The bids are needed because the choice of landlord affects every chance to win.
    """
    game = Game.from_seed(seed, rules=rules)
    while game.phase in (Phase.BIDDING, Phase.DOUBLING):
        seat = game.to_act[0]
        game = game.apply(seat, rank_choices(network, game.view(seat))[0].move, redeal=False)
    return game


def _as_row(game: Game) -> Ints:
    """Returns the simulator's row for a game in which no card has been played."""
    deals, wilds = (
        np.array([packed_deal(game.deal)]),
        np.array([UNIT[game.wild] if game.wild else 0]),
    )
    row: Ints = games_after_auction(deals, wilds, game.view(None))[0]
    return row


def _collect_predictions(network: Network, games: Ints, random: np.random.Generator) -> Floats:
    """Plays the games to their end, and returns a row for each turn of a random sample.

    A row has the kind of turn, the critic's mean, and whether the mover's side won.
    """
    predictions, share = [], _SHARE_OF_TURNS[network.players]
    while len(unfinished := np.flatnonzero(games[:, sim.WINNER] == sim.NOBODY)):
        playing = games[unfinished]
        moves, starts, scores, summaries = network.policy(playing)
        sizes = np.diff(starts)
        scores[sim.wins_at_once(np.repeat(playing, sizes, axis=0), moves)] = np.inf
        best = moves[sim.argmax_per_game(scores, starts)]
        for row in np.flatnonzero(random.random(len(unfinished)) < share):
            determinizations = sample_determinizations(
                playing[row], network.beliefs(summaries[row]), _DETERMINIZATIONS, random
            )
            is_peasant = bool(playing[row, sim.TURN])
            kind = kind_of_turn(is_peasant=is_peasant, has_choice=sizes[row] > 1)
            mean = mean_estimates(network, determinizations, best[[row]])[0, CHANCE]
            predictions.append((unfinished[row], is_peasant, kind, mean))
        sim.apply_moves(playing, best)
        games[unfinished] = playing
    peasants_won = games[:, sim.WINNER] == sim.PEASANTS_WON
    rows = [
        (kind, mean, peasants_won[game] == is_peasant)
        for game, is_peasant, kind, mean in predictions
    ]
    return np.array(rows, np.float32).reshape(-1, 3)
