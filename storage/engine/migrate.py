"""Brings a database up to this release: one process at a time, backed up, and all or nothing."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection

from storage.engine.backups import backup_name, sqlite_file, write_backup
from storage.engine.copying import last_ids, set_last_ids, tables_in
from storage.engine.revisions import latest_revision, revision_of, upgrade

_log = logging.getLogger(__name__)

_MIGRATION_LOCK = int.from_bytes(b"ringside")


def migrate(connection: Connection) -> None:
    with _sparing_children(connection), connection.begin():
        # On SQLite, the transaction is itself the lock.
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        revision = revision_of(connection)
        if revision is None:
            upgrade(connection)
        elif revision != latest_revision():
            _back_up(connection, revision)
            upgrade_keeping_ids(connection)


def upgrade_keeping_ids(connection: Connection) -> None:
    """SQLite forgets the ids that a table has given out when a migration rebuilds it."""
    before = last_ids(connection)
    upgrade(connection)
    set_last_ids(connection, Counter(before) | Counter(last_ids(connection)))


def keep_writers_out(connection: Connection) -> None:
    """Until the transaction ends, as a transaction that writes does by itself on SQLite."""
    if connection.dialect.name == "postgresql":
        names = ", ".join(f'"{table.name}"' for table in tables_in(connection))
        connection.exec_driver_sql(f"LOCK TABLE {names} IN EXCLUSIVE MODE")


def _back_up(connection: Connection, revision: str) -> None:
    keep_writers_out(connection)
    file = sqlite_file(connection.engine.url)
    path = (file.parent if file else Path.cwd()) / backup_name(f"revision-{revision}")
    write_backup(connection, path)
    _log.info("Backed the database up to %s, and now upgrading it", path)


@contextmanager
def _sparing_children(connection: Connection) -> Iterator[None]:
    """SQLite alters a table by dropping it, which would delete every row that belongs to it."""
    if connection.dialect.name != "sqlite":
        yield
        return
    # On the driver's own cursor, since the pragma does nothing inside a transaction.
    cursor = connection.connection.cursor()
    cursor.execute("PRAGMA foreign_keys=OFF")
    try:
        yield
    finally:
        cursor.execute("PRAGMA foreign_keys=ON")
        cursor.close()
