"""Learning to bid and double in self-play, with the critic standing in for the card play."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from landlord.rules import Game, Phase, Rules, deal_cards

from ..learned.bidding import BIDDER_INPUTS, CHOICES, bidder_inputs
from ..learned.network import Network
from ..learned.worlds import play_on
from ..sim import games as sim
from ..sim.compiler import Bits, Floats, Ints
from ..sim.hands import JOKERS, rank_counts

_WIDTH, _BATCH, _LEARNING_RATE = 192, 512, 2e-3
_RULES_PER_ROUND = 8
_TEMPERATURE, _FINAL_TEMPERATURE, _EXPLORATION = 0.3, 0.05, 0.06
# The auction's course does not depend on the cards, so any one deal can walk through it.
_ANY_DEAL = deal_cards(b"")


class Bidder(nn.Module):
    """For each choice: the points to expect, in units of the stake so far, and the odds to win."""

    def __init__(self) -> None:
        super().__init__()
        self.entry = nn.Linear(BIDDER_INPUTS, _WIDTH)
        self.middle = nn.Linear(_WIDTH, _WIDTH)
        self.verdict = nn.Linear(_WIDTH, 2 * len(CHOICES))

    def forward(self, inputs: Bits) -> Tensor:
        hidden = self.middle(self.entry(torch.from_numpy(inputs).float()).relu()).relu()
        verdicts: Tensor = self.verdict(hidden)
        return verdicts.view(-1, 2, len(CHOICES))

    def arrays(self) -> dict[str, Floats]:
        return {f"bidder.{name}": value.numpy().copy() for name, value in self.state_dict().items()}


class _Prospects(NamedTuple):
    """By deal, and then by the seat that becomes the landlord."""

    deals: Ints
    chances: Floats
    stakes: Floats
    """What bombs and springs should multiply the stake by, in a loss and in a win."""

    def of(self, rows: Ints) -> "_Prospects":
        return _Prospects(self.deals[rows], self.chances[rows], self.stakes[rows])


_Lesson = tuple[Bits, Ints, Floats, Floats]
"""Inputs, the choices made, and the points and the chance to win that came of them."""


def train_bidder(network: Network, rounds: int, deals: int, seed: int) -> dict[str, Floats]:
    torch.manual_seed(seed)
    random, bidder = np.random.default_rng(seed), Bidder()
    optimiser = torch.optim.AdamW(bidder.parameters())
    stake_model = _fit_stakes(network, 2 * deals, random)
    for done in range(rounds):
        heat = 1 - done / rounds
        temperature = _FINAL_TEMPERATURE + heat * (_TEMPERATURE - _FINAL_TEMPERATURE)
        lessons: list[_Lesson] = []
        for _ in range(_RULES_PER_ROUND):
            prospects = _prospects(network, stake_model, deals // _RULES_PER_ROUND, random)
            game = Game.from_deal(_ANY_DEAL, _draw_rules(random))
            _bid(bidder, game, prospects, temperature, random, lessons)
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * heat
        inputs, made, points, chances = map(np.concatenate, zip(*lessons, strict=True))
        for rows in np.array_split(random.permutation(len(made)), len(made) // _BATCH + 1):
            said = bidder(inputs[rows])[torch.arange(len(rows)), :, torch.from_numpy(made[rows])]
            loss = functional.mse_loss(said[:, 0], torch.from_numpy(points[rows])) / 20
            loss += functional.binary_cross_entropy_with_logits(
                said[:, 1], torch.from_numpy(chances[rows])
            )
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(bidder.parameters(), 1.0)
            optimiser.step()
    return bidder.arrays()


def _draw_rules(random: np.random.Generator) -> Rules:
    return Rules(
        bidding="points" if random.random() < 0.35 else "call_and_rob",
        caller_may_rob_back=random.random() < 0.3,
        doubling=random.random() < 0.75,
        max_multiplier=1 << int(random.integers(6)) if random.random() < 0.2 else None,
    )


def _bid(
    bidder: Bidder,
    game: Game,
    prospects: _Prospects,
    temperature: float,
    random: np.random.Generator,
    lessons: list[_Lesson],
) -> Floats:
    """Play the auction out for many deals at once: each seat's points, and its chance to win."""
    if game.phase > Phase.DOUBLING:
        return _settle(game, prospects)
    seat, deals = game.to_act[0], prospects.deals
    view = game.view(seat)
    kitties = deals[:, 3] * (game.landlord is not None)
    inputs = bidder_inputs(view, deals[:, seat] + kitties * (seat == game.landlord), kitties)
    legal = np.array([CHOICES.index(choice) for choice in view.choices()])
    points = bidder(inputs).detach().numpy()[:, 0, legal]
    points[random.random(len(deals)) < _EXPLORATION] = 0
    made = legal[(points + temperature * random.gumbel(size=points.shape)).argmax(axis=1)]
    results = np.empty((len(deals), 2, 3), np.float32)
    for choice in np.unique(made):
        rows, after = np.flatnonzero(made == choice), game.apply(seat, CHOICES[choice])
        results[rows] = _bid(bidder, after, prospects.of(rows), temperature, random, lessons)
    lessons.append(
        (inputs, made, results[:, 0, seat] / np.float32(view.multiplier), results[:, 1, seat])
    )
    return results


def _settle(game: Game, prospects: _Prospects) -> Floats:
    results = np.zeros((len(prospects.deals), 2, 3), np.float32)
    if (landlord := game.landlord) is None:
        results[:, 1] = 0.5
        return results
    view, chance = game.view(None), prospects.chances[:, landlord]
    results[:, 1, landlord] = chance
    for peasant in (landlord + 1) % 3, (landlord + 2) % 3:
        stakes = prospects.stakes[:, landlord] * (view.multiplier << bool(view.doubles[peasant]))
        lost, won = np.minimum(stakes, game.rules.max_multiplier or np.inf).T
        results[:, 0, peasant] = (1 - chance) * lost - chance * won
        results[:, 0, landlord] -= results[:, 0, peasant]
        results[:, 1, peasant] = 1 - chance
    return results


def bid_openings(deals: Ints) -> Ints:
    games = sim.start_games(deals)
    games[:, sim.WAS_BID] = 1
    return games


def _stake_terms(games: Ints, chances: Floats) -> Floats:
    hands = games[:, sim.HAND : sim.HAND + 3]
    bombs = (rank_counts(hands) == 4).sum(axis=2) + (hands & JOKERS == JOKERS)
    held = np.ones(len(games)), bombs[:, 0], bombs[:, 1:].sum(axis=1), bombs.sum(axis=1) > 1
    return np.stack([term * chances**power for term in held for power in (0, 1)], axis=1)


def _fit_stakes(network: Network, count: int, random: np.random.Generator) -> Floats:
    """Play games out, and fit what bombs and springs multiply the stake by, lost and won."""
    games = bid_openings(sim.deal_cards(count, random))
    terms = _stake_terms(games, network.landlord_chances(games))
    play_on(network, games, 1)
    lead = games[:, sim.PLAYED].copy()
    for part in np.array_split(games, count // 1024 + 1):
        play_on(network, part, 3 * 54)
    won = games[:, sim.WINNER] == sim.LANDLORD_WON
    peasants_played = games[:, sim.PLAYED + 1] + games[:, sim.PLAYED + 2]
    spring = np.where(won, peasants_played == 0, games[:, sim.PLAYED] == lead)
    stakes = 2.0 ** (games[:, sim.BOMBS] + spring)
    return np.stack([np.linalg.lstsq(terms[rows], stakes[rows])[0] for rows in (~won, won)], axis=1)


def _prospects(
    network: Network, stake_model: Floats, count: int, random: np.random.Generator
) -> _Prospects:
    deals = sim.deal_cards(count, random)
    games = bid_openings(deals[:, [[0, 1, 2, 3], [1, 2, 0, 3], [2, 0, 1, 3]]].reshape(-1, 4))
    chances = network.landlord_chances(games)
    stakes = np.maximum(_stake_terms(games, chances) @ stake_model, 1)
    return _Prospects(deals, chances.reshape(count, 3), stakes.reshape(count, 3, 2))
