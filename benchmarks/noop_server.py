"""A grpc.aio server that does no work, as a baseline: `python noop_server.py PORT`."""

import asyncio
import sys
from collections import defaultdict

import grpc
import uvloop

_UPDATE = bytes(80)
_tables: dict[bytes, list[asyncio.Queue[bytes]]] = defaultdict(list)


async def nothing(body: bytes, context: object) -> bytes:
    return b""


async def relay(_: object, context: grpc.aio.ServicerContext) -> None:
    """Imitates a move's traffic: sends one message to each of three seats for each one received."""
    seats = _tables[await context.read()]
    seats.append(unsent := asyncio.Queue())

    def broadcast() -> None:
        for seat in seats:
            seat.put_nowait(_UPDATE)

    async def write() -> None:
        while True:
            await context.write(await unsent.get())

    writer = asyncio.create_task(write())
    if len(seats) == 3:
        broadcast()
    try:
        while await context.read() is not grpc.aio.EOF:
            broadcast()
    finally:
        writer.cancel()


async def serve(port: str) -> None:
    server = grpc.aio.server()
    methods = {
        "Nothing": grpc.unary_unary_rpc_method_handler(nothing),
        "Relay": grpc.stream_stream_rpc_method_handler(relay),
    }
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("bench.Noop", methods)])
    server.add_insecure_port(f"127.0.0.1:{port}")
    await server.start()
    print("listening", flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(serve(sys.argv[1]))
