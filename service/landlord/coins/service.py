"""Reads wallets, holds their coins for games and tournaments, and settles those holds."""

import asyncio
from collections.abc import Awaitable, Callable
from weakref import WeakValueDictionary

from landlord.clock import millis
from landlord.coins import closed, games
from landlord.coins.audit import audit
from landlord.coins.transfers import Transfers
from landlord.coins.wallets import HOLD_CHECK_MS, WALLET, Posting, Wallet, Wallets, removal_time
from landlord.documents import attempts
from landlord.errors import not_open, not_permitted
from landlord.formats.v1.coins_pb2 import StoredWallet
from landlord.players.profiles import Profiles, no_such_player
from landlord.settings import DAY
from landlord.tables import EndedGame, Runtime
from landlord.v1 import admin_pb2, coins_pb2, errors_pb2
from landlord.v1.coins_pb2 import LedgerEntry

_KEPT_SETTLED = 16

Check = Callable[[str, str], Awaitable[bool]]


async def _always(_: str, __: str) -> bool:
    return True


class Coins:
    """Every method that changes a wallet is idempotent, and safe to run twice at once."""

    def __init__(self, runtime: Runtime, profiles: Profiles) -> None:
        self._runtime = runtime
        self._clock = runtime.clock
        self._settings = runtime.settings
        self._records = runtime.tables.records
        self._profiles = profiles
        self._wallets = Wallets(runtime)
        self._transfers = Transfers(runtime.store, self._wallets, self.wallet)
        self._transferring: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.is_seated: Check = _always
        """Takes a queue and a game's id, and returns False if that game will never be played."""
        self.is_entered: Check = _always
        """Takes a tournament's id and a player's, and returns whether it still needs the hold."""
        runtime.timers.handle(WALLET, self._on_due)
        self._records.on_ended.append(self._settle_game)

    async def wallet(self, player_id: str) -> Wallet:
        """Returns the wallet, after settling its ended games and giving a guest what is due."""
        for _ in attempts():
            wallet = await self._open(player_id)
            if await self._settle_ended_games(wallet):
                continue
            if self._is_broke(wallet) and _top_up_time(wallet) <= self._clock():
                wallet.stored.topped_up_at = self._clock()
                wallet.post(_posting(coins_pb2.LEDGER_CAUSE_TOP_UP, self._settings.top_up_coins))
            if not wallet.lines or await self._wallets.commit(wallet):
                break
        return wallet

    async def peek(self, player_id: str) -> coins_pb2.Wallet:
        """Returns the player's coins without changing anything."""
        return self.to_proto(await self._open(player_id))

    def to_proto(self, wallet: Wallet) -> coins_pb2.Wallet:
        message = coins_pb2.Wallet(
            currency=wallet.currency, balance=wallet.balance, held=wallet.held
        )
        if self._is_broke(wallet) and _top_up_time(wallet) > self._clock():
            message.top_up_time.FromMilliseconds(_top_up_time(wallet))
        return message

    async def ledger(self, player_id: str, size: int, token: str) -> tuple[list[LedgerEntry], str]:
        return await self._wallets.ledger(await self.wallet(player_id), size, token)

    async def transfer(
        self, player_id: str, request: admin_pb2.AddCoinsRequest
    ) -> admin_pb2.AddCoinsResponse:
        player = (await self._profiles.load(player_id)).stored
        # One replica's transfers to a player take turns, where they would conflict and retry.
        async with self._transferring.setdefault(player_id, asyncio.Lock()):
            wallet, repeated = await self._transfers.make(player, request)
        return admin_pb2.AddCoinsResponse(wallet=self.to_proto(wallet), repeated=repeated)

    async def audit(self) -> admin_pb2.AuditCoinsResponse:
        return await audit(self._runtime, self._wallets)

    async def hold_for_game(
        self, player_id: str, game_id: str, queue: str, admit: Callable[[Wallet], None]
    ) -> int:
        """Holds all the player's free coins, unless `admit` refuses. Returns how many are held."""

        def everything(wallet: Wallet) -> int:
            admit(wallet)
            return wallet.available

        return await self._hold(player_id, game_id, queue, everything)

    async def hold_entry_fee(self, player_id: str, tournament_id: str, fee: int) -> None:
        """Holds an account's entry fee, which may be 0. Call it before entering the player."""

        def the_fee(wallet: Wallet) -> int:
            if wallet.currency != coins_pb2.CURRENCY_COINS:
                raise not_permitted(
                    "a guest cannot enter a tournament that is played for coins",
                    errors_pb2.ERROR_DETAIL_ACCOUNTS_ONLY,
                )
            wallet.require(fee, "the entry fee")
            return fee

        await self._hold(player_id, tournament_id, "", the_fee)

    async def release(self, player_id: str, hold_id: str) -> None:
        """Frees the coins that a game or a tournament holds, if it holds any."""
        for _ in attempts():
            wallet = await self._wallets.read(player_id)
            if wallet.stored.holds.pop(hold_id, None) is None or await self._wallets.commit(wallet):
                return

    async def settle_entry(self, player_id: str, tournament_id: str, prize: int) -> None:
        """Takes the entry fee that is held, and pays the prize. Without a hold it does nothing."""

        def posting(fee: int) -> Posting:
            changes = {coins_pb2.LEDGER_CAUSE_ENTRY_FEE: -fee, coins_pb2.LEDGER_CAUSE_PRIZE: prize}
            return Posting(
                LedgerEntry(cause=cause, amount=amount, tournament_id=tournament_id)
                for cause, amount in changes.items()
                if amount
            )

        await self._settle(player_id, tournament_id, posting)

    async def close(self, player_id: str) -> None:
        """Deletes a deleted player's coins. Coins that are held go once they are settled."""
        for _ in attempts():
            wallet = await self._wallets.read(player_id)
            if not wallet.base or wallet.stored.closed_at:
                return
            wallet.stored.closed_at = self._clock()
            if await self._wallets.commit(wallet):
                return

    async def _open(self, player_id: str) -> Wallet:
        """Returns the wallet of a player who exists. A new one has yet to be committed."""
        player = (await self._profiles.load(player_id)).stored
        wallet = await self._wallets.read(player_id)
        if wallet.stored.closed_at:
            raise no_such_player()
        if not wallet.base:
            wallet.stored.totals.currency = (
                coins_pb2.CURRENCY_COINS if player.user_id else coins_pb2.CURRENCY_PLAY_COINS
            )
            if not player.user_id and (gift := self._settings.starting_coins):
                wallet.post(_posting(coins_pb2.LEDGER_CAUSE_STARTING_COINS, gift))
        return wallet

    def _is_broke(self, wallet: Wallet) -> bool:
        """Returns whether this is a guest who is owed a top-up, now or later."""
        settings = self._settings
        is_low = wallet.balance < settings.top_up_below and not wallet.stored.holds
        return (
            is_low
            and wallet.currency == coins_pb2.CURRENCY_PLAY_COINS
            and settings.top_up_coins > 0
        )

    async def _hold(
        self, player_id: str, hold_id: str, queue: str, amount_of: Callable[[Wallet], int]
    ) -> int:
        for _ in attempts():
            wallet = await self.wallet(player_id)
            if hold_id in wallet.stored.settled:
                raise not_open("that game or tournament has ended")
            holds = wallet.stored.holds
            amount = holds[hold_id].amount if hold_id in holds else amount_of(wallet)
            # A repeated hold is committed too, so that a release that is under way fails.
            holds[hold_id].CopyFrom(
                StoredWallet.Hold(amount=amount, since=self._clock(), queue=queue)
            )
            if await self._wallets.commit(wallet):
                break
        return amount

    async def _settle(self, player_id: str, hold_id: str, result: Callable[[int], Posting]) -> None:
        """Replaces a hold with its result. `result` takes the amount that was held."""
        for _ in attempts():
            wallet = await self._wallets.read(player_id)
            stored = wallet.stored
            if hold_id not in stored.holds:
                return
            wallet.post(result(stored.holds[hold_id].amount))
            del stored.holds[hold_id]
            stored.settled.append(hold_id)
            del stored.settled[:-_KEPT_SETTLED]
            if await self._wallets.commit(wallet):
                return

    async def _settle_game(self, ended: EndedGame) -> None:
        async def settle(player_id: str, posting: Posting) -> None:
            await self._settle(player_id, ended.game_id, lambda _: posting)

        if ended.stored.currency:
            await asyncio.gather(*(settle(*one) for one in games.postings(ended).items()))

    async def _settle_ended_games(self, wallet: Wallet) -> bool:
        """Settles the wallet's games that have ended, and returns whether there were any."""
        found = [ended for game in wallet.games if (ended := await self._records.find(game))]
        for ended in found:
            await self._settle_game(ended)
        return bool(found)

    async def _on_due(self, wallet_id: str) -> None:
        """Releases holds that a crash has left behind, or removes a closed wallet."""
        wallet, now = await self._wallets.read(wallet_id.partition(".")[2]), self._clock()
        if not wallet.base or await self._settle_ended_games(wallet):
            return
        if (time := removal_time(wallet.stored)) and time <= now:
            await closed.remove(self._runtime.store, wallet)
            return
        for hold_id, hold in list(wallet.stored.holds.items()):
            if now - hold.since >= HOLD_CHECK_MS and not await (
                self.is_seated(hold.queue, hold_id)
                if hold.queue
                else self.is_entered(hold_id, wallet.player_id)
            ):
                del wallet.stored.holds[hold_id]
        await self._wallets.commit(wallet)


def _posting(cause: coins_pb2.LedgerCause.ValueType, amount: int) -> Posting:
    return Posting([LedgerEntry(cause=cause, amount=amount)])


def _top_up_time(wallet: Wallet) -> int:
    return wallet.stored.topped_up_at + millis(DAY)
