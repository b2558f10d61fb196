"""A reader or a held lock stalls nobody whom it need not, and nobody for ever."""

import asyncio
from pathlib import Path

import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from bot.core.faults import is_storage_trouble
from storage.engine import database as engine_module
from storage.engine.database import Database
from storage.games import create_game, find_game


@pytest.fixture
def on_sqlite(engine):
    if engine != "sqlite":
        pytest.skip("only SQLite has a log to empty")


@pytest.fixture
def on_postgres(engine):
    if engine != "postgresql":
        pytest.skip("SQLite has one lock, and no settings for a session")


async def add_game(database, guild_id):
    async with database.write(guild_id) as session:
        await create_game(session, guild_id, guild_id)


async def shown(connection, setting):
    return await connection.scalar(text(f"SHOW {setting}"))


async def test_the_log_is_emptied_once_a_reader_has_gone(on_sqlite, database, monkeypatch):
    monkeypatch.setattr(engine_module, "_CHECKPOINT_RETRY_SECONDS", 0.01)
    log_size = Path(f"{database.url.database}-wal").stat
    await add_game(database, 1)
    async with asyncio.timeout(8):  # Less than a writer waits for a lock.
        async with database.read() as reader:
            await find_game(reader, 1)
            await add_game(database, 2)
            await database.empty_write_ahead_log()
            await add_game(database, 3)
            assert log_size().st_size
        while log_size().st_size:  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def test_a_held_lock_times_out_and_spares_other_servers(on_postgres, database, database_url):
    impatient = Database(f"{database_url}?lock_timeout=1s")
    async with database.write(1):
        stuck = asyncio.create_task(add_game(impatient, 1))
        await asyncio.sleep(0)
        await asyncio.gather(*(add_game(impatient, guild_id) for guild_id in range(2, 17)))
        with pytest.raises(DBAPIError) as timeout:
            await stuck
        assert is_storage_trouble(timeout.value)
        await add_game(impatient, 17)
        assert impatient.is_stalled
    await add_game(impatient, 1)
    assert not impatient.is_stalled
    await impatient.close()


async def test_another_server_commits_while_one_holds_its_turn(on_postgres, database):
    async with asyncio.timeout(8), database.write(1):
        await asyncio.gather(*(add_game(database, guild_id) for guild_id in range(2, 17)))
    async with database.read() as session:
        assert await find_game(session, 8)


async def test_play_has_time_limits_and_a_migration_has_none(on_postgres, database):
    async with database.connect(writes=True) as connection:
        assert await shown(connection, "statement_timeout") == "0"
    async with database.read() as session:
        assert await shown(session, "statement_timeout") == "1min"
        assert await shown(session, "lock_timeout") == "10s"
        assert await shown(session, "idle_in_transaction_session_timeout") == "2min"


async def test_a_locked_sqlite_file_counts_as_a_stall(on_sqlite, database, monkeypatch):
    monkeypatch.setattr(engine_module, "_WAIT_SECONDS", 0.01)
    impatient = Database(str(database.url))
    async with database.write(1) as session:
        await create_game(session, 1, 1)
        with pytest.raises(DBAPIError):
            await add_game(impatient, 2)
    assert impatient.is_stalled
    await impatient.close()
