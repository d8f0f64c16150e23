"""`landlord bot-service`: the bots behind gRPC, for engines to call."""

import os
from typing import Annotated

import typer


def command(
    host: Annotated[
        str, typer.Option(help="The address to listen on. Keep it off the public network.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 50052,
    exit_with_stdin: Annotated[
        bool,
        typer.Option(
            "--exit-with-stdin", help="Stop when standard input closes, as with a parent."
        ),
    ] = False,
) -> None:
    """Serve the bots that choose house bots' moves and give hints.

    `landlord serve` starts one of these by itself, unless it is given --bot-service.
    """
    import asyncio
    import signal
    import threading

    from landlord_clients.ai.cores import limit_blas_threads
    from landlord_clients.ai.scheduler import BotScheduler
    from landlord_clients.ai.service import serving

    async def serve() -> None:
        loop, stopped, scheduler = asyncio.get_running_loop(), asyncio.Event(), BotScheduler()

        def stop(*_: object) -> None:
            loop.call_soon_threadsafe(stopped.set)

        def stop_at_end_of(descriptor: int) -> None:
            while os.read(descriptor, 4096):
                pass
            stop()

        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, stop)
        if exit_with_stdin:
            threading.Thread(target=stop_at_end_of, args=[_detach_stdin()], daemon=True).start()
        async with serving(scheduler, host, port) as address:
            print(f"listening on {address}", flush=True)
            scheduler.start_loading()
            await stopped.wait()
        # A normal exit would destroy the compiler's state while a thread may still be using it.
        os._exit(0)

    limit_blas_threads()
    asyncio.run(serve())


def _detach_stdin() -> int:
    """Moves standard input to a new descriptor, and returns that descriptor.

    Descriptor 0 becomes the null device. This is needed on Windows, where importing numpy inspects
    standard input, and hangs if another thread is reading it.
    """
    descriptor = os.dup(0)
    with open(os.devnull, "rb") as null:
        os.dup2(null.fileno(), 0)
    return descriptor
