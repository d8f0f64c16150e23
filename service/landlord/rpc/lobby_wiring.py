"""Puts players, queues and the operator's API together on a running core."""

from landlord.lobby.accounts import Accounts
from landlord.lobby.feed import Feed
from landlord.lobby.feed_reader import FeedReader
from landlord.lobby.history import History
from landlord.lobby.matches import Matches
from landlord.lobby.players import Players
from landlord.lobby.queues import Queues
from landlord.lobby.results import Results
from landlord.rpc.methods import Method, methods_of
from landlord.rpc.servicers.admin import AdminServicer
from landlord.rpc.servicers.lobby import LobbyServicer
from landlord.rpc.servicers.players import PlayerServicer
from landlord.tables import Core
from landlord.v1 import admin_pb2, lobby_pb2, player_pb2


async def wire_lobby(core: Core) -> tuple[Players, list[Method]]:
    players, history, feed = Players(core), History(core), Feed(core)
    accounts, queues = Accounts(core, players), Queues(core, players.profiles)
    matches, results = Matches(core, players.profiles, accounts), Results(core, players, feed)
    players.on_deleted += [queues.erase, history.erase]
    core.tables.records.on_ended.append(results.settle)
    core.tables.records.on_expired.append(results.expire)
    await players.revocations.catch_up()
    core.background.start(players.revocations.follow())
    return players, [
        *methods_of(
            player_pb2.DESCRIPTOR.services_by_name["PlayerService"],
            PlayerServicer(core, players, history),
        ),
        *methods_of(
            lobby_pb2.DESCRIPTOR.services_by_name["LobbyService"],
            LobbyServicer(queues, players.leaderboards),
        ),
        *methods_of(
            admin_pb2.DESCRIPTOR.services_by_name["AdminService"],
            AdminServicer(players, accounts, matches, core.tables, FeedReader(core.store)),
        ),
    ]
