"""Runs a load test in a terminal, with a live display, and handles Ctrl-C."""

import asyncio
import signal
from contextlib import nullcontext
from time import monotonic

from rich.console import Console
from rich.live import Live

from landlord_clients.load._display import live_display
from landlord_clients.load._plan import Plan
from landlord_clients.load._report import Progress, Report
from landlord_clients.load._run import run_load

_SECONDS_BETWEEN_FRAMES = 0.5


async def run_in_console(plan: Plan) -> Report | None:
    """Runs the plan and returns its report, or `None` if the run was cancelled.

    The first interrupt stops the measurement and lets the games finish. A second interrupt cancels
    the run. While the tables are still being seated, the first interrupt cancels it.
    """
    console, stop = Console(stderr=True), asyncio.Event()
    display = Live(console=console, auto_refresh=False, transient=True)
    seating, drawn_at = True, 0.0

    def show(progress: Progress) -> None:
        nonlocal seating, drawn_at
        seating = progress.phase == "seating"
        if display.is_started and monotonic() - drawn_at >= _SECONDS_BETWEEN_FRAMES:
            drawn_at = monotonic()
            display.update(live_display(plan, progress), refresh=True)

    def interrupt() -> None:
        if seating or stop.is_set():
            run.cancel()
        stop.set()

    run = asyncio.create_task(run_load(plan, show, stop))
    # Event loops on Windows have no `add_signal_handler`.
    before = {
        number: signal.signal(number, lambda *_: run.get_loop().call_soon_threadsafe(interrupt))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        with display if console.is_terminal else nullcontext():
            await asyncio.wait([run])
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return None if run.cancelled() else run.result()
