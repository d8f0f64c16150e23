"""The Leisure mode: unrated games against bots, friends or strangers."""

from dataclasses import replace
from functools import partial
from typing import Any

from landlord.rules import LAYOUTS, STANDARD, VARIANTS, Rules
from landlord.v1 import bot_pb2, lobby_pb2
from landlord.v1.convert import rules_from_proto
from landlord_clients.sdk import Client, Table
from landlord_clients.terminal.commands import extract_code
from landlord_clients.terminal.modes import settings
from landlord_clients.terminal.modes.queues import queue_for_table
from landlord_clients.terminal.modes.table import join_or_wait, play_at_table
from landlord_clients.terminal.pages import NO_CLOCKS, Action, Context, Page, Row, browse, offered
from landlord_clients.terminal.table_session import TableSession
from landlord_clients.terminal.words import narration, rules_summary, terms
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.refusals import Refused

_SERIES_LENGTHS = (0, 3, 6, 9, 12)
_VARIANT_KEYS = dict(zip(VARIANTS, "wnsd", strict=True))
_QUEUES_BY_PLAYERS = {2: lobby_pb2.QUEUE_TWO_PLAYERS, 4: lobby_pb2.QUEUE_FOUR_PLAYERS}


async def leisure_menu(context: Context) -> None:
    await browse(context, _LeisurePage(context).build)


class _LeisurePage:
    """The Leisure menu, with the game and the variant that the player has chosen."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.rules = NO_CLOCKS
        self.show_hand = False

    async def build(self) -> Page:
        context, rules, allowed = self._context, self.rules, self._context.allowed
        online, has_tables = context.server, allowed.friend_rooms or allowed.public_tables
        bots = [_("Play the bots"), _("Start at once, with no clock")]
        quick = [_("Quick match"), _("Whoever is waiting, or bots")]
        listed = [_("Open tables"), _("Join or watch one")]
        join = [_("Join"), _("With a friend's invite code or room number")]
        watch = [_("Watch"), _("With a friend's watch code")]
        rows = offered(
            (allowed.friend_rooms, Row(bots, self._bots)),
            (has_tables, Row([_("New table"), _("Choose the house rules")], self._new_table)),
            (online and _has_quick_match(context, rules), Row(quick, self._quick)),
            (online and allowed.public_tables, Row(listed, partial(_open_tables, context))),
            (online and has_tables, Row(join, partial(_join_by_code, context))),
            (online, Row(watch, partial(_watch_by_code, context))),
        )
        if not (has_tables or allowed.quick_matches):
            return Page(title=_("Leisure"), rows=rows)
        rows.append(settings.bot_level_row(context))
        rows.append(settings.game_row(rules, partial(setattr, self, "rules")))
        if rules.show_hands:
            save = partial(setattr, self, "show_hand")
            rows.append(settings.switch_row(_("Show my hand, ×5"), self.show_hand, save))
        variants = [(key, terms.variant(name), name) for name, key in _VARIANT_KEYS.items()]
        chosen = next(iter(rules.variants), "")
        is_classic = rules.players == STANDARD.players
        game = [] if is_classic else [terms.game(rules.players)]
        no_variant = "c", _("Classic") if is_classic else _("No variant"), ""
        return Page(
            title=" · ".join([_("Leisure"), *game, *map(terms.variant, rules.variants)]),
            notes=[
                *rules_summary.describe_game(rules.players),
                *map(rules_summary.describe_variant, rules.variants),
            ],
            rows=rows,
            actions=[
                Action(key, label, partial(self._choose, name))
                for key, label, name in [no_variant, *variants]
                if name not in (chosen, *rules.layout.refused_options)
            ],
        )

    async def _choose(self, variant: str) -> None:
        options: dict[str, Any] = {name: name == variant for name in VARIANTS}
        self.rules, self.show_hand = replace(self.rules, **options), False

    async def _bots(self) -> None:
        context = self._context
        table = await create_bot_table(context.client, context.level, self.rules, self.show_hand)
        await play(context, table)

    async def _quick(self) -> None:
        await _quick(self._context, self.rules, self.show_hand)

    async def _new_table(self) -> None:
        await browse(self._context, _NewTable(self._context, self.rules, self.show_hand).build)


async def create_bot_table(
    client: Client,
    level: bot_pb2.BotLevel.ValueType,
    rules: Rules = NO_CLOCKS,
    show_hand: bool = False,
) -> Table:
    bots = [terms.level_key(level)] * (rules.players - 1)
    return await client.create_table(rules, private=True, bots=bots, show_hand=show_hand)


async def play(context: Context, table: Table, invite_code: str = "") -> None:
    rules = rules_from_proto(table.view.table.rules)
    session = TableSession(
        context.client,
        table,
        caption=lambda: narration.invitation(table.view) if context.server else "",
        invite_code=invite_code,
        bot_level=terms.level_key(context.level),
        has_next_game=_has_quick_match(context, rules),
    )
    # A player usually plays again at the same table, inside `play_at_table`. That function returns
    # a destination only if the table has closed and the player wants another game.
    if not await play_at_table(context, session):
        return
    if context.server:
        await _quick(context, rules)
    else:
        await play(context, await create_bot_table(context.client, context.level, rules))


def _has_quick_match(context: Context, rules: Rules) -> bool:
    """Returns whether the server allows what `_quick` does for these rules."""
    needs_open_table = rules.players in _QUEUES_BY_PLAYERS and rules.variants
    return context.allowed.public_tables if needs_open_table else context.allowed.quick_matches


async def _quick(context: Context, rules: Rules, show_hand: bool = False) -> None:
    table: Table | None
    queue = _QUEUES_BY_PLAYERS.get(rules.players)
    if queue and rules.variants:
        # No queue has both, so the player waits at an open table with these rules.
        table = await context.client.find_table(_with_standard_options(rules), show_hand=show_hand)
    else:
        by_variant = lobby_pb2.Queue.Value("QUEUE_" + next(iter(rules.variants), "quick").upper())
        request = lobby_pb2.JoinQueueRequest(
            queue=queue or by_variant, bot_level=context.level, show_hand=show_hand
        )
        table = await queue_for_table(context, request, _("Quick match"))
    if table:
        await play(context, table)


def _with_standard_options(rules: Rules) -> Rules:
    """Returns the rules' game and variants, with the standard clocks and house rules."""
    variants: dict[str, Any] = dict.fromkeys(rules.variants, True)
    return Rules(players=rules.players, **variants)


async def _join_by_code(context: Context) -> None:
    if code := extract_code(await context.front_end.ask(_("Invite code or room number:"))):
        await play(context, await join_or_wait(context.client, code))


async def _watch_by_code(context: Context) -> None:
    if code := extract_code(await context.front_end.ask(_("Watch code:"))):
        await play(context, await context.client.watch_table(code), code)


async def _open_tables(context: Context) -> None:
    watching = False

    async def enter(table_id: str) -> None:
        open_table = context.client.watch_table if watching else context.client.join_table
        await play(context, await open_table(table_id=table_id))

    async def switch() -> None:
        nonlocal watching
        watching = not watching

    async def build() -> Page:
        rows = [
            Row(
                [
                    terms.join_list(terms.name(s.occupant) for s in table.seats if s.occupant.name),
                    terms.rule_differences(table.rules) or _("standard"),
                ],
                partial(enter, table.table_id),
            )
            for table in await context.client.open_tables(limit=40, variants=True, players=LAYOUTS)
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

    await browse(context, build)


class _NewTable:
    """The form for a new table's rules and seats."""

    def __init__(self, context: Context, rules: Rules, show_hand: bool) -> None:
        self._context = context
        self._show_hand = show_hand
        self.rules = _with_standard_options(rules) if context.server else rules
        self.private = context.allowed.friend_rooms
        self.games = 0
        self.bots = 0 if context.server else rules.players - 1

    def _save_rules(self, rules: Rules) -> None:
        self.rules, other_seats = rules, rules.players - 1
        self.bots = min(self.bots, other_seats) if self._context.server else other_seats

    async def build(self) -> Page:
        context = self._context
        rows = settings.house_rule_rows(context, self.rules, self._save_rules)
        rows.append(settings.bot_level_row(context))
        if context.server:
            counts = [(count, str(count)) for count in range(self.rules.players)]
            save_bots = partial(setattr, self, "bots")
            rows.append(settings.cycle_row(_("House bots"), self.bots, counts, save_bots))
            if context.allowed.friend_rooms and context.allowed.public_tables:
                save_private = partial(setattr, self, "private")
                rows.append(settings.switch_row(_("Private"), self.private, save_private))
        if self.private:
            lengths = [(games, str(games) if games else _("no limit")) for games in _SERIES_LENGTHS]
            save = partial(setattr, self, "games")
            rows.append(settings.cycle_row(_("Games in the series"), self.games, lengths, save))
        actions = [Action("c", _("Create the table"), self._create)]
        if self.private and context.server:
            numbered = partial(self._create, room_number=True)
            actions.append(Action("n", _("Create it with a room number"), numbered))
        return Page(
            title=_("New table"),
            notes=[_("Choose a line to change it.")],
            rows=rows,
            actions=actions,
        )

    async def _create(self, room_number: bool = False) -> None:
        context, rules = self._context, self.rules
        if not (self.private or rules.play_time):
            raise Refused(_("A public table needs a clock."))
        table = await context.client.create_table(
            rules,
            private=self.private,
            games=self.games if self.private else 0,
            bots=[terms.level_key(context.level)] * self.bots,
            show_hand=self._show_hand and rules.show_hands,
            room_number=room_number,
        )
        await play(context, table)
