"""RecordService."""

from landlord.errors import RefusedError, invalid
from landlord.lobby.challenges import review_game
from landlord.rpc.limits import RateLimit
from landlord.tables import Caller, Core
from landlord.v1 import record_pb2 as api
from landlord.v1.records import to_json, to_text

_WRITERS = {api.RECORD_FORMAT_TEXT: to_text, api.RECORD_FORMAT_JSON: to_json}


class RecordServicer:
    def __init__(self, core: Core) -> None:
        self._records = core.tables.records
        self._advisor = core.advisor
        self._reviews = RateLimit.per_minute(
            core.settings.reviews_per_minute, "reviews", core.clock
        )

    async def GetRecord(
        self, request: api.GetRecordRequest, caller: Caller
    ) -> api.GetRecordResponse:
        write = _WRITERS.get(request.format)
        if request.format and not write:
            raise invalid(f"{request.format} is not a record format")
        ended = await self._records.read(caller.player_id, request.game_id, request.invite_code)
        record = ended.to_proto()
        return api.GetRecordResponse(record=record, content=write(record) if write else "")

    async def ReviewGame(
        self, request: api.ReviewGameRequest, caller: Caller
    ) -> api.ReviewGameResponse:
        ended = await self._records.read(caller.player_id, request.game_id)
        self._reviews.take(caller.player_id)
        try:
            review = await review_game(self._advisor, ended, caller.player_id)
        except RefusedError:
            # Clients retry while the bots load, and must not use up the limit by that.
            self._reviews.refund(caller.player_id)
            raise
        return api.ReviewGameResponse(review=review)
