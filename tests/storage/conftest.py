import pytest

from storage.engine.database import Database
from tests.support.postgres import scratch_database


@pytest.fixture
def blank_url(engine, tmp_path):
    """A database without so much as a table."""
    if engine == "sqlite":
        yield f"sqlite:///{tmp_path / 'blank.db'}"
    else:
        with scratch_database() as url:
            yield url


@pytest.fixture
async def blank(blank_url):
    database = Database(blank_url)
    yield database
    await database.close()
