"""The parts of a running engine on which the lobby builds."""

from typing import NamedTuple

from landlord.background import Background
from landlord.clock import Clock
from landlord.settings import Settings
from landlord.store import Store
from landlord.subscriptions import Subscriptions
from landlord.tables.house.advice import Advisor, RankMoves
from landlord.tables.service import Tables
from landlord.timers import Timers


class Runtime(NamedTuple):
    store: Store
    settings: Settings
    clock: Clock
    background: Background
    timers: Timers
    subscriptions: Subscriptions
    advisor: Advisor
    tables: Tables

    @classmethod
    def assemble(
        cls, store: Store, settings: Settings, clock: Clock, rank_moves: RankMoves
    ) -> "Runtime":
        background, advisor = Background(), Advisor(rank_moves)
        timers = Timers(store, clock, background)
        subscriptions = Subscriptions(store, clock, background)
        tables = Tables(subscriptions, settings, timers, advisor)
        return cls(store, settings, clock, background, timers, subscriptions, advisor, tables)
