"""Applies the operator's transfers, each exactly once.

A `transfer` document first ties the id to one player and amount. The commit that changes the
balance then adds the id to the wallet's set of transfers, which is how a retry knows to skip it.
"""

from collections.abc import Awaitable, Callable
from hashlib import sha256

from landlord.coins.wallets import MAX_COINS, Posting, Wallet, Wallets
from landlord.documents import Documents, attempts
from landlord.errors import RefusedError, invalid
from landlord.formats.v1.coins_pb2 import StoredTransfer
from landlord.formats.v1.lobby_pb2 import StoredPlayer
from landlord.players.accounts import hash_operator_id
from landlord.players.names import require_one_line
from landlord.store import Key, Ranking, Store
from landlord.v1 import admin_pb2, coins_pb2, errors_pb2

MAX_NOTE_LENGTH = 200


def transfers_key(wallet: Wallet) -> Key:
    return Key("transfers", wallet.id)


class Transfers:
    def __init__(
        self, store: Store, wallets: Wallets, read: Callable[[str], Awaitable[Wallet]]
    ) -> None:
        self._store = store
        self._wallets = wallets
        self._read = read
        self._transfers = Documents(store, "transfer", StoredTransfer)

    async def make(
        self, player: StoredPlayer, request: admin_pb2.AddCoinsRequest
    ) -> tuple[Wallet, bool]:
        """Returns the wallet after the transfer, and whether an earlier call had made it."""
        name, amount = hash_operator_id("transfer_id", request.transfer_id), request.amount
        _check(request)
        fingerprint = sha256(f"{player.account or player.player_id} {amount}".encode()).digest()
        ours = StoredTransfer(fingerprint=fingerprint[:16], player_id=player.player_id)
        for _ in attempts():
            # The wallet is read first, so the commit fails if the transfer is made meanwhile.
            wallet = await self._read(player.player_id)
            if earlier := await self._transfers.get(name):
                if earlier.fingerprint != ours.fingerprint:
                    raise RefusedError(
                        errors_pb2.ERROR_REASON_ALREADY_EXISTS,
                        "that transfer_id already names a transfer with another player or amount",
                    )
                # If the user was deleted and created again, the coins went with the old player.
                is_for_another = earlier.player_id != player.player_id
                if is_for_another or await self._is_made(wallet, name):
                    return await self._read(player.player_id), True
            wallet.require(-amount, "the transfer")
            if amount > 0 and wallet.balance + amount > MAX_COINS:
                raise invalid("a transfer cannot raise a balance above 10^15")
            if not (earlier or await self._transfers.create(name, ours)):
                continue
            line = coins_pb2.LedgerEntry(
                cause=coins_pb2.LEDGER_CAUSE_TRANSFER,
                amount=amount,
                transfer_id=request.transfer_id,
                note=request.note,
            )
            wallet.post(Posting([line]))
            if await self._wallets.commit(wallet, Ranking(transfers_key(wallet), name, 0)):
                break
        return wallet, False

    async def _is_made(self, wallet: Wallet, name: str) -> bool:
        return await self._store.rank_of(transfers_key(wallet), name) is not None


def _check(request: admin_pb2.AddCoinsRequest) -> None:
    if not 0 < abs(request.amount) <= MAX_COINS:
        raise invalid(f"amount is from 1 to 10^15, or its negative, not {request.amount:,}")
    if len(request.note) > MAX_NOTE_LENGTH:
        raise invalid(f"a note has at most {MAX_NOTE_LENGTH} characters")
    require_one_line(request.note, "a note")
