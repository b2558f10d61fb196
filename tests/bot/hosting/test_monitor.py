"""`/health` notices a database that can be read but not written."""

import aiohttp
import pytest
from sqlalchemy.exc import DBAPIError

from bot.app import create_bot
from bot.hosting.monitor import monitor
from storage.engine import database as engine_module
from storage.games import create_game
from tests.support.loopback import free_port


async def test_health_fails_from_a_timed_out_write_until_one_works(config, database, monkeypatch):
    monkeypatch.setattr(engine_module, "_WAIT_SECONDS", 0.5)
    monkeypatch.setitem(engine_module._POSTGRES_TIMEOUTS, "lock_timeout", "10ms")
    port = free_port()
    bot = create_bot(config.model_copy(update={"ringside_monitor_port": port}))

    async def is_healthy():
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}/health") as answer:
            return (await answer.json())["database"]

    async def write():
        async with bot.database.write(1) as session:
            await create_game(session, 2, 1)

    async with monitor(bot):
        async with database.write(1) as session:
            await create_game(session, 1, 1)
            assert await is_healthy()
            with pytest.raises(DBAPIError):
                await write()
            assert not await is_healthy()
        await write()
        assert await is_healthy()
    await bot.database.close()
