"""The Competition mode's menu, its rated games and the leaderboard."""

import asyncio
from functools import partial

from landlord.v1 import game_pb2, lobby_pb2, table_pb2
from landlord_clients.sdk import Client, Table
from landlord_clients.terminal.modes.queues import queue_for_table
from landlord_clients.terminal.modes.table import play_at_table
from landlord_clients.terminal.modes.tournaments import set_of_deals, tournaments
from landlord_clients.terminal.pages import (
    PAGE_SIZE,
    Action,
    Context,
    Page,
    Pager,
    Row,
    browse,
    offered,
)
from landlord_clients.terminal.table_session import LazyText, TableSession
from landlord_clients.terminal.words import ratings, terms
from landlord_clients.terminal.words.columns import Number
from landlord_clients.terminal.words.language import _

_POLL_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.5)
"""The seconds to wait before each attempt to read the new rating."""


async def competition_menu(context: Context) -> None:
    async def build() -> Page:
        people = [_("Rated game"), _("Wait for players of your strength")]
        bots = [_("Rated game against bots"), _("House bots of your strength")]
        alone = [_("A set of deals"), _("Beat the bots' results with your cards")]
        events = [_("Tournaments"), _("Duplicate deals, and knockouts")]
        leaders = [_("Leaderboard"), _("The highest ratings")]
        rated = context.allowed.rated_games
        rows = offered(
            (rated and context.server, Row(people, partial(play, context, None, False))),
            (rated, Row(bots, partial(play, context, None, True))),
            (context.allowed.tournaments, Row(alone, partial(set_of_deals, context))),
            (True, Row(events, partial(tournaments, context))),
            (rated, Row(leaders, partial(_leaderboard, context))),
        )
        return Page(title=_("Competition"), rows=rows)

    await browse(context, build)


async def play(context: Context, table: Table | None, with_bots: bool) -> None:
    request = lobby_pb2.JoinQueueRequest(queue=lobby_pb2.QUEUE_RATED, allow_house_bots=with_bots)
    describe_result = partial(_rating_change, context.client)
    while table := table or await queue_for_table(context, request, _("Rated game")):
        if not await play_at_table(
            context, TableSession(context.client, table, describe_result=describe_result)
        ):
            return
        table = None


async def _rating_change(client: Client, view: table_pb2.TableView) -> LazyText:
    """Returns a note of the player's new rating.

    The server updates ratings shortly after the game ends, so this function polls for the change.
    """
    for pause in _POLL_PAUSES if view.ending == game_pb2.ENDING_PLAYED_OUT else ():
        await asyncio.sleep(pause)
        for game in await client.history(limit=5):
            if game.game_id == view.game_id and game.HasField("rating_change"):
                return partial(ratings.describe, game.rating_change)
    return str


async def _leaderboard(context: Context) -> None:
    boards, pager = list(lobby_pb2.Leaderboard.values()), Pager()

    async def next_board() -> None:
        nonlocal pager
        boards.append(boards.pop(0))
        pager = Pager()

    async def build() -> Page:
        request = lobby_pb2.ListLeadersRequest(
            leaderboard=boards[0], page_size=PAGE_SIZE, page_token=pager.token
        )
        board = await context.client.call(request, lobby_pb2.ListLeadersResponse)
        note = _("Finish a rated game to be listed here.")
        if board.HasField("me"):
            note = _(
                "You are number {rank} of {count}.", rank=board.me.rank, count=board.total_size
            )
        notes = [] if boards[0] == lobby_pb2.LEADERBOARD_BOTS else [note]
        if any(leader.player.rating.provisional for leader in board.leaders):
            notes.append(_("A rating with a ? is provisional, and ranks below the rest."))
        if board.me.player.rating.provisional:
            proven = board.me.player.rating.proven_games
            notes.append(
                _("Games against house bots or established players: {count} of 20.", count=proven)
            )
        labels = {
            lobby_pb2.LEADERBOARD_UNSPECIFIED: _("Everyone"),
            lobby_pb2.LEADERBOARD_PEOPLE: _("People"),
            lobby_pb2.LEADERBOARD_BOTS: _("Bots"),
        }
        return Page(
            title=f"{_('Leaderboard')} · {labels[boards[0]]}",
            notes=notes,
            columns=[_("Rank"), _("Player"), _("Rating"), _("Games")],
            rows=[_leader_row(leader, leader.rank == board.me.rank) for leader in board.leaders],
            actions=[
                *pager.actions(board.next_page_token),
                Action("f", labels[boards[1]], next_board),
            ],
        )

    await browse(context, build)


def _leader_row(leader: lobby_pb2.Leader, is_me: bool) -> Row:
    player, rating = leader.player, leader.player.rating
    cells = [
        Number(leader.rank),
        terms.name(table_pb2.Occupant(name=player.name, bot=player.bot)),
        Number(f"{rating.value:.0f}{'?' if rating.provisional else ' '}"),
        Number(rating.games),
    ]
    return Row(cells, marked=is_me)
