"""What each play costs the hand that holds it, in each layout.

A low play costs about 1: the seat needs the lead to play it, and then loses the lead. A high play
costs less than 0, because it wins the lead back.
"""

from dataclasses import dataclass, replace

from landlord.rules import LAYOUTS, Layout


@dataclass(frozen=True, eq=False, kw_only=True)
class Costs:
    """The costs in one layout. `solos`, `pairs` and `trios` go by rank, starting at the three."""

    layout: Layout
    solos: tuple[float, ...]
    pairs: tuple[float, ...]
    trios: tuple[float, ...]
    bombs: tuple[float, ...]
    """By size, starting at four cards."""
    rocket: float
    tries_every_chain: bool
    """Whether a decomposition tries every chain. A hand of 33 cards has too many for that."""


_ONE_DECK = Costs(
    layout=LAYOUTS[3],
    solos=(1.2, 1.18, 1.15, 1.12, 1.08, 1.04, 1.0, 0.94, 0.85, 0.74, 0.58, 0.3, -0.35, -0.65, -1.0),
    pairs=(1.15, 1.12, 1.08, 1.03, 0.97, 0.9, 0.82, 0.72, 0.6, 0.44, 0.22, -0.1, -0.9),
    trios=(0.85, 0.82, 0.78, 0.73, 0.67, 0.6, 0.52, 0.42, 0.3, 0.15, -0.05, -0.3, -1.3),
    bombs=(-1.3,),
    rocket=-1.9,
    tries_every_chain=True,
)
_TWO_DECKS = Costs(
    layout=LAYOUTS[4],
    solos=(1.2, 1.19, 1.17, 1.15, 1.12, 1.09, 1.05, 1.0, 0.94, 0.86, 0.76, 0.6, 0.25, -0.15, -0.6),
    pairs=(1.15, 1.13, 1.1, 1.07, 1.03, 0.98, 0.92, 0.85, 0.76, 0.64, 0.5, 0.25, -0.2, -0.6, -1.0),
    trios=(1.0, 0.97, 0.93, 0.88, 0.82, 0.75, 0.66, 0.55, 0.42, 0.26, 0.08, -0.15, -0.6),
    bombs=(-0.9, -1.3, -1.6, -1.9, -2.2),
    rocket=-2.0,
    tries_every_chain=False,
)
COSTS = {2: replace(_ONE_DECK, layout=LAYOUTS[2]), 3: _ONE_DECK, 4: _TWO_DECKS}
"""The costs, by the number of players."""
