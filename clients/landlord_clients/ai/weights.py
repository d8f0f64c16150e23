"""The file that holds trained weights: half-precision arrays and a record of their training."""

import json
import zipfile
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from landlord_clients.ai.learned.calibration import KINDS_OF_TURN, USUAL_LINE

SHIPPED = Path(__file__).with_name("weights.npz")
_VERSION = 1


@dataclass(frozen=True)
class Effort:
    """All the training behind a set of weights, over every run that led to them."""

    seed: int
    rounds: int = 0
    games: int = 0
    core_hours: float = 0.0


@dataclass(frozen=True)
class Weights:
    arrays: dict[str, NDArray[np.float32]]
    effort: Effort

    def save(self, path: Path) -> None:
        """Write the file whole, or leave the old one."""
        record = json.dumps({"version": _VERSION, **asdict(self.effort)})
        halves = {name: array.astype(np.float16) for name, array in self.arrays.items()}
        draft = path.with_suffix(".part")
        with draft.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, record=np.array(record), **halves)
        draft.replace(path)

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Weights":
        """Read a weights file; raises ValueError, naming the cause, if it is not one."""
        try:
            with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
                record = json.loads(str(stored["record"]))
                arrays = {n: stored[n].astype(np.float32) for n in stored.files if n != "record"}
            version = record.pop("version")
            if version == _VERSION:
                arrays.setdefault("calibration", np.tile(USUAL_LINE, (KINDS_OF_TURN, 1)))
                return cls(arrays, Effort(**record))
        except OSError as error:
            raise ValueError(f"cannot read {path}: {error.strerror or error}") from error
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise ValueError(f"{path} is not a weights file from `landlord train`") from error
        raise ValueError(f"{path} has format {version}, and this release reads format {_VERSION}")
