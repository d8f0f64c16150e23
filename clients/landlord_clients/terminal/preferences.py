"""The player's preferences, which apply to every table until the program exits."""

from dataclasses import dataclass

FORCED_PASS_SECONDS = 1.5
"""The delay before an automatic pass.

An instant pass would tell the other players that this player had no legal play. So the delay is
about as long as a person takes.
"""


@dataclass
class Preferences:
    forced_pass: bool = False
    """Whether to pass automatically when no play is legal."""
    bell: bool = False
    """Whether to ring the terminal's bell for the player's turn, a bomb and the result."""
