"""Runs the bundled bot service in its own process, so that its thinking never blocks the engine."""

import asyncio
import logging
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

log = logging.getLogger(__name__)

_ANNOUNCEMENT = "listening on "
_MIN_PAUSE_SECONDS, _MAX_PAUSE_SECONDS = 0.1, 10.0


async def run_bot_service(found: Callable[[str], None]) -> None:
    """Keeps the service running until cancelled. `found` gets its address, which never changes."""
    address, pause = "", _MIN_PAUSE_SECONDS
    while True:
        try:
            process = await _spawn(port=address.rpartition(":")[2] or "0")
        except OSError as error:
            log.warning("the bot service cannot start yet: %s", error)
        else:
            try:
                assert process.stdout
                line = (await process.stdout.readline()).decode().strip()
                if line.startswith(_ANNOUNCEMENT):
                    pause = _MIN_PAUSE_SECONDS
                    if not address:
                        found(address := line.removeprefix(_ANNOUNCEMENT))
                    log.info("the bot service is on %s", address, extra={"bot_pid": process.pid})
                await process.stdout.read()
            finally:
                with suppress(ProcessLookupError):
                    process.kill()
                await process.communicate()
            log.warning(
                "the bot service ended with status %s, and starts again", process.returncode
            )
        await asyncio.sleep(pause)
        pause = min(pause * 2, _MAX_PAUSE_SECONDS)


async def _spawn(port: str) -> asyncio.subprocess.Process:
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "landlord_clients.cli", "bot-service"),
        *("--host", "127.0.0.1", "--port", port, "--exit-with-stdin"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Ctrl-C is for the engine, which needs its bots until it has drained.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
