"""Leisure: relaxed and unrated."""

from functools import partial

from landlord.rules import Rules
from landlord.v1 import bot_pb2, lobby_pb2
from landlord_clients.sdk import Client, Table
from landlord_clients.terminal.modes import settings
from landlord_clients.terminal.modes.queues import queue_for_table
from landlord_clients.terminal.modes.seats import sit
from landlord_clients.terminal.pages import NO_CLOCKS, Action, Page, Row, Visit, browse
from landlord_clients.terminal.sitting import Sitting
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.language import _


async def leisure(visit: Visit) -> None:
    async def build() -> Page:
        rows = [
            Row([_("Play the bots"), _("Start at once, with no clock")], partial(_bots, visit)),
            Row([_("New table"), _("Choose the house rules")], partial(_new_table, visit)),
        ]
        if visit.server:
            rows += [
                Row([_("Quick match"), _("Whoever is waiting, or bots")], partial(_quick, visit)),
                Row([_("Open tables"), _("Join or watch one")], partial(_open_tables, visit)),
                Row([_("Join"), _("With a friend's invite code")], partial(_join_by_code, visit)),
                Row([_("Watch"), _("With a friend's invite code")], partial(_watch_by_code, visit)),
            ]
        return Page(title=_("Leisure"), rows=[*rows, settings.bot_level(visit)])

    await browse(visit, build)


async def table_of_bots(client: Client, level: bot_pb2.BotLevel.ValueType) -> Table:
    return await client.create_table(NO_CLOCKS, private=True, bots=[terms.level_key(level)] * 2)


async def play(visit: Visit, table: Table, invite_code: str = "") -> None:
    code = table.view.invite_code if visit.server else ""
    sitting = Sitting(
        visit.client,
        table,
        caption=lambda: code and _("Invite code {code}", code=code),
        invite_code=invite_code,
        bot_level=terms.level_key(visit.level),
    )
    # One table holds game after game, so the next needs a new one only if this has closed.
    if await sit(visit, sitting):
        await (_quick if visit.server else _bots)(visit)


async def _bots(visit: Visit) -> None:
    await play(visit, await table_of_bots(visit.client, visit.level))


async def _quick(visit: Visit) -> None:
    request = lobby_pb2.JoinQueueRequest(queue=lobby_pb2.QUEUE_QUICK, bot_level=visit.level)
    if table := await queue_for_table(visit, request, _("Quick match")):
        await play(visit, table)


async def _join_by_code(visit: Visit) -> None:
    if code := await visit.front.ask(_("Invite code:")):
        await play(visit, await visit.client.join_table(code))


async def _watch_by_code(visit: Visit) -> None:
    if code := await visit.front.ask(_("Invite code:")):
        await play(visit, await visit.client.watch_table(code), code)


async def _open_tables(visit: Visit) -> None:
    watching = False

    async def enter(table_id: str) -> None:
        way_in = visit.client.watch_table if watching else visit.client.join_table
        await play(visit, await way_in(table_id=table_id))

    async def switch() -> None:
        nonlocal watching
        watching = not watching

    async def build() -> Page:
        rows = [
            Row(
                [
                    terms.listed(terms.name(s.occupant) for s in table.seats if s.occupant.name),
                    terms.unusual(table.rules) or _("standard"),
                ],
                partial(enter, table.table_id),
            )
            for table in await visit.client.open_tables(limit=40)
        ]
        invitation = _("Choose a table to watch.") if watching else _("Choose a table to join.")
        return Page(
            title=_("Open tables"),
            notes=[invitation if rows else _("No table has a free seat now.")],
            columns=[_("Players"), _("Rules")],
            rows=rows,
            actions=[Action("w", _("Join instead") if watching else _("Watch instead"), switch)],
            refresh=5,
        )

    await browse(visit, build)


class _NewTable:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self.rules = Rules() if visit.server else NO_CLOCKS
        self.private = True
        self.bots = 0 if visit.server else 2

    async def build(self) -> Page:
        visit = self._visit
        rows = settings.house_rules(visit, self.rules, partial(setattr, self, "rules"))
        rows.append(settings.bot_level(visit))
        if visit.server:
            counts = [(count, str(count)) for count in range(3)]
            rows += [
                settings.cycling(
                    _("House bots"), self.bots, counts, partial(setattr, self, "bots")
                ),
                settings.switch(_("Private"), self.private, partial(setattr, self, "private")),
            ]
        return Page(
            title=_("New table"),
            notes=[_("Choose a line to change it.")],
            rows=rows,
            actions=[Action("c", _("Create the table"), self._create)],
        )

    async def _create(self) -> None:
        visit = self._visit
        bots = [terms.level_key(visit.level)] * self.bots
        await play(
            visit, await visit.client.create_table(self.rules, private=self.private, bots=bots)
        )


async def _new_table(visit: Visit) -> None:
    await browse(visit, _NewTable(visit).build)
