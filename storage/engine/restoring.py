"""Taking a backup of a database that is in use, and filling an empty database from one."""

import os
import shutil
import sqlite3
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from rules.refusal import Refusal
from storage.engine.backups import copy_sqlite, opened, sqlite_file, write_backup
from storage.engine.copying import copy_rows, tables_in
from storage.engine.database import Database
from storage.engine.migrate import keep_writers_out, upgrade_keeping_ids
from storage.engine.revisions import revision_of


async def back_up(database: Database, path: Path) -> None:
    """Changes nothing in the database, and holds up nobody who is using it."""
    file = sqlite_file(database.url)
    if file and not file.is_file():
        raise Refusal(f"There is no database at {file}. Check the folder and DATABASE_URL.")
    async with database.connect(writes=False) as connection:
        if await connection.run_sync(revision_of) is None:
            raise Refusal("That database holds nothing of Ringside's. Check DATABASE_URL.")
        await connection.run_sync(write_backup, path)


async def restore(database: Database, path: Path) -> int:
    """Copy a backup or any other SQLite database of Ringside's, and give the number of rows."""
    with TemporaryDirectory() as folder:
        copy = Path(folder, "upgraded.db")
        _upgraded_copy(path, copy)
        await database.open()
        async with database.connect(writes=True) as connection, connection.begin():
            return await connection.run_sync(_fill, copy)


def _upgraded_copy(path: Path, copy: Path) -> None:
    if not path.is_file():
        raise Refusal(f"There is no file called {path}.")
    try:
        copy_sqlite(path if os.access(path.parent, os.W_OK) else _moved(path, copy.parent), copy)
        with opened(copy) as connection:
            if revision_of(connection) is None:
                raise Refusal(f"{path} is not a database of Ringside's.")
            if connection.exec_driver_sql("PRAGMA quick_check").scalar() != "ok":
                raise Refusal(f"{path} is damaged. Use another backup.")
            upgrade_keeping_ids(connection)
    except (OSError, sqlite3.Error, DBAPIError) as fault:
        raise Refusal(f"{path} cannot be read: {getattr(fault, 'orig', fault)}.") from None


def _moved(path: Path, folder: Path) -> Path:
    """SQLite cannot read a database in WAL mode unless it may write to that folder."""
    for ending in ("", "-wal"):
        if (file := Path(f"{path}{ending}")).exists():
            shutil.copyfile(file, folder / f"original.db{ending}")
    return folder / "original.db"


def _fill(target: Connection, path: Path) -> int:
    keep_writers_out(target)
    # Merely starting the bot fills this, and the next start does so again.
    target.exec_driver_sql("DELETE FROM membership")
    if any(target.execute(table.select().limit(1)).first() for table in tables_in(target)):
        raise Refusal(
            "The database in DATABASE_URL already holds games, so nothing was copied. "
            "Move it aside, or name a new one."
        )
    with opened(path) as source:
        return copy_rows(source, target)
