"""The page of one tournament. It shows the standings, and opens the player's tables."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from google.protobuf.message import Message

from landlord.v1 import tournament_pb2 as api
from landlord.v1.table_pb2 import TableView
from landlord_clients.sdk import LandlordError, Tournament
from landlord_clients.terminal.modes import tournament_lists as lists
from landlord_clients.terminal.modes.latest_value import LatestValue
from landlord_clients.terminal.modes.table import play_at_table
from landlord_clients.terminal.pages import (
    Action,
    Context,
    Handler,
    Page,
    Row,
    browse,
    choose_once,
    confirm,
)
from landlord_clients.terminal.table_session import LazyText, TableSession
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words import tournaments as words
from landlord_clients.terminal.words.language import _

_SCORING_TIMEOUT = 3
LAST_RESULT_SECONDS = 6.0
"""How long a player's last result in a knockout is shown, before the standings."""


async def open_tournament(context: Context, tournament_id: str, invite_code: str = "") -> None:
    handle = await context.client.watch_tournament(invite_code, tournament_id=tournament_id)
    context.open_tournaments.add(handle.id)
    try:
        async with LatestValue(handle.watch()) as updates:
            await browse(context, _TournamentPage(context, handle, updates, invite_code).build)
    finally:
        context.open_tournaments.discard(handle.id)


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
        is_active = _is_active(tournament)
        wait = max(entry.deal_time.seconds - time.time(), 0)
        return Page(
            title=words.title(tournament),
            notes=[*self._notes(tournament), *lists.standing_notes(standings)],
            timer_text=_("Next deal in {seconds:.0f} s", seconds=wait) if wait else "",
            columns=lists.standing_columns(tournament),
            rows=[lists.standing_row(tournament, each) for each in standings],
            actions=list(self._actions(tournament, is_active)),
            refresh=1 if wait else None,
            wait_for_change=self._updates.wait_for_change,
            awaits_table=_is_in(tournament) and not self._paused,
            redirect=self._play if self._is_table_due() else None,
        )

    def _is_table_due(self) -> bool:
        """Returns whether to seat the player now.

        With clocks, a new deal starts even if the player is not there. So its table opens even if
        the player has paused.
        """
        tournament, entry = self._handle.state, self._handle.state.entry
        due = entry.table_id not in ("", self._last_table_id) and not entry.absent
        return due and (_has_clock(tournament) or not self._paused)

    async def _wait_until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            await self._updates.wait_for_change()
            self._updates.latest()

    async def _browse(self, build: Callable[[], Awaitable[Page]]) -> None:
        """Shows one of the tournament's lists. A deal that begins meanwhile seats the player."""

        async def build_or_seat() -> Page:
            self._updates.latest()
            if self._is_table_due():
                return Page(title="", redirect=self._play)
            return replace(await build(), wait_for_change=self._wait_for_table)

        await browse(self._context, build_or_seat)

    async def _wait_for_table(self) -> None:
        with suppress(LandlordError):  # The next build of the page raises it again.
            await self._wait_until(self._is_table_due)

    def _notes(self, tournament: api.Tournament) -> Iterator[str]:
        parts = [words.status(tournament), terms.rule_differences(tournament.terms.rules)]
        if words.is_knockout(tournament):
            parts[:1] = [words.format_name(True), words.knockout_progress(tournament)]
        if tournament.terms.max_players != 1:
            parts.append(words.host(tournament))
        if tournament.status == api.TOURNAMENT_STATUS_REGISTERING:
            if tournament.invite_code:
                parts.append(_("Invite code {code}", code=tournament.invite_code))
            if tournament.HasField("start_time"):
                start = time.localtime(tournament.start_time.seconds)
                parts.append(_("Starts {time}", time=time.strftime("%Y-%m-%d %H:%M", start)))
        yield " · ".join(filter(None, parts))
        if coins := " · ".join(words.fee_and_prizes(tournament)):
            yield coins
        yield from words.own_result(tournament)
        entry, playing = tournament.entry, tournament.knockout.tables_playing
        is_in = _is_in(tournament)
        if is_in and playing and not (entry.table_id or entry.HasField("deal_time")):
            yield _("Tables still playing this round: {count:,}", count=playing)
        if self._context.client.player.guest:
            yield from self._limits_on_guests(tournament)
        for awaited in tournament.awaited:
            yield _("A table is waiting for {name}.", name=terms.name(awaited.entrant))
        if is_in and entry.absent:
            yield _("You are absent, and a bot plays your cards.")
        elif is_in and _has_clock(tournament):
            yield _("Stay on this page, and you are seated when each deal begins.")

    def _actions(self, tournament: api.Tournament, is_active: bool) -> Iterator[Action]:
        entry, entered = tournament.entry, tournament.HasField("entry")
        registering = tournament.status == api.TOURNAMENT_STATUS_REGISTERING
        if entry.table_id:
            yield Action("g", _("Go to your table"), self._play)
        may_register = registering and not (entered or tournament.removed)
        if may_register or (_is_in(tournament) and entry.absent):
            joining = api.JoinTournamentRequest(
                tournament_id=self._id, invite_code=self._invite_code
            )
            join = self._call_handler(joining, api.JoinTournamentResponse)
            if (fee := tournament.terms.entry_fee) and not entered:
                cost = _(
                    "It costs {coins:,} coins, unless you withdraw before it starts.", coins=fee
                )
                join = partial(confirm, self._context.front_end, _("Join"), cost, join)
            yield Action("j", _("Join"), join)
        if tournament.entrant_count > len(self._updates.latest()):
            everyone = lists.StandingsList(self._context, self._id, self._invite_code)
            yield Action("f", _("All places"), partial(self._browse, everyone.build))
        organising = tournament.organiser.player_id == self._context.client.player.player_id
        if tournament.awaited:
            yield Action("a", _("Hand a seat to a bot"), self._hand_to_bot)
        others = any(lists.is_removable(self._context, row) for row in self._updates.latest())
        if is_active and organising and others:
            removal = lists.StandingsList(self._context, self._id, remove=self._handle.remove)
            yield Action("e", _("Remove an entrant"), partial(self._browse, removal.build))
        if registering and organising:
            start = api.StartTournamentRequest(tournament_id=self._id)
            yield Action("s", _("Start"), self._call_handler(start, api.StartTournamentResponse))
            cancel = api.CancelTournamentRequest(tournament_id=self._id)
            cancelling = self._call_handler(cancel, api.CancelTournamentResponse)
            yield self._confirmed_action("x", _("Call off"), cancelling)
        if tournament.deals_scored:
            results = lists.DealList(self._context, tournament, self._invite_code)
            yield Action("r", _("Deal by deal"), partial(self._browse, results.build))
        if entry.may_withdraw and not entry.absent:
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

    def _limits_on_guests(self, tournament: api.Tournament) -> Iterator[str]:
        if tournament.status != api.TOURNAMENT_STATUS_REGISTERING or tournament.HasField("entry"):
            return
        if tournament.terms.entry_fee or tournament.terms.prizes:
            yield _("It is played for coins, so guests cannot enter.")
        elif not (tournament.open_to_all or tournament.invite_code or self._invite_code):
            yield _("Without the invite code, only established players may enter.")

    async def _hand_to_bot(self) -> None:
        rows = [
            Row([terms.name(one.entrant)], partial(self._handle.hand_to_bot, one.entrant.player_id))
            for one in self._handle.state.awaited
        ]
        note = _("A bot plays for them until they come back.")
        page = Page(title=_("Hand a seat to a bot"), notes=[note], rows=rows)
        await choose_once(self._context.front_end, page)

    def _call_handler(self, request: Message, response_type: type[Message]) -> Handler:
        return partial(self._context.client.call, request, response_type)

    async def _play(self) -> None:
        client, tournament = self._context.client, self._handle.state
        if not tournament.entry.table_id:
            return
        self._last_table_id = tournament.entry.table_id
        table = await client.join_table(table_id=self._last_table_id)
        knockout = words.is_knockout(tournament)
        deal = partial(_, "Deal {number}", number=tournament.entry.deal_number)
        session = TableSession(
            client,
            table,
            caption=self._progress if knockout else deal,
            describe_result=self._describe_result if knockout else None,
            wait_for_next_game=self._next_table if _has_clock(tournament) else None,
            tournament=self._handle,
        )
        self._paused = not await play_at_table(self._context, session)

    def _progress(self) -> str:
        return words.knockout_progress(self._handle.state)

    async def _describe_result(self, view: TableView) -> LazyText:
        """Returns a note of the player's total in a knockout, once it includes this game."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_SCORING_TIMEOUT):
                table_id = view.table.table_id
                await self._wait_until(lambda: self._handle.state.entry.table_id != table_id)
                entry = self._handle.state.entry
                return lambda: _(
                    "Your total is {score}, and your place is {place:,}.",
                    score=terms.score(entry.score),
                    place=entry.place,
                )
        return str

    async def _next_table(self) -> None:
        """Waits for the player's next table, or in a knockout until they can have no more."""

        def is_over() -> bool:
            return words.is_knockout(self._handle.state) and not _is_in(self._handle.state)

        await self._wait_until(
            lambda: is_over() or self._handle.state.entry.table_id not in ("", self._last_table_id)
        )
        if is_over():
            await asyncio.sleep(LAST_RESULT_SECONDS)


def _has_clock(tournament: api.Tournament) -> bool:
    return not tournament.terms.rules.bid_time.unlimited


def _is_active(tournament: api.Tournament) -> bool:
    return tournament.status in (api.TOURNAMENT_STATUS_REGISTERING, api.TOURNAMENT_STATUS_RUNNING)


def _is_in(tournament: api.Tournament) -> bool:
    """Returns whether the player has entered, and may yet get a table."""
    entered = tournament.HasField("entry") and not tournament.entry.knocked_out
    return entered and _is_active(tournament) and not tournament.removed
