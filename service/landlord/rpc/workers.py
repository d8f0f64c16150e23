"""Runs the server as one worker process or several, until a signal stops it."""

import asyncio
import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import Any

from prometheus_client.multiprocess import mark_process_dead

from landlord.background import Background
from landlord.rpc.process import listeners
from landlord.rpc.process.bot_process import run_bot_service
from landlord.rpc.process.logs import log_as_json
from landlord.rpc.process.metrics import SHARED_DIRECTORY
from landlord.rpc.server import Addresses, serve
from landlord.settings import Settings
from landlord.store import StoreError

log = logging.getLogger(__name__)

_YOUNG_OBJECTS = 20_000
"""The garbage collector's threshold. At the default of 700, it scans moves still in flight."""
_RESTART_SECONDS = 1.0
_BOT_START_SECONDS = 60


def run_server(settings: Settings, workers: int, announce: Callable[[Addresses], None]) -> None:
    """Serves until SIGTERM or SIGINT. Raises `OSError` or `StoreError` if it cannot start."""
    if workers == 1:
        _run(lambda stop: _serve(settings, None, announce, stop))
    else:
        _run(lambda stop: _supervise(settings, workers, announce, stop))


def _run(main: Callable[[asyncio.Event], Coroutine[Any, Any, None]]) -> None:
    async def until_signalled() -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        await main(stop)

    log_as_json()
    if sys.platform == "win32":
        asyncio.run(until_signalled())
    else:
        import uvloop

        uvloop.run(until_signalled())


async def _serve(
    settings: Settings,
    shared_http: listeners.HttpListeners | None,
    announce: Callable[[Addresses], None],
    stop: asyncio.Event,
) -> None:
    async with serve(settings, shared_http) as addresses:
        # What is loaded by now lives for ever, and the collector need not walk it again.
        gc.collect()
        gc.freeze()
        gc.set_threshold(_YOUNG_OBJECTS)
        log.info("serving", extra=addresses._asdict())
        announce(addresses)
        await stop.wait()
        log.info("draining")
    log.info("stopped")


async def _supervise(
    settings: Settings, workers: int, announce: Callable[[Addresses], None], stop: asyncio.Event
) -> None:
    """Runs several workers. Each is a new interpreter, since gRPC does not survive a fork."""
    # Windows cannot share a port, and macOS would give every gRPC connection to one worker.
    if sys.platform != "linux":
        raise OSError(
            "--workers needs Linux, which spreads a port's connections over processes: "
            "run several servers with the same --redis instead, each on its own --port"
        )
    async with AsyncExitStack() as stack:
        # Binding alone first proves that the port is ours, which SO_REUSEPORT would not.
        reserved = stack.enter_context(listeners.bind(settings.host, settings.port, "gRPC"))
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        http = listeners.listen_for_http(settings, stack)
        os.environ[SHARED_DIRECTORY] = stack.enter_context(tempfile.TemporaryDirectory())
        settings = replace(settings, port=reserved.getsockname()[1])
        if settings.bot_service is None:
            bots, found = Background(), asyncio.Future[str]()
            stack.push_async_callback(bots.close)
            bots.start(run_bot_service(found.set_result))
            settings = replace(
                settings, bot_service=await asyncio.wait_for(found, _BOT_START_SECONDS)
            )
        worker_tasks = Background()
        stack.push_async_callback(worker_tasks.close)
        reports: asyncio.Queue[Addresses | Exception] = asyncio.Queue()
        for _ in range(workers):
            worker_tasks.start(_supervise_worker(settings, http, reports, stop))
        for _ in range(workers):
            if isinstance(report := await reports.get(), Exception):
                raise report
        assert isinstance(report, Addresses)
        announce(report)
        await stop.wait()


async def _supervise_worker(
    settings: Settings,
    http: listeners.HttpListeners,
    reports: asyncio.Queue[Addresses | Exception],
    stop: asyncio.Event,
) -> None:
    spawn, first = multiprocessing.get_context("spawn"), True
    while True:
        ours, theirs = spawn.Pipe()
        worker = spawn.Process(target=_work, args=(settings, http, theirs))
        worker.start()
        theirs.close()
        try:
            await _readable(ours.fileno())
            report: Addresses | Exception = OSError("a worker ended before it could serve")
            with suppress(EOFError):
                report = ours.recv()
            if first:
                reports.put_nowait(report)
            await _readable(worker.sentinel)
        finally:
            ours.close()
            await _readable(worker.sentinel)
            worker.join()
            mark_process_dead(worker.pid)  # type: ignore[no-untyped-call]
        if stop.is_set() or (first and isinstance(report, Exception)):
            return
        first = False
        log.warning("a worker ended with status %s, and starts again", worker.exitcode)
        await asyncio.sleep(_RESTART_SECONDS)


def _work(settings: Settings, http: listeners.HttpListeners, supervisor: Connection) -> None:
    """Runs one worker. It drains when the supervisor closes its end of the pipe, or dies."""

    async def work(stop: asyncio.Event) -> None:
        orphaned = asyncio.ensure_future(_readable(supervisor.fileno()))
        orphaned.add_done_callback(lambda _: stop.set())
        await _serve(settings, http, report, stop)

    def report(outcome: Addresses | Exception) -> None:
        with suppress(OSError):
            supervisor.send(outcome)

    try:
        _run(work)
    except (OSError, StoreError) as error:
        report(error)


async def _readable(descriptor: int) -> None:
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(descriptor, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(descriptor)
