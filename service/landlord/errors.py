"""The error that the engine raises to refuse a call, and shortcuts for the common reasons."""

from functools import partial

from landlord.v1 import errors_pb2


class RefusedError(Exception):
    """A call is refused. The caller gets the message, so it must hold nothing secret."""

    def __init__(
        self,
        reason: errors_pb2.ErrorReason.ValueType,
        message: str,
        ambiguity: errors_pb2.Ambiguity | None = None,
        ban: errors_pb2.Ban | None = None,
        shortfall: errors_pb2.Shortfall | None = None,
    ) -> None:
        super().__init__(message)
        self.reason = reason
        self.ambiguity = ambiguity
        self.ban = ban
        self.shortfall = shortfall


invalid = partial(RefusedError, errors_pb2.ERROR_REASON_INVALID_ARGUMENT)
"""Returns the error for a request with a field that is absent, too long or out of range."""
not_found = partial(RefusedError, errors_pb2.ERROR_REASON_NOT_FOUND)
not_permitted = partial(RefusedError, errors_pb2.ERROR_REASON_NOT_PERMITTED)
not_open = partial(RefusedError, errors_pb2.ERROR_REASON_NOT_OPEN)
switched_off = partial(RefusedError, errors_pb2.ERROR_REASON_SWITCHED_OFF)
limit_reached = partial(RefusedError, errors_pb2.ERROR_REASON_LIMIT_REACHED)
bots_unavailable = partial(RefusedError, errors_pb2.ERROR_REASON_BOTS_UNAVAILABLE)
