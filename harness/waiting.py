"""Polls for a condition, so that tests of real processes do not depend on the machine's speed."""

import asyncio
import inspect
import time

PATIENCE = 60


def wait_until(condition, what="the condition", patience=PATIENCE):
    """Returns the first true value of `condition()`. Fails after `patience` seconds."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


async def eventually(condition, what="the condition", patience=PATIENCE):
    """Like `wait_until`, but does not block the event loop, and `condition` may be asynchronous."""
    deadline = time.monotonic() + patience
    while True:
        value = condition()
        if value := await value if inspect.isawaitable(value) else value:
            return value
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        await asyncio.sleep(0.02)
