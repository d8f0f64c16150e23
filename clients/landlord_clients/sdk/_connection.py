"""`Connection`, which sends each call to one of several replicas and retries it on failure."""

import asyncio
import random
import secrets
from collections import Counter
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, TypeVar

import grpc
from google.protobuf.message import Message

from landlord.v1.admin_pb2 import AuditCoinsResponse
from landlord.v1.coach_pb2 import AnalysePositionResponse, AnswerExerciseResponse
from landlord.v1.play_pb2 import GetHintResponse
from landlord.v1.record_pb2 import ReviewGameResponse
from landlord_clients.sdk._errors import (
    LandlordError,
    from_rpc,
    is_replica_fault,
    is_retryable,
    unreachable,
)
from landlord_clients.sdk._replica import CALLS_PER_CHANNEL, Channel, ChannelSettings, Replica
from landlord_clients.sdk._routing import HINT_KEY, in_preferred_order, is_valid_hint

Response = TypeVar("Response", bound=Message)
Metadata = tuple[tuple[str, str], ...]

DEFAULT_TARGET = "localhost:50051"
ANSWER_TIMEOUT = 10.0
"""The seconds after which an unanswered request is sent again."""

_SLOW_RESPONSES = (
    GetHintResponse,
    ReviewGameResponse,
    AnalysePositionResponse,
    AnswerExerciseResponse,
    AuditCoinsResponse,
)
"""The responses of the calls that wait for a bot or read every wallet. They time out later."""
_SLOW_ANSWER_TIMEOUT = 120.0
_FIRST_CONTACT_PATIENCE = 5.0
"""The seconds to keep retrying if no replica has ever answered."""
# The watchdog wakes every `_TICK` seconds. It measures a replica's silence in ticks, and not by the
# clock, so that a stall of this process does not make the replicas look frozen.
_TICK = 0.2
_TICKS_BEFORE_PROBE = 2
_TICKS_BEFORE_FROZEN = 6


class CallAttempt(NamedTuple):
    """One attempt at a call: where it is sent, and the timeout that ends it."""

    replica: Replica
    channel: Channel
    timeout: asyncio.Timeout
    hint: Metadata

    def start(self, requests: object, response_type: type[Message], metadata: Metadata) -> Any:
        """Starts the call with its request, or a stream of requests, and returns the call."""
        return self.channel.method(response_type)(requests, metadata=metadata + self.hint)


class Connection:
    """A connection to the replicas of one deployment. Clients on one event loop may share it.

    `targets` is one `HOST:PORT`, or several in a list or separated by commas. With the `websocket`
    transport, the targets are HTTP ports, and `json` sends JSON in place of binary protobuf. `tls`
    is `True` to trust the usual certificate authorities, or the path of a PEM file with the
    certificates to trust.

    With `routing_hint`, the calls about one table prefer the same target, and name the table so
    that a proxy can do likewise. Without it, each call goes to the least busy target.

    During an outage, a call is retried for up to `patience` seconds. Up to `calls_per_channel`
    calls share one gRPC connection. Raises `ValueError` for a bad target or PEM file.
    """

    def __init__(
        self,
        targets: str | Iterable[str] = DEFAULT_TARGET,
        *,
        tls: bool | Path | str = False,
        patience: float = 60.0,
        transport: Literal["grpc", "websocket"] = "grpc",
        json: bool = False,
        routing_hint: bool = True,
        calls_per_channel: int | None = None,
    ) -> None:
        names = targets.split(",") if isinstance(targets, str) else list(targets) or [""]
        if transport not in ("grpc", "websocket"):
            raise ValueError(f"transport must be grpc or websocket, not {transport!r}")
        if json and transport != "websocket":
            raise ValueError("JSON is for the websocket transport")
        max_calls = calls_per_channel or CALLS_PER_CHANNEL
        settings = ChannelSettings(
            transport == "websocket", json, max_calls, bool(tls), _read_ca_certificates(tls)
        )
        self.retries: Counter[str] = Counter()
        """The number of failures that were retried, by reason."""
        self._replicas = [Replica(name.strip(), settings) for name in names]
        self._patience = patience
        self._routing_hint = routing_hint
        self._has_had_answer = False
        self._watchdog: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        if watchdog := self._watchdog:
            self._watchdog = None
            watchdog.cancel()
            await asyncio.wait([watchdog])
        for replica in self._replicas:
            await replica.close()

    async def _call(
        self, request: Message, response_type: type[Response], metadata: Metadata
    ) -> Response:
        """Makes a unary call with retries. Every attempt has the same request id."""
        seconds = _SLOW_ANSWER_TIMEOUT if response_type in _SLOW_RESPONSES else ANSWER_TIMEOUT
        if getattr(request, "request_id", None) == "":
            request = type(request).FromString(request.SerializeToString())
            request.request_id = new_request_id()  # type: ignore[attr-defined]
        retry = Retry(self, getattr(request, "table_id", ""))
        while True:
            try:
                async with self._attempt(retry, seconds) as attempt:
                    response: Response = await attempt.start(request, response_type, metadata)
                    attempt.replica.silent_ticks, self._has_had_answer = 0, True
                    return response
            except LandlordError as error:
                await retry.wait_or_raise(error)

    @asynccontextmanager
    async def _attempt(self, retry: "Retry", seconds: float) -> AsyncIterator[CallAttempt]:
        """Runs one attempt on the best replica, and turns each failure into a `LandlordError`.

        The best replica is the first healthy one in the order that the table prefers. For a call
        about no table, it is the healthy one with the fewest calls in flight. If none is healthy,
        it is the one whose last failure is oldest.
        """
        if self._watchdog is None and len(self._replicas) > 1:
            self._watchdog = asyncio.create_task(self._watch_for_freezes())
        hint: Metadata = ()
        if self._routing_hint and is_valid_hint(table_id := retry.table_id):
            replicas = in_preferred_order(self._replicas, table_id)
            hint = ((HINT_KEY, table_id),) if retry.sends_hint else ()
        else:
            replicas = sorted(self._replicas, key=lambda each: len(each.attempt_timeouts))
        replica = min(replicas, key=lambda each: each.failed_at)
        try:
            async with asyncio.timeout(retry.scale_timeout(seconds)) as timeout:
                replica.attempt_timeouts.add(timeout)
                try:
                    with replica.channel() as channel:
                        yield CallAttempt(replica, channel, timeout, hint)
                finally:
                    replica.attempt_timeouts.remove(timeout)
        except TimeoutError:
            retry.sends_hint = False
            failure = unreachable(replica.target, "it does not answer")
        except grpc.aio.AioRpcError as error:
            failure = from_rpc(error, replica.target)
        except LandlordError as error:
            failure = error
        else:
            return
        self._has_had_answer |= failure.reason != "UNREACHABLE"
        if is_replica_fault(failure):
            replica.mark_failed()
        raise failure

    async def _watch_for_freezes(self) -> None:
        """Checks the health of silent replicas, and moves calls away from frozen replicas.

        The calls are aborted only if another replica is healthy, and are then retried there. A
        frozen replica keeps its sockets open, so gRPC's own keepalive would take 25 s to notice it.
        """
        probes: dict[Replica, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as group:
            while True:
                await asyncio.sleep(_TICK)
                for replica in self._replicas:
                    replica.silent_ticks += 1
                    needs_probe = replica.failed_at or replica.silent_ticks >= _TICKS_BEFORE_PROBE
                    if needs_probe and (replica not in probes or probes[replica].done()):
                        probes[replica] = group.create_task(replica.probe())
                frozen = [r for r in self._replicas if r.silent_ticks >= _TICKS_BEFORE_FROZEN]
                if any(not r.failed_at and r not in frozen for r in self._replicas):
                    for replica in frozen:
                        replica.abort_calls()


class Retry:
    """The retry state of one call or stream: how long to back off, and when to give up."""

    def __init__(self, connection: Connection, table_id: str) -> None:
        self.table_id = table_id
        """The table that the call is about, if any."""
        self.sends_hint = True
        """False after a timeout, or a replica's fault on a retry.

        A proxy would send each attempt with the hint to the same replica, even if it is frozen.
        """
        self._connection = connection
        self._failures = 0
        self._first_failure_time = 0.0
        self._cancellations = _cancellations()

    def scale_timeout(self, seconds: float) -> float:
        """Returns the timeout for the next attempt, which doubles after each failure, up to 4×.

        With a fixed timeout, retries could keep an overloaded server from recovering.
        """
        return seconds * (1 << min(self._failures, 2))

    def succeeded(self) -> None:
        self._failures, self.sends_hint = 0, True

    async def wait_or_raise(self, error: LandlordError) -> None:
        """Sleeps until it is time to retry. Raises `error` if the call should not be retried."""
        if _cancellations() > self._cancellations:
            # If a call fails just as its task is cancelled, gRPC may report only the failure.
            raise asyncio.CancelledError
        connection, now = self._connection, asyncio.get_running_loop().time()
        if not self._failures:
            self._first_failure_time = now
        elif is_replica_fault(error):
            self.sends_hint = False
        self._failures += 1
        patience = connection._patience
        if not connection._has_had_answer:
            # A target that has never answered is more likely mistyped than restarting.
            patience = min(patience, _FIRST_CONTACT_PATIENCE)
        others_untried = self._failures < len(connection._replicas) and is_replica_fault(error)
        if not is_retryable(error) or (
            now - self._first_failure_time >= patience and not others_untried
        ):
            raise error from None
        connection.retries[error.reason] += 1
        if not others_untried:
            longest = 0.025 * 2 ** min(self._failures, 5)
            await asyncio.sleep(random.uniform(longest / 2, longest))


def _cancellations() -> int:
    """Returns how many requests to cancel the current task are pending."""
    task = asyncio.current_task()
    return task.cancelling() if task else 0


def new_request_id() -> str:
    return secrets.token_hex(16)


def bearer(token: str) -> Metadata:
    """Returns the metadata that sends this token or admin key with a call."""
    if not (token.isascii() and token.isprintable()):
        raise ValueError("a token or key has only printable ASCII characters")
    return (("authorization", f"Bearer {token}"),)


def _read_ca_certificates(tls: bool | Path | str) -> bytes | None:
    """Returns the contents of the PEM file if `tls` is a path, and otherwise `None`."""
    if isinstance(tls, bool):
        return None
    try:
        ca_certificates = Path(tls).read_bytes()
    except OSError as error:
        raise ValueError(f"cannot read the certificates in {tls}: {error.strerror}") from None
    if b"-----BEGIN CERTIFICATE-----" not in ca_certificates:
        raise ValueError(f"{tls} holds no PEM certificate")
    return ca_certificates
