"""Players' coins: balances, ledgers, the operator's transfers, and the audit.

No commit moves coins between two wallets, which may be in different shards. Coins are first held in
a wallet, under the id of a game or a tournament. One commit later removes the hold and applies the
result. A retry finds no hold, so each result is applied exactly once.
"""

from landlord.coins.service import Coins
from landlord.coins.wallets import MAX_COINS, Wallet

__all__ = ["MAX_COINS", "Coins", "Wallet"]
