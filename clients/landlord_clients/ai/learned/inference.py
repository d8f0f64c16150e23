"""Infers the other seats' hands from their plays and passes, by adaptive importance sampling.

Each determinization gets a weight, which is the product of two probabilities. The first is that the
cards were dealt that way. The second is that the other seats, holding those cards, would have made
their moves. That depends on each seat's skill, so the same moves are also evidence of the skills.

Most samples from the network's beliefs get almost no weight. So sampling runs in rounds. Each round
draws from a *proposal* distribution, which is fitted to the weights of the earlier rounds.

A hand's *log-ratio* is the log of its probability given the moves, divided by its probability under
the network's beliefs.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from landlord_clients.ai.learned import skill
from landlord_clients.ai.learned.determinization import HandDistribution, Logs, UnseenCards
from landlord_clients.ai.learned.expert import PolicyRanking
from landlord_clients.ai.learned.network import Network
from landlord_clients.ai.learned.splits import belief_shape, hidden_hands, hidden_roles
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Floats, Ints
from landlord_clients.ai.sim.conversion import replay_history
from landlord_clients.ai.sim.hands import RANKS, rank_counts

_NEW_HANDS_BY_ROUND, _MAX_DRAWS_PER_HAND = (140, 220, 340), 4
# A hand's log-weight mixes two sources. This share comes from the other seats' moves, and the rest
# comes from the network's beliefs.
_EVIDENCE_WEIGHT = 0.75
_PROPOSAL_SHARPNESS = 0.85
"""A value below 1 flattens the proposal, so that underrated hands are still drawn."""
_MIN_LOG_SHARE = -8.0
"""Work on a hand stops once the log of its share of the total weight falls below this."""
_WEIGHT_EXPONENT, _RIDGE = 0.3, 3.0
"""Settings of the proposal's regression: the power that flattens the weights, and the penalty."""


class Guess(NamedTuple):
    """Possible deals of the unseen cards, each with a lineup of skills that fits it."""

    determinizations: Ints
    lineups: Ints

    @classmethod
    def of(cls, determinizations: Ints) -> "Guess":
        """Returns a guess in which every seat follows the policy."""
        return cls(determinizations, np.zeros(len(determinizations), np.int64))


def infer(
    ranking: PolicyRanking, count: int, random: np.random.Generator, deadline: float
) -> Guess | None:
    """Returns `count` determinizations in random order, each repeated in proportion to its weight.

    Returns `None` if the deadline passed before the first round ended.
    """
    if ranking.sees_all:
        return Guess.of(ranking.game[None])
    sampler = _ImportanceSampler(ranking)
    with suppress(TimeoutError):
        for new_hands in _NEW_HANDS_BY_ROUND:
            sampler.run_round(new_hands, random, deadline)
    if not len(sampler.hands):
        return None
    totals = np.exp(sampler.weights - sampler.weights.max()).cumsum()
    rows = np.searchsorted(totals[:-1], (random.random() + np.arange(count)) / count * totals[-1])
    rows = random.permutation(rows)
    skills = sampler.skills[rows]
    skills[:, ranking.game[sim.TURN], 1:] = -np.inf
    return Guess(sampler.unseen.dealt(sampler.hands[rows]), skill.draw_lineups(skills, random))


class _ImportanceSampler:
    """Collects distinct rows of free `hands`, and their `weights` as logarithms."""

    def __init__(self, ranking: PolicyRanking) -> None:
        self._game, self._history = ranking.game, replay_history(ranking.view)
        self._history[:, sim.DOUBLINGS_LEFT] = self._game[sim.DOUBLINGS_LEFT]
        self._history[-1] = self._game
        self._network, self.unseen = ranking.network, UnseenCards(ranking.game)
        self._belief, self._prior = (
            HandDistribution(self.unseen, self.unseen.split_logits(beliefs))
            for beliefs in (
                self._network.beliefs(ranking.summary),
                _opening_beliefs(self._network, self._history),
            )
        )
        self._draws: list[tuple[HandDistribution, int]] = []
        self.hands: Ints = np.empty((0, len(self.unseen.sizes)), np.int64)
        self.weights: Logs = np.empty(0)
        self.skills: Logs = np.empty((0, self._network.players, len(skill.LOG_PRIOR)))
        """The log-probability of a skill and the seat's moves, by row, role and skill."""
        self._log_ratios: Logs = np.empty(0)

    def run_round(self, count: int, random: np.random.Generator, deadline: float) -> None:
        """Draws and weighs up to `count` new hands. Raises `TimeoutError` at the deadline."""
        logits = (_PROPOSAL_SHARPNESS * self._proposal_logits()).astype(np.float32)
        proposal = HandDistribution(self.unseen, logits.astype(np.float64))
        drawn = proposal.draw(count * _MAX_DRAWS_PER_HAND, random)
        firsts = np.unique(np.vstack([self.hands, drawn]), axis=0, return_index=True)[1]
        firsts = np.sort(firsts[firsts >= len(self.hands)]) - len(self.hands)
        self._draws.append((proposal, firsts[count] if len(firsts) > count else len(drawn)))
        fresh = drawn[firsts[:count]]

        weights = self._log_ratios + self._log_correction(self.hands)
        correction = self._log_correction(fresh)
        floors = np.logaddexp.reduce(weights) + _MIN_LOG_SHARE - correction
        log_ratios, skills = self._weigh_hands(fresh, floors, deadline)
        self.skills = np.vstack([self.skills, skills])
        self.weights = np.append(weights, log_ratios + correction)
        self.hands = np.vstack([self.hands, fresh])
        self._log_ratios = np.append(self._log_ratios, log_ratios)

    def _log_correction(self, hands: Ints) -> Logs:
        """Returns log(probability under the beliefs / chance of being drawn), for each hand."""
        expected = sum(
            draws * np.exp(proposal.log_chances(hands)) for proposal, draws in self._draws
        )
        logs: Logs = self._belief.log_chances(hands) - np.log(-np.expm1(-expected))
        return logs

    def _weigh_hands(self, hands: Ints, floors: Logs, deadline: float) -> tuple[Logs, Logs]:
        """Returns each hand's log-ratio and `skills`. It takes the moves from newest to oldest.

        Work on a hand stops when its log-ratio falls below its entry in `floors`.
        """
        log_ratios: Logs = self._prior.log_chances(hands) - self._belief.log_chances(hands)
        log_ratios *= _EVIDENCE_WEIGHT
        skills = np.tile(skill.LOG_PRIOR, (len(hands), self._network.players, 1))
        determinizations, history = self.unseen.dealt(hands), self._history
        for step in np.flatnonzero(history[:, sim.TURN] != self._game[sim.TURN])[::-1]:
            if not len(rows := np.flatnonzero(log_ratios >= floors)):
                break
            made = (history[step + 1] - history[step])[sim.ALL_PLAYED].sum()
            chances = _move_likelihoods(
                self._network, made, _rewind(history[step], determinizations[rows]), deadline
            )
            before = skills[rows, history[step, sim.TURN]]
            after = skills[rows, history[step, sim.TURN]] = before + np.log(chances)
            gain = np.logaddexp.reduce(after, axis=1) - np.logaddexp.reduce(before, axis=1)
            log_ratios[rows] += _EVIDENCE_WEIGHT * gain
        return log_ratios, skills

    def _proposal_logits(self) -> Logs:
        """Returns the belief's logits, plus a ridge regression of the log-ratios on rank counts."""
        if not len(self.hands):
            return self._belief.logits
        fit_weights = np.exp(_WEIGHT_EXPONENT * (self.weights - self.weights.max()))
        fit_weights /= fit_weights.mean()
        players = self._network.players
        described, copies = belief_shape(players)
        counts = rank_counts(hidden_hands(self.unseen.dealt(self.hands), players)[:, :described])
        held = counts.transpose(0, 2, 1)[..., None] == np.arange(copies)
        held = held.reshape(len(fit_weights), -1)
        held = held - np.average(held, axis=0, weights=fit_weights)
        gram = (held.T * fit_weights) @ held + _RIDGE * np.eye(held.shape[1])
        slopes = np.linalg.solve(gram, (held.T * fit_weights) @ self._log_ratios)
        return self._belief.logits + self.unseen.split_logits(slopes.reshape(RANKS, described, -1))


def _rewind(past: Ints, determinizations: Ints) -> Ints:
    """Returns the determinizations as they were at `past`, an earlier row of the history."""
    pasts = np.tile(past, (len(determinizations), 1))
    played_since = determinizations[:, sim.ALL_PLAYED] - past[sim.ALL_PLAYED]
    pasts[:, sim.ALL_HANDS] = determinizations[:, sim.ALL_HANDS] + played_since
    return pasts


def _opening_beliefs(network: Network, history: Ints) -> Floats:
    """Returns the seat's beliefs at its first turn, adjusted for the cards played since then.

    These beliefs are the prior for the deal. They are better than the odds of a uniform deal,
    because they take the bidding and `no_shuffle` into account.
    """
    now = history[-1]
    first = history[np.argmax(history[:, sim.TURN] == now[sim.TURN])]
    beliefs = network.beliefs(network.policy(_rewind(first, now[None])).summaries[0])
    described, copies = belief_shape(network.players)
    since = rank_counts((now - first)[sim.PLAYED + hidden_roles(now, network.players)[:described]])
    held_then = np.minimum(np.arange(copies) + since.T[:, :, None], copies - 1)
    return np.take_along_axis(beliefs, held_then, axis=2)


def _move_likelihoods(network: Network, cards: int, games: Ints, deadline: float) -> Floats:
    """Returns the probability that the seat to move would play these cards, by game and skill."""
    chances = np.ones((len(games), len(skill.LOG_PRIOR)), np.float32)
    chose = np.flatnonzero(np.diff(sim.list_all_moves(games)[1]) > 1)
    if len(chose):
        moves, starts, scores, _ = network.policy(games[chose], deadline)
        # A play with wild cards may be missing from the list. It then counts as a random move in
        # every determinization.
        chances[chose] = skill.move_chances(scores, starts, moves[:, 0] == cards)
    return chances
