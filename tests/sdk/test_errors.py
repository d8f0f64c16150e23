"""An error has the same attributes on every transport."""

from datetime import UTC, datetime

import grpc
import pytest

from landlord.v1.player_pb2 import RenamePlayerRequest, RenamePlayerResponse
from landlord.v1.rules_pb2 import ListPlaysRequest, ListPlaysResponse
from landlord_clients.sdk import Admin, Connection, LandlordError
from tests.support.engine import ADMIN_KEY


@pytest.fixture(params=["grpc", "websocket", "websocket in JSON"])
async def connection(request, serve):
    transport, _, json = request.param.partition(" in ")
    engine = await serve(transport, admin_key=ADMIN_KEY)
    async with Connection(engine.target, transport=transport, json=bool(json)) as connection:
        yield connection


async def test_a_ban_keeps_its_reason_and_its_end_on_a_call_and_on_a_stream(connection, connect):
    reason, end = "使用外挂" * 20, datetime(2100, 1, 1, tzinfo=UTC)
    client = await connect(connection)
    table = await client.create_table(private=True)
    await anext(table)
    admin = Admin(connection, key=ADMIN_KEY)
    await admin.ban(player_id=client.player.player_id, reason=reason, until=end)

    with pytest.raises(LandlordError) as on_the_stream:
        async for _ in table:
            pass
    with pytest.raises(LandlordError) as on_a_call:
        await client.my_tables()
    for error in on_the_stream.value, on_a_call.value:
        assert (error.reason, error.code) == ("BANNED", grpc.StatusCode.PERMISSION_DENIED)
        assert (error.ban.reason, error.ban.end_time.ToDatetime(UTC)) == (reason, end)


async def test_a_refusal_comes_with_its_detail_and_its_limit(connection, connect):
    client = await connect(connection)
    with pytest.raises(LandlordError) as refused:
        await client.call(RenamePlayerRequest(name="x" * 33), RenamePlayerResponse)
    error = refused.value
    assert (error.reason, error.detail, error.limit) == ("INVALID_NAME", "NAME_TOO_LONG", 32)


async def test_an_ambiguous_play_comes_with_its_readings(connection, connect):
    request = ListPlaysRequest(hand={"text": "3"}, to_beat={"text": "45677"}, wild="RANK_SEVEN")
    with pytest.raises(LandlordError) as refused:
        await (await connect(connection)).call(request, ListPlaysResponse)
    assert refused.value.reason == "AMBIGUOUS"
    assert [play.rank for play in refused.value.readings] == [7, 8]
