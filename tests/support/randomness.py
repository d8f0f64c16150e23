"""Gives an engine in the test's own process the same deals, seats and ids on every run.

The seed is the test's name. `DEALS=anything` changes every seed, to show whether a test depends on
its cards. Deals are still random on a server in another process, and at a table whose clients race
to add nonces. A test of either must pass for every deal.
"""

import os
import secrets
import sys
from functools import cache
from random import Random


def seed_randomness(monkeypatch, test):
    """Replaces the random sources in `secrets` with sources that are seeded by the test's name."""

    @cache
    def source(module, purpose):
        return Random(f"{os.environ.get('DEALS', '')} {test} {module} {purpose}")

    def source_of_caller(purpose):
        # Each module and purpose has its own source, so that the timing of a sign-in or a request
        # id does not change a deal.
        return source(sys._getframe(2).f_globals["__name__"], purpose)

    monkeypatch.setattr(
        secrets, "token_bytes", lambda n=None: source_of_caller(n).randbytes(n or 32)
    )
    monkeypatch.setattr(secrets, "SystemRandom", lambda: source_of_caller("order"))
