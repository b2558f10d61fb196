"""The game's log: an entry for each change, with the steps that would reverse it.

A request adds one entry, however many documents it changes. The stores note a step for everything
that they write, and those that the entry keeps are stored with the commit. What is deleted is only
marked as removed for as long as a step can bring it back. `undo` reads the steps.
"""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import uuid4
from zlib import crc32

from sqlalchemy import bindparam

from rules.recaps import Happening
from rules.saved_files import Json
from storage.documents.formats import Format
from storage.documents.log_rows import LogEntryRow, PieceHistoryRow, ProgressHistoryRow
from storage.documents.log_trimming import trim
from storage.documents.mentions import LogMentionRow, note_mentions
from storage.engine import columns
from storage.engine.bulk import serialised
from storage.engine.database import BEFORE_COMMIT, Session
from storage.engine.statements import Prepared
from storage.viewer import SettingValue

KEPT_ENTRIES = 1000
"""Older ones stay only for as long as they can be undone."""
KEPT_NOTABLE_ENTRIES = 5000
_MOST_LINES = 60
_CHANGE, _CHANGES = "the change being logged", "changes to finish"
LET_IN = "let in on a full server"
UNLOGGED = "unlogged"
"""The key in `Session.info` of what a finished transaction has changed with no entry."""
_entries_added: Counter[int] = Counter()
"""By game, since this process began."""


@dataclass(frozen=True, slots=True)
class Origin:
    channel_id: int | None = None
    source_id: int | None = None


@dataclass(frozen=True, slots=True)
class SettingStep:
    key: str
    before: SettingValue | None
    after: SettingValue


@dataclass(frozen=True, slots=True)
class LogDetails:
    what: str
    """Plain words that complete "took back …"."""
    rolled: bool = False
    named_user_ids: tuple[int, ...] = ()
    """Whose names or characters the words may hold. Erasing one of them rewrites the entry."""
    happenings: tuple[Happening, ...] = ()
    setting: SettingStep | None = None
    """This step is kept here, since a setting is no row for it to belong to."""
    stepless: bool = False
    """Whether it never had a step to lose, as a note has not, and so can always be undone."""
    as_gm: bool = False
    """Whether its author was a GM, who may since have lost the right to see or undo it."""
    unseen: bool = False
    """Whether it changed the tracker in a way that the table could not see."""
    told: tuple[int, ...] = ()
    """The `line_key` of each line that told the table, for an undo to find and strike out."""
    appended: bool = False
    """Whether those lines were added to another change's account, which outlasts its undo."""
    joint_user_ids: tuple[int, ...] = ()
    """Who else added to it, as a defender does by answering. It is a change of theirs too."""


LOG_DETAILS = Format("log.entry", LogDetails, limits={Happening: {"amount": (0, 2**40)}})


@dataclass(frozen=True, slots=True)
class Unlogged:
    what: str
    """Plain words that complete "… cannot be taken back"."""
    public: bool = False
    """Whether a GM's `/undo` asks about it, as well as its author's."""


@dataclass(slots=True)
class Step:
    """How to reverse all that one request does to one document."""

    table: type[PieceHistoryRow | ProgressHistoryRow]
    kind: str
    row: Json
    naming: set[int | None] = field(default_factory=set)
    kept: bool = False
    allowed: bool = True
    """Whether it may be kept without asking for it."""
    otherwise: Any = None
    """The statement that finishes a removal, if the step is not kept."""


@dataclass(slots=True)
class _Entry:
    id: int
    game_id: int
    details: LogDetails
    stored: tuple[LogDetails, int | None]
    """The details and the source's id, as they were written."""


@dataclass(slots=True)
class _Change:
    user_id: int | None
    at: float
    origin: Origin
    entry: _Entry | None = None
    steps: dict[object, Step] = field(default_factory=dict)
    rolled: bool = False
    as_gm: bool = False
    whole: bool | None = None
    """Whether the entry keeps every step, and not only those that ask for it."""
    unlogged: Unlogged | None = None


def set_author(
    session: Session,
    user_id: int | None,
    now: float,
    origin: Origin | None = None,
    *,
    as_gm: bool = False,
) -> None:
    """Begin a change to one game. What the transaction logs from here on is one entry."""
    session.info[_CHANGE] = _Change(user_id, now, origin or Origin(), as_gm=as_gm)
    session.info.setdefault(_CHANGES, []).append(session.info[_CHANGE])
    session.info[BEFORE_COMMIT] = _finish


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
    happenings: Sequence[Happening] = (),
    setting: SettingStep | None = None,
    personal: bool = False,
) -> int:
    """Gives the entry's id. A transaction that has an entry keeps its words, and adds to it.

    Not even a GM sees a `personal` entry.
    """
    change = _change(session)
    if change.entry and change.entry.game_id != game_id:
        set_author(session, change.user_id, change.at, change.origin, as_gm=change.as_gm)
        change = _change(session)
    change.rolled |= rolled
    old = (
        change.entry.details
        if change.entry
        else LogDetails(what, change.rolled, setting=setting, as_gm=change.as_gm and not personal)
    )
    naming = [*naming, *(named.user_id for each in happenings for named in each.named)]
    new = replace(_naming(old, naming), happenings=(*old.happenings, *happenings))
    if change.entry:
        change.entry.details = new
        return change.entry.id
    written = new, change.origin.source_id
    row = _amendable(*written) | {
        "game_id": game_id,
        "topic": topic,
        "user_id": change.user_id,
        "at": change.at,
        "audience": "owner" if personal else "table" if public else "gm",
        "undone": False,
        "channel_id": change.origin.channel_id,
    }
    change.entry = _Entry(await _ADD.add(session, **row), game_id, new, written)
    return change.entry.id


async def resume_entry(session: Session, entry_id: int) -> None:
    """For a change too large for one transaction: add to its entry, if that still stands."""
    row = await session.get(LogEntryRow, entry_id)
    if row and not row.undone:
        let_in(session)
        change, stored = _change(session), LOG_DETAILS.load(row.data)
        details, user_id = stored, change.user_id
        if user_id and user_id not in (row.user_id, *stored.joint_user_ids):
            details = replace(stored, joint_user_ids=(*stored.joint_user_ids, user_id))
            details = _naming(details, [user_id])
        change.entry = _Entry(row.id, row.game_id, details, (stored, row.source_id))


def let_in(session: Session) -> None:
    """A full server accepts the transaction, as it only finishes or reverses what was accepted."""
    session.info[LET_IN] = True


def line_key(line: str) -> int:
    return crc32(line.strip().encode(errors="replace"))


def note_telling(session: Session, lines: Iterable[str], *, unseen: bool) -> None:
    """Add what the table is told to the change's entry, if it has one."""
    if entry := _change(session).entry:
        keys = (line_key(line) for text in lines for line in text.splitlines() if line.strip())
        told = (*entry.details.told, *keys)[-_MOST_LINES:]
        entry.details = replace(entry.details, told=told, unseen=unseen and not told)


def spare_removed_pieces(session: Session) -> list[int]:
    """Return the pieces that the change has removed so far, which its commit will not delete."""
    steps = _change(session).steps
    removed = [key for key, step in steps.items() if step.row.get("event") == "removed"]
    return [steps.pop(key).row["piece_id"] for key in removed]


def note_step(session: Session, subject: object, step: Step) -> Step:
    """Gives the first step that was noted for this subject, which is the one that counts."""
    return _change(session).steps.setdefault(subject, step)


def keep_steps(session: Session, kind: str) -> None:
    """What has been done to documents of this kind is undone with the rest of the change."""
    for step in _change(session).steps.values():
        step.kept |= step.kind == kind


def keep_whole(session: Session, undoable: bool) -> None:
    """All that the change writes is undone together. If any part cannot be, none is."""
    change = _change(session)
    change.whole = undoable and change.whole is not False


def announced_in(session: Session, message_id: int) -> None:
    """For a change whose account takes the place of the message that was pressed."""
    change = _change(session)
    change.origin = replace(change.origin, source_id=message_id)


def appended_to(session: Session, message_id: int) -> None:
    """For a change that has its entry, and is told at the end of another change's account."""
    announced_in(session, message_id)
    if entry := _change(session).entry:
        entry.details = replace(entry.details, appended=True)


def note_roll(session: Session) -> None:
    """Dice were rolled for the change, whether or not it has an entry yet."""
    _change(session).rolled = True


def note_unlogged(session: Session, what: str, *, public: bool = False) -> None:
    """If the change gets no entry, `/undo` asks before it passes over it. The first words stay."""
    change = _change(session)
    change.unlogged = change.unlogged or Unlogged(what, public)


def removed_key() -> str:
    """Added to a key, it frees the name. No name has such a key, since keys have no capitals."""
    return f" Removed {uuid4().hex}"


async def store_steps_so_far(session: Session) -> None:
    """A commit does so anyway. Anything that is logged afterwards is another entry."""
    if any(change.entry for change in session.info.get(_CHANGES, ())):
        await _finish(session)


async def _finish(session: Session) -> None:
    session.info.pop(_CHANGE, None)
    changes = session.info.pop(_CHANGES, ())
    for change in changes:
        kept = []
        for step in change.steps.values():
            wanted = step.kept or (step.allowed and change.whole)
            if change.entry and wanted and change.whole is not False:
                kept.append(step)
            elif step.otherwise is not None:
                await session.exec(step.otherwise)
        if change.entry:
            await _finish_entry(session, change, change.entry, kept)
        elif change.unlogged:
            session.info[UNLOGGED] = change.unlogged
    for game_id in {change.entry.game_id for change in changes if change.entry}:
        await _trim_if_due(session, game_id)


async def _finish_entry(
    session: Session, change: _Change, entry: _Entry, steps: list[Step]
) -> None:
    details = _naming(entry.details, (it for step in steps for it in step.naming))
    stepless, rolled = not steps and change.whole is not False, details.rolled or change.rolled
    final = replace(details, rolled=rolled, stepless=stepless), change.origin.source_id
    if final != entry.stored:
        await _AMEND.change(session, **_amendable(*final), entry=entry.id)
    for table, statement in _ADD_STEP.items():
        shared: Json = (
            {"change": details.what} if table is PieceHistoryRow else {"game_id": entry.game_id}
        )
        shared["entry_id"] = entry.id
        if rows := [shared | step.row for step in steps if step.table is table]:
            await statement.add_all(session, rows)
    await note_mentions(session, LogMentionRow, entry.game_id, details.named_user_ids)


async def _trim_if_due(session: Session, game_id: int) -> None:
    """Trimming costs more than a change itself, so the log may run over by a thirtieth."""
    if _entries_added[game_id] % (KEPT_ENTRIES // 30 or 1) == 0:
        await session.run_sync(trim, game_id, KEPT_ENTRIES, KEPT_NOTABLE_ENTRIES)
    _entries_added[game_id] += 1


def _naming(details: LogDetails, user_ids: Iterable[int | None]) -> LogDetails:
    named = {*details.named_user_ids, *filter(None, user_ids)}
    return replace(details, named_user_ids=tuple(sorted(named)))


def _amendable(details: LogDetails, source_id: int | None) -> Json:
    data, notable = LOG_DETAILS.dump(details), bool(details.happenings)
    return {"data": data, "notable": notable, "source_id": source_id}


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


_LOG, _PIECE_STEPS = columns.table_of(LogEntryRow), columns.table_of(PieceHistoryRow)
_ADD = Prepared(_LOG.insert())
_AMEND = Prepared(_LOG.update().where(_LOG.c.id == bindparam("entry")))
_ADD_STEP = {
    PieceHistoryRow: Prepared(_PIECE_STEPS.insert().values(serialised(_PIECE_STEPS))),
    ProgressHistoryRow: Prepared(columns.table_of(ProgressHistoryRow).insert()),
}
