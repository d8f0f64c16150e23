"""The Master mode's menu, and its ladder of matches against bots."""

from functools import partial

from landlord.v1 import challenge_pb2 as api
from landlord.v1.table_pb2 import TableView
from landlord_clients.sdk import Client, Table
from landlord_clients.terminal.modes.coach.board import analysis_board
from landlord_clients.terminal.modes.coach.weaknesses import list_exercises, show_weaknesses
from landlord_clients.terminal.modes.history import history
from landlord_clients.terminal.modes.puzzles import list_puzzles
from landlord_clients.terminal.modes.table import play_at_table
from landlord_clients.terminal.pages import Context, Page, Row, browse, offered
from landlord_clients.terminal.table_session import LazyText, TableSession
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.columns import Number
from landlord_clients.terminal.words.language import _


async def master_menu(context: Context) -> None:
    async def build() -> Page:
        ladder = [_("Ladder"), _("Win matches, up to the master bot")]
        puzzles = [_("Puzzles"), _("Open hands, perfect defence")]
        reviews = [_("Reviews"), _("Your costliest moves, and better ones")]
        board = [_("Analyse a position"), _("The best moves with any cards, and why")]
        report = [_("Your weaknesses"), _("What your mistakes cost, and the trend")]
        exercises = [_("Exercises"), _("Your costliest positions, again")]
        rows = offered(
            (context.allowed.ladder, Row(ladder, partial(_ladder, context))),
            (context.allowed.puzzles, Row(puzzles, partial(list_puzzles, context))),
            (True, Row(reviews, partial(history, context))),
            (context.allowed.coach, Row(board, partial(analysis_board, context))),
            (context.allowed.coach, Row(report, partial(show_weaknesses, context))),
            (context.allowed.coach, Row(exercises, partial(list_exercises, context))),
        )
        return Page(title=_("Master"), rows=rows)

    await browse(context, build)


async def play_ladder(context: Context, rung_id: str = "", table: Table | None = None) -> None:
    client = context.client
    while True:
        table = table or await client.start_ladder_game(rung_id)
        progress = _RungProgress(client)
        await progress.read(table.view)
        if not await play_at_table(
            context,
            TableSession(client, table, caption=progress.caption, describe_result=progress.read),
        ):
            return
        rung = progress.rung
        rung_id, table = "" if rung.match_won else rung.rung_id, None


class _RungProgress:
    """The player's wins and losses on the ladder rung that a table belongs to."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._number = 0
        self.rung = api.Rung()

    async def read(self, view: TableView) -> LazyText:
        """Fetches the rung's current score, and returns the note to show with a game's result."""
        for number, rung in enumerate((await self._client.ladder()).rungs, 1):
            if rung.rung_id == view.table.contest_id:
                self._number, self.rung = number, rung
        return self._result_note

    def caption(self) -> str:
        return _("Rung {number} · {score}", number=self._number, score=self._score)

    @property
    def _score(self) -> str:
        return f"{self.rung.wins}–{self.rung.losses}"

    def _result_note(self) -> str:
        rung, score = self.rung, self._score
        if rung.match_won:
            return _("You win the match {score}, and clear this rung.", score=score)
        if rung.match_lost:
            return _("You lose the match {score}.", score=score)
        return _(
            "The match stands at {score}: first to {wins}.", score=score, wins=rung.wins_needed
        )


async def _ladder(context: Context) -> None:
    def row(rung: api.Rung, is_next: bool) -> Row:
        status = {
            api.RUNG_STATUS_LOCKED: _("locked"),
            api.RUNG_STATUS_OPEN: _("open"),
            api.RUNG_STATUS_CLEARED: _("cleared"),
        }.get(rung.status, "?")
        score = f"{rung.wins}–{rung.losses}" if rung.wins or rung.losses else ""
        if rung.match_won or rung.match_lost:
            score += " " + (_("won") if rung.match_won else _("lost"))
        cells = [
            " + ".join(map(terms.level, rung.bots)),
            Number(rung.wins_needed),
            score,
            status,
        ]
        return Row(cells, partial(play_ladder, context, rung.rung_id), is_next)

    async def build() -> Page:
        return Page(
            title=_("Ladder"),
            notes=[_("Win a match to open the next rung. There are no clocks and no hints.")],
            columns=[_("Opponents"), _("Wins needed"), _("Match"), _("Status")],
            rows=[
                row(rung, rung.status == api.RUNG_STATUS_OPEN)
                for rung in (await context.client.ladder()).rungs
            ],
        )

    await browse(context, build)
