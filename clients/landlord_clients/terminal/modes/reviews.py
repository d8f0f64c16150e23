"""The page that reviews one of the player's games, move by move."""

from functools import partial

from landlord.v1 import table_pb2
from landlord.v1.record_pb2 import GameRecord, Review, ReviewedMove
from landlord_clients.sdk import Client
from landlord_clients.terminal.modes.coach.analysis import point_actions
from landlord_clients.terminal.pages import (
    Action,
    Context,
    Page,
    Row,
    browse,
    show_refusals,
    wait_for_choice,
)
from landlord_clients.terminal.words import reviews, terms
from landlord_clients.terminal.words.language import _


async def review(context: Context, game_id: str, caption: str = "") -> bool:
    """Shows a game's review. Returns true if the player then asks to try the puzzle again."""
    await context.front_end.show(Page(title=_("Review"), notes=[_("Judging your moves…")]))
    result = await context.client.review(game_id)
    record = await context.client.record(game_id)
    puzzle = await _puzzle_number(context.client, record)
    explained: Review | None = None

    def number_of(move: ReviewedMove) -> int:
        return list(result.moves).index(move) + 1

    async def position(move: ReviewedMove) -> Page:
        nonlocal explained
        if reviews.better_move(record, move) and not explained:
            with show_refusals(context.front_end):
                explained = await context.client.review(game_id, explain=True)
        return Page(
            title=f"{_('Move')} {number_of(move)}",
            notes=reviews.position(record, (explained or result).moves[number_of(move) - 1]),
            actions=point_actions(context, record, move.step_number - 1),
        )

    async def try_again() -> None:
        """Does nothing, and only identifies the choice.

        The caller of `review` restarts the puzzle. So Back from that puzzle does not return here.
        """

    def row(move: ReviewedMove) -> Row:
        cells = [
            terms.faces_text(terms.play_faces(move.to_beat)),
            reviews.short_move(record, move),
            terms.percent(move.win_chance),
            reviews.points(move),
            reviews.better_move(record, move, brief=True),
        ]
        show_position = partial(browse, context, partial(position, move))
        return Row(cells, show_position, marked=move in result.costliest)

    def page() -> Page:
        subject = _("Puzzle {number}", number=puzzle) if puzzle else caption
        return Page(
            title=" · ".join(filter(None, [_("Review"), subject])),
            notes=reviews.summary(record, result, number_of),
            chart=[move.win_chance for move in result.moves],
            columns=[_("To beat"), _("You played"), _("Win chance"), _("Points"), _("Better")],
            rows=[*map(row, result.moves)],
            actions=[Action("t", _("Try again"), try_again)] if puzzle else [],
        )

    while (handler := await wait_for_choice(context.front_end, page())) != "back":
        if handler is try_again:
            return True
        await handler()
    return False


async def _puzzle_number(client: Client, record: GameRecord) -> int:
    """Returns the puzzle's number, or 0 if the game is not a puzzle that the server still has."""
    if record.mode != table_pb2.MODE_PUZZLE:
        return 0
    ids = [puzzle.puzzle_id for puzzle in await client.puzzles()]
    return ids.index(record.contest_id) + 1 if record.contest_id in ids else 0
