"""Removes the players' names that format 1 wrote into the feed, where no deletion finds them.

Readers take names from the records, so the feed can be served while this runs.
"""

import asyncio

from landlord.formats.v1.lobby_pb2 import FeedEntry
from landlord.results.feed import LOGS, log_key, read_marks, remove_names
from landlord.store import Entry, Key, Store, StoreError
from landlord.tables import Runtime

_BATCH_SIZE = 100
_RETRY_SECONDS = 1


async def migrate(runtime: Runtime) -> None:
    """Starts the migration in the background, unless it is done or the feed is empty."""
    store = runtime.store
    is_done = (await read_marks(store)).stored.names_removed
    if not is_done and any(await asyncio.gather(*(store.load(log_key(n)) for n in range(LOGS)))):
        runtime.background.start(_remove_all_names(store))


async def _remove_all_names(store: Store) -> None:
    while True:
        try:
            for key in map(log_key, range(LOGS)):
                start = 1
                while entries := await store.read_log(key, start, _BATCH_SIZE):
                    await asyncio.gather(*(_amend(store, key, entry) for entry in entries))
                    start = entries[-1].version + 1
            while not (marks := await read_marks(store)).stored.names_removed:
                marks.stored.names_removed = True
                await marks.save()
            return
        except StoreError:
            await asyncio.sleep(_RETRY_SECONDS)


async def _amend(store: Store, key: Key, entry: Entry) -> None:
    item = FeedEntry.FromString(entry.body)
    remove_names(item.result)
    if (body := item.SerializeToString()) != entry.body:
        await store.amend_log(key, entry._replace(body=body))
