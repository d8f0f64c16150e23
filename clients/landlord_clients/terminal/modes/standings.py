"""The page of one tournament. It shows standings and results, and opens the player's tables."""

import time
from collections.abc import Awaitable, Callable, Iterator
from functools import partial

from google.protobuf.message import Message

from landlord.v1 import tournament_pb2 as api
from landlord.v1.table_pb2 import Occupant
from landlord_clients.sdk import Tournament
from landlord_clients.terminal.modes.history import show_game
from landlord_clients.terminal.modes.latest_value import LatestValue
from landlord_clients.terminal.modes.table import play_at_table
from landlord_clients.terminal.pages import (
    Action,
    Context,
    Handler,
    Page,
    Pager,
    Row,
    browse,
    choose_once,
    confirm,
)
from landlord_clients.terminal.table_session import TableSession
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.columns import Number
from landlord_clients.terminal.words.language import _


async def open_tournament(context: Context, tournament_id: str, invite_code: str = "") -> None:
    handle = await context.client.watch_tournament(invite_code, tournament_id=tournament_id)
    async with LatestValue(handle.watch()) as updates:
        await browse(context, _TournamentPage(context, handle, updates, invite_code).build)


def title_of(tournament: api.Tournament) -> str:
    return tournament.name or _("Tournament")


def status_of(tournament: api.Tournament) -> str:
    deals = tournament.terms.rounds * tournament.terms.deals_per_round
    return {
        api.TOURNAMENT_STATUS_REGISTERING: _("Open for registration"),
        api.TOURNAMENT_STATUS_RUNNING: _(
            "{scored} of {deals} deals scored", scored=tournament.deals_scored, deals=deals
        ),
        api.TOURNAMENT_STATUS_FINISHED: _("Finished"),
        api.TOURNAMENT_STATUS_CANCELLED: _("Cancelled"),
    }.get(tournament.status, "?")


class _TournamentPage:
    def __init__(
        self,
        context: Context,
        handle: Tournament,
        updates: LatestValue[list[api.Standing]],
        invite_code: str,
    ) -> None:
        self._context = context
        self._handle = handle
        self._updates = updates
        self._id = handle.id
        self._invite_code = invite_code
        self._last_table_id = ""
        self._paused = False
        """Whether the player left their last table without asking for the next game."""

    async def build(self) -> Page:
        standings, tournament = self._updates.latest(), self._handle.state
        entry = tournament.entry
        is_active = tournament.status in (
            api.TOURNAMENT_STATUS_REGISTERING,
            api.TOURNAMENT_STATUS_RUNNING,
        )
        # With clocks, a new deal starts even if the player is not there. So its table opens even if
        # the player has paused.
        due = entry.table_id not in ("", self._last_table_id) and not entry.absent
        should_join = due and (_has_clock(tournament) or not self._paused)
        wait = max(entry.deal_time.seconds - time.time(), 0)
        return Page(
            title=title_of(tournament),
            notes=list(self._notes(tournament, is_active)),
            timer_text=_("Next deal in {seconds:.0f} s", seconds=wait) if wait else "",
            columns=[_("Rank"), _("Entrant"), _("Matchpoints"), _("Share"), _("Score")],
            rows=[_standing_row(each, entry.entrant_number) for each in standings],
            actions=list(self._actions(tournament, is_active)),
            refresh=1 if wait else None,
            wait_for_change=self._updates.wait_for_change,
            awaits_table=is_active and tournament.HasField("entry") and not self._paused,
            redirect=partial(self._play, tournament) if should_join else None,
        )

    def _notes(self, tournament: api.Tournament, is_active: bool) -> Iterator[str]:
        parts = [status_of(tournament), terms.rule_differences(tournament.terms.rules)]
        if tournament.status == api.TOURNAMENT_STATUS_REGISTERING:
            if tournament.invite_code:
                parts.append(_("Invite code {code}", code=tournament.invite_code))
            if tournament.HasField("start_time"):
                start = time.localtime(tournament.start_time.seconds)
                parts.append(_("Starts {time}", time=time.strftime("%Y-%m-%d %H:%M", start)))
        yield " · ".join(filter(None, parts))
        if self._needs_established_player(tournament):
            yield _("Without the invite code, only established players may enter.")
        for awaited in tournament.awaited:
            yield _("A table is waiting for {name}.", name=terms.name(awaited.entrant))
        if tournament.entry.removed:
            yield _("The organiser removed you.")
        elif is_active and tournament.entry.absent:
            yield _("You are absent, and a bot plays your cards.")
        elif is_active and tournament.HasField("entry") and _has_clock(tournament):
            yield _("Stay on this page, and you are seated when each deal begins.")

    def _actions(self, tournament: api.Tournament, is_active: bool) -> Iterator[Action]:
        entry, entered = tournament.entry, tournament.HasField("entry")
        registering = tournament.status == api.TOURNAMENT_STATUS_REGISTERING
        if entry.table_id:
            yield Action("g", _("Go to your table"), partial(self._play, tournament))
        if (registering and not entered) or (is_active and entry.absent and not entry.removed):
            joining = api.JoinTournamentRequest(
                tournament_id=self._id, invite_code=self._invite_code
            )
            yield Action("j", _("Join"), self._call_handler(joining, api.JoinTournamentResponse))
        organising = tournament.organiser.player_id == self._context.client.player.player_id
        if tournament.awaited:
            yield Action("a", _("Hand a seat to a bot"), self._hand_to_bot)
        if is_active and organising and self._removable_entrants(self._updates.latest()):
            yield Action("e", _("Remove an entrant"), self._remove)
        if registering and organising:
            start = api.StartTournamentRequest(tournament_id=self._id)
            yield Action("s", _("Start"), self._call_handler(start, api.StartTournamentResponse))
            cancel = api.CancelTournamentRequest(tournament_id=self._id)
            cancelling = self._call_handler(cancel, api.CancelTournamentResponse)
            yield self._confirmed_action("x", _("Call off"), cancelling)
        if tournament.deals_scored:
            yield Action("r", _("Deal by deal"), partial(self._results, entry.entrant_number))
        if is_active and entered and not entry.absent:
            leaving = api.LeaveTournamentRequest(tournament_id=self._id)
            is_solo = tournament.terms.max_players == 1 and not _has_clock(tournament)
            withdrawing = self._call_handler(leaving, api.LeaveTournamentResponse)
            if is_solo:
                yield self._confirmed_action("w", _("Give up"), withdrawing)
            else:
                yield Action("w", _("Withdraw"), withdrawing)

    def _confirmed_action(self, key: str, label: str, handler: Handler) -> Action:
        cost = _("This cannot be undone.")
        return Action(key, label, partial(confirm, self._context.front_end, label, cost, handler))

    def _needs_established_player(self, tournament: api.Tournament) -> bool:
        may_enter = tournament.open_to_all or tournament.invite_code or self._invite_code
        registering = tournament.status == api.TOURNAMENT_STATUS_REGISTERING
        return registering and not (may_enter or tournament.HasField("entry"))

    def _removable_entrants(self, standings: list[api.Standing]) -> list[Occupant]:
        me = self._context.client.player.player_id
        present = [row.entrant for row in standings if row.absence != api.ABSENCE_REMOVED]
        return [
            entrant for entrant in present if entrant.name and entrant.player_id not in ("", me)
        ]

    async def _hand_to_bot(self) -> None:
        awaited = [one.entrant for one in self._handle.state.awaited]
        note = _("A bot plays for them until they come back.")
        await self._pick(_("Hand a seat to a bot"), note, awaited, self._handle.hand_to_bot)

    async def _remove(self) -> None:
        others, note = (
            self._removable_entrants(self._updates.latest()),
            _("They cannot enter again."),
        )
        await self._pick(_("Remove an entrant"), note, others, self._handle.remove)

    async def _pick(
        self,
        title: str,
        note: str,
        players: list[Occupant],
        handler: Callable[[str], Awaitable[None]],
    ) -> None:
        rows = [Row([terms.name(one)], partial(handler, one.player_id)) for one in players]
        await choose_once(self._context.front_end, Page(title=title, notes=[note], rows=rows))

    def _call_handler(self, request: Message, response_type: type[Message]) -> Handler:
        return partial(self._context.client.call, request, response_type)

    async def _play(self, tournament: api.Tournament) -> None:
        client, self._last_table_id = self._context.client, tournament.entry.table_id
        table = await client.join_table(table_id=self._last_table_id)
        wait_for_next_game = self._next_table if _has_clock(tournament) else None
        caption = partial(_, "Deal {number}", number=tournament.entry.deal_number)
        session = TableSession(
            client, table, caption=caption, wait_for_next_game=wait_for_next_game
        )
        self._paused = not await play_at_table(self._context, session)

    async def _next_table(self) -> None:
        while self._handle.state.entry.table_id in ("", self._last_table_id):
            await self._updates.wait_for_change()
            self._updates.latest()

    async def _results(self, me: int) -> None:
        context, pager = self._context, Pager()
        layout = terms.layout_of(self._handle.state.terms.rules)

        def row(table: api.TableResult) -> Row:
            cells = [
                f"{'–' if table.averaged else terms.score(seat.score)} ({seat.matchpoints:g}) "
                + (_("You") if seat.entrant_number == me else terms.name(seat.entrant))
                for seat in table.seats
            ]
            mine = any(seat.entrant_number == me for seat in table.seats)
            return Row(cells, partial(show_game, context, table.game_id, table.invite_code), mine)

        async def build() -> Page:
            request = api.ListDealResultsRequest(
                tournament_id=self._id,
                invite_code=self._invite_code,
                page_size=1,
                page_token=pager.token,
            )
            listed = await context.client.call(request, api.ListDealResultsResponse)
            deal = listed.deals[0] if listed.deals else api.DealResult()
            notes = [_("Score (matchpoints) at each table. A column held the same cards.")]
            if any(table.averaged for table in deal.tables):
                notes.append(_("A table with – was void, and its players get the average."))
            return Page(
                title=_("Deal {number}", number=deal.deal_number),
                notes=notes,
                columns=[_("Seat {number}", number=seat + 1) for seat in layout.seats],
                rows=[row(table) for table in deal.tables],
                actions=pager.actions(listed.next_page_token),
            )

        await browse(context, build)


def _has_clock(tournament: api.Tournament) -> bool:
    return not tournament.terms.rules.bid_time.unlimited


def _standing_row(standing: api.Standing, me: int) -> Row:
    entrant = standing.entrant
    name = terms.name(entrant)
    if standing.absence:
        why = {api.ABSENCE_WITHDREW: _("withdrew"), api.ABSENCE_REMOVED: _("removed")}
        name += f" ({why.get(standing.absence, _('absent'))})"
    cells = [
        Number(standing.rank),
        f"{name} {standing.entrant_number}" if entrant.house_level else name,
        Number(f"{standing.matchpoints:.1f}"),
        terms.percent(standing.percentage / 100),
        terms.score(standing.score),
    ]
    return Row(cells, marked=standing.entrant_number == me)
