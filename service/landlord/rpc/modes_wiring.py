"""Assembles records, tournaments and the Master mode on a running engine."""

from typing import TYPE_CHECKING

from landlord.rpc.methods import Method, methods_of
from landlord.rpc.servicers.records import RecordServicer
from landlord.tables import Core
from landlord.v1 import record_pb2

if TYPE_CHECKING:
    from landlord.lobby.players import Players


def wire_modes(core: Core, players: "Players") -> list[Method]:
    service = record_pb2.DESCRIPTOR.services_by_name["RecordService"]
    return methods_of(service, RecordServicer(core.tables.records))
