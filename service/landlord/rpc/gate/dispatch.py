"""Runs a call in the same way for every transport: admit, decode, handle and count."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from time import perf_counter

from google.protobuf.message import Message
from grpc import StatusCode

from landlord.errors import RefusedError
from landlord.rpc.gate import status
from landlord.rpc.gate.admission import Gate, Origin
from landlord.rpc.gate.decoding import decode
from landlord.rpc.gate.methods import Method
from landlord.rpc.process.metrics import Metrics


class Dispatcher:
    """Runs calls. Whatever goes wrong, a call raises only `RefusedError`.

    A transport calls `admit` before it receives a request's bytes, then `read`, and then `unary` or
    `stream`. These last two check the token again, since the bytes may have been slow to come.
    """

    def __init__(self, methods: list[Method], gate: Gate, metrics: Metrics) -> None:
        self.methods = methods
        self.gate = gate
        self._metrics = metrics

    async def admit(self, method: Method, origin: Origin) -> Origin:
        """Checks the token and the rate. Returns the origin, marked as `charged`."""
        try:
            await self.gate.admit(method.access, origin)
        except Exception as error:
            raise await self._refusal(method, origin, error) from None
        return Origin(origin.headers, origin.peer, charged=True)

    async def read(
        self, method: Method, body: bytes, origin: Origin, *, as_json: bool = False
    ) -> Message:
        try:
            return decode(method.request_type, body, as_json=as_json)
        except Exception as error:
            raise await self._refusal(method, origin, error) from None

    async def unary(self, method: Method, request: Message, origin: Origin) -> Message:
        started = perf_counter()
        try:
            caller = await self.gate.admit(method.access, origin)
            response: Message = await method.handler(request, caller)
        except Exception as error:
            raise await self._refusal(method, origin, error) from None
        self._metrics.count_call(method.descriptor.name, "OK", perf_counter() - started)
        return response

    async def stream(
        self, method: Method, request: Message | AsyncIterator[Message], origin: Origin
    ) -> AsyncGenerator[Message, None]:
        """Yields the responses. Close it when the call ends, to release its table at once."""
        try:
            caller = await self.gate.admit(method.access, origin)
            async with aclosing(method.handler(request, caller)) as responses:
                async for response in responses:
                    yield response
        except Exception as error:
            raise await self._refusal(method, origin, error) from None
        except BaseException:
            self._metrics.count_call(method.descriptor.name, "CANCELLED")
            raise
        self._metrics.count_call(method.descriptor.name, "OK")

    async def _refusal(self, method: Method, origin: Origin, error: Exception) -> RefusedError:
        refusal = status.as_refusal(error)
        code = status.code_of(refusal)
        self._metrics.count_call(method.descriptor.name, code.name)
        if code is StatusCode.INVALID_ARGUMENT:
            await self.gate.delay_refusal(origin)
        return refusal
