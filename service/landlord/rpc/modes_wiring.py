"""Assembles records, tournaments and the Master mode on a running engine."""

from landlord.lobby.challenges import Challenges
from landlord.lobby.players import Players
from landlord.lobby.tournaments import Tournaments
from landlord.rpc.methods import Method, methods_of
from landlord.rpc.servicers.challenges import ChallengeServicer
from landlord.rpc.servicers.records import RecordServicer
from landlord.rpc.servicers.tournaments import TournamentServicer
from landlord.tables import Core
from landlord.v1 import challenge_pb2, record_pb2, tournament_pb2


def wire_modes(core: Core, players: Players) -> list[Method]:
    tournaments, challenges = Tournaments(core), Challenges(core)
    players.on_deleted += [tournaments.forget, challenges.forget]
    return [
        *methods_of(record_pb2.DESCRIPTOR.services_by_name["RecordService"], RecordServicer(core)),
        *methods_of(
            tournament_pb2.DESCRIPTOR.services_by_name["TournamentService"],
            TournamentServicer(tournaments),
        ),
        *methods_of(
            challenge_pb2.DESCRIPTOR.services_by_name["ChallengeService"],
            ChallengeServicer(challenges, core.tables),
        ),
    ]
