"""Ranks pairs of players. It reads the file twice, since judging moves is slow.

The first reading finds the pairs with the strongest signs of meeting and of coins flowing one way.
The second judges the moves of those pairs alone.
"""

import heapq
import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from landlord.rules import Choice
from landlord.v1.records import read_records
from landlord_clients.fair_play import signs
from landlord_clients.fair_play.census import Census, Game, Player
from landlord_clients.fair_play.mistakes import Decision, judge_moves
from landlord_clients.fair_play.signs import Flow, Help, Meetings

MIN_SHARED_GAMES = 3
_KINDS = "plays", "passes", "bids"
_JUDGED_AGAINST, _JUDGED_OTHERWISE = 30, 15
"""How many of a player's latest games in each role are judged: against the other, and not."""

_Judged = dict[tuple[int, Player], list[Decision]]
"""A player's decisions, by the game's number and the player."""


class Evidence(NamedTuple):
    """One game that a pair shared."""

    game: Game
    paid: int | None
    """What the first player paid the second. `None` if both were peasants."""
    mistakes: list[tuple[Player, Decision]]
    """Their mistakes against each other, worst first."""


class Suspects(NamedTuple):
    """Two players, with the one who lost more to the other first."""

    players: tuple[Player, Player]
    meetings: Meetings
    flow: Flow
    games: list[Game]
    help: tuple[Help, ...] = ()
    """For each player, once their moves are judged: the kind of mistake that stands out most."""
    evidence: Sequence[Evidence] = ()
    """Their games, starting with the one whose mistakes cost most."""

    @property
    def score(self) -> float:
        """The sum of the signs' surprises."""
        return self.meetings.surprise + self.flow.surprise + sum(h.surprise for h in self.help)


class Report(NamedTuple):
    games: int
    players: int
    pairs: list[Suspects]
    """The pairs whose moves were judged, highest score first."""


def find_suspects(
    file: str | os.PathLike[str],
    pairs: int,
    encoding: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """Judges this many pairs, and ranks them. Raises `RecordError` at a bad record.

    `on_progress` is told how many games have been judged, and how many will be.
    """
    census = Census(read_records(file, encoding))
    chosen = heapq.nlargest(pairs, _every_pair(census), key=lambda pair: pair.score)
    wanted: dict[int, tuple[Game, set[Player]]] = {}
    for pair in chosen:
        for player, other in (pair.players, pair.players[::-1]):
            for against, others in _samples(player, other):
                for game in (*against, *others):
                    wanted.setdefault(game.number, (game, set()))[1].add(player)
    judged: _Judged = {}
    records = enumerate(islice(read_records(file, encoding), max(wanted, default=0)), 1)
    for done, (number, record) in enumerate(one for one in records if one[0] in wanted):
        game, players = wanted[number]
        if record.game_id != game.game_id:
            break
        found = judge_moves(record, {game.players.index(player) for player in players})
        judged |= {(number, player): found[game.players.index(player)] for player in players}
        on_progress(done + 1, len(wanted))
    if len(judged) < sum(len(players) for _, players in wanted.values()):
        raise ValueError("the file was replaced while it was being read")
    ranked = sorted((_with_moves(pair, judged) for pair in chosen), key=lambda pair: -pair.score)
    return Report(len(census.games), len(census.players), ranked)


def _every_pair(census: Census) -> Iterator[Suspects]:
    strengths, seen = signs.Strengths(census), set()
    for one in census.players.values():
        seen.add(one)
        shared = defaultdict(list)
        for game in one.games:
            for other in game.players:
                if other and other not in seen:
                    shared[other].append(game)
        for other, games in shared.items():
            if len(games) >= MIN_SHARED_GAMES:
                flow = strengths.flow(one, other, [g for g in games if g.opposes(one, other)])
                players, flow = (
                    ((other, one), flow.reversed()) if flow.amount < 0 else ((one, other), flow)
                )
                yield Suspects(players, signs.meetings(one, other, games), flow, games)


def _samples(player: Player, other: Player) -> Iterator[tuple[list[Game], list[Game]]]:
    """Yields, for each role, the player's games to judge: against the other, and the rest."""
    by_role: dict[tuple[int, bool], tuple[list[Game], list[Game]]] = defaultdict(lambda: ([], []))
    for game in player.games:
        against, others = by_role[len(game.players), game.is_landlord(player)]
        (against if game.opposes(player, other) else others).append(game)
    for against, others in by_role.values():
        if against:
            yield against[-_JUDGED_AGAINST:], others[-_JUDGED_OTHERWISE:]


def _help(player: Player, other: Player, judged: _Judged) -> Help:
    """Returns the kind of mistake that the player makes most unusually against the other."""

    def figures(kind: str, game: Game) -> list[float]:
        decisions = judged[game.number, player]
        if kind != "passes":
            return [one.severity for one in decisions if one.is_play == (kind == "plays")]
        seats = (
            [game.players.index(other)] if game.opposes(player, other) else range(len(game.players))
        )
        return [one.move is Choice.PASS for one in decisions if one.should_beat in seats]

    def means(kind: str, games: list[Game]) -> list[float]:
        return [fmean(found) for game in games if (found := figures(kind, game))]

    samples = list(_samples(player, other))
    helps = [
        signs.help_given(kind, [(means(kind, own), means(kind, rest)) for own, rest in samples])
        for kind in _KINDS
    ]
    best = max(helps, key=lambda one: one.surprise)
    # The best of several tries is that much less surprising.
    return best._replace(surprise=max(best.surprise - math.log10(len(_KINDS)), 0))


def _with_moves(pair: Suspects, judged: _Judged) -> Suspects:
    def evidence(game: Game) -> Evidence:
        if not game.opposes(*pair.players):
            return Evidence(game, None, [])
        mistakes = [(p, one) for p in pair.players for one in judged.get((game.number, p), ())]
        mistakes = [(player, one) for player, one in mistakes if one.cost]
        return Evidence(game, game.paid(*pair.players), sorted(mistakes, key=lambda m: -m[1].cost))

    helps = [_help(*players, judged) for players in (pair.players, pair.players[::-1])]
    games = sorted(
        map(evidence, pair.games),
        key=lambda one: (-sum(mistake.cost for _, mistake in one.mistakes), -(one.paid or 0)),
    )
    return pair._replace(help=tuple(helps), evidence=games)
