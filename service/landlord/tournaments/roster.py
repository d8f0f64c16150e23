"""Stores a knockout's entrants: a document for each, and a ranked set that orders them.

The commit that saves an entrant also updates the set, so the two always agree.
"""

import asyncio
import re
from collections.abc import Callable, Iterable

from landlord import pacing
from landlord.documents import Documents, Draft, attempts
from landlord.formats import FORMAT_VERSION
from landlord.formats.v1.modes_pb2 import StoredEntrant, StoredTournament
from landlord.pagination import read_all, read_page
from landlord.store import Creation, Key, Ranking
from landlord.tables import Runtime
from landlord.tournaments import cuts
from landlord.tournaments.terms import is_knockout
from landlord.v1.tournament_pb2 import Standing

BATCH = 30
"""How many entrants or tables are read or written at once, between pauses for other calls."""
_PAGE_SIZE = 100
_PLAYER_ID = re.compile("[0-9a-f]{20}")
_HIGHEST_NUMBER = 2**31


class Roster:
    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.store
        self._documents = Documents(
            runtime.store, "knockout-entrant", StoredEntrant, subscriptions=runtime.subscriptions
        )

    def key(self, stored: StoredTournament, entrant_id: str) -> Key:
        return self._documents.key(f"{stored.tournament.tournament_id}.{entrant_id}")

    async def attach(self, stored: StoredTournament, player_id: str) -> Draft[StoredEntrant] | None:
        """Adds the player to a knockout's `entrants`, if they entered. Returns their document."""
        if not (is_knockout(stored) and is_player_id(player_id)):
            return None
        for gone in stored.leaving:
            if gone.occupant.player_id == player_id:
                await self.delete(stored, gone)
        if draft := await self._documents.read(self.key(stored, player_id).id):
            stored.entrants.append(draft.stored)
        return draft

    def creation(
        self, stored: StoredTournament, entrant: StoredEntrant
    ) -> tuple[Creation, Ranking]:
        """Returns what the tournament's commit must also write, to add this entrant."""
        entrant.format_version = FORMAT_VERSION
        creation = Creation(self.key(stored, _id_of(entrant)), entrant.SerializeToString())
        return creation, _ranking(stored, entrant)

    async def save(self, stored: StoredTournament, draft: Draft[StoredEntrant]) -> bool:
        return await draft.save(_ranking(stored, draft.stored))

    async def update(
        self, stored: StoredTournament, entrant_id: str, edit: Callable[[StoredEntrant], None]
    ) -> StoredEntrant:
        """Edits an entrant of a knockout that has started, and returns the entrant."""
        for _ in attempts():
            draft = await self._documents.read_or_blank(self.key(stored, entrant_id).id)
            before = draft.stored.SerializeToString()
            if draft.base:
                edit(draft.stored)
            if draft.stored.SerializeToString() == before or await self.save(stored, draft):
                break
        return draft.stored

    async def delete(self, stored: StoredTournament, entrant: StoredEntrant) -> None:
        """Deletes the entrant, unless the player has since registered under another number."""
        for _ in attempts():
            draft = await self._documents.read(self.key(stored, _id_of(entrant)).id)
            if not draft or draft.stored.number != entrant.number:
                return
            if await draft.delete(_ranking(stored, entrant)._replace(score=None)):
                return

    async def load(self, stored: StoredTournament, ids: Iterable[str]) -> list[StoredEntrant]:
        """Returns these entrants. One who has just been deleted is blank."""
        found = []
        async for batch in pacing.slices([self.key(stored, one).id for one in ids], BATCH):
            found += await asyncio.gather(*map(self._documents.get, batch))
        return [entrant or StoredEntrant() for entrant in found]

    async def everyone(self, stored: StoredTournament) -> list[StoredEntrant]:
        members = await read_all(self._store, _standings_key(stored))
        return await self.load(stored, (_id_in(member) for member, _ in members))

    async def best(self, stored: StoredTournament, count: int) -> list[tuple[str, float]]:
        """Returns the ids and sort keys of the best entrants, best first."""
        members = await self._store.ranked(_standings_key(stored), count) if count else []
        return [(_id_in(member), key) for member, key in members]

    async def place_of(self, stored: StoredTournament, entrant: StoredEntrant) -> int:
        return 1 + (await self._store.rank_of(_standings_key(stored), _member(entrant)) or 0)

    async def standings(
        self, stored: StoredTournament, size: int, token: str
    ) -> tuple[list[Standing], str]:
        key = _standings_key(stored)
        members, next_token = await read_page(self._store, key, size or _PAGE_SIZE, token)
        above = await self._store.rank_of(key, members[0][0]) if members and token else 0
        entrants = await self.load(stored, (_id_in(member) for member, _ in members))
        rows = enumerate((one for one in entrants if one.number), (above or 0) + 1)
        return [cuts.standing(stored, entrant, rank) for rank, entrant in rows], next_token


def is_player_id(entrant_id: str) -> bool:
    """Returns whether the id is a player's. A house bot's id is its entrant number."""
    return bool(_PLAYER_ID.fullmatch(entrant_id))


def _standings_key(stored: StoredTournament) -> Key:
    return Key("knockout-standings", stored.tournament.tournament_id)


def _ranking(stored: StoredTournament, entrant: StoredEntrant) -> Ranking:
    return Ranking(_standings_key(stored), _member(entrant), cuts.sort_key(stored, entrant))


def _id_of(entrant: StoredEntrant) -> str:
    return entrant.occupant.player_id or str(entrant.number)


def _member(entrant: StoredEntrant) -> str:
    """Returns the entrant's name in the ranked set, where a tie goes to the higher name."""
    return f"{_HIGHEST_NUMBER - entrant.number:08x}.{_id_of(entrant)}"


def _id_in(member: str) -> str:
    return member.partition(".")[2]
