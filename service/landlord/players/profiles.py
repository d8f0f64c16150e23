"""Stores each player's document. Flags in it mark the work that a change leaves pending."""

import asyncio
import re
import secrets
from collections.abc import Iterable

from landlord.clock import millis
from landlord.documents import Documents, Draft
from landlord.errors import RefusedError, not_found
from landlord.formats.v1.lobby_pb2 import StoredAccount, StoredPlayer
from landlord.players import bans, ratings
from landlord.tables import Caller, Perks, Runtime
from landlord.timers import LEASE_MS
from landlord.v1 import player_pb2, table_pb2

PLAYER = "player"
PLAYER_ID_BYTES = 10
_PLAYER_ID = re.compile("[0-9a-f]{20}")
_MAX_CACHE_MS = 600_000
_MAX_TOMBSTONE_MS = 300_000


Profile = Draft[StoredPlayer]


class Profiles(Documents[StoredPlayer]):
    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime.store, PLAYER, StoredPlayer, self._due)
        self.accounts = Documents(runtime.store, "account", StoredAccount)
        self._clock = runtime.clock
        self._retention = millis(runtime.settings.guest_retention)
        self._record_retention = millis(runtime.settings.record_retention)
        self.cache_ms = min(self._retention // 20, _MAX_CACHE_MS)
        """How long a cached player is trusted, and how out of date `seen_at` may be."""

    def new(self, player_id: str, name: str, bot: bool) -> Profile:
        stored = StoredPlayer(
            player_id=player_id,
            name=name,
            bot=bot,
            secret=secrets.token_bytes(32),
            created_at=self._clock(),
            seen_at=self._clock(),
        )
        return Draft(self, player_id, None, stored)

    async def read(self, id: str) -> Profile | None:
        """Returns the player's document, even if it is only a tombstone."""
        return await super().read(id) if _PLAYER_ID.fullmatch(id) else None

    async def find(self, player_id: str) -> Profile | None:
        profile = await self.read(player_id)
        return profile if profile and not profile.stored.deleted_at else None

    async def load(self, player_id: str) -> Profile:
        profile = await self.find(player_id)
        if profile is None:
            raise no_such_player()
        return profile

    async def perks(self, player_id: str) -> Perks:
        profile = await self.read(player_id)
        return perks_of(profile.stored) if profile else Perks()

    async def user_ids(self, occupants: Iterable[table_pb2.Occupant]) -> list[str]:
        """Returns the operator's user ids, even of deleted players. Guests and bots have ""."""
        found = await asyncio.gather(*(self.read(one.player_id) for one in occupants))
        return [profile.stored.user_id if profile else "" for profile in found]

    async def remove(self, profile: Profile) -> bool:
        """Deletes a tombstone, and the operator's account if that still points to it."""
        link = await self.accounts.read(profile.stored.account) if profile.stored.account else None
        if link and link.stored.player_id == profile.id and not await link.delete():
            return False
        return await profile.delete()

    def expiry(self, stored: StoredPlayer) -> int | None:
        """Returns when an idle guest or a tombstone is deleted, or `None` for an account."""
        if stored.deleted_at:
            # An account's games may still end, and their results need its user id.
            settling = self._record_retention if stored.user_id else 0
            return stored.deleted_at + max(settling, min(self._retention, _MAX_TOMBSTONE_MS))
        return None if stored.user_id else stored.seen_at + 2 * self.cache_ms + self._retention

    def _due(self, stored: StoredPlayer) -> int | None:
        is_half_deleted = stored.deleted_at and not stored.erased
        has_flag = stored.needs_ranking or stored.needs_expulsion or stored.needs_perks_sent
        if is_half_deleted or has_flag or stored.HasField("pending_invalidation"):
            return self._clock() + LEASE_MS
        return min(filter(None, (self.expiry(stored), bans.end_of(stored))), default=None)


def new_player_id() -> str:
    return secrets.token_hex(PLAYER_ID_BYTES)


def no_such_player() -> RefusedError:
    return not_found("there is no such player")


def as_caller(stored: StoredPlayer) -> Caller:
    return Caller(stored.player_id, stored.name, stored.bot, stored.secret)


def perks_of(stored: StoredPlayer) -> Perks:
    return Perks(stored.data, stored.card_counter)


def to_proto(stored: StoredPlayer) -> player_pb2.Player:
    player = player_pb2.Player(
        player_id=stored.player_id,
        name=stored.name,
        bot=stored.bot,
        guest=not stored.user_id,
        as_landlord=_role_stats(stored.as_landlord),
        as_peasant=_role_stats(stored.as_peasant),
        rating=ratings.to_proto(stored),
        data=stored.data,
    )
    player.create_time.FromMilliseconds(stored.created_at)
    return player


def _role_stats(tally: StoredPlayer.Tally) -> player_pb2.RoleStats:
    win_rate = tally.wins / tally.games if tally.games else 0
    return player_pb2.RoleStats(games=tally.games, wins=tally.wins, win_rate=win_rate)
