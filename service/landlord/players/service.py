"""Signs players in, checks their tokens, and renames, bans and deletes them."""

import secrets
from collections.abc import Awaitable, Callable
from hashlib import sha256

from landlord.documents import attempts
from landlord.errors import RefusedError, not_permitted, switched_off
from landlord.formats.v1.lobby_pb2 import Invalidation, StoredPlayer
from landlord.players import bans
from landlord.players.idempotency import note_request
from landlord.players.leaderboards import Leaderboards
from landlord.players.names import player_name, random_name
from landlord.players.profiles import (
    PLAYER,
    PLAYER_ID_BYTES,
    Profile,
    Profiles,
    as_caller,
    new_player_id,
    no_such_player,
    perks_of,
)
from landlord.players.revocations import Revocations
from landlord.players.tokens import TokenCache, derive_token, has_token, hash_token
from landlord.tables import Caller, Runtime
from landlord.tables.identity import check_request_id
from landlord.v1 import errors_pb2

SIGN_IN_RETRY_MS = 300_000
MIN_SECRET_REQUEST_ID = 32
"""A retry of a sign-in returns a token, so only a request id too long to guess is recognised."""


class Players:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._clock = runtime.clock
        self.profiles = Profiles(runtime)
        self._cache = TokenCache(self.profiles.cache_ms)
        self.leaderboards = Leaderboards(runtime.store, self.profiles)
        self.revocations = Revocations(runtime, self._on_invalidation)
        self.on_revoked: list[Callable[[str, RefusedError], None]] = []
        """Hooks that run on every replica, with the id of a player whose tokens stopped working."""
        self.on_banned: list[Callable[[str], Awaitable[None]]] = []
        """Hooks that remove a banned player from tables and so on. They must be idempotent."""
        self.on_deleted: list[Callable[[str], Awaitable[None]]] = []
        """Hooks that erase the data of a deleted or expired player. They must be idempotent."""
        self.on_renamed: list[Callable[[str, str], Awaitable[None]]] = []
        """Hooks that get the id and name of a player whose name may have changed."""
        runtime.tables.perks_of = self.profiles.perks
        runtime.timers.handle(PLAYER, self.apply_pending)

    async def sign_in(self, request_id: str, name: str, bot: bool) -> tuple[str, StoredPlayer]:
        """Creates a guest, and returns it with its token. A prompt retry gets the same guest."""
        self._require_guests()
        check_request_id(request_id)
        max_length = self._runtime.settings.max_name_length
        name = player_name(name, max_length, required=False)
        is_secret = len(request_id) >= MIN_SECRET_REQUEST_ID
        seed = repr((request_id, name, bot)).encode() if is_secret else secrets.token_bytes(32)
        player_id = sha256(b"guest " + seed).digest()[:PLAYER_ID_BYTES].hex()
        name = name or random_name("Bot" if bot else "Guest", max_length)
        while True:
            profile = self.profiles.new(player_id, name, bot)
            token = derive_token(profile.stored, seed)
            profile.stored.token_hashes.append(hash_token(token))
            if await profile.save():
                return token, profile.stored
            first = await self.profiles.find(player_id)
            if first and self._clock() - first.stored.created_at <= SIGN_IN_RETRY_MS:
                token = derive_token(first.stored, seed)
                if has_token(first.stored.token_hashes, hash_token(token)):
                    return token, first.stored
            player_id, seed = new_player_id(), secrets.token_bytes(32)

    def cached_caller(self, token: str) -> Caller | None:
        """Returns the token's player if this replica has checked the token recently."""
        return self._cache.find(token.partition(".")[0], hash_token(token), self._clock())

    async def authenticate(self, token: str) -> Caller:
        if caller := self.cached_caller(token):
            return caller
        player_id, token_hash, now = token.partition(".")[0], hash_token(token), self._clock()
        invalidations = self._cache.invalidations
        profile = await self.profiles.find(player_id)
        if profile is None or not has_token(profile.stored.token_hashes, token_hash):
            raise RefusedError(
                errors_pb2.ERROR_REASON_TOKEN_INVALID,
                "the token is unknown, expired or revoked: sign in again",
            )
        stored, caller = profile.stored, as_caller(profile.stored)
        if ban := bans.in_force(stored, now):
            raise bans.refusal(ban)
        if not stored.user_id:
            self._require_guests()
            if now - stored.seen_at > self.profiles.cache_ms:
                stored.seen_at = now
                if not await profile.save():
                    return await self.authenticate(token)
        if invalidations == self._cache.invalidations:
            self._cache.remember(caller, stored, now)
        return caller

    async def rename(self, caller: Caller, request_id: str, name: str) -> StoredPlayer:
        name = player_name(name, self._runtime.settings.max_name_length, required=True)

        def set_name(stored: StoredPlayer) -> None:
            if stored.user_id:
                raise not_permitted(
                    "the operator sets this account's name",
                    errors_pb2.ERROR_DETAIL_MANAGED_BY_OPERATOR,
                )
            stored.name, stored.pending_invalidation.player_id = name, stored.player_id

        return await self.edit(
            caller.player_id, caller.idempotency_key("rename", request_id), set_name
        )

    async def revoke(self, player_id: str, idempotency_key: bytes) -> None:
        await self.edit(player_id, idempotency_key, _revoke_tokens)

    async def set_ban(
        self, player_id: str, idempotency_key: bytes, ban: errors_pb2.Ban | None
    ) -> None:
        """Bans the player, or with `None` lifts any ban."""

        def replace_ban(stored: StoredPlayer) -> None:
            stored.ClearField("ban")
            stored.needs_ranking, stored.needs_expulsion = True, bool(ban)
            if ban:
                bans.check(ban, self._clock())
                stored.ban.CopyFrom(ban)
                _end_streams(stored, ban)

        await self.edit(player_id, idempotency_key, replace_ban)

    async def delete(self, player_id: str, idempotency_key: bytes) -> None:
        def delete_once(stored: StoredPlayer) -> None:
            if note_request(stored.idempotency_keys, idempotency_key):
                if stored.deleted_at:
                    raise no_such_player()
                self._tombstone(stored)
                _end_streams(stored)

        if not await self.profiles.update(player_id, delete_once):
            raise no_such_player()
        await self.apply_pending(player_id)

    async def delete_guest(self, player_id: str) -> None:
        if (await self.profiles.load(player_id)).stored.user_id:
            raise not_permitted(
                "only the operator can delete this account",
                errors_pb2.ERROR_DETAIL_MANAGED_BY_OPERATOR,
            )
        await self.delete(player_id, b"")

    async def edit(
        self, player_id: str, idempotency_key: bytes, edit: Callable[[StoredPlayer], None]
    ) -> StoredPlayer:
        """Edits a player who is not deleted, once for each request, and runs the pending work."""

        def edit_once(stored: StoredPlayer) -> None:
            if stored.deleted_at:
                raise no_such_player()
            if note_request(stored.idempotency_keys, idempotency_key):
                edit(stored)

        if not (stored := await self.profiles.update(player_id, edit_once)):
            raise no_such_player()
        await self.apply_pending(player_id)
        return stored

    async def apply_pending(self, player_id: str) -> None:
        """Runs the work that the player's last changes left pending, or expires the player."""
        for _ in attempts():
            profile = await self.profiles.read(player_id)
            if not profile or await self._try_apply_pending(profile):
                return

    async def _try_apply_pending(self, profile: Profile) -> bool:
        """Makes one attempt. Returns False if more work is left, or if the commit conflicted."""
        stored = profile.stored
        if stored.HasField("pending_invalidation"):
            await self.revocations.publish(stored.pending_invalidation)
            for rename in () if stored.deleted_at else self.on_renamed:
                await rename(stored.player_id, stored.name)
            stored.ClearField("pending_invalidation")
        if stored.needs_perks_sent:
            await self._runtime.tables.set_perks(stored.player_id, perks_of(stored))
            stored.needs_perks_sent = False
        if stored.needs_expulsion:
            for expel in self.on_banned:
                await expel(stored.player_id)
            stored.needs_expulsion = False
        if stored.HasField("ban") and not bans.in_force(stored, self._clock()):
            stored.ClearField("ban")
            stored.needs_ranking = True
        if stored.needs_ranking:
            await self.leaderboards.enter(stored)
            stored.needs_ranking = False
        expiry = self.profiles.expiry(stored)
        is_expired = expiry is not None and expiry <= self._clock()
        if stored.deleted_at:
            await self._erase(stored.player_id)
            stored.erased = True
            if is_expired:
                return await self.profiles.remove(profile)
        elif is_expired:
            # A player who only moves on an open stream is active, but never updates `seen_at`.
            tables = await self._runtime.tables.indexes.tables_of(stored.player_id)
            if any(table.is_active_since(stored.seen_at) for table in tables):
                stored.seen_at = self._clock()
            else:
                self._tombstone(stored)
                # An idle guest has no calls in flight, so the tombstone can be deleted at once.
                stored.deleted_at = stored.seen_at
                await profile.save()
                return False
        return await profile.save()

    def _tombstone(self, stored: StoredPlayer) -> None:
        tombstone = StoredPlayer(
            player_id=stored.player_id,
            user_id=stored.user_id,
            account=stored.account,
            idempotency_keys=stored.idempotency_keys,
            seen_at=stored.seen_at,
            deleted_at=self._clock(),
        )
        stored.CopyFrom(tombstone)

    async def _erase(self, player_id: str) -> None:
        for forget in self.on_deleted:
            await forget(player_id)
        await self._runtime.tables.erase_player(player_id)
        await self.leaderboards.remove(player_id)

    def _on_invalidation(self, invalidation: Invalidation | None) -> None:
        self._cache.forget(invalidation.player_id if invalidation else None)
        if invalidation and invalidation.revoked:
            revoked = RefusedError(errors_pb2.ERROR_REASON_TOKEN_INVALID, "the token was revoked")
            for end_streams in self.on_revoked:
                end_streams(
                    invalidation.player_id,
                    bans.refusal(invalidation.ban) if invalidation.ban.reason else revoked,
                )

    def _require_guests(self) -> None:
        if not self._runtime.settings.guests:
            raise switched_off("this server has no guests: get a token from its operator")


def _revoke_tokens(stored: StoredPlayer) -> None:
    stored.revocations += 1
    del stored.token_hashes[:]
    _end_streams(stored)


def _end_streams(stored: StoredPlayer, ban: errors_pb2.Ban | None = None) -> None:
    """Marks the player, so that every replica ends their streams after the commit."""
    invalidation = Invalidation(player_id=stored.player_id, revoked=True, ban=ban)
    stored.pending_invalidation.CopyFrom(invalidation)
