"""The coin rooms: their list, playing in one, and the ledger of the player's balance."""

from functools import partial

from landlord.v1 import coins_pb2, game_pb2, lobby_pb2, player_pb2
from landlord.v1.table_pb2 import TableView
from landlord_clients.sdk import Client, Table
from landlord_clients.terminal.modes.history import show_game
from landlord_clients.terminal.modes.queues import queue_for_table
from landlord_clients.terminal.modes.table import play_at_table
from landlord_clients.terminal.pages import PAGE_SIZE, Action, Context, Page, Pager, Row, browse
from landlord_clients.terminal.table_session import LazyText, TableSession
from landlord_clients.terminal.words import coins, terms
from landlord_clients.terminal.words.language import _


async def list_rooms(client: Client) -> lobby_pb2.ListRoomsResponse:
    return await client.call(lobby_pb2.ListRoomsRequest(), lobby_pb2.ListRoomsResponse)


async def rooms_menu(context: Context) -> None:
    def row(status: lobby_pb2.RoomStatus) -> Row:
        room = status.room
        if status.coins_needed:
            remark = _("needs {coins:,} more", coins=status.coins_needed)
        elif status.too_many_coins:
            remark = _("too many coins")
        else:
            remark = terms.rule_differences(room.rules, with_stake=False)
        cells = [
            coins.room_name(room),
            coins.amount(room.rules.base_stake),
            coins.amount(room.fee),
            coins.limits(room),
            coins.amount(status.waiting + status.playing),
            remark,
        ]
        return Row(cells, partial(_play, context, room))

    async def build() -> Page:
        listed = await list_rooms(context.client)
        notes = _wallet_notes(listed.wallet, await context.client.ledger(limit=2))
        return Page(
            title=_("Coin rooms"),
            notes=notes if listed.rooms else [*notes, _("No room is open now.")],
            columns=[_("Room"), _("Stake"), _("Fee"), _("To enter"), _("Online"), ""],
            rows=[*map(row, listed.rooms)],
            actions=[Action("h", _("Ledger"), partial(_ledger, context))],
            refresh=5,
        )

    await browse(context, build)


def _wallet_notes(wallet: coins_pb2.Wallet, newest: list[coins_pb2.LedgerEntry]) -> list[str]:
    """Returns lines with the balance, its latest change, and when a broke guest gets more."""
    parts = [coins.balance(wallet)]
    if wallet.held:
        parts.append(_("{coins:,} in play", coins=wallet.held))
    if newest:
        game_id = newest[0].game_id
        same_game = [each for each in newest[1:] if game_id and each.game_id == game_id]
        parts.append(_("latest: {changes}", changes=coins.changes([*same_game, newest[0]])))
    notes = [" · ".join(parts)]
    if wallet.HasField("top_up_time"):
        notes.append(_("Your next top-up is at {time}.", time=terms.moment(wallet.top_up_time)))
    return notes


async def resume(context: Context, table: Table) -> None:
    """Returns to a game in a coin room, which the operator may have deleted since."""
    room_id = table.view.table.room_id
    rooms = (each.room for each in await context.client.rooms() if each.room.room_id == room_id)
    await _play(context, next(rooms, lobby_pb2.Room(room_id=room_id, name=room_id)), table)


async def _play(context: Context, room: lobby_pb2.Room, table: Table | None = None) -> None:
    client, request = context.client, lobby_pb2.JoinQueueRequest(room_id=room.room_id)
    while table := table or await queue_for_table(context, request, coins.room_name(room)):
        session = TableSession(
            client,
            table,
            caption=partial(_caption, room, table.view.table.fee),
            describe_result=partial(_describe_result, client),
        )
        if not await play_at_table(context, session):
            return
        table = None


def _caption(room: lobby_pb2.Room, fee: int) -> str:
    return " · ".join([coins.room_name(room), *[_("fee {coins:,}", coins=fee)] * bool(fee)])


async def _describe_result(client: Client, view: TableView) -> LazyText:
    """Returns a note of what the game did to the balance, with any top-up that it led to."""
    wallet, fee = await client.wallet(), view.table.fee
    if view.ending != game_pb2.ENDING_PLAYED_OUT:
        return lambda: " · ".join(
            [*[_("The fee of {coins:,} is returned", coins=fee)] * bool(fee), coins.balance(wallet)]
        )
    changes = [
        coins_pb2.LedgerEntry(cause=coins_pb2.LEDGER_CAUSE_GAME, amount=view.coin_change + fee),
        *[coins_pb2.LedgerEntry(cause=coins_pb2.LEDGER_CAUSE_FEE, amount=-fee)] * bool(fee),
        *(one for one in await client.ledger(1) if one.cause == coins_pb2.LEDGER_CAUSE_TOP_UP),
    ]
    return lambda: f"{terms.capitalise(coins.changes(changes))} · {coins.balance(wallet)}"


async def _ledger(context: Context) -> None:
    client, pager = context.client, Pager()
    rooms = {each.room.room_id: each.room for each in await client.rooms()}

    def row(entry: coins_pb2.LedgerEntry) -> Row:
        cells = [
            terms.moment(entry.time),
            coins.cause(entry.cause),
            terms.score(entry.amount),
            coins.amount(entry.balance),
            coins.room_name(rooms[entry.room_id]) if entry.room_id in rooms else entry.note,
        ]
        return Row(cells, partial(show_game, context, entry.game_id) if entry.game_id else None)

    async def build() -> Page:
        request = player_pb2.ListLedgerRequest(page_size=PAGE_SIZE, page_token=pager.token)
        listed = await client.call(request, player_pb2.ListLedgerResponse)
        return Page(
            title=_("Ledger"),
            notes=[] if listed.entries else [_("Your balance has not changed yet.")],
            columns=[_("When"), _("Cause"), _("Change"), _("Balance"), ""],
            rows=[*map(row, listed.entries)],
            actions=pager.actions(listed.next_page_token),
        )

    await browse(context, build)
