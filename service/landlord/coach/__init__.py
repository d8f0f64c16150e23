"""The coach: reviews, analysis, playing on from an ended game, weaknesses and exercises."""

from landlord.coach.exercises import Exercises
from landlord.coach.kept_reviews import KeptReviews
from landlord.coach.positions import Positions

__all__ = ["Exercises", "KeptReviews", "Positions"]
