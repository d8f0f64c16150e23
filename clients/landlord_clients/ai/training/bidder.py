"""Trains the bidding network by self-play.

No cards are played. After each auction, the critic estimates the result instead. The critic learned
from players who explore, so its estimates are first calibrated against games of best moves.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from landlord.rules import LARGEST, LAYOUTS, Choice, Game, Phase, Rules, Seat, View

from ..calibration import KINDS_OF_DEAL, calibrated, kind_of_deal
from ..learned.bidding import CHOICES, bidder_inputs, bidder_width, point_unit
from ..learned.determinization import roll_out
from ..learned.network import Network
from ..learned.value_estimates import CHANCE, expected_stake, payment, stake_factors
from ..sim import games as sim
from ..sim.compiler import Bits, Floats, Ints
from .calibration_fit import fit_line
from .deals import clumped_deals, games_after_auction, kinds_of_deal

_WIDTH, _BATCH_SIZE, _LEARNING_RATE = 192, 512, 2e-3
_RULES_PER_ROUND, _VARIANT_SHARE = 16, 0.2
"""How many random sets of rules each round uses, and the chance that each variant is on."""
_TEMPERATURE, _FINAL_TEMPERATURE = 0.3, 0.05
"""The softmax temperature for sampling a choice, at the start and at the end of training."""
_MAX_DECISIONS = LARGEST.players * len(LARGEST.deck)
_EXPLORATION = 0.06
"""The share of the choices that are made uniformly at random, at the start of training.

It falls to 0. Otherwise, under rules where few hands are worth a bid, most landlords would have bid
at random, and the peasants would learn to overestimate their chance.
"""


class Bidder(nn.Module):
    """A network that predicts each choice's expected points and its log-odds of winning.

    The points are in units of `point_unit`.
    """

    usual_stakes: Tensor

    def __init__(self, players: int) -> None:
        super().__init__()
        self.register_buffer("usual_stakes", torch.ones(KINDS_OF_DEAL))
        self.entry = nn.Linear(bidder_width(players), _WIDTH)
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
    """The value estimates. They are zeros until the landlord is known."""

    def select(self, rows: Ints) -> "_Deals":
        return _Deals(self.cards[rows], self.wilds[rows], self.estimates[rows])


_Examples = tuple[Bits, Ints, Floats, Floats]
"""Training examples: inputs, the choices made, and the resulting points and chance to win."""


def train_bidder(network: Network, rounds: int, deals: int, seed: int) -> dict[str, Floats]:
    """Trains a new bidder against the network's critic, and returns its arrays."""
    torch.manual_seed(seed)
    random, bidder = np.random.default_rng(seed), Bidder(network.players)
    optimiser = torch.optim.AdamW(bidder.parameters())
    bidder.usual_stakes[:] = torch.from_numpy(_usual_stakes(network, deals // 8, random))
    show_penalty = _show_penalty(network, deals // 8, random)
    lines = _opening_lines(network, deals // 4, random)
    for done in range(rounds):
        anneal = 1 - done / rounds
        auctions = _Auctions(network, bidder, lines, show_penalty, anneal, random, [])
        for _ in range(_RULES_PER_ROUND):
            game = _random_game(network.players, random)
            auctions.play(game, _deal(game.rules, deals // _RULES_PER_ROUND, random))
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * anneal
        inputs, made, points, chances = map(np.concatenate, zip(*auctions.examples, strict=True))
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


def _random_game(players: int, random: np.random.Generator) -> Game:
    """Returns a game with random rules. Its cards are ignored: legal bids do not depend on them."""
    wild_cards, no_shuffle, show_hands, super_double = (random.random(4) < _VARIANT_SHARE).tolist()
    refused = LAYOUTS[players].refused_options
    rules = Rules(
        players=players,
        bidding="points" if random.random() < 0.35 else "call_and_rob",
        caller_may_rob_back=random.random() < 0.3 and "caller_may_rob_back" not in refused,
        doubling=random.random() < 0.8 or super_double,
        spring=random.random() < 0.9,
        max_multiplier=1 << int(random.integers(8)) if random.random() < 0.2 else None,
        wild_cards=wild_cards and "wild_cards" not in refused,
        no_shuffle=no_shuffle,
        show_hands=show_hands,
        super_double=super_double,
    )
    shown = [seat for seat in range(players) if rules.show_hands and random.random() < 0.1]
    return Game.from_seed(b"", rules=rules, shown=shown)


class _Auctions(NamedTuple):
    """Plays auctions, and collects their decisions as `examples`."""

    network: Network
    bidder: Bidder
    lines: dict[int, Floats]
    """The calibration of the critic's chance before the first lead, by `kind_of_deal`."""
    show_penalty: float
    anneal: float
    """Scales the randomness of the choices. It falls from 1 to 0 during training."""
    random: np.random.Generator
    examples: list[_Examples]

    def play(self, game: Game, deals: _Deals) -> Floats:
        """Plays the auction on from `game`, for many deals at once.

        Returns, for each deal, every seat's expected points and chance to win.
        """
        results = np.zeros((len(deals.cards), 2, game.rules.players), np.float32)
        if game.is_over:
            results[:, 1] = 0.5
            return results
        if game.landlord is not None and (
            game.phase is Phase.PLAYING or game.landlord not in game.to_act
        ):
            return self._settle(game, game.landlord, deals)
        seat = game.to_act[0]
        inputs, made = self._choose(view := game.view(seat), seat, deals)
        for choice in np.unique(made):
            rows = np.flatnonzero(made == choice)
            after, selected = game.apply(seat, CHOICES[choice], redeal=False), deals.select(rows)
            if after.landlord != game.landlord:
                games = games_after_auction(selected.cards, selected.wilds, after.view(None))
                selected = selected._replace(estimates=self.network.evaluate(games))
            results[rows] = self.play(after, selected)
        self._add_examples(view, inputs, made, results[:, :, seat])
        return results

    def _settle(self, game: Game, landlord: Seat, deals: _Deals) -> Floats:
        """Returns what `play` does, once only the peasants' doubles may be left to choose.

        A peasant's double changes only that peasant's payment, so each is played on its own.
        """
        results = np.zeros((len(deals.cards), 2, game.rules.players), np.float32)
        chance = deals.estimates[:, CHANCE].clip(1e-4, 1 - 1e-4)
        chance = calibrated(chance, self.lines[kind_of_deal(game.rules)])
        if any(shown.seat == landlord for shown in game.view(None).shown_hands):
            chance = calibrated(chance, np.array([1, self.show_penalty], np.float32))
        factors, odds = stake_factors(deals.estimates), np.column_stack([-chance, 1 - chance])
        for peasant in game.rules.layout.seats_from(landlord)[1:]:
            view, own = game.view(peasant), results[:, :, peasant]
            own[:, 0], own[:, 1] = (odds * payment(view, peasant, factors)).sum(axis=1), 1 - chance
            if game.phase is Phase.DOUBLING:
                inputs, made = self._choose(view, peasant, deals)
                for choice in np.unique(made):
                    paid = payment(
                        game.apply(peasant, CHOICES[choice]).view(peasant), peasant, factors
                    )
                    own[made == choice, 0] = (odds * paid).sum(axis=1)[made == choice]
                self._add_examples(view, inputs, made, own)
        results[:, 0, landlord], results[:, 1, landlord] = -results[:, 0].sum(axis=1), chance
        return results

    def _choose(self, view: View, seat: Seat, deals: _Deals) -> tuple[Bits, Ints]:
        """Samples the seat's choice in each deal. Returns the bidder's inputs, and the choices."""
        decided = view.landlord is not None
        kitties = deals.cards[:, -1] * decided
        hands = deals.cards[:, seat] + kitties * (seat == view.landlord)
        inputs = bidder_inputs(view, hands, kitties, deals.wilds * decided)
        legal = np.array([CHOICES.index(choice) for choice in view.choices()])
        with torch.no_grad():
            points = self.bidder(inputs).numpy()[:, 0, legal]
        points[self.random.random(len(hands)) < _EXPLORATION * self.anneal**2] = 0
        temperature = _FINAL_TEMPERATURE + self.anneal * (_TEMPERATURE - _FINAL_TEMPERATURE)
        noise = temperature * self.random.gumbel(size=points.shape)
        return inputs, legal[(points + noise).argmax(axis=1)]

    def _add_examples(self, view: View, inputs: Bits, made: Ints, results: Floats) -> None:
        unit = np.float32(point_unit(view, self.bidder.usual_stakes.numpy()))
        self.examples.append((inputs, made, results[:, 0] / unit, results[:, 1]))


def _deal(rules: Rules, count: int, random: np.random.Generator) -> _Deals:
    cards = (clumped_deals if rules.no_shuffle else sim.deal_cards)(count, random, rules.players)
    wilds = sim.wild_ranks(count, random, rules.players) * rules.wild_cards
    return _Deals(cards, wilds, np.zeros((count, 3), np.float32))


def _called_games(rules: Rules, count: int, random: np.random.Generator) -> Ints:
    """Returns new games in which a random seat called, and nobody robbed."""
    game, deals = Game.from_seed(b"", rules=rules), _deal(rules, count, random)
    while game.landlord is None:
        game = game.apply(game.to_act[0], Choice.DECLINE if game.history else Choice.CALL)
    return games_after_auction(deals.cards, deals.wilds, game.view(None))


def _usual_stakes(network: Network, count: int, random: np.random.Generator) -> Floats:
    """Returns the mean stake after bombs for each `kind_of_deal`. The plain deal's is 1."""
    means = np.ones(KINDS_OF_DEAL, np.float32)
    for rules in kinds_of_deal(network.players):
        estimates = network.evaluate(_called_games(rules, count, random))
        means[kind_of_deal(rules)] = expected_stake(estimates).mean()
    means /= means[0]
    return means


def _opening_lines(network: Network, count: int, random: np.random.Generator) -> dict[int, Floats]:
    """Returns, for each `kind_of_deal`, the line that corrects the critic before the first lead."""
    lines = {}
    for rules in kinds_of_deal(network.players):
        games = _called_games(rules, count, random)
        chances = network.evaluate(games)[:, CHANCE]
        lines[kind_of_deal(rules)] = fit_line(chances, _landlord_wins(network, games))
    return lines


def _landlord_wins(network: Network, games: Ints, shown: bool = False) -> Floats:
    """Plays copies of the games with the best moves. Returns 1 for each that the landlord won."""
    games = games.copy()
    for part in np.array_split(games, len(games) // 512 + 1):
        roll_out(network, part, _MAX_DECISIONS, peasants_see_all=shown)
    wins: Floats = (games[:, sim.WINNER] == sim.LANDLORD_WON).astype(np.float32)
    return wins


def _show_penalty(network: Network, count: int, random: np.random.Generator) -> float:
    """Returns the change in the landlord's log-odds of winning when the peasants see every hand.

    It plays the same deals twice: with hidden hands, and with open hands.
    """
    deals = _called_games(Rules(players=network.players), count, random)
    chances = network.evaluate(deals)[:, CHANCE]
    wins = [_landlord_wins(network, deals, shown).mean() for shown in (False, True)]
    shifts = np.linspace(-3, 0, 61, dtype=np.float32)
    means = np.array([calibrated(chances, np.array([1, shift])).mean() for shift in shifts])
    return float(shifts[np.abs(means - chances.mean() - wins[1] + wins[0]).argmin()])
