"""Shorthand for the commits that tests make."""

from landlord.store import Change, Committed


async def put(store, key, base=None, body=b"body", **rest):
    """Commit a change that must succeed, and return its document."""
    outcome = await store.commit(Change(key, base, body, **rest))
    assert isinstance(outcome, Committed), outcome
    return outcome.document


async def history(store, key, commits):
    """Make logged commits, whose entries and receipts are their versions, and return them all."""
    documents = [None]
    for version in range(1, commits + 1):
        mark = b"%d" % version
        documents.append(await put(store, key, documents[-1], mark, entry=mark, receipt=mark))
    return documents[1:]


async def logged(store, key):
    return [entry.body for entry in await store.read_log(key, 0, 10_000)]
