import asyncio

import grpc

from harness.waiting import eventually
from landlord.rules import Choice
from landlord.v1 import convert, errors_pb2
from landlord.v1.play_pb2 import SessionRequest
from tests.support.games import calling_bot, fill_table, on_turn
from tests.support.wire import RemoteUser, fails


async def open_session(channel, player, table_id):
    call = RemoteUser(channel, player.token).Session()
    await call.write(SessionRequest(watch={"table_id": table_id}))
    return call


def moving(view, move, request_id=""):
    move = {"turn": view.turn, "move": convert.move_to_proto(move)}
    return SessionRequest(request_id=request_id, move=move)


async def test_three_sessions_play_two_games_with_nonces(start_engine):
    engine = await start_engine(nonce_time=5)
    table_id, players = await fill_table(engine)

    async def play(channel, player):
        call, sent, receipts = await open_session(channel, player, table_id), set(), []
        while (view := (response := await call.read()).update.view).table.games_played < 2:
            assert not response.answer.HasField("refusal")
            receipts += [response.answer.receipt] * response.answer.HasField("receipt")
            nonce = {"commitment": view.commitment, "nonce": b"mine"}
            if view.nonce_wanted:
                request = SessionRequest(request_id=view.commitment.hex(), add_nonce=nonce)
            elif view.may_play_again:
                request = SessionRequest(request_id=view.game_id, play_again={})
            elif view.my_turn:
                request = moving(
                    view, calling_bot(convert.view_from_proto(view.game)), str(view.turn)
                )
            else:
                continue
            if request.request_id not in sent:
                sent.add(request.request_id)
                await call.write(request)
        call.cancel()
        return view, receipts

    async with grpc.aio.insecure_channel(await engine.listen()) as channel:
        for view, receipts in await asyncio.gather(*(play(channel, one) for one in players)):
            assert view.proof.nonces == [b"mine"] * 3
            steps = [r.step_number for r in receipts if r.game_id == view.game_id]
            assert {view.game.history[number - 1].seat for number in steps} == {view.seat}
    await eventually(lambda: not engine.tables.audiences._by_table, "the streams to let go")


async def test_a_refusal_does_not_end_the_stream_and_answers_keep_their_order(engine, channel):
    table_id, players = await fill_table(engine)
    player, view = await on_turn(table_id, players)
    call = await open_session(channel, player, table_id)
    await call.write(moving(view, Choice.PASS, "wrong"))
    await call.write(SessionRequest(request_id="empty"))
    await call.write(moving(view, Choice.CALL, "right"))
    await call.write(moving(view, Choice.CALL, "right"))
    await call.done_writing()
    responses, steps_seen = [], 0
    async for response in call:
        steps_seen = max(steps_seen, len(response.update.view.game.history))
        assert steps_seen >= response.answer.receipt.step_number
        responses += [response] * response.HasField("answer")
    assert [(r.answer.request_id, r.answer.refusal.reason) for r in responses] == [
        ("wrong", errors_pb2.ERROR_REASON_WRONG_PHASE),
        ("empty", errors_pb2.ERROR_REASON_INVALID_ARGUMENT),
        ("right", 0),
        ("right", 0),
    ]
    assert responses[2].answer.receipt == responses[3].answer.receipt
    assert steps_seen == 1


async def test_a_session_must_begin_by_naming_its_table(channel):
    call = (await RemoteUser.signed_in(channel)).Session()
    await call.write(SessionRequest(play_again={}))
    with fails("INVALID_ARGUMENT", "INVALID_ARGUMENT", "first request must be watch"):
        await call.read()


async def test_draining_sends_streams_elsewhere(engine, channel):
    table_id, players = await fill_table(engine)
    session = await open_session(channel, players[0], table_id)
    watch = RemoteUser(channel, players[1].token).Watch(table_id=table_id)
    silent = RemoteUser(channel, players[2].token).Session()
    await session.read(), await watch.read()
    await eventually(lambda: len(engine.services.streams._open) == 3)
    engine.services.streams.drain()
    for call in (
        session,
        watch,
        silent,
        RemoteUser(channel, players[2].token).Watch(table_id=table_id),
    ):
        with fails("UNAVAILABLE", "DRAINING"):
            await call.read()


async def test_a_session_opened_before_a_revocation_cannot_begin_after_it(engine, channel):
    ann = await engine.sign_in()
    call = RemoteUser(channel, ann.token).Session()
    await eventually(lambda: engine.services.streams._open, "the stream to be admitted")
    await engine.operator.RevokeTokens(player_id=ann.player_id)
    with fails("UNAUTHENTICATED", "TOKEN_INVALID"):
        await call.read()
