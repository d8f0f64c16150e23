"""Made-up answers of the coach. Their plays are only for drawing, and need not be legal."""

from landlord.v1 import coach_pb2
from tests.web import crowded
from tests.web.scenarios import CHAIN, stage_answer

AREAS = ["BIDDING", "DOUBLING", "LEADING", "FOLLOWING", "BOMBING"]


def play_of(cards, kind="SOLO"):
    text = "".join(str(card["rank"]) for card in cards)
    return {"kind": f"PLAY_KIND_{kind}", "rank": cards[0]["rank"], "cards": cards, "text": text}


def explanation(flaw="UNSPECIFIED", plays=9):
    solos = [play_of([{"rank": 3 + n}]) for n in range(plays - 1)]
    forecast = [{"seat": 1, "play": CHAIN}, *[{"choice": "CHOICE_PASS"}] * 5]
    return {"plan": [CHAIN, *solos], "forecast": forecast, "flaw": f"FLAW_{flaw}"}


def suggestion(cards, chance, flaw="UNSPECIFIED", kind="SOLO"):
    move = {"move": {"cards": {"cards": cards}}, "play": play_of(cards, kind)}
    return move | {"win_chance": chance, "expected_points": -1250, "explanation": explanation(flaw)}


def stage_analysis(visitor, *plays):
    """Makes up the analysis of `crowded.game(*plays)`, whose best move is a long one."""
    view = crowded.game(*plays, landlord=len(plays) - 1, shown=True)["game"]
    best = suggestion(view["hand"][:12], 0.81, kind="AIRPLANE_SOLOS")
    made = suggestion(view["hand"][-1:], 0.2, "LETS_OPPONENT_OUT")
    answer = coach_pb2.AnalysePositionResponse(view=view, suggestions=[best], made=made)
    stage_answer(visitor, "AnalysePosition", answer)


def stage_weaknesses(visitor, games=12, **progress):
    """Makes up a report in which following costs most, and the player is improving."""
    areas = [
        {"area": f"AREA_{area}", "moves": 120, "mistakes": 11, "loss": loss}
        | {"as_landlord": loss / 2, "as_peasant": loss * 1.25}
        for area, loss in zip(AREAS, [0.04, 0, 0.08, 0.32, 0.016], strict=True)
    ]
    series = [
        {"game_id": f"g{n}", "end_time": {"seconds": 1_800_000_000 + n}, "as_landlord": n % 3 == 0}
        | {"loss": 1 / (n + 1), "running_loss": 2 / (n + 2)}
        for n in range(games)
    ]
    report = {"games": games, "landlord_games": games // 3, "areas": areas, "series": series}
    report |= {"weakest": "AREA_FOLLOWING", "trend": "TREND_IMPROVING"}
    report |= {"earlier_loss": 0.408, "later_loss": 0.109}
    progress |= {"reviewed": games}
    answer = coach_pb2.GetWeaknessesResponse(weaknesses=report, progress=progress)
    stage_answer(visitor, "GetWeaknesses", answer)


def stage_exercises(visitor, **views):
    """Makes up an exercise for each game view, with its keyword as its id."""
    exercises = [
        {"exercise_id": name, "view": view | {"legal_plays": []}, "area": "AREA_FOLLOWING"}
        | {"point": {"game_id": "staged", "steps": 7}}
        for name, view in views.items()
    ]
    answer = coach_pb2.ListExercisesResponse(exercises=exercises, unsolved=len(views), solved=3)
    stage_answer(visitor, "ListExercises", answer)


def stage_verdict(visitor, correct):
    best = suggestion(CHAIN["cards"], 0.81, kind="CHAIN")
    answer = best if correct else suggestion([{"rank": 5}], 0.2, "BREAKS_CHAIN")
    made = {"seat": 0, "choice": "CHOICE_PASS"}
    verdict = coach_pb2.AnswerExerciseResponse(correct=correct, answer=answer, best=best, made=made)
    stage_answer(visitor, "AnswerExercise", verdict)
