"""Stores tournaments: one document for each, and another for each deal that is scored.

A knockout's entrants are in its `Roster` instead. It is loaded with only the entrant whom the call
concerns, so that the same commands serve both formats, at a cost that does not grow with the field.
"""

import asyncio
import re
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from weakref import WeakValueDictionary

from landlord.clock import millis
from landlord.documents import Documents, Draft, attempts
from landlord.errors import RefusedError, invalid
from landlord.formats import FORMAT_VERSION
from landlord.formats.v1.modes_pb2 import StoredDealResult, StoredEntrant, StoredTournament
from landlord.settings import DAY
from landlord.store import Creation
from landlord.tables import Runtime, table_id_of
from landlord.tournaments import rounds
from landlord.tournaments.entrants import no_such_tournament
from landlord.tournaments.roster import Roster
from landlord.tournaments.terms import is_knockout
from landlord.v1 import tournament_pb2
from landlord.v1.tournament_pb2 import DealResult

TOURNAMENT = "tournament"
TABLE_CHECK_MS = 60_000
"""A running tournament checks its tables after this long without a change."""
_IDEMPOTENCY_COMMITS = 2000
"""Keys are kept for at least this many commits, and dropped this many at a time."""
_ID = re.compile("[0-9a-f]{20}")

Edit = Callable[[StoredTournament], list[DealResult] | None]
"""Changes the tournament or refuses. Returns the deals that it has scored, if any."""


def find_tournament_id(tournament_id: str, code: str = "") -> str:
    """Returns the id from a request's id or code. As with a table, it is a hash of the code."""
    if not tournament_id and not code:
        raise invalid("tournament_id is required")
    found = table_id_of(code) if code else tournament_id
    if tournament_id not in ("", found) or not _ID.fullmatch(found):
        raise no_such_tournament()
    return found


class TournamentRepository:
    def __init__(self, runtime: Runtime) -> None:
        store = self._store = runtime.store
        self.documents = Documents(
            store, TOURNAMENT, StoredTournament, self._due, runtime.subscriptions
        )
        self._deals = Documents(store, "deal-result", StoredDealResult)
        self.roster = Roster(runtime)
        self._clock = runtime.clock
        self._retention = millis(runtime.settings.record_retention)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def find(self, tournament_id: str, player_id: str = "") -> StoredTournament | None:
        """Returns the tournament. Its `entrants` include this player, if they have entered."""
        if stored := await self.documents.get(tournament_id):
            await self.roster.attach(stored, player_id)
        return stored

    async def entrants(self, stored: StoredTournament) -> Sequence[StoredEntrant]:
        """Returns every entrant."""
        return await self.roster.everyone(stored) if is_knockout(stored) else stored.entrants

    async def create(self, stored: StoredTournament) -> None:
        """Stores a new tournament, unless its id is taken."""
        await self._save(Draft(self.documents, stored.tournament.tournament_id, None, stored))

    async def has_applied(self, tournament_id: str, idempotency_key: bytes) -> bool:
        key = self.documents.key(tournament_id)
        return bool(idempotency_key and await self._store.find_request(key, idempotency_key))

    async def change(
        self, tournament_id: str, edit: Edit, idempotency_key: bytes = b"", player_id: str = ""
    ) -> StoredTournament | None:
        """Applies the edit once for each request. Returns the tournament, as `find` does."""
        # Calls on one replica take turns, where they would otherwise all conflict and retry.
        async with self._locks.setdefault(tournament_id, asyncio.Lock()):
            for _ in attempts():
                if not (draft := await self.documents.read(tournament_id)):
                    return None
                own, refusal = await self.roster.attach(draft.stored, player_id), None
                try:
                    deals = edit(draft.stored) or ()
                    if await self._save(draft, own, deals, idempotency_key):
                        return draft.stored
                except RefusedError as error:
                    refusal = error
                # A retry can fail just because its first attempt succeeded.
                if await self.has_applied(tournament_id, idempotency_key):
                    break
                if refusal:
                    raise refusal
        return await self.find(tournament_id, player_id)

    async def _save(
        self,
        draft: Draft[StoredTournament],
        own: Draft[StoredEntrant] | None = None,
        deals: Iterable[DealResult] = (),
        idempotency_key: bytes = b"",
    ) -> bool:
        """Commits the tournament. `own` is the document of the entrant that was attached to it."""
        stored, rankings = draft.stored, []
        creations = [self._creation(draft.id, deal) for deal in deals]
        loaded = list(map(deepcopy, stored.entrants)) if is_knockout(stored) else []
        for entrant in loaded:
            if not own or entrant.number != own.stored.number:
                creation, ranking = self.roster.creation(stored, entrant)
                creations.append(creation)
                rankings.append(ranking)
            elif entrant != own.stored:
                # This is a second commit, but an edit of an entrant is safe to repeat.
                own.stored.CopyFrom(entrant)
                is_repeat = await self.has_applied(draft.id, idempotency_key)
                if is_repeat or not await self.roster.save(stored, own):
                    return False
        del stored.entrants[: len(loaded)]
        is_saved = await draft.save(
            *rankings,
            idempotency_key=idempotency_key,
            keep_from=max(draft.version // _IDEMPOTENCY_COMMITS - 1, 0) * _IDEMPOTENCY_COMMITS,
            creations=creations,
        )
        stored.entrants.extend(loaded)
        return is_saved

    async def delete_leavers(self, seen: StoredTournament) -> None:
        """Deletes the documents of the players who have left a knockout."""

        def note(stored: StoredTournament) -> None:
            for gone in seen.leaving:
                if gone in stored.leaving:
                    stored.leaving.remove(gone)

        if seen.leaving:
            await asyncio.gather(*(self.roster.delete(seen, gone) for gone in seen.leaving))
            await self.change(seen.tournament.tournament_id, note)

    async def deal_results(self, tournament_id: str, numbers: Iterable[int]) -> list[DealResult]:
        found = await asyncio.gather(*(self._deals.get(f"{tournament_id}.{n}") for n in numbers))
        return [stored.result for stored in found if stored]

    def is_expired(self, stored: StoredTournament) -> bool:
        has_work = stored.groups or stored.listed_as != stored.tournament.status
        return rounds.is_over(stored) and not has_work and self._expiry(stored) <= self._clock()

    async def delete(self, stored: StoredTournament) -> None:
        """Deletes the deals, and last the tournament, whose timer retries this after a crash."""
        tournament_id, deals = stored.tournament.tournament_id, stored.tournament.deals_scored
        await asyncio.gather(
            *(self._deals.delete(f"{tournament_id}.{n + 1}") for n in range(deals))
        )
        await self.documents.delete(tournament_id)

    def _creation(self, tournament_id: str, result: DealResult) -> Creation:
        body = StoredDealResult(format_version=FORMAT_VERSION, result=result).SerializeToString()
        return Creation(self._deals.key(f"{tournament_id}.{result.deal_number}"), body)

    def _due(self, stored: StoredTournament) -> int:
        now, status = self._clock(), stored.tournament.status
        if stored.listed_as != status or stored.leaving or rounds.finished_deals(stored):
            return now
        if status == tournament_pb2.TOURNAMENT_STATUS_REGISTERING:
            return registration_end(stored)
        if status == tournament_pb2.TOURNAMENT_STATUS_RUNNING:
            pause = TABLE_CHECK_MS
            if is_knockout(stored):
                return now if stored.finished_round == stored.tournament.round else now + pause
            if rounds.is_solo(stored):
                # A solo tournament may wait for months, so the checks become rarer.
                started_at = stored.tournament.start_time.ToMilliseconds()
                pause = max(pause, now - max(stored.played_at, started_at))
            return min([group.opens_at or now + pause for group in stored.groups])
        return now if stored.groups else self._expiry(stored)

    def _expiry(self, stored: StoredTournament) -> int:
        return stored.tournament.end_time.ToMilliseconds() + self._retention


def registration_end(stored: StoredTournament) -> int:
    tournament = stored.tournament
    if tournament.HasField("start_time"):
        return tournament.start_time.ToMilliseconds()
    return tournament.create_time.ToMilliseconds() + millis(DAY)
