"""Runs a `LoadWorker` in a child process. The parent polls it through standard input and output."""

import asyncio
import os
import pickle
import subprocess
import sys
from typing import Any, Self

from landlord_clients.load._event_loop import run_on_fastest_loop
from landlord_clients.load._plan import Phase, Plan
from landlord_clients.load._stats import LoadStats
from landlord_clients.load._worker import LoadWorker
from landlord_clients.sdk import LandlordError

_CHILD_CODE = f"from {__name__} import serve; serve()"


class WorkerProcess:
    """A `LoadWorker` that runs in a child process. It has the worker's `poll` and `close`."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process

    @classmethod
    async def start(cls, plan: Plan, number: int) -> Self:
        # The child has its own session, so Ctrl-C reaches only the parent. The parent then stops
        # the run.
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-c", _CHILD_CODE),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert process.stdin
        process.stdin.write(_framed((plan, number)))
        return cls(process)

    async def poll(self, phase: Phase) -> tuple[LoadStats, bool]:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        try:
            stdin.write(_framed(phase))
            size = int.from_bytes(await stdout.readexactly(4))
            answer: tuple[LoadStats, bool] | LandlordError = pickle.loads(
                await stdout.readexactly(size)
            )
        except (asyncio.IncompleteReadError, RuntimeError):
            raise ChildProcessError(f"load process {self._process.pid} died") from None
        if isinstance(answer, LandlordError):
            raise answer
        return answer

    async def close(self) -> None:
        if self._process.returncode is None:
            self._process.kill()
        await self._process.wait()


def _framed(value: object) -> bytes:
    data = pickle.dumps(value)
    return len(data).to_bytes(4) + data


def _receive() -> Any:
    size = int.from_bytes(sys.stdin.buffer.read(4))
    if not size:
        os._exit(1)  # The parent has gone.
    return pickle.loads(sys.stdin.buffer.read(size))


def serve() -> None:
    """Runs the child process: answers the parent's polls until the parent exits."""
    run_on_fastest_loop(_serve())


async def _serve() -> None:
    worker = LoadWorker(*_receive())
    while True:
        phase = await asyncio.to_thread(_receive)
        try:
            answer: object = await worker.poll(phase)
        except LandlordError as error:
            answer = error
        sys.stdout.buffer.write(_framed(answer))
        sys.stdout.buffer.flush()
