"""Shorthand for the commits that tests make."""

from contextlib import suppress

from harness.waiting import eventually
from landlord.store import Committed, StoreError, Write


async def put(store, key, base=None, body=b"body", **rest):
    """Commit a change that must succeed, and return its document."""
    outcome = await store.commit(Write(key, base, body, **rest))
    assert isinstance(outcome, Committed), outcome
    return outcome.document


async def history(store, key, commits):
    """Returns the documents of new commits, whose entries and idempotency keys are versions."""
    documents = [None]
    for version in range(1, commits + 1):
        mark = b"%d" % version
        documents.append(
            await put(store, key, documents[-1], mark, entry=mark, idempotency_key=mark)
        )
    return documents[1:]


async def logged(store, key):
    return [entry.body for entry in await store.read_log(key, 0, 10_000)]


async def once_back(call):
    """The result of `call()`, asked for until the store's outage is over."""
    results = []

    async def answered():
        with suppress(StoreError):
            results.append(await call())
        return results

    return (await eventually(answered, "the store to answer"))[0]


async def listening(store, key):
    """A list that gathers the key's notices."""
    notices = []
    await store.listen(key, notices.append)
    return notices
