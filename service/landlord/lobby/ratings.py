"""Ratings: openskill's Bradley-Terry model on the Elo scale, for one player against two."""

from collections.abc import Sequence
from math import hypot

from openskill.models import BradleyTerryFull

from landlord.formats.v1.lobby_pb2 import Skill, StoredPlayer
from landlord.v1 import bot_pb2, player_pb2

FIRST_RATING = 1500.0
FIRST_DEVIATION = 150.0
PROVISIONAL_GAMES = 20
HOUSE_RATINGS = {
    bot_pb2.BOT_LEVEL_NOVICE: 1330.0,
    bot_pb2.BOT_LEVEL_SKILLED: 1500.0,
    bot_pb2.BOT_LEVEL_EXPERT: 1650.0,
    bot_pb2.BOT_LEVEL_MASTER: 1700.0,
}
_HOUSE_DEVIATION = 30.0
_DRIFT = 3.0
"""Added to the deviation before each game, so that a rating can follow a player who improves."""
# With this beta, a lead of 400 points is odds of ten to one.
_MODEL = BradleyTerryFull(mu=FIRST_RATING, sigma=FIRST_DEVIATION, beta=122.8, tau=0)


def skill_of(stored: StoredPlayer | None) -> Skill:
    if stored is None or not stored.HasField("skill"):
        return Skill(mu=FIRST_RATING, sigma=FIRST_DEVIATION)
    return stored.skill


def house_skill(level: bot_pb2.BotLevel.ValueType) -> Skill:
    return Skill(mu=HOUSE_RATINGS[level], sigma=_HOUSE_DEVIATION)


def nearest_house_level(rating: float) -> bot_pb2.BotLevel.ValueType:
    return min(HOUSE_RATINGS, key=lambda level: abs(HOUSE_RATINGS[level] - rating))


def rate(skills: Sequence[Skill], landlord: int, landlord_won: bool) -> list[Skill]:
    """Each seat's skill after a game.

    openskill adds up a team, which would make any two peasants twice as strong as a landlord. So
    each peasant enters at half scale, and the landlord faces their average.
    """
    sides = [[landlord], [seat for seat in range(len(skills)) if seat != landlord]]
    teams = [
        [
            _MODEL.rating(
                skills[seat].mu / len(side), hypot(skills[seat].sigma, _DRIFT) / len(side)
            )
            for seat in side
        ]
        for side in sides
    ]
    rated = _MODEL.rate(teams, ranks=[1, 2] if landlord_won else [2, 1])
    after = {
        seat: Skill(mu=rating.mu * len(side), sigma=rating.sigma * len(side))
        for side, team in zip(sides, rated, strict=True)
        for seat, rating in zip(side, team, strict=True)
    }
    return [after[seat] for seat in sorted(after)]


def apply(stored: StoredPlayer, before: Skill, after: Skill) -> None:
    """Apply a game as a difference, so that two games settled at once both count."""
    skill = skill_of(stored)
    stored.skill.mu, stored.skill.sigma = (
        skill.mu + (after.mu - before.mu),
        skill.sigma * (after.sigma / before.sigma),
    )
    stored.rated_games += 1
    stored.unranked = True


def to_proto(stored: StoredPlayer) -> player_pb2.Rating:
    skill, games = skill_of(stored), stored.rated_games
    return player_pb2.Rating(
        value=skill.mu, deviation=skill.sigma, games=games, provisional=games < PROVISIONAL_GAMES
    )
