"""The host's database, for a command that works on it without the bot."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.config import Config
from bot.hosting.logs import LogFormatter
from rules.refusal import Refusal
from storage.engine.database import Database


@asynccontextmanager
async def configured_database() -> AsyncIterator[Database]:
    config = Config()
    database = Database(config.database_url)
    try:
        yield database
    except Refusal as refusal:
        raise Refusal(LogFormatter(config).hide(str(refusal))) from None
    finally:
        await database.close()
