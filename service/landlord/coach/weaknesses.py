"""Adds up what a player's mistakes cost over several reviewed games. It does no I/O."""

from collections.abc import Sequence
from math import hypot, inf, sqrt
from statistics import fmean, stdev
from typing import NamedTuple, TypeAlias

from landlord.coach.reviews import MIN_HARM, is_mistake
from landlord.rules import DOUBLING_CHOICES
from landlord.tables import EndedGame, games
from landlord.v1 import cards_pb2, coach_pb2, convert, game_pb2, record_pb2
from landlord.v1.coach_pb2 import Weaknesses

Area: TypeAlias = coach_pb2.Area.ValueType

AREAS = [area for area in coach_pb2.Area.values() if area]
MIN_GAMES = 5
"""With fewer games no weakest area is named. A trend needs this many in each half."""
_WEAKEST_ERRORS, _TREND_ERRORS = 1.65, 2.0
"""The standard errors by which an area must lead, and two halves differ. Each is about 95% sure."""
_RUNNING_GAMES = 10
_MAX_HARM = 1.0
"""A move loses one game at most. Measured against a small score, it can seem to lose more."""
_BOMBS = cards_pb2.PLAY_KIND_BOMB, cards_pb2.PLAY_KIND_ROCKET
_DOUBLING = [convert.choice_to_proto(choice) for choice in DOUBLING_CHOICES]


class ReviewedGame(NamedTuple):
    ended: EndedGame
    review: record_pb2.Review


def is_counted(ended: EndedGame, seat: int) -> bool:
    """Returns whether the game says anything about how the seat's player usually plays."""
    game = ended.stored.game
    return (
        ended.stored.HasField("outcome")
        and not (ended.is_practice or game.origin == record_pb2.ORIGIN_POSITION)
        and any(move[:2] == (game_pb2.ACTOR_PLAYER, seat) for move in games.decode(game.moves))
    )


def area_of(move: record_pb2.ReviewedMove) -> Area:
    if move.step.choice in _DOUBLING:
        return coach_pb2.AREA_DOUBLING
    if move.step.choice not in (game_pb2.CHOICE_UNSPECIFIED, game_pb2.CHOICE_PASS):
        return coach_pb2.AREA_BIDDING
    if move.step.play.kind in _BOMBS or move.better.play.kind in _BOMBS:
        return coach_pb2.AREA_BOMBING
    return coach_pb2.AREA_FOLLOWING if move.HasField("to_beat") else coach_pb2.AREA_LEADING


def summarise(reviewed: Sequence[ReviewedGame]) -> Weaknesses:
    """Returns the report on these games, which come oldest first."""
    report = Weaknesses(
        games=len(reviewed), areas=[Weaknesses.AreaLoss(area=area) for area in AREAS]
    )
    for ended, review in reviewed:
        losses = [0.0] * len(AREAS)
        for move in review.moves:
            if move.actor == game_pb2.ACTOR_PLAYER:
                index = AREAS.index(area_of(move))
                report.areas[index].moves += 1
                if is_mistake(move):
                    report.areas[index].mistakes += 1
                    losses[index] += min(move.harm, _MAX_HARM)
        game = report.series.add(game_id=ended.game_id, loss=sum(losses), area_losses=losses)
        game.as_landlord = ended.stored.outcome.landlord == review.seat
        game.running_loss = fmean(one.loss for one in report.series[-_RUNNING_GAMES:])
        if ended.stored.ended_at:
            game.end_time.FromMilliseconds(ended.stored.ended_at)

    series = list(report.series)
    report.landlord_games = sum(game.as_landlord for game in series)
    by_area = [[game.area_losses[index] for game in series] for index in range(len(AREAS))]
    for area, losses in zip(report.areas, by_area, strict=True):
        area.loss, area.error = _mean(losses), _error(losses) if len(losses) > 1 else 0
        by_game = list(zip(losses, series, strict=True))
        area.as_landlord = _mean([loss for loss, game in by_game if game.as_landlord])
        area.as_peasant = _mean([loss for loss, game in by_game if not game.as_landlord])
    report.weakest = _weakest(by_area)
    _add_trend(report, [game.loss for game in series])
    return report


def _weakest(by_area: Sequence[Sequence[float]]) -> Area:
    """Returns the area whose losses, game by game, are clearly above those of every other area."""

    def leads(own: Sequence[float], other: Sequence[float]) -> bool:
        # A rare disaster would swamp the evidence of the other games, and a root tames it.
        gaps = [sqrt(one) - sqrt(two) for one, two in zip(own, other, strict=True)]
        return sum(own) > sum(other) and _mean(gaps) > _WEAKEST_ERRORS * _error(gaps)

    for area, own in zip(AREAS, by_area, strict=True):
        if len(own) >= MIN_GAMES and all(other is own or leads(own, other) for other in by_area):
            return area
    return coach_pb2.AREA_UNSPECIFIED


def _add_trend(report: Weaknesses, losses: Sequence[float]) -> None:
    if not (half := len(losses) // 2):
        return
    earlier, later = losses[:half], losses[half:]
    report.earlier_loss, report.later_loss = _mean(earlier), _mean(later)
    change = report.later_loss - report.earlier_loss
    noise = max(_TREND_ERRORS * hypot(_error(earlier), _error(later)), MIN_HARM)
    if half >= MIN_GAMES and abs(change) > noise:
        report.trend = coach_pb2.TREND_WORSENING if change > 0 else coach_pb2.TREND_IMPROVING


def _mean(values: Sequence[float]) -> float:
    return fmean(values) if values else 0


def _error(values: Sequence[float]) -> float:
    """Returns the standard error of the mean."""
    return stdev(values) / sqrt(len(values)) if len(values) > 1 else inf
