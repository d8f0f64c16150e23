import random
import re
from pathlib import Path

import grpc
import pytest
from google.protobuf.descriptor import FieldDescriptor

from landlord.errors import RefusedError
from landlord.rpc.gate import status
from landlord.rpc.gate.methods import Access
from landlord.rules import Choice
from landlord.v1 import errors_pb2
from tests.support.games import fill_table, make_moves, on_turn, view_of
from tests.support.wire import RemoteUser, fails

TO_PLAY = (Choice.CALL, *[Choice.DECLINE] * 2, *[Choice.NO_DOUBLE] * 3)
THREE = {"rank": 3, "suit": 1}


def cards(*listed):
    return {"cards": {"cards": listed}}


@pytest.mark.parametrize(
    ("method", "fields", "reason", "words"),
    [
        ("Play", {}, "INVALID_ARGUMENT", "cards are required"),
        ("Play", cards(), "NOT_A_PLAY", "at least one card"),
        ("Play", cards({"rank": 99}), "INVALID_CARDS", "not 99"),
        ("Play", cards({}), "INVALID_CARDS", "needs a rank"),
        ("Play", cards({"rank": 3, "suit": 9}), "INVALID_CARDS", "9 is not a suit"),
        ("Play", cards({"rank": 17, "suit": 1}), "INVALID_CARDS", "joker has no suit"),
        ("Play", cards(THREE, THREE), "INVALID_CARDS", "3♣ is named twice"),
        ("Play", cards(*[THREE] * 1000), "INVALID_CARDS", "not 1,000"),
        ("Play", cards(*[THREE] * 10_000), "INVALID_ARGUMENT", "over 16,384 bytes"),
        ("Play", {"text": "3" * 10_000}, "INVALID_CARDS", "at most 256"),
        ("Play", {"text": "33333"}, "INVALID_CARDS", "that many"),
        ("Play", {"text": "3\x1b"}, "INVALID_CARDS", r"'\\x1b' is not a card"),
        ("Pass", {"turn": 0}, "INVALID_ARGUMENT", "turn is required"),
        ("Pass", {"table_id": ""}, "INVALID_ARGUMENT", "table_id is required"),
        ("Pass", {"request_id": "x" * 129}, "INVALID_ARGUMENT", "request_id"),
        ("Bid", {}, "INVALID_ARGUMENT", "choice is required"),
        ("Bid", {"choice": 99}, "INVALID_ARGUMENT", "99 is not a choice"),
        ("Double", {"choice": "CHOICE_PASS"}, "INVALID_ARGUMENT", "CHOICE_DOUBLE"),
    ],
)
async def test_a_malformed_move_is_explained_and_changes_nothing(
    engine, channel, method, fields, reason, words
):
    table_id, players = await fill_table(engine)
    await make_moves(table_id, players, *TO_PLAY)
    player, view = await on_turn(table_id, players)
    call = getattr(RemoteUser(channel, player.token), method)
    with fails("INVALID_ARGUMENT", reason, words):
        await call(**{"table_id": table_id, "turn": view.turn} | fields)
    assert await view_of(player, table_id) == view


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"rules": {"bidding": 7}}, "bidding"),
        ({"rules": {"base_stake": 0}}, "base_stake"),
        ({"rules": {"max_multiplier": -1}}, "max_multiplier"),
        ({"rules": {"play_time": {}}}, "play_time needs"),
        ({"rules": {"bid_time": {"duration": {"seconds": -5}}}}, "bid_time"),
        ({"bots": [9]}, "9 is not a bot level"),
        ({"bots": [1, 1, 1]}, "no room for 3 bots"),
    ],
)
async def test_a_malformed_table_is_explained_and_not_made(channel, fields, words):
    ann = await RemoteUser.signed_in(channel)
    with fails("INVALID_ARGUMENT", "INVALID_ARGUMENT", words):
        await ann.CreateTable(**fields)
    assert not (await ann.ListMyTables()).tables


async def test_only_the_secret_token_opens_anything(engine, channel):
    ann = await engine.sign_in()
    with fails("UNAUTHENTICATED", "TOKEN_MISSING", "authorization: Bearer"):
        await RemoteUser(channel).ListMyTables()
    for forged in (ann.player_id, f"{ann.player_id}.", ann.token[:-1], "x" * 4000):
        with fails("UNAUTHENTICATED", "TOKEN_INVALID"):
            await RemoteUser(channel, forged).ListMyTables()


async def test_bytes_that_are_no_request_are_an_invalid_argument(channel):
    with fails("INVALID_ARGUMENT", "INVALID_ARGUMENT", "not a valid SignInRequest"):
        await channel.unary_unary("/landlord.v1.PlayerService/SignIn")(b"\xff\xff\xff")


async def test_a_call_without_a_token_is_refused_before_its_request_is_received(channel):
    for method in ("CreateTable", "Watch"):
        silent = channel.stream_stream(f"/landlord.v1.TableService/{method}")()
        with fails("UNAUTHENTICATED", "TOKEN_MISSING"):
            await silent.read()


async def test_a_call_that_ends_without_a_request_is_an_invalid_argument(channel):
    with fails("INVALID_ARGUMENT", "INVALID_ARGUMENT", "no request"):
        await channel.stream_unary("/landlord.v1.PlayerService/SignIn")(iter(()))


async def test_a_fault_of_the_server_is_logged_and_not_shown(engine, channel, monkeypatch, caplog):
    monkeypatch.setattr(engine.tables.indexes, "tables_of", lambda _: {}["a secret"])
    with fails("INTERNAL", "INTERNAL", "^the server failed; its log says why$"):
        await (await RemoteUser.signed_in(channel)).ListMyTables()
    assert caplog.records[-1].exc_info[0] is KeyError


def fill(message, chance, known, depth=0):
    """Set a random choice of fields to awkward values, and to ids that exist."""
    numbers = [0, 1, 2, 3, 7, 99, -1, 2**31 - 1, -(2**31)]
    texts = [*known, "", "0", "1", "3", "a.b", "{x}", "\0", "王炸", "٣", "-", "x" * 5000]
    for field in message.DESCRIPTOR.fields:
        for _ in range(chance.choice([0, 1, 3] if field.is_repeated else [0, 1, 1])):
            target = getattr(message, field.name)
            if field.message_type:
                if depth < 4 and not field.message_type.GetOptions().map_entry:
                    fill(target.add() if field.is_repeated else target, chance, known, depth + 1)
                continue
            value = chance.choice(
                {
                    FieldDescriptor.TYPE_STRING: known.get(field.name, []) * 20 + texts,
                    FieldDescriptor.TYPE_BYTES: [b"", b"x", bytes(33)],
                    FieldDescriptor.TYPE_BOOL: [True, False],
                    FieldDescriptor.TYPE_DOUBLE: [0, -1, 1e300, float("nan")],
                    FieldDescriptor.TYPE_INT64: [*numbers, 2**63 - 1, -(2**63)],
                }.get(field.type, numbers)
            )
            target.append(value) if field.is_repeated else setattr(message, field.name, value)


async def test_no_request_to_any_method_is_a_fault_of_the_server(engine):
    chance, reasons = random.Random(0), set()
    for method in engine.services.dispatcher.methods:
        if method.descriptor.server_streaming:
            continue
        table_id, players = await fill_table(engine)
        known = {"table_id": [table_id], "player_id": [players[1].player_id]}
        user = engine.operator if method.access is Access.OPERATOR else players[0]
        for _ in range(40):
            fill(request := method.request_type(), chance, known)
            try:
                await engine.services.dispatcher.unary(method, request, user.origin)
            except RefusedError as error:
                assert status.reason_of(error) != "INTERNAL", (method.path, request)
                reasons.add(error.reason)
    assert len(reasons) > 10


def test_every_reason_has_the_status_code_that_its_comment_names():
    proto = Path(__file__).parents[3] / "protos/landlord/v1/errors.proto"
    documented = re.findall(r"// (\w+): .*\n(?: +//.*\n)* +(ERROR_REASON_\w+)", proto.read_text())
    assert len(documented) == len(errors_pb2.ErrorReason.keys()) - 1
    for code, name in documented:
        error = RefusedError(errors_pb2.ErrorReason.Value(name), "")
        assert status.code_of(error) is grpc.StatusCode[code]
