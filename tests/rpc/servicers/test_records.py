from landlord.v1 import record_pb2
from landlord.v1.records import read_record
from tests.support.engine import refused
from tests.support.games import fill_table, play_out


async def test_a_game_exports_as_text_and_as_json_that_read_back(engine):
    table_id, (ann, *others) = await fill_table(engine)
    game_id = (await play_out(engine, table_id, [ann, *others])).game_id
    plain = await ann.GetRecord(game_id=game_id)
    assert plain.content == ""
    as_json = await ann.GetRecord(game_id=game_id, format=record_pb2.RECORD_FORMAT_JSON)
    assert read_record(as_json.content) == plain.record
    plain.record.ClearField("step_seconds")
    text = await ann.GetRecord(game_id=game_id, format=record_pb2.RECORD_FORMAT_TEXT)
    assert read_record(text.content) == plain.record
    with refused("INVALID_ARGUMENT", "7 is not a record format"):
        await ann.GetRecord(game_id=game_id, format=7)
