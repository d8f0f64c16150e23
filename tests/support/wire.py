"""Calls a server through the generated gRPC stubs, without the SDK."""

import re
from contextlib import contextmanager

import grpc
import pytest
from google.protobuf import descriptor_pool, message_factory
from google.rpc import error_details_pb2, status_pb2

from landlord.v1 import (
    play_pb2_grpc,
    player_pb2,
    player_pb2_grpc,
    rules_pb2_grpc,
    table_pb2_grpc,
)

_STUBS = (
    player_pb2_grpc.PlayerServiceStub,
    table_pb2_grpc.TableServiceStub,
    play_pb2_grpc.GameServiceStub,
    rules_pb2_grpc.RulesServiceStub,
)


def connect(target):
    """Returns a channel that shares its connection with no other channel."""
    return grpc.aio.insecure_channel(target, [("grpc.use_local_subchannel_pool", 1)])


class RemoteUser:
    """Like `tests.support.engine.User`, over a real channel."""

    def __init__(self, channel, token=""):
        self.token = token
        self._calls = {name: call for stub in _STUBS for name, call in vars(stub(channel)).items()}

    @classmethod
    async def signed_in(cls, channel, name="Ann"):
        response = await cls(channel).SignIn(player_pb2.SignInRequest(name=name))
        return cls(channel, response.token)

    def __getattr__(self, name):
        metadata = [("authorization", f"Bearer {self.token}")] if self.token else []

        def call(request=None, /, **fields):
            if request is None and name != "Session":
                request = _request_type(name)(**fields)
            return self._calls[name](request, metadata=metadata)

        return call


def _request_type(name):
    found = descriptor_pool.Default().FindMessageTypeByName(f"landlord.v1.{name}Request")
    return message_factory.GetMessageClass(found)


@contextmanager
def fails(code, reason, words=""):
    """Expects a gRPC error with this status code and reason, whose message matches `words`."""
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        yield
    error = caught.value
    assert error.code().name == code, error.details()
    assert re.search(words, error.details())
    details = status_pb2.Status.FromString(error.trailing_metadata()["grpc-status-details-bin"])
    info = error_details_pb2.ErrorInfo.FromString(details.details[0].value)
    assert (info.reason, info.domain, details.message) == (reason, "landlord.v1", error.details())
