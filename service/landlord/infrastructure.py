"""The machinery that every service of the engine builds on. It knows nothing of the game."""

from landlord.background import Background
from landlord.clock import Clock
from landlord.settings import Settings
from landlord.store import Store
from landlord.subscriptions import Subscriptions
from landlord.timers import Timers


class Infrastructure:
    def __init__(self, store: Store, settings: Settings, clock: Clock) -> None:
        self.store, self.settings, self.clock = store, settings, clock
        self.background = Background()
        self.timers = Timers(store, clock, self.background)
        self.subscriptions = Subscriptions(store, clock, self.background)
