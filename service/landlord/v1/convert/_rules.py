"""Converts a table's options."""

from functools import lru_cache
from typing import Any

from google.protobuf.duration_pb2 import Duration
from google.protobuf.unknown_fields import UnknownFieldSet

from landlord.rules import STANDARD, Rules
from landlord.v1 import rules_pb2

_SIMPLE_OPTIONS = ("caller_may_rob_back", "doubling", "four_with_pair", "base_stake", "spring")
_CLOCKS = ("bid_time", "double_time", "play_time")
_BIDDINGS = {rules_pb2.BIDDING_CALL_AND_ROB: "call_and_rob", rules_pb2.BIDDING_POINTS: "points"}


def rules_to_proto(rules: Rules) -> rules_pb2.Rules:
    return rules_pb2.Rules(
        bidding=rules_pb2.Bidding.Value(f"BIDDING_{rules.bidding.upper()}"),
        max_multiplier=rules.max_multiplier,
        players=None if rules.players == STANDARD.players else rules.players,
        bid_time=_limit_to_proto(rules.bid_time),
        double_time=_limit_to_proto(rules.double_time),
        play_time=_limit_to_proto(rules.play_time),
        **{name: getattr(rules, name) for name in (*_SIMPLE_OPTIONS, *rules.variants)},
    )


def rules_from_proto(message: rules_pb2.Rules) -> Rules:
    """Returns the rules, with the default for each absent field."""
    if len(unknown := UnknownFieldSet(message)):
        raise ValueError(f"option number {unknown[0].field_number} is unknown to this release")
    options: dict[str, Any] = {field.name: value for field, value in message.ListFields()}
    if "bidding" in options:
        options["bidding"] = _BIDDINGS.get(message.bidding, message.bidding)
    for name in _CLOCKS:
        if name in options:
            options[name] = _limit_from_proto(name, options[name])
    return Rules(**options)


@lru_cache(maxsize=256)
def rules_from_bytes(wire: bytes) -> Rules:
    return rules_from_proto(rules_pb2.Rules.FromString(wire))


def _limit_to_proto(seconds: float | None) -> rules_pb2.TimeLimit:
    if seconds is None:
        return rules_pb2.TimeLimit(unlimited=True)
    duration = Duration()
    duration.FromMicroseconds(round(seconds * 1e6))
    return rules_pb2.TimeLimit(duration=duration)


def _limit_from_proto(name: str, limit: rules_pb2.TimeLimit) -> float | None:
    if limit.unlimited:
        return None
    if not limit.HasField("duration"):
        raise ValueError(f"{name} needs a duration, or unlimited set to true")
    return round(limit.duration.seconds + limit.duration.nanos / 1e9, 6)
