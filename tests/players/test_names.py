import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from landlord.errors import RefusedError
from landlord.players.names import clean_name, player_name, random_name, repaired_name
from landlord.tables import house_bot
from tests.support.engine import refused
from tests.support.scenarios import account, profile


@pytest.mark.parametrize(
    "name",
    [
        "Ann",
        "斗地主之王",
        "Ｗｉｄｅ",
        "محمد",
        "علی\u200cرضا",
        "שָׂרָה",
        "श्री लक्ष्\u200dमी",
        "น้ำผึ้ง",
        "ကျော်",
        "김민준",
        "👩\u200d👩\u200d👧",
        "🏳\ufe0f\u200d🌈",
        "1\ufe0f\u20e3",
        "Ann \U0001fa77",
        "\U0001fae9\U0001faf7\U0001f3fd",
        "\U00031350\U0002ebf0",
        "葛\U000e0100",
        "<img src=x onerror=alert(1)>",
        "[bold red]x",
        "名" * 32,
    ],
)
def test_a_name_in_any_script_is_kept_as_it_is(name):
    assert clean_name(name, 32) == repaired_name(name, 32) == name


@pytest.mark.parametrize(
    ("typed", "kept"),
    [("  Ann   Lee ", "Ann Lee"), ("王\u3000五", "王 五"), ("Jose\u0301", "José"), ("\u00a0 ", "")],
)
def test_a_name_is_normalised(typed, kept):
    assert clean_name(typed, 32) == kept


@pytest.mark.parametrize(
    "char",
    "\0\t\n\r\x1b\x7f\x85\x9b\xad\u034f\u061c\u200b\u200c\u200d\u200e\u2028\u2029\u202e\u2060"
    "\u2066\u2800\u3164\ue000\ufe0f\ufeff\uffa0\uffff\U000e0041"
    "\u2065\ufff0\U00013439\U0001fffe\U0002ffff\U000e0080",
    ids=ord,
)
def test_a_control_or_invisible_character_is_refused_by_its_code(char):
    with refused("INVALID_NAME", match=f"U\\+{ord(char):04X}"):
        clean_name(f"A{char}B", 32)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("x" * 33, "at most 32"),
        ("x" * 200_000, "at most 32"),
        ("\u0301x", "no letter"),
        ("x" + "\u0336" * 9, "pile"),
        ("王\u200d", "invisible"),
        ("王\u200d\u200d五", "invisible"),
        ("❤\ufe0f\ufe0f", "invisible"),
    ],
    ids=range(7),
)
def test_a_name_that_would_spill_or_hide_is_refused(name, cause):
    with refused("INVALID_NAME", match=cause):
        clean_name(name, 32)


@pytest.mark.parametrize(
    "name",
    [
        "Skilled bot",
        "novicebot",
        "EXPERT  BOT 7",
        "Ｍａｓｔｅｒ ｂｏｔ Ｂ",
        "SkiIled-b0t",
        "Маster (bót)",
        "熟手机器人 2",
        "大 師 機 器 人",
        "Expert 机器人",
    ],
    ids=range(9),
)
def test_a_name_that_looks_like_a_house_bots_is_refused(name):
    with refused("INVALID_NAME", detail="NAME_RESERVED"):
        player_name(name, 32, required=False)


async def test_no_way_of_getting_a_name_gives_a_house_bots(engine):
    ann = await engine.sign_in("Master botanist")
    for call in (engine.anyone.SignIn, ann.RenamePlayer):
        with refused("INVALID_NAME", detail="NAME_RESERVED"):
            await call(name=house_bot(4).name)
    with refused("INVALID_NAME", detail="NAME_BLANK"):
        await ann.RenamePlayer(name=" \u3000")
    member = await account(engine, "u1", name="高手机器人")
    assert re.fullmatch(r"Player \d{4}", (await profile(member)).name)


@given(st.text(max_size=8))
def test_a_name_that_is_accepted_is_stable_and_has_no_controls(text):
    try:
        name = clean_name(text, 32)
    except RefusedError:
        return
    assert clean_name(name, 32) == name
    assert not {unicodedata.category(char) for char in name} & {"Cc", "Zl", "Zp"}


async def test_an_account_with_a_new_emoji_in_its_name_gets_its_token(engine):
    ann = await account(engine, "u1", name="Ann \U0001fa77")
    assert (await profile(ann)).name == "Ann \U0001fa77"


@pytest.mark.parametrize(
    ("nickname", "shown"),
    [
        ("\u3164小明\u3164", "小明"),
        ("\u200eAnn\u200e \u202e\u2066Lee", "Ann Lee"),
        ("小\ue056红\U000f0001", "小红"),
        ("A\0\x1b[31m\r\nB\tC\u2028D", "A[31m B C D"),
        ("\u3164 \u0301x", "x"),
        ("e\u200b\u0301", "é"),
        ("x" + "\u0336" * 40 + "y", "x" + "\u0336" * 6 + "y"),
        ("❤\ufe0f\ufe0f\u200d", "❤\ufe0f"),
        ("名" * 50_000, "名" * 32),
        ("\u200b " * 1000 + "Ann", "Ann"),
        ("x" * 30 + "👩\u200d👧", "x" * 30 + "👩"),
        ("x" * 31 + " y", "x" * 31),
    ],
    ids=range(12),
)
async def test_an_operators_nickname_is_cleaned_and_gets_its_token(engine, nickname, shown):
    assert (await profile(await account(engine, "u1", name=nickname))).name == shown


async def test_a_nickname_with_nothing_to_show_makes_up_a_name_or_keeps_the_old_one(engine):
    blank = "\u3164\u200e\ue000\u200d"
    new = await account(engine, "u1", name=blank)
    assert re.fullmatch(r"Player \d{4}", (await profile(new)).name)
    await account(engine, "u1", name="Ann")
    assert (await profile(await account(engine, "u1", name=blank))).name == "Ann"


AWKWARD = "a1 王\n\u200d\u200c\ufe0f\u20e3\u0301\u0344\u0958\u3164\u1100\u1161\u2000"


@given(st.text() | st.text(AWKWARD, max_size=60), st.integers(1, 32))
def test_any_repaired_name_is_one_that_a_player_could_have_typed(text, max_length):
    name = repaired_name(text, max_length)
    assert clean_name(name, max_length) == name


def test_a_made_up_name_obeys_even_a_short_limit():
    assert [len(random_name("Guest", max_length)) for max_length in (1, 4, 32)] == [1, 4, 10]
