"""The game's log: an entry for each change, with the steps that would reverse it.

A transaction adds one entry at most, however many documents it changes. `undo` reads the steps.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Index, bindparam, delete, exists
from sqlmodel import SQLModel, col, select
from sqlmodel.sql.expression import SelectOfScalar

from rules.saved_files import Json
from storage.documents.formats import Format
from storage.documents.mentions import LogMentionRow, note_mentions
from storage.engine import columns
from storage.engine.database import Session

KEPT_ENTRIES = 1000
"""Older ones stay only for as long as they can be undone."""
_AUTHOR, _ENTRIES = "log author", "log entries by game"


class LogEntryRow(SQLModel, table=True):
    __tablename__ = "log_entry"
    __table_args__ = (Index(None, "game_id", "id"), columns.NEVER_REUSE_IDS)

    id: int = columns.serial_id()
    game_id: int = columns.belongs_to("game", index=False)
    topic: str
    """The kind of document that the change was about."""
    user_id: int | None = columns.user_id(optional=True)
    at: float
    audience: str
    undone: bool = False
    data: Json = columns.stored_json()


class PieceHistoryRow(SQLModel, table=True):
    __tablename__ = "piece_history"

    id: int = columns.serial_id()
    piece_id: int = columns.belongs_to("piece")
    change: str
    data_before: Json = columns.stored_json()
    entry_id: int | None = columns.belongs_to("log_entry", optional=True)


class ProgressHistoryRow(SQLModel, table=True):
    __tablename__ = "progress_history"
    __table_args__ = (Index(None, "game_id", "kind", "entry_id"),)

    id: int = columns.serial_id()
    entry_id: int = columns.belongs_to("log_entry")
    game_id: int = columns.belongs_to("game", index=False)
    character_id: int = columns.belongs_to("character")
    kind: str
    data: Json = columns.stored_json()
    """The documents `before`, which is null if there was none, and `after`."""


@dataclass(frozen=True, slots=True)
class LogDetails:
    what: str
    """Plain words that complete "took back …"."""
    rolled: bool = False
    named_user_ids: tuple[int, ...] = ()
    """Whose names or characters the words may hold. Erasing one of them deletes the entry."""


LOG_DETAILS = Format("log.entry", LogDetails)
STEP_TABLES = (PieceHistoryRow, ProgressHistoryRow)


def set_author(session: Session, user_id: int, now: float) -> None:
    """Begin a change. What the transaction logs from here on is one entry, by this user."""
    session.info[_AUTHOR], session.info[_ENTRIES] = (user_id, now), {}


async def add_entry(
    session: Session,
    game_id: int,
    topic: str,
    what: str,
    *,
    public: bool,
    rolled: bool = False,
    naming: Iterable[int | None] = (),
) -> int:
    """Gives the entry's id. A transaction that has an entry keeps its words, and adds to it."""
    entry: LogEntryRow | None = session.info.setdefault(_ENTRIES, {}).get(game_id)
    details = LOG_DETAILS.load(entry.data) if entry else LogDetails(what)
    named = sorted({*details.named_user_ids, *filter(None, naming)})
    data = LOG_DETAILS.dump(LogDetails(details.what, details.rolled or rolled, tuple(named)))
    await note_mentions(session, LogMentionRow, game_id, set(named) - {*details.named_user_ids})
    if entry:
        entry.data = data
        return entry.id
    user_id, at = session.info.get(_AUTHOR, (None, time.time()))
    entry = session.info[_ENTRIES][game_id] = LogEntryRow(
        game_id=game_id,
        topic=topic,
        user_id=user_id,
        at=at,
        audience="table" if public else "gm",
        data=data,
    )
    session.add(entry)
    await session.flush()
    await session.exec(_TRIM, params={"game": game_id, "kept": KEPT_ENTRIES})
    return entry.id


async def drop_steps(session: Session, entry_ids: SelectOfScalar[Any]) -> None:
    """The entries that this query selects stay in the log, but can no longer be undone."""
    if ids := (await session.exec(entry_ids)).all():
        for table in STEP_TABLES:
            await session.exec(delete(table).where(col(table.entry_id).in_(ids)))


_OLDER = select(LogEntryRow.id).filter_by(game_id=bindparam("game"))
_TRIM = (
    delete(LogEntryRow)
    .where(
        col(LogEntryRow.id).in_(
            _OLDER.order_by(col(LogEntryRow.id).desc()).offset(bindparam("kept"))
        ),
        *(~exists().where(col(table.entry_id) == LogEntryRow.id) for table in STEP_TABLES),
    )
    .execution_options(synchronize_session=False)
)
