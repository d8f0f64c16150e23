"""Streams tournaments. A replica reads each change once, and wakes only the streams concerned."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import AsyncExitStack, contextmanager
from copy import deepcopy
from functools import cached_property
from time import monotonic
from weakref import WeakValueDictionary

from landlord import pacing
from landlord.formats import parse_stored
from landlord.formats.v1.modes_pb2 import StoredTournament
from landlord.store import Document, Key
from landlord.subscriptions import Subscription, Subscriptions, Wait, wait_and_clear
from landlord.tournaments import entrants, rounds, scoring
from landlord.tournaments.repository import TOURNAMENT, find_tournament_id
from landlord.tournaments.roster import Roster
from landlord.tournaments.terms import is_knockout
from landlord.tournaments.views import TournamentViews
from landlord.v1 import tournament_pb2 as api

_BATCH_SECONDS = 0.05
"""How long changes are collected, so that a burst of them is handled once."""
_REGISTRATION_SECONDS = 1.0
"""The shortest time between two lists of who has registered."""
AWAITED_SECONDS = 2.0
_REFRESH_SECONDS = 20.0
"""How often a view is rebuilt anyway, since a lost table reopens without a new commit."""
_PLACE_SECONDS = 10.0
"""How often a knockout's view is rebuilt. Each game moves too many places to wake them all."""
_LEADERS = 20
_LEADERS_SECONDS = 1.0
"""How long the watchers of a knockout share one reading of its leaders."""


class _State:
    """One committed state of a tournament, with cached results that its watchers share."""

    def __init__(self, document: Document | None, earlier: "_State | None" = None) -> None:
        self.document = document
        self.stored = parse_stored(StoredTournament, document.body if document else b"")
        # Numbers seldom change, so the earlier ones are kept and checked when they are used.
        self._numbers: dict[str, int] = earlier._numbers if earlier else {}

    def number_of(self, player_id: str) -> int:
        everyone, number = self.stored.entrants, self._numbers.get(player_id, 0)
        if not (
            0 < number <= len(everyone) and everyone[number - 1].occupant.player_id == player_id
        ):
            number = self._numbers[player_id] = entrants.number_of(self.stored, player_id)
        return number

    @cached_property
    def standings(self) -> list[api.Standing]:
        return scoring.standings(self.stored)


class _Audience:
    """All who watch one tournament on this replica."""

    def __init__(self) -> None:
        self.subscription: Subscription | None = None
        self._players: dict[str, set[asyncio.Event]] = {}
        self._readers: set[asyncio.Event] = set()
        """The events of the watchers who asked for the standings."""
        self._state = self._last_notified = _State(None)
        self._is_pending = False
        self._leaders: list[api.Standing] = []
        self._leaders_of, self._leaders_until = (0, 0, 0), 0.0
        self._reading_leaders = asyncio.Lock()

    @property
    def state(self) -> _State:
        if self.subscription and self.subscription.document is not self._state.document:
            self._state = _State(self.subscription.document, self._state)
        return self._state

    async def standings(self, state: _State, roster: Roster) -> list[api.Standing]:
        """Returns the standings to stream, which for a knockout are only its leaders."""
        if not is_knockout(stored := state.stored):
            return state.standings
        tournament = stored.tournament
        stage = tournament.status, tournament.round, min(stored.entrant_count, _LEADERS)
        async with self._reading_leaders:
            if stage != self._leaders_of or self._leaders_until < monotonic():
                self._leaders, _ = await roster.standings(stored, _LEADERS, "")
                self._leaders_of, self._leaders_until = stage, monotonic() + _LEADERS_SECONDS
        return self._leaders

    @contextmanager
    def add(self, player_id: str, standings: bool) -> Iterator[asyncio.Event]:
        """Adds a watcher, and yields an event that is set when their view may have changed."""
        changed, events = asyncio.Event(), self._players.setdefault(player_id, set())
        events.add(changed)
        if standings:
            self._readers.add(changed)
        try:
            yield changed
        finally:
            self._readers.discard(changed)
            events.remove(changed)
            if not events:
                del self._players[player_id]

    def on_change(self, *_: object) -> None:
        if not self._is_pending:
            self._is_pending = True
            asyncio.get_running_loop().call_later(_BATCH_SECONDS, self._wake_concerned)

    def _wake_concerned(self) -> None:
        self._is_pending = False
        before, self._last_notified = self._last_notified.stored, self.state
        after = self._last_notified.stored
        if before.tournament != after.tournament:
            concerned = list(self._players)
        else:
            concerned = _players_concerned(before, after)
        for player_id in concerned:
            for changed in self._players.get(player_id, ()):
                changed.set()
        has_new_count = before.entrant_count != after.entrant_count
        if self._readers and (has_new_count or before.entrants != after.entrants):
            for changed in self._readers:
                changed.set()


def _players_concerned(before: StoredTournament, after: StoredTournament) -> list[str]:
    """Returns the players whose entry may differ between two states of the same round."""
    old, new = before.entrants, after.entrants
    changed = [one for pair in zip(old, new, strict=False) if pair[0] != pair[1] for one in pair]
    changed += [*old[len(new) :], *new[len(old) :]]
    for was, group in zip(before.groups, after.groups, strict=False):
        if was != group:
            changed += [new[number - 1] for number in group.entrant_numbers]
    removed = after.barred[len(before.barred) :]
    return [*(entrant.occupant.player_id for entrant in changed), *removed]


class TournamentStreams:
    def __init__(
        self, subscriptions: Subscriptions, views: TournamentViews, roster: Roster
    ) -> None:
        self._roster = roster
        self._turnstile = asyncio.Lock()
        self._subscriptions = subscriptions
        self._views = views
        self._audiences: WeakValueDictionary[str, _Audience] = WeakValueDictionary()

    async def watch(
        self, player_id: str, request: api.WatchTournamentRequest, wait: Wait
    ) -> AsyncGenerator[api.WatchTournamentResponse, None]:
        tournament_id = find_tournament_id(request.tournament_id, request.invite_code)
        key = Key(TOURNAMENT, tournament_id)
        audience = self._audiences.setdefault(tournament_id, _Audience())
        async with AsyncExitStack() as stack:
            subscribing = self._subscriptions.subscribe(key, audience.on_change)
            audience.subscription = await stack.enter_async_context(subscribing)
            changed = stack.enter_context(audience.add(player_id, request.standings))
            if is_knockout(stored := audience.state.stored):
                own = self._roster.key(stored, player_id)
                subscribing = self._subscriptions.subscribe(own, lambda *_: changed.set())
                await stack.enter_async_context(subscribing)
            sent, sent_standings = api.Tournament(), None
            while True:
                state = audience.state
                view = await self._view(state, player_id, bool(request.invite_code))
                if request.standings:
                    standings = await audience.standings(state, self._roster)
                else:
                    standings, sent.entrant_count = None, view.entrant_count
                if standings != sent_standings or sent.entrant_count != view.entrant_count:
                    sent_standings = standings
                    await pacing.pause()  # Hundreds of streams may each copy a long list.
                    yield api.WatchTournamentResponse(
                        tournament=view, standings=sent_standings, standings_changed=True
                    )
                    if view.status == api.TOURNAMENT_STATUS_REGISTERING:
                        await wait(asyncio.sleep(_REGISTRATION_SECONDS))
                elif view != sent:
                    yield api.WatchTournamentResponse(tournament=view)
                if rounds.is_over(state.stored):
                    return
                sent = api.Tournament()
                sent.CopyFrom(view)
                await wait(wait_and_clear(changed, _refresh_seconds(state.stored, player_id)))

    async def _view(self, state: _State, player_id: str, has_code: bool) -> api.Tournament:
        if state.document is None:
            raise entrants.no_such_tournament()
        if is_knockout(stored := state.stored):
            # A new round wakes thousands of streams, so each pass of the event loop admits one.
            async with self._turnstile:
                await asyncio.sleep(0)
            number = int(bool(await self._roster.attach(stored := deepcopy(stored), player_id)))
        else:
            number = state.number_of(player_id)
        entrants.require_access(stored, player_id, has_code or bool(number))
        return await self._views.view(stored, player_id, number)


def _refresh_seconds(stored: StoredTournament, player_id: str) -> float:
    """Returns how often to rebuild the view. An organiser's view lists slow players."""
    if is_knockout(stored):
        return _PLACE_SECONDS
    may_await = not (rounds.has_clocks(stored) or rounds.is_solo(stored))
    is_watchful = may_await and entrants.is_organiser(stored, player_id)
    return AWAITED_SECONDS if is_watchful else _REFRESH_SECONDS
