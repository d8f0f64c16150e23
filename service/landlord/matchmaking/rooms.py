"""The rooms: the queues that every server has, and the coin rooms that the operator defines."""

from typing import NamedTuple, Self

from landlord.coins import MAX_COINS, Wallet
from landlord.documents import Documents, attempts
from landlord.errors import RefusedError, invalid, limit_reached, not_found, not_permitted
from landlord.formats.v1.lobby_pb2 import StoredRooms
from landlord.players.idempotency import note_request, operator_request_key
from landlord.players.names import clean_name, require_one_line
from landlord.rules import STANDARD, Rules
from landlord.settings import KindOfPlay
from landlord.tables import Runtime, house_bot
from landlord.tables.core import lifecycle
from landlord.tables.core.table import ALL_AIDS, NO_AIDS
from landlord.tables.identity import room_key
from landlord.v1 import bot_pb2, coins_pb2, convert, errors_pb2, lobby_pb2, table_pb2

MAX_ROOMS, MAX_ID_BYTES, MAX_BOT_NAMES = 100, 64, 30


class Room(NamedTuple):
    terms: lobby_pb2.Room
    rules: Rules
    queue: lobby_pb2.Queue.ValueType = lobby_pb2.QUEUE_UNSPECIFIED

    @classmethod
    def of(cls, terms: lobby_pb2.Room) -> Self:
        return cls(terms, convert.rules_from_proto(terms.rules))

    @property
    def key(self) -> str:
        return room_key(self.terms.room_id)

    @property
    def rated(self) -> bool:
        return self.queue == lobby_pb2.QUEUE_RATED

    @property
    def counts(self) -> bool:
        """Whether a rating or coins are at stake. Then a table is drawn, and plays one game."""
        return self.rated or bool(self.terms.currency)

    @property
    def kind(self) -> KindOfPlay:
        """The kind of play of a room of `Queue`."""
        return "rated_games" if self.rated else "quick_matches"

    def is_too_rich(self, wallet: Wallet) -> bool:
        return 0 < self.terms.max_coins < wallet.balance

    def admit(self, wallet: Wallet) -> None:
        """Refuses unless the wallet's player may sit down in this coin room."""
        terms = self.terms
        if wallet.currency != terms.currency:
            who, detail = "guests", errors_pb2.ERROR_DETAIL_GUESTS_ONLY
            if terms.currency == coins_pb2.CURRENCY_COINS:
                who, detail = "accounts", errors_pb2.ERROR_DETAIL_ACCOUNTS_ONLY
            raise not_permitted(f"this room is for {who}: play coins and coins never mix", detail)
        wallet.require_no_game()
        wallet.require(terms.min_coins, "this room")
        if self.is_too_rich(wallet):
            raise RefusedError(
                errors_pb2.ERROR_REASON_TOO_MANY_COINS,
                f"this room admits at most {terms.max_coins:,} coins, and the balance is "
                f"{wallet.balance:,}: choose a higher room",
            )


def _queue(number: lobby_pb2.Queue.ValueType, rules: Rules = STANDARD) -> Room:
    """Returns a room of `Queue`. Its id is in stored keys, and must never change."""
    words = lobby_pb2.Queue.Name(number).removeprefix("QUEUE_").lower().split("_")
    is_rated = number == lobby_pb2.QUEUE_RATED
    terms = lobby_pb2.Room(
        room_id="-".join(words),
        name=" ".join(words).capitalize(),
        rules=convert.rules_to_proto(rules),
        aids=(NO_AIDS if is_rated else ALL_AIDS).to_proto(),
        bot_level=bot_pb2.BOT_LEVEL_UNSPECIFIED if is_rated else bot_pb2.BOT_LEVEL_SKILLED,
    )
    return Room(terms, rules, number)


def _play_room(
    name: str, stake: int, min_coins: int, level: bot_pb2.BotLevel.ValueType, hints: bool
) -> lobby_pb2.Room:
    return lobby_pb2.Room(
        room_id=f"play-{name.lower()}",
        name=name,
        rules=convert.rules_to_proto(Rules(base_stake=stake)),
        currency=coins_pb2.CURRENCY_PLAY_COINS,
        min_coins=min_coins,
        fee=stake,
        aids=table_pb2.Aids(hints=hints, card_counter=True, emotes=True),
        bot_level=level,
    )


QUEUES = {
    room.key: room
    for room in (
        _queue(lobby_pb2.QUEUE_QUICK),
        _queue(lobby_pb2.QUEUE_RATED),
        _queue(lobby_pb2.QUEUE_WILD_CARDS, Rules(wild_cards=True)),
        _queue(lobby_pb2.QUEUE_NO_SHUFFLE, Rules(no_shuffle=True)),
        _queue(lobby_pb2.QUEUE_SHOW_HANDS, Rules(show_hands=True)),
        _queue(lobby_pb2.QUEUE_SUPER_DOUBLE, Rules(super_double=True)),
        _queue(lobby_pb2.QUEUE_TWO_PLAYERS, Rules(players=2)),
        _queue(lobby_pb2.QUEUE_FOUR_PLAYERS, Rules(players=4)),
    )
}
PLAY_ROOMS = {
    terms.room_id: terms
    for terms in (
        _play_room("Beginner", 20, 500, bot_pb2.BOT_LEVEL_NOVICE, hints=True),
        _play_room("Intermediate", 100, 4_000, bot_pb2.BOT_LEVEL_SKILLED, hints=False),
        _play_room("Advanced", 500, 20_000, bot_pb2.BOT_LEVEL_EXPERT, hints=False),
    )
}


def room_id_of(queue: int, room_id: str) -> str:
    """Returns the id of the room that a request names in either way."""
    if room_id and not queue:
        return room_id
    for room in QUEUES.values():
        if room.queue == queue and room_id in ("", room.key):
            return room.key
    names = " or ".join(lobby_pb2.Queue.Name(room.queue) for room in QUEUES.values())
    raise invalid(f"give either a room_id or a queue, which must be {names}, not {queue}")


class Rooms:
    def __init__(self, runtime: Runtime) -> None:
        self._settings = runtime.settings
        self._documents = Documents(runtime.store, "rooms", StoredRooms)

    async def coin_rooms(self) -> list[Room]:
        """Returns the coin rooms, from the lowest `min_coins`."""
        terms = (await self._coin_terms()).values()
        return [*map(Room.of, sorted(terms, key=lambda one: (one.min_coins, one.room_id)))]

    async def find(self, key: str) -> Room | None:
        if key in QUEUES:
            return QUEUES[key]
        for room_id, terms in (await self._coin_terms()).items():
            if room_key(room_id) == key:
                return Room.of(terms)
        return None

    async def load(self, room_id: str) -> Room:
        if not (room := await self.find(room_key(room_id))):
            raise not_found("there is no such room", errors_pb2.ERROR_DETAIL_NO_SUCH_ROOM)
        return room

    async def set(self, request_id: str, asked: lobby_pb2.Room, rules: Rules) -> lobby_pb2.Room:
        terms = _completed(asked, rules, self._settings.max_name_length)
        await self._replace(operator_request_key("set room", request_id), terms.room_id, terms)
        return terms

    async def delete(self, request_id: str, room_id: str) -> None:
        _check_id(room_id)
        await self._replace(operator_request_key("delete room", request_id), room_id, None)

    async def _coin_terms(self) -> dict[str, lobby_pb2.Room]:
        return self._with_play_rooms((await self._documents.read_or_blank("all")).stored)

    def _with_play_rooms(self, stored: StoredRooms) -> dict[str, lobby_pb2.Room]:
        offered = PLAY_ROOMS if self._settings.allows("play_rooms") else {}
        kept = {name: terms for name, terms in offered.items() if name not in stored.deleted}
        return kept | dict(stored.rooms)

    async def _replace(self, request: bytes, room_id: str, terms: lobby_pb2.Room | None) -> None:
        for _ in attempts():
            stored = (draft := await self._documents.read_or_blank("all")).stored
            if not note_request(stored.idempotency_keys, request):
                return
            if terms:
                stored.rooms[room_id].CopyFrom(terms)
                if len(self._with_play_rooms(stored)) > MAX_ROOMS:
                    raise limit_reached(f"a server has at most {MAX_ROOMS} coin rooms")
            else:
                stored.rooms.pop(room_id, None)
                if room_id in PLAY_ROOMS and room_id not in stored.deleted:
                    stored.deleted.append(room_id)
            if await draft.save():
                return


def _check_id(room_id: str) -> None:
    if not 0 < (size := len(room_id.encode())) <= MAX_ID_BYTES:
        raise invalid(f"room_id has from 1 to {MAX_ID_BYTES} bytes, not {size}")
    require_one_line(room_id, "room_id")
    if room_id in QUEUES:
        raise invalid(f"{room_id} is the id of a queue that every server has: choose another")


def _completed(asked: lobby_pb2.Room, rules: Rules, max_name_length: int) -> lobby_pb2.Room:
    """Returns the room with its defaults filled in. Refuses a room that could not work."""
    _check_id(asked.room_id)
    lifecycle.require_clocks(rules, private=False)
    if asked.currency not in coins_pb2.Currency.values():
        raise invalid(f"{asked.currency} is not a currency")
    for name in ("min_coins", "max_coins", "fee"):
        if not 0 <= getattr(asked, name) <= MAX_COINS:
            raise invalid(f"{name} is from 0 to 10^15, not {getattr(asked, name):,}")
    # A purse must hold at least one coin after the fee.
    min_coins = max(asked.min_coins, asked.fee + 1)
    if 0 < asked.max_coins < min_coins:
        raise invalid(f"max_coins is below the {min_coins:,} coins that are needed to enter")
    if len(asked.bot_names) > MAX_BOT_NAMES:
        raise invalid(f"a room has at most {MAX_BOT_NAMES} bot_names")
    bot_names = (clean_name(name, max_name_length) for name in asked.bot_names)
    return lobby_pb2.Room(
        room_id=asked.room_id,
        name=clean_name(asked.name, max_name_length) or asked.room_id,
        rules=convert.rules_to_proto(rules),
        currency=asked.currency or coins_pb2.CURRENCY_COINS,
        min_coins=min_coins,
        max_coins=asked.max_coins,
        fee=asked.fee,
        aids=asked.aids,
        bot_level=asked.bot_level and house_bot(asked.bot_level).house_level,
        bot_names=dict.fromkeys(filter(None, bot_names)),
    )
