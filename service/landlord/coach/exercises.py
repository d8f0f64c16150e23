"""Sets a player's costliest recent mistakes as exercises, until the player gets them right."""

import re

from landlord import pacing
from landlord.clock import millis
from landlord.coach import reviews
from landlord.coach.kept_reviews import KeptReviews
from landlord.coach.weaknesses import area_of, is_counted
from landlord.documents import Documents, attempts
from landlord.errors import illegal_move, not_found
from landlord.formats.v1.coach_pb2 import ExerciseProgress, StoredExercises
from landlord.rules import Choice, Declaration, Hand, IllegalMoveError
from landlord.tables import Caller, EndedGame, Runtime
from landlord.v1 import coach_pb2, convert, errors_pb2
from landlord.v1.record_pb2 import ReviewedMove

MAX_LISTED = 10
MIN_EXERCISE_HARM = 2 * reviews.MIN_HARM
"""An exercise needs a clear gap between the move that was made and a right answer."""
_EXERCISES = "exercises"
_EXERCISE_ID = re.compile(r"(.+)\.([0-9]{1,4})")
"""Matches a game's id and a step's number."""
_MAX_ANSWERED = 1000


class Exercises:
    def __init__(self, runtime: Runtime, kept: KeptReviews) -> None:
        self._documents = Documents(runtime.store, _EXERCISES, StoredExercises, self._expiry)
        self._retention = millis(runtime.settings.record_retention)
        self._advisor, self._records = runtime.advisor, runtime.tables.records
        self._clock = runtime.clock
        self._kept = kept
        runtime.timers.handle(_EXERCISES, self._on_due)

    async def unsolved(self, player_id: str) -> coach_pb2.ListExercisesResponse:
        reviewed, progress = await self._kept.recent(player_id)
        answered = (await self._documents.read_or_blank(player_id)).stored.answered
        exercises = [
            (ended, move, answered.get(_exercise_id(ended, move), ExerciseProgress()))
            for ended, review in reviewed
            for move in filter(_is_exercise, review.moves)
        ]
        unsolved = sorted((e for e in exercises if not e[2].solved), key=lambda e: -e[1].harm)
        response = coach_pb2.ListExercisesResponse(
            unsolved=len(unsolved), solved=len(exercises) - len(unsolved), progress=progress
        )
        # An exercise that was just failed goes to the back, since its answer is fresh in mind.
        for ended, move, answers in sorted(unsolved[:MAX_LISTED], key=lambda e: e[2].wrong_answers):
            await pacing.pause()
            steps = move.step_number - 1
            response.exercises.add(
                exercise_id=_exercise_id(ended, move),
                view=convert.view_to_proto(ended.position_after(steps).view(move.step.seat)),
                point=coach_pb2.GamePoint(game_id=ended.game_id, steps=steps),
                area=area_of(move),
                harm=move.harm,
                by_points=move.by_points,
                wrong_answers=answers.wrong_answers,
            )
        return response

    async def answer(
        self, caller: Caller, request_id: str, exercise_id: str, move: Choice | Hand | Declaration
    ) -> coach_pb2.AnswerExerciseResponse:
        key = caller.idempotency_key("answer", request_id)
        ended, mistake = await self._find(caller.player_id, exercise_id)
        before = ended.position_after(mistake.step_number - 1)
        try:
            step = before.apply(mistake.step.seat, move).history[-1]
        except IllegalMoveError as error:
            raise illegal_move(error) from None
        judged, made, best = await reviews.judge(self._advisor, ended, before, step, explain=True)
        is_right = judged.harm < reviews.MIN_HARM
        for _ in attempts():
            draft = await self._documents.read_or_blank(caller.player_id)
            answers = draft.stored.answered[_exercise_id(ended, mistake)]
            if key and key == answers.idempotency_key:
                break
            answers.idempotency_key, answers.ended_at = key, ended.stored.ended_at
            answers.solved |= is_right
            answers.wrong_answers += not is_right
            self._prune(draft.stored)
            if await draft.save():
                break
        return coach_pb2.AnswerExerciseResponse(
            correct=is_right,
            answer=made.to_proto(),
            best=best.to_proto(),
            harm=judged.harm,
            made=mistake.step,
        )

    async def forget(self, player_id: str) -> None:
        await self._documents.delete(player_id)

    async def _find(self, player_id: str, exercise_id: str) -> tuple[EndedGame, ReviewedMove]:
        parts = _EXERCISE_ID.fullmatch(exercise_id)
        ended = await self._records.find(parts[1]) if parts else None
        seat = ended.seat_of(player_id) if ended else None
        if parts and ended and seat is not None and is_counted(ended, seat):
            review = await self._kept.find(ended, seat)
            for move in review.moves if review else ():
                if move.step_number == int(parts[2]) and _is_exercise(move):
                    return ended, move
        raise not_found(
            "there is no such exercise, or its game has expired",
            errors_pb2.ERROR_DETAIL_NO_SUCH_EXERCISE,
        )

    def _prune(self, stored: StoredExercises) -> None:
        """Drops the answers whose games have expired, and the oldest beyond the limit."""
        newest_first = sorted(stored.answered, key=lambda id: -stored.answered[id].ended_at)
        for number, exercise_id in enumerate(newest_first):
            has_expired = stored.answered[exercise_id].ended_at + self._retention <= self._clock()
            if has_expired or number >= _MAX_ANSWERED:
                del stored.answered[exercise_id]

    def _expiry(self, stored: StoredExercises) -> int:
        return max((one.ended_at for one in stored.answered.values()), default=0) + self._retention

    async def _on_due(self, player_id: str) -> None:
        if draft := await self._documents.read(player_id):
            self._prune(draft.stored)
            await (draft.save() if draft.stored.answered else draft.delete())


def _is_exercise(move: ReviewedMove) -> bool:
    return reviews.is_mistake(move) and move.harm >= MIN_EXERCISE_HARM


def _exercise_id(ended: EndedGame, move: ReviewedMove) -> str:
    return f"{ended.game_id}.{move.step_number}"
