"""The optimiser: Muon for the hidden matrices, and Adam for the other weights."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any

import torch
from torch import Tensor

_MOMENTUM, _WEIGHT_DECAY = 0.9, 0.03


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Moves all singular values towards 1, by Muon's Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalise(matrix.T.contiguous()).T
    matrix = matrix / (torch.linalg.norm(matrix) + 1e-12)
    for _ in range(4):
        gram = matrix @ matrix.T
        blend = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, blend, matrix, beta=3.4445)
    return matrix


class Optimiser:
    """Updates float32 weights, using gradients that were computed on their fast copies.

    After each step, it writes the new weights into the copies.
    """

    def __init__(self, weights: list[Tensor], copies: list[Tensor]) -> None:
        self._weights, self._copies = weights, copies
        self._momenta = {
            index: torch.zeros_like(weight)
            for index, weight in enumerate(weights)
            if weight.ndim == 2 and min(weight.shape) > 3
        }
        others = [weight for index, weight in enumerate(weights) if index not in self._momenta]
        self._adam = torch.optim.Adam(others, betas=(0.9, 0.99))

    def state(self) -> dict[str, Any]:
        return {"momenta": self._momenta, "adam": self._adam.state_dict()}

    def restore(self, state: dict[str, Any]) -> None:
        for index, momentum in self._momenta.items():
            momentum.copy_(state["momenta"][index])
        self._adam.load_state_dict(state["adam"])

    def gradients(self, loss: Tensor) -> Sequence[Tensor]:
        return torch.autograd.grad(loss, self._copies)

    def step(self, gradients: Sequence[Sequence[Tensor]], rate: float, threads: Executor) -> None:
        """Makes one step along the mean of several lists of gradients."""
        list(
            threads.map(
                partial(self._update_weight, rate),
                range(len(self._weights)),
                zip(*gradients, strict=True),
            )
        )
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        with torch.no_grad():
            for fast, weight in zip(self._copies, self._weights, strict=True):
                fast.copy_(weight)

    @torch.no_grad()
    def _update_weight(self, rate: float, index: int, gradients: Sequence[Tensor]) -> None:
        """Updates one weight by Muon, or stores its gradient for Adam's step."""
        weight, grad = self._weights[index], torch.stack(list(gradients)).mean(dim=0)
        if index not in self._momenta:
            weight.grad = grad.float()
            return
        momentum = self._momenta[index].lerp_(grad.float(), 1 - _MOMENTUM)
        update = _orthogonalise(grad.lerp(momentum.to(grad.dtype), _MOMENTUM))
        # The factor in `alpha` makes the update as large as Adam's would be.
        weight.mul_(1 - rate * _WEIGHT_DECAY)
        weight.sub_(update, alpha=rate * 0.2 * max(weight.shape) ** 0.5)
