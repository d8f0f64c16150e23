"""A player's document. A change that must reach other documents marks it, and makes it due."""

import asyncio
import re
import secrets
from collections.abc import Iterable
from typing import NamedTuple

from landlord.clock import millis
from landlord.errors import RefusedError
from landlord.formats import FORMAT_VERSION, parse_stored
from landlord.formats.v1.lobby_pb2 import StoredAccount, StoredPlayer
from landlord.players import bans, ratings
from landlord.store import Change, Committed, Document, Key, Ranking
from landlord.tables import Caller, Runtime
from landlord.timers import LEASE_MS
from landlord.v1 import errors_pb2, player_pb2, table_pb2

PLAYER = "player"
ACCOUNT = "account"
PLAYER_ID_BYTES = 10
_PLAYER_ID = re.compile("[0-9a-f]{20}")
_MAX_CACHE_MS = 600_000
_MAX_TOMBSTONE_MS = 300_000


class Profile(NamedTuple):
    stored: StoredPlayer
    document: Document | None = None
    """What `stored` was read from. `None` for a player who is yet to be saved."""


class Profiles:
    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.store
        self._clock = runtime.clock
        self._retention = millis(runtime.settings.guest_retention)
        self._record_retention = millis(runtime.settings.record_retention)
        self.cache_ms = min(self._retention // 20, _MAX_CACHE_MS)
        """How long a cached player is trusted, and how far `seen_at` may lag."""

    def new(self, player_id: str, name: str, bot: bool) -> Profile:
        stored = StoredPlayer(
            format_version=FORMAT_VERSION,
            player_id=player_id,
            name=name,
            bot=bot,
            secret=secrets.token_bytes(32),
            created_at=self._clock(),
            seen_at=self._clock(),
        )
        return Profile(stored)

    async def read(self, player_id: str) -> Profile | None:
        """The document, even if all that is left of the player is a tombstone."""
        if not _PLAYER_ID.fullmatch(player_id):
            return None
        document = await self._store.load(Key(PLAYER, player_id))
        return Profile(parse_stored(StoredPlayer, document.body), document) if document else None

    async def find(self, player_id: str) -> Profile | None:
        profile = await self.read(player_id)
        return profile if profile and not profile.stored.deleted_at else None

    async def load(self, player_id: str) -> Profile:
        profile = await self.find(player_id)
        if profile is None:
            raise no_such_player()
        return profile

    async def user_ids(self, occupants: Iterable[table_pb2.Occupant]) -> list[str]:
        """The operator's own ids, which outlast a deletion. Empty for guests and house bots."""
        found = await asyncio.gather(*(self.read(one.player_id) for one in occupants))
        return [profile.stored.user_id if profile else "" for profile in found]

    async def save(self, profile: Profile, *rankings: Ranking) -> bool:
        """Commit the edits to `profile.stored`. False if the document has changed meanwhile."""
        stored = profile.stored
        stored.format_version = FORMAT_VERSION
        due = min(filter(None, (self.expiry(stored), bans.end_of(stored))), default=None)
        due = self._clock() + LEASE_MS if _has_pending_work(stored) else due
        key, body = Key(PLAYER, stored.player_id), stored.SerializeToString()
        change = Change(key, profile.document, body, due, rankings=rankings)
        return isinstance(await self._store.commit(change), Committed)

    async def remove(self, profile: Profile) -> bool:
        """Delete a tombstone, and the operator's account if it still leads here."""
        stored, account = profile.stored, Key(ACCOUNT, profile.stored.account)
        link = await self._store.load(account) if account.id else None
        if link and parse_stored(StoredAccount, link.body).player_id == stored.player_id:
            unlinked = await self._store.commit(Change(account, link, None))
            if not isinstance(unlinked, Committed):
                return False
        change = Change(Key(PLAYER, stored.player_id), profile.document, None)
        return isinstance(await self._store.commit(change), Committed)

    def expiry(self, stored: StoredPlayer) -> int | None:
        """When an idle guest, or a tombstone, is to go."""
        if stored.deleted_at:
            # An account's games may yet end or be released, and the operator must settle them.
            settling = self._record_retention if stored.user_id else 0
            return stored.deleted_at + max(settling, min(self._retention, _MAX_TOMBSTONE_MS))
        return None if stored.user_id else stored.seen_at + 2 * self.cache_ms + self._retention


def _has_pending_work(stored: StoredPlayer) -> bool:
    is_half_deleted = bool(stored.deleted_at) and not stored.erased
    return (
        stored.HasField("pending_invalidation")
        or stored.needs_ranking
        or stored.needs_expulsion
        or is_half_deleted
    )


def new_player_id() -> str:
    return secrets.token_hex(PLAYER_ID_BYTES)


def no_such_player() -> RefusedError:
    return RefusedError(errors_pb2.ERROR_REASON_NOT_FOUND, "there is no such player")


def as_caller(stored: StoredPlayer) -> Caller:
    return Caller(stored.player_id, stored.name, stored.bot, stored.secret)


def to_proto(stored: StoredPlayer) -> player_pb2.Player:
    player = player_pb2.Player(
        player_id=stored.player_id,
        name=stored.name,
        bot=stored.bot,
        guest=not stored.user_id,
        as_landlord=_role_stats(stored.as_landlord),
        as_peasant=_role_stats(stored.as_peasant),
        rating=ratings.to_proto(stored),
    )
    player.create_time.FromMilliseconds(stored.created_at)
    return player


def _role_stats(tally: StoredPlayer.Tally) -> player_pb2.RoleStats:
    win_rate = tally.wins / tally.games if tally.games else 0
    return player_pb2.RoleStats(games=tally.games, wins=tally.wins, win_rate=win_rate)
