"""What the others' plays and passes say about their hands.

A world is as likely as its deal, times the chance that the policy would have made the others'
moves in it. Most of the network's guesses fail that test, so worlds are tried in rounds, and each
round draws them from where those before it found the likely ones.
"""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from landlord_clients.ai.learned.expert import Reading, network
from landlord_clients.ai.learned.worlds import COPIES, Guess, with_next_hands
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Floats, Ints
from landlord_clients.ai.sim.conversion import replay_history
from landlord_clients.ai.sim.hands import RANKS, rank_counts

Logs = NDArray[np.float64]

_HANDS, _PLAYED = slice(sim.HAND, sim.HAND + 3), slice(sim.PLAYED, sim.PLAYED + 3)
_NEW_WORLDS_BY_ROUND, _MOST_DRAWS_FOR_EACH = (140, 220, 340), 4
# The others need not play like the policy. So they are taken to move at random this often,
_SURPRISE = 0.05
# and their moves have this share of the say, against the network's guess.
_EVIDENCE = 0.75
_BOLDNESS = 0.85
"""Below 1, draws are more even than their guess, so that a world that it misjudges is found."""
_NEGLIGIBLE = -8.0
"""A world is given up when the log of its share of the weight falls below this."""
_FOCUS, _RIDGE = 0.3, 3.0


def likely_worlds(
    reading: Reading, count: int, random: np.random.Generator, deadline: float
) -> Ints | None:
    """Worlds in no order, each as often as it is likely. None if there was no time to weigh any."""
    if reading.sees_all:
        return reading.game[None]
    inquiry = _Inquiry(reading)
    with suppress(TimeoutError):
        for wanted in _NEW_WORLDS_BY_ROUND:
            inquiry.try_more(wanted, random, deadline)
    if not len(inquiry.hands):
        return None
    totals = np.exp(inquiry.weights - inquiry.weights.max()).cumsum()
    rows = np.searchsorted(totals[:-1], (random.random() + np.arange(count)) / count * totals[-1])
    return with_next_hands(reading.game, inquiry.hands[random.permutation(rows)])


class _Inquiry:
    """The next seat's `hands` that were tried, each once, and the logs of their `weights`."""

    def __init__(self, reading: Reading) -> None:
        self._game, self._history = reading.game, replay_history(reading.view)
        self._history[:, sim.DOUBLINGS_LEFT], self._history[-1] = (
            self._game[sim.DOUBLINGS_LEFT],
            self._game,
        )
        self._guess = Guess(self._game, network.beliefs(reading.summary))
        self._dealt = Guess(self._game, _opening_beliefs(self._history))
        self._draws: list[tuple[Guess, int]] = []
        self.hands: Ints = np.empty(0, np.int64)
        self.weights: Logs = np.empty(0)
        # How much likelier each hand is than the network guessed.
        self._surplus: Logs = np.empty(0)

    def try_more(self, wanted: int, random: np.random.Generator, deadline: float) -> None:
        source = Guess(self._game, (_BOLDNESS * self._better_logits()).astype(np.float32))
        drawn = source.draw(wanted * _MOST_DRAWS_FOR_EACH, random)
        firsts = np.sort(np.unique(drawn, return_index=True)[1])
        firsts = firsts[~np.isin(drawn[firsts], self.hands)]
        self._draws.append((source, firsts[wanted] if len(firsts) > wanted else len(drawn)))
        fresh = drawn[firsts[:wanted]]

        weights, unbiased = self._surplus + self._unbiased(self.hands), self._unbiased(fresh)
        floors = np.logaddexp.reduce(weights) + _NEGLIGIBLE - unbiased
        surplus = self._weigh(fresh, floors, deadline)
        self.weights = np.append(weights, surplus + unbiased)
        self.hands, self._surplus = np.append(self.hands, fresh), np.append(self._surplus, surplus)

    def _unbiased(self, hands: Ints) -> Logs:
        """Each hand's chance by the network's guess, over its chance of having been tried."""
        expected = sum(count * np.exp(source.log_chances(hands)) for source, count in self._draws)
        logs: Logs = self._guess.log_chances(hands) - np.log(-np.expm1(-expected))
        return logs

    def _weigh(self, hands: Ints, floors: Logs, deadline: float) -> Logs:
        """Each hand's surplus, from the latest move back, or until it falls below its floor."""
        surplus: Logs = self._dealt.log_chances(hands) - self._guess.log_chances(hands)
        surplus *= _EVIDENCE
        worlds, history = with_next_hands(self._game, hands), self._history
        for step in np.flatnonzero(history[:, sim.TURN] != self._game[sim.TURN])[::-1]:
            if not len(rows := np.flatnonzero(surplus >= floors)):
                break
            made = (history[step + 1] - history[step])[_PLAYED].sum()
            chances = _chances_of(made, _back_at(history[step], worlds[rows]), deadline)
            surplus[rows] += _EVIDENCE * np.log(chances)
        return surplus

    def _better_logits(self) -> Logs:
        """The network's guess, plus the surplus that goes with each rank's count of cards."""
        if not len(self.hands):
            return self._guess.logits
        heed = np.exp(_FOCUS * (self.weights - self.weights.max()))
        heed /= heed.mean()
        held = (rank_counts(self.hands)[:, :, None] == COPIES).reshape(len(heed), -1)
        held = held - np.average(held, axis=0, weights=heed)
        spread = (held.T * heed) @ held + _RIDGE * np.eye(held.shape[1])
        lifts = np.linalg.solve(spread, (held.T * heed) @ self._surplus)
        logits: Logs = self._guess.logits + lifts.reshape(RANKS, -1)
        return logits


def _back_at(past: Ints, worlds: Ints) -> Ints:
    """The worlds as they were at an earlier step of the game's course."""
    pasts = np.tile(past, (len(worlds), 1))
    pasts[:, _HANDS] = worlds[:, _HANDS] + worlds[:, _PLAYED] - past[_PLAYED]
    return pasts


def _opening_beliefs(history: Ints) -> Floats:
    """The seat's guess at its first turn, less the cards played since.

    That stands for the deal, and unlike plain odds it allows for bidding and for no shuffle.
    """
    now = history[-1]
    first = history[np.argmax(history[:, sim.TURN] == now[sim.TURN])]
    beliefs = network.beliefs(network.policy(_back_at(first, now[None])).summaries[0])
    since = rank_counts((now - first)[sim.PLAYED + (now[sim.TURN] + 1) % 3])
    return np.take_along_axis(beliefs, np.minimum(COPIES + since[:, None], 4), axis=1)


def _chances_of(cards: int, games: Ints, deadline: float) -> Floats:
    """In each game, the chance that the seat to move would play these cards."""
    chances = np.ones(len(games), np.float32)
    chose = np.flatnonzero(np.diff(sim.list_all_moves(games)[1]) > 1)
    if len(chose):
        moves, starts, scores, _ = network.policy(games[chose], deadline)
        sizes, firsts = np.diff(starts), starts[:-1]
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, firsts), sizes))
        # A play with wild cards may not be listed, and is then a surprise in every world.
        was_made = moves[:, 0] == cards
        shares = np.add.reduceat(odds * was_made, firsts) / np.add.reduceat(odds, firsts)
        chances[chose] = (1 - _SURPRISE) * shares + _SURPRISE / sizes
    return chances
