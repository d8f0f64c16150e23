"""The authenticated player, house bots as occupants, and the ids and codes of tables and games."""

import hmac
import re
import secrets
from base64 import b32encode
from hashlib import blake2b, sha256
from typing import NamedTuple, NewType

from landlord.errors import invalid
from landlord.tables.core.table import no_such_table
from landlord.v1 import bot_pb2, table_pb2

TableId = NewType("TableId", str)

MAX_REQUEST_ID_BYTES = 128
_CODE_LENGTH = 12
# No I, L, O or U, so that a code can be read aloud and typed.
_ALPHABET = bytes.maketrans(
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", b"0123456789ABCDEFGHJKMNPQRSTVWXYZ"
)
_TYPO_FIXES = str.maketrans("OIL", "011", " -")
_PLAIN_ROOM_ID = re.compile("[a-z0-9-]{1,32}")
_TABLE_ID = re.compile("[0-9a-f]{20}")
_WATCH_CODE = re.compile("[0-9A-F]{20}[0-9A-Z]{12}")
_GAME_ID = re.compile(r"[0-9a-f]{20}\.[0-9a-f]{8}")


class Caller(NamedTuple):
    """A player whose token has been checked."""

    player_id: str
    name: str
    bot: bool
    secret: bytes
    """Known only to the server. Invite codes are derived from it, so a retry gets the same code."""
    address: str = ""
    """Where the call came from, for the methods that ask."""

    def occupant(self) -> table_pb2.Occupant:
        return table_pb2.Occupant(player_id=self.player_id, name=self.name, bot=self.bot)

    def idempotency_key(self, action: str, request_id: str) -> bytes:
        """Returns the idempotency key of this request, or nothing if it has no request id."""
        if not request_id:
            return b""
        check_request_id(request_id)
        return blake2b(f"{self.player_id} {action} {request_id}".encode(), digest_size=8).digest()

    def new_code(self, action: str, request_id: str) -> str:
        """Returns an invite code for what this request makes. A retry gets the same code."""
        return invite_code(
            self.secret, self.idempotency_key(action, request_id) or secrets.token_bytes(16)
        )


OPERATOR = Caller("operator", "", False, b"")
"""Whoever has the admin key. No player has this id."""


def check_request_id(request_id: str) -> None:
    if len(request_id.encode()) > MAX_REQUEST_ID_BYTES:
        raise invalid(f"request_id takes at most {MAX_REQUEST_ID_BYTES} bytes")


def house_bot(level: int, name: str = "") -> table_pb2.Occupant:
    """Returns a house bot of this level. Refuses a number that is not a level."""
    for label, value in bot_pb2.BotLevel.items():
        if level and level == value:
            title = label.removeprefix("BOT_LEVEL_").title()
            return table_pb2.Occupant(name=name or f"{title} bot", bot=True, house_level=value)
    raise invalid(f"{level} is not a bot level")


def invite_code(secret: bytes, purpose: bytes) -> str:
    """Returns a code that is fixed by the arguments, and cannot be guessed without `secret`."""
    digest = hmac.digest(secret, b"invite " + purpose, "sha256")
    return b32encode(digest)[:_CODE_LENGTH].translate(_ALPHABET).decode()


def table_id_of(code: str) -> TableId:
    """Returns the table id, which is a hash of the invite code, so no index is needed."""
    return TableId(sha256(_normalise(code).encode()).hexdigest()[:20])


def room_key(room_id: str) -> str:
    """Returns what stands for a room in the store's keys: its id if that is plain, or a hash."""
    is_plain = _PLAIN_ROOM_ID.fullmatch(room_id)
    return room_id if is_plain else "_" + sha256(room_id.encode()).hexdigest()[:20]


def watch_code(table_id: str, code: str) -> str:
    """Returns a code that lets its holder watch the table, but not take a seat."""
    return table_id.upper() + invite_code(code.encode(), b"watch")


def is_watch_code(code: str) -> bool:
    return bool(_WATCH_CODE.fullmatch(_normalise(code)))


def same_code(typed: str, issued: str) -> bool:
    return hmac.compare_digest(_normalise(typed).encode(), issued.encode())


def _normalise(code: str) -> str:
    return code.upper().translate(_TYPO_FIXES)


def find_table_id(table_id: str, code: str = "") -> TableId:
    """Returns the table id from a request's id or code. It does not verify a watch code."""
    if not table_id and not code:
        raise invalid("table_id is required")
    found = table_id
    if code:
        found = (
            _normalise(code)[:-_CODE_LENGTH].lower() if is_watch_code(code) else table_id_of(code)
        )
    if table_id not in ("", found) or not _TABLE_ID.fullmatch(found):
        raise no_such_table()
    return TableId(found)


def table_of_game(game_id: str) -> TableId | None:
    return TableId(game_id.partition(".")[0]) if _GAME_ID.fullmatch(game_id) else None
