"""The Connect and gRPC-Web transport, over the same methods as gRPC."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf import json_format
from google.protobuf.descriptor_pb2 import MethodOptions
from google.protobuf.message import Message
from protobuf import wkt

from landlord.errors import RefusedError, invalid
from landlord.rpc import status
from landlord.rpc.dispatch import Dispatcher, parse
from landlord.rpc.gate import Origin
from landlord.rpc.http.asgi import App, Receive, Scope, Send, adding, header, say
from landlord.rpc.methods import Method

Context = RequestContext[Message, Message]

# Answers are for one player at one moment, and nginx would otherwise hold a stream's back.
_UNBUFFERED = {"cache-control": "no-store", "x-accel-buffering": "no"}


def connect_app(dispatcher: Dispatcher, max_message_bytes: int) -> App:
    """Every method but those that stream their requests, which browsers cannot call."""
    endpoints = {
        method.path: _endpoint(dispatcher, method)
        for method in dispatcher.methods
        if not method.descriptor.client_streaming
    }
    application: Any = _Application(
        service=None,
        endpoints=lambda _: endpoints,
        read_max_bytes=max_message_bytes,
        codecs=[_Binary(), _Json()],
    )

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if header(scope, "content-type").partition("+")[0] == "application/grpc":
            await say(send, 415, "this port speaks Connect and gRPC-Web: gRPC has its own")
            return
        # The library fails on a header that is not UTF-8, such as another program's cookie.
        headers = [(name, _ascii(value)) for name, value in scope["headers"]]
        await application(scope | {"headers": headers}, receive, adding(_UNBUFFERED, send))

    return app


class _Application(ConnectASGIApplication[None]):
    @property
    def path(self) -> str:
        return "/"


class _Binary:
    def name(self) -> str:
        return "proto"

    def encode(self, message: Message) -> bytes:
        return message.SerializeToString()

    def decode(self, data: bytes | bytearray, message_class: type[Message]) -> Message:
        try:
            return parse(message_class, bytes(data))
        except RefusedError as error:
            raise _connect_error(error) from None


class _Json:
    """Refuses unknown names: a misspelt `private` must not make a public table."""

    def name(self) -> str:
        return "json"

    def encode(self, message: Message) -> bytes:
        return json_format.MessageToJson(message, indent=None, ensure_ascii=False).encode()

    def decode(self, data: bytes | bytearray, message_class: type[Message]) -> Message:
        try:
            if not data.lstrip().startswith(b"{"):
                raise json_format.ParseError("it must be a JSON object")
            return json_format.Parse(bytes(data), message_class())
        except (json_format.ParseError, UnicodeError) as error:
            cause = str(error).partition("\n")[0].encode(errors="replace").decode()
            refusal = invalid(
                f"the request is not a valid {message_class.DESCRIPTOR.name}: {cause}"
            )
            raise _connect_error(refusal) from None


def _endpoint(dispatcher: Dispatcher, method: Method) -> Any:
    async def unary(request: Message, context: Context) -> Message:
        try:
            return await dispatcher.unary(method, request, _origin(context))
        except RefusedError as error:
            raise _connect_error(error) from None

    async def stream(request: Message, context: Context) -> AsyncIterator[Message]:
        try:
            async with aclosing(dispatcher.stream(method, request, _origin(context))) as responses:
                async for response in responses:
                    yield response
        except RefusedError as error:
            raise _connect_error(error) from None

    descriptor = method.descriptor
    reads = descriptor.GetOptions().idempotency_level == MethodOptions.NO_SIDE_EFFECTS
    info = MethodInfo(
        name=descriptor.name,
        service_name=descriptor.containing_service.full_name,
        input=method.request_type,
        output=method.response_type,
        idempotency_level=IdempotencyLevel.NO_SIDE_EFFECTS if reads else IdempotencyLevel.UNKNOWN,
        stream_type=StreamType.SERVER_STREAM if descriptor.server_streaming else StreamType.UNARY,
    )
    if descriptor.server_streaming:
        return Endpoint.server_stream(info, stream)
    return Endpoint.unary(info, unary)


def _origin(context: Context) -> Origin:
    sent = context.request_headers
    # A proxy may add its own X-Forwarded-For line after the client's.
    headers = {**sent, "x-forwarded-for": ",".join(sent.getall("x-forwarded-for"))}
    return Origin(headers, lambda: (context.client_address or "").rpartition(":")[0])


def _ascii(value: bytes) -> bytes:
    return value if value.isascii() else value.decode("latin-1").encode("ascii", "replace")


def _connect_error(error: RefusedError) -> ConnectError:
    info = status.error_info(error)
    # The library takes details in its own protobuf runtime, so this one crosses as bytes.
    detail = wkt.Any(
        type_url=f"type.googleapis.com/{info.DESCRIPTOR.full_name}", value=info.SerializeToString()
    )
    name = status.code_of(error).name
    return ConnectError(Code[name], status.message_of(error), [detail])
