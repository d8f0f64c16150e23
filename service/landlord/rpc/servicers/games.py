"""GameService."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from functools import partial
from time import perf_counter
from typing import TypeVar

from landlord.clock import Clock
from landlord.errors import invalid
from landlord.rpc import status
from landlord.rpc.fields import read_cards, read_choice, read_move
from landlord.rpc.gate import Gate
from landlord.rpc.limits import RateLimit
from landlord.rpc.metrics import Metrics
from landlord.rpc.session import converse
from landlord.rpc.streams import Streams
from landlord.rules import Choice, Hand
from landlord.rules.moves import DOUBLING_CHOICES
from landlord.settings import Settings
from landlord.tables import Caller, Snapshot, TableId, Tables, lifecycle, seating
from landlord.tables.identity import find_table_id
from landlord.v1 import play_pb2 as api
from landlord.v1 import table_pb2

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
        self._streams = streams
        self._gate = gate
        self._metrics = metrics
        self._hints = RateLimit.per_minute(settings.hints_per_minute, "hints", clock)

    async def AddNonce(self, request: api.AddNonceRequest, caller: Caller) -> api.AddNonceResponse:
        table = await self._tables.act(
            caller, request, lifecycle.add_nonce, request.commitment, request.nonce
        )
        return api.AddNonceResponse(view=self._tables.view(table, caller))

    async def Bid(self, request: api.BidRequest, caller: Caller) -> api.BidResponse:
        choice = read_choice(request.choice, _BIDS)
        return await self._unary_move(request, caller, choice, api.BidResponse)

    async def Double(self, request: api.DoubleRequest, caller: Caller) -> api.DoubleResponse:
        choice = read_choice(request.choice, DOUBLING_CHOICES)
        return await self._unary_move(request, caller, choice, api.DoubleResponse)

    async def Play(self, request: api.PlayRequest, caller: Caller) -> api.PlayResponse:
        return await self._unary_move(request, caller, read_cards(request), api.PlayResponse)

    async def Pass(self, request: api.PassRequest, caller: Caller) -> api.PassResponse:
        return await self._unary_move(request, caller, Choice.PASS, api.PassResponse)

    async def GetHint(self, request: api.GetHintRequest, caller: Caller) -> api.GetHintResponse:
        self._hints.take(caller.player_id)
        advice, turn = await self._tables.hint(caller, find_table_id(request.table_id))
        return api.GetHintResponse(suggestions=[one.to_proto() for one in advice], turn=turn)

    async def Session(
        self, requests: AsyncIterator[api.SessionRequest], caller: Caller
    ) -> AsyncIterator[bytes]:
        with self._streams.open(caller) as stream:
            first = await stream.first_of(requests)
            if first is None or not first.HasField("watch"):
                raise invalid("a session's first request must be watch")
            async with stream.watch(first.watch) as watcher:
                answer = partial(self._answer, caller, watcher.snapshot.id)
                async with aclosing(converse(watcher, requests, answer)) as responses:
                    async for response in responses:
                        yield response

    async def _unary_move(
        self, request: MoveRequest, caller: Caller, move: Choice | Hand, response: type[R]
    ) -> R:
        table_id = find_table_id(request.table_id)
        table, receipt = await self._move(caller, request.request_id, table_id, request.turn, move)
        return response(view=self._tables.view(table, caller, request.options), receipt=receipt)

    async def _move(
        self, caller: Caller, request_id: str, table_id: TableId, turn: int, move: Choice | Hand
    ) -> tuple[Snapshot, api.Receipt]:
        moved = await self._tables.move(caller, request_id, table_id, turn, move)
        if not moved.repeated:
            self._gate.refund(caller)
        return moved.snapshot, moved.receipt

    async def _answer(
        self, caller: Caller, table_id: TableId, request: api.SessionRequest
    ) -> api.SessionResponse.Answer:
        started, code = perf_counter(), "OK"
        try:
            await self._gate.charge(caller)
            table, receipt = await self._perform(request, caller, table_id)
            await self._tables.watching.reach(table)
            answer = api.SessionResponse.Answer(request_id=request.request_id, receipt=receipt)
        except Exception as error:
            refused = status.as_refusal(error)
            code, refusal = status.code_of(refused).name, status.stream_refusal(refused)
            answer = api.SessionResponse.Answer(request_id=request.request_id, refusal=refusal)
        self._metrics.count_call("Session.request", code, perf_counter() - started)
        return answer

    async def _perform(
        self, request: api.SessionRequest, caller: Caller, table_id: TableId
    ) -> tuple[Snapshot, api.Receipt | None]:
        request_id = request.request_id
        match request.WhichOneof("action"):
            case "move":
                move = read_move(request.move.move)
                return await self._move(caller, request_id, table_id, request.move.turn, move)
            case "add_nonce":
                nonce = request.add_nonce
                table = await self._tables.act(
                    caller,
                    api.AddNonceRequest(request_id=request_id, table_id=table_id),
                    lifecycle.add_nonce,
                    nonce.commitment,
                    nonce.nonce,
                )
                return table, None
            case "play_again":
                self._gate.seat_changes.take(caller.player_id)
                again = table_pb2.PlayAgainRequest(request_id=request_id, table_id=table_id)
                return await self._tables.act(caller, again, seating.play_again), None
        raise invalid("after watch, a session's request is move, add_nonce or play_again")
