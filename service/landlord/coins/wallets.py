"""Stores each player's wallet: the balance, what is held of it, and the ledger of its changes."""

import re
from collections.abc import AsyncIterator, Iterable
from typing import NamedTuple

from landlord.clock import millis
from landlord.documents import Documents, Draft
from landlord.errors import RefusedError, invalid
from landlord.formats.v1.coins_pb2 import StoredWallet, WalletEntry
from landlord.pagination import page_size
from landlord.store import Key, Ranking
from landlord.tables import Runtime
from landlord.v1 import coins_pb2, errors_pb2
from landlord.v1.coins_pb2 import CoinTotals, LedgerEntry

WALLET = "wallet"
MAX_COINS = 10**15
GROUPS = "0123456789abcdef"
"""Wallets are grouped by the first digit of the player's id. A group has one shard and index."""

HOLD_CHECK_MS = 30_000
"""The age at which a hold is first checked, in case a crash left it without a game."""

_KEEP_CLOSED_MS = 3_600_000
_MAX_CHECK_INTERVAL_MS = 3_600_000
_MIN_LOG_ENTRIES, _ENTRIES_PER_READ = 200, 50
_PAGE_TOKEN = re.compile(r"([0-9]{1,15})\.([0-9]{1,2})")


class Posting(NamedTuple):
    """What one event, such as a game, does to one wallet."""

    lines: Iterable[LedgerEntry]
    house_net: int = 0
    """What the house bots won in the game. Only one of the game's postings has it."""


def index_key(group: str) -> Key:
    """Returns the key of the ranked set that lists a group's players who have a wallet."""
    return Key("wallets", group)


def apply(totals: CoinTotals, posting: Posting) -> list[LedgerEntry]:
    """Adds the posting to the totals. Returns its lines, each with the balance after it."""
    totals.house_net += posting.house_net
    lines = list(posting.lines)
    for line in lines:
        totals.balances += line.amount
        line.balance = totals.balances
        match line.cause:
            case coins_pb2.LEDGER_CAUSE_GAME:
                pass  # The other side is in the other players' wallets, or in `house_net`.
            case coins_pb2.LEDGER_CAUSE_FEE | coins_pb2.LEDGER_CAUSE_ENTRY_FEE:
                totals.fees -= line.amount
            case coins_pb2.LEDGER_CAUSE_PRIZE:
                totals.fees -= line.amount
                totals.prizes += line.amount
            case coins_pb2.LEDGER_CAUSE_DELETION:
                totals.put_in += line.amount
                totals.deleted -= line.amount
            case _:
                totals.put_in += line.amount
    return lines


def removal_time(stored: StoredWallet) -> int | None:
    """Returns when a deleted player's wallet is removed. It waits for any audit under way."""
    is_finished = stored.closed_at and not stored.holds
    return max(stored.closed_at, stored.changed_at) + _KEEP_CLOSED_MS if is_finished else None


def add_totals(totals: CoinTotals, more: CoinTotals) -> None:
    for name in ("put_in", "balances", "fees", "house_net", "prizes", "deleted"):
        setattr(totals, name, getattr(totals, name) + getattr(more, name))


class Wallet(Draft[StoredWallet]):
    """A draft of a player's wallet. Change it with `post`, and store it with `Wallets.commit`."""

    lines: tuple[LedgerEntry, ...] = ()
    """The changes that have yet to be committed."""

    @property
    def player_id(self) -> str:
        return self.id.partition(".")[2]

    @property
    def currency(self) -> coins_pb2.Currency.ValueType:
        return self.stored.totals.currency

    @property
    def balance(self) -> int:
        return self.stored.totals.balances

    @property
    def held(self) -> int:
        return sum(hold.amount for hold in self.stored.holds.values())

    @property
    def available(self) -> int:
        return self.balance - self.held

    @property
    def games(self) -> list[str]:
        """The ids of the games that hold coins."""
        return [game_id for game_id, hold in self.stored.holds.items() if hold.queue]

    def post(self, posting: Posting) -> None:
        self.lines += tuple(apply(self.stored.totals, posting))

    def require(self, needed: int, what: str) -> None:
        """Refuses unless this many coins are free. `what` names the thing that needs them."""
        if self.available >= needed:
            return
        if self.balance >= needed:
            self.require_no_game()
        held = f", apart from {self.held:,} that are held" if self.held else ""
        raise RefusedError(
            errors_pb2.ERROR_REASON_NOT_ENOUGH_COINS,
            f"{what} needs {needed:,} coins, and the balance is {self.available:,}{held}",
            shortfall=errors_pb2.Shortfall(needed=needed, available=self.available),
        )

    def require_no_game(self) -> None:
        for game_id in self.games:
            raise RefusedError(
                errors_pb2.ERROR_REASON_PURSE_IN_USE,
                f"table {game_id.partition('.')[0]} holds these coins until its game ends",
            )


class Wallets:
    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.store
        self._clock = runtime.clock
        self._retention = millis(runtime.settings.record_retention)
        self._documents = Documents(runtime.store, WALLET, StoredWallet, self._due)

    async def read(self, player_id: str) -> Wallet:
        """Returns the player's wallet, which is blank if they have none."""
        key = self._documents.key(f"{player_id[0]}.{player_id}")
        return Wallet(self._documents, key.id, await self._store.load(key))

    async def commit(self, wallet: Wallet, *rankings: Ranking) -> bool:
        """Stores the wallet with its new lines. Returns False if another writer came first."""
        stored, now, keep_from = wallet.stored, self._clock(), 0
        if stored.closed_at and wallet.available:
            deletion = LedgerEntry(cause=coins_pb2.LEDGER_CAUSE_DELETION, amount=-wallet.available)
            wallet.post(Posting([deletion]))
        if not wallet.base:
            rankings += (Ranking(index_key(wallet.id[0]), wallet.player_id, 0),)
        if now - stored.trim_marked_at >= self._retention:
            keep_from = max(min(stored.trim_version, wallet.version - _MIN_LOG_ENTRIES), 0)
            stored.trim_version, stored.trim_marked_at = wallet.version, now
        entry = b""
        if wallet.lines:
            entry = WalletEntry(lines=wallet.lines, made_at=now).SerializeToString()
            stored.changed_at, wallet.lines = now, ()
        return await wallet.save(*rankings, entry=entry, keep_from=keep_from)

    async def entries(self, wallet: Wallet, last: int) -> AsyncIterator[tuple[int, WalletEntry]]:
        """Yields the versions and entries of the wallet's log, from version `last` backwards."""
        while last > 0:
            first = max(last - _ENTRIES_PER_READ + 1, 1)
            read = await self._store.read_log(
                self._documents.key(wallet.id), first, last - first + 1
            )
            for entry in reversed(read):
                if entry.version <= last:
                    yield entry.version, WalletEntry.FromString(entry.body)
            last = first - 1 if read and read[0].version == first else 0

    async def ledger(self, wallet: Wallet, size: int, token: str) -> tuple[list[LedgerEntry], str]:
        """Returns a page of the changes, newest first, and the token of the next page."""
        size, match = page_size(size), _PAGE_TOKEN.fullmatch(token)
        if token and not match:
            raise invalid("page_token is not one that this call returned")
        start = (int(match[1]), int(match[2])) if match else (wallet.version + 1, 0)
        page: list[LedgerEntry] = []
        async for version, entry in self.entries(wallet, min(start[0], wallet.version)):
            for number, line in reversed(list(enumerate(entry.lines))):
                if (version, number) > start:
                    continue
                if len(page) == size:
                    return page, f"{version}.{number}"
                line.time.FromMilliseconds(entry.made_at)
                page.append(line)
        return page, ""

    def _due(self, stored: StoredWallet) -> int | None:
        if not stored.holds:
            return removal_time(stored)
        # The wait doubles each time, since a tournament can hold a fee for weeks.
        age = self._clock() - max(hold.since for hold in stored.holds.values())
        return self._clock() + min(max(age, HOLD_CHECK_MS), _MAX_CHECK_INTERVAL_MS)
