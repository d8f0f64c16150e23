"""PPO updates, with Muon for the hidden matrices and Adam for the rest."""

import copy
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..sim import games as sim
from ..sim.compiler import Ints
from ..sim.hands import rank_counts
from .model import Model, fastest_dtype
from .selfplay import Experience

_LEARNING_RATE, _MOMENTUM, _WEIGHT_DECAY = 1e-3, 0.9, 0.03
_ENTROPY_BONUS, _FINAL_ENTROPY_BONUS = 0.035, 0.01
_LOWEST_RATIO, _HIGHEST_RATIO = 0.8, 1.25
_BELIEF_WEIGHT, _OUTLOOK_WEIGHT = 0.5, 0.5
_AVERAGE_OVER_ROUNDS = 30


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Push all singular values towards 1, by Muon's Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalise(matrix.T.contiguous()).T
    matrix = matrix / (torch.linalg.norm(matrix) + 1e-12)
    for _ in range(4):
        gram = matrix @ matrix.T
        blend = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, blend, matrix, beta=3.4445)
    return matrix


class Learner:
    """Keeps float32 weights, a fast copy that does the sums, and a running average to ship."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.fast = copy.deepcopy(model).to(fastest_dtype())
        self.average = copy.deepcopy(model)
        self._momenta = {
            name: torch.zeros_like(weight)
            for name, weight in model.named_parameters()
            if weight.ndim == 2 and min(weight.shape) > 1
        }
        others = [w for name, w in model.named_parameters() if name not in self._momenta]
        self._adam = torch.optim.Adam(others, betas=(0.9, 0.99))

    def state(self) -> dict[str, Any]:
        return {
            "model": self.model.state_dict(),
            "average": self.average.state_dict(),
            "momenta": self._momenta,
            "adam": self._adam.state_dict(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.model.load_state_dict(state["model"])
        self.fast.load_state_dict(state["model"])
        self.average.load_state_dict(state["average"])
        self._momenta = state["momenta"]
        self._adam.load_state_dict(state["adam"])

    def learn(
        self, experience: Experience, batches: int, heat: float, random: np.random.Generator
    ) -> dict[str, float]:
        """One pass over the experience. `heat` falls from 1 to 0 as a run cools down."""
        bonus = _FINAL_ENTROPY_BONUS + heat * (_ENTROPY_BONUS - _FINAL_ENTROPY_BONUS)
        totals: dict[str, float] = {}
        for rows in np.array_split(random.permutation(len(experience.states)), batches):
            terms = self._loss_terms(experience, np.sort(rows))
            loss = (
                terms["policy"]
                - bonus * terms["entropy"]
                + terms["critic"]
                + _BELIEF_WEIGHT * terms["belief"]
                + _OUTLOOK_WEIGHT * terms["outlook"]
            )
            self._step(loss, _LEARNING_RATE * max(heat, 0.03))
            for name, term in terms.items():
                totals[name] = totals.get(name, 0.0) + term.item() / batches
        with torch.no_grad():
            for mean, weight in zip(
                self.average.parameters(), self.model.parameters(), strict=True
            ):
                mean.lerp_(weight, 1 / _AVERAGE_OVER_ROUNDS)
        return totals

    def _loss_terms(self, experience: Experience, rows: Ints) -> dict[str, Tensor]:
        model = self.fast
        sizes = np.diff(experience.starts)[rows]
        starts = np.concatenate([[0], np.cumsum(sizes)])
        move_rows = np.repeat(experience.starts[rows] - starts[:-1], sizes) + np.arange(starts[-1])
        summary = model.state(model.tensor(experience.states[rows]))
        log_policy, _ = model.log_policy(summary, experience.choices.take(move_rows, 0), starts)

        log_chances = log_policy[torch.from_numpy(starts[:-1] + experience.chosen[rows])]
        ratio = (log_chances - torch.from_numpy(experience.log_chances[rows])).exp()
        advantage = torch.from_numpy(experience.advantages[rows])
        gain = torch.min(ratio * advantage, ratio.clamp(_LOWEST_RATIO, _HIGHEST_RATIO) * advantage)
        returns = torch.from_numpy(experience.landlord_returns[rows])
        return {
            "policy": -gain.mean(),
            "entropy": -(log_policy.exp() * log_policy).sum() / len(rows),
            "critic": functional.binary_cross_entropy_with_logits(
                model.landlord_logit(experience.open_states[rows]), returns
            ),
            "outlook": functional.binary_cross_entropy_with_logits(
                model.outlook(summary)[:, 0].float(), returns
            ),
            "belief": _belief_loss(model.belief(summary), experience.games[rows]),
            "clipped": ((ratio < _LOWEST_RATIO) | (ratio > _HIGHEST_RATIO)).float().mean(),
        }

    def _step(self, loss: Tensor, rate: float) -> None:
        gradients = torch.autograd.grad(loss, list(self.fast.parameters()))
        with torch.no_grad():
            for (name, weight), grad in zip(self.model.named_parameters(), gradients, strict=True):
                if name not in self._momenta:
                    weight.grad = grad.float()
                    continue
                momentum = self._momenta[name].lerp_(grad.float(), 1 - _MOMENTUM)
                update = _orthogonalise(grad.lerp(momentum.to(grad.dtype), _MOMENTUM))
                # The factor gives the update the size that Adam's would have.
                weight.mul_(1 - rate * _WEIGHT_DECAY)
                weight.sub_(update, alpha=rate * 0.2 * max(weight.shape) ** 0.5)
            self._adam.param_groups[0]["lr"] = rate
            self._adam.step()
            for fast, weight in zip(self.fast.parameters(), self.model.parameters(), strict=True):
                fast.copy_(weight)


def _belief_loss(logits: Tensor, games: Ints) -> Tensor:
    """Cross-entropy of how many cards of each rank the next seat holds."""
    every, role = np.arange(len(games)), games[:, sim.TURN]
    following = games[every, sim.HAND + (role + 1) % 3]
    unseen = rank_counts(following + games[every, sim.HAND + (role + 2) % 3])
    impossible = torch.from_numpy(np.arange(5)[:, None] > unseen[:, None, :])
    logits = logits.float().view(-1, 5, 15).masked_fill(impossible, -1e4)
    return functional.cross_entropy(logits, torch.from_numpy(rank_counts(following)))
