"""The list of puzzles, and playing them one after another."""

from functools import partial

from landlord.v1 import challenge_pb2 as api
from landlord.v1 import game_pb2
from landlord.v1.table_pb2 import TableView
from landlord_clients.sdk import Client, Table
from landlord_clients.terminal.modes.table import play_at_table
from landlord_clients.terminal.pages import PAGE_SIZE, Action, Context, Page, Row, browse
from landlord_clients.terminal.table_session import Destination, LazyText, TableSession
from landlord_clients.terminal.words import narration, terms
from landlord_clients.terminal.words.columns import Number
from landlord_clients.terminal.words.language import _


async def play_puzzle(context: Context, puzzle_id: str = "", table: Table | None = None) -> None:
    client = context.client
    while True:
        table = table or await client.start_puzzle(puzzle_id)
        puzzle_id = table.view.table.contest_id
        ids = [puzzle.puzzle_id for puzzle in await client.puzzles()]
        number = ids.index(puzzle_id) + 1 if puzzle_id in ids else 0
        caption = partial(_caption, number, len(ids))
        session = TableSession(
            client, table, caption=caption, describe_result=partial(_describe_attempt, client)
        )
        if not (destination := await play_at_table(context, session)):
            return
        if destination is Destination.NEXT_GAME and narration.has_won(
            table.view.game.outcome, table.view.seat
        ):
            puzzle_id = ids[number] if number < len(ids) else ""
        table = None


def _caption(number: int, count: int) -> str:
    return _("{number} of {count}", number=number, count=count)


async def _describe_attempt(client: Client, view: TableView) -> LazyText:
    if view.ending != game_pb2.ENDING_PLAYED_OUT:
        return str
    if not narration.has_won(view.game.outcome, view.seat):
        return lambda: _("There was a way to win. Try again, or see it in the review.")
    solved = [puzzle.puzzle_id for puzzle in await client.puzzles() if puzzle.solved]
    if view.table.contest_id not in solved:
        return str
    return lambda: _("Solved! That makes {count}.", count=len(solved))


async def list_puzzles(context: Context) -> None:
    first: int | None = None

    async def turn_to(start: int) -> None:
        nonlocal first
        first = start

    def row(puzzle: api.Puzzle, is_next: bool) -> Row:
        tried = _("tried ×{count}", count=puzzle.attempts) if puzzle.attempts else ""
        cells = [
            Number(puzzle.difficulty),
            terms.role(puzzle.seat == puzzle.landlord),
            terms.cards(puzzle.hands[puzzle.seat].cards),
            _("solved") if puzzle.solved else tried,
        ]
        return Row(cells, partial(play_puzzle, context, puzzle.puzzle_id), is_next)

    async def build() -> Page:
        puzzles = await context.client.puzzles()
        unsolved = [index for index, puzzle in enumerate(puzzles) if not puzzle.solved]
        next_ = min(unsolved, default=0)
        start = next_ - next_ % PAGE_SIZE if first is None else first
        end = min(start + PAGE_SIZE, len(puzzles))
        actions = []
        if start:
            actions.append(Action("p", _("Previous page"), partial(turn_to, start - PAGE_SIZE)))
        if end < len(puzzles):
            actions.append(Action("n", _("Next page"), partial(turn_to, end)))
        solved = len(puzzles) - len(unsolved)
        return Page(
            title=_("Puzzles"),
            notes=[
                _(
                    "You lead, and can force a win. Solved: {solved} of {count}.",
                    solved=solved,
                    count=len(puzzles),
                )
            ],
            columns=[_("Difficulty"), _("Role"), _("Your cards"), _("Status")],
            rows=[row(puzzles[index], index == next_) for index in range(start, end)],
            first_number=start + 1,
            actions=actions,
        )

    await browse(context, build)
