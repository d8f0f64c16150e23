"""The pages that show the best moves in a position, and that play on from a point of a game."""

from collections.abc import Awaitable
from functools import partial

from landlord.v1 import bot_pb2, coach_pb2
from landlord.v1.record_pb2 import GameRecord
from landlord_clients.terminal.modes import settings
from landlord_clients.terminal.pages import Action, Context, Page, Row, browse, offered
from landlord_clients.terminal.words import coach, narration, terms
from landlord_clients.terminal.words.language import _


async def show_analysis(
    context: Context, answer: Awaitable[coach_pb2.AnalysePositionResponse]
) -> None:
    await context.front_end.show(Page(title=_("Analysis"), notes=[_("Thinking…")]))
    analysis = await answer
    game, (best, *others) = analysis.view, analysis.suggestions
    if analysis.HasField("made") and all(one.move != analysis.made.move for one in [best, *others]):
        others.append(analysis.made)

    async def comparison(advice: bot_pb2.Suggestion) -> Page:
        notes = coach.explained(_("Best"), best, game)
        if advice is not best:
            notes += coach.explained(_("Or"), advice, game)
        return Page(title=_("Why"), notes=notes)

    def row(advice: bot_pb2.Suggestion) -> Row:
        move = terms.brief_move(advice.play, advice.move.choice, game.history)
        was_made = analysis.HasField("made") and advice.move == analysis.made.move
        cells = [
            _("{move} (played)", move=move) if was_made else move,
            terms.percent(advice.win_chance),
            terms.expected_points(advice.expected_points),
            coach.flaw(advice.explanation.flaw),
        ]
        return Row(cells, partial(browse, context, partial(comparison, advice)))

    async def build() -> Page:
        order = _("The moves are in order of points. Choose one to see why.")
        if not analysis.by_points:
            order = _("The moves are in order of the chance to win. Choose one to see why.")
        return Page(
            title=_("Analysis"),
            notes=[*coach.position(game), order],
            columns=[_("Move"), _("Win chance"), _("Points"), ""],
            rows=[*map(row, [best, *others])],
        )

    await browse(context, build)


def point_actions(
    context: Context, record: GameRecord, steps: int, invite_code: str = ""
) -> list[Action]:
    """Returns what the coach can do with a game after this many of its steps."""

    async def analyse() -> None:
        answer = context.client.analyse_game(record.game_id, steps, invite_code=invite_code)
        await show_analysis(context, answer)

    form = _PlayOn(context, record, steps, invite_code)
    return offered(
        (context.allowed.coach, Action("a", _("Analyse"), analyse)),
        (context.allowed.coach, Action("p", _("Play on"), partial(browse, context, form.build))),
    )


class _PlayOn:
    """The form that chooses a seat and the bots for a practice game."""

    def __init__(self, context: Context, record: GameRecord, steps: int, invite_code: str) -> None:
        self._context = context
        self._record = record
        self._steps = steps
        self._invite_code = invite_code
        self.seat = record.steps[steps].seat

    async def build(self) -> Page:
        names = terms.names(self._record.players)
        seats = [
            (seat, narration.labelled(_("Seat {number}", number=seat), name))
            for seat, name in enumerate(names)
        ]
        return Page(
            title=_("Play on"),
            notes=[_("This is practice, and counts for nothing.")],
            rows=[
                settings.cycle_row(
                    _("Your seat"), self.seat, seats, partial(setattr, self, "seat")
                ),
                settings.bot_level_row(self._context),
            ],
            actions=[Action("c", _("Begin"), self._begin)],
        )

    async def _begin(self) -> None:
        context = self._context
        table = await context.client.play_on(
            self._record.game_id,
            self._steps,
            seat=self.seat,
            level=terms.level_key(context.level),
            invite_code=self._invite_code,
        )
        await context.enter_table(context, table)
