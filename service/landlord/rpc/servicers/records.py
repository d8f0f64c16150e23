"""Implements RecordService: reading, sharing and reviewing ended games."""

from collections.abc import Callable
from contextlib import nullcontext

from landlord.coach import KeptReviews
from landlord.errors import RefusedError, invalid
from landlord.players.profiles import Profiles
from landlord.rpc.gate.admission import Gate
from landlord.rpc.gate.limits import FloodLimit, RateLimit
from landlord.rpc.gate.methods import Access, open_to
from landlord.tables import Caller, Runtime
from landlord.tables.identity import OPERATOR
from landlord.v1 import record_pb2 as api
from landlord.v1.records import to_json, to_text

_Writer = Callable[[api.GameRecord], str]
_WRITERS: dict[int, _Writer] = {
    api.RECORD_FORMAT_UNSPECIFIED: lambda _: "",
    api.RECORD_FORMAT_TEXT: to_text,
    api.RECORD_FORMAT_JSON: to_json,
}


def _writer(form: int) -> _Writer:
    if form not in _WRITERS:
        raise invalid(f"{form} is not a record format")
    return _WRITERS[form]


class RecordServicer:
    def __init__(self, runtime: Runtime, profiles: Profiles, kept: KeptReviews, gate: Gate) -> None:
        self._profiles = profiles
        self._tables = runtime.tables
        self._records = runtime.tables.records
        self._kept = kept
        self._bot_time = gate.bot_time
        self._reviews = FloodLimit(
            RateLimit.per_minute(runtime.settings.reviews_per_minute, "reviews", runtime.clock)
        )

    @open_to(Access.PLAYER_OR_OPERATOR)
    async def GetRecord(
        self, request: api.GetRecordRequest, caller: Caller
    ) -> api.GetRecordResponse:
        write = _writer(request.format)
        ended = await self._records.read(caller.player_id, request.game_id, request.invite_code)
        record = ended.to_proto()
        if caller is OPERATOR:
            record.match_id = ended.stored.match_id
            if ended.stored.currency:
                record.room_id, record.fee = ended.stored.room_id, ended.stored.fee
            record.user_ids.extend(await self._profiles.user_ids(record.players))
        return api.GetRecordResponse(record=record, content=write(record), outline=ended.outline())

    async def ShareGame(
        self, request: api.ShareGameRequest, caller: Caller
    ) -> api.ShareGameResponse:
        code = await self._records.share(caller.player_id, request.game_id)
        return api.ShareGameResponse(share_code=code)

    @open_to(Access.ANYONE)
    async def GetSharedRecord(
        self, request: api.GetSharedRecordRequest, _: str
    ) -> api.GetSharedRecordResponse:
        write = _writer(request.format)
        ended, seat = await self._records.read_shared(request.share_code)
        record = ended.to_proto()
        return api.GetSharedRecordResponse(
            record=record, content=write(record), outline=ended.outline(), seat=seat
        )

    async def ReviewGame(
        self, request: api.ReviewGameRequest, caller: Caller
    ) -> api.ReviewGameResponse:
        await self._reviews.take(caller.player_id)
        try:
            ended = await self._records.read(caller.player_id, request.game_id)
            await self._tables.keep_for_review(caller.player_id, ended.game_id)
            async with (
                self._bot_time.charging(caller.player_id) if request.explain else nullcontext()
            ):
                review = await self._kept.review(ended, caller.player_id, explain=request.explain)
        except RefusedError:
            # Clients retry while the bots load, and must not use up the limit by that.
            self._reviews.rate.refund(caller.player_id)
            raise
        return api.ReviewGameResponse(review=review)
