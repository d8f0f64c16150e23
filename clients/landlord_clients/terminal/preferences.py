"""What a player has switched on for every table of one run."""

from dataclasses import dataclass

FORCED_PASS_SECONDS = 1.5
"""The same at every turn, and as long as a person takes, so that it tells the others nothing."""


@dataclass
class Preferences:
    forced_pass: bool = False
    bell: bool = False
