"""Adds up every wallet, while games go on.

Wallets are read one after another, so a game can be seen in one player's wallet and not yet in
another's. The audit therefore notes which recent games each wallet has, and which games hold its
coins. Afterwards it reads those games' records, and adds the postings that it has not seen.
"""

import asyncio
from collections import defaultdict

from landlord import pacing
from landlord.coins import games
from landlord.coins.closed import KEPT_ENTRIES, closed_wallets
from landlord.coins.wallets import GROUPS, Wallet, Wallets, add_totals, apply, index_key
from landlord.formats.v1.coins_pb2 import RemovedWallet
from landlord.tables import EndedGame, Runtime
from landlord.v1 import admin_pb2, coins_pb2

_MARGIN_MS = 60_000
"""The most by which replicas' clocks may differ, or a commit may be late."""

_AT_ONCE, _MAX_OVERDRAWN = 100, 100


async def audit(runtime: Runtime, wallets: Wallets) -> admin_pb2.AuditCoinsResponse:
    return await _Audit(runtime, wallets).run()


class _Audit:
    def __init__(self, runtime: Runtime, wallets: Wallets) -> None:
        self._store = runtime.store
        self._records = runtime.tables.records
        self._wallets = wallets
        self._recent = runtime.clock() - _MARGIN_MS
        """A game that ended before this time was in every wallet, as a hold or a result."""
        self._report = report = admin_pb2.AuditCoinsResponse()
        self._totals = {
            coins_pb2.CURRENCY_COINS: report.coins,
            coins_pb2.CURRENCY_PLAY_COINS: report.play_coins,
        }
        self._held = defaultdict[str, dict[str, int]](dict)
        """By game and then player: the coins that were seen held."""
        self._settled = defaultdict[str, set[str]](set)
        """By game: the players in whose wallets its result was seen, if that was recent."""

    async def run(self) -> admin_pb2.AuditCoinsResponse:
        for group in GROUPS:
            await self._add_group(group)
        async for some in pacing.slices([*self._held.keys() | self._settled.keys()], _AT_ONCE):
            for ended in await asyncio.gather(*map(self._records.find, some)):
                if ended:
                    self._complete(ended)
        for currency, one in self._totals.items():
            one.currency = currency
            one.discrepancy = one.balances + one.fees + one.house_net - one.put_in
        is_off = any(one.discrepancy for one in self._totals.values())
        self._report.adds_up = not (is_off or self._report.overdrawn_player_ids)
        return self._report

    async def _add_group(self, group: str) -> None:
        documents = closed_wallets(self._store)
        closed, seen, after = await documents.read_or_blank(group), set[str](), None
        for currency, totals in self._totals.items():
            add_totals(totals, closed.stored.totals[currency])
        while page := await self._store.ranked(index_key(group), _AT_ONCE, after):
            found = await asyncio.gather(*(self._wallets.read(player) for player, _ in page))
            await asyncio.gather(*(self._add_wallet(wallet) for wallet in found if wallet.base))
            seen.update(one.player_id for one in found if one.base and one.stored.closed_at)
            after = page[-1]
        # These wallets were removed during the scan, some before it reached them.
        for entry in await self._store.read_log(
            documents.key(group), closed.version + 1, KEPT_ENTRIES
        ):
            if (removed := RemovedWallet.FromString(entry.body)).player_id not in seen:
                add_totals(self._totals[removed.totals.currency], removed.totals)

    async def _add_wallet(self, wallet: Wallet) -> None:
        totals, overdrawn = self._totals[wallet.currency], self._report.overdrawn_player_ids
        add_totals(totals, wallet.stored.totals)
        totals.held += wallet.held
        totals.players += not wallet.stored.closed_at
        if wallet.available < 0 and len(overdrawn) < _MAX_OVERDRAWN:
            overdrawn.append(wallet.player_id)
        for game_id in wallet.games:
            self._held[game_id][wallet.player_id] = wallet.stored.holds[game_id].amount
        if wallet.stored.changed_at < (oldest := self._recent - _MARGIN_MS):
            return
        async for _, entry in self._wallets.entries(wallet, wallet.version):
            if entry.lines and entry.made_at < oldest:
                break
            for line in entry.lines:
                if line.game_id:
                    self._settled[line.game_id].add(wallet.player_id)

    def _complete(self, ended: EndedGame) -> None:
        """Adds the game's postings that the wallets did not have when they were read."""
        totals, held = self._totals[ended.stored.currency], self._held[ended.game_id]
        is_recent = ended.stored.ended_at >= self._recent
        for player_id, posting in games.postings(ended).items():
            if player_id in held or (is_recent and player_id not in self._settled[ended.game_id]):
                apply(totals, posting)
                totals.held -= held.get(player_id, 0)
