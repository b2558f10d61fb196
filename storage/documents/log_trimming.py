"""Keeping a game's log bounded, and deleting what no undo can bring back any more.

Pass any of these to `session.run_sync`.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Boolean, bindparam, case, column, exists, func, select, table, union
from sqlalchemy.orm import Session

from storage.documents.log_rows import REMOVAL, STEP_TABLES, LogEntryRow, RedoStepRow
from storage.engine.bulk import as_text
from storage.engine.columns import table_of

UNDO_DEPTH = 20
"""How many changes to one piece can be undone, and how many of a game's removals of pieces."""
DEPTH_WITH_UNSEEN = 60
"""Until there are this many, changes that the table has not seen do not count. A player whose old
change could no longer be undone would learn that there had been one."""
PROGRESS_UNDO_DEPTH = 50
"""And how many changes to one kind of progress or sheet, for a game's players and for its NPCs."""
REDO_DEPTH = 20
"""How many of a game's undos can be redone."""


def drop_steps(session: Session, entry_ids: Sequence[int | None]) -> None:
    """These entries stay in the log, but can no longer be undone."""
    for statement in _DROP_STEPS if entry_ids else ():
        session.execute(statement, {"entries": entry_ids})


def drop_old_steps(session: Session, game_id: int) -> None:
    """Every undo begins with this, so the depths are exact though the log is seldom trimmed."""
    too_deep = session.execute(_TOO_DEEP, {"game": game_id})
    drop_steps(session, too_deep.scalars().all())


def drop_old_redos(session: Session, game_id: int, kept: int = REDO_DEPTH) -> None:
    session.execute(_DROP_REDOS, {"game": game_id, "kept": kept})


def trim(session: Session, game_id: int, kept: int, kept_notable: int) -> None:
    drop_old_steps(session, game_id)
    for told, most in ((False, kept), (True, kept_notable)):
        session.execute(_TRIM, {"game": game_id, "kept": most, "told": told})
    purge(session, game_id)


def purge(session: Session, game_id: int) -> None:
    """Delete what was removed, and has lost the step that would bring it back."""
    for statement in _PURGES:
        session.execute(statement, {"game": game_id})


def forget_removals(session: Session, game_id: int) -> None:
    """Free the room of all but the latest removal and the latest undo, which stay reversible."""
    removals = session.execute(_REMOVALS, {"game": game_id})
    drop_steps(session, sorted(removals.scalars())[:-1])
    drop_old_redos(session, game_id, kept=1)
    purge(session, game_id)


def _deeper_than(depth: int, steps: Any, subject: Any, *chosen: Any) -> Any:
    place = func.dense_rank().over(partition_by=subject, order_by=steps.c.entry_id.desc())
    ranked = select(steps.c.entry_id, place.label("place")).where(*chosen).subquery()
    return select(ranked.c.entry_id).where(ranked.c.place > depth)


def _behind_seen_changes() -> Any:
    """Select the entries that changed a piece which the table has seen change too often since."""
    # As text, since PostgreSQL takes no field from JSON that has a NUL anywhere in it.
    is_seen = case((as_text(_LOG.c.data).contains('"unseen": true'), 0), else_=1)
    so_far = func.sum(is_seen).over(
        partition_by=_PIECE_STEPS.c.piece_id, order_by=_PIECE_STEPS.c.entry_id.desc()
    )
    steps = select(_PIECE_STEPS.c.entry_id, (so_far - is_seen).label("since")).join(_LOG)
    counted = steps.where(_OF_PIECES).subquery()
    return select(counted.c.entry_id).where(counted.c.since >= UNDO_DEPTH)


# These are built once: building a statement costs more than running it.
_LOG = table_of(LogEntryRow)
_STEPS = _PIECE_STEPS, _PROGRESS_STEPS = [table_of(it) for it in STEP_TABLES]
_REDO = table_of(RedoStepRow)
# Named, since their modules write to the log and so cannot be imported.
_PIECES = table("piece", column("id"), column("game_id"), column("removed", Boolean))
_CHARACTERS = table(
    "character", column("id"), column("guild_id"), column("owner_id"), column("removed", Boolean)
)
_GAMES = table("game", column("id"), column("guild_id"))

_GAME = bindparam("game", type_=_LOG.c.game_id.type)
_OF_PIECES = _PIECE_STEPS.c.piece_id.in_(select(_PIECES.c.id).where(_PIECES.c.game_id == _GAME))
_OF_PROGRESS = _PROGRESS_STEPS.c.game_id == _GAME
_REMOVES_PIECE = _PIECE_STEPS.c.event == "removed"
_REMOVES_CHARACTER = _PROGRESS_STEPS.c.kind == REMOVAL

_DROP_STEPS = [
    it.delete().where(it.c.entry_id.in_(bindparam("entries", expanding=True))) for it in _STEPS
]
_TOO_DEEP: Any = union(
    _behind_seen_changes(),
    _deeper_than(DEPTH_WITH_UNSEEN, _PIECE_STEPS, _PIECE_STEPS.c.piece_id, _OF_PIECES),
    _deeper_than(UNDO_DEPTH, _PIECE_STEPS, None, _OF_PIECES, _REMOVES_PIECE),
    _deeper_than(
        PROGRESS_UNDO_DEPTH,
        _PROGRESS_STEPS,
        (_PROGRESS_STEPS.c.kind, _CHARACTERS.c.owner_id.is_(None)),
        _OF_PROGRESS,
        _CHARACTERS.c.id == _PROGRESS_STEPS.c.character_id,
    ),
)
_REMOVALS: Any = union(
    select(_PIECE_STEPS.c.entry_id).where(_OF_PIECES, _REMOVES_PIECE),
    select(_PROGRESS_STEPS.c.entry_id).where(_OF_PROGRESS, _REMOVES_CHARACTER),
)
_UNDOS = select(_REDO.c.entry_id).filter_by(piece_id=None, character_id=None).join(_LOG)
_OLD_UNDOS = _UNDOS.where(_LOG.c.game_id == _GAME).order_by(_REDO.c.id.desc())
_DROP_REDOS = _REDO.delete().where(
    _REDO.c.entry_id.in_(_OLD_UNDOS.offset(bindparam("kept")).correlate(None))
)
_OLDER = select(_LOG.c.id).filter_by(game_id=_GAME, notable=bindparam("told"))
_TRIM = _LOG.delete().where(
    _LOG.c.id.in_(_OLDER.order_by(_LOG.c.id.desc()).offset(bindparam("kept"))),
    *(~exists().where(it.c.entry_id == _LOG.c.id) for it in (*_STEPS, _REDO)),
)
_PURGES = [
    _PIECES.delete().where(
        _PIECES.c.game_id == _GAME,
        _PIECES.c.removed,
        ~exists().where(_PIECE_STEPS.c.piece_id == _PIECES.c.id, _REMOVES_PIECE),
        ~exists().where(_REDO.c.piece_id == _PIECES.c.id),
    ),
    _CHARACTERS.delete().where(
        _CHARACTERS.c.guild_id.in_(select(_GAMES.c.guild_id).where(_GAMES.c.id == _GAME)),
        _CHARACTERS.c.removed,
        ~exists().where(_PROGRESS_STEPS.c.character_id == _CHARACTERS.c.id, _REMOVES_CHARACTER),
        ~exists().where(_REDO.c.character_id == _CHARACTERS.c.id),
    ),
]
