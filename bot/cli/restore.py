"""`ringside restore`: fills an empty database from a backup, or moves SQLite to PostgreSQL."""

import argparse
import asyncio
from pathlib import Path

from bot.cli.databases import configured_database
from storage.engine.restoring import restore


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a backup, or the bot's own SQLite database")
    parser.epilog = "It fills the database in DATABASE_URL, which must hold no games."


def run(options: argparse.Namespace) -> int:
    print(f"Copied {options.file}. Rows: {asyncio.run(_restore(options.file)):,}.")
    return 0


async def _restore(path: Path) -> int:
    async with configured_database() as database:
        return await restore(database, path)
