"""The Python SDK, which signs in, reconnects, resumes streams and retries calls safely.

Use `Client` to act as one player with asyncio, or `BlockingClient` for the same calls without
`await`. Use `Admin` for an operator's calls. Results are the protobuf messages of `landlord.v1`. A
call that fails raises `LandlordError`.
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
