"""Judges a seat's moves in a game with `expert`, from what the seat could see."""

from typing import NamedTuple

import numpy as np

from landlord.rules import Move, Phase, View
from landlord.v1 import game_pb2
from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records import replay
from landlord_clients.ai.learned.advice import advise, with_estimates
from landlord_clients.ai.learned.expert import PolicyRanking, run_policy
from landlord_clients.ai.rankings import RankingOptions
from landlord_clients.ai.sim.conversion import pack_move
from landlord_clients.ai.views import seed_of

_LIKELY_LOG_ODDS = -1.5
"""A move that the policy finds at least this likely, beside its best, is not judged further."""
_PLAIN_LOG_ODDS = -8.0
"""A mistake that the policy finds this unlikely has the greatest severity."""
_DETERMINIZATIONS = 8
_TYPICAL_STAKES = 8
"""A game's usual result, in stakes at the time of a bid. A loss instead of a win costs twice it."""
_BY_CHANCE, _BY_POINTS = RankingOptions("win", chances=True), RankingOptions("points")


class Decision(NamedTuple):
    """A move that a player chose among several, as `expert` judges it."""

    step_number: int
    """The move's place in the record, counting from 1."""
    move: Move
    better: Move
    """`expert`'s move if the player's was a mistake, and otherwise the player's own."""
    cost: float = 0
    """The chance to win that the move gave away, or for a bid or a double the equal in points."""
    severity: float = 0
    """From 0 to 1: how plain the mistake was. Unlike `cost`, it counts in a game that is lost."""
    is_play: bool = True
    """False for a bid or a double."""
    should_beat: int | None = None
    """The seat whose play was on the table, if it is an opponent's and `expert` would beat it."""


def judge_moves(record: GameRecord, seats: set[int]) -> dict[int, list[Decision]]:
    """Judges the moves that each of these seats' players chose themselves, in the last deal."""
    states = replay(record)
    history, start = states[-1].history, states[-1].view(None).deal_start
    found: dict[int, list[Decision]] = {seat: [] for seat in seats}
    plays: list[tuple[int, View]] = []
    for index, (seat, move, _) in list(enumerate(history))[start:]:
        if seat not in seats or (record.actors and record.actors[index] != game_pb2.ACTOR_PLAYER):
            continue
        view = states[index].view(seat)
        if view.phase is Phase.PLAYING:
            plays.append((index, view))
        else:
            found[seat].append(_judge_choice(index + 1, view, move))
    rankings = run_policy([view for _, view in plays], ["win"] * len(plays)) if plays else []
    for (index, _), ranking in zip(plays, rankings, strict=True):
        if len(ranking.moves) > 1:
            found[history[index].seat].append(_judge_play(index + 1, ranking, history[index].move))
    return found


def _judge_choice(number: int, view: View, move: Move) -> Decision:
    (ranked,) = advise([view], [_BY_POINTS])
    points = {one.move: one.points or 0 for one in ranked}
    stake = _TYPICAL_STAKES * view.multiplier * view.rules.base_stake
    cost = min((points[ranked[0].move] - points[move]) / (2 * stake), 1)
    return Decision(number, move, ranked[0].move, cost, cost, is_play=False)


def _judge_play(number: int, ranking: PolicyRanking, move: Move) -> Decision:
    """The policy picks out the unlikely moves, and the critic compares those with the best."""
    view, own = ranking.view, int((ranking.moves == pack_move(move)).all(axis=1).argmax())
    is_against = view.to_beat and view.landlord in (view.seat, view.last_player)
    should_beat = view.last_player if is_against and ranking.moves[0, 0] else None
    sound = Decision(number, move, move, should_beat=should_beat)
    # The policy is not trained on a move that wins at once, so its odds mean nothing there.
    log_odds = float(ranking.log_odds[own]) if ranking.has_choice() else _PLAIN_LOG_ODDS
    if not own or log_odds > _LIKELY_LOG_ODDS:
        return sound
    both = ranking._replace(moves=ranking.moves[[0, own]], log_odds=ranking.log_odds[[0, own]])
    deals = ranking.determinizations(_DETERMINIZATIONS, np.random.default_rng(seed_of(view)))
    better, made = with_estimates(both, _BY_CHANCE, deals)
    if (cost := (better.win_chance or 0) - (made.win_chance or 0)) <= 0:
        return sound
    severity = min(log_odds / _PLAIN_LOG_ODDS, 1)
    return sound._replace(better=better.move, cost=cost, severity=severity)
