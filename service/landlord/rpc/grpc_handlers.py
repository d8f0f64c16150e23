"""The gRPC transport."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import aclosing
from functools import partial
from typing import Any, NoReturn
from urllib.parse import unquote

import grpc
from google.protobuf.message import Message

from landlord.errors import RefusedError
from landlord.rpc import status
from landlord.rpc.dispatch import Dispatcher, parse
from landlord.rpc.gate import Origin
from landlord.rpc.methods import Method

# Messages cross as bytes, because grpc reports one that it cannot parse as a fault of the server.
Context = grpc.aio.ServicerContext[bytes, bytes]


def add_handlers(server: grpc.aio.Server, dispatcher: Dispatcher) -> None:
    services: dict[str, dict[str, grpc.RpcMethodHandler[Any, Any]]] = defaultdict(dict)
    for method in dispatcher.methods:
        service = method.descriptor.containing_service.full_name
        services[service][method.descriptor.name] = _handler(dispatcher, method)
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(*service) for service in services.items()]
    )


def _handler(dispatcher: Dispatcher, method: Method) -> "grpc.RpcMethodHandler[Any, Any]":
    async def unary(body: bytes, context: Context) -> bytes:
        try:
            request = parse(method.request_type, body)
            response = await dispatcher.unary(method, request, _origin(context))
        except RefusedError as error:
            await _abort(context, error)
        return response.SerializeToString()

    async def stream(body: Any, context: Context) -> None:
        try:
            many = method.descriptor.client_streaming
            request = _requests(method, context) if many else parse(method.request_type, body)
            responses = dispatcher.wire_stream(method, request, _origin(context))
            async with aclosing(responses):
                async for response in responses:
                    await context.write(response)
        except RefusedError as error:
            await _abort(context, error)
        except grpc.aio.InternalError:
            pass  # The client went away during a write.

    if method.descriptor.client_streaming:
        return grpc.stream_stream_rpc_method_handler(stream)
    if method.descriptor.server_streaming:
        return grpc.unary_stream_rpc_method_handler(stream)
    return grpc.unary_unary_rpc_method_handler(unary)


async def _requests(method: Method, context: Context) -> AsyncIterator[Message]:
    while isinstance(body := await context.read(), bytes):
        yield parse(method.request_type, body)


def _origin(context: Context) -> Origin:
    headers: dict[str, str | bytes] = {}
    for name, value in context.invocation_metadata() or ():
        # A proxy may add its own X-Forwarded-For line after the client's.
        repeated = name == "x-forwarded-for" and name in headers
        headers[name] = f"{headers[name]!s},{value!s}" if repeated else value
    return Origin(headers, partial(_peer_address, context))


def _peer_address(context: Context) -> str:
    """From `ipv4:10.0.0.1:5000` or `ipv6:%5B::1%5D:5000`."""
    return unquote(context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")


async def _abort(context: Context, error: RefusedError) -> NoReturn:
    trailers = (("grpc-status-details-bin", status.status_details(error)),)
    await context.abort(status.code_of(error), status.message_of(error), trailers)
