"""A tournament's long lists, a page at a time: all the standings, and each deal's results."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from landlord.v1 import tournament_pb2 as api
from landlord_clients.terminal.modes.history import show_game
from landlord_clients.terminal.pages import Context, Page, Pager, Row
from landlord_clients.terminal.words import coins, terms
from landlord_clients.terminal.words import tournaments as words
from landlord_clients.terminal.words.columns import Number
from landlord_clients.terminal.words.language import _

_STANDINGS_PAGE_SIZE = 100


def standing_columns(tournament: api.Tournament) -> list[str]:
    middle = [_("Round")] if words.is_knockout(tournament) else [_("Matchpoints"), _("Share")]
    has_paid = tournament.terms.prizes and tournament.status == api.TOURNAMENT_STATUS_FINISHED
    return [_("Rank"), _("Entrant"), *middle, _("Score"), *[_("Prize")] * bool(has_paid)]


def standing_notes(standings: Iterable[api.Standing]) -> list[str]:
    """Returns why some rows are out of order, if any are."""
    if any(standing.absence for standing in standings):
        return [_("A bot played for those who were absent or left, so they rank last.")]
    return []


def standing_row(tournament: api.Tournament, standing: api.Standing) -> Row:
    name = terms.name(standing.entrant)
    if standing.absence:
        why = {api.ABSENCE_WITHDREW: _("withdrew"), api.ABSENCE_REMOVED: _("removed")}
        name += f" ({why.get(standing.absence, _('absent'))})"
    elif standing.knocked_out:
        name += f" ({_('out')})"
    if words.is_knockout(tournament):
        middle = [Number(standing.round or "–")]
    else:
        middle = [Number(f"{standing.matchpoints:.1f}"), terms.percent(standing.percentage / 100)]
    cells = [
        Number(standing.rank),
        name,
        *middle,
        terms.score(standing.score),
        *[coins.amount(standing.prize)] * bool(standing.prize),
    ]
    return Row(cells, marked=standing.entrant_number == tournament.entry.entrant_number)


def is_removable(context: Context, standing: api.Standing) -> bool:
    """Returns whether the organiser, who is this player, may remove the entrant."""
    entrant, me = standing.entrant, context.client.player.player_id
    is_present = entrant.name and standing.absence != api.ABSENCE_REMOVED
    return bool(is_present and entrant.player_id not in ("", me))


class StandingsList:
    """The pages of all the standings. With `remove`, choosing an entrant removes them."""

    def __init__(
        self,
        context: Context,
        tournament_id: str,
        invite_code: str = "",
        remove: Callable[[str], Awaitable[None]] | None = None,
    ) -> None:
        self._context = context
        self._request = api.GetStandingsRequest(
            tournament_id=tournament_id, invite_code=invite_code, page_size=_STANDINGS_PAGE_SIZE
        )
        self._remove = remove
        self._pager = Pager()

    async def build(self) -> Page:
        self._request.page_token = self._pager.token
        listed = await self._context.client.call(self._request, api.GetStandingsResponse)
        tournament, actions = listed.tournament, self._pager.actions(listed.next_page_token)
        if self._remove:
            rows = [
                Row([terms.name(each.entrant)], partial(self._remove, each.entrant.player_id))
                for each in listed.standings
                if is_removable(self._context, each)
            ]
            notes = [_("They cannot enter again.")]
            return Page(title=_("Remove an entrant"), notes=notes, rows=rows, actions=actions)
        return Page(
            title=f"{words.title(tournament)} · {_('All places')}",
            notes=[
                words.knockout_progress(tournament),
                *words.own_result(tournament),
                *standing_notes(listed.standings),
            ],
            columns=standing_columns(tournament),
            rows=[standing_row(tournament, each) for each in listed.standings],
            actions=actions,
        )


class DealList:
    """The pages of each deal's results. Choosing a table opens its game."""

    def __init__(self, context: Context, tournament: api.Tournament, invite_code: str) -> None:
        self._context = context
        self._tournament = tournament
        self._request = api.ListDealResultsRequest(
            tournament_id=tournament.tournament_id, invite_code=invite_code, page_size=1
        )
        self._pager = Pager()

    async def build(self) -> Page:
        self._request.page_token = self._pager.token
        listed = await self._context.client.call(self._request, api.ListDealResultsResponse)
        deal, notes = listed.deals[0] if listed.deals else api.DealResult(), []
        if not words.is_knockout(self._tournament):
            notes.append(_("Score (matchpoints) at each table. A column held the same cards."))
            if any(table.averaged for table in deal.tables):
                notes.append(_("A table with – was void, and its players get the average."))
        seats = terms.layout_of(self._tournament.terms.rules).seats
        return Page(
            title=_("Deal {number}", number=deal.deal_number),
            notes=notes,
            columns=[_("Seat {number}", number=seat) for seat in seats],
            rows=[self._row(table) for table in deal.tables],
            actions=self._pager.actions(listed.next_page_token),
        )

    def _row(self, table: api.TableResult) -> Row:
        me, is_duplicate = (
            self._tournament.entry.entrant_number,
            not words.is_knockout(self._tournament),
        )
        cells = [
            ("–" if table.averaged else terms.score(seat.score))
            + f" ({seat.matchpoints:g})" * is_duplicate
            + " "
            + (_("You") if seat.entrant_number == me else terms.name(seat.entrant))
            for seat in table.seats
        ]
        mine = any(seat.entrant_number == me for seat in table.seats)
        return Row(cells, partial(show_game, self._context, table.game_id, table.invite_code), mine)
