import pytest

from tests.support.wire import connect


@pytest.fixture
async def channel(engine):
    async with connect(await engine.listen()) as channel:
        yield channel
