"""Trains the bidding network by self-play.

No cards are played. After each auction, the critic estimates the result instead.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from landlord.rules import STANDARD, Game, Phase, Rules

from ..calibration import calibrated
from ..learned.bidding import BIDDER_INPUTS, CHOICES, bidder_inputs, kind_of_deal, point_unit
from ..learned.determinization import roll_out
from ..learned.network import Network
from ..learned.value_estimates import CHANCE, expected_stake, payment, stake_factors
from ..sim import games as sim
from ..sim.compiler import Bits, Floats, Ints
from .deals import clumped_deals, wild_ranks

_WIDTH, _BATCH_SIZE, _LEARNING_RATE = 192, 512, 2e-3
_RULES_PER_ROUND, _VARIANT_SHARE = 16, 0.2
"""How many random sets of rules each round uses, and the chance that each variant is on."""
_TEMPERATURE, _FINAL_TEMPERATURE = 0.3, 0.05
"""The softmax temperature for sampling a choice, at the start and at the end of training."""
_EXPLORATION = 0.06
"""The share of the choices that are made uniformly at random."""


class Bidder(nn.Module):
    """A network that predicts each choice's expected points and its log-odds of winning.

    The points are in units of `point_unit`.
    """

    usual_stakes: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("usual_stakes", torch.ones(4))
        self.entry = nn.Linear(BIDDER_INPUTS, _WIDTH)
        self.middle = nn.Linear(_WIDTH, _WIDTH)
        self.verdict = nn.Linear(_WIDTH, 2 * len(CHOICES))

    def forward(self, inputs: Bits) -> Tensor:
        hidden = self.middle(self.entry(torch.from_numpy(inputs).float()).relu()).relu()
        outputs: Tensor = self.verdict(hidden)
        return outputs.view(-1, 2, len(CHOICES))

    def arrays(self) -> dict[str, Floats]:
        return {f"bidder.{name}": value.numpy().copy() for name, value in self.state_dict().items()}


class _Deals(NamedTuple):
    cards: Ints
    wilds: Ints
    estimates: Floats
    """The value estimates, indexed by deal and then by the seat that becomes the landlord."""

    def select(self, rows: Ints) -> "_Deals":
        return _Deals(self.cards[rows], self.wilds[rows], self.estimates[rows])


_Examples = tuple[Bits, Ints, Floats, Floats]
"""Training examples: inputs, the choices made, and the resulting points and chance to win."""


def train_bidder(network: Network, rounds: int, deals: int, seed: int) -> dict[str, Floats]:
    """Trains a new bidder against the network's critic, and returns its arrays."""
    torch.manual_seed(seed)
    random, bidder = np.random.default_rng(seed), Bidder()
    optimiser = torch.optim.AdamW(bidder.parameters())
    bidder.usual_stakes[:] = torch.from_numpy(_usual_stakes(network, deals // 8, random))
    show_penalty = _show_penalty(network, deals // 8, random)
    for done in range(rounds):
        anneal = 1 - done / rounds
        temperature = _FINAL_TEMPERATURE + anneal * (_TEMPERATURE - _FINAL_TEMPERATURE)
        examples: list[_Examples] = []
        for _ in range(_RULES_PER_ROUND):
            game = _random_game(random)
            dealt = _deal_and_evaluate(network, game.rules, deals // _RULES_PER_ROUND, random)
            _play_auction(bidder, game, dealt, show_penalty, temperature, random, examples)
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * anneal
        inputs, made, points, chances = map(np.concatenate, zip(*examples, strict=True))
        for rows in np.array_split(random.permutation(len(made)), len(made) // _BATCH_SIZE + 1):
            predicted = bidder(inputs[rows])[
                torch.arange(len(rows)), :, torch.from_numpy(made[rows])
            ]
            loss = functional.mse_loss(predicted[:, 0], torch.from_numpy(points[rows])) / 20
            loss += functional.binary_cross_entropy_with_logits(
                predicted[:, 1], torch.from_numpy(chances[rows])
            )
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(bidder.parameters(), 1.0)
            optimiser.step()
    return bidder.arrays()


def _random_game(random: np.random.Generator) -> Game:
    """Returns a game with random rules. Its cards are ignored: legal bids do not depend on them."""
    wild_cards, no_shuffle, show_hands, super_double = (random.random(4) < _VARIANT_SHARE).tolist()
    rules = Rules(
        bidding="points" if random.random() < 0.35 else "call_and_rob",
        caller_may_rob_back=random.random() < 0.3,
        doubling=random.random() < 0.8 or super_double,
        spring=random.random() < 0.9,
        max_multiplier=1 << int(random.integers(8)) if random.random() < 0.2 else None,
        wild_cards=wild_cards,
        no_shuffle=no_shuffle,
        show_hands=show_hands,
        super_double=super_double,
    )
    shown = [seat for seat in range(3) if rules.show_hands and random.random() < 0.1]
    return Game.from_seed(b"", rules=rules, shown=shown)


def _play_auction(
    bidder: Bidder,
    game: Game,
    deals: _Deals,
    show_penalty: float,
    temperature: float,
    random: np.random.Generator,
    examples: list[_Examples],
) -> Floats:
    """Plays the auction for many deals at once, and appends its decisions to `examples`.

    Returns, for each deal, every seat's expected points and chance to win.
    """
    if game.phase > Phase.DOUBLING:
        return _expected_results(game, deals.estimates, show_penalty)
    seat, cards, decided = game.to_act[0], deals.cards, game.landlord is not None
    view, kitties = game.view(seat), cards[:, 3] * decided
    hands = cards[:, seat] + kitties * (seat == game.landlord)
    inputs = bidder_inputs(view, hands, kitties, deals.wilds * decided)
    legal = np.array([CHOICES.index(choice) for choice in view.choices()])
    points = bidder(inputs).detach().numpy()[:, 0, legal]
    points[random.random(len(cards)) < _EXPLORATION] = 0
    made = legal[(points + temperature * random.gumbel(size=points.shape)).argmax(axis=1)]
    results = np.empty((len(cards), 2, 3), np.float32)
    for choice in np.unique(made):
        rows = np.flatnonzero(made == choice)
        after = game.apply(seat, CHOICES[choice], redeal=False)
        results[rows] = _play_auction(
            bidder, after, deals.select(rows), show_penalty, temperature, random, examples
        )
    unit = np.float32(point_unit(view, bidder.usual_stakes.numpy()))
    examples.append((inputs, made, results[:, 0, seat] / unit, results[:, 1, seat]))
    return results


def _expected_results(game: Game, estimates: Floats, show_penalty: float) -> Floats:
    """Returns every seat's expected points and chance to win, for a finished auction."""
    results = np.zeros((len(estimates), 2, 3), np.float32)
    if (landlord := game.landlord) is None:
        results[:, 1] = 0.5
        return results
    view, estimates = game.view(None), estimates[:, landlord]
    chance, factors = estimates[:, CHANCE].clip(1e-4, 1 - 1e-4), stake_factors(estimates)
    if any(shown.seat == landlord for shown in view.shown_hands):
        chance = calibrated(chance, np.array([1, show_penalty], np.float32))
    results[:, 1, landlord] = chance
    for peasant in (landlord + 1) % 3, (landlord + 2) % 3:
        won, lost = payment(view, peasant, factors).T
        results[:, 0, peasant] = (1 - chance) * lost - chance * won
        results[:, 0, landlord] -= results[:, 0, peasant]
        results[:, 1, peasant] = 1 - chance
    return results


def start_bid_games(deals: Ints, rules: Rules = STANDARD) -> Ints:
    """Returns simulator games for these deals, with `HAD_AUCTION` set and no cap on the stake."""
    games = sim.start_games(deals)
    games[:, sim.HAD_AUCTION], games[:, sim.DOUBLINGS_LEFT] = 1, sim.UNCAPPED
    games[:, sim.NO_SHUFFLE] = rules.no_shuffle
    games[:, sim.SPRING] = sim.EITHER_SIDE * rules.spring
    return games


def _deal_and_evaluate(
    network: Network, rules: Rules, count: int, random: np.random.Generator
) -> _Deals:
    """Deals cards, and evaluates each deal with each of the three seats as the landlord."""
    cards = (clumped_deals if rules.no_shuffle else sim.deal_cards)(count, random)
    wilds = wild_ranks(count, random) * rules.wild_cards
    games = start_bid_games(
        cards[:, [[0, 1, 2, 3], [1, 2, 0, 3], [2, 0, 1, 3]]].reshape(-1, 4), rules
    )
    games[:, sim.WILD] = np.repeat(wilds, 3)
    return _Deals(cards, wilds, network.evaluate(games).reshape(count, 3, 3))


def _usual_stakes(network: Network, count: int, random: np.random.Generator) -> Floats:
    """Returns the mean stake after bombs for each `kind_of_deal`. The classic game's is 1."""
    means = np.empty(4, np.float32)
    for wild_cards, no_shuffle in product((False, True), repeat=2):
        rules = Rules(wild_cards=wild_cards, no_shuffle=no_shuffle)
        means[kind_of_deal(rules)] = expected_stake(
            _deal_and_evaluate(network, rules, count, random).estimates
        ).mean()
    means /= means[0]
    return means


def _show_penalty(network: Network, count: int, random: np.random.Generator) -> float:
    """Returns the change in the landlord's log-odds of winning when the peasants see every hand.

    It plays the same deals twice: with hidden hands, and with open hands.
    """
    deals = start_bid_games(sim.deal_cards(count, random))
    chances, wins = network.evaluate(deals)[:, CHANCE], []
    for shown in False, True:
        games = deals.copy()
        for part in np.array_split(games, count // 512 + 1):
            roll_out(network, part, 3 * 54, peasants_see_all=shown)
        wins.append(np.mean(games[:, sim.WINNER] == sim.LANDLORD_WON))
    shifts = np.linspace(-3, 0, 61, dtype=np.float32)
    means = np.array([calibrated(chances, np.array([1, shift])).mean() for shift in shifts])
    return float(shifts[np.abs(means - chances.mean() - wins[1] + wins[0]).argmin()])
