"""Updates the policy by PPO (proximal policy optimisation), and the critic by regression."""

import copy
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..learned.splits import belief_shape, hidden_hands, splits
from ..learned.value_estimates import CHANCE, WON
from ..sim import games as sim
from ..sim.compiler import Ints
from ..sim.hands import RANKS, rank_counts
from .batches import Batch, draw_batches
from .model import Model, best_device, fast_copy
from .optimiser import Optimiser
from .selfplay import Experience

_LEARNING_RATE = 5e-4
_ENTROPY_BONUS, _FINAL_ENTROPY_BONUS = 0.03, 0.01
_LOWEST_RATIO, _HIGHEST_RATIO = 0.8, 1.25
"""PPO's clipping range, for a move's new probability divided by its old probability."""
_BELIEF_WEIGHT, _OUTLOOK_WEIGHT = 0.5, 0.25
"""The weights in the total loss of the heads `Model.belief` and `Model.outlook`."""
_POLICY_SHARE, _CRITIC_SHARE = 3 / 8, 1 / 2
"""The share of a round's decisions that each network is trained on."""
_AVERAGE_OVER_ROUNDS = 30
_STAKE_WEIGHT, _MAX_STAKE_RATIO = 0.2, 16

_Losses = dict[str, Tensor]


class Learner:
    """Trains a model, and keeps three copies of it.

    `model` has the float32 weights. `fast` has a lower precision if the hardware supports it, and
    does the computing. `average` is a moving average of `model`, and is the copy that a run saves
    as its weights.
    """

    def __init__(self, model: Model) -> None:
        self.model = model.to(best_device())
        self.fast = fast_copy(model)
        self.average = copy.deepcopy(model)
        self._optimiser = Optimiser(list(model.parameters()), list(self.fast.parameters()))

    def state(self) -> dict[str, Any]:
        return {
            "model": self.model.state_dict(),
            "average": self.average.state_dict(),
            "optimiser": self._optimiser.state(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.model.load_state_dict(state["model"])
        self.fast.load_state_dict(state["model"])
        self.average.load_state_dict(state["average"])
        if state["optimiser"]:
            self._optimiser.restore(state["optimiser"])

    def learn(
        self,
        experiences: Sequence[Experience],
        updates: int,
        anneal: float,
        random: np.random.Generator,
        threads: Executor,
    ) -> dict[str, float]:
        """Makes `updates` gradient steps, and returns the mean of each loss.

        Each step takes one batch from every experience, and computes their gradients on separate
        threads. `anneal` scales the learning rate and the entropy bonus. It falls from 1 to 0
        during the last part of a run.
        """
        rate = _LEARNING_RATE * max(anneal, 0.03)
        bonus = _FINAL_ENTROPY_BONUS + anneal * (_ENTROPY_BONUS - _FINAL_ENTROPY_BONUS)

        def compute_gradients(
            experience: Experience, batches: tuple[Batch, Batch]
        ) -> tuple[Sequence[Tensor], _Losses]:
            terms = _policy_losses(self.fast, experience, batches[0])
            outputs = self.fast.run_critic(experience.games[batches[1].rows])
            terms["critic"] = _value_loss(self.fast, outputs, experience, batches[1])
            loss = (
                terms["policy"]
                - bonus * terms["entropy"]
                + _BELIEF_WEIGHT * terms["belief"]
                + _OUTLOOK_WEIGHT * terms["outlook"]
                + terms["critic"]
            )
            return self._optimiser.gradients(loss), terms

        means: defaultdict[str, float] = defaultdict(float)
        for batches in zip(
            *(_draw_update_batches(experience, updates, random) for experience in experiences),
            strict=True,
        ):
            gradients, terms = zip(
                *threads.map(compute_gradients, experiences, batches), strict=True
            )
            self._optimiser.step(gradients, rate, threads)
            for part in terms:
                for name, term in part.items():
                    means[name] += term.item() / (updates * len(experiences))
        with torch.no_grad():
            for mean, weight in zip(
                self.average.parameters(), self.model.parameters(), strict=True
            ):
                mean.lerp_(weight, 1 / _AVERAGE_OVER_ROUNDS)
        return dict(means)


def _draw_update_batches(
    experience: Experience, updates: int, random: np.random.Generator
) -> list[tuple[Batch, Batch]]:
    """Returns, for each update, a batch for the policy and a batch for the critic."""
    firsts, sizes = experience.starts[:-1], np.diff(experience.starts)
    totals = np.repeat(np.add.reduceat(experience.weighted_advantages, firsts), sizes)
    gradient_sizes = np.add.reduceat(
        np.abs(experience.weighted_advantages - np.exp(experience.log_chances) * totals), firsts
    )
    for_policy = draw_batches(gradient_sizes, experience.weights, _POLICY_SHARE, updates, random)
    for_critic = draw_batches(
        experience.value_errors, experience.weights, _CRITIC_SHARE, updates, random
    )
    return list(zip(for_policy, for_critic, strict=True))


def _policy_losses(model: Model, experience: Experience, batch: Batch) -> _Losses:
    """Returns the loss of each head on the policy's trunk, and the policy's entropy."""
    rows, weights = batch.rows, model.to_device(batch.weights)
    sizes = np.diff(experience.starts)[rows]
    starts = np.concatenate([[0], np.cumsum(sizes)])
    move_rows = np.repeat(experience.starts[rows] - starts[:-1], sizes) + np.arange(starts[-1])
    summary = model.state(model.tensor(experience.states[rows]))
    log_policy, owners = model.log_policy(
        summary, experience.move_inputs.take(move_rows, 0), starts
    )

    # The clamp keeps the ratio finite for a move whose old probability was almost 0.
    ratio = (log_policy - model.to_device(experience.log_chances[move_rows])).clamp(max=10).exp()
    advantage = model.to_device(experience.weighted_advantages[move_rows])
    gain = torch.min(ratio * advantage, ratio.clamp(_LOWEST_RATIO, _HIGHEST_RATIO) * advantage)
    return {
        "policy": -gain @ weights[owners],
        "entropy": -(log_policy.exp() * log_policy) @ weights[owners],
        "outlook": _value_loss(model, model.outlook(summary).float(), experience, batch),
        "belief": _belief_losses(model, summary, experience.games[rows]) @ weights,
    }


def _value_loss(model: Model, outputs: Tensor, experience: Experience, batch: Batch) -> Tensor:
    """Returns the loss of a value head's outputs against the returns."""
    returns = model.to_device(experience.returns[batch.rows])
    weights = model.to_device(batch.weights)
    chance = returns[:, CHANCE]
    losses = functional.binary_cross_entropy_with_logits(
        outputs[:, CHANCE], chance, reduction="none"
    )
    # This is a gamma regression: it fits the mean of each stake, and measures errors as ratios.
    logs, shares = outputs[:, WON:], torch.stack([chance, 1 - chance], dim=1)
    ratios = (returns[:, WON:] / logs.detach().exp()).clamp(max=_MAX_STAKE_RATIO)
    stakes = ((shares - ratios) * (logs - logs.detach())).sum(dim=1)
    staked = model.to_device(experience.games[batch.rows, sim.DOUBLINGS_LEFT] > 0)
    return (losses + _STAKE_WEIGHT * stakes * staked) @ weights


def _belief_losses(model: Model, summary: Tensor, games: Ints) -> Tensor:
    """Returns each decision's cross-entropy loss for predicting how each rank is split."""
    described, copies = belief_shape(model.players)
    held, table = rank_counts(hidden_hands(games, model.players)), splits(model.players)
    unseen = held.sum(axis=1)
    beliefs = model.belief(summary).float().view(-1, described, copies, RANKS).permute(0, 3, 1, 2)
    logits = beliefs.gather(3, model.to_device(table[:, :described].clip(0)[unseen])).sum(dim=2)
    logits = logits.masked_fill(model.to_device((table[:, -1] < 0)[unseen]), -1e4)
    true_logits = beliefs.gather(
        3, model.to_device(held[:, :described].transpose(0, 2, 1)[..., None])
    )
    losses: Tensor = logits.logsumexp(dim=2) - true_logits.sum(dim=(2, 3))
    return losses.mean(dim=1)
