"""Compiled versions of the network operations that would be slow in numpy alone."""

import numpy as np
from numpy.typing import NDArray

from landlord_clients.ai.sim.compiler import Bits, Floats, Ints, compiled


def _numpy_add_rows(inputs: Bits, weights: Floats, sums: Floats) -> None:
    sums += inputs @ weights


@compiled("void(u1[:, ::1], f4[:, ::1], f4[:, ::1])", fastmath=True, fallback=_numpy_add_rows)
def add_rows(inputs: Bits, weights: Floats, sums: Floats) -> None:
    """Computes `sums += inputs @ weights`. Each input is 0 or 1, and most are 0."""
    ones = np.empty(inputs.shape[1] + 1, np.int64)
    for row in range(len(inputs)):
        count = 0
        for column in range(inputs.shape[1]):
            ones[count] = column
            count += inputs[row, column]
        total = sums[row]
        for at in range(0, count - 3, 4):
            a, b = weights[ones[at]], weights[ones[at + 1]]
            c, d = weights[ones[at + 2]], weights[ones[at + 3]]
            for unit in range(len(total)):
                total[unit] += a[unit] + b[unit] + c[unit] + d[unit]
        for at in range(count - count % 4, count):
            a = weights[ones[at]]
            for unit in range(len(total)):
                total[unit] += a[unit]


def _numpy_layer_norm(rows: Floats, scale: Floats, shift: Floats, normed: Floats) -> None:
    centred = rows - rows.mean(axis=1, keepdims=True)
    normed[:] = centred / np.sqrt(rows.var(axis=1, keepdims=True) + 1e-5) * scale + shift


@compiled(
    "void(f4[:, ::1], f4[::1], f4[::1], f4[:, ::1])", fastmath=True, fallback=_numpy_layer_norm
)
def layer_norm(rows: Floats, scale: Floats, shift: Floats, normed: Floats) -> None:
    width = rows.shape[1]
    for row in range(len(rows)):
        mean = variance = np.float32(0)
        for unit in range(width):
            mean += rows[row, unit]
        mean /= np.float32(width)
        for unit in range(width):
            variance += (rows[row, unit] - mean) * (rows[row, unit] - mean)
        factor = np.float32((variance / width + 1e-5) ** -0.5)
        for unit in range(width):
            normed[row, unit] = (rows[row, unit] - mean) * factor * scale[unit] + shift[unit]


@compiled("void(f4[::1])", fastmath=True)
def _relu(row: Floats) -> None:
    for unit in range(len(row)):
        row[unit] = max(row[unit], np.float32(0))


@compiled("void(f4[::1], i2[:, ::1], f4, f4[::1], f4[::1])", fastmath=True)
def _add_layer(
    inputs: Floats, steps: NDArray[np.int16], step: np.float32, bias: Floats, total: Floats
) -> None:
    """Computes `total += inputs @ (steps * step) + bias`, and skips the weights of zero inputs."""
    for unit in range(len(total)):
        total[unit] += bias[unit]
    for at in range(len(inputs)):
        if inputs[at]:
            factor, weights = inputs[at] * step, steps[at]
            for unit in range(len(total)):
                total[unit] += factor * np.float32(weights[unit])


_LAYERS = "i2[:, :, ::1], f4, f4[:, ::1]"


@compiled(f"f4[:, ::1](f4[:, ::1], f4[:, ::1], f4[:, ::1], {_LAYERS}, {_LAYERS})", fastmath=True)
def blocks_on_one_row(
    stream: Floats,
    scales: Floats,
    shifts: Floats,
    first_steps: NDArray[np.int16],
    first_step: np.float32,
    first_biases: Floats,
    second_steps: NDArray[np.int16],
    second_step: np.float32,
    second_biases: Floats,
) -> Floats:
    """Computes `Trunk.summarise` for a single row."""
    normed, hidden = np.empty_like(stream), np.empty_like(first_biases[0])
    for depth in range(len(first_steps)):
        layer_norm(stream, scales[depth], shifts[depth], normed)
        hidden.fill(0)
        _add_layer(normed[0], first_steps[depth], first_step, first_biases[depth], hidden)
        _relu(hidden)
        _add_layer(hidden, second_steps[depth], second_step, second_biases[depth], stream[0])
    layer_norm(stream, scales[-1], shifts[-1], normed)
    _relu(normed[0])
    return normed


def _numpy_gate_moves(moves: Floats, gates: Floats, shifts: Floats, starts: Ints) -> None:
    owners = np.repeat(np.arange(len(gates)), np.diff(starts))
    np.maximum(moves * gates[owners] + shifts[owners], 0, out=moves)


@compiled(
    "void(f4[:, ::1], f4[:, ::1], f4[:, ::1], i8[::1])", fastmath=True, fallback=_numpy_gate_moves
)
def gate_moves(moves: Floats, gates: Floats, shifts: Floats, starts: Ints) -> None:
    """Computes `relu(move * gate + shift)` in place, with the gate and shift of the move's game."""
    for decision in range(len(gates)):
        gate, shift = gates[decision], shifts[decision]
        for row in range(starts[decision], starts[decision + 1]):
            move = moves[row]
            for unit in range(len(move)):
                move[unit] = max(move[unit] * gate[unit] + shift[unit], np.float32(0))
