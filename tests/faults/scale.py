"""The sizes of the fault scenarios: short by default, or larger with FAULTS=long or FAULTS=soak."""

import os

LONG = os.environ.get("FAULTS") == "long"
SOAK = os.environ.get("FAULTS") == "soak"

TABLES = 200 if LONG else 4
THINK_SECONDS = 0.8 if LONG else 0.04
ENTRANTS = 27 if LONG else 9
LOST_REPLIES = 100 if LONG else 8
KILLS = 50 if LONG else 2
ROUNDS = 5 if LONG else 1
"""How often each other fault is repeated."""
