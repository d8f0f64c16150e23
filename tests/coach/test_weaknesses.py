import asyncio
import random

import pytest

from landlord.coach.weaknesses import ReviewedGame, summarise
from landlord.errors import bots_unavailable
from landlord.formats.v1.table_pb2 import StoredRecord
from landlord.rules import Game, Phase, Play
from landlord.settings import DAY
from landlord.tables import EndedGame
from landlord.v1 import coach_pb2
from landlord.v1.record_pb2 import Review
from landlord.v1.records import to_record
from landlord_clients.ai import load_bot
from landlord_clients.cli.local_review import summarise_records
from landlord_clients.terminal.words import weaknesses
from tests.coach.test_reviews import Judge, finished_game
from tests.support.engine import refused
from tests.support.games import play_out
from tests.support.scenarios import passing_bot
from tests.support.stores import on_both_stores


class Watched(Judge):
    """A judge that notes each request, explains if asked, and can be down."""

    def __init__(self):
        super().__init__()
        self.requests, self.is_down = [], False

    async def __call__(self, request):
        if request.advisory:
            if self.is_down:
                raise bots_unavailable("down")
            self.requests.append((request.background, request.explain))
        response = await super().__call__(request)
        for suggestion in response.suggestions if request.explain else ():
            suggestion.explanation.flaw = 3
        return response


async def report_of(player, **fields):
    """Returns the report, once no review is pending or the bots have failed."""
    while True:
        response = await player.GetWeaknesses(**fields)
        if response.progress.stalled or not response.progress.pending:
            return response
        await asyncio.sleep(0.005)


async def landlord_of_a_game(engine):
    game_id, players = await finished_game(engine)
    record = (await players[0].GetRecord(game_id=game_id)).record
    return game_id, players[record.landlord], record.landlord


async def is_kept(engine, kind, id):
    return await engine.store.load(engine.tables.records._documents.key(id)._replace(kind=kind))


@on_both_stores
async def test_a_review_is_made_once_and_kept_until_its_record_or_its_player_goes(start_engine):
    engine = await start_engine(judge := Watched())
    for goes in "record", "player":
        game_id, ann, seat = await landlord_of_a_game(engine)
        plain = (await ann.ReviewGame(game_id=game_id)).review
        judge.requests.clear()
        explained = (await ann.ReviewGame(game_id=game_id, explain=True)).review
        mistakes = [m for m in explained.moves if m.harm and m.step.HasField("play")]
        assert mistakes and set(judge.requests) == {(False, True)}
        assert len(judge.requests) == len(mistakes)
        assert all(m.explanation.flaw and m.better.explanation.flaw for m in mistakes)
        assert explained.costliest[0].HasField("explanation")

        (exercise, *_) = (await ann.ListExercises()).exercises
        await ann.AnswerExercise(exercise_id=exercise.exercise_id, move=mistakes[-1].better.move)
        judge.is_down = True
        assert (await ann.ReviewGame(game_id=game_id, explain=True)).review == explained
        assert (await ann.ReviewGame(game_id=game_id)).review == plain
        judge.is_down = False
        kept = ("review", f"{game_id}.{seat}"), ("exercises", ann.player_id)
        assert all([await is_kept(engine, *key) for key in kept])
        await (engine.advance(31 * DAY) if goes == "record" else ann.DeleteGuest())
        await engine.settle()
        assert not any([await is_kept(engine, *key) for key in kept])


async def test_games_are_reviewed_in_the_background_only_once_a_report_is_wanted(start_engine):
    engine = await start_engine(judge := Watched())
    game_id, ann, _ = await landlord_of_a_game(engine)
    for start in ann.StartPuzzle, lambda: ann.PlayOn(point={"game_id": game_id, "steps": 9}):
        await play_out(engine, (await start()).view.table.table_id, [ann], passing_bot)
    assert len((await ann.ListGames()).games) == 3 and not judge.requests

    judge.is_down = True
    stalled = await report_of(ann)
    assert stalled.progress == coach_pb2.ReviewProgress(pending=1, stalled=True)
    judge.is_down = False
    while (response := await report_of(ann)).progress.pending:
        await asyncio.sleep(0.005)
    assert set(judge.requests) == {(True, False)}
    judge.is_down = True
    moves, report = (await ann.ReviewGame(game_id=game_id)).review.moves, response.weaknesses
    assert (report.games, report.landlord_games, report.series[0].game_id) == (1, 1, game_id)
    assert sum(area.moves for area in report.areas) == len(moves)
    harm = sum(move.harm for move in moves if move.harm >= 0.02)
    assert sum(area.as_landlord for area in report.areas) == pytest.approx(harm) != 0
    with refused("INVALID_ARGUMENT", "games"):
        await ann.GetWeaknesses(games=101)


async def test_an_exercise_comes_back_until_it_is_answered_well(start_engine):
    engine = await start_engine(Watched())
    game_id, ann, seat = await landlord_of_a_game(engine)
    review = (await ann.ReviewGame(game_id=game_id)).review
    listed = await ann.ListExercises()
    exercise, mistake = listed.exercises[0], review.costliest[0]
    assert (exercise.point.steps, exercise.view.hand) == (mistake.step_number - 1, mistake.hand)
    assert exercise.view.seat == seat and not exercise.view.open_hands

    ask = {"exercise_id": exercise.exercise_id}
    with refused("MUST_LEAD"):
        await ann.AnswerExercise(**ask, move={"choice": "CHOICE_PASS"})
    for player, wrong_id in (await engine.sign_in(), exercise.exercise_id), (ann, f"{game_id}.1"):
        with refused("NOT_FOUND", detail="NO_SUCH_EXERCISE"):
            await player.AnswerExercise(exercise_id=wrong_id, move=mistake.better.move)
    for _ in range(2):
        reply = await ann.AnswerExercise(
            **ask, move={"text": mistake.step.play.text}, request_id="1"
        )
    assert (reply.correct, reply.harm, reply.made) == (False, mistake.harm, mistake.step)
    assert reply.best.move == mistake.better.move and reply.answer.explanation.flaw
    last = (await ann.ListExercises()).exercises[-1]
    assert (last.exercise_id, last.wrong_answers) == (exercise.exercise_id, 1)

    assert (await ann.AnswerExercise(**ask, move=mistake.better.move)).correct
    after = await ann.ListExercises()
    assert (after.unsolved, after.solved) == (listed.unsolved - 1, 1)
    assert exercise.exercise_id not in [one.exercise_id for one in after.exercises]


def report_on(*games):
    """Returns the report on games that are each given as the harm of a bid and of a lead."""
    ended = EndedGame(StoredRecord(outcome={"landlord": 0}))
    steps = {"choice": "CHOICE_CALL"}, {"play": {"kind": "PLAY_KIND_SOLO"}}
    reviews = [
        Review(
            seat=number % 2,
            moves=[
                {"step": step, "harm": harm, "actor": actor}
                for step, harm in zip(steps, harms, strict=True)
                for actor in ("ACTOR_PLAYER", "ACTOR_TIMEOUT")
            ],
        )
        for number, harms in enumerate(games)
    ]
    return summarise([ReviewedGame(ended, review) for review in reviews])


def test_an_area_or_a_trend_is_named_only_with_enough_evidence():
    assert not report_on(*[(0.2, 0)] * 4).weakest
    assert report_on(*[(0.2, 0)] * 5).weakest == coach_pb2.AREA_BIDDING
    assert not report_on((1, 0), *[(0, 0)] * 9).weakest
    assert not report_on(*[(0.3, 0.1), (0.1, 0.25)] * 5).weakest
    assert not report_on(*[(0.01, 0)] * 10).weakest
    assert not report_on(*[(0.4, 0), (0, 0), (0.1, 0)] * 4).trend
    better = report_on(*[(0, 0.4), (0, 0.2)] * 3, *[(0, 0.05)] * 6)
    assert (better.trend, better.weakest) == (coach_pb2.TREND_IMPROVING, coach_pb2.AREA_LEADING)
    leading = better.areas[2]
    figures = leading.loss, leading.as_landlord, leading.as_peasant, better.series[-1].running_loss
    assert figures == pytest.approx((0.175, 0.225, 0.125, 0.15))
    said = "\n".join(weaknesses.summary(better))
    assert "Weakest area: leading.\nTrend: improving, from 30.0% to 5.0%." in said
    assert weaknesses.summary(report_on()) == ["There are no games to judge yet."]


def spoiled(area, view, best, luck):
    """Returns a poor move if the view has a choice in this area, and otherwise the best move."""

    def is_bomb(move):
        return isinstance(move, Play) and move.is_bomb

    others = [move for move in view.legal_moves() if move != best]
    if view.phase is not Phase.PLAYING:
        is_hit = area == ("BIDDING" if view.phase is Phase.BIDDING else "DOUBLING")
    elif area == "BOMBING":
        is_hit, others = not is_bomb(best), [move for move in others if is_bomb(move)]
    else:
        is_hit = area == ("FOLLOWING" if view.to_beat else "LEADING") and not is_bomb(best)
        others = [move for move in others if not is_bomb(move)]
    return luck.choice(others) if is_hit and others else best


def games_with_a_weakness(area, count, share, has_bomb):
    """Yields records in which seat 0 errs in this `share` of an area's moves, among experts."""
    expert, luck = load_bot("expert", objective="points"), random.Random(area)
    while count:
        game = Game.from_seed(luck.randbytes(8))
        ranks = [card.rank for card in game.hands[0]]
        if has_bomb and max(map(ranks.count, ranks)) < 4:
            continue
        while not game.is_over:
            move = expert(view := game.view(game.to_act[0]))
            if view.seat == 0 and luck.random() < share:
                move = spoiled(area, view, move, luck)
            game = game.apply(view.seat, move)
        count -= 1
        yield to_record(game), 0


AREAS = ["BIDDING", "DOUBLING", "LEADING", "FOLLOWING", "BOMBING"]


@pytest.mark.parametrize("area", AREAS)
def test_the_report_names_the_weakness_planted_in_a_bot(area):
    played = games_with_a_weakness(area, 5, share=1, has_bomb=area == "BOMBING")
    assert summarise_records(played, lambda _: None).weakest == coach_pb2.Area.Value(f"AREA_{area}")


@pytest.mark.long
@pytest.mark.parametrize("area", [*AREAS, "NONE"])
def test_fifty_games_show_a_weakness_in_half_of_an_areas_moves(area):
    report = summarise_records(games_with_a_weakness(area, 50, 0.5, False), lambda _: None)
    print(area, *weaknesses.summary(report), sep="\n")
    assert report.weakest == (coach_pb2.Area.Value(f"AREA_{area}") if area in AREAS else 0)
