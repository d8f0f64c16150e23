"""The pages that list and create tournaments."""

from functools import partial

from landlord.rules import LAYOUTS, Rules
from landlord.v1 import tournament_pb2 as api
from landlord.v1.convert import rules_to_proto
from landlord_clients.terminal.commands import extract_code
from landlord_clients.terminal.modes import settings
from landlord_clients.terminal.modes.standings import open_tournament
from landlord_clients.terminal.pages import (
    NO_CLOCKS,
    PAGE_SIZE,
    Action,
    Context,
    Page,
    Pager,
    Row,
    browse,
    offered,
)
from landlord_clients.terminal.words import coins, terms
from landlord_clients.terminal.words import tournaments as words
from landlord_clients.terminal.words.language import _

_MIN_TABLES = 3
"""With three tables, each score is compared with two others."""


async def tournaments(context: Context) -> None:
    mine, pager = not context.server, Pager()

    async def switch() -> None:
        nonlocal mine, pager
        mine, pager = not mine, Pager()

    async def open_by_code() -> None:
        if code := extract_code(await context.front_end.ask(_("Invite code:"))):
            found = await context.client.watch_tournament(code)
            await open_tournament(context, found.id, code)

    async def build() -> Page:
        request = api.ListTournamentsRequest(
            mine=mine, page_size=PAGE_SIZE, page_token=pager.token, players=LAYOUTS
        )
        listed = await context.client.call(request, api.ListTournamentsResponse)
        create = partial(browse, context, _NewTournament(context, solo=False).build)
        online, has_fee = context.server, any(each.terms.entry_fee for each in listed.tournaments)
        actions = pager.actions(listed.next_page_token) + offered(
            (online and context.allowed.tournaments, Action("c", _("Create"), create)),
            (online, Action("i", _("Invite code"), open_by_code)),
            (online, Action("m", _("Public") if mine else _("Mine"), switch)),
            (not online, Action("c", _("A set of deals"), partial(set_of_deals, context))),
        )
        return Page(
            title=_("Your tournaments") if mine else _("Tournaments"),
            notes=[] if listed.tournaments else [_("There are none yet.")],
            columns=[_("Name"), _("Entrants"), _("Status"), _("Format"), _("Entry fee") * has_fee],
            rows=[
                Row(_cells(each), partial(open_tournament, context, each.tournament_id))
                for each in listed.tournaments
            ],
            actions=actions,
        )

    await browse(context, build)


def _cells(tournament: api.Tournament) -> list[str]:
    players, fee = terms.layout_of(tournament.terms.rules).players, tournament.terms.entry_fee
    return [
        words.title(tournament),
        coins.amount(tournament.entrant_count),
        words.status(tournament),
        terms.for_players(words.format_name(words.is_knockout(tournament)), players),
        coins.amount(fee) if fee else "",
    ]


async def set_of_deals(context: Context) -> None:
    await browse(context, _NewTournament(context, solo=True).build)


class _NewTournament:
    """The form for a new tournament. In a `solo` one, house bots take all the other seats."""

    def __init__(self, context: Context, *, solo: bool) -> None:
        self._context = context
        self._solo = solo
        self.name = ""
        self.rules = NO_CLOCKS if solo else Rules()
        self.deals = 4 if solo else 2
        self.rounds = 1 if solo else 3
        self.knockout = False
        self.advance_percent = 50
        self.private = solo
        self.open_to_all = False

    async def build(self) -> Page:
        context = self._context
        deals = _("Deals") if self._solo else _("Deals in a round")
        rows = [
            settings.number_row(
                context, deals, str(self.deals), (1, 10), partial(setattr, self, "deals")
            ),
            settings.bot_level_row(context),
        ]
        if not self._solo:
            formats = [(each, words.format_name(each)) for each in (False, True)]
            save_format = partial(setattr, self, "knockout")
            rows.insert(0, settings.cycle_row(_("Format"), self.knockout, formats, save_format))
            rows += [
                self._length_row(),
                Row([_("Name"), self.name or context.client.player.name], self._rename),
                settings.switch_row(_("Private"), self.private, partial(setattr, self, "private")),
            ]
        if not self.private:
            save_open = partial(setattr, self, "open_to_all")
            rows.append(settings.switch_row(_("Open to new guests"), self.open_to_all, save_open))
        save_rules = partial(setattr, self, "rules")
        rows.append(settings.game_row(self.rules, save_rules))
        rows += settings.variant_rows(self.rules, save_rules)
        return Page(
            title=_("A set of deals") if self._solo else _("New tournament"),
            notes=self._notes(),
            rows=rows,
            actions=[Action("c", _("Begin") if self._solo else _("Create"), self._create)],
        )

    def _length_row(self) -> Row:
        """Returns the row that sets the number of rounds, which in a knockout the cut decides."""
        if self.knockout:
            label, shown = _("Percentage who go through"), str(self.advance_percent)
            save = partial(setattr, self, "advance_percent")
            return settings.number_row(self._context, label, shown, (10, 75), save)
        save = partial(setattr, self, "rounds")
        return settings.number_row(self._context, _("Rounds"), str(self.rounds), (1, 100), save)

    def _notes(self) -> list[str]:
        if self.knockout:
            return [
                _("Scores add up from round to round."),
                _("After each round the lowest go out, until one table is left."),
            ]
        return [
            _("Every table plays the same deals."),
            _("You earn a matchpoint for each lower score with your cards."),
        ]

    async def _rename(self) -> None:
        self.name = await self._context.front_end.ask(_("Name:")) or self.name

    async def _create(self) -> None:
        chosen = api.TournamentTerms(
            rules=rules_to_proto(self.rules),
            deals_per_round=self.deals,
            min_entrants=_MIN_TABLES * self.rules.players,
            max_players=1 if self._solo else None,
            house_level=self._context.level,
        )
        if self.knockout:
            chosen.format = api.TOURNAMENT_FORMAT_KNOCKOUT
            chosen.advance_percent = self.advance_percent
        else:
            chosen.rounds = self.rounds
        name = _("A set of deals") if self._solo else self.name
        client = self._context.client
        made = await client.create_tournament(
            name, chosen, private=self.private, join=True, open_to_all=self.open_to_all
        )
        await open_tournament(self._context, made.id)
