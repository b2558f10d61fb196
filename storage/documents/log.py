"""The game's log: an entry for each change, with the steps that would reverse it.

A request adds one entry, however many documents it changes. `undo` reads the steps.
"""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Index, bindparam, column, event, exists, false, func, orm, table, union
from sqlmodel import Field, SQLModel, col, select

from rules.recaps import Happening
from rules.saved_files import Json
from storage.documents.formats import Format
from storage.documents.mentions import LogMentionRow, adding_mentions
from storage.engine import columns
from storage.engine.bulk import insert_one
from storage.engine.database import Session

KEPT_ENTRIES = 1000
"""Older ones stay only for as long as they can be undone."""
KEPT_NOTABLE_ENTRIES = 5000
UNDO_DEPTH = 20
"""How many changes to one piece can be undone."""
PROGRESS_UNDO_DEPTH = 50
"""And how many to one kind of progress, in a game."""
_CHANGE, _ENTRIES = "the change being logged", "log entries to finish"
_entries_added: Counter[int] = Counter()
"""By game, since this process began."""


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


@dataclass(slots=True)
class _Entry:
    id: int
    game_id: int
    details: LogDetails
    source_id: int | None
    amended: bool = False


@dataclass(slots=True)
class _Change:
    user_id: int | None
    at: float
    origin: Origin
    entries: dict[int, _Entry]
    """By game."""
    rolled: bool = False


def set_author(
    session: Session, user_id: int | None, now: float, origin: Origin | None = None
) -> None:
    """Begin a change. What the transaction logs from here on is one entry, by this user."""
    session.info[_CHANGE] = _Change(user_id, now, origin or Origin(), {})


def _change(session: Session) -> _Change:
    if _CHANGE not in session.info:
        set_author(session, None, time.time())
    change: _Change = session.info[_CHANGE]
    return change


@contextmanager
def logged_apart(session: Session) -> Iterator[None]:
    """What the block logs is an entry of its own, by nobody."""
    outer = _change(session)
    set_author(session, None, time.time())
    yield
    session.info[_CHANGE] = outer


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
    change = _change(session)
    entry = change.entries.get(game_id)
    old = entry.details if entry else LogDetails(what, change.rolled)
    details = replace(
        old,
        rolled=old.rolled or rolled,
        named_user_ids=tuple(sorted({*old.named_user_ids, *filter(None, naming)})),
        happenings=(*old.happenings, *happenings),
    )
    if entry:
        entry.details, entry.amended = details, entry.amended or details != old
        return entry.id
    entry = _Entry(0, game_id, details, change.origin.source_id)
    change.entries[game_id] = entry
    row = _amendable(entry) | {
        "game_id": game_id,
        "topic": topic,
        "user_id": change.user_id,
        "at": change.at,
        "audience": "table" if public else "gm",
        "undone": False,
        "channel_id": change.origin.channel_id,
    }
    entry.id = await insert_one(session, _ADD, row)
    session.info.setdefault(_ENTRIES, []).append(entry)
    # Trimming costs more than the change itself, so the log may run over by a thirtieth.
    if _entries_added[game_id] % (KEPT_ENTRIES // 30 or 1) == 0:
        await _trim(session, game_id)
    _entries_added[game_id] += 1
    return entry.id


def _amendable(entry: _Entry) -> Json:
    data, notable = LOG_DETAILS.dump(entry.details), bool(entry.details.happenings)
    return {"data": data, "notable": notable, "source_id": entry.source_id}


@event.listens_for(orm.Session, "before_commit")
def _finish_entries(session: orm.Session) -> None:
    """However often an entry was added to, it is written again only once."""
    for entry in session.info.pop(_ENTRIES, ()):
        if entry.amended:
            session.execute(_AMEND, _amendable(entry) | {"entry": entry.id})
        if user_ids := entry.details.named_user_ids:
            rows = [{"user_id": it, "subject_id": entry.game_id} for it in user_ids]
            session.execute(adding_mentions(LogMentionRow, session.get_bind().dialect.name), rows)


def announced_in(session: Session, game_id: int, message_id: int) -> None:
    """For a change whose account takes the place of the message that was pressed."""
    change = _change(session)
    change.origin = replace(change.origin, source_id=message_id)
    if entry := change.entries.get(game_id):
        entry.source_id, entry.amended = message_id, True


def note_roll(session: Session) -> None:
    """Dice were rolled for the change, whether or not it has an entry yet."""
    change = _change(session)
    change.rolled = True
    for entry in change.entries.values():
        if not entry.details.rolled:
            entry.details, entry.amended = replace(entry.details, rolled=True), True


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


async def drop_steps(session: Session, entry_ids: Sequence[int | None]) -> None:
    """These entries stay in the log, but can no longer be undone."""
    for statement in _DROP_STEPS if entry_ids else ():
        await session.exec(statement, params={"entries": entry_ids})


async def drop_old_steps(session: Session, game_id: int) -> None:
    """Every undo begins with this, so the depths are exact though the log is seldom trimmed."""
    too_deep = await session.exec(_TOO_DEEP, params={"game": game_id})
    await drop_steps(session, too_deep.scalars().all())


async def _trim(session: Session, game_id: int) -> None:
    await drop_old_steps(session, game_id)
    for told, kept in ((False, KEPT_ENTRIES), (True, KEPT_NOTABLE_ENTRIES)):
        await session.exec(_TRIM, params={"game": game_id, "kept": kept, "told": told})


def _deeper_than(depth: int, steps: Any, subject: Any, of_game: Any) -> Any:
    place = func.dense_rank().over(partition_by=subject, order_by=steps.c.entry_id.desc())
    ranked = select(steps.c.entry_id, place.label("place")).where(of_game).subquery()
    return select(ranked.c.entry_id).where(ranked.c.place > depth)


# These are built once: building a statement costs more than running it.
_LOG = columns.table_of(LogEntryRow)
_PIECE_STEPS, _PROGRESS_STEPS = (columns.table_of(it) for it in STEP_TABLES)
_PIECES = table("piece", column("id"), column("game_id"))
_GAME = bindparam("game", type_=_LOG.c.game_id.type)
_ADD = _LOG.insert()
_AMEND = _LOG.update().where(_LOG.c.id == bindparam("entry"))
_DROP_STEPS = [
    it.delete().where(it.c.entry_id.in_(bindparam("entries", expanding=True)))
    for it in (_PIECE_STEPS, _PROGRESS_STEPS)
]
_TOO_DEEP: Any = union(
    _deeper_than(
        UNDO_DEPTH,
        _PIECE_STEPS,
        _PIECE_STEPS.c.piece_id,
        _PIECE_STEPS.c.piece_id.in_(select(_PIECES.c.id).where(_PIECES.c.game_id == _GAME)),
    ),
    _deeper_than(
        PROGRESS_UNDO_DEPTH,
        _PROGRESS_STEPS,
        _PROGRESS_STEPS.c.kind,
        _PROGRESS_STEPS.c.game_id == _GAME,
    ),
)
_OLDER = select(_LOG.c.id).filter_by(game_id=_GAME, notable=bindparam("told"))
_TRIM = _LOG.delete().where(
    _LOG.c.id.in_(_OLDER.order_by(_LOG.c.id.desc()).offset(bindparam("kept"))),
    *(~exists().where(col(it.entry_id) == _LOG.c.id) for it in STEP_TABLES),
)
