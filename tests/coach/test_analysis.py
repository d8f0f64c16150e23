import asyncio

import pytest

from landlord.rules import Rules, position_view
from landlord.v1 import bot_pb2, convert, records
from landlord_clients.sdk import Client, LandlordError
from tests.coach.test_reviews import Judge, finished_game
from tests.support.engine import refused
from tests.support.games import fill_table, on_turn
from tests.support.scenarios import guests, rated_table

POSITION = {"hand": {"text": "3KK"}, "others_left": [5, 1]}


async def test_the_bots_get_the_position_as_the_player_gave_it(start_engine):
    engine = await start_engine(judge := Judge())
    async with Client(await engine.listen()) as client:
        for position, options in [
            (("55K", 2, [4, 2]), {"to_beat": "9", "last_player": 0, "known": {1: "3R"}}),
            (("55K", 1, [4]), {"played": "AAR", "handicap": 2, "rules": Rules(players=2)}),
            (("55RR", 3, [9, 3, 20]), {"rules": Rules(players=4)}),
            (("7789", 0, [9, 9]), {"to_beat": "57", "wild": "7", "rules": Rules(wild_cards=True)}),
        ]:
            analysis = await client.analyse(*position, **options, max_moves=2)
            expected = position_view(*position, **options)
            assert convert.view_from_proto(judge.seen[-1]) == expected
            assert analysis.view == judge.seen[-1] and len(analysis.suggestions) == 2
            assert (
                convert.play_from_proto(analysis.suggestions[0].play) == expected.legal_moves()[0]
            )

        for position, options, cause, numbers in [
            (("3", 1, [18, 5]), {}, "HAND_SIZE", {"seat": 2, "given": 18, "least": 1, "most": 17}),
            (
                ("3", 0, [2, 5]),
                {"known": {1: "4"}},
                "KNOWN_HAND_SIZE",
                {"seat": 1, "given": 1, "most": 2},
            ),
            (
                ("KKK", 0, [9, 9]),
                {"played": "KK"},
                "TOO_MANY_COPIES",
                {"card": {"rank": 13}, "given": 5, "most": 4},
            ),
            (("3", 0, [5]), {}, "TOO_MANY_COPIES", {"card": {"rank": 3}, "given": 1}),
            (("3", 0, [5, 17]), {"to_beat": "4"}, "PLAY_TOO_LONG", {"seat": 2, "given": 17}),
            (("3", 1, [5, 20]), {}, "LANDLORD_LEADS", {"seat": 0, "given": 20}),
            (("5", 0, [9]), {"handicap": 5}, "HANDICAP", {"given": 5, "most": 4}),
            (
                ("33445566778899TTJJQ", 0, [17, 17]),
                {"played": "AA"},
                "TOO_MANY_PLAYED",
                {"given": 2, "most": 1},
            ),
        ]:
            with pytest.raises(LandlordError) as caught:
                await client.analyse(*position, **options)
            error = caught.value
            assert error.detail == f"POSITION_{cause}"
            assert error.impossibility == type(error.impossibility)(**numbers)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"others_left": []}, "INVALID_ARGUMENT"),
        ({"seat": 3}, "INVALID_ARGUMENT"),
        ({"hand": {"text": "3Z"}}, "INVALID_CARDS"),
        ({"to_beat": {"text": "45"}}, "NOT_A_PLAY"),
        ({"rules": {"players": 4}}, "INVALID_ARGUMENT"),
        ({"known_hands": [{"seat": 2, "cards": {"text": "4"}}] * 2}, "INVALID_ARGUMENT"),
    ],
)
async def test_a_bad_position_is_refused(engine, fields, reason):
    with refused(reason):
        await (await engine.sign_in()).AnalysePosition(position=POSITION | fields)


async def test_any_point_of_a_game_is_analysed_as_its_mover_saw_it(start_engine):
    game_id, (ann, *_) = await finished_game(await start_engine(judge := Judge()))
    record = (await ann.GetRecord(game_id=game_id)).record
    for steps, (game, step) in enumerate(zip(records.replay(record), record.steps, strict=False)):
        analysis = await ann.AnalysePosition(point={"game_id": game_id, "steps": steps})
        assert analysis.view == judge.seen[-1] == convert.view_to_proto(game.view(step.seat))
        if len(game.legal_moves()) <= 6:  # This judge makes no room for the move that was made.
            assert analysis.made.move.choice == step.choice
            assert analysis.made.play.text == step.play.text


async def test_the_coach_refuses_a_player_during_a_game_without_hints(start_engine):
    engine = await start_engine(Judge())
    game_id, players = await finished_game(engine)
    ann, point = players[0], {"game_id": game_id}
    await ann.CreateTable(bots=["BOT_LEVEL_NOVICE"] * 2)

    async def rated():
        table_id = await rated_table(engine, players)
        await ann.LeaveTable(table_id=table_id)  # She could come back.
        return table_id

    async def table_of(call):
        return (await call()).view.table.table_id

    for start in rated, lambda: table_of(ann.StartPuzzle), lambda: table_of(ann.StartLadderGame):
        await ann.AnalysePosition(position=POSITION)
        table_id = await start()
        for call, fields in [
            (ann.AnalysePosition, {"position": POSITION}),
            (ann.AnalysePosition, {"point": point}),
            (ann.PlayOn, {"point": point}),
        ]:
            with refused("AIDS_OFF", detail="IN_GAME_WITHOUT_HINTS"):
                await call(**fields)
        await engine.operator.VoidTable(table_id=table_id)


async def test_a_withheld_game_can_be_neither_analysed_nor_played_on(start_engine):
    engine = await start_engine(Judge())
    game_id, (ann, *_) = await finished_game(engine)
    await engine.tables.records._documents.update(game_id, lambda r: setattr(r, "withheld", True))
    for call in ann.AnalysePosition, ann.PlayOn:
        with refused("WITHHELD"):
            await call(point={"game_id": game_id})


async def test_analyses_are_charged_by_their_time_and_each_caller_has_one_running(start_engine):
    running, most_running = 0, 0

    async def slow(request):
        nonlocal running, most_running
        most_running = max(most_running, running := running + 1)
        await asyncio.sleep(0.001)
        engine.clock.now += 4000
        running -= 1
        return await Judge()(request)

    engine = await start_engine(slow, analysis_seconds_per_minute=6)
    ann, bo = await guests(engine, 2)
    await asyncio.gather(*(ann.AnalysePosition(position=POSITION) for _ in range(2)))
    assert most_running == 1
    with refused("RATE_LIMITED", "6 seconds of analysis a minute"):
        await ann.AnalysePosition(position=POSITION)
    await bo.AnalysePosition(position=POSITION)
    await engine.advance(30)
    await ann.AnalysePosition(position=POSITION)


async def test_only_those_who_ask_get_explanations_and_a_bad_one_is_dropped(start_engine):
    asked = []

    async def explaining(request):
        asked.append(request.explain)
        response = await Judge()(request)
        for suggestion, text in zip(response.suggestions, ["33", "34"], strict=False):
            if request.explain:
                cards = convert.cards_to_proto(convert.cards_from_text(text))
                suggestion.explanation.plan.add(cards=cards)
        return response

    table_id, players = await fill_table(await start_engine(explaining))
    player, _ = await on_turn(table_id, players)
    plain = await player.GetHint(table_id=table_id)
    good, bad = (await player.GetHint(table_id=table_id, explain=True)).suggestions
    assert asked == [False, True] and not plain.suggestions[0].HasField("explanation")
    assert (good.explanation.plan[0].text, bad.HasField("explanation")) == ("33", False)
    assert good.explanation.flaw == bot_pb2.FLAW_UNSPECIFIED
    with refused("WRONG_PHASE"):
        await player.GetHint(table_id=table_id, also={"text": "3"})
