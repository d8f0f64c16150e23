"""The file that holds trained weights: half-precision arrays and a record of their training."""

import json
import zipfile
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from landlord.rules import LAYOUTS, STANDARD
from landlord_clients.ai.calibration import DEFAULT_LINE, KINDS_OF_DEAL, KINDS_OF_TURN

SHIPPED = {
    2: Path(__file__).with_name("weights-2.npz"),
    3: Path(__file__).with_name("weights.npz"),
    4: Path(__file__).with_name("weights-4.npz"),
}
"""The shipped weights, by the number of players."""
_VERSION = 3
# Format 1 had no variants and no stakes. For each array, this is how many outputs and inputs format
# 2 added.
_ADDED_IN_FORMAT_2 = {
    "state.entry.weight": (0, 48),
    "move.weight": (0, 16),
    "critic.entry.weight": (0, 64),
    "verdict.weight": (2, 0),
    "verdict.bias": (2,),
    "outlook.weight": (2, 0),
    "outlook.bias": (2,),
    "bidder.entry.weight": (0, 24),
}


def from_format_1(arrays: dict[str, NDArray[np.float32]]) -> dict[str, NDArray[np.float32]]:
    """Converts arrays of format 1 to format 2.

    The converted networks ignore the new inputs, and never make one of the new choices.
    """
    arrays = dict(arrays)
    for name in arrays.keys() & _ADDED_IN_FORMAT_2:
        arrays[name] = np.pad(arrays[name], [(0, more) for more in _ADDED_IN_FORMAT_2[name]])
    if "bidder.verdict.bias" in arrays:
        arrays["bidder.usual_stakes"] = np.ones(4, np.float32)
        # The new choices are `SUPER_DOUBLE`, `NO_SHOW` and `SHOW`. Each copies an old choice's
        # outputs. `SUPER_DOUBLE` and `SHOW` then lose a point, so that they are never the best.
        for part in "weight", "bias":
            old = arrays[f"bidder.verdict.{part}"]
            by_choice = old.reshape(2, 8, -1)[:, [*range(8), 7, 6, 6]]
            if part == "bias":
                by_choice[0, [8, 10]] -= 1
            arrays[f"bidder.verdict.{part}"] = by_choice.reshape(22, *old.shape[1:])
    return arrays


def from_format_2(arrays: dict[str, NDArray[np.float32]]) -> dict[str, NDArray[np.float32]]:
    """Converts arrays of format 2, in which every kind of deal has the same calibration."""
    lines = arrays.get("calibration", np.tile(DEFAULT_LINE, (KINDS_OF_TURN, 1)))
    return arrays | {"calibration": np.tile(lines, (KINDS_OF_DEAL, 1, 1))}


@dataclass(frozen=True)
class Effort:
    """How much training produced a set of weights, summed over all its runs."""

    seed: int
    rounds: int = 0
    games: int = 0
    core_hours: float = 0.0


@dataclass(frozen=True)
class Weights:
    """The networks' arrays by name, and how much training produced them."""

    arrays: dict[str, NDArray[np.float32]]
    effort: Effort
    players: int = STANDARD.players
    """The number of players in the game that the networks play."""

    def save(self, path: Path) -> None:
        """Writes the file atomically: after a failure, the old file is still there."""
        record = json.dumps({"version": _VERSION, "players": self.players, **asdict(self.effort)})
        halves = {name: array.astype(np.float16) for name, array in self.arrays.items()}
        draft = path.with_suffix(".part")
        with draft.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, record=np.array(record), **halves)
        draft.replace(path)

    @classmethod
    def load(cls, path: Path = SHIPPED[STANDARD.players]) -> "Weights":
        """Reads a weights file. Raises `ValueError`, naming the cause, if that is impossible."""
        try:
            with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
                record = json.loads(str(stored["record"]))
                arrays = {n: stored[n].astype(np.float32) for n in stored.files if n != "record"}
            version = record.pop("version")
            if version == 1:
                arrays = from_format_1(arrays)
            if version in (1, 2):
                return cls(from_format_2(arrays), Effort(**record))
            if version == _VERSION:
                players = LAYOUTS[record.pop("players")].players
                return cls(arrays, Effort(**record), players)
        except OSError as error:
            raise ValueError(f"cannot read {path}: {error.strerror or error}") from error
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise ValueError(f"{path} is not a weights file from `landlord train`") from error
        raise ValueError(f"{path} has format {version}, and this release reads up to {_VERSION}")
