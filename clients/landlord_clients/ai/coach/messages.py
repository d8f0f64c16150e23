"""Converts an explanation to the API's message."""

from typing import TYPE_CHECKING

from landlord.v1 import bot_pb2, convert

if TYPE_CHECKING:
    from landlord_clients.ai.coach.analysis import Explanation


def explanation_to_proto(explanation: "Explanation") -> bot_pb2.Explanation:
    plan, forecast, flaw = explanation
    return bot_pb2.Explanation(
        plan=map(convert.play_to_proto, plan),
        forecast=map(convert.step_to_proto, forecast),
        flaw=bot_pb2.Flaw.Value(f"FLAW_{flaw.name}") if flaw else bot_pb2.FLAW_UNSPECIFIED,
    )
