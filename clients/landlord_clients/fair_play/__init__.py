"""Ranks the pairs of players in a file of records by signs of collusion.

`census` reads who played whom, `signs` has the statistics, `mistakes` judges moves with `expert`,
and `suspects` puts them together.
"""

from landlord_clients.fair_play.suspects import Report, Suspects, find_suspects

__all__ = ["Report", "Suspects", "find_suspects"]
