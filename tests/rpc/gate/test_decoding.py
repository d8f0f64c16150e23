"""A request is bounded by what its method can hold, and no valid one meets the bound."""

import json

import pytest
from google.protobuf import json_format

from landlord.rpc.gate.decoding import decode
from landlord.v1.player_pb2 import SignInRequest
from tests.support.engine import refused


def fill(message):
    """Every field set, and every list as long as the largest hand."""
    for field in message.DESCRIPTOR.fields:
        target, count = getattr(message, field.name), 33 if field.is_repeated else 1
        value = {field.TYPE_STRING: "字" * 32, field.TYPE_BYTES: bytes(32)}.get(field.type, 1)
        # Of a oneof, the first is the list, and the others are text.
        if field.containing_oneof and message.WhichOneof(field.containing_oneof.name):
            continue
        for _ in range(count):
            if field.message_type:
                fill(target.add() if field.is_repeated else target)
            elif field.is_repeated:
                target.append(value)
            else:
                setattr(message, field.name, value)
    return message


async def test_the_fullest_request_to_each_method_is_read(engine):
    for method in engine.services.dispatcher.methods:
        request = fill(method.request_type())
        assert decode(method.request_type, request.SerializeToString()) == request
        text = json_format.MessageToJson(request).encode()
        assert decode(method.request_type, text, as_json=True) == request


def test_punctuation_in_text_is_not_counted_as_values():
    name = '\\",[{' * 100
    assert decode(SignInRequest, json.dumps({"name": name}).encode(), as_json=True).name == name


@pytest.mark.parametrize("value", [b"[" * 100, b"[%s1]" % (b"1," * 100), b'{"a":' * 100])
def test_a_small_method_takes_few_values(value):
    with refused("INVALID_ARGUMENT", "SignInRequest: it has over .* values"):
        decode(SignInRequest, b'{"name": %s}' % value, as_json=True)
