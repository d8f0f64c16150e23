"""Defines `LandlordError`, builds it from each kind of failure, and says which to retry."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from typing import Any

import grpc
from google.protobuf.descriptor import EnumDescriptor
from google.protobuf.message import DecodeError, Message
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode

from landlord.rules import Play
from landlord.v1 import errors_pb2
from landlord.v1.convert import play_from_proto

_CODES = {code.value[0]: code for code in StatusCode}
# gRPC reports a broken connection with any of these codes, depending on when it broke.
_CONNECTION_LOST = {
    StatusCode.UNAVAILABLE,
    StatusCode.DEADLINE_EXCEEDED,
    StatusCode.CANCELLED,
    StatusCode.INTERNAL,
    StatusCode.UNKNOWN,
}
_REPLICA_FAULTS = {"UNREACHABLE", "DRAINING", "STORE_UNAVAILABLE"}
_RETRYABLE = {*_REPLICA_FAULTS, "RATE_LIMITED", "WATCHER_TOO_SLOW"}


class LandlordError(Exception):
    """A call failed, and the SDK will not retry it. `str(error)` explains why, for people.

    `reason` is the cause, for programs. It is one of:

    - a name from `landlord.v1.ErrorReason` without its prefix, such as `"TOO_LOW"`;
    - `"UNREACHABLE"`, if no server answered;
    - `"UNFAIR_DEAL"`, if a deal failed its check;
    - the name of the gRPC status `code`, if the failure has no reason, as from a proxy.

    If the reason has several causes, `detail` is a name from `landlord.v1.ErrorDetail` without its
    prefix, such as `"TOO_MANY_TABLES"`, and `limit` is any number that goes with it. Otherwise they
    are `""` and 0.

    With `"AMBIGUOUS"`, `readings` has the plays that the move could mean, and any of them can be
    sent as the move. With `"BANNED"`, `ban` has the operator's reason and any end time. With
    `"NOT_ENOUGH_COINS"`, `shortfall` has the coins that are `needed` and `available`. For an
    impossible position, `impossibility` has the seat, the card and the numbers of its `detail`.
    """

    def __init__(
        self,
        reason: str,
        message: str,
        code: StatusCode = StatusCode.UNKNOWN,
        readings: Sequence[Play] = (),
        ban: errors_pb2.Ban | None = None,
        shortfall: errors_pb2.Shortfall | None = None,
        detail: str = "",
        limit: int = 0,
        impossibility: errors_pb2.Impossibility | None = None,
    ) -> None:
        super().__init__(reason, message, code)
        self.reason = reason
        self.code = code
        self.detail = detail
        self.limit = limit
        self.readings = tuple(readings)
        self.ban = ban if reason == "BANNED" else None
        self.shortfall = shortfall if reason == "NOT_ENOUGH_COINS" else None
        self.impossibility = impossibility if detail.startswith("POSITION_") else None

    def __str__(self) -> str:
        return str(self.args[1])


def is_retryable(error: LandlordError) -> bool:
    """Returns whether the request may succeed if it is sent again soon, with the same id."""
    return error.reason in _RETRYABLE


def is_replica_fault(error: LandlordError) -> bool:
    """Returns whether the error is a fault of one replica, so that another should be tried."""
    return error.reason in _REPLICA_FAULTS


def unreachable(target: str, cause: str) -> LandlordError:
    return LandlordError("UNREACHABLE", f"cannot reach {target}: {cause}", StatusCode.UNAVAILABLE)


def from_refusal(refusal: errors_pb2.Refusal) -> LandlordError:
    code = _CODES.get(refusal.code, StatusCode.UNKNOWN)
    return LandlordError(
        _short_name(errors_pb2.ErrorReason.DESCRIPTOR, refusal.reason) or code.name,
        refusal.message,
        code,
        _readings(refusal.ambiguity),
        refusal.ban,
        refusal.shortfall,
        _short_name(errors_pb2.ErrorDetail.DESCRIPTOR, refusal.detail),
        refusal.limit,
        refusal.impossibility,
    )


def _short_name(enum: EnumDescriptor, number: int) -> str:
    """Returns a reason's or a detail's name without its prefix, or "" if it is unset or unknown."""
    known = enum.values_by_number.get(number)
    return known.name.split("_", 2)[2] if known and number else ""


def from_rpc(error: grpc.aio.AioRpcError, target: str) -> LandlordError:
    code, details = error.code(), error.details() or error.code().name
    info, ambiguity, ban = error_details_pb2.ErrorInfo(), errors_pb2.Ambiguity(), errors_pb2.Ban()
    shortfall, impossibility = errors_pb2.Shortfall(), errors_pb2.Impossibility()
    _unpack(error.trailing_metadata(), info, ambiguity, ban, shortfall, impossibility)
    if info.reason:
        cause = info.metadata.get("detail", ""), int(info.metadata.get("limit", 0))
        return LandlordError(
            info.reason, details, code, _readings(ambiguity), ban, shortfall, *cause, impossibility
        )
    if code in _CONNECTION_LOST:
        return unreachable(target, _describe_failure(details))
    return LandlordError(code.name, details, code)


def _unpack(metadata: Any, *wanted: Message) -> None:
    """Fills each wanted message from the status detail of the same type, if there is one."""
    with suppress(KeyError, DecodeError):
        status = status_pb2.Status.FromString(dict(metadata or ())["grpc-status-details-bin"])
        for detail, message in product(status.details, wanted):
            detail.Unpack(message)


def _readings(ambiguity: errors_pb2.Ambiguity) -> list[Play]:
    return [play_from_proto(play) for play in ambiguity.readings]


def _describe_failure(details: str) -> str:
    """Returns a plain explanation of a gRPC error text, or the text itself if none is known."""
    for clue, cause in (
        ("connection refused", "nothing is listening there"),
        ("resolv", "the host's name is unknown"),
        ("certificate_verify_failed", "its TLS certificate is not trusted"),
        ("hostname verification", "its TLS certificate is for another host"),
        ("handshake failed", "the TLS handshake failed: does it serve TLS?"),
        ("socket closed", "it hung up: does it need TLS, or is it stopping?"),
        ("http1", "it speaks HTTP/1: is that the browser's port?"),
    ):
        if clue in details.lower():
            return cause
    return details
