"""`landlord admin`, `export`, `backup` and `restore`."""

import asyncio
import json
import signal

import pytest

from harness.processes import LANDLORD, Process, landlord
from landlord.v1 import records
from landlord_clients.cli import admin as desk
from landlord_clients.cli import reports
from landlord_clients.cli.archive import Archive, export_feed
from landlord_clients.cli.errors import CommandError
from landlord_clients.sdk import Admin, Client, LandlordError
from tests.formats.samples import running
from tests.support.engine import ADMIN_KEY, User
from tests.support.games import play_out
from tests.support.scenarios import account, passing_bot, start_match, void_match

KEY = {"LANDLORD_ADMIN_KEY": ADMIN_KEY}


@pytest.fixture
async def target(engine):
    return await engine.listen()


@pytest.fixture
async def admin(target):
    async with Admin(target, key=ADMIN_KEY) as admin:
        yield admin


async def export(admin, path):
    with Archive(path) as archive:
        await export_feed(admin, archive, once=True)


def matches_in(path):
    return sorted(record.match_id for record in records.read_records(path))


async def test_a_support_desk_follows_a_complaint_from_the_user_to_the_move(engine, admin, capsys):
    async def shown(command, *arguments, **options):
        reports.print_tables(await command(admin, *arguments, **options))
        return " ".join(capsys.readouterr().out.split())

    ann = await account(engine, "u\x1b[2J", name="安")
    await shown(desk.create_match, "m", ["u\x1b[2J"], games=2, purse=500, wait=0)
    table_id = (await admin.match("m")).table_id
    assert f"user u\\u001b[2J player {ann.player_id}" in await shown(desk.user, "u\x1b[2J")
    assert f"0 安 {ann.player_id} 0 500" in await shown(desk.table, table_id)
    await engine.advance(0)
    await engine.advance(15)
    game_id = (await play_out(engine, table_id, [ann], passing_bot)).game_id

    assert f"{game_id} 2027-01-15" in await shown(desk.games, ann.player_id, player=True)
    record = await shown(desk.record, game_id)
    assert "08:00:15.000 0 " in record and " timeout" in record
    assert await shown(desk.void, "m") in ("last game played out", "last game nobody called")
    await engine.settle()
    for command, *arguments in ((desk.match, "m"), (desk.results,)):
        assert f"{table_id} m 2027-01-15 08:00:15 UTC voided" in await shown(command, *arguments)
    assert "until lifted: 作弊" in await shown(desk.ban, ann.player_id, "作弊", player=True)
    assert "banned" not in await shown(desk.unban, ann.player_id, player=True)
    assert await shown(desk.delete, ann.player_id, player=True) == "Deleted."


async def test_a_ban_from_the_shell_reaches_the_player_with_its_reason(engine, target):
    ann = await account(engine, "ann")
    ban = "admin", "ban", "ann", "--reason", "作弊", "--for", "999d", "--json", "--target", target
    done = await asyncio.to_thread(landlord, *ban, env=KEY)

    assert json.loads(done.stdout)["ban"]["reason"] == "作弊"
    with pytest.raises(LandlordError, match=r"banned until .*: 作弊") as caught:
        await Client(target, token=ann.token).__aenter__()
    assert (caught.value.reason, caught.value.ban.reason) == ("BANNED", "作弊")


@pytest.mark.parametrize("name", ["games.jsonl.gz", "games.jsonl"])
async def test_an_export_that_dies_in_any_page_misses_and_doubles_nothing(
    engine, admin, tmp_path, name
):
    ann, path = await account(engine, "ann"), tmp_path / name
    await play_out(
        engine, await start_match(engine, [ann], match_id="0", private=True), [ann], passing_bot
    )
    await export(admin, path)
    for number, share in enumerate((0, 0.5, 1), 1):
        await void_match(engine, ann, str(number))
        before, cursor_path = path.stat().st_size, Archive(path).cursor_path
        earlier = cursor_path.read_bytes()
        await export(admin, path)
        # As a kill leaves it: with that much of the page written, and its cursor not.
        cursor_path.write_bytes(earlier)
        content = path.read_bytes()
        path.write_bytes(content[: before + int(share * (len(content) - before))])
        await export(admin, path)

    assert matches_in(path) == ["0", "1", "2", "3"]
    first = next(records.read_records(path))
    assert (first, first.user_ids[0]) == (await admin.record(first.game_id), "ann")


async def test_an_export_goes_on_in_a_new_file_but_harms_no_other(engine, admin, tmp_path):
    ann, path = await account(engine, "ann"), tmp_path / "games.jsonl.gz"
    for match_id in ("old", "new"):
        await void_match(engine, ann, match_id)
        await export(admin, path)
        assert matches_in(path.rename(tmp_path / match_id)) == [match_id]

    with Archive(path), pytest.raises(CommandError, match="another export"):
        await export(admin, path)
    await void_match(engine, ann, "third")
    await export(admin, path)
    for other in (path, tmp_path / "notes"):
        other.write_text("mine" * 9999)
        with pytest.raises(CommandError, match="move it away"):
            await export(admin, other)
        assert other.read_text() == "mine" * 9999


async def test_an_export_follows_the_feed_until_it_is_stopped(engine, target, tmp_path):
    ann, path = await account(engine, "ann"), tmp_path / "games.jsonl.gz"
    with Process(tmp_path, LANDLORD, "export", path, "--target", target, env=KEY) as exporter:
        await void_match(engine, ann, "m")
        while exporter.running and not (path.exists() and path.stat().st_size):
            await asyncio.sleep(0.05)
        exporter.send(signal.SIGTERM)
        assert await asyncio.to_thread(exporter.wait) == 0, exporter.log
    assert (matches_in(path), exporter.output[-3:]) == (["m"], "1.\n")


async def test_another_process_backs_up_a_store_that_is_serving(tmp_path):
    backup, old, new = tmp_path / "backup", tmp_path / "old", tmp_path / "new"
    async with running(data=old) as engine:
        ann = await engine.sign_in()
        assert "players 1," in landlord("backup", backup, "--data", old).stdout
        await engine.sign_in()
    assert "players 1," in landlord("restore", backup, "--data", new).stdout
    async with running(data=new) as engine:
        assert (await ann.on(engine).GetPlayer()).player.name == "Ann"
        refused = landlord("restore", backup, "--data", new)
    assert (refused.returncode, refused.stderr[:22]) == (1, "Error: another process")


async def test_a_studio_defines_a_room_and_follows_a_users_coins(
    engine, admin, target, capsys, tmp_path
):
    async def shown(command, *arguments, **options):
        reports.print_tables(await command(admin, *arguments, **options))
        return " ".join(capsys.readouterr().out.split())

    made = await shown(desk.set_room, "r", min_coins=100, fee=5, aids="emotes", bots="novice")
    assert "r r coins 3 1 100 5 emotes novice" in made
    assert (await admin.set_room("named", bots="novice", bot_names="老王")).bot_names == ["老王"]
    async with Client(target, token=(await admin.issue_token("u", name="Ann")).token) as ann:
        assert await admin.add_coins("u", 90, transfer_id="a") == 90
        with pytest.raises(LandlordError, match="needs 100") as caught:
            await ann.room_match("r")
        assert caught.value.shortfall.available == await ann.coins() == 90
        assert "made coins 110" in await shown(desk.add_coins, "u", 20, "b")
        waiting = asyncio.ensure_future(ann.room_match("r"))
        while not waiting.done():
            await engine.advance(1)
            await asyncio.wait([waiting], timeout=0.02)
        table_id = (await waiting).id
        assert f"Ann r {table_id} online 1" in await shown(desk.online, "r")
    assert f"{table_id} leisure playing" in await shown(desk.tables)
    assert "coins 110, 110 held" in await shown(desk.user, "u")
    assert "transfer +20 110 b" in await shown(desk.ledger, "u")
    assert "put in 110 0" in await shown(desk.audit)
    assert "play-beginner Beginner" in await shown(desk.rooms)
    await play_out(engine, table_id, [User(engine, ann.token)], passing_bot)
    await export(admin, tmp_path / "games.jsonl")
    (record,) = records.read_records(tmp_path / "games.jsonl")
    score = record.outcome.scores[list(record.user_ids).index("u")]
    assert (record.room_id, await admin.coins("u")) == ("r", 110 + score - record.fee)
