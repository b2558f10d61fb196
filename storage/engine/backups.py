"""A backup is one SQLite file, whichever engine it was taken from."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, Connection, NullPool, create_engine
from sqlalchemy.exc import OperationalError

from rules.refusal import Refusal
from storage.engine.copying import copy_rows
from storage.engine.revisions import revision_of, upgrade


def backup_name(label: str) -> str:
    return f"ringside-{label}-{datetime.now(UTC):%Y%m%d-%H%M%S}.db"


def sqlite_file(url: URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def write_backup(source: Connection, path: Path) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    if path.exists():
        raise Refusal(f"{path} already exists. Choose another name.")
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".ringside-") as folder:
            draft = Path(folder, "backup.db")
            draft.touch(mode=0o600)
            if original := sqlite_file(source.engine.url):
                copy_sqlite(original, draft)
                # Out of WAL mode, it can be read where nothing can be written.
                with closing(sqlite3.connect(draft)) as copy:
                    copy.execute("PRAGMA journal_mode=DELETE")
            else:
                _copy_server(source, draft)
            draft.rename(path)
    except (OSError, sqlite3.Error, OperationalError) as fault:
        cause = getattr(fault, "strerror", None) or getattr(fault, "orig", fault)
        raise Refusal(f"The backup {path} cannot be written: {cause}.") from None


def copy_sqlite(original: Path, copy: Path) -> None:
    """As it stood at one moment, with whatever is still in its write-ahead log."""
    with closing(sqlite3.connect(original)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)


@contextmanager
def opened(path: Path) -> Iterator[Connection]:
    with create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool).begin() as it:
        yield it


def _copy_server(source: Connection, copy: Path) -> None:
    with opened(copy) as target:
        upgrade(target, revision_of(source) or "base")
        copy_rows(source, target)
