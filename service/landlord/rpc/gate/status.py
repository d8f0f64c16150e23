"""Turns a failure into what the caller gets: a status code, a message and a reason."""

import logging

from google.protobuf.message import Message
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode

from landlord.errors import RefusedError
from landlord.store import StoreError
from landlord.v1 import errors_pb2 as reasons

log = logging.getLogger(__name__)

DOMAIN = "landlord.v1"
_MAX_MESSAGE_LENGTH = 400
_REASONS = {
    StatusCode.INVALID_ARGUMENT: (
        reasons.ERROR_REASON_INVALID_ARGUMENT,
        reasons.ERROR_REASON_INVALID_CARDS,
        reasons.ERROR_REASON_INVALID_NAME,
        reasons.ERROR_REASON_NOT_A_PLAY,
    ),
    StatusCode.UNAUTHENTICATED: (
        reasons.ERROR_REASON_TOKEN_MISSING,
        reasons.ERROR_REASON_TOKEN_INVALID,
    ),
    StatusCode.PERMISSION_DENIED: (
        reasons.ERROR_REASON_SWITCHED_OFF,
        reasons.ERROR_REASON_NOT_SEATED,
        reasons.ERROR_REASON_NOT_PERMITTED,
        reasons.ERROR_REASON_INVITATION_NEEDED,
        reasons.ERROR_REASON_BANNED,
    ),
    StatusCode.RESOURCE_EXHAUSTED: (
        reasons.ERROR_REASON_RATE_LIMITED,
        reasons.ERROR_REASON_LIMIT_REACHED,
    ),
    StatusCode.UNAVAILABLE: (
        reasons.ERROR_REASON_STORE_UNAVAILABLE,
        reasons.ERROR_REASON_DRAINING,
        reasons.ERROR_REASON_WATCHER_TOO_SLOW,
        reasons.ERROR_REASON_BOTS_UNAVAILABLE,
    ),
    StatusCode.INTERNAL: (reasons.ERROR_REASON_INTERNAL,),
    StatusCode.FAILED_PRECONDITION: (
        reasons.ERROR_REASON_NEWER_FORMAT,
        reasons.ERROR_REASON_TABLE_FULL,
        reasons.ERROR_REASON_TABLE_CLOSED,
        reasons.ERROR_REASON_NO_GAME,
        reasons.ERROR_REASON_GAME_IN_PROGRESS,
        reasons.ERROR_REASON_NONCE_NOT_WANTED,
        reasons.ERROR_REASON_AIDS_OFF,
        reasons.ERROR_REASON_WITHHELD,
        reasons.ERROR_REASON_GAME_OVER,
        reasons.ERROR_REASON_NOT_YOUR_TURN,
        reasons.ERROR_REASON_WRONG_PHASE,
        reasons.ERROR_REASON_BID_NOT_ALLOWED,
        reasons.ERROR_REASON_CARDS_NOT_HELD,
        reasons.ERROR_REASON_WRONG_KIND,
        reasons.ERROR_REASON_TOO_LOW,
        reasons.ERROR_REASON_MUST_LEAD,
        reasons.ERROR_REASON_AMBIGUOUS,
        reasons.ERROR_REASON_NOT_OPEN,
        reasons.ERROR_REASON_PURSE_IN_USE,
        reasons.ERROR_REASON_NOT_ENOUGH_COINS,
        reasons.ERROR_REASON_TOO_MANY_COINS,
    ),
    StatusCode.NOT_FOUND: (
        reasons.ERROR_REASON_TABLE_NOT_FOUND,
        reasons.ERROR_REASON_RECORD_NOT_FOUND,
        reasons.ERROR_REASON_NOT_FOUND,
    ),
    StatusCode.ABORTED: (reasons.ERROR_REASON_STALE_TURN,),
    StatusCode.ALREADY_EXISTS: (reasons.ERROR_REASON_ALREADY_EXISTS,),
    StatusCode.OUT_OF_RANGE: (reasons.ERROR_REASON_CURSOR_EXPIRED,),
}
_CODES = {reason: code for code, group in _REASONS.items() for reason in group}


def as_refusal(error: Exception) -> RefusedError:
    """Returns the error to send. An unexpected error is logged, and its details are not sent."""
    if isinstance(error, RefusedError):
        return error
    if isinstance(error, StoreError):
        return RefusedError(
            reasons.ERROR_REASON_STORE_UNAVAILABLE,
            f"the store is unavailable, so retry with the same request id: {error}",
        )
    log.error("a call failed", exc_info=error)
    return RefusedError(reasons.ERROR_REASON_INTERNAL, "the server failed; its log says why")


def code_of(error: RefusedError) -> StatusCode:
    return _CODES[error.reason]


def reason_of(error: RefusedError) -> str:
    return reasons.ErrorReason.Name(error.reason).removeprefix("ERROR_REASON_")


def message_of(error: RefusedError) -> str:
    """Returns the message, cut short so that the status fits gRPC's limit on metadata."""
    return str(error)[:_MAX_MESSAGE_LENGTH]


def details_of(error: RefusedError) -> list[Message]:
    info = error_details_pb2.ErrorInfo(reason=reason_of(error), domain=DOMAIN)
    if error.detail:
        name = reasons.ErrorDetail.Name(error.detail)
        info.metadata["detail"] = name.removeprefix("ERROR_DETAIL_")
    if error.limit:
        info.metadata["limit"] = str(error.limit)
    details = info, error.ambiguity, error.ban, error.shortfall, error.impossibility
    return [detail for detail in details if detail]


def status_details(error: RefusedError) -> bytes:
    """Returns the value of the `grpc-status-details-bin` trailer."""
    status = status_pb2.Status(code=code_of(error).value[0], message=message_of(error))
    for detail in details_of(error):
        status.details.add().Pack(detail)
    return bytes(status.SerializeToString())


def stream_refusal(error: RefusedError) -> reasons.Refusal:
    code = code_of(error).value[0]
    return reasons.Refusal(
        code=code,
        reason=error.reason,
        message=message_of(error),
        ambiguity=error.ambiguity,
        ban=error.ban,
        shortfall=error.shortfall,
        detail=error.detail,
        limit=error.limit,
        impossibility=error.impossibility,
    )
