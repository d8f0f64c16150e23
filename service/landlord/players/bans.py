"""Validates a ban, says whether it is in force, and words the refusal."""

from landlord.errors import RefusedError, invalid
from landlord.formats.v1.lobby_pb2 import StoredPlayer
from landlord.players.names import require_one_line
from landlord.v1 import errors_pb2
from landlord.v1.errors_pb2 import Ban

MAX_REASON_LENGTH = 200


def check(ban: Ban, now: int) -> None:
    reason = ban.reason
    if not reason.strip() or len(reason) > MAX_REASON_LENGTH:
        raise invalid(f"a ban needs a reason of up to {MAX_REASON_LENGTH} characters")
    require_one_line(reason, "a ban's reason")
    try:
        is_over = ban.HasField("end_time") and ban.end_time.ToMilliseconds() <= now
    except ValueError:
        raise invalid("a ban's end_time is not a time") from None
    if is_over:
        raise invalid("a ban's end_time must be in the future")


def end_of(stored: StoredPlayer) -> int | None:
    return stored.ban.end_time.ToMilliseconds() if stored.ban.HasField("end_time") else None


def in_force(stored: StoredPlayer, now: int) -> Ban | None:
    end = end_of(stored)
    return stored.ban if stored.HasField("ban") and (end is None or now < end) else None


def refusal(ban: Ban, who: str = "you are") -> RefusedError:
    until = f" until {ban.end_time.ToDatetime():%Y-%m-%d %H:%M} UTC"
    message = f"{who} banned{until if ban.HasField('end_time') else ''}: {ban.reason}"
    return RefusedError(errors_pb2.ERROR_REASON_BANNED, message, ban=ban)
