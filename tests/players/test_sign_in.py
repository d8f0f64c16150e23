import asyncio
import uuid

from harness.waiting import eventually
from landlord.players import tokens
from tests.support.engine import User, refused
from tests.support.scenarios import account, poll_subscriptions_often, profile
from tests.support.store_contents import stored_bytes
from tests.support.stores import on_both_stores


async def test_a_guest_gets_a_token_that_works_on_any_replica(start_engine):
    one, two = await start_engine(), await start_engine()
    ann = await one.sign_in(" 安娜 ", bot=True)
    me = await profile(ann.on(two))
    assert (me.player_id, me.name, me.bot, me.guest) == (ann.player_id, "安娜", True, True)
    assert (me.rating.value, me.rating.provisional, me.as_landlord.games) == (1500, True, 0)


async def test_a_guest_without_a_name_is_given_one(engine):
    assert (await profile(await engine.sign_in(""))).name.startswith("Guest ")


@on_both_stores
async def test_neither_a_token_nor_its_request_id_is_stored(engine, store_url):
    request_id = str(uuid.uuid4())
    guest = await engine.anyone.SignIn(request_id=request_id, name="Findable")
    everything = stored_bytes(engine, store_url)
    assert b"Findable" in everything
    assert guest.token.partition(".")[2].encode() not in everything
    assert request_id.encode() not in everything


async def test_only_the_whole_token_opens_a_player(engine):
    ann, bo = await engine.sign_in("Ann"), await engine.sign_in("Bo")
    await profile(ann)
    borrowed = f"{ann.player_id}.{bo.token.partition('.')[2]}"
    for token in (
        ann.player_id,
        f"{ann.player_id}.",
        borrowed,
        ann.token[:-1],
        "名.\0",
        "x" * 9999,
    ):
        with refused("TOKEN_INVALID"):
            await profile(User(engine, token))


@on_both_stores
async def test_a_sign_in_repeated_on_two_replicas_at_once_makes_one_guest(start_engine):
    engines, request_id = [await start_engine(), await start_engine()], str(uuid.uuid4())
    first, second = await asyncio.gather(*(e.anyone.SignIn(request_id=request_id) for e in engines))
    assert first == second


async def test_a_guessable_request_id_never_gets_another_guests_token(engine):
    first, second = [await engine.anyone.SignIn(request_id="1", name="Ann") for _ in range(2)]
    assert first.player.player_id != second.player.player_id


async def test_a_request_id_stops_opening_its_guest_after_five_minutes(engine):
    request = {"request_id": str(uuid.uuid4()), "name": "Ann"}
    first = await engine.anyone.SignIn(**request)
    await engine.advance(300)
    assert await engine.anyone.SignIn(**request) == first
    await engine.advance(1)
    assert (await engine.anyone.SignIn(**request)).player.player_id != first.player.player_id
    assert (await profile(User(engine, first.token))).name == "Ann"


async def test_a_retry_does_not_bring_back_a_revoked_guest(engine):
    request_id = str(uuid.uuid4())
    first = await engine.anyone.SignIn(request_id=request_id)
    await engine.operator.RevokeTokens(player_id=first.player.player_id)
    again = await engine.anyone.SignIn(request_id=request_id)
    assert again.player.player_id != first.player.player_id


async def test_a_bad_sign_in_is_refused_with_its_cause(start_engine):
    engine = await start_engine(max_name_length=5)
    with refused("INVALID_NAME", match="at most 5"):
        await engine.anyone.SignIn(name="Annabel")
    with refused("INVALID_NAME", match="U\\+001B"):
        await engine.anyone.SignIn(name="\x1b[2J")
    with refused("INVALID_ARGUMENT", match="request_id"):
        await engine.anyone.SignIn(request_id="x" * 129)


async def test_sign_ins_are_limited_for_each_address(start_engine):
    engine = await start_engine(sign_ins_per_minute=2)
    for _ in range(2):
        await engine.anyone.SignIn()
    with refused("RATE_LIMITED", match="2 sign-ins a minute"):
        await engine.anyone.SignIn()
    await User(engine, address="127.0.0.2").SignIn()
    await engine.advance(30)
    await engine.anyone.SignIn()


async def test_with_guests_off_only_the_operators_accounts_play(start_engine):
    guest = await (await start_engine()).sign_in()
    engine = await start_engine(guests=False)
    with refused("SWITCHED_OFF"):
        await engine.anyone.SignIn()
    with refused("SWITCHED_OFF"):
        await profile(guest.on(engine))
    assert not (await profile(await account(engine, "u1"))).guest


async def test_a_token_that_was_checked_costs_no_round_trip(engine, monkeypatch):
    ann, players = await engine.sign_in(), engine.services.dispatcher.gate._players
    await players.authenticate(ann.token)
    with monkeypatch.context() as patch:
        patch.setattr(engine.store, "load", None)
        patch.setattr(engine.store, "commit", None)
        assert (await players.authenticate(ann.token)).player_id == ann.player_id


async def test_the_cache_of_tokens_is_bounded(start_engine, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_CACHED", 6)
    engine = await start_engine()
    for _ in range(20):
        await profile(await engine.sign_in())
    cache = engine.services.dispatcher.gate._players._cache._players
    assert 0 < len(cache._newer) + len(cache._older) <= 6


@on_both_stores
async def test_a_new_name_reaches_the_tables_made_on_every_replica(start_engine, monkeypatch):
    poll_subscriptions_often(monkeypatch)
    one, two = await start_engine(), await start_engine()
    ann = await one.sign_in("Ann")
    await profile(ann.on(two))
    assert (await ann.RenamePlayer(name="Anna")).player.name == "Anna"

    async def is_renamed():
        table = (await ann.on(two).CreateTable()).view.table
        await ann.LeaveTable(table_id=table.table_id)
        return table.seats[0].occupant.name == "Anna"

    await eventually(is_renamed)


async def test_a_late_retry_of_a_rename_does_not_undo_the_next(engine):
    ann = await engine.sign_in("Ann")
    for request_id, name in (("a", "First"), ("b", "Second"), ("a", "First")):
        await ann.RenamePlayer(request_id=request_id, name=name)
    assert (await profile(ann)).name == "Second"


async def test_a_rename_needs_a_name_and_a_guest(engine):
    with refused("INVALID_NAME"):
        await (await engine.sign_in()).RenamePlayer(name=" ")
    with refused("NOT_PERMITTED"):
        await (await account(engine, "u1")).RenamePlayer(name="Mine")


async def test_anyone_signed_in_can_read_a_profile(engine):
    ann, bo = await engine.sign_in("Ann"), await engine.sign_in("Bo")
    assert (await bo.GetPlayer(player_id=ann.player_id)).player.name == "Ann"
    for unknown in ("0" * 20, "{a}*\n"):
        with refused("NOT_FOUND"):
            await bo.GetPlayer(player_id=unknown)
