"""Authenticates callers, and applies their rate limits."""

import hmac
import ipaddress
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from landlord.clock import Clock
from landlord.errors import RefusedError, not_permitted, switched_off
from landlord.pacing import Budgets
from landlord.players.online import Online
from landlord.players.service import Players
from landlord.rpc.gate.limits import FloodLimit, RateLimit, TimeLimit
from landlord.rpc.gate.methods import Access
from landlord.settings import Settings
from landlord.tables import Caller
from landlord.tables.identity import OPERATOR
from landlord.v1 import errors_pb2

BURST_SECONDS = 5
PLAYERS_BEHIND_AN_ADDRESS = 20
"""Calls without a valid token are limited by address, to this many times a player's rate."""
CALLS_PER_MISTAKE = 10
"""An address may make one bad call for every this many calls, before refusals are delayed."""
SECONDS_PER_CALL, MIN_CPU_SHARE = 0.001, 0.1
"""A caller's share of a core: this much for each call that the rate allows, or the minimum."""


class Origin(NamedTuple):
    """What a transport knows of a call's sender."""

    headers: Mapping[str, str | bytes]
    """The request's headers, with lower-case names."""
    peer: Callable[[], str]
    """Returns the IP address at the other end of the connection."""
    payer: str = ""
    """The player or address that pays for the call's time, once admitted. The operator does not."""


class Gate:
    def __init__(self, players: Players, online: Online, settings: Settings, clock: Clock) -> None:
        self._players = players
        self._online = online
        self._admin_key = settings.admin_key
        self._proxies = settings.proxy_networks()
        rate = settings.calls_per_second
        self._calls = _per_second(rate, "for each player", clock)
        self._anonymous = _per_second(rate * PLAYERS_BEHIND_AN_ADDRESS, "for each address", clock)
        self.budgets = Budgets(max(rate * SECONDS_PER_CALL, MIN_CPU_SHARE))
        self._mistakes = FloodLimit(RateLimit(max(rate // CALLS_PER_MISTAKE, 1), 1, "", clock))
        changes = settings.seat_changes_per_minute
        self.seat_changes = RateLimit.per_minute(changes, "changes to your seats", clock)
        """Limits joins and the like, which can repeat for ever and are each sent to watchers."""
        self.bot_time = TimeLimit(settings.analysis_seconds_per_minute, "analysis", clock)
        """Limits analyses and explanations, which cost the bots far more than a move does."""

    async def admit(self, access: Access, origin: Origin) -> Origin:
        """Checks a new call's token and rate. Returns the origin, with its `payer` set."""
        caller = await self.identify(access, origin)
        if access is Access.OPERATOR or caller is OPERATOR:
            return origin
        if isinstance(caller, Caller):
            self._online.note_call(caller.player_id)
            await self.charge(caller)
            return origin._replace(payer=caller.player_id)
        await self._anonymous.take(caller)
        return origin._replace(payer=self._payer_of_open_call(origin, caller))

    def _payer_of_open_call(self, origin: Origin, address: str) -> str:
        """Returns who pays for a call that needs no token. Many players may share an address."""
        with suppress(RefusedError):
            if self._is_admin_key(token := _bearer_token(origin)):
                return ""
            # Only the cache is read, so that these calls work while the store is down.
            if player := self._players.cached_caller(token):
                return player.player_id
        return address

    async def identify(self, access: Access, origin: Origin) -> Caller | str:
        """Returns the `Caller`, or the caller's address if the method needs no player."""
        if access is Access.ANYONE:
            return self.address(origin)
        try:
            token = _bearer_token(origin)
            if access is Access.OPERATOR:
                self._check_admin_key(token)
                return self.address(origin)
            if not self._is_admin_key(token):
                player = await self._players.authenticate(token)
                if access is Access.PLAYER_WITH_ADDRESS:
                    return player._replace(address=self.address(origin))
                return player
            if access is Access.PLAYER_OR_OPERATOR:
                return OPERATOR
            raise not_permitted(
                "this call needs a player's token, not the admin key: use IssueToken"
            )
        except RefusedError:
            await self._anonymous.take(self.address(origin))
            await self.delay_refusal(origin)
            raise

    async def delay_refusal(self, origin: Origin) -> None:
        """Delays the refusal of a bad token or a bad request, if its address sends many."""
        with suppress(RefusedError):
            await self._mistakes.take(self.address(origin))

    async def charge(self, caller: Caller) -> None:
        await self._calls.take(caller.player_id)

    def refund(self, caller: Caller) -> None:
        """Exempts a valid move from the rate, since the game limits how fast moves come."""
        self._calls.rate.refund(caller.player_id)

    def address(self, origin: Origin) -> str:
        """Returns the nearest hop that is not a trusted proxy. For IPv6, it returns the /64."""
        forwarded = str(origin.headers.get("x-forwarded-for", "")).split(",")
        address = "unknown"
        for hop in (origin.peer(), *reversed(forwarded)):
            try:
                host = ipaddress.ip_address(hop.strip())
            except ValueError:
                break
            host = getattr(host, "ipv4_mapped", None) or host
            address = str(host if host.version == 4 else ipaddress.ip_network((host, 64), False))
            if not any(host in network for network in self._proxies):
                break
        return address

    def _check_admin_key(self, token: str) -> None:
        if self._admin_key is None:
            raise switched_off("the admin API is off: start the server with an admin key")
        if not self._is_admin_key(token):
            raise RefusedError(errors_pb2.ERROR_REASON_TOKEN_INVALID, "that is not the admin key")

    def _is_admin_key(self, token: str) -> bool:
        key = self._admin_key
        return key is not None and hmac.compare_digest(token.encode(errors="replace"), key.encode())


def _per_second(rate: int, whose: str, clock: Clock) -> FloodLimit:
    description = f"{rate:,} calls a second {whose}"
    return FloodLimit(RateLimit(rate * BURST_SECONDS, BURST_SECONDS, description, clock))


def _bearer_token(origin: Origin) -> str:
    scheme, _, token = str(origin.headers.get("authorization", "")).partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise RefusedError(
            errors_pb2.ERROR_REASON_TOKEN_MISSING,
            "send a token as the metadata 'authorization: Bearer TOKEN'; SignIn gives one",
        )
    return token.strip()
