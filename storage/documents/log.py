"""The game's log: an entry for each change, with the steps that would reverse it.

A request adds one entry, however many documents it changes. `undo` reads the steps.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Index, bindparam, delete, exists, false
from sqlmodel import Field, SQLModel, col, select
from sqlmodel.sql.expression import SelectOfScalar

from rules.recaps import Happening
from rules.saved_files import Json
from storage.documents.formats import Format
from storage.documents.mentions import LogMentionRow, note_mentions
from storage.engine import columns
from storage.engine.database import Session

KEPT_ENTRIES = 1000
"""Older ones stay only for as long as they can be undone."""
KEPT_NOTABLE_ENTRIES = 5000
_AUTHOR, _ENTRIES = "log author", "log entries by game"


class LogEntryRow(SQLModel, table=True):
    __tablename__ = "log_entry"
    __table_args__ = (
        Index(None, "game_id", "id"),
        Index(None, "game_id", "notable", "id"),
        columns.NEVER_REUSE_IDS,
    )

    id: int = columns.serial_id()
    game_id: int = columns.belongs_to("game", index=False)
    topic: str
    """The kind of document that the change was about."""
    user_id: int | None = columns.user_id(optional=True)
    at: float
    audience: str
    undone: bool = False
    data: Json = columns.stored_json()
    notable: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    """Whether it has happenings. The recap reads these entries, which are kept for longer."""
    channel_id: int | None = columns.discord_id(optional=True)
    source_id: int | None = columns.discord_id(optional=True)
    """The interaction whose answers announced the change, or the pressed message that did."""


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
class Origin:
    channel_id: int | None = None
    source_id: int | None = None


@dataclass(frozen=True, slots=True)
class LogDetails:
    what: str
    """Plain words that complete "took back …"."""
    rolled: bool = False
    named_user_ids: tuple[int, ...] = ()
    """Whose names or characters the words may hold. Erasing one of them deletes the entry."""
    happenings: tuple[Happening, ...] = ()


LOG_DETAILS = Format("log.entry", LogDetails, limits={Happening: {"amount": (0, 2**40)}})
STEP_TABLES = (PieceHistoryRow, ProgressHistoryRow)


def set_author(session: Session, user_id: int, now: float, origin: Origin | None = None) -> None:
    """Begin a change. What the transaction logs from here on is one entry, by this user."""
    session.info[_AUTHOR], session.info[_ENTRIES] = (user_id, now, origin or Origin()), {}


@contextmanager
def logged_apart(session: Session) -> Iterator[None]:
    """What the block logs is an entry of its own, by nobody."""
    outer = {key: session.info.pop(key) for key in (_AUTHOR, _ENTRIES) if key in session.info}
    yield
    session.info.pop(_ENTRIES, None)
    session.info.update(outer)


async def add_entry(
    session: Session,
    game_id: int,
    topic: str,
    what: str,
    *,
    public: bool,
    rolled: bool = False,
    naming: Iterable[int | None] = (),
    happenings: Iterable[Happening] = (),
) -> int:
    """Gives the entry's id. A transaction that has an entry keeps its words, and adds to it."""
    entry: LogEntryRow | None = session.info.setdefault(_ENTRIES, {}).get(game_id)
    details = LOG_DETAILS.load(entry.data) if entry else LogDetails(what)
    named = sorted({*details.named_user_ids, *filter(None, naming)})
    told = (*details.happenings, *happenings)
    data = LOG_DETAILS.dump(LogDetails(details.what, details.rolled or rolled, tuple(named), told))
    await note_mentions(session, LogMentionRow, game_id, set(named) - {*details.named_user_ids})
    if entry:
        entry.data, entry.notable = data, bool(told)
        return entry.id
    user_id, at, origin = session.info.get(_AUTHOR, (None, time.time(), Origin()))
    entry = session.info[_ENTRIES][game_id] = LogEntryRow(
        game_id=game_id,
        topic=topic,
        user_id=user_id,
        at=at,
        audience="table" if public else "gm",
        data=data,
        notable=bool(told),
        channel_id=origin.channel_id,
        source_id=origin.source_id,
    )
    session.add(entry)
    await session.flush()
    await session.exec(_TRIM, params={"game": game_id, "kept": KEPT_ENTRIES, "told": False})
    return entry.id


def announced_in(session: Session, game_id: int, message_id: int) -> None:
    """For a change whose account takes the place of the message that was pressed."""
    session.info[_ENTRIES][game_id].source_id = message_id


def has_entry(session: Session, game_id: int) -> bool:
    return game_id in session.info.get(_ENTRIES, {})


async def note_happenings(
    session: Session, game_id: int, *happenings: Happening, naming: Iterable[int | None] = ()
) -> None:
    """For the recap. Call it last, since the first words that an entry gets are those it keeps."""
    if happenings:
        first = happenings[0]
        what, public = first.text or first.kind, not first.gm_only
        await add_entry(
            session, game_id, first.kind, what, public=public, naming=naming, happenings=happenings
        )
        kept = {"game": game_id, "kept": KEPT_NOTABLE_ENTRIES, "told": True}
        await session.exec(_TRIM, params=kept)


async def drop_steps(session: Session, entry_ids: SelectOfScalar[Any]) -> None:
    """The entries that this query selects stay in the log, but can no longer be undone."""
    if ids := (await session.exec(entry_ids)).all():
        for table in STEP_TABLES:
            await session.exec(delete(table).where(col(table.entry_id).in_(ids)))


_OLDER = select(LogEntryRow.id).filter_by(game_id=bindparam("game"), notable=bindparam("told"))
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
