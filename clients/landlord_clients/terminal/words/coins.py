"""The text for coins: balances, their changes, and the rooms that are played for them."""

from collections.abc import Iterable

from landlord.v1 import coins_pb2, lobby_pb2
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.columns import Number, printable
from landlord_clients.terminal.words.language import _


def amount(coins: int) -> Number:
    return Number(f"{coins:,}")


def balance(wallet: coins_pb2.Wallet) -> str:
    if wallet.currency == coins_pb2.CURRENCY_PLAY_COINS:
        return _("Play coins: {coins:,}", coins=wallet.balance)
    return _("Coins: {coins:,}", coins=wallet.balance)


def cause(value: coins_pb2.LedgerCause.ValueType) -> str:
    return {
        coins_pb2.LEDGER_CAUSE_TRANSFER: _("transfer"),
        coins_pb2.LEDGER_CAUSE_STARTING_COINS: _("starting coins"),
        coins_pb2.LEDGER_CAUSE_TOP_UP: _("daily top-up"),
        coins_pb2.LEDGER_CAUSE_GAME: _("game"),
        coins_pb2.LEDGER_CAUSE_FEE: _("fee"),
        coins_pb2.LEDGER_CAUSE_ENTRY_FEE: _("entry fee"),
        coins_pb2.LEDGER_CAUSE_PRIZE: _("prize"),
        coins_pb2.LEDGER_CAUSE_DELETION: _("deletion"),
    }.get(value, "?")


def changes(entries: Iterable[coins_pb2.LedgerEntry]) -> str:
    """Returns some changes of a balance on one line, such as "game +240, fee -20"."""
    return terms.join_list(f"{cause(each.cause)} {terms.score(each.amount)}" for each in entries)


def room_name(room: lobby_pb2.Room) -> str:
    """Returns a room's name. Only the names that a server starts with are translated."""
    return {
        ("play-beginner", "Beginner"): _("Beginner"),
        ("play-intermediate", "Intermediate"): _("Intermediate"),
        ("play-advanced", "Advanced"): _("Advanced"),
    }.get((room.room_id, room.name)) or printable(room.name)


def limits(room: lobby_pb2.Room) -> Number:
    most = f"–{room.max_coins:,}" if room.max_coins else "+"
    return Number(f"{room.min_coins:,}{most}")
