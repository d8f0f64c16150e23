"""Implements PlayerService: sign-in, names, histories and coins."""

from typing import get_args

from landlord.coins import Coins
from landlord.errors import invalid, not_permitted
from landlord.players.history import History
from landlord.players.profiles import to_proto
from landlord.players.service import Players
from landlord.rpc.gate.limits import RateLimit
from landlord.rpc.gate.methods import Access, open_to, unmetered
from landlord.settings import KindOfPlay
from landlord.tables import Caller, Runtime
from landlord.tables.identity import OPERATOR
from landlord.tournaments import Tournaments
from landlord.v1 import player_pb2 as pb
from landlord.v1.table_pb2 import MODE_TOURNAMENT

RENAMES_PER_MINUTE = 10


class PlayerServicer:
    def __init__(
        self,
        runtime: Runtime,
        players: Players,
        history: History,
        coins: Coins,
        tournaments: Tournaments,
    ) -> None:
        self._settings = runtime.settings
        self._history = history
        self._players = players
        self._coins = coins
        self._tournaments = tournaments
        sign_ins = runtime.settings.sign_ins_per_minute
        self._sign_ins = RateLimit.per_minute(sign_ins, "sign-ins", runtime.clock)
        self._renames = RateLimit.per_minute(RENAMES_PER_MINUTE, "changes of name", runtime.clock)

    @open_to(Access.ANYONE)
    async def GetSignInTerms(
        self, _: pb.GetSignInTermsRequest, address: str
    ) -> pb.GetSignInTermsResponse:
        settings = self._settings
        return pb.GetSignInTermsResponse(
            guests=settings.guests,
            max_name_length=settings.max_name_length,
            allowed=pb.KindsOfPlay(
                **{kind: settings.allows(kind) for kind in get_args(KindOfPlay)}
            ),
        )

    # Thousands of players may sign in from one address, so only their number is limited.
    @unmetered
    @open_to(Access.ANYONE)
    async def SignIn(self, request: pb.SignInRequest, address: str) -> pb.SignInResponse:
        self._sign_ins.take(address)
        token, player = await self._players.sign_in(request.request_id, request.name, request.bot)
        return pb.SignInResponse(token=token, player=to_proto(player))

    @open_to(Access.PLAYER_OR_OPERATOR)
    async def GetPlayer(self, request: pb.GetPlayerRequest, caller: Caller) -> pb.GetPlayerResponse:
        profile = await self._players.profiles.load(_player_asked_about(request.player_id, caller))
        return pb.GetPlayerResponse(player=to_proto(profile.stored))

    async def RenamePlayer(
        self, request: pb.RenamePlayerRequest, caller: Caller
    ) -> pb.RenamePlayerResponse:
        self._renames.take(caller.player_id)
        player = await self._players.rename(caller, request.request_id, request.name)
        return pb.RenamePlayerResponse(player=to_proto(player))

    @open_to(Access.PLAYER_OR_OPERATOR)
    async def ListGames(self, request: pb.ListGamesRequest, caller: Caller) -> pb.ListGamesResponse:
        player_id = _owner(request.player_id, caller, "games")
        if caller is OPERATOR:
            await self._players.profiles.load(player_id)
        games, token = await self._history.page(player_id, request.page_size, request.page_token)
        # A name is looked up each time, because it goes when the organiser is deleted.
        deals = [game for game in games if game.mode == MODE_TOURNAMENT]
        names = await self._tournaments.names(game.contest_id for game in deals)
        for game in deals:
            game.tournament_name = names.get(game.contest_id, "")
        return pb.ListGamesResponse(games=games, next_page_token=token)

    @open_to(Access.PLAYER_OR_OPERATOR)
    async def GetWallet(self, request: pb.GetWalletRequest, caller: Caller) -> pb.GetWalletResponse:
        wallet = await self._coins.wallet(_owner(request.player_id, caller, "coins"))
        return pb.GetWalletResponse(wallet=self._coins.to_proto(wallet))

    @open_to(Access.PLAYER_OR_OPERATOR)
    async def ListLedger(
        self, request: pb.ListLedgerRequest, caller: Caller
    ) -> pb.ListLedgerResponse:
        player_id = _owner(request.player_id, caller, "coins")
        entries, token = await self._coins.ledger(player_id, request.page_size, request.page_token)
        for entry in () if caller is OPERATOR else entries:
            entry.transfer_id = ""
        return pb.ListLedgerResponse(entries=entries, next_page_token=token)

    async def DeleteGuest(self, _: pb.DeleteGuestRequest, caller: Caller) -> pb.DeleteGuestResponse:
        await self._players.delete_guest(caller.player_id)
        return pb.DeleteGuestResponse()


def _owner(player_id: str, caller: Caller, what: str) -> str:
    """Returns the player whose private data is asked for. Only the operator may name another."""
    player_id = _player_asked_about(player_id, caller)
    if caller is not OPERATOR and player_id != caller.player_id:
        raise not_permitted(f"those are not your {what}")
    return player_id


def _player_asked_about(player_id: str, caller: Caller) -> str:
    """Returns `player_id`, or the caller's own id if that is empty."""
    if caller is OPERATOR and not player_id:
        raise invalid("the admin key is not a player: give a player_id, or use IssueToken")
    return player_id or caller.player_id
