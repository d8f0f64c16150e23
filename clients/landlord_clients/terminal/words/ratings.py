"""The text for a rated game: whether it counts, and what it did to the rating."""

from landlord.v1 import player_pb2, table_pb2
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.language import _


def effect(value: table_pb2.RatingEffect.ValueType) -> str:
    """Returns why a rated game does not fully count, or `""` if it does."""
    return {
        table_pb2.RATING_EFFECT_NONE: _(
            "This game does not count for your rating, because a new guest plays in it."
        ),
        table_pb2.RATING_EFFECT_PROVISIONAL: _(
            "A new guest plays in this game, so it counts only while your rating is provisional."
        ),
    }.get(value, "")


def describe(change: player_pb2.RatingChange) -> str:
    """Returns the new rating with the game's own change, and then any correction."""
    if change.effect == table_pb2.RATING_EFFECT_NONE:
        return effect(change.effect)
    # The parts are taken from the rounded ratings, so that the figures on screen add up.
    correction = round(change.correction)
    own = terms.score(round(change.after) - round(change.before) - correction)
    if not correction:
        return _("Your rating is {rating:.0f} ({change}).", rating=change.after, change=own)
    return _(
        "Your rating is {rating:.0f}: {change} for this game, and {correction} because you are now"
        " established, which drops your games against new guests.",
        rating=change.after,
        change=own,
        correction=terms.score(correction),
    )
