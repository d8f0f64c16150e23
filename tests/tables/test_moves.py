import asyncio

from landlord.rules import Choice, commitment, deal_cards
from landlord.store import StoreError
from landlord.v1 import convert, game_pb2, table_pb2
from tests.support.engine import refused
from tests.support.games import (
    calling_bot,
    fill_table,
    make_move,
    make_moves,
    on_turn,
    play_out,
    view_of,
)
from tests.support.stores import on_redis

TO_DOUBLING = (Choice.CALL, Choice.DECLINE, Choice.DECLINE, Choice.NO_DOUBLE)


async def test_a_game_whose_calls_alternate_between_replicas_plays_through(start_engine):
    engines = [await start_engine(), await start_engine()]
    table_id, players = await fill_table(engines[0])
    receipts = []
    while (turn := await on_turn(table_id, players))[0]:
        player, view = turn
        move = calling_bot(convert.view_from_proto(view.game))
        receipts.append((await make_move(player.on(engines[view.turn % 2]), view, move)).receipt)
    record = (await players[0].on(engines[1]).GetRecord(game_id=turn[1].game_id)).record
    assert [receipt.step_number for receipt in receipts] == [*range(1, len(record.steps) + 1)]
    assert record.steps == turn[1].game.history


async def test_of_two_racing_moves_exactly_one_lands(start_engine):
    one, two = await start_engine(), await start_engine()
    table_id, players = await fill_table(one)
    player, view = await on_turn(table_id, players)
    results = await asyncio.gather(
        make_move(player, view, Choice.CALL),
        make_move(player.on(two), view, Choice.DECLINE),
        return_exceptions=True,
    )
    (lost,) = [result for result in results if isinstance(result, Exception)]
    with refused("STALE_TURN"):
        raise lost
    assert len((await view_of(player, table_id)).game.history) == 1


async def test_a_repeated_move_gets_its_first_receipt_even_in_the_next_game(start_engine):
    one, two = await start_engine(), await start_engine()
    table_id, players = await fill_table(one)
    player, view = await on_turn(table_id, players)
    first, second = await asyncio.gather(
        *(make_move(player.on(e), view, Choice.CALL, request_id="a") for e in (one, two))
    )
    assert first.receipt == second.receipt
    assert len((await view_of(player, table_id)).game.history) == 1
    await play_out(one, table_id, players)
    for each in players:
        await each.PlayAgain(table_id=table_id)
    late = await make_move(player.on(two), view, Choice.CALL, request_id="a")
    assert (late.receipt, len(late.view.game.history)) == (first.receipt, 0)


async def test_a_request_id_belongs_to_its_caller(engine):
    table_id, players = await fill_table(engine)
    for _ in range(2):
        moved = await make_move(*await on_turn(table_id, players), Choice.DECLINE, request_id="a")
    assert len(moved.view.game.history) == 2


async def test_a_move_whose_reply_is_lost_is_not_made_twice(engine, monkeypatch):
    table_id, players = await fill_table(engine)
    player, view = await on_turn(table_id, players)
    commit = engine.store.commit

    async def lose_the_reply(change):
        await commit(change)
        raise StoreError("the connection broke")

    with monkeypatch.context() as patch, refused("STORE_UNAVAILABLE", "same request id"):
        patch.setattr(engine.store, "commit", lose_the_reply)
        await make_move(player, view, Choice.CALL, request_id="a")
    retried = await make_move(player, view, Choice.CALL, request_id="a")
    assert (retried.receipt.step_number, len(retried.view.game.history)) == (1, 1)


async def test_both_peasants_may_double_at_the_same_instant(start_engine):
    engines = [await start_engine(), await start_engine()]
    table_id, players = await fill_table(engines[0])
    view = await make_moves(table_id, players, *TO_DOUBLING)
    await asyncio.gather(
        *(
            make_move(players[seat].on(engine), view, Choice.DOUBLE)
            for seat, engine in zip(view.game.to_act, engines, strict=True)
        )
    )
    assert (
        list((await view_of(players[0], table_id)).game.doubles).count(game_pb2.CHOICE_DOUBLE) == 2
    )


async def test_an_emote_does_not_make_a_turn_stale(engine):
    table_id, players = await fill_table(engine)
    player, view = await on_turn(table_id, players)
    await players[0].SendEmote(table_id=table_id, emote=table_pb2.EMOTE_HELLO)
    assert (await make_move(player, view, Choice.CALL)).receipt.step_number == 1


async def test_a_token_acts_for_its_own_seat_only(engine):
    table_id, players = await fill_table(engine)
    player, view = await on_turn(table_id, players)
    with refused("NOT_YOUR_TURN"):
        await make_move(players[view.seat - 1], view, Choice.CALL)
    with refused("NOT_SEATED"):
        await make_move(await engine.sign_in(), view, Choice.CALL)
    assert (await view_of(player, table_id)).cursor == view.cursor


async def test_a_hint_names_cards_of_the_hand_that_may_be_played(engine):
    table_id, players = await fill_table(engine)
    await make_moves(table_id, players, *TO_DOUBLING, Choice.NO_DOUBLE, Choice.NO_DOUBLE)
    player, view = await on_turn(table_id, players)
    with refused("NOT_YOUR_TURN"):
        await players[view.seat - 1].GetHint(table_id=table_id)
    hint = await player.GetHint(table_id=table_id)
    cards = hint.suggestions[0].move.cards
    played = await player.Play(table_id=table_id, turn=hint.turn, cards=cards)
    assert (len(hint.suggestions), played.view.game.history[-1].play.cards) == (5, cards.cards)


async def test_the_deal_follows_from_the_committed_seed_and_the_nonces(start_engine):
    engine = await start_engine(nonce_time=2)
    table_id, players = await fill_table(engine)
    before = await view_of(players[0], table_id)
    assert (before.table.status, before.nonce_wanted) == (table_pb2.TABLE_STATUS_SHUFFLING, True)
    nonces = [b"ann", b"bo", b"cy"]
    for player, nonce in zip(players, nonces, strict=True):
        await player.AddNonce(table_id=table_id, commitment=before.commitment, nonce=nonce)
    dealt = await view_of(players[0], table_id)
    assert (dealt.commitment, dealt.HasField("proof")) == (before.commitment, False)
    ended = await play_out(engine, table_id, players)
    assert commitment(ended.proof.seed) == before.commitment != ended.commitment
    expected = deal_cards(ended.proof.seed, nonces)
    assert list(convert.cards_from_proto(dealt.game.hand)) == sorted(expected.hands[0])
    with refused("NONCE_NOT_WANTED"):
        await players[0].AddNonce(table_id=table_id, commitment=before.commitment, nonce=b"late")


async def test_a_nonce_cannot_be_changed_and_the_deal_does_not_wait_for_ever(start_engine):
    engine = await start_engine(nonce_time=2)
    table_id, players = await fill_table(engine)
    promise = (await view_of(players[1], table_id)).commitment
    await players[1].AddNonce(table_id=table_id, commitment=promise, nonce=b"first")
    with refused("NONCE_NOT_WANTED"):
        await players[1].AddNonce(table_id=table_id, commitment=promise, nonce=b"second")
    await engine.advance(2)
    assert (await play_out(engine, table_id, players)).proof.nonces == [b"", b"first", b""]


@on_redis
async def test_a_move_takes_one_round_trip(engine, monkeypatch):
    table_id, players = await fill_table(engine)
    player, view = await on_turn(table_id, players)
    used = []
    for name in ("load", "commit", "read_log", "find_request", "rank", "ranked", "count"):
        real = getattr(engine.store, name)
        monkeypatch.setattr(engine.store, name, lambda *a, n=name, f=real: used.append(n) or f(*a))
    await make_move(player, view, Choice.CALL, request_id="a")
    assert used == ["commit"]
