"""A training run: rounds of self-play and learning, with checkpoints in one folder."""

import copy
import pickle
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch

from ..learned.network import Network
from ..weights import Effort, Weights
from . import selfplay
from .auction import Bidder, train_bidder
from .curve import Point, draw_curve
from .learner import Learner
from .model import Model, fastest_dtype

_CHECKPOINT_VERSION = 1


@dataclass(frozen=True)
class Plan:
    """How long to train, and in what portions. The run ends at whichever limit comes first."""

    hours: float
    rounds: int | None = None
    cooldown: float = 0.15
    tables: int = 1024
    steps: int = 32
    batches: int = 8
    checkpoint_seconds: float = 240
    test_deals: int = 2000
    auction_rounds: int = 80
    auction_deals: int = 8192


@dataclass(frozen=True)
class Report:
    done: float
    effort: Effort
    losses: dict[str, float]
    checkpoint: Point | None


class Run:
    """Goes on from the folder's checkpoint, or else from `start`, or else from nothing."""

    def __init__(self, folder: Path, seed: int, start: Weights | None) -> None:
        torch.set_num_threads(1)
        torch.manual_seed(seed)
        model = Model()
        arrays = start.arrays if start else {}
        self._bidder = {name: arrays[name] for name in arrays if name.startswith("bidder.")}
        if start:
            model.set_arrays({name: arrays[name] for name in arrays if name not in self._bidder})
        else:
            self._bidder = Bidder().arrays()
        self.effort = replace(start.effort, seed=seed) if start else Effort(seed)
        self.curve: list[Point] = []
        self._folder = folder
        self._learner = Learner(model)
        self._games = np.empty((0, 0), np.int64)
        # Progress is judged against a frozen rival: the start, or else the first checkpoint.
        self._rival = copy.deepcopy(self._learner.fast) if start else None
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / "checkpoint.pt").exists():
            self._restore(folder / "checkpoint.pt")

    def train(self, plan: Plan) -> Iterator[Report]:
        """Train, reporting after each round. Call `save` if you stop before the end."""
        began = saved = time.process_time()
        before = self.effort
        done = 0.0
        while done < 1:
            random = np.random.default_rng([self.effort.seed, self.effort.rounds])
            if len(self._games) != plan.tables:
                self._games = selfplay.fresh_games(plan.tables, random)
            experience = selfplay.gather(self._learner.fast, self._games, plan.steps, random)
            heat = min(1.0, (1 - done) / plan.cooldown) if plan.cooldown else 1.0
            losses = self._learner.learn(experience, plan.batches, heat, random)
            now = time.process_time()
            self.effort = Effort(
                self.effort.seed,
                self.effort.rounds + 1,
                self.effort.games + experience.games_finished,
                before.core_hours + (now - began) / 3600,
            )
            if plan.rounds:
                done = (self.effort.rounds - before.rounds) / plan.rounds
            else:
                done = (now - began) / 3600 / plan.hours
            point = None
            if done >= 1:
                self._learn_to_bid(plan)
            if done >= 1 or now - saved >= plan.checkpoint_seconds:
                point = self._test(plan.test_deals, losses["entropy"])
                self.save()
                saved = now
            yield Report(min(done, 1.0), self.effort, losses, point)

    def save(self) -> None:
        """Write checkpoint.pt, weights.npz and curve.svg."""
        draft = self._folder / "checkpoint.part"
        checkpoint = {
            "version": _CHECKPOINT_VERSION,
            "learner": self._learner.state(),
            "rival": self._rival.state_dict() if self._rival else None,
            "bidder": {name: torch.from_numpy(array) for name, array in self._bidder.items()},
            "games": torch.from_numpy(self._games),
            "effort": asdict(self.effort),
            "curve": [asdict(point) for point in self.curve],
        }
        torch.save(checkpoint, draft)
        draft.replace(self._folder / "checkpoint.pt")
        arrays = self._learner.average.arrays() | self._bidder
        Weights(arrays, self.effort).save(self._folder / "weights.npz")
        if self.curve:
            (self._folder / "curve.svg").write_text(draw_curve(self.curve), encoding="utf-8")

    def _learn_to_bid(self, plan: Plan) -> None:
        """What a bid is worth depends on the card play, so bidding is learned afresh after it."""
        began = time.process_time()
        network = Network(self._learner.average.arrays())
        self._bidder = train_bidder(
            network, plan.auction_rounds, plan.auction_deals, self.effort.seed
        )
        hours = self.effort.core_hours + (time.process_time() - began) / 3600
        self.effort = replace(self.effort, core_hours=hours)

    def _test(self, deals: int, entropy: float) -> Point:
        model = copy.deepcopy(self._learner.average).to(fastest_dtype())
        self._rival = self._rival or model
        rate = selfplay.win_rate(model, self._rival, deals)
        self.curve.append(Point(self.effort.core_hours, self.effort.games, rate, entropy))
        return self.curve[-1]

    def _restore(self, path: Path) -> None:
        try:
            checkpoint = torch.load(path, weights_only=True)
            if checkpoint["version"] != _CHECKPOINT_VERSION:
                raise ValueError(f"{path} has format {checkpoint['version']}, which is unknown")
            self._learner.restore(checkpoint["learner"])
        except (RuntimeError, KeyError, EOFError, OSError, pickle.UnpicklingError) as error:
            raise ValueError(
                f"{path} is damaged; move it away and go on with --start {path.parent}/weights.npz"
            ) from error
        self._rival = None
        if checkpoint["rival"]:
            self._rival = Model().to(fastest_dtype())
            self._rival.load_state_dict(checkpoint["rival"])
        self._bidder |= {
            name: array.numpy() for name, array in checkpoint.get("bidder", {}).items()
        }
        self._games = checkpoint["games"].numpy()
        self.effort = Effort(**checkpoint["effort"])
        self.curve = [Point(**point) for point in checkpoint["curve"]]
