"""`ringside backup`: copies the database to a file, even while the bot runs."""

import argparse
import asyncio
from pathlib import Path

from bot.cli.databases import configured_database
from storage.engine.backups import backup_name
from storage.engine.restoring import back_up


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path",
        nargs="?",
        type=Path,
        default=Path(),
        help="a new file, or a folder for one named by the time; this folder by default",
    )
    parser.epilog = "It copies the database in DATABASE_URL. `ringside restore` reads the file."


def run(options: argparse.Namespace) -> int:
    path = options.path / backup_name("backup") if options.path.is_dir() else options.path
    asyncio.run(_back_up(path))
    print(path)
    return 0


async def _back_up(path: Path) -> None:
    async with configured_database() as database:
        await back_up(database, path)
