"""A training run: rounds of self-play and learning, with checkpoints in one folder."""

import pickle
import time
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from landlord.rules import STANDARD

from ..calibration import DEFAULT_LINE, KINDS_OF_DEAL, KINDS_OF_TURN
from ..learned.network import Network
from ..weights import Effort, Weights, from_format_1, from_format_2
from . import matches, selfplay
from .bidder import Bidder, train_bidder
from .calibration_fit import fit_calibration
from .curve import CurvePoint, draw_curve
from .deals import fresh_games
from .learner import Learner
from .model import Model, as_numpy, fast_copy

_CHECKPOINT_VERSION = 3


@dataclass(frozen=True)
class TrainingPlan:
    """The length of a run and the sizes of its stages. If `rounds` is set, `hours` is ignored."""

    hours: float
    """The run's length in core-hours."""
    rounds: int | None = None
    cooldown: float = 0.5
    """The last share of the run, during which the learning rate falls."""
    cores: int = 1
    tables: int = 1024
    """How many games each core plays at once. One core plays twice this, to match two cores."""
    steps: int = 32
    """How many decisions each game makes in a round."""
    updates: int = 8
    """How many gradient steps a round makes."""
    checkpoint_seconds: float = 240
    test_deals: int = 2000
    """How many deals are played against the baseline at each checkpoint."""
    auction_rounds: int = 120
    auction_deals: int = 8192
    calibration_deals: int = 4000


@dataclass(frozen=True)
class RoundReport:
    """The losses of one round, and the evaluation if the round ended with a checkpoint."""

    losses: dict[str, float]
    checkpoint: CurvePoint | None


class TrainingRun:
    """A run in one folder. It resumes from the folder's checkpoint if there is one.

    Otherwise it begins with the weights `start`, or with random weights if `start` is `None`.
    `start` must be for the same number of players, or else for the classic game.
    """

    def __init__(
        self, folder: Path, seed: int, start: Weights | None, players: int = STANDARD.players
    ) -> None:
        torch.set_num_threads(1)
        torch.manual_seed(seed)
        model, self.players = Model(players), players
        # The bidder's arrays and the calibration, which are trained only after the card play.
        lines = np.tile(DEFAULT_LINE, (KINDS_OF_DEAL, KINDS_OF_TURN, 1))
        self._final_arrays = Bidder(players).arrays() | {"calibration": lines}
        if start and start.players == players:
            model.set_arrays(start.arrays)
            if missing := [name for name in self._final_arrays if name not in start.arrays]:
                raise ValueError(f"the weights have no {missing[0]}")
            self._final_arrays = {name: start.arrays[name] for name in self._final_arrays}
        elif start and start.players == STANDARD.players:
            model.set_arrays(model.adapt_arrays(start.arrays))
        elif start:
            raise ValueError(f"the weights are for {start.players} players, not {players}")
        self.effort = self._origin = replace(start.effort, seed=seed) if start else Effort(seed)
        self.curve: list[CurvePoint] = []
        self._folder = folder
        self._learner = Learner(model)
        self._games = np.empty((0, 0), np.int64)
        # Progress is measured against a frozen model: `start`, or else the first checkpoint.
        self._baseline = fast_copy(model) if start else None
        folder.mkdir(parents=True, exist_ok=True)
        self.resumed = (folder / "checkpoint.pt").exists()
        if self.resumed:
            self._restore(folder / "checkpoint.pt")

    def done(self, plan: TrainingPlan) -> float:
        """Returns the share of the plan that is complete, including the work before a resume."""
        if plan.rounds:
            return (self.effort.rounds - self._origin.rounds) / plan.rounds
        return (self.effort.core_hours - self._origin.core_hours) / plan.hours

    def train(self, plan: TrainingPlan) -> Iterator[RoundReport]:
        """Trains card play, and yields a report after each round. Call `save` or `finish` next."""
        saved = time.process_time()
        with ThreadPoolExecutor(plan.cores) as threads:
            while self.done(plan) < 1:
                losses, point = self._run_round(plan, threads), None
                if self.done(plan) >= 1 or time.process_time() - saved >= plan.checkpoint_seconds:
                    point = self._evaluate(plan.test_deals, losses["entropy"], threads)
                    self.save()
                    saved = time.process_time()
                yield RoundReport(losses, point)

    def finish(self, plan: TrainingPlan) -> None:
        """Trains a new bidder and calibration, which both depend on the card play. Then saves."""
        began = time.process_time()
        arrays, seed = self._learner.average.arrays(), self.effort.seed
        network = Network(arrays, self.players)
        bidder = train_bidder(network, plan.auction_rounds, plan.auction_deals, seed)
        lines = fit_calibration(
            Network(arrays | bidder, self.players), plan.calibration_deals, seed
        )
        self._final_arrays = bidder | {"calibration": lines}
        self._add_effort(began)
        self.save()

    def save(self) -> None:
        """Writes checkpoint.pt, weights.npz and curve.svg."""
        draft = self._folder / "checkpoint.part"
        checkpoint = {
            "version": _CHECKPOINT_VERSION,
            "players": self.players,
            "learner": self._learner.state(),
            "rival": self._baseline.state_dict() if self._baseline else None,
            "bidder": {name: torch.from_numpy(array) for name, array in self._final_arrays.items()},
            "games": torch.from_numpy(self._games),
            "origin": asdict(self._origin),
            "effort": asdict(self.effort),
            "curve": [asdict(point) for point in self.curve],
        }
        torch.save(checkpoint, draft)
        draft.replace(self._folder / "checkpoint.pt")
        arrays = self._learner.average.arrays() | self._final_arrays
        Weights(arrays, self.effort, self.players).save(self._folder / "weights.npz")
        if self.curve:
            (self._folder / "curve.svg").write_text(draw_curve(self.curve), encoding="utf-8")

    def _run_round(self, plan: TrainingPlan, threads: Executor) -> dict[str, float]:
        began = time.process_time()
        random = np.random.default_rng([self.effort.seed, self.effort.rounds])
        count = max(plan.cores, 2)
        if len(self._games) != count * plan.tables:
            self._games = fresh_games(count * plan.tables, random, self.players)
        parts = [
            threads.submit(selfplay.collect_experience, self._learner.fast, games, plan.steps, own)
            for games, own in zip(np.split(self._games, count), random.spawn(count), strict=True)
        ]
        experiences = [part.result() for part in parts]
        anneal = min(1.0, (1 - self.done(plan)) / plan.cooldown) if plan.cooldown else 1.0
        losses = self._learner.learn(experiences, plan.updates, anneal, random, threads)
        self._add_effort(began, rounds=1, games=sum(each.games_finished for each in experiences))
        return losses

    def _add_effort(self, began: float, rounds: int = 0, games: int = 0) -> None:
        so_far = self.effort
        hours = so_far.core_hours + (time.process_time() - began) / 3600
        self.effort = Effort(so_far.seed, so_far.rounds + rounds, so_far.games + games, hours)

    def _evaluate(self, deals: int, entropy: float, threads: Executor) -> CurvePoint:
        """Plays the averaged model against the baseline, and adds the result to the curve."""
        model = fast_copy(self._learner.average)
        self._baseline = self._baseline or model
        rate = matches.win_rate(model, self._baseline, deals, threads)
        self.curve.append(CurvePoint(self.effort.core_hours, self.effort.games, rate, entropy))
        return self.curve[-1]

    def _restore(self, path: Path) -> None:
        try:
            checkpoint = torch.load(path, "cpu", weights_only=True)
            if checkpoint["version"] == 1:
                _upgrade_from_1(checkpoint)
            if checkpoint["version"] in (1, 2):
                _upgrade_from_2(checkpoint)
            elif checkpoint["version"] != _CHECKPOINT_VERSION:
                raise ValueError(f"{path} has format {checkpoint['version']}, which is unknown")
            if (players := checkpoint["players"]) != self.players:
                raise ValueError(f"{path} is a run for {players} players, not {self.players}")
            self._learner.restore(checkpoint["learner"])
            self._baseline = None
            if checkpoint["rival"]:
                self._baseline = fast_copy(Model(self.players))
                self._baseline.load_state_dict(checkpoint["rival"])
            self._final_arrays = {
                name: array.numpy() for name, array in checkpoint["bidder"].items()
            }
            self._games = checkpoint["games"].numpy()
            self._origin = Effort(**checkpoint["origin"])
            self.effort = Effort(**checkpoint["effort"])
            self.curve = [CurvePoint(**point) for point in checkpoint["curve"]]
        except (RuntimeError, LookupError, EOFError, OSError, pickle.UnpicklingError) as error:
            raise ValueError(
                f"{path} is damaged; move it away and go on with --start {path.parent}/weights.npz"
            ) from error


def _upgrade_from_1(checkpoint: dict[str, Any]) -> None:
    """Converts a checkpoint of format 1 in place. That format had fewer inputs.

    The optimiser's state is dropped.
    """

    def widened(tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        arrays = from_format_1({name: as_numpy(tensor) for name, tensor in tensors.items()})
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

    models = {name: widened(checkpoint["learner"][name]) for name in ("model", "average")}
    checkpoint["learner"] = models | {"optimiser": None}
    checkpoint["rival"] = widened(checkpoint["rival"] or {})
    checkpoint["bidder"] = widened(checkpoint["bidder"])


def _upgrade_from_2(checkpoint: dict[str, Any]) -> None:
    """Converts a checkpoint of format 2 in place. That format had only the classic game.

    The games in progress are dropped, because they have fewer columns.
    """
    arrays = from_format_2({name: as_numpy(one) for name, one in checkpoint["bidder"].items()})
    checkpoint["bidder"] = {name: torch.from_numpy(array) for name, array in arrays.items()}
    checkpoint["players"], checkpoint["games"] = STANDARD.players, checkpoint["games"][:0]
