"""The error that the engine raises to refuse a call, and shortcuts for the common reasons."""

from functools import partial

from landlord.rules import IllegalMoveError
from landlord.v1 import convert, errors_pb2


class RefusedError(Exception):
    """A call is refused. The caller gets the message, so it must hold nothing secret.

    Give a `detail` if a player can meet the refusal and its reason has several causes. Front ends
    translate the detail, because the message is in English.
    """

    def __init__(
        self,
        reason: errors_pb2.ErrorReason.ValueType,
        message: str,
        detail: errors_pb2.ErrorDetail.ValueType = errors_pb2.ERROR_DETAIL_UNSPECIFIED,
        limit: int = 0,
        *,
        ambiguity: errors_pb2.Ambiguity | None = None,
        ban: errors_pb2.Ban | None = None,
        shortfall: errors_pb2.Shortfall | None = None,
        impossibility: errors_pb2.Impossibility | None = None,
    ) -> None:
        super().__init__(message)
        self.reason = reason
        self.detail = detail
        self.limit = limit
        self.ambiguity = ambiguity
        self.ban = ban
        self.shortfall = shortfall
        self.impossibility = impossibility


def illegal_move(error: IllegalMoveError, prefix: str = "") -> RefusedError:
    """Returns the refusal of a move that the rules do not allow."""
    reason, message, ambiguity = convert.refusal_of(error)
    return RefusedError(reason, prefix + message, ambiguity=ambiguity)


invalid = partial(RefusedError, errors_pb2.ERROR_REASON_INVALID_ARGUMENT)
"""Returns the error for a request with a field that is absent, too long or out of range."""
not_found = partial(RefusedError, errors_pb2.ERROR_REASON_NOT_FOUND)
not_permitted = partial(RefusedError, errors_pb2.ERROR_REASON_NOT_PERMITTED)
not_open = partial(RefusedError, errors_pb2.ERROR_REASON_NOT_OPEN)
switched_off = partial(RefusedError, errors_pb2.ERROR_REASON_SWITCHED_OFF)
limit_reached = partial(RefusedError, errors_pb2.ERROR_REASON_LIMIT_REACHED)
bots_unavailable = partial(RefusedError, errors_pb2.ERROR_REASON_BOTS_UNAVAILABLE)
