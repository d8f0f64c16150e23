"""The SDK without `await`, for scripts. Each call runs on an event loop in a background thread."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator
from functools import cache, wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from landlord.v1 import tournament_pb2
from landlord.v1.player_pb2 import Player
from landlord.v1.table_pb2 import TableView, Update
from landlord_clients.sdk._admin import Admin
from landlord_clients.sdk._client import Client
from landlord_clients.sdk._table import Table
from landlord_clients.sdk._tournament import Tournament

P = ParamSpec("P")
T = TypeVar("T")
U = TypeVar("U")


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="landlord-sdk", daemon=True).start()
    return loop


_loop_lock = threading.Lock()


def _wait(work: Coroutine[Any, Any, T]) -> T:
    """Runs a coroutine on the background loop and returns its result. Ctrl-C cancels it."""
    with _loop_lock:
        future = asyncio.run_coroutine_threadsafe(work, _loop())
    try:
        return future.result()
    finally:
        future.cancel()


def _blocking(
    method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[Any, P], T]:
    """Wraps an async method of `self._inner` as a blocking method."""

    @wraps(method)
    def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return _wait(method(self._inner, *args, **kwargs))

    return call


def _blocking_as(
    wrap: Callable[[T], U], method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]
) -> Callable[Concatenate[Any, P], U]:
    """Wraps an async method as `_blocking` does, and passes its result through `wrap`."""

    @wraps(method)
    def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> U:
        return wrap(_wait(method(self._inner, *args, **kwargs)))

    return call


def _blocking_iterator(
    method: Callable[Concatenate[Any, P], AsyncGenerator[T, None]],
) -> Callable[Concatenate[Any, P], Iterator[T]]:
    """Wraps a method that returns an async generator as one that returns an ordinary iterator."""

    @wraps(method)
    def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        # The event loop closes this generator when it is garbage collected.
        items = method(self._inner, *args, **kwargs)

        async def next_item() -> T | None:
            return await anext(items, None)

        while (item := _wait(next_item())) is not None:
            yield item

    return call


class BlockingTable:
    """A `Table` without `await`. Iterate over it with `for` in place of `async for`."""

    def __init__(self, table: Table) -> None:
        self._inner = table

    @property
    def view(self) -> TableView:
        return self._inner.view

    @property
    def id(self) -> str:
        return self._inner.id

    @property
    def connected(self) -> bool:
        return self._inner.connected

    @property
    def deal_checked(self) -> bool:
        return self._inner.deal_checked

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Update:
        try:
            return _wait(self._inner.__anext__())
        except StopAsyncIteration:
            raise StopIteration from None

    move = _blocking(Table.move)
    play_game = _blocking(Table.play_game)
    play_again = _blocking(Table.play_again)
    end_series = _blocking(Table.end_series)
    add_bot = _blocking(Table.add_bot)
    remove_bot = _blocking(Table.remove_bot)
    remove_player = _blocking(Table.remove_player)
    show_hand = _blocking(Table.show_hand)
    set_autoplay = _blocking(Table.set_autoplay)
    emote = _blocking(Table.emote)
    take_back = _blocking(Table.take_back)
    hint = _blocking(Table.hint)
    full_hint = _blocking(Table.full_hint)
    leave = _blocking(Table.leave)
    close = _blocking(Table.close)


class BlockingTournament:
    """A `Tournament` without `await`."""

    def __init__(self, tournament: Tournament) -> None:
        self._inner = tournament

    @property
    def state(self) -> tournament_pb2.Tournament:
        return self._inner.state

    @property
    def id(self) -> str:
        return self._inner.id

    def next_table(self) -> BlockingTable | None:
        table = _wait(self._inner.next_table())
        return BlockingTable(table) if table else None

    start = _blocking(Tournament.start)
    cancel = _blocking(Tournament.cancel)
    remove = _blocking(Tournament.remove)
    hand_to_bot = _blocking(Tournament.hand_to_bot)
    leave = _blocking(Tournament.leave)
    watch = _blocking_iterator(Tournament.watch)
    standings = _blocking(Tournament.standings)
    results = _blocking(Tournament.results)


class BlockingClient:
    """A `Client` without `await`. It takes the same arguments. A `with` statement signs it in."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._inner = Client(*args, **kwargs)

    def __enter__(self) -> Self:
        _wait(self._inner.__aenter__())
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def token(self) -> str:
        return self._inner.token

    @property
    def player(self) -> Player:
        return self._inner.player

    close = _blocking(Client.close)
    call = _blocking(Client.call)
    stream = _blocking_iterator(Client.stream)
    create_table = _blocking_as(BlockingTable, Client.create_table)
    join_table = _blocking_as(BlockingTable, Client.join_table)
    watch_table = _blocking_as(BlockingTable, Client.watch_table)
    find_table = _blocking_as(BlockingTable, Client.find_table)
    quick_match = _blocking_as(BlockingTable, Client.quick_match)
    rated_match = _blocking_as(BlockingTable, Client.rated_match)
    room_match = _blocking_as(BlockingTable, Client.room_match)
    start_ladder_game = _blocking_as(BlockingTable, Client.start_ladder_game)
    start_puzzle = _blocking_as(BlockingTable, Client.start_puzzle)
    play_on = _blocking_as(BlockingTable, Client.play_on)
    create_tournament = _blocking_as(BlockingTournament, Client.create_tournament)
    join_tournament = _blocking_as(BlockingTournament, Client.join_tournament)
    watch_tournament = _blocking_as(BlockingTournament, Client.watch_tournament)
    rename = _blocking(Client.rename)
    delete_guest = _blocking(Client.delete_guest)
    allowed = _blocking(Client.allowed)
    rooms = _blocking(Client.rooms)
    wallet = _blocking(Client.wallet)
    coins = _blocking(Client.coins)
    ledger = _blocking(Client.ledger)
    open_tables = _blocking(Client.open_tables)
    my_tables = _blocking(Client.my_tables)
    record = _blocking(Client.record)
    share = _blocking(Client.share)
    shared_record = _blocking(Client.shared_record)
    shared_game = _blocking(Client.shared_game)
    export = _blocking(Client.export)
    review = _blocking(Client.review)
    profile = _blocking(Client.profile)
    history = _blocking(Client.history)
    leaders = _blocking(Client.leaders)
    tournaments = _blocking(Client.tournaments)
    ladder = _blocking(Client.ladder)
    puzzles = _blocking(Client.puzzles)
    analyse = _blocking(Client.analyse)
    analyse_game = _blocking(Client.analyse_game)
    weaknesses = _blocking(Client.weaknesses)
    exercises = _blocking(Client.exercises)
    answer_exercise = _blocking(Client.answer_exercise)


class BlockingAdmin:
    """An `Admin` without `await`. It takes the same arguments."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._inner = Admin(*args, **kwargs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    close = _blocking(Admin.close)
    call = _blocking(Admin.call)
    stream = _blocking_iterator(Admin.stream)
    issue_token = _blocking(Admin.issue_token)
    update_account = _blocking(Admin.update_account)
    add_coins = _blocking(Admin.add_coins)
    coins = _blocking(Admin.coins)
    ledger = _blocking(Admin.ledger)
    audit = _blocking(Admin.audit)
    set_room = _blocking(Admin.set_room)
    delete_room = _blocking(Admin.delete_room)
    rooms = _blocking(Admin.rooms)
    live_tables = _blocking(Admin.live_tables)
    online_players = _blocking(Admin.online_players)
    revoke_tokens = _blocking(Admin.revoke_tokens)
    delete_player = _blocking(Admin.delete_player)
    ban = _blocking(Admin.ban)
    unban = _blocking(Admin.unban)
    player = _blocking(Admin.player)
    games = _blocking(Admin.games)
    match = _blocking(Admin.match)
    view = _blocking(Admin.view)
    record = _blocking(Admin.record)
    create_match = _blocking(Admin.create_match)
    void_table = _blocking(Admin.void_table)
    create_tournament = _blocking_as(BlockingTournament, Admin.create_tournament)
    tournament = _blocking_as(BlockingTournament, Admin.tournament)
    tournaments = _blocking(Admin.tournaments)
    enter_tournament = _blocking(Admin.enter_tournament)
    withdraw_from_tournament = _blocking(Admin.withdraw_from_tournament)
    results = _blocking(Admin.results)
    watch_results = _blocking_iterator(Admin.watch_results)
