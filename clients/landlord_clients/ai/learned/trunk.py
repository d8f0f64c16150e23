"""A network's residual blocks. numpy runs them for many rows, and compiled code for one row.

For a single row, most time is spent on function calls and on reading weights from memory. So a
single row takes one compiled call, which reads 16-bit weights. Both paths use the same rounded
weights, so that batching changes no answer.
"""

from itertools import count, takewhile

import numpy as np

from landlord_clients.ai.learned.kernels import blocks_on_one_row, layer_norm
from landlord_clients.ai.sim.compiler import Floats, is_compiled


class _Layers:
    """The first linear layer of every block, or the second layer of every block.

    The weights are quantised: each is a 16-bit integer in `steps`, multiplied by the scale `step`.
    """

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
    """The residual blocks of the policy or of the critic."""

    def __init__(self, arrays: dict[str, Floats], name: str) -> None:
        """Raises `KeyError` or `ValueError` unless the arrays under this name fit together."""
        names = (f"{name}.blocks.{depth}" for depth in count())
        blocks = list(takewhile(lambda block: f"{block}.norm.bias" in arrays, names))

        def stack(owners: list[str], part: str, *shape: int) -> Floats:
            # Compiled code checks no sizes, so the reshape must refuse an array of any other size.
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
        """Returns a summary for each row of the entry layer's output. Overwrites `stream`."""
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
