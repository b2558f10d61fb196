import pytest


@pytest.fixture
async def desk(table):
    """The GM's card for the example, which has not begun."""
    return await table.gm.run("mystery example")
