"""Removes deleted players' wallets, and keeps their totals so that the audit still adds up."""

from landlord.coins.transfers import transfers_key
from landlord.coins.wallets import Wallet, add_totals, index_key
from landlord.documents import Documents, attempts
from landlord.formats.v1.coins_pb2 import RemovedWallet, StoredClosedWallets
from landlord.store import Ranking, Store

KEPT_ENTRIES = 10_000
_MEMBERS_AT_ONCE = 500


def closed_wallets(store: Store) -> Documents[StoredClosedWallets]:
    return Documents(store, "closed-wallets", StoredClosedWallets)


async def remove(store: Store, wallet: Wallet) -> None:
    """Deletes a closed wallet. One commit keeps its totals and takes it out of the index."""
    group, totals = wallet.player_id[0], wallet.stored.totals
    for _ in attempts():
        closed = await closed_wallets(store).read_or_blank(group)
        if await store.rank_of(index_key(group), wallet.player_id) is None:
            break
        add_totals(closed.stored.totals[wallet.currency], totals)
        if await closed.save(
            Ranking(index_key(group), wallet.player_id, None),
            entry=RemovedWallet(player_id=wallet.player_id, totals=totals).SerializeToString(),
            keep_from=max(closed.version - KEPT_ENTRIES, 0),
        ):
            break
    while page := await store.ranked(key := transfers_key(wallet), _MEMBERS_AT_ONCE):
        await store.rank([Ranking(key, member, None) for member, _ in page])
    await wallet.delete()
