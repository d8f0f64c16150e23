"""The pages of the player's weaknesses, and of the exercises that come from them."""

from functools import partial

from landlord.v1 import coach_pb2, game_pb2
from landlord.v1.convert import view_from_proto, view_to_proto
from landlord_clients.sdk import LandlordError
from landlord_clients.terminal.commands import MOVES, parse_command, resolve_move
from landlord_clients.terminal.pages import Action, Context, Page, Row, browse
from landlord_clients.terminal.words import coach, narration, refusals, terms, weaknesses
from landlord_clients.terminal.words.columns import Number
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.refusals import Refused

_POLL_SECONDS = 1


async def show_weaknesses(context: Context) -> None:
    async def build() -> Page:
        report = await context.client.weaknesses()
        progress = report.progress
        # While games are being reviewed the figures keep changing, so they wait for the end.
        is_ready = not progress.pending or progress.stalled
        return Page(
            title=_("Your weaknesses"),
            notes=weaknesses.summary(report.weaknesses) if is_ready else [],
            actions=[Action("e", _("Exercises"), partial(list_exercises, context))],
            timer_text=_progress(progress),
            refresh=_POLL_SECONDS if progress.pending else None,
            is_loading=not is_ready,
        )

    await browse(context, build)


async def list_exercises(context: Context) -> None:
    def row(exercise: coach_pb2.Exercise) -> Row:
        game = exercise.view
        hand = " ".join(terms.rank_groups(terms.hand_faces(game.hand, game.wild)))
        cells = [hand, terms.faces_text(terms.play_faces(game.to_beat))]
        return Row([*cells, Number(exercise.wrong_answers)], partial(_exercise, context, exercise))

    async def build() -> Page:
        listed = await context.client.exercises()
        counts = _(
            "{unsolved} to do, {solved} solved.", unsolved=listed.unsolved, solved=listed.solved
        )
        progress = listed.progress
        return Page(
            title=_("Exercises"),
            notes=[_("Your costliest positions come back until you get them right."), counts],
            columns=[_("Your cards"), _("To beat"), _("Wrong answers")],
            rows=[*map(row, listed.exercises)],
            timer_text=_progress(progress),
            refresh=_POLL_SECONDS if progress.pending else None,
            is_loading=bool(progress.pending and not progress.stalled),
        )

    await browse(context, build)


def _progress(progress: coach_pb2.ReviewProgress) -> str:
    if progress.pending and progress.stalled:
        return _("Games that wait for the bots: {count}", count=progress.pending)
    return _("Games still to review: {count}", count=progress.pending) * bool(progress.pending)


async def _exercise(context: Context, exercise: coach_pb2.Exercise) -> None:
    game, front_end = exercise.view, context.front_end
    goal = _("Find the best move for points.") if exercise.by_points else _("Find the best move.")
    notes = [*coach.position(game)]
    if game.phase == game_pb2.PHASE_PLAYING:
        notes.append(narration.counter(view_to_proto(view_from_proto(game), unseen=True)))
    elif game.kitty:
        notes.append(narration.labelled(_("Kitty"), terms.cards(game.kitty, game.wild)))
    verdict: list[str] = []

    async def answer() -> None:
        offer = terms.join_list(terms.choice(choice, game.history) for choice in game.choices)
        typed = await front_end.ask(narration.labelled(_("Your move"), offer).strip())
        if not typed.strip():
            return
        if (command := parse_command(typed)).verb not in MOVES:
            raise Refused(_("{text} is not one of the choices.", text=repr(typed)))
        move = resolve_move(command, game)
        try:
            judged = await context.client.answer_exercise(exercise.exercise_id, move)
        except LandlordError as error:
            raise Refused(refusals.explain_move(error, terms.move(move), game)) from None
        verdict.append(_("Right!") if judged.correct else _("Not quite. It will come back."))
        verdict.extend(coach.explained(_("Your move"), judged.answer, game))
        if judged.best.move != judged.answer.move:
            verdict.extend(coach.explained(_("Best"), judged.best, game))

    async def build() -> Page:
        if verdict:
            return Page(title=_("Exercise"), notes=[*coach.position(game), "", *verdict])
        actions = [Action("a", _("Answer"), answer)]
        return Page(title=_("Exercise"), notes=[*notes, goal], actions=actions)

    await browse(context, build)
