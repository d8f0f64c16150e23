import asyncio

import pytest

from landlord.documents import Documents
from landlord.formats import FORMAT_VERSION
from landlord.formats.v1.lobby_pb2 import StoredPlayer
from landlord.store import Conflict, StoreError
from tests.support.stores import on_both_stores


@pytest.fixture
def players(engine):
    return Documents(engine.store, "test", StoredPlayer, due=lambda stored: stored.seen_at or None)


def count_a_game(stored):
    stored.rated_games += 1


@on_both_stores
async def test_edits_that_race_are_each_applied_once(players):
    assert await players.create("ann", StoredPlayer())
    await asyncio.gather(*(players.update("ann", count_a_game) for _ in range(20)))
    assert await players.get("ann") == StoredPlayer(format_version=FORMAT_VERSION, rated_games=20)


@on_both_stores
async def test_a_draft_of_a_document_that_has_changed_is_neither_saved_nor_deleted(players):
    await players.create("ann", StoredPlayer(name="Ann"))
    stale = await players.read("ann")
    await players.update("ann", count_a_game)
    assert (await stale.save(), await stale.delete()) == (False, False)
    assert not await players.create("ann", StoredPlayer())
    assert (await players.get("ann")).rated_games == 1


@on_both_stores
async def test_an_update_creates_nothing_and_an_empty_edit_commits_nothing(players):
    assert await players.update("ann", count_a_game) is None
    assert await players.create("ann", StoredPlayer())
    await players.update("ann", lambda _: None)
    assert (await players.read("ann")).version == 1


@on_both_stores
async def test_a_saved_document_is_due_when_its_kind_says(players):
    await players.create("ann", StoredPlayer(seen_at=50))
    assert await players.store.lease_due(49, 100, 10) == []
    assert await players.store.lease_due(50, 100, 10) == [players.key("ann")]


@on_both_stores
async def test_an_edit_that_always_conflicts_ends_with_an_error(players, monkeypatch):
    async def conflict(_):
        return Conflict(None)

    await players.create("ann", StoredPlayer())
    monkeypatch.setattr(players.store, "commit", conflict)
    with pytest.raises(StoreError, match="keeps changing"):
        await players.update("ann", count_a_game)
