"""The policy and the critic in torch. `learned.network` runs the same layers without torch."""

import copy
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from ..learned.splits import belief_shape
from ..sim.compiler import Bits, Floats, Ints
from ..sim.features import WIDTHS, critic_inputs
from ..sim.hands import RANKS

TRUNK_WIDTH, BLOCKS, BLOCK_WIDTH, MOVE_WIDTH, JUDGE_WIDTH = 256, 4, 384, 128, 64


def fast_copy(model: "Model") -> "Model":
    """Returns a copy of the model for fast computing.

    The copy is in bfloat16 only if the hardware supports that type, because emulating it is slow.
    """
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    return copy.deepcopy(model).to(best_device(), torch.bfloat16 if native else torch.float32)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def as_numpy(tensor: Tensor) -> Floats:
    return tensor.detach().float().cpu().numpy()


class Block(nn.Module):
    """A residual block."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(TRUNK_WIDTH)
        self.first = nn.Linear(TRUNK_WIDTH, BLOCK_WIDTH)
        self.second = nn.Linear(BLOCK_WIDTH, TRUNK_WIDTH)
        # With zeros here, a new block or a new unit in a block has no effect until it is trained.
        nn.init.zeros_(self.second.weight)
        nn.init.zeros_(self.second.bias)

    def forward(self, stream: Tensor) -> Tensor:
        change: Tensor = self.second(self.first(self.norm(stream)).relu_())
        return stream + change


class TrunkModule(nn.Module):
    """An entry layer and the residual blocks, which turn a row of inputs into a summary."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.entry = nn.Linear(inputs, TRUNK_WIDTH)
        self.blocks = nn.Sequential(*(Block() for _ in range(BLOCKS)))
        self.norm = nn.LayerNorm(TRUNK_WIDTH)

    def forward(self, inputs: Tensor) -> Tensor:
        return functional.relu(self.norm(self.blocks(self.entry(inputs))))


class Model(nn.Module):
    """The policy with its belief head, and the critic.

    `state` and `critic` are the two trunks. A move's score comes from `move`, which embeds the
    move, then `gate` and `shift`, which mix in the state, and then `judge` and `score`.

    There are two value heads: `outlook` uses one seat's view, and `verdict` uses every hand.
    Each has three outputs. The first is the log-odds that the landlord wins. The others are the
    logs of the factors by which the stake will still rise, after a win and after a loss.

    Do not rename these attributes: weights files and checkpoints store the layers by name.
    """

    def __init__(self, players: int) -> None:
        super().__init__()
        self.players, widths, (described, copies) = players, WIDTHS[players], belief_shape(players)
        self.state = TrunkModule(widths.state)
        self.gate = nn.Linear(TRUNK_WIDTH, MOVE_WIDTH)
        self.shift = nn.Linear(TRUNK_WIDTH, MOVE_WIDTH)
        self.move = nn.Linear(widths.move, MOVE_WIDTH, bias=False)
        self.judge = nn.Linear(MOVE_WIDTH, JUDGE_WIDTH)
        self.score = nn.Linear(JUDGE_WIDTH, 1, bias=False)
        self.belief = nn.Linear(TRUNK_WIDTH, described * copies * RANKS)
        self.outlook = nn.Linear(TRUNK_WIDTH, 3)
        self.critic = TrunkModule(widths.critic)
        self.verdict = nn.Linear(TRUNK_WIDTH, 3)
        nn.init.ones_(self.gate.bias)
        # The beliefs start as the odds of a random deal.
        with torch.no_grad():
            self.belief.weight.zero_()
            self.belief.bias.view(-1, copies, RANKS)[:] = -torch.arange(1, copies + 1).lgamma()[
                :, None
            ]

    def to_device(self, array: NDArray[Any]) -> Tensor:
        """Returns the array as a tensor on this model's device."""
        return torch.from_numpy(array).to(self.move.weight.device)

    def tensor(self, rows: Bits) -> Tensor:
        """Returns rows of inputs as a tensor with this model's device and float type."""
        return self.to_device(rows).to(self.move.weight.dtype)

    def log_policy(self, summary: Tensor, move_inputs: Bits, starts: Ints) -> tuple[Tensor, Tensor]:
        """Returns each move's log-probability, and the index of the decision that it belongs to."""
        owners = self.to_device(np.repeat(np.arange(len(starts) - 1), np.diff(starts)))
        # Padding to a few sizes lets the CPU's matrix kernels be reused.
        padding = -len(move_inputs) % 1024
        padded = functional.pad(owners, (0, padding))
        hidden = torch.addcmul(
            self.shift(summary).index_select(0, padded),
            self.gate(summary).index_select(0, padded),
            self.move(self.tensor(np.pad(move_inputs, ((0, padding), (0, 0))))),
        )
        scores = self.score(self.judge(hidden.relu_()).relu_())[: len(owners), 0].float()
        highest = np.maximum.reduceat(as_numpy(scores), starts[:-1])
        scores = scores - self.to_device(highest)[owners]
        totals = scores.new_zeros(len(highest)).index_add(0, owners, scores.exp())
        return scores - totals.log().index_select(0, owners), owners

    def run_critic(self, games: Ints, multiple: int = 1) -> Tensor:
        """Returns the critic's outputs. The batch is padded to a `multiple` of rows as it runs."""
        rows = np.pad(critic_inputs(games, self.players), ((0, -len(games) % multiple), (0, 0)))
        outputs: Tensor = self.verdict(self.critic(self.tensor(rows)))
        return outputs[: len(games)].float()

    def arrays(self) -> dict[str, Floats]:
        return {name: as_numpy(value).copy() for name, value in self.state_dict().items()}

    def set_arrays(self, arrays: dict[str, Floats]) -> None:
        """Loads weights into a new model. The weights may have fewer or narrower blocks.

        Raises `ValueError` if their shapes differ from the model's in any other way.
        """
        try:
            for name, weight in self.state_dict().items():
                if ".blocks." not in name:
                    weight.copy_(torch.tensor(arrays[name]).view_as(weight))
                elif name in arrays:
                    weight[tuple(map(slice, arrays[name].shape))] = torch.tensor(arrays[name])
        except (KeyError, RuntimeError) as error:
            raise ValueError("the weights are of a network of another shape") from error

    def adapt_arrays(self, arrays: dict[str, Floats]) -> dict[str, Floats]:
        """Returns the classic game's weights, reshaped for this model's layout.

        The inputs that the layout adds get weights of 0. If its beliefs have another shape, they
        start afresh.
        """
        own, adapted = self.arrays(), dict(arrays)
        for name in own.keys() & arrays.keys():
            if name in ("state.entry.weight", "move.weight", "critic.entry.weight"):
                added = max(own[name].shape[1] - arrays[name].shape[1], 0)
                adapted[name] = np.pad(arrays[name], ((0, 0), (0, added)))
            elif name.startswith("belief.") and own[name].shape != arrays[name].shape:
                adapted[name] = own[name]
        return adapted
