"""The player's preferences, which apply to every table until the program exits."""

from dataclasses import dataclass

FORCED_PASS_SECONDS = 1.5
"""The delay before an automatic pass.

It is fixed, and about as long as a person takes, so that it reveals nothing to the other players.
"""


@dataclass
class Preferences:
    forced_pass: bool = False
    bell: bool = False
