"""Makes and checks tokens. A token is `<player id>.<secret>`, and only its hash is stored."""

import hmac
from base64 import urlsafe_b64encode
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from landlord.cache import Cache
from landlord.formats.v1.lobby_pb2 import StoredPlayer
from landlord.tables import Caller

MAX_TOKENS = 20
MAX_CACHED = 100_000


def derive_token(stored: StoredPlayer, seed: bytes) -> str:
    """Returns a token that is fixed by the seed until a revocation. The seed is never stored."""
    digest = hmac.digest(stored.secret, b"token %d " % stored.revocations + seed, "sha256")
    return f"{stored.player_id}.{urlsafe_b64encode(digest[:24]).decode()}"


def hash_token(token: str) -> bytes:
    return sha256(token.encode(errors="replace")).digest()


def has_token(token_hashes: Iterable[bytes], token_hash: bytes) -> bool:
    return any(hmac.compare_digest(token_hash, known) for known in token_hashes)


class _CachedPlayer(NamedTuple):
    caller: Caller
    token_hashes: tuple[bytes, ...]
    until: int


class TokenCache:
    """Caches the players whose tokens were checked lately, so that a move needs no extra read."""

    def __init__(self, lifetime_ms: int) -> None:
        self._lifetime = lifetime_ms
        self._players = Cache[_CachedPlayer](lifetime_ms, MAX_CACHED)
        self.invalidations = 0
        """Counts calls to `forget`. A player who was read before one must not be cached."""

    def find(self, player_id: str, token_hash: bytes, now: int) -> Caller | None:
        cached = self._players.get(player_id)
        is_valid = cached and now < cached.until and has_token(cached.token_hashes, token_hash)
        return cached.caller if cached and is_valid else None

    def remember(self, caller: Caller, stored: StoredPlayer, now: int) -> None:
        cached = _CachedPlayer(caller, tuple(stored.token_hashes), now + self._lifetime)
        self._players.put(caller.player_id, cached, now)

    def forget(self, player_id: str | None) -> None:
        """Forgets one player, or with `None` all of them."""
        self.invalidations += 1
        if player_id is None:
            self._players.clear()
        else:
            self._players.remove(player_id)
