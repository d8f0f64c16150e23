"""Marks that choose the store of a test's engine.

A test with none of these marks runs on SQLite, which takes half the CPU time, or on Redis if the
environment has STORE=redis.
"""

import os

import pytest

DEFAULT_STORE = os.environ.get("STORE", "sqlite")
if DEFAULT_STORE not in ("sqlite", "redis"):
    raise pytest.UsageError(f"STORE must be sqlite or redis, not {DEFAULT_STORE!r}")

on_both_stores = pytest.mark.parametrize("store_kind", ["sqlite", "redis"])
"""For what depends on the store: formats, backups, retention, deletion, crashes, races, pages."""

on_redis = pytest.mark.parametrize("store_kind", ["redis"])
"""For a test that needs notices between replicas, or that rolls the store back."""

on_sqlite = pytest.mark.parametrize("store_kind", ["sqlite"])
"""For a test that needs replicas which get no notices, or that reads SQLite's tables."""
