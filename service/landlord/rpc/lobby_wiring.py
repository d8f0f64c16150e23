"""Puts players, queues and the operator's API together on a running core."""

from landlord.lobby.players import Players
from landlord.rpc.methods import Method, methods_of
from landlord.rpc.servicers.players import PlayerServicer
from landlord.tables import Core
from landlord.v1 import player_pb2


async def wire_lobby(core: Core) -> tuple[Players, list[Method]]:
    players = Players(core)
    core.background.start(players.revocations.follow())
    service = player_pb2.DESCRIPTOR.services_by_name["PlayerService"]
    return players, methods_of(service, PlayerServicer(core, players))
