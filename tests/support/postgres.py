"""Throwaway databases on the PostgreSQL server that `RINGSIDE_TEST_POSTGRES` names."""

import asyncio
import os
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from sqlalchemy import make_url

from storage.engine.database import Database

ENGINES = ("sqlite", "postgresql")

_NO_SERVER = "no PostgreSQL server: run the tests through .ci/with-postgres"


def finish(work):
    """On a thread and a loop of its own, so that it disturbs no test's loop."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, work).result()


async def open_once(url):
    database = Database(url)
    try:
        await database.open()
    finally:
        await database.close()


@contextmanager
def scratch_database(like=None):
    """The URL of an empty database, or of a copy of the one at the URL `like`."""
    server = os.environ.get("RINGSIDE_TEST_POSTGRES")
    if not server:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(_NO_SERVER)
    name = f"ringside_test_{uuid.uuid4().hex}"
    template = make_url(like).database if like else "template0"
    finish(_execute(server, f"CREATE DATABASE {name} TEMPLATE {template}"))
    try:
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
    finally:
        finish(_execute(server, f"DROP DATABASE {name} WITH (FORCE)"))


async def _execute(server, statement):
    import asyncpg  # An extra, which a run without PostgreSQL does not need.

    connection = await asyncpg.connect(server)
    try:
        await connection.execute(statement)
    finally:
        await connection.close()
