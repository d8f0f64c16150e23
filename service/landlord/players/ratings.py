"""Ratings: openskill's Bradley-Terry model on the Elo scale, for one player against two.

Anyone can make guests and beat them, so a game is "proven" only if both opponents are known
players. Each player has two skills. The one from all rated games is shown while the player is
provisional. The one from proven games replaces it once they have played enough to be established.
"""

from collections.abc import Sequence
from math import hypot, isclose

from openskill.models import BradleyTerryFull

from landlord.formats.v1.lobby_pb2 import Skill, StoredPlayer, StoredRatedGame
from landlord.v1 import bot_pb2, game_pb2, player_pb2, table_pb2

FIRST_RATING = 1500.0
FIRST_DEVIATION = 150.0
GAMES_TO_ESTABLISH = 20
HOUSE_RATINGS = {
    bot_pb2.BOT_LEVEL_NOVICE: 1390.0,
    bot_pb2.BOT_LEVEL_SKILLED: 1500.0,
    bot_pb2.BOT_LEVEL_EXPERT: 1621.0,
    bot_pb2.BOT_LEVEL_MASTER: 1661.0,
}
"""The ratings that `python -m benchmarks.house_ratings` measures."""
_HOUSE_DEVIATION = 30.0
_DRIFT = 3.0
"""Added to the deviation before each game, so that a rating can follow a player who improves."""
# With this beta, a lead of 400 points is odds of ten to one.
_MODEL = BradleyTerryFull(mu=FIRST_RATING, sigma=FIRST_DEVIATION, beta=122.8, tau=0)


def skill_of(stored: StoredPlayer | None) -> Skill:
    if stored is None or not stored.HasField("skill"):
        return Skill(mu=FIRST_RATING, sigma=FIRST_DEVIATION)
    return stored.skill


def proven_skill_of(stored: StoredPlayer | None) -> Skill:
    has_one = stored is not None and stored.HasField("proven_skill")
    return stored.proven_skill if stored and has_one else skill_of(None)


def is_established(stored: StoredPlayer) -> bool:
    return stored.proven_games >= GAMES_TO_ESTABLISH


def is_known(stored: StoredPlayer | None) -> bool:
    """Returns whether the player has an account or is established."""
    return stored is not None and (bool(stored.user_id) or is_established(stored))


def house_skill(level: bot_pb2.BotLevel.ValueType) -> Skill:
    return Skill(mu=HOUSE_RATINGS[level], sigma=_HOUSE_DEVIATION)


def nearest_house_level(rating: float) -> bot_pb2.BotLevel.ValueType:
    return min(HOUSE_RATINGS, key=lambda level: abs(HOUSE_RATINGS[level] - rating))


def rate(skills: Sequence[Skill], landlord: int, landlord_won: bool) -> list[Skill]:
    """Returns each seat's skill after a game.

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


def effects_of(
    occupants: Sequence[table_pb2.Occupant], players: Sequence[StoredPlayer | None]
) -> list[table_pb2.RatingEffect.ValueType]:
    """Returns how a rated game among these seats counts for each of them."""
    known = [
        bool(occupant.house_level) or is_known(player)
        for occupant, player in zip(occupants, players, strict=True)
    ]
    effects = []
    for seat, player in enumerate(players):
        if all(known[:seat] + known[seat + 1 :]):
            effects.append(table_pb2.RATING_EFFECT_COUNTS)
        elif player and is_established(player):
            effects.append(table_pb2.RATING_EFFECT_NONE)
        else:
            effects.append(table_pb2.RATING_EFFECT_PROVISIONAL)
    return effects


def rate_game(
    occupants: Sequence[table_pb2.Occupant],
    players: Sequence[StoredPlayer | None],
    outcome: game_pb2.Outcome,
    announced: Sequence[table_pb2.RatingEffect.ValueType] = (),
) -> StoredRatedGame:
    """Returns each seat's skills before and after the game, and whether the game is proven.

    `announced` is what `effects_of` gave before the deal. It holds even after a deletion.
    """
    rated = StoredRatedGame()
    for occupant, player in zip(occupants, players, strict=True):
        house = house_skill(occupant.house_level) if occupant.house_level else None
        rated.before.append(house or skill_of(player))
        rated.proven_before.append(house or proven_skill_of(player))
    rated.after.extend(rate(rated.before, outcome.landlord, outcome.landlord_won))
    rated.proven_after.extend(rate(rated.proven_before, outcome.landlord, outcome.landlord_won))
    effects = announced or effects_of(occupants, players)
    rated.proven.extend(effect == table_pb2.RATING_EFFECT_COUNTS for effect in effects)
    return rated


def preview(rated: StoredRatedGame, seat: int, stored: StoredPlayer, away: bool) -> None:
    """Sets `rated.after` to the rating that the player will see, for use in their history."""
    afterwards = StoredPlayer()
    afterwards.CopyFrom(stored)
    apply(afterwards, rated, seat, away)
    rated.after[seat].CopyFrom(afterwards.skill)


def apply(stored: StoredPlayer, rated: StoredRatedGame, seat: int, away: bool) -> None:
    proven = proven_skill_of(stored)
    if rated.proven and rated.proven[seat]:
        proven = with_change(proven, rated.proven_before[seat], rated.proven_after[seat])
        stored.proven_games += not away
    stored.proven_skill.CopyFrom(proven)
    shown = with_change(skill_of(stored), rated.before[seat], rated.after[seat])
    stored.skill.CopyFrom(proven if is_established(stored) else shown)
    stored.rated_games += 1
    stored.needs_ranking = True


def with_change(skill: Skill, before: Skill, after: Skill) -> Skill:
    """Applies a game's change as a difference, so two games settled at once both count."""
    return Skill(
        mu=skill.mu + (after.mu - before.mu), sigma=skill.sigma * (after.sigma / before.sigma)
    )


def change_to_proto(rated: StoredRatedGame, seat: int) -> player_pb2.RatingChange:
    """Returns what a game did to the seat's rating, with any correction apart."""
    before, after, correction = rated.before[seat].mu, rated.after[seat].mu, 0.0
    effect = table_pb2.RATING_EFFECT_COUNTS
    if rated.proven and not rated.proven[seat]:
        has_moved = not isclose(before, after)
        effect = table_pb2.RATING_EFFECT_PROVISIONAL if has_moved else table_pb2.RATING_EFFECT_NONE
    elif rated.proven and isclose(after, rated.proven_after[seat].mu):
        # The proven skill is the one shown after the game. If it was before too, this is 0.
        correction = rated.proven_before[seat].mu - before
    return player_pb2.RatingChange(
        before=before,
        after=after,
        game_change=after - before - correction,
        correction=correction,
        effect=effect,
    )


def to_proto(stored: StoredPlayer) -> player_pb2.Rating:
    skill = skill_of(stored)
    return player_pb2.Rating(
        value=skill.mu,
        deviation=skill.sigma,
        games=stored.rated_games,
        provisional=not is_established(stored),
        proven_games=stored.proven_games,
    )
