"""Runs an engine inside `landlord play` or `landlord open`, for games without a server."""

import logging
import os
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

import grpc

from landlord.rpc.engine import Engine
from landlord.rpc.transports.grpc import SERVER_OPTIONS
from landlord.settings import DAY, Settings
from landlord.store import StoreError, StoreInUseError

_FOREVER = 36_500 * DAY
_MAX_LOG_BYTES = 1_000_000


class OfflineEngine(NamedTuple):
    target: str
    directory: Path


@asynccontextmanager
async def run_offline(data: Path, house_delay: float) -> AsyncIterator[OfflineEngine]:
    """Runs an engine on the loopback address, with its store in the folder `data`.

    If another process is using `data`, a numbered folder inside it is used instead. Raises
    `landlord.store.StoreError`.
    """
    async with AsyncExitStack() as stack:
        stack.enter_context(_logging_to(data / "engine.log"))
        for number in count(1):
            directory = data if number == 1 else data / f"window-{number}"
            try:
                engine = await stack.enter_async_context(Engine(_settings(directory, house_delay)))
            except StoreInUseError:
                continue
            break
        server = grpc.aio.server(options=[*SERVER_OPTIONS, ("grpc.so_reuseport", 0)])
        engine.add_to(server)
        port = server.add_insecure_port("127.0.0.1:0")
        await server.start()
        stack.push_async_callback(server.stop, 1)
        stack.callback(engine.drain)
        yield OfflineEngine(f"127.0.0.1:{port}", directory)


@asynccontextmanager
async def serve_offline(data: Path, house_delay: float, port: int) -> AsyncIterator[None]:
    """Serves the browser game on this loopback port. Raises `ListenError` or `StoreError`."""
    from landlord.rpc.server import Server

    settings = replace(_settings(data, house_delay), port=0, http_port=port, drain_time=1)
    with _logging_to(data / "engine.log"):
        async with Server(settings):
            yield


def _settings(directory: Path, house_delay: float) -> Settings:
    return Settings(
        data=directory,
        house_delay=house_delay,
        bot_timeout=60,
        quick_match_wait=0,
        tables_per_player=1000,
        analysis_seconds_per_minute=60,
        table_retention=_FOREVER,
        record_retention=_FOREVER,
        guest_retention=_FOREVER,
    )


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    """Sends the logs of the engine, gRPC's core and the bot process to a file, not the screen.

    gRPC's core and the bot process write directly to descriptor 2. So descriptor 2 is redirected to
    the file, and `sys.stderr` gets a new descriptor that still reaches the screen.
    """
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        too_long = path.exists() and path.stat().st_size > _MAX_LOG_BYTES
        log = path.open("w" if too_long else "a", encoding="utf-8", buffering=1)
    except OSError as error:
        why = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise StoreError(
            f"cannot use {path.parent} as the data directory ({why}): choose another with --data"
        ) from None
    before = sys.stderr, sys.__stderr__
    with (
        log,
        open(os.dup(2), "w", encoding=sys.stderr.encoding, errors="replace", buffering=1) as screen,
    ):
        logging.basicConfig(stream=log, format="%(asctime)s %(name)s: %(message)s", force=True)
        logging.captureWarnings(True)
        os.dup2(log.fileno(), 2)
        sys.stderr = sys.__stderr__ = screen  # type: ignore[misc]
        try:
            yield
        finally:
            os.dup2(screen.fileno(), 2)
            sys.stderr, sys.__stderr__ = before  # type: ignore[misc]
            logging.basicConfig(handlers=[logging.NullHandler()], force=True)
