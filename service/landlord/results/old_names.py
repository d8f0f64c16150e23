"""Format 1 wrote players' names into the feed, where a deletion cannot find them.

They are taken out once. Readers get names from the records, as they do for later results.
"""

import asyncio

from landlord.formats.v1.lobby_pb2 import FeedEntry
from landlord.results.feed import LOGS, log_key, read_marks, remove_name
from landlord.store import Entry, Key, Store, StoreError
from landlord.tables import Runtime

_AT_ONCE = 100
_RETRY_SECONDS = 1


async def look_for_old_names(runtime: Runtime) -> None:
    store = runtime.store
    if (await read_marks(store)).stored.names_removed:
        return
    if any(await asyncio.gather(*(store.load(log_key(log)) for log in range(LOGS)))):
        runtime.background.start(_take_out(store))


async def _take_out(store: Store) -> None:
    while True:
        try:
            for key in map(log_key, range(LOGS)):
                start = 1
                while entries := await store.read_log(key, start, _AT_ONCE):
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
    remove_name(item.result)
    if (body := item.SerializeToString()) != entry.body:
        await store.amend_log(key, entry._replace(body=body))
