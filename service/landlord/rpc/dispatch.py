"""Running a call, the same way for gRPC and for browsers: admit, handle, count, explain."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from time import perf_counter
from typing import TypeVar

from google.protobuf.message import DecodeError, Message

from landlord.errors import RefusedError, invalid
from landlord.rpc import status
from landlord.rpc.gate import Gate, Origin
from landlord.rpc.methods import Method
from landlord.rpc.metrics import Metrics

M = TypeVar("M", bound=Message)


def parse(message_type: type[M], body: bytes) -> M:
    try:
        return message_type.FromString(body)
    except DecodeError:
        raise invalid(f"the request is not a valid {message_type.DESCRIPTOR.name}") from None


class Dispatcher:
    """Whatever goes wrong, a call raises only `RefusedError`."""

    def __init__(self, methods: list[Method], gate: Gate, metrics: Metrics) -> None:
        self.methods = methods
        self._gate = gate
        self._metrics = metrics

    async def unary(self, method: Method, request: Message, origin: Origin) -> Message:
        started = perf_counter()
        try:
            caller = await self._gate.admit(method.access, origin)
            response: Message = await method.handler(request, caller)
        except Exception as error:
            raise self._refusal(method, error) from None
        self._metrics.count_call(method.descriptor.name, "OK", perf_counter() - started)
        return response

    async def stream(
        self, method: Method, request: Message | AsyncIterator[Message], origin: Origin
    ) -> AsyncGenerator[Message, None]:
        """Close it when the call ends, so that it lets go of its table at once."""
        async with aclosing(self.wire_stream(method, request, origin)) as responses:
            async for response in responses:
                yield method.response_type.FromString(response)

    async def wire_stream(
        self, method: Method, request: Message | AsyncIterator[Message], origin: Origin
    ) -> AsyncGenerator[bytes, None]:
        try:
            caller = await self._gate.admit(method.access, origin)
            async with aclosing(method.handler(request, caller)) as responses:
                async for response in responses:
                    yield response
        except Exception as error:
            raise self._refusal(method, error) from None
        except BaseException:
            self._metrics.count_call(method.descriptor.name, "CANCELLED")
            raise
        self._metrics.count_call(method.descriptor.name, "OK")

    def _refusal(self, method: Method, error: Exception) -> RefusedError:
        refusal = status.as_refusal(error)
        self._metrics.count_call(method.descriptor.name, status.code_of(refusal).name)
        return refusal
