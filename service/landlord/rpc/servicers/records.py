"""RecordService."""

from landlord.tables import Caller, Records
from landlord.v1 import record_pb2


class RecordServicer:
    def __init__(self, records: Records) -> None:
        self._records = records

    async def GetRecord(
        self, request: record_pb2.GetRecordRequest, caller: Caller
    ) -> record_pb2.GetRecordResponse:
        ended = await self._records.read(caller.player_id, request.game_id, request.invite_code)
        return record_pb2.GetRecordResponse(record=ended.to_proto())
