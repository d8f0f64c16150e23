"""Calling the bot service."""

import asyncio

import grpc

from landlord.errors import RefusedError
from landlord.v1 import bot_pb2, bot_pb2_grpc, errors_pb2

_CHANNEL_OPTIONS = (
    ("grpc.enable_http_proxy", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.min_reconnect_backoff_ms", 1000),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # A name with several addresses spreads the thinking over all of them.
    ("grpc.lb_policy_name", "round_robin"),
)


class BotClient:
    """Has no address until `connect`, so that the engine need not wait for the bots to start."""

    def __init__(self, timeout: float, *, restarts: bool) -> None:
        self._timeout = timeout
        self._restarts = restarts
        self._channel: grpc.aio.Channel | None = None
        self._stub: asyncio.Future[bot_pb2_grpc.BotServiceAsyncStub] = asyncio.Future()

    def connect(self, target: str) -> None:
        self._channel = grpc.aio.insecure_channel(target, _CHANNEL_OPTIONS)
        self._stub.set_result(bot_pb2_grpc.BotServiceStub(self._channel))

    async def close(self) -> None:
        if self._channel:
            await self._channel.close()

    async def rank_moves(self, request: bot_pb2.RankMovesRequest) -> bot_pb2.RankMovesResponse:
        try:
            if not self._stub.done():
                await asyncio.wait_for(asyncio.shield(self._stub), self._timeout)
            # A service that we restart is worth waiting for. Any other fails at once if it is down.
            return await self._stub.result().RankMoves(
                request, timeout=self._timeout, wait_for_ready=self._restarts
            )
        except TimeoutError:
            why = "it has not started"
        except grpc.aio.AioRpcError as error:
            why = error.code().name
        raise RefusedError(
            errors_pb2.ERROR_REASON_BOTS_UNAVAILABLE, f"the bot service did not answer ({why})"
        )
