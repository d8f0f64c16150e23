"""A game of the player's, judged move by move."""

from landlord.v1 import record_pb2
from landlord_clients.terminal.pages import Page, Row, Visit, browse
from landlord_clients.terminal.words import narration, terms
from landlord_clients.terminal.words.columns import Number
from landlord_clients.terminal.words.language import _

_WORTH_A_REMARK = 0.02


async def review(visit: Visit, game_id: str) -> None:
    await visit.front.show(Page(title=_("Review"), notes=[_("Judging your moves…")]))
    judged = await visit.client.review(game_id)
    numbers = {move.step_number: number for number, move in enumerate(judged.moves, 1)}

    def lesson(move: record_pb2.ReviewedMove) -> str:
        return _(
            "Move {number} cost {cost}: {better} was better than {move}.",
            number=numbers[move.step_number],
            cost=terms.percent(move.cost),
            better=terms.move(move.better.move),
            move=_briefly(move),
        )

    def row(move: record_pb2.ReviewedMove) -> Row:
        cells = [
            Number(numbers[move.step_number]),
            terms.cards(move.to_beat.cards),
            _briefly(move),
            terms.percent(move.win_chance),
            narration.suggestion(move.better) if move.cost >= _WORTH_A_REMARK else "",
        ]
        return Row(cells, marked=move in judged.costliest)

    async def build() -> Page:
        return Page(
            title=_("Review"),
            notes=[*map(lesson, judged.costliest)] or [_("None of your moves cost much.")],
            chart=[move.win_chance for move in judged.moves],
            columns=[_("Move"), _("To beat"), _("You played"), _("Win chance"), _("Better")],
            rows=[*map(row, judged.moves)],
        )

    await browse(visit, build)


def _briefly(move: record_pb2.ReviewedMove) -> str:
    return terms.cards(move.step.play.cards) or terms.choice(move.step.choice)
