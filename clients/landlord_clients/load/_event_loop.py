"""Runs an event loop that is tuned for generating load."""

import asyncio
import gc
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


def run_on_fastest_loop(work: Coroutine[Any, Any, T]) -> T:
    """Runs a coroutine with few garbage collections, and on uvloop where that exists."""
    # With thousands of streams, a garbage collection is slow and would look like server latency.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    if sys.platform == "win32":
        return asyncio.run(work)
    import uvloop

    return uvloop.run(work)
