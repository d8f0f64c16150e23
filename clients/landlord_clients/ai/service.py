"""`BotService` over gRPC, with health checks and reflection."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from landlord.v1 import bot_pb2, bot_pb2_grpc, convert
from landlord.v1.bot_pb2 import RankMovesRequest, RankMovesResponse
from landlord_clients.ai.reading import THINKING_SECONDS, check_view
from landlord_clients.ai.thinking import Thinker

_NAME = "landlord.v1.BotService"
_LEVELS = {
    bot_pb2.BOT_LEVEL_NOVICE: "novice",
    bot_pb2.BOT_LEVEL_SKILLED: "skilled",
    bot_pb2.BOT_LEVEL_EXPERT: "expert",
    bot_pb2.BOT_LEVEL_MASTER: "master",
}
_NUMBERS = {name: number for number, name in _LEVELS.items()}
_LONGEST_WAIT_SECONDS, _SHARE_OF_DEADLINE, _GRACE_SECONDS = 30.0, 0.75, 2
_OPTIONS = (("grpc.so_reuseport", 0), ("grpc.max_receive_message_length", 1 << 18))


class BotServicer(bot_pb2_grpc.BotServiceServicer):
    def __init__(self, thinker: Thinker) -> None:
        self._thinker = thinker

    async def RankMoves(
        self,
        request: RankMovesRequest,
        context: grpc.aio.ServicerContext[RankMovesRequest, RankMovesResponse],
    ) -> RankMovesResponse:
        try:
            _check(request)
            view = convert.view_from_proto(request.view)
            check_view(view)
        except ValueError as error:
            await context.abort(grpc.StatusCode.INVALID_ARGUMENT, str(error))
        remaining = context.time_remaining() or _LONGEST_WAIT_SECONDS
        patience = _SHARE_OF_DEADLINE * min(remaining, _LONGEST_WAIT_SECONDS)
        seconds = THINKING_SECONDS
        if request.HasField("time_budget"):
            seconds = request.time_budget.seconds + request.time_budget.nanos / 1e9
        level, advice = await self._thinker.answer(
            view, _LEVELS[request.level], request.win_chances, min(seconds, patience), patience
        )
        response = RankMovesResponse(level=_NUMBERS[level])
        for move, chance in advice[: request.max_moves or None]:
            response.suggestions.add(move=convert.move_to_proto(move), win_chance=chance)
        return response


def _check(request: RankMovesRequest) -> None:
    if not request.HasField("view"):
        raise ValueError("view is required")
    if request.level not in _LEVELS:
        raise ValueError(f"level must be one of {', '.join(_NUMBERS)}")
    if min(request.max_moves, request.time_budget.seconds, request.time_budget.nanos) < 0:
        raise ValueError("max_moves and time_budget cannot be negative")


@asynccontextmanager
async def serving(thinker: Thinker, host: str, port: int) -> AsyncIterator[str]:
    """Serve, and give the address. Raises `OSError` if that cannot be listened on."""
    server = grpc.aio.server(options=_OPTIONS)
    bot_pb2_grpc.add_BotServiceServicer_to_server(BotServicer(thinker), server)
    checks = health.aio.HealthServicer()
    await checks.set(_NAME, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    reflection.enable_server_reflection((_NAME, health.SERVICE_NAME), server)
    if ":" in host and not host.startswith("["):
        host = f"[{host}]"
    try:
        port = server.add_insecure_port(f"{host}:{port}")
    except RuntimeError:
        raise OSError(
            f"cannot listen on {host}:{port}: the port is in use, or the host is not this machine"
        ) from None
    await server.start()
    try:
        yield f"{host}:{port}"
    finally:
        await checks.enter_graceful_shutdown()
        await server.stop(_GRACE_SECONDS)
        thinker.close()
