"""Implements GameService: moves, nonces and hints."""

from contextlib import nullcontext
from typing import TypeVar

from landlord import pacing
from landlord.clock import Clock
from landlord.rpc.gate.admission import Gate
from landlord.rpc.gate.limits import RateLimit
from landlord.rpc.process.metrics import Metrics
from landlord.rpc.servicers.fields import read_choice, read_move, read_play
from landlord.rpc.servicers.session import Sessions
from landlord.rpc.servicers.streams import Streams
from landlord.rules import Choice, Declaration, Hand
from landlord.rules.moves import DOUBLING_CHOICES
from landlord.settings import Settings
from landlord.tables import Caller, Tables
from landlord.tables.core import lifecycle
from landlord.tables.identity import find_table_id
from landlord.v1 import play_pb2 as api

_BIDS = (Choice.DECLINE, Choice.CALL, Choice.ROB, Choice.BID_1, Choice.BID_2, Choice.BID_3)

MoveRequest = api.BidRequest | api.DoubleRequest | api.PlayRequest | api.PassRequest
R = TypeVar("R", api.BidResponse, api.DoubleResponse, api.PlayResponse, api.PassResponse)


class GameServicer:
    def __init__(
        self,
        tables: Tables,
        streams: Streams,
        gate: Gate,
        metrics: Metrics,
        settings: Settings,
        clock: Clock,
    ) -> None:
        self._tables = tables
        self._gate = gate
        self.Session = Sessions(tables, streams, gate, metrics).run
        self._hints = RateLimit.per_minute(settings.hints_per_minute, "hints", clock)

    async def AddNonce(self, request: api.AddNonceRequest, caller: Caller) -> api.AddNonceResponse:
        table = await self._tables.act(
            caller, request, lifecycle.add_nonce, request.commitment, request.nonce
        )
        return api.AddNonceResponse(view=await self._tables.view(table, caller))

    async def Bid(self, request: api.BidRequest, caller: Caller) -> api.BidResponse:
        choice = read_choice(request.choice, _BIDS)
        return await self._unary_move(request, caller, choice, api.BidResponse)

    async def Double(self, request: api.DoubleRequest, caller: Caller) -> api.DoubleResponse:
        choice = read_choice(request.choice, DOUBLING_CHOICES)
        return await self._unary_move(request, caller, choice, api.DoubleResponse)

    async def Play(self, request: api.PlayRequest, caller: Caller) -> api.PlayResponse:
        return await self._unary_move(request, caller, read_play(request), api.PlayResponse)

    async def Pass(self, request: api.PassRequest, caller: Caller) -> api.PassResponse:
        return await self._unary_move(request, caller, Choice.PASS, api.PassResponse)

    async def GetHint(self, request: api.GetHintRequest, caller: Caller) -> api.GetHintResponse:
        self._hints.take(caller.player_id)
        table_id, explain = find_table_id(request.table_id), request.explain
        also = read_move(request.also) if request.HasField("also") else None
        async with self._gate.bot_time.charging(caller.player_id) if explain else nullcontext():
            return await self._tables.hint(caller, table_id, also, explain=explain)

    async def _unary_move(
        self,
        request: MoveRequest,
        caller: Caller,
        move: Choice | Hand | Declaration,
        response: type[R],
    ) -> R:
        table_id = find_table_id(request.table_id)
        moved = await self._tables.move(caller, request.request_id, table_id, request.turn, move)
        if moved.is_new:
            self._gate.refund(caller)
            pacing.waive()
        return response(
            view=await self._tables.view(moved.snapshot, caller, request.options),
            receipt=api.Receipt(game_id=moved.game_id, step_number=moved.step_number),
        )
