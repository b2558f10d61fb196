"""What a host may write in DATABASE_URL, and what they are told when it does not work."""

import sys

import pytest
from sqlalchemy import make_url

from rules.refusal import Refusal
from storage.engine.database import Database
from tests.support.postgres import open_once


def changed(url, **parts):
    return make_url(url).set(**parts).render_as_string(hide_password=False)


@pytest.mark.parametrize("scheme", ["postgres", "postgresql+asyncpg", "postgresql+psycopg2"])
async def test_the_usual_spellings_and_options_connect(migrated_server, scheme):
    options = {"sslmode": "disable", "application_name": "fight night"}
    database = Database(changed(migrated_server, drivername=scheme, query=options))
    async with database.connect(writes=False) as connection:
        name = (await connection.exec_driver_sql("SHOW application_name")).scalar()
    await database.close()
    assert name == "fight night"


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"password": "hunter2@/"}, "password authentication failed"),
        ({"database": "missing"}, '"missing" does not exist'),
        ({"query": {"sslmode": "require"}}, "rejected SSL"),
    ],
)
async def test_a_server_that_says_no_is_quoted_without_the_password(migrated_server, parts, cause):
    url = changed(migrated_server, **parts)
    with pytest.raises(Refusal, match=cause) as refusal:
        await open_once(url)
    assert make_url(url).password not in str(refusal.value)


def test_a_missing_driver_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "asyncpg", None)
    with pytest.raises(Refusal, match=r"pip install .*\[postgres\]"):
        Database("postgres://127.0.0.1/games")


@pytest.mark.parametrize("url", ["sqlite://", "sqlite:///", "sqlite:///:memory:"])
def test_a_database_that_would_vanish_is_refused(url):
    with pytest.raises(Refusal, match="must look like"):
        Database(url)
