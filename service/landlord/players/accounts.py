"""Maps an operator's own user ids to players, and issues their tokens."""

import secrets
from hashlib import sha256

from landlord.documents import attempts
from landlord.errors import invalid, not_found
from landlord.formats.v1.lobby_pb2 import StoredPlayer
from landlord.players.idempotency import note_request, operator_request_key
from landlord.players.names import (
    looks_like_house_bot,
    random_name,
    repaired_name,
    require_one_line,
)
from landlord.players.profiles import Profile, new_player_id
from landlord.players.service import Players
from landlord.players.tokens import MAX_TOKENS, derive_token, has_token, hash_token
from landlord.tables import Runtime
from landlord.v1 import admin_pb2

MAX_OPERATOR_ID_BYTES = 256
MAX_DATA_BYTES = 512


def hash_operator_id(field: str, text: str) -> str:
    """Returns the hash that replaces a user id or a match id in a store key."""
    encoded = text.encode()
    if not 0 < len(encoded) <= MAX_OPERATOR_ID_BYTES:
        raise invalid(f"{field} has from 1 to {MAX_OPERATOR_ID_BYTES} bytes, not {len(encoded)}")
    return sha256(encoded).hexdigest()[:40]


class Accounts:
    def __init__(self, runtime: Runtime, players: Players) -> None:
        self._settings = runtime.settings
        self._players = players
        self._profiles = players.profiles

    async def player_id_of(self, user_id: str) -> str:
        if not (link := await self._profiles.accounts.get(hash_operator_id("user_id", user_id))):
            raise not_found("no account has that user_id")
        return link.player_id

    async def issue_token(
        self, request_id: str, user_id: str, name: str, bot: bool, data: str | None = None
    ) -> tuple[str, StoredPlayer]:
        _check_data(data or "")
        name = repaired_name(name, self._settings.max_name_length)
        name = "" if looks_like_house_bot(name) else name
        idempotency_key = operator_request_key("issue", request_id)
        # The admin key is mixed in, so a copy of the store and a request id cannot make a token.
        seed = idempotency_key + (self._settings.admin_key or "").encode()
        seed += b"" if idempotency_key else secrets.token_bytes(32)
        for _ in attempts():
            profile = await self._find_or_start(user_id, name, bot)
            stored = profile.stored
            token = derive_token(stored, seed)
            if has_token(stored.token_hashes, hash_token(token)):
                break
            stored.token_hashes.append(hash_token(token))
            is_new = note_request(stored.idempotency_keys, idempotency_key)
            if len(stored.token_hashes) > MAX_TOKENS:
                del stored.token_hashes[0]
                stored.pending_invalidation.player_id = stored.player_id
            if is_new and name not in ("", stored.name):
                stored.name, stored.pending_invalidation.player_id = name, stored.player_id
            if is_new and data is not None and data != stored.data:
                stored.data, stored.needs_perks_sent = data, True
            if await profile.save():
                break
        if stored.HasField("pending_invalidation") or stored.needs_perks_sent:
            await self._players.apply_pending(stored.player_id)
        return token, stored

    async def update(self, request: admin_pb2.UpdateAccountRequest) -> StoredPlayer:
        def set_perks(stored: StoredPlayer) -> None:
            if request.HasField("data"):
                stored.data = request.data
            if request.HasField("card_counter"):
                stored.card_counter = request.card_counter
            stored.needs_perks_sent = True

        _check_data(request.data)
        idempotency_key = operator_request_key("update", request.request_id)
        player_id = await self.player_id_of(request.user_id)
        return await self._players.edit(player_id, idempotency_key, set_perks)

    async def _find_or_start(self, user_id: str, name: str, bot: bool) -> Profile:
        """Returns the user's player, or a new unsaved player to which the account now points.

        The player id is random, because anyone could check a guess at a user id against its hash.
        """
        for _ in attempts():
            link = await self._profiles.accounts.read_or_blank(hash_operator_id("user_id", user_id))
            existing = await self._profiles.read(link.stored.player_id)
            if existing and not existing.stored.deleted_at:
                return existing
            if existing or not link.base:
                link.stored.player_id = new_player_id()
            if await link.save():
                break
        name = name or random_name("Bot" if bot else "Player", self._settings.max_name_length)
        profile = self._profiles.new(link.stored.player_id, name, bot)
        profile.stored.user_id, profile.stored.account = user_id, link.id
        if existing:
            # Copying these stops a late retry of the old deletion from deleting the new player.
            profile.stored.idempotency_keys.extend(existing.stored.idempotency_keys)
        return profile


def _check_data(data: str) -> None:
    if (size := len(data.encode())) > MAX_DATA_BYTES:
        raise invalid(f"data has at most {MAX_DATA_BYTES} bytes, not {size}")
    require_one_line(data, "data")
