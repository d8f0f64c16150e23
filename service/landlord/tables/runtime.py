"""The infrastructure and the tables, which every service above them needs."""

from landlord.clock import Clock
from landlord.infrastructure import Infrastructure
from landlord.settings import Settings
from landlord.store import Store
from landlord.tables.house.advice import Advisor, RankMoves
from landlord.tables.service import Tables


class Runtime(Infrastructure):
    def __init__(self, store: Store, settings: Settings, clock: Clock, rank: RankMoves) -> None:
        super().__init__(store, settings, clock)
        self.advisor = Advisor(rank)
        self.tables = Tables(self, self.advisor)
