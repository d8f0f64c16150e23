"""The least that a grpc.aio server can do: `python noop_server.py PORT`."""

import sys

import grpc
import uvloop


async def nothing(body: bytes, context: object) -> bytes:
    return b""


async def serve(port: str) -> None:
    server = grpc.aio.server()
    methods = {"Nothing": grpc.unary_unary_rpc_method_handler(nothing)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("bench.Noop", methods)])
    server.add_insecure_port(f"127.0.0.1:{port}")
    await server.start()
    print("listening", flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(serve(sys.argv[1]))
