import asyncio

import pytest

from landlord.coach.reviews import review_game
from landlord.rules import Choice, Game
from landlord.tables import Advisor
from landlord.v1 import bot_pb2, convert, game_pb2, table_pb2
from landlord.v1.records import replay
from landlord_clients.ai.answers import as_move
from tests.support.engine import refused
from tests.support.games import fill_table, make_moves, on_turn, play_out
from tests.support.scenarios import draw_tables, guests, passing_bot, start_match, ticket


class Judge:
    """Thinks well of the first legal move, and less of the others the later in the game."""

    def __init__(self):
        self.seen = []

    async def __call__(self, request):
        self.seen.append(request.view)
        view = convert.view_from_proto(request.view)
        good, *others = view.legal_moves()
        chances = [(good, 0.9), *((move, 0.9 - len(view.history) / 100) for move in others)]
        return bot_pb2.RankMovesResponse(
            suggestions=[{"move": convert.move_to_proto(m), "win_chance": c} for m, c in chances]
        )


async def finished_game(engine):
    """The first deal is thrown in."""
    table_id, players = await fill_table(engine)
    await make_moves(table_id, players, *[Choice.DECLINE] * 3)
    return (await play_out(engine, table_id, players, passing_bot)).game_id, players


@pytest.mark.parametrize("players", [2, 4])
async def test_the_last_seat_of_any_game_gets_a_review_whatever_it_scored(start_engine, players):
    async def judge_by_points(request):
        response = await Judge()(request)
        for suggestion in response.suggestions:
            suggestion.expected_points = suggestion.win_chance
        return response

    engine = await start_engine(judge_by_points)
    seated = await guests(engine, players)
    # With four players, a landlord's purse of 1 rounds every payment down to 0.
    table_id = await start_match(engine, seated, [1] * players, rules={"players": players})
    view = await play_out(engine, table_id, seated, passing_bot)
    review = (await seated[-1].ReviewGame(game_id=view.game_id)).review
    own = [step for step in view.game.history if step.seat == players - 1]
    assert (review.seat, [move.step for move in review.moves]) == (players - 1, own)


async def test_a_review_gives_each_moves_chance_and_the_costliest_with_what_was_better(
    start_engine,
):
    game_id, players = await finished_game(await start_engine(Judge()))
    record = (await players[0].GetRecord(game_id=game_id)).record
    games, seat = replay(record), record.landlord
    review = (await players[seat].ReviewGame(game_id=game_id)).review
    own = [n for n, step in enumerate(record.steps, 1) if step.seat == seat and n > 3]
    assert (review.seat, [move.step_number for move in review.moves]) == (seat, own)
    mistakes = []
    for move in review.moves:
        before = games[move.step_number - 1]
        good = before.legal_moves()[0]
        erred = good != games[move.step_number].history[-1].move
        cost = erred * (move.step_number - 1) / 100
        assert (move.win_chance, move.cost) == pytest.approx((0.9 - cost, cost))
        assert move.step == record.steps[move.step_number - 1]
        assert convert.cards_from_proto(move.hand) == before.view(seat).hand
        assert move.HasField("better") == erred
        if erred:
            better = before.apply(seat, convert.move_from_proto(move.better.move))
            assert better.history[-1].move == good
            assert move.better.play == convert.step_to_proto(better.history[-1]).play
            mistakes.append(move)
    assert list(review.costliest) == mistakes[::-1][:3] != []


@pytest.mark.parametrize("makes_room_for_also", [True, False])
async def test_a_review_asks_for_every_move_only_if_two_leave_out_the_move_made(
    start_engine, makes_room_for_also
):
    judge, asked_for, brief = Judge(), [], False

    async def judge_briefly(request):
        response = await judge(request)
        if brief:
            asked_for.append(request.max_moves)
            view = convert.view_from_proto(request.view)
            made = view.legal_moves().index(as_move(convert.move_from_proto(request.also), view))
            if makes_room_for_also:
                del response.suggestions[1:made]
            if request.max_moves:
                del response.suggestions[request.max_moves :]
        return response

    engine = await start_engine(judge_briefly)
    table_id, players = await fill_table(engine)
    await make_moves(table_id, players, Choice.CALL)
    game_id = (await play_out(engine, table_id, players, last_move)).game_id
    ended, advisor = await engine.tables.records.find(game_id), engine.runtime.advisor
    whole = [await review_game(advisor, ended, seat) for seat in range(3)]
    brief = True
    assert [await review_game(advisor, ended, seat) for seat in range(3)] == whole
    assert set(asked_for) == ({2} if makes_room_for_also else {2, 0})


def last_move(view):
    return view.legal_moves()[-1]


async def test_other_work_runs_while_a_review_searches_a_long_list_of_moves():
    other_work_ran = []

    async def long_winded(request):
        """Names one move 99 times before the move made, and notes what the loop does next."""
        asyncio.get_running_loop().call_soon(other_work_ran.append, True)
        view = convert.view_from_proto(request.view)
        first = {"move": convert.move_to_proto(view.legal_moves()[0]), "win_chance": 0.5}
        return bot_pb2.RankMovesResponse(
            suggestions=[*[first] * 99, {"move": request.also, "win_chance": 0.25}]
        )

    game = Game.from_position(["34", "5", "6"])
    step = game.apply(0, "4").history[-1]
    best, made = await Advisor(long_winded).compare(game, step, 3, 1, exact_level=False)
    assert (str(best.move), made.step, made.win_chance) == ("3", step, 0.25)
    assert other_work_ran


async def test_the_judge_is_shown_only_what_the_seat_could_see_at_each_move(start_engine):
    judge = Judge()
    game_id, players = await finished_game(await start_engine(judge))
    record = (await players[0].GetRecord(game_id=game_id)).record
    games = replay(record)
    for seat, player in enumerate(players):
        judge.seen.clear()
        review = (await player.ReviewGame(game_id=game_id)).review
        views = [games[move.step_number - 1].view(seat) for move in review.moves]
        assert judge.seen == [convert.view_to_proto(view) for view in views]
        assert not any(view.open_hands or view.HasField("outcome") for view in judge.seen)
        assert not any(view.kitty for view in judge.seen if view.phase == game_pb2.PHASE_BIDDING)


async def test_only_a_player_of_a_game_that_has_ended_may_review_it(start_engine):
    engine = await start_engine(Judge())
    game_id, _ = await finished_game(engine)
    with refused("NOT_PERMITTED"):
        await (await engine.sign_in()).ReviewGame(game_id=game_id)
    table_id, (ann, *_) = await fill_table(engine)
    with refused("RECORD_NOT_FOUND"):
        await ann.ReviewGame(game_id=(await ann.GetView(table_id=table_id)).view.game_id)
    with refused("INVALID_ARGUMENT"):
        await ann.ReviewGame()


async def test_reviews_are_rate_limited(start_engine):
    engine = await start_engine(Judge(), reviews_per_minute=1)
    game_id, (ann, *_) = await finished_game(engine)
    await ann.ReviewGame(game_id=game_id)
    with refused("RATE_LIMITED", "reviews a minute"):
        await ann.ReviewGame(game_id=game_id)
    await engine.advance(60)
    await ann.ReviewGame(game_id=game_id)


async def test_bots_without_win_chances_give_no_review_and_use_up_none(start_engine):
    game_id, (ann, *_) = await finished_game(await start_engine(reviews_per_minute=1))
    for _ in range(2):
        with refused("BOTS_UNAVAILABLE", "no win chances"):
            await ann.ReviewGame(game_id=game_id)


async def test_a_move_that_the_clock_made_is_not_held_against_the_player(start_engine):
    async def scorning_the_clock(request):
        view = convert.view_from_proto(request.view)
        scorned = view.timeout_move() if len(view.history) == 6 else None
        moves = sorted(view.legal_moves(), key=lambda move: move == scorned)
        return bot_pb2.RankMovesResponse(
            suggestions=[
                {"move": convert.move_to_proto(move), "win_chance": move != scorned}
                for move in moves
            ]
        )

    engine = await start_engine(scorning_the_clock)
    table_id, players = await fill_table(engine)
    await make_moves(table_id, players, Choice.CALL, *[Choice.DECLINE] * 2, *[Choice.NO_DOUBLE] * 3)
    await engine.advance(31)
    game_id = (await play_out(engine, table_id, players)).game_id
    record = (await players[0].GetRecord(game_id=game_id)).record
    landlord = players[record.landlord]
    review = (await landlord.ReviewGame(game_id=game_id)).review
    (timed_out,) = (move for move in review.moves if move.actor == game_pb2.ACTOR_TIMEOUT)
    assert timed_out.cost == 1
    assert not review.costliest


@pytest.mark.parametrize("mode", [table_pb2.MODE_LEISURE, table_pb2.MODE_RATED])
async def test_bids_are_judged_by_points_and_card_play_by_what_the_table_pays(start_engine, mode):
    objectives = set()

    async def torn(request):
        """Any other move has more points than the one that was made, and less of a chance."""
        objectives.add(request.objective)
        view = convert.view_from_proto(request.view)
        made = as_move(convert.move_from_proto(request.also), view)
        others = [convert.move_to_proto(move) for move in view.legal_moves() if move != made]
        return bot_pb2.RankMovesResponse(
            suggestions=[
                *({"move": move, "win_chance": 0.4, "expected_points": 5000} for move in others),
                {"move": request.also, "win_chance": 0.5, "expected_points": -1000},
            ]
        )

    engine = await start_engine(torn)
    if mode == table_pb2.MODE_RATED:
        players = [await engine.sign_in(name) for name in ("Ann", "Bo", "Cy")]
        for player in players:
            await player.JoinQueue(queue="QUEUE_RATED")
        await draw_tables(engine)
        await engine.advance(5)
        table_id = (await ticket(players[0], "QUEUE_RATED")).table_id
    else:
        table_id, players = await fill_table(engine)
    game_id = (await play_out(engine, table_id, players, passing_bot)).game_id
    reviews = [(await player.ReviewGame(game_id=game_id)).review for player in players]

    staked = mode == table_pb2.MODE_LEISURE
    assert objectives == {bot_pb2.OBJECTIVE_POINTS if staked else bot_pb2.OBJECTIVE_WIN}
    for move in (move for review in reviews for move in review.moves):
        played = move.step.HasField("play") or move.step.choice == game_pb2.CHOICE_PASS
        assert move.by_points == (staked or not played)
        assert (move.expected_points, move.cost) == (-1000, 0)
        assert move.points_cost == 6000 * move.HasField("better")
        assert played or move.better.expected_points == 5000
        assert move.by_points or not move.HasField("better")
    assert all(review.costliest for review in reviews)


@pytest.mark.parametrize(("chance", "points"), [(0.6, 0.999), (0.4, 1.001)])
async def test_a_near_tie_in_points_goes_to_the_better_chance(start_engine, chance, points):
    async def nearly_tied(request):
        view = convert.view_from_proto(request.view)
        also = request.also if request.HasField("also") else None
        made = as_move(convert.move_from_proto(also), view) if also else view.legal_moves()[-1]
        others = [convert.move_to_proto(move) for move in view.legal_moves() if move != made]
        first = [{"move": m, "win_chance": chance, "expected_points": points} for m in others[:1]]
        second = {"move": convert.move_to_proto(made), "win_chance": 0.5, "expected_points": 1}
        return bot_pb2.RankMovesResponse(suggestions=[*first, second])

    table_id, players = await fill_table(engine := await start_engine(nearly_tied))
    landlord, _ = await on_turn(table_id, players)
    assert (await landlord.GetHint(table_id=table_id)).by_points
    game_id = (await play_out(engine, table_id, players, passing_bot)).game_id
    review = (await landlord.ReviewGame(game_id=game_id)).review
    lead = next(move for move in review.moves if move.step.HasField("play"))
    is_better = chance > 0.5
    assert (lead.HasField("better"), lead.by_points) == (is_better, not is_better)
    assert (lead.harm, lead.points_cost) == pytest.approx((0.1 * is_better, 0))
