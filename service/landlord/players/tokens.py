"""Tokens: `<player id>.<secret>`, of which the store has only a hash."""

import hmac
from base64 import urlsafe_b64encode
from hashlib import sha256
from typing import NamedTuple

from landlord.formats.v1.lobby_pb2 import StoredPlayer
from landlord.tables import Caller

MAX_TOKENS = 20
MAX_CACHED = 100_000


def derive_token(stored: StoredPlayer, seed: bytes) -> str:
    """The same seed makes the same token until a revocation. The seed is never stored."""
    digest = hmac.digest(stored.secret, b"token %d " % stored.revocations + seed, "sha256")
    return f"{stored.player_id}.{urlsafe_b64encode(digest[:24]).decode()}"


def hash_token(token: str) -> bytes:
    return sha256(token.encode(errors="replace")).digest()


def has_token(stored: StoredPlayer, token_hash: bytes) -> bool:
    return any(hmac.compare_digest(token_hash, known) for known in stored.token_hashes)


class _CachedPlayer(NamedTuple):
    caller: Caller
    token_hashes: tuple[bytes, ...]
    until: int


class TokenCache:
    """The players whose tokens were checked lately, so that a move costs no round trip."""

    def __init__(self) -> None:
        self._recent: dict[str, _CachedPlayer] = {}
        self._older: dict[str, _CachedPlayer] = {}
        self._aged_at = 0
        self.generation = 0
        """Changes whenever something is forgotten. What was read before that may be stale."""

    def find(self, player_id: str, token_hash: bytes, now: int) -> Caller | None:
        checked = self._recent.get(player_id) or self._older.get(player_id)
        if checked and now < checked.until:
            for known in checked.token_hashes:
                if hmac.compare_digest(token_hash, known):
                    return checked.caller
        return None

    def remember(self, caller: Caller, stored: StoredPlayer, now: int, lifetime: int) -> None:
        if len(self._recent) >= MAX_CACHED // 2 or now - self._aged_at > lifetime:
            self._older, self._recent, self._aged_at = self._recent, {}, now
        hashes = tuple(stored.token_hashes)
        self._recent[caller.player_id] = _CachedPlayer(caller, hashes, now + lifetime)

    def forget(self, player_id: str) -> None:
        self.generation += 1
        self._recent.pop(player_id, None)
        self._older.pop(player_id, None)

    def clear(self) -> None:
        self.generation += 1
        self._recent, self._older = {}, {}
