"""Connects to all the bot services behind one host name."""

import asyncio
import json

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from landlord.background import Background
from landlord.v1 import bot_pb2_grpc

_OPTIONS = (
    ("grpc.enable_http_proxy", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.min_reconnect_backoff_ms", 1000),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # Spreads calls over all the addresses of the name.
    ("grpc.lb_policy_name", "round_robin"),
    # Otherwise a new channel would take over the old one's connections.
    ("grpc.use_local_subchannel_pool", 1),
    # Nobody reads gRPC's debugging records, which take memory for each channel.
    ("grpc.enable_channelz", 0),
)
_HEALTHY_ONLY = ("grpc.service_config", json.dumps({"healthCheckConfig": {"serviceName": ""}}))
_RENEWAL_SECONDS = 2.0
_CONNECT_SECONDS = 5.0


class BotChannel:
    """A gRPC channel that can keep up with services that come, go and freeze.

    gRPC looks a name up again only when a connection closes, and a frozen peer closes nothing.
    A new channel looks it up at once, and calls only the addresses that answer its handshake.
    So `keep_fresh` replaces the channel every few seconds.
    """

    def __init__(self, target: str) -> None:
        self._target = target
        self._background = Background()
        self._has_health_checks: bool | None = None
        self._use(self._open())

    def keep_fresh(self, call_timeout: float) -> None:
        self._background.start(self._renew(call_timeout))

    async def close(self) -> None:
        await self._background.close()
        await self._channel.close()

    def _open(self) -> grpc.aio.Channel:
        # A hung program still completes handshakes, but fails health checks. The checks are used
        # only if the service offers them, since gRPC logs an error for each connection otherwise.
        options = [*_OPTIONS, _HEALTHY_ONLY] if self._has_health_checks else _OPTIONS
        return grpc.aio.insecure_channel(self._target, options)

    def _use(self, channel: grpc.aio.Channel) -> None:
        self._channel = channel
        self.stub: bot_pb2_grpc.BotServiceAsyncStub = bot_pb2_grpc.BotServiceStub(channel)

    async def _renew(self, call_timeout: float) -> None:
        while True:
            await asyncio.sleep(_RENEWAL_SECONDS)
            if self._has_health_checks is None:
                self._has_health_checks = await self._offers_health_checks()
            spare = self._open()
            try:
                async with asyncio.timeout(_CONNECT_SECONDS):
                    await spare.channel_ready()
            except TimeoutError:
                # If it is DNS that is down, the old connections still work.
                await spare.close()
            else:
                self._background.start(self._channel.close(grace=call_timeout))
                self._use(spare)

    async def _offers_health_checks(self) -> bool | None:
        """Returns whether the service has gRPC health checks, or `None` if it did not answer."""
        check = health_pb2_grpc.HealthStub(self._channel).Check  # type: ignore[attr-defined]
        try:
            response = await check(health_pb2.HealthCheckRequest(), timeout=_RENEWAL_SECONDS)
        except grpc.aio.AioRpcError as error:
            has_none = error.code() in (grpc.StatusCode.UNIMPLEMENTED, grpc.StatusCode.NOT_FOUND)
            return False if has_none else None
        return True if response.status == response.SERVING else None
