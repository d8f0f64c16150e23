"""Calls the bot service, and monitors which of its levels answer."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from typing import Literal

import grpc

from landlord.errors import RefusedError, bots_unavailable
from landlord.rpc.process.bot_channel import BotChannel
from landlord.rules import Game
from landlord.v1 import bot_pb2, convert

log = logging.getLogger(__name__)

Result = Literal["answered", "stood_in", "failed"]
LEVELS = {n: name.removeprefix("BOT_LEVEL_").lower() for name, n in bot_pb2.BotLevel.items() if n}

_ADVICE_AT_ONCE = 4
"""Further advisory calls of one kind wait here, so that they never delay house bots' moves."""
_PROBE_SECONDS = 2.0


class BotClient:
    """Calls the bot service. Its address comes later, by `connect`, so the engine starts first."""

    def __init__(self, timeout: float, *, restarts: bool) -> None:
        self.on_call: list[Callable[[str, Result], None]] = []
        """Hooks that get the level and the result of each call."""
        self._timeout = timeout
        self._restarts = restarts
        self._channel: asyncio.Future[BotChannel] = asyncio.Future()
        self._advice: defaultdict[tuple[bool, bool], asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(_ADVICE_AT_ONCE)
        )
        """By `explain` and `background`, so that a plain hint never waits behind slower work."""

    def connect(self, target: str) -> None:
        self._channel.set_result(channel := BotChannel(target))
        # The bundled service has one fixed address, so it needs no new look-ups.
        if not self._restarts:
            channel.keep_fresh(self._timeout)

    async def close(self) -> None:
        if self._channel.done():
            await self._channel.result().close()

    async def rank_moves(self, request: bot_pb2.RankMovesRequest) -> bot_pb2.RankMovesResponse:
        """Asks for moves. Refuses if the service is down or late, or ignores `exact_level`."""
        try:
            response = await self._call(request)
        except RefusedError:
            self._count(request, "failed")
            raise
        self._count(request, "stood_in" if _stood_in(request, response) else "answered")
        return response

    async def watch(self, report: Callable[[dict[str, bool]], None]) -> None:
        """Until cancelled, asks each level for a bid, and reports whenever its health changes.

        It makes real calls, because a `BotService` need not offer health checks.
        """
        known: dict[str, bool] = {}
        report(dict.fromkeys(LEVELS.values(), False))
        while True:
            found = await asyncio.gather(*map(self._probe, LEVELS))
            faults = dict(zip(LEVELS.values(), found, strict=True))
            if (up := {level: not fault for level, fault in faults.items()}) != known:
                if down := [level for level in up if not up[level]]:
                    log.warning(
                        "bots that are not playing: %s; %s", ", ".join(down), faults[down[0]]
                    )
                elif known:
                    log.info("the bots are playing at every level")
                report(known := up)
            await asyncio.sleep(_PROBE_SECONDS)

    async def _probe(self, level: bot_pb2.BotLevel.ValueType) -> str:
        """Returns what is wrong with this level, or "" if it works."""
        game = Game.from_seed(b"")
        view = convert.view_to_proto(game.view(game.to_act[0]))
        request = bot_pb2.RankMovesRequest(view=view, level=level, max_moves=1, exact_level=True)
        try:
            best = (await self._call(request)).suggestions[0]
            game.apply(game.to_act[0], convert.move_from_proto(best.move))
        except RefusedError as error:
            return str(error)
        except (IndexError, ValueError):
            return "the bot service gave no legal move"
        return ""

    async def _call(self, request: bot_pb2.RankMovesRequest) -> bot_pb2.RankMovesResponse:
        if not request.advisory:
            return await self._send(request)
        places = self._advice[request.explain, request.background]
        try:
            async with asyncio.timeout(self._timeout):
                await places.acquire()
        except TimeoutError:
            raise _unavailable("too many hints and reviews are waiting") from None
        try:
            return await self._send(request)
        finally:
            places.release()

    async def _send(self, request: bot_pb2.RankMovesRequest) -> bot_pb2.RankMovesResponse:
        try:
            if not self._channel.done():
                await asyncio.wait_for(asyncio.shield(self._channel), self._timeout)
            # A call waits for the bundled service to restart. For any other, it fails at once.
            response = await self._channel.result().stub.RankMoves(
                request, timeout=self._timeout, wait_for_ready=self._restarts
            )
        except TimeoutError:
            raise _unavailable("it has not started") from None
        except grpc.aio.AioRpcError as error:
            raise _unavailable(error.code().name) from None
        if request.exact_level and _stood_in(request, response):
            raise _unavailable(f"another level stood in for {LEVELS.get(request.level)}")
        return response

    def _count(self, request: bot_pb2.RankMovesRequest, result: Result) -> None:
        for count in self.on_call:
            count(LEVELS.get(request.level, "unknown"), result)


def _stood_in(request: bot_pb2.RankMovesRequest, response: bot_pb2.RankMovesResponse) -> bool:
    """Returns whether another level answered. A response that names none counts as right."""
    return response.level not in (request.level, bot_pb2.BOT_LEVEL_UNSPECIFIED)


def _unavailable(why: str) -> RefusedError:
    return bots_unavailable(f"the bot service did not answer ({why})")
