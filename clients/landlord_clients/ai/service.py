"""`BotService` over gRPC, with health checks and reflection."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from landlord.rules import Move, Phase, Play, View, count_cards
from landlord.rules.packed import holds
from landlord.v1 import bot_pb2, bot_pb2_grpc, convert, game_pb2
from landlord.v1.bot_pb2 import RankMovesRequest, RankMovesResponse
from landlord_clients.ai.answers import as_move
from landlord_clients.ai.coach.messages import explanation_to_proto
from landlord_clients.ai.rankings import SEARCH_SECONDS, Objective, RankingOptions, shortened
from landlord_clients.ai.scheduler import BotScheduler, RankingRequest, UnavailableError
from landlord_clients.ai.views import check_view

_SERVICE_NAME = "landlord.v1.BotService"
_LEVELS = {
    bot_pb2.BOT_LEVEL_NOVICE: "novice",
    bot_pb2.BOT_LEVEL_SKILLED: "skilled",
    bot_pb2.BOT_LEVEL_EXPERT: "expert",
    bot_pb2.BOT_LEVEL_MASTER: "master",
}
_LEVEL_NUMBERS = {name: number for number, name in _LEVELS.items()}
_MAX_WAIT_SECONDS, _SHUTDOWN_SECONDS = 30.0, 2
_MAX_EXPLAINED = 11
_SHARE_OF_DEADLINE = 0.75
"""The bots may use this share of the time until the call's deadline. The rest is a margin."""
_SERVER_OPTIONS = (
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", 1 << 18),
    ("grpc.server_handshake_timeout_ms", 10_000),
)


class BotServicer(bot_pb2_grpc.BotServiceServicer):
    def __init__(self, scheduler: BotScheduler) -> None:
        self._scheduler = scheduler

    async def RankMoves(
        self,
        request: RankMovesRequest,
        context: grpc.aio.ServicerContext[RankMovesRequest, RankMovesResponse],
    ) -> RankMovesResponse:
        is_advice = request.advisory or request.explain
        rank = self._scheduler.advise if is_advice else self._scheduler.move
        try:
            parsed = _parse_request(request, context.time_remaining())
            result = await rank(parsed)
        except ValueError as error:
            await context.abort(grpc.StatusCode.INVALID_ARGUMENT, str(error))
        except UnavailableError as error:
            await context.abort(grpc.StatusCode.UNAVAILABLE, str(error))
        response = RankMovesResponse(level=_LEVEL_NUMBERS[result.level])
        for move, chance, points in shortened(
            result.ranking, request.max_moves, parsed.options.also
        ):
            suggestion = response.suggestions.add(
                move=convert.move_to_proto(move), win_chance=chance, expected_points=points
            )
            if explanation := result.explanations.get(move):
                suggestion.explanation.CopyFrom(explanation_to_proto(explanation))
        return response


def _parse_request(request: RankMovesRequest, remaining: float | None) -> RankingRequest:
    """Converts a gRPC request whose deadline is `remaining` seconds away. Raises `ValueError`."""
    if not request.HasField("view"):
        raise ValueError("view is required")
    if request.level not in _LEVELS:
        raise ValueError(f"level must be one of {', '.join(_LEVEL_NUMBERS)}")
    if request.objective not in bot_pb2.Objective.values():
        raise ValueError("objective must be OBJECTIVE_WIN or OBJECTIVE_POINTS")
    if min(request.max_moves, request.time_budget.seconds, request.time_budget.nanos) < 0:
        raise ValueError("max_moves and time_budget cannot be negative")

    def read_view() -> View:
        view = convert.view_from_proto(request.view)
        check_view(view)
        return view

    objective: Objective = "points" if request.objective == bot_pb2.OBJECTIVE_POINTS else "win"
    options = RankingOptions(objective, request.win_chances)
    if request.HasField("also"):
        options = options._replace(also=_parse_legal_move(request.also, read_view()))
    timeout = _SHARE_OF_DEADLINE * min(remaining or _MAX_WAIT_SECONDS, _MAX_WAIT_SECONDS)
    seconds = SEARCH_SECONDS
    if request.HasField("time_budget"):
        seconds = request.time_budget.seconds + request.time_budget.nanos / 1e9
    return RankingRequest(
        read_view,
        _LEVELS[request.level],
        timeout,
        min(seconds, timeout),
        options,
        face_up=bool(request.view.open_hands),
        exact=request.exact_level,
        explained_moves=min(request.max_moves or _MAX_EXPLAINED, _MAX_EXPLAINED) * request.explain,
        background=request.background,
    )


def _parse_legal_move(message: game_pb2.Move, view: View) -> Move:
    """Converts the field `also`. Raises `ValueError` unless the move is legal in the view."""
    move = as_move(convert.move_from_proto(message), view)
    if isinstance(move, Play):
        held = view.phase is Phase.PLAYING and holds(count_cards(view.hand), move.counts)
        if held and (view.to_beat is None or move.beats(view.to_beat)):
            return move
    elif move in view.choices():
        return move
    raise ValueError("also must be a legal move")


@asynccontextmanager
async def serving(scheduler: BotScheduler, host: str, port: int) -> AsyncIterator[str]:
    """Runs the service and yields its address. Raises `OSError` if it cannot listen there."""
    server = grpc.aio.server(options=_SERVER_OPTIONS)
    bot_pb2_grpc.add_BotServiceServicer_to_server(BotServicer(scheduler), server)
    checks = health.aio.HealthServicer()
    await checks.set(_SERVICE_NAME, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    reflection.enable_server_reflection((_SERVICE_NAME, health.SERVICE_NAME), server)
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
        await server.stop(_SHUTDOWN_SECONDS)
        scheduler.close()
