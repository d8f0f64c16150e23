"""Plays many games at once, and computes the return and the advantages of each decision.

A decision's *return* is the value that it turned out to have. A move's *advantage* is how much
better it is than the policy's average move.

The critic evaluates every likely move of a decision, and not only the move that was sampled. That
removes the sampling noise from the returns, and lets the policy learn about moves that it did not
make.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from ..learned.value_estimates import CHANCE, WON, expected_gain, expected_stake, to_estimates
from ..sim import games as sim
from ..sim.batch import BatchEnv
from ..sim.compiler import Bits, Floats, Ints
from .deals import fresh_games
from .model import Model, as_numpy

_LAMBDA = {2: 0.75, 3: 0.75, 4: 0.92}
"""The λ of TD(λ): how much of the next decision's error is passed back to this decision.

A game for four has four times as many decisions, so an error must reach further back.
"""
_LIKELY_RATIO = 0.03
"""A move is *likely* if its probability is at least this share of the likeliest move's."""
_MIN_LOG_CHANCE = -10
"""Most moves are below this log-probability. They are not stored, as their gradients are tiny."""
_MAX_ADVANTAGE = 10
_DECIDED_CHANCE, _DECIDED_STAKE = 0.03, 1.2
"""A game is *decided* if the weaker side's chance and the expected stake are below these limits."""
_PLAYED_OUT, _OUT_OF = 2, 7
"""Decided games teach little, so only 2 in 7 are played to the end. Those get a higher weight."""


@dataclass(frozen=True)
class Experience:
    """The training data from one call of `collect_experience`.

    The arrays from `games` to `value_errors` have a row for each decision. The arrays after
    `starts` have a row for each move, and decision `i` has the moves `starts[i]:starts[i + 1]`.
    """

    games: Ints
    states: Bits
    weights: Floats
    """How many decisions each decision represents, scaled so that the mean is 1."""
    returns: Floats
    """The value estimate that the decision turned out to have: the critic's target."""
    value_errors: Floats
    """How far each return is from what the critic expected."""
    starts: Ints
    move_inputs: Bits
    log_chances: Floats
    weighted_advantages: Floats
    """Each move's probability times its advantage to the seat that moves."""
    games_finished: int


class _Decisions(NamedTuple):
    """One decision in each game.

    Value estimates are for the landlord. Their unit is the stake before the decision.
    """

    games: Ints
    states: Bits
    sizes: Ints
    """How many moves are stored for each decision."""
    move_inputs: Bits
    log_chances: Floats
    chosen: NDArray[np.bool]
    weighted_advantages: Floats
    """The weighted advantages by the critic alone, before later results correct them."""
    stakes: Floats
    """The stake that the seat expects from its own view, which is the unit of its advantages.

    The critic's estimate is not used, because a unit that depends on hidden hands would add a bias.
    """
    before: Floats
    """The critic's value estimate before the move."""
    expected: Floats
    """The mean value estimate over the likely moves."""
    after: Floats
    """The critic's value estimate after the chosen move."""
    assumed: Floats
    """The value that `weighted_advantages` assumed for the chosen move."""
    factors: Floats
    """The factor for each column of an estimate. It is above 1 if the move raised the stake."""
    is_last: NDArray[np.bool]
    """Whether the game ended or was abandoned after this decision."""


@torch.no_grad()
def collect_experience(
    model: Model, games: Ints, steps: int, random: np.random.Generator
) -> Experience:
    """Makes `steps` decisions in each game, in place, and deals a new game whenever one ends."""
    batch = BatchEnv.resuming(games, lambda count: fresh_games(count, random, model.players))
    games[:, sim.DOUBLINGS] = 0
    taken, before = [], _evaluate(model, games)
    for _ in range(steps):
        taken.append(step := _decide(model, batch, games, before, random))
        games[:, sim.DOUBLINGS] = 0
        before = step.after / step.factors
    whole = _Decisions(*map(np.concatenate, zip(*taken, strict=True)))
    outcomes = _outcomes(taken, _LAMBDA[model.players])
    returns = whole.expected + outcomes - whole.assumed

    weighted_advantages = whole.weighted_advantages.copy()
    weighted_advantages[whole.chosen] += expected_gain(outcomes - whole.assumed)
    weights = np.where(_is_decided(whole.before), _OUT_OF / _PLAYED_OUT, 1).astype(np.float32)
    advantages = expected_gain(outcomes - whole.expected) / whole.stakes
    units = whole.stakes * _advantage_scales(advantages, weights, whole.games)
    weighted_advantages /= np.repeat(
        np.where(whole.games[:, sim.TURN] == 0, units, -units), whole.sizes
    )
    return Experience(
        games=whole.games,
        states=whole.states,
        weights=weights / weights.mean(),
        returns=returns,
        value_errors=np.abs(expected_gain(returns - whole.before) / units).clip(max=_MAX_ADVANTAGE),
        starts=np.concatenate([[0], np.cumsum(whole.sizes)]),
        move_inputs=whole.move_inputs,
        log_chances=whole.log_chances,
        weighted_advantages=weighted_advantages.clip(-_MAX_ADVANTAGE, _MAX_ADVANTAGE),
        games_finished=int(whole.is_last.sum()),
    )


def _decide(
    model: Model, batch: BatchEnv, games: Ints, before: Floats, random: np.random.Generator
) -> _Decisions:
    """Samples a move from the policy in each of the batch's games, and makes the move."""
    seen, (states, move_inputs), starts = games.copy(), batch.observe(), batch.starts
    sizes, firsts = np.diff(starts), starts[:-1]
    summary = model.state(model.tensor(states))
    log_chances = as_numpy(model.log_policy(summary, move_inputs, starts)[0])
    rows = sim.argmax_per_game(
        log_chances + random.gumbel(size=len(move_inputs)).astype("f"), starts
    )
    chosen = np.zeros(len(move_inputs), bool)
    chosen[rows] = True

    chances, owners = np.exp(log_chances), np.repeat(np.arange(len(games)), sizes)
    likely = chances >= _LIKELY_RATIO * np.maximum.reduceat(chances, firsts)[owners]
    evaluated = likely | chosen
    following = games[owners[evaluated]]
    sim.apply_moves(following, batch.packed_moves[evaluated])
    sim.skip_forced(following)
    move_values = np.zeros((len(move_inputs), 3), np.float32)
    move_values[evaluated] = _evaluate(model, following)
    chances *= likely
    expected = np.add.reduceat(chances[:, None] * move_values, firsts)
    expected /= np.add.reduceat(chances, firsts)[:, None]

    ended = batch.step(rows - firsts).done
    factors = _estimate_factors(2 ** games[:, sim.DOUBLINGS].astype(np.float32))
    abandoned = _is_decided(move_values[rows] / factors) & ~ended & ~_is_played_out(games)
    batch.replace_games(abandoned)
    kept = (log_chances > _MIN_LOG_CHANCE) | evaluated
    is_new = seen[:, sim.PLAYED, None] == 0
    return _Decisions(
        seen,
        states,
        np.bincount(owners[kept]),
        move_inputs[kept],
        log_chances[kept],
        chosen[kept],
        weighted_advantages=(
            chances * (expected_gain(move_values) - expected_gain(expected)[owners])
        )[kept],
        stakes=expected_stake(to_estimates(as_numpy(model.outlook(summary)), seen)),
        before=np.where(is_new, np.float32(0.5), before),
        expected=expected,
        after=move_values[rows],
        assumed=np.where(likely[rows, None], move_values[rows], expected),
        factors=factors,
        is_last=ended | abandoned,
    )


def _evaluate(model: Model, games: Ints) -> Floats:
    """Returns the critic's value estimate for each game."""
    outputs, unfinished = np.zeros((len(games), 3), np.float32), games[:, sim.WINNER] == sim.NOBODY
    # Padding to a few sizes lets the CPU's matrix kernels be reused.
    outputs[unfinished] = as_numpy(model.run_critic(games[unfinished], multiple=64))
    return to_estimates(outputs, games)


def _outcomes(steps: list[_Decisions], decay: float) -> Floats:
    """Returns each chosen move's λ-return: the critic's estimate, corrected by later decisions."""
    outcomes = [steps[-1].after]
    for step, later in zip(steps[-2::-1], steps[:0:-1], strict=True):
        onward = (later.expected + outcomes[-1] - later.assumed) * step.factors
        outcomes.append(step.after + decay * (onward - step.after) * ~step.is_last[:, None])
    return np.concatenate(outcomes[::-1], dtype=np.float32)


def _estimate_factors(factors: Floats) -> Floats:
    """Returns the factor for each column of an estimate when the stake rises by `factors`."""
    return np.where(np.arange(3) >= WON, factors[:, None], 1)


def _is_decided(estimates: Floats) -> NDArray[np.bool]:
    """Returns whether the winner is almost certain and the stake is unlikely to rise."""
    uncertainty = np.minimum(estimates[:, CHANCE], 1 - estimates[:, CHANCE])
    return (uncertainty < _DECIDED_CHANCE) & (expected_stake(estimates) < _DECIDED_STAKE)


def _is_played_out(games: Ints) -> NDArray[np.bool]:
    """Returns whether each game is played to its end even after it is decided.

    The answer depends on the cards that the landlord was dealt, so it is fixed for a whole game.
    """
    return (games[:, sim.HAND] + games[:, sim.PLAYED]) % _OUT_OF < _PLAYED_OUT


def _advantage_scales(advantages: Floats, weights: Floats, games: Ints) -> Floats:
    """Returns, for each decision, the root mean square of the advantages in its kind of game.

    Advantages are divided by this. Otherwise games with many bombs would dominate the gradient.
    """
    kinds = (games[:, [sim.WILD, sim.NO_SHUFFLE, sim.DOUBLINGS_LEFT]] > 0) @ [1, 2, 4]
    squares = np.bincount(kinds, weights * advantages**2)[kinds]
    scales: Floats = np.sqrt(squares / np.bincount(kinds, weights)[kinds] + 1e-12, dtype="f")
    return scales
