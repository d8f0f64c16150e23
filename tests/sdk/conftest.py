import pytest

from tests.sdk.network import connect, serve, target

__all__ = ["connect", "serve", "target"]


@pytest.fixture
def store_kind():
    return "sqlite"
