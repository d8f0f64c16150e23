"""One target: its channels, the calls in flight on them, and whether it still answers."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import grpc
from google.protobuf import message_factory
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from grpc_health.v1 import health_pb2

# Calls past a connection's stream limit queue silently. The engine allows 10,000, but proxies
# allow as few as 100, and more connections also reach more of a replica's workers.
_CALLS_PER_CHANNEL = 96
_OPTIONS = (
    ("grpc.keepalive_time_ms", 15_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.enable_retries", 0),
    ("grpc.max_receive_message_length", 64 << 20),
)
_TARGET = re.compile(r"(?:\[[0-9A-Fa-f:.]+\]|[\w.-]+):([0-9]{1,5})")


@dataclass(slots=True)
class Channel:
    """One HTTP/2 connection."""

    _channel: grpc.aio.Channel
    _methods: dict[type[Message], Any] = field(default_factory=dict)
    calls: int = 0

    def method(self, response_type: type[Message]) -> Any:
        """The callable of the one method that answers with this type."""
        if response_type not in self._methods:
            method = _method_answering(response_type.DESCRIPTOR)
            shape = ("unary_unary", "unary_stream", "stream_stream")
            self._methods[response_type] = getattr(
                self._channel, shape[method.server_streaming + method.client_streaming]
            )(
                f"/{method.containing_service.full_name}/{method.name}",
                request_serializer=request_type_for(response_type).SerializeToString,
                response_deserializer=response_type.FromString,
            )
        return self._methods[response_type]

    async def close(self) -> None:
        await self._channel.close()


def request_type_for(response_type: type[Message]) -> type[Message]:
    return message_factory.GetMessageClass(_method_answering(response_type.DESCRIPTOR).input_type)


@cache
def _method_answering(response: Any) -> MethodDescriptor:
    for service in response.file.services_by_name.values():
        for method in service.methods:
            if method.output_type is response:
                return method  # type: ignore[no-any-return]
    raise TypeError(f"no call answers with a {response.name}")


class Replica:
    def __init__(self, target: str, credentials: grpc.ChannelCredentials | None) -> None:
        match = _TARGET.fullmatch(target)
        if not match or not 0 < int(match[1]) < 65536:
            raise ValueError(f"a target is HOST:PORT, such as localhost:50051, not {target!r}")
        self.target = target
        self.failed_at = 0.0
        """When it last failed; 0 if it has been found healthy since."""
        self.silent_ticks = 0
        self.attempts: set[asyncio.Timeout] = set()
        self._credentials = credentials
        self._channels: list[Channel] = []

    @contextmanager
    def channel(self) -> Iterator[Channel]:
        """A channel with room for one more call."""
        channel = next((c for c in self._channels if c.calls < _CALLS_PER_CHANNEL), None)
        if channel is None:
            self._channels.append(channel := Channel(self._connect()))
        channel.calls += 1
        try:
            yield channel
        finally:
            channel.calls -= 1

    def _connect(self) -> grpc.aio.Channel:
        # The scheme keeps a host that is named like one, such as `unix`, a host.
        address = f"dns:///{self.target}"
        if self._credentials:
            return grpc.aio.secure_channel(address, self._credentials, _OPTIONS)
        return grpc.aio.insecure_channel(address, _OPTIONS)

    def fail(self) -> None:
        self.failed_at = asyncio.get_running_loop().time()

    def abandon(self) -> None:
        """Time out every call in flight, so that each goes on elsewhere."""
        self.fail()
        for limit in self.attempts:
            if not limit.expired():
                limit.reschedule(0)

    async def probe(self) -> None:
        try:
            with self.channel() as channel:
                check = channel.method(health_pb2.HealthCheckResponse)
                answer = await check(health_pb2.HealthCheckRequest(), timeout=5)
            healthy = answer.status == health_pb2.HealthCheckResponse.SERVING
        except grpc.aio.AioRpcError as error:
            if error.code() is not grpc.StatusCode.UNIMPLEMENTED:
                self.fail()
                return
            # An engine inside somebody's own server may have no health service.
            healthy = True
        self.silent_ticks = 0
        self.failed_at = 0.0
        if not healthy:
            self.fail()

    async def close(self) -> None:
        channels, self._channels = self._channels, []
        for channel in channels:
            await channel.close()
