"""Draws training batches by importance sampling.

Most decisions have small gradients, because they are obvious or their game is already decided.
Drawing the other decisions more often gives nearly the full gradient for a fraction of the work.
"""

from typing import NamedTuple

import numpy as np

from ..sim.compiler import Floats, Ints

_MIN_CHANCE = 0.125


class Batch(NamedTuple):
    """A sample of decisions. A weighted sum over the sample estimates the mean of all decisions."""

    rows: Ints
    weights: Floats


def draw_batches(
    gradients: Floats, weights: Floats, share: float, batches: int, random: np.random.Generator
) -> list[Batch]:
    """Draws `share` of the decisions, and splits them into `batches` batches.

    A decision with a larger weighted gradient is more likely to be drawn.
    """
    gradients = gradients * weights
    scale = 1 / (gradients.mean(dtype=np.float64) + 1e-9)
    for _ in range(8):
        chances = np.clip(scale * gradients, _MIN_CHANCE, 1)
        scale *= (share / chances.mean()) ** 2
    # Systematic sampling gives every batch the same size, so that the CPU's kernels are reused.
    order, size = random.permutation(len(chances)), int(share * len(chances) / batches)
    spacing = chances.sum() / (size * batches)
    marks = (random.random() + np.arange(size * batches)) * spacing
    drawn = order[np.searchsorted(chances[order].cumsum()[:-1], marks)]
    weights = (weights * spacing * batches / len(chances) / chances).astype(np.float32)
    return [Batch(rows, weights[rows]) for rows in np.sort(drawn.reshape(batches, -1))]
