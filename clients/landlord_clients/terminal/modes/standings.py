"""One tournament: its live standings, its results, and the way to each of its tables."""

import asyncio
import time
from collections.abc import Iterator
from functools import partial

from google.protobuf.message import Message

from landlord.v1 import tournament_pb2 as api
from landlord_clients.terminal.modes.history import show_game
from landlord_clients.terminal.modes.seats import sit
from landlord_clients.terminal.pages import Act, Action, Page, Pager, Row, Visit, browse
from landlord_clients.terminal.sitting import Sitting
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.columns import Number
from landlord_clients.terminal.words.language import _

_POLL_SECONDS = 1


async def attend(visit: Visit, tournament_id: str, invite_code: str = "") -> None:
    await browse(visit, _Attendance(visit, tournament_id, invite_code).build)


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


class _Attendance:
    def __init__(self, visit: Visit, tournament_id: str, invite_code: str) -> None:
        self._visit = visit
        self._id = tournament_id
        self._code = invite_code
        self._last_table = ""
        self._resting = False

    async def build(self) -> Page:
        request = api.GetStandingsRequest(tournament_id=self._id, invite_code=self._code)
        response = await self._visit.client.call(request, api.GetStandingsResponse)
        tournament, entry = response.tournament, response.tournament.entry
        live = tournament.status in (
            api.TOURNAMENT_STATUS_REGISTERING,
            api.TOURNAMENT_STATUS_RUNNING,
        )
        # A clock waits for nobody, so a new deal that has one ends a rest.
        due = entry.table_id not in ("", self._last_table) and not entry.absent
        called = due and (_has_clock(tournament) or not self._resting)
        wait = max(entry.deal_time.seconds - time.time(), 0)
        return Page(
            title=tournament.name,
            notes=list(self._notes(tournament, live)),
            ticker=_("Next deal in {seconds:.0f} s", seconds=wait) if wait else "",
            columns=[_("Rank"), _("Entrant"), _("Matchpoints"), _("Share"), _("Score")],
            rows=[_standing(each, entry.entrant_number) for each in response.standings],
            actions=list(self._actions(tournament, live)),
            refresh=_POLL_SECONDS if live else None,
            awaits_table=live and tournament.HasField("entry") and not self._resting,
            then=partial(self._play, tournament) if called else None,
        )

    def _notes(self, tournament: api.Tournament, live: bool) -> Iterator[str]:
        parts = [status_of(tournament)]
        if tournament.status == api.TOURNAMENT_STATUS_REGISTERING:
            if tournament.invite_code:
                parts.append(_("Invite code {code}", code=tournament.invite_code))
            if tournament.HasField("start_time"):
                start = time.localtime(tournament.start_time.seconds)
                parts.append(_("Starts {time}", time=time.strftime("%Y-%m-%d %H:%M", start)))
        yield " · ".join(parts)
        if live and tournament.entry.absent:
            yield _("You are absent, and a bot plays your cards.")
        elif live and tournament.HasField("entry") and _has_clock(tournament):
            yield _("Stay on this page, and you are seated when each deal begins.")

    def _actions(self, tournament: api.Tournament, live: bool) -> Iterator[Action]:
        entry, entered = tournament.entry, tournament.HasField("entry")
        registering = tournament.status == api.TOURNAMENT_STATUS_REGISTERING
        if entry.table_id:
            yield Action("g", _("Go to your table"), partial(self._play, tournament))
        if (registering and not entered) or (live and entry.absent):
            joining = api.JoinTournamentRequest(tournament_id=self._id, invite_code=self._code)
            yield Action("j", _("Join"), self._calling(joining, api.JoinTournamentResponse))
        if registering and tournament.organiser.player_id == self._visit.client.player.player_id:
            start = api.StartTournamentRequest(tournament_id=self._id)
            yield Action("s", _("Start"), self._calling(start, api.StartTournamentResponse))
            cancel = api.CancelTournamentRequest(tournament_id=self._id)
            yield Action("x", _("Call off"), self._calling(cancel, api.CancelTournamentResponse))
        if tournament.deals_scored:
            yield Action("r", _("Deal by deal"), partial(self._results, entry.entrant_number))
        if live and entered and not entry.absent:
            leaving = api.LeaveTournamentRequest(tournament_id=self._id)
            yield Action("w", _("Withdraw"), self._calling(leaving, api.LeaveTournamentResponse))

    def _calling(self, request: Message, response_type: type[Message]) -> Act:
        return partial(self._visit.client.call, request, response_type)

    async def _play(self, tournament: api.Tournament) -> None:
        client, self._last_table = self._visit.client, tournament.entry.table_id
        table = await client.join_table(table_id=self._last_table)
        summons = self._next_table if _has_clock(tournament) else None
        caption = partial(_, "Deal {number}", number=tournament.entry.deal_number)
        sitting = Sitting(client, table, caption=caption, summons=summons)
        self._resting = not await sit(self._visit, sitting)

    async def _next_table(self) -> None:
        request = api.GetTournamentRequest(tournament_id=self._id)
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            now = (await self._visit.client.call(request, api.GetTournamentResponse)).tournament
            if now.entry.table_id not in ("", self._last_table):
                return
            if now.status != api.TOURNAMENT_STATUS_RUNNING:
                await asyncio.Event().wait()

    async def _results(self, me: int) -> None:
        visit, pager = self._visit, Pager()

        def row(table: api.TableResult) -> Row:
            cells = [
                f"{terms.score(seat.score)} ({seat.matchpoints:g}) "
                + (_("You") if seat.entrant_number == me else terms.name(seat.entrant))
                for seat in table.seats
            ]
            mine = any(seat.entrant_number == me for seat in table.seats)
            return Row(cells, partial(show_game, visit, table.game_id, table.invite_code), mine)

        async def build() -> Page:
            request = api.ListDealResultsRequest(
                tournament_id=self._id, invite_code=self._code, page_size=1, page_token=pager.token
            )
            listed = await visit.client.call(request, api.ListDealResultsResponse)
            deal = listed.deals[0] if listed.deals else api.DealResult()
            return Page(
                title=_("Deal {number}", number=deal.deal_number),
                notes=[_("Score (matchpoints) at each table. A column held the same cards.")],
                columns=[_("Seat {number}", number=seat) for seat in (1, 2, 3)],
                rows=[row(table) for table in deal.tables],
                actions=pager.actions(listed.next_page_token),
            )

        await browse(visit, build)


def _has_clock(tournament: api.Tournament) -> bool:
    return not tournament.terms.rules.bid_time.unlimited


def _standing(standing: api.Standing, me: int) -> Row:
    entrant = standing.entrant
    name = terms.name(entrant)
    cells = [
        Number(standing.rank),
        f"{name} {standing.entrant_number}" if entrant.house_level else name,
        Number(f"{standing.matchpoints:.1f}"),
        terms.percent(standing.percentage / 100),
        terms.score(standing.score),
    ]
    return Row(cells, marked=standing.entrant_number == me)
