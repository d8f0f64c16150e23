"""The statistics of the three signs of collusion.

Each sign is a *surprise*: the number of zeros in the odds against its arising by chance. A surprise
of 3 is one chance in a thousand.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from landlord_clients.fair_play.census import Census, Game, Player

MAX_MEETING_SURPRISE = 6.0
"""Honest friends also queue together, so meeting alone must not put a pair at the top."""
_PRIOR_GAMES = 10
"""A player's strength is estimated as if they had also played this many average games."""
_MIN_SPREAD = 0.1
"""The least standard deviation that is assumed for the square root of a game's mistakes."""


class Meetings(NamedTuple):
    tables: int
    expected: float
    """How often chance would have seated the two together, given when and where each played."""
    surprise: float


class Flow(NamedTuple):
    games: int
    """How many games the two played on opposite sides."""
    wins: int
    """How many of those the second player won."""
    expected_wins: float
    """How many the second should have won, by each player's results in their other games."""
    amount: int
    """What the first player paid the second in all."""
    surprise: float

    def reversed(self) -> "Flow":
        wins, expected = self.games - self.wins, self.games - self.expected_wins
        return self._replace(wins=wins, expected_wins=expected, amount=-self.amount)


class Help(NamedTuple):
    """One kind of mistake by one player: its mean in a game, from 0 to 1."""

    kind: str
    against: float
    """In games against the other player."""
    otherwise: float | None
    """In the player's other games, in the same roles. `None` if there are too few."""
    surprise: float


def meetings(one: Player, other: Player, shared: Iterable[Game]) -> Meetings:
    fewer, more = sorted((one.pools, other.pools), key=len)
    expected = sum(
        tables * more[pool] * pool.meetings / (pool.seats * (pool.seats - tables))
        for pool, tables in fewer.items()
        if pool in more
    )
    count = sum(game.is_meeting for game in shared)
    surprise = 0.0
    if count > expected > 0:
        # The signed root of the Poisson likelihood ratio is close to normal, even for few events.
        surprise = _surprise(math.sqrt(2 * (count * math.log(count / expected) - count + expected)))
    return Meetings(count, expected, min(surprise, MAX_MEETING_SURPRISE))


class Strengths:
    """How much more often than average each player wins, given the roles that they played."""

    def __init__(self, census: Census) -> None:
        results = Counter((len(g.players), g.landlord_won()) for g in census.games.values())
        self._landlord_wins = {
            seats: (results[seats, True] + 1) / (results[seats, True] + results[seats, False] + 2)
            for seats, _ in results
        }
        self._totals = {one: self._extra_wins(one, one.games) for one in census.players.values()}

    def flow(self, one: Player, other: Player, opposed: Sequence[Game]) -> Flow:
        """Compares the games between two players with what their other games predict."""
        if not opposed:
            return Flow(0, 0, 0, 0, 0)
        edge = doubt = 0.0
        for player, sign in ((one, -1), (other, 1)):
            games = len(player.games) - len(opposed) + _PRIOR_GAMES
            edge += sign * (self._totals[player] - self._extra_wins(player, opposed)) / games
            doubt += 0.25 / games
        wins = [game.landlord_won() == game.is_landlord(other) for game in opposed]
        chances = [min(max(self._usual_chance(other, game) + edge, 0.1), 0.9) for game in opposed]
        amounts = [game.paid(one, other) for game in opposed]
        # A larger stake counts for more, but one game with several bombs must not decide it.
        weights = [
            math.log2(2 + abs(amount) / game.base_stake)
            for amount, game in zip(amounts, opposed, strict=True)
        ]
        rows = list(zip(weights, wins, chances, strict=True))
        excess = sum(weight * (won - chance) for weight, won, chance in rows)
        variance = sum(weight**2 * chance * (1 - chance) for weight, _, chance in rows)
        deviation = math.sqrt(variance + doubt * sum(weights) ** 2)
        surprise = max(_surprise(abs(excess) / deviation) - math.log10(2), 0)
        return Flow(len(opposed), sum(wins), sum(chances), sum(amounts), surprise)

    def _usual_chance(self, player: Player, game: Game) -> float:
        chance = self._landlord_wins[len(game.players)]
        return chance if game.is_landlord(player) else 1 - chance

    def _extra_wins(self, player: Player, games: Iterable[Game]) -> float:
        return sum(
            (game.landlord_won() == game.is_landlord(player)) - self._usual_chance(player, game)
            for game in games
        )


def help_given(kind: str, roles: Iterable[tuple[Sequence[float], Sequence[float]]]) -> Help:
    """Compares a player's mistakes against one opponent with the same player's other mistakes.

    For each role, it takes a figure for each game against that opponent, and for other games. So a
    weak player, who errs against everyone, shows nothing.
    """
    roles = [(against, others) for against, others in roles if against]
    own_mean = fmean([cost for against, _ in roles for cost in against] or [0])
    if not (roles := [(against, others) for against, others in roles if len(others) > 1]):
        return Help(kind, own_mean, None, 0)
    difference = total_weight = squares = 0.0
    for against, others in roles:
        # A few blunders dominate the costs. Their square roots are nearer to normal.
        samples = [[math.sqrt(cost) for cost in costs] for costs in (against, others)]
        means = [fmean(sample) for sample in samples]
        squares += sum((x - mean) ** 2 for xs, mean in zip(samples, means, strict=True) for x in xs)
        weight = len(against) * len(others) / (len(against) + len(others))
        difference += weight * (means[0] - means[1])
        total_weight += weight
    freedom = sum(len(against) + len(others) - 2 for against, others in roles)
    variance = max(squares / freedom, _MIN_SPREAD**2)
    t = difference / math.sqrt(variance * total_weight)
    # This turns Student's t into a normal deviate, which matters when there are few games.
    z = math.copysign(math.sqrt((freedom - 0.5) * math.log1p(t * t / freedom)), t)
    usual = fmean([fmean(others) for _, others in roles], [len(against) for against, _ in roles])
    # A few games can stand out no more than the number of ways to pick that many allows.
    most = sum(math.log10(math.comb(len(own) + len(others), len(own))) for own, others in roles)
    return Help(kind, own_mean, usual, min(_surprise(z), most))


def _surprise(deviations: float) -> float:
    """Returns the surprise of a normal value this far above its mean, or further."""
    return -math.log10(max(math.erfc(deviations / math.sqrt(2)) / 2, 1e-99))
