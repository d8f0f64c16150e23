"""The main menu, which lists the modes and any games or tournaments to resume."""

from functools import partial

from landlord.v1 import table_pb2
from landlord_clients.sdk import Table
from landlord_clients.terminal.modes import leisure, master, rated, rooms
from landlord_clients.terminal.modes.history import profile
from landlord_clients.terminal.modes.puzzles import play_puzzle
from landlord_clients.terminal.modes.standings import open_tournament
from landlord_clients.terminal.modes.table import is_in_play
from landlord_clients.terminal.pages import Context, Page, Row, browse
from landlord_clients.terminal.words import coins, terms, tournaments
from landlord_clients.terminal.words.columns import printable
from landlord_clients.terminal.words.language import _


async def menu(context: Context) -> None:
    """Shows the main menu until the player quits, which raises `Quit`."""
    while True:
        await browse(context, partial(_page, context))


async def _page(context: Context) -> Page:
    rows = [
        Row(
            [_("Leisure"), _("Relaxed and unrated, with hints")],
            partial(leisure.leisure_menu, context),
        ),
        Row(
            [_("Competition"), _("Rated games and tournaments")],
            partial(rated.competition_menu, context),
        ),
        Row(
            [_("Master"), _("The ladder, puzzles and the coach")],
            partial(master.master_menu, context),
        ),
        Row([_("Profile"), _("Your name, results and history")], partial(profile, context)),
    ]
    me, listed = context.client.player, await rooms.list_rooms(context.client)
    if listed.rooms or listed.wallet.balance:
        cells = [_("Coin rooms"), coins.balance(listed.wallet)]
        rows.append(Row(cells, partial(rooms.rooms_menu, context)))
    tables = list(filter(is_in_play, await context.client.my_tables()))
    for table in tables:
        others = [seat.occupant for seat in table.seats if seat.occupant.player_id != me.player_id]
        remark = f"{terms.table_kind(table)} · {terms.join_list(terms.names(others))}"
        rows.append(Row([_("Resume"), remark], partial(_resume, context, table.table_id), True))
    for each in await context.client.tournaments(mine=True, unfinished=True):
        if all(table.contest_id != each.tournament_id for table in tables):
            cells = [_("Tournament"), f"{tournaments.title(each)} · {tournaments.status(each)}"]
            opening = partial(open_tournament, context, each.tournament_id)
            rows.append(Row(cells, opening, bool(each.entry.table_id)))
    where = context.server or _("offline")
    return Page(
        title=_("Landlord War"), notes=[f"{printable(me.name)} · {where}"], rows=rows, is_home=True
    )


async def _resume(context: Context, table_id: str) -> None:
    await enter(context, await context.client.join_table(table_id=table_id))


async def enter(context: Context, table: Table, invite_code: str = "") -> None:
    """Plays or watches at a table, through the mode that the table belongs to."""
    info = table.view.table
    match info.mode if table.view.HasField("seat") else None:
        case table_pb2.MODE_LEISURE if info.currency:
            await rooms.resume(context, table)
        case table_pb2.MODE_RATED:
            await rated.play(context, table, any(seat.occupant.house_level for seat in info.seats))
        case table_pb2.MODE_LADDER:
            await master.play_ladder(context, table=table)
        case table_pb2.MODE_PUZZLE:
            await play_puzzle(context, table=table)
        case table_pb2.MODE_TOURNAMENT:
            await table.close()
            await open_tournament(context, info.contest_id)
        case _:
            await leisure.play(context, table, invite_code)
