"""PPO updates of the policy, and those of the critic beside them."""

import copy
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Executor
from itertools import repeat
from statistics import fmean
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..sim import games as sim
from ..sim.compiler import Ints
from ..sim.hands import rank_counts
from .batches import Batch, draw_batches
from .model import Model, fastest_dtype
from .optimiser import Optimiser
from .selfplay import Experience

_LEARNING_RATE = 1e-3
_ENTROPY_BONUS, _FINAL_ENTROPY_BONUS = 0.035, 0.01
_LOWEST_RATIO, _HIGHEST_RATIO = 0.8, 1.25
_BELIEF_WEIGHT, _OUTLOOK_WEIGHT = 0.5, 0.25
_POLICY_SHARE, _CRITIC_SHARE = 1 / 4, 3 / 8
_AVERAGE_OVER_ROUNDS = 30

_Lessons = list[tuple[Experience, Batch]]
_Terms = dict[str, Tensor]


class Learner:
    """Keeps float32 weights, a fast copy that does the sums, and a running average to ship."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.fast = copy.deepcopy(model).to(fastest_dtype())
        self.average = copy.deepcopy(model)
        self._policy, self._critic = map(Optimiser, model.halves(), self.fast.halves())

    def state(self) -> dict[str, Any]:
        return {
            "model": self.model.state_dict(),
            "average": self.average.state_dict(),
            "policy": self._policy.state(),
            "critic": self._critic.state(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.model.load_state_dict(state["model"])
        self.fast.load_state_dict(state["model"])
        self.average.load_state_dict(state["average"])
        self._policy.restore(state["policy"])
        self._critic.restore(state["critic"])

    def learn(
        self,
        experiences: Sequence[Experience],
        batches: int,
        heat: float,
        random: np.random.Generator,
        threads: Executor,
    ) -> dict[str, float]:
        """Learn from this many batches of each. `heat` falls from 1 to 0 as a run cools down."""
        for_policy: _Lessons = []
        for_critic: _Lessons = []
        for seen in experiences:
            surprises, doubts = np.abs(seen.advantages), -np.expm1(seen.log_chances)
            for lessons, gradients, share in (
                (for_policy, surprises * doubts, _POLICY_SHARE),
                (for_critic, surprises, _CRITIC_SHARE),
            ):
                lessons += [(seen, one) for one in draw_batches(gradients, share, batches, random)]
        rate = _LEARNING_RATE * max(heat, 0.03)
        bonus = _FINAL_ENTROPY_BONUS + heat * (_ENTROPY_BONUS - _FINAL_ENTROPY_BONUS)
        critic = threads.submit(self._teach_critic, for_critic, rate)
        losses = self._teach_policy(for_policy, rate, bonus, threads) | {"critic": critic.result()}
        with torch.no_grad():
            for mean, weight in zip(
                self.average.parameters(), self.model.parameters(), strict=True
            ):
                mean.lerp_(weight, 1 / _AVERAGE_OVER_ROUNDS)
        return losses

    def _teach_policy(
        self, lessons: _Lessons, rate: float, bonus: float, threads: Executor
    ) -> dict[str, float]:
        means: defaultdict[str, float] = defaultdict(float)

        def study(experience: Experience, batch: Batch) -> tuple[Sequence[Tensor], _Terms]:
            terms = _policy_terms(self.fast, experience, batch)
            loss = (
                terms["policy"]
                - bonus * terms["entropy"]
                + _BELIEF_WEIGHT * terms["belief"]
                + _OUTLOOK_WEIGHT * terms["outlook"]
            )
            return self._policy.gradients(loss), terms

        for experience, batch in lessons:
            # The critic finishes first, and its core then takes one of the halves.
            gradients, terms = zip(
                *threads.map(study, repeat(experience), batch.halves()), strict=True
            )
            self._policy.step(list(map(torch.add, *gradients)), rate)
            for half in terms:
                for name, term in half.items():
                    means[name] += term.item() / len(lessons)
        return dict(means)

    def _teach_critic(self, lessons: _Lessons, rate: float) -> float:
        losses = []
        for experience, batch in lessons:
            logits = self.fast.landlord_logit(experience.open_states[batch.rows])
            loss = _verdict_loss(logits, experience, batch)
            self._critic.step(self._critic.gradients(loss), rate)
            losses.append(loss.item())
        return fmean(losses)


def _policy_terms(model: Model, experience: Experience, batch: Batch) -> _Terms:
    rows, weights = batch.rows, torch.from_numpy(batch.weights)
    sizes = np.diff(experience.starts)[rows]
    starts = np.concatenate([[0], np.cumsum(sizes)])
    move_rows = np.repeat(experience.starts[rows] - starts[:-1], sizes) + np.arange(starts[-1])
    summary = model.state(model.tensor(experience.states[rows]))
    log_policy, owners = model.log_policy(summary, experience.choices.take(move_rows, 0), starts)

    log_chances = log_policy[torch.from_numpy(starts[:-1] + experience.chosen[rows])]
    ratio = (log_chances - torch.from_numpy(experience.log_chances[rows])).exp()
    advantage = torch.from_numpy(experience.advantages[rows])
    gain = torch.min(ratio * advantage, ratio.clamp(_LOWEST_RATIO, _HIGHEST_RATIO) * advantage)
    return {
        "policy": -gain @ weights,
        "entropy": -(log_policy.exp() * log_policy) @ weights[owners],
        "outlook": _verdict_loss(model.outlook(summary)[:, 0].float(), experience, batch),
        "belief": _belief_losses(model.belief(summary), experience.games[rows]) @ weights,
    }


def _verdict_loss(logits: Tensor, experience: Experience, batch: Batch) -> Tensor:
    returns = torch.from_numpy(experience.landlord_returns[batch.rows])
    weights = torch.from_numpy(batch.weights)
    return functional.binary_cross_entropy_with_logits(logits, returns, weights, reduction="sum")


def _belief_losses(logits: Tensor, games: Ints) -> Tensor:
    """By decision, the cross-entropy of how many cards of each rank the next seat holds."""
    every, role = np.arange(len(games)), games[:, sim.TURN]
    following = games[every, sim.HAND + (role + 1) % 3]
    unseen = rank_counts(following + games[every, sim.HAND + (role + 2) % 3])
    impossible = torch.from_numpy(np.arange(5)[:, None] > unseen[:, None, :])
    logits = logits.float().view(-1, 5, 15).masked_fill(impossible, -1e4)
    held = torch.from_numpy(rank_counts(following))
    return functional.cross_entropy(logits, held, reduction="none").mean(dim=1)
