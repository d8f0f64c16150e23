"""Keeps this replica's copy of a document up to date, for all the streams that need it.

A notice from the store is only a hint, and can be lost. So a subscription reads the store again if
a notice does not follow on from its copy, and if the document has been quiet for a while.
"""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from landlord.background import Background
from landlord.clock import Clock
from landlord.cursors import Cursor, LogTail, read_between
from landlord.store import (
    Committed,
    Conflict,
    Document,
    Entry,
    Key,
    Notice,
    Repeated,
    Store,
    StoreError,
    Write,
)

_SWEEP_SECONDS = 0.25
_MAX_REFRESHES_PER_SWEEP = 500

Subscriber = Callable[[Document | None, LogTail], None]
"""Gets the new document, and the log entries since the last call. It must not raise."""
Wait = Callable[[Awaitable[None]], Awaitable[None]]
"""Waits on behalf of a stream, and raises if the stream is ended meanwhile."""


async def wait_and_clear(event: asyncio.Event, seconds: float | None = None) -> None:
    """Waits until the event is set or the time is up, and then clears the event."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    event.clear()


class Subscription:
    """One document, with the subscribers who share it on this replica."""

    def __init__(self, owner: "Subscriptions", key: Key, recheck_ms: int, reads_log: bool) -> None:
        self.document: Document | None = None
        self.subscribers: Counter[Subscriber] = Counter()
        self.is_stale = False
        self.needs_notices = True
        """If False, a failure to listen is not an error, and periodic reads keep the copy fresh."""
        self._owner, self._key = owner, key
        self._recheck_ms, self._reads_log = recheck_ms, reads_log
        self._checked_at = owner.clock()
        self._recent_commits: deque[bytes] = deque(maxlen=8)
        self._lock = asyncio.Lock()
        self._reads_begun = self._reads_ended = 0
        self._is_listening = self._has_loaded = False
        self._error: StoreError | None = None

    def notify(self, notice: Notice | None) -> None:
        """Applies a commit if it is the next one. Otherwise it reads the store soon."""
        if notice and notice.document.commit_id in self._recent_commits:
            return
        if notice and notice.base_commit_id == (self.document.commit_id if self.document else b""):
            document = notice.document
            entry = Entry(document.version, document.commit_id, notice.entry or b"")
            self._advance(document, LogTail([entry], True))
        else:
            self.refresh_soon()

    async def reach(self, document: Document) -> None:
        """Returns once the subscribers have been given this document, or a later one."""
        if document.commit_id not in self._recent_commits:
            await self.refresh()

    async def refresh(self) -> None:
        """Catches up with the store. Callers that wait together share one read, or its error."""
        reads_before = self._reads_begun
        async with self._lock:
            if self._reads_ended <= reads_before:
                self._reads_begun += 1
                try:
                    await self._listen()
                    while not await self._try_to_catch_up():
                        pass
                    self._error, self._has_loaded = None, True
                except StoreError as error:
                    self._error = error
                self._reads_ended = self._reads_begun
            if self._error:
                raise StoreError(str(self._error))

    def refresh_soon(self) -> None:
        self._checked_at, self.is_stale = self._owner.clock(), False
        self._owner.background.start(self._refresh_or_mark_stale())

    def is_due(self, now: int) -> bool:
        return self.is_stale or abs(now - self._checked_at) >= self._recheck_ms

    async def _refresh_or_mark_stale(self) -> None:
        try:
            await self.refresh()
        except StoreError:
            self.is_stale = True

    async def _listen(self) -> None:
        if self.subscribers and not self._is_listening:
            try:
                await self._owner.store.listen(self._key, self.notify)
                self._is_listening = True
            except StoreError:
                if self.needs_notices:
                    raise

    async def _try_to_catch_up(self) -> bool:
        store, known, tail = self._owner.store, self.document, LogTail([], False)
        latest = await store.load(self._key)
        if self._reads_log and self._has_loaded:
            tail = await read_between(store, self._key, Cursor.at(known), Cursor.at(latest))
        if self.document is not known:
            # Notices arrived during the read, and may have gone as far as `latest` or further.
            return latest is not None and latest.commit_id in self._recent_commits
        # The store is right, even if it has gone back to an earlier version.
        if latest != known:
            if not tail.is_complete:
                self._recent_commits.clear()
            self._advance(latest, tail)
        return True

    def _advance(self, document: Document | None, tail: LogTail) -> None:
        self.document, self._checked_at = document, self._owner.clock()
        self._recent_commits.append(document.commit_id if document else b"")
        for subscriber in list(self.subscribers):
            subscriber(document, tail)


class Subscriptions:
    """All the subscriptions of one replica.

    The store notifies only other replicas, so a writer must use `commit` or call `notify`.
    """

    def __init__(self, store: Store, clock: Clock, background: Background) -> None:
        self.store, self.clock, self.background = store, clock, background
        self._open: dict[Key, Subscription] = {}
        background.start(self._sweep())

    def add(
        self, key: Key, subscriber: Subscriber, recheck_ms: int = 5000, reads_log: bool = False
    ) -> Subscription:
        """Adds a subscriber, who must then `refresh` the subscription to start it.

        A subscriber who is added twice is called once, and must be removed twice. With
        `reads_log`, the entries of commits whose notices were lost are read from the log.
        """
        if not (subscription := self._open.get(key)):
            subscription = self._open[key] = Subscription(self, key, recheck_ms, reads_log)
        subscription.subscribers[subscriber] += 1
        return subscription

    def remove(self, key: Key, subscriber: Subscriber) -> None:
        subscribers = self._open[key].subscribers
        subscribers[subscriber] -= 1
        if not subscribers[subscriber]:
            del subscribers[subscriber]
        if not subscribers:
            del self._open[key]
            self.store.unlisten(key)

    @asynccontextmanager
    async def subscribe(self, key: Key, subscriber: Subscriber) -> AsyncIterator[Subscription]:
        """Subscribes for the length of a block, starting from the latest document."""
        subscription = self.add(key, subscriber)
        try:
            await subscription.refresh()
            yield subscription
        finally:
            self.remove(key, subscriber)

    async def commit(self, write: Write) -> Committed | Conflict | Repeated:
        """Commits, and notifies the subscribers on every replica."""
        notice = None
        try:
            result = await self.store.commit(write._replace(notify=True))
            if isinstance(result, Committed) and result.document:
                notice = Notice.of(write, result.document)
            return result
        finally:
            self.notify(write.key, notice)

    def notify(self, key: Key, notice: Notice | None) -> None:
        if subscription := self._open.get(key):
            subscription.notify(notice)

    def mark_stale(self, key: Key) -> None:
        """Makes the next sweep read the document. The delay lets a pending commit finish."""
        if subscription := self._open.get(key):
            subscription.is_stale = True

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            now = self.clock()
            due = [one for one in self._open.values() if one.is_due(now)]
            for subscription in due[:_MAX_REFRESHES_PER_SWEEP]:
                subscription.refresh_soon()
