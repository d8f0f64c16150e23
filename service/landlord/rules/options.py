"""A table's options, which cannot change once the table is created."""

from dataclasses import dataclass
from typing import Literal

from landlord.rules.layout import LAYOUTS, Layout, layout_for

MAX_STAKE = 1_000_000
MAX_MULTIPLIER = 1_000_000_000
SHORTEST_CLOCK = 0.1
LONGEST_CLOCK = 3600.0
VARIANTS = ("wild_cards", "no_shuffle", "show_hands", "super_double")
"""The names of the fields of `Rules` that enable a variant."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """A table's options. `Rules()` is the standard game.

    Clocks are in seconds, and `None` means no clock. Raises `ValueError` for a value out of range,
    and for an option that the game for this many players does not have.
    """

    bidding: Literal["call_and_rob", "points"] = "call_and_rob"
    caller_may_rob_back: bool = False
    doubling: bool = True
    four_with_pair: bool = False
    base_stake: int = 1
    spring: bool = True
    max_multiplier: int | None = None
    bid_time: float | None = 15.0
    double_time: float | None = 10.0
    play_time: float | None = 30.0
    wild_cards: bool = False
    no_shuffle: bool = False
    show_hands: bool = False
    super_double: bool = False
    players: int = 3

    @property
    def layout(self) -> Layout:
        """The seats, cards and kinds of play of the game for this many players."""
        return LAYOUTS[self.players]

    @property
    def variants(self) -> tuple[str, ...]:
        """The names of the variants that are on. The classic game has none."""
        return tuple(name for name in VARIANTS if getattr(self, name))

    def __post_init__(self) -> None:
        for name in layout_for(self.players).refused_options:
            if getattr(self, name):
                raise ValueError(f"{name} cannot be combined with players={self.players}")
        if self.bidding not in ("call_and_rob", "points"):
            raise ValueError(f"bidding must be call_and_rob or points, not {self.bidding!r}")
        _check_integer("base_stake", self.base_stake, MAX_STAKE)
        if self.max_multiplier is not None:
            _check_integer("max_multiplier", self.max_multiplier, MAX_MULTIPLIER)
        for name in ("bid_time", "double_time", "play_time"):
            seconds = getattr(self, name)
            if seconds is not None and not SHORTEST_CLOCK <= seconds <= LONGEST_CLOCK:
                raise ValueError(
                    f"{name} must be from {SHORTEST_CLOCK} to {LONGEST_CLOCK:.0f} seconds, "
                    f"or no clock, not {seconds}"
                )


def _check_integer(name: str, value: int, most: int) -> None:
    if not isinstance(value, int) or not 1 <= value <= most:
        raise ValueError(f"{name} must be a whole number from 1 to {most:,}, not {value}")


STANDARD = Rules()
"""The default rules."""
