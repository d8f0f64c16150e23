"""A network's residual blocks: by numpy for many rows, and by compiled code for a single one.

A single row's time goes on calls and on fetching weights. So it takes one call, which reads
16-bit weights. Both ways use the same rounded weights, so that batching changes no answer.
"""

from itertools import count, takewhile

import numpy as np

from landlord_clients.ai.learned.kernels import blocks_on_one_row, layer_norm
from landlord_clients.ai.sim.compiler import Floats, is_compiled


class _Layers:
    """One linear layer of each block."""

    def __init__(self, weights: Floats, biases: Floats) -> None:
        self.step = np.float32(np.abs(weights).max() / np.iinfo(np.int16).max or 1)
        self.steps = np.rint(weights / self.step).astype(np.int16)
        self.biases = biases
        self._weights = self.steps * self.step

    def apply(self, depth: int, inputs: Floats) -> Floats:
        sums: Floats = inputs @ self._weights[depth]
        sums += self.biases[depth]
        return sums


class Trunk:
    def __init__(self, arrays: dict[str, Floats], name: str) -> None:
        """Raises `KeyError` or `ValueError` unless the arrays under this name fit together."""
        names = (f"{name}.blocks.{depth}" for depth in count())
        blocks = list(takewhile(lambda block: f"{block}.norm.bias" in arrays, names))

        def stack(owners: list[str], part: str, *shape: int) -> Floats:
            # Compiled code trusts its input, and the reshape refuses any other size.
            return np.array(
                [arrays[f"{owner}.{part}"].T.reshape(shape) for owner in owners], order="C"
            )

        width = len(arrays[f"{name}.entry.weight"])
        inside = len(arrays[f"{name}.blocks.0.first.bias"])
        self._scales = stack([*blocks, name], "norm.weight", width)
        self._shifts = stack([*blocks, name], "norm.bias", width)
        self._first = _Layers(
            stack(blocks, "first.weight", width, inside), stack(blocks, "first.bias", inside)
        )
        self._second = _Layers(
            stack(blocks, "second.weight", inside, width), stack(blocks, "second.bias", width)
        )

    def summarise(self, stream: Floats) -> Floats:
        """What the blocks make of the entry layer's rows, which they overwrite."""
        first, second = self._first, self._second
        if len(stream) == 1 and is_compiled():
            return blocks_on_one_row(
                stream,
                self._scales,
                self._shifts,
                first.steps,
                first.step,
                first.biases,
                second.steps,
                second.step,
                second.biases,
            )
        normed = np.empty_like(stream)
        for depth in range(len(first.biases)):
            layer_norm(stream, self._scales[depth], self._shifts[depth], normed)
            hidden = first.apply(depth, normed)
            stream += second.apply(depth, np.maximum(hidden, 0, out=hidden))
        layer_norm(stream, self._scales[-1], self._shifts[-1], normed)
        return np.maximum(normed, 0, out=normed)
