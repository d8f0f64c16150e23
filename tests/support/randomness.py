"""The same deals, seats and ids on every run, for an engine in the test's own process.

Each test has its own, which follow from its name. `DEALS=anything` gives every test others, to show
whether one leans on its cards. A server in another process still deals at random, and so does a
table whose clients race to add nonces: a test of those must hold for every deal.
"""

import os
import secrets
import sys
from functools import cache
from random import Random


def seed_randomness(monkeypatch, test):
    @cache
    def source(module, purpose):
        return Random(f"{os.environ.get('DEALS', '')} {test} {module} {purpose}")

    def source_of_caller(purpose):
        # Apart, so that a sign-in or a request id that comes sooner or later changes no deal.
        return source(sys._getframe(2).f_globals["__name__"], purpose)

    monkeypatch.setattr(
        secrets, "token_bytes", lambda n=None: source_of_caller(n).randbytes(n or 32)
    )
    monkeypatch.setattr(secrets, "SystemRandom", lambda: source_of_caller("order"))
