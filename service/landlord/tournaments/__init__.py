"""Duplicate tournaments, in which every table plays the same deals, and knockouts.

Both share their registration (`entrants`), coins (`fees`, `prizes`), views and timer (`director`).
`rounds`, `scoring` and `seeds` are the rules of a duplicate tournament. `cuts` has the rules of a
knockout, `roster` stores its entrants, and the package `knockout` plays it.
"""

from landlord.tournaments.service import Tournaments

__all__ = ["Tournaments"]
