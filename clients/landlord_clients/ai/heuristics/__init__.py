"""The rule-based bots, in plain Python: they load at once and need no numpy."""
