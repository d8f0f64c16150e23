"""Guessing the hidden hands. A *world* is a game with the unseen cards laid out in one way."""

import numpy as np

from landlord_clients.ai.learned.network import Network
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Floats, Ints
from landlord_clients.ai.sim.hands import RANKS, rank_counts, size_of

_COPIES = np.arange(5)
# No layout that fits the cards is ruled out, since people play what the policy never would.
_LEAST_LOGIT = -7.0


def sample_worlds(game: Ints, beliefs: Floats, count: int, random: np.random.Generator) -> Ints:
    """Layouts that fit the hands' sizes and the kitty, drawn by the network's beliefs."""
    following, previous = (game[sim.TURN] + 1) % 3, (game[sim.TURN] + 2) % 3
    unseen = game[sim.HAND + following] + game[sim.HAND + previous]
    most = rank_counts(unseen)
    least = np.zeros_like(most)
    kitty = np.minimum(rank_counts(game[sim.KITTY]), most)
    if kitty.sum() <= size_of(game[sim.HAND]):
        least, most = kitty * (following == 0), most - kitty * (previous == 0)
    possible = (least[:, None] <= _COPIES) & (most[:, None] >= _COPIES)
    logits = np.where(possible, beliefs.astype(np.float64), -np.inf)
    odds = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), _LEAST_LOGIT)) * possible

    # ways[rank][n]: the odds that the ranks from there up hold n cards in all.
    ways = np.zeros((RANKS + 1, 21 + 4))
    ways[RANKS, 0] = 1
    for rank in reversed(range(RANKS)):
        ways[rank, :21] = np.convolve(ways[rank + 1], odds[rank])[:21]
    hands = np.zeros(count, np.int64)
    wanted = np.full(count, size_of(game[sim.HAND + following]))
    for rank in range(RANKS):
        # An index below zero wraps round to the four empty columns at the end.
        totals = (odds[rank] * ways[rank + 1, wanted[:, None] - _COPIES]).cumsum(axis=1)
        copies = (totals <= random.random((count, 1)) * totals[:, -1:]).sum(axis=1)
        hands += copies << 4 * rank
        wanted -= copies
    worlds = np.tile(game, (count, 1))
    worlds[:, sim.HAND + following], worlds[:, sim.HAND + previous] = hands, unseen - hands
    return worlds


def distinct(worlds: Ints) -> tuple[Ints, Ints]:
    """Each world once, and how often it was drawn."""
    hands = worlds[:, sim.HAND + (worlds[0, sim.TURN] + 1) % 3]
    _, rows, repeats = np.unique(hands, return_index=True, return_counts=True)
    return worlds[rows], repeats


def play_on(network: Network, games: Ints, decisions: int) -> None:
    """Make the policy's best move this many times in each game, each seat seeing only its own."""
    for _ in range(decisions):
        going = np.flatnonzero(games[:, sim.WINNER] == sim.NOBODY)
        if not len(going):
            return
        playing = games[going]
        moves, starts, scores, _ = network.policy(playing)
        sim.apply_moves(playing, moves[sim.best_of_each(scores, starts)])
        sim.skip_forced(playing)
        games[going] = playing


def chances_after(network: Network, worlds: Ints, moves: Ints, decisions: int = 0) -> Floats:
    """By move and world, the chance of the mover's side some decisions after that move."""
    games = sim.after_each(worlds, moves)
    play_on(network, games, decisions)
    chances = network.landlord_chances(games).reshape(len(moves), len(worlds))
    return 1 - chances if worlds[0, sim.TURN] else chances
