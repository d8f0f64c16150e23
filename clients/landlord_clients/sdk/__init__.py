"""The Python SDK: it signs in, reconnects, resumes and retries safely by itself.

`Client` is one player, for asyncio, and `BlockingClient` is the same for scripts. Results are
the messages of `landlord.v1`, and every failure is a `LandlordError`.
"""

from landlord_clients.sdk._admin import Admin
from landlord_clients.sdk._blocking import (
    BlockingAdmin,
    BlockingClient,
    BlockingTable,
    BlockingTournament,
)
from landlord_clients.sdk._client import Client
from landlord_clients.sdk._connection import Connection
from landlord_clients.sdk._errors import LandlordError
from landlord_clients.sdk._logins import SavedLogin
from landlord_clients.sdk._table import Table
from landlord_clients.sdk._tournament import Tournament

__all__ = [
    "Admin",
    "BlockingAdmin",
    "BlockingClient",
    "BlockingTable",
    "BlockingTournament",
    "Client",
    "Connection",
    "LandlordError",
    "SavedLogin",
    "Table",
    "Tournament",
]
