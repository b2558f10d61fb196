"""Reading the game's log: its latest changes, and its evenings."""

from dataclasses import dataclass

from sqlalchemy import exists, or_
from sqlmodel import col, select

from rules.recaps import Happening
from storage.documents.log import LOG_DETAILS, LogDetails, Origin
from storage.documents.log_rows import STEP_TABLES, LogEntryRow
from storage.engine.database import Session
from storage.viewer import Viewer

BREAK_SECONDS = 4 * 3600
"""Nothing notable for this long ends an evening."""
_BATCH = 32


@dataclass(frozen=True, slots=True)
class LoggedChange:
    id: int
    topic: str
    user_id: int | None
    details: LogDetails
    can_be_undone: bool
    origin: Origin
    at: float
    public: bool


@dataclass(frozen=True, slots=True)
class Evening:
    first_id: int
    last_id: int
    began_at: float
    happenings: list[Happening]
    is_first: bool


async def latest_changes(
    session: Session, viewer: Viewer, limit: int, *, only_id: int = 0
) -> list[LoggedChange]:
    """Those that still stand, newest first. A player gets their own, and a GM anyone's."""
    has_steps = or_(*(exists().where(col(it.entry_id) == LogEntryRow.id) for it in STEP_TABLES))
    query = select(LogEntryRow, has_steps).filter_by(game_id=viewer.game.id, undone=False)
    query = query.where(col(LogEntryRow.user_id).is_not(None))
    if not viewer.is_gm:
        query = query.filter_by(user_id=viewer.user_id)
    if only_id:
        query = query.filter_by(id=only_id)
    rows = await session.exec(query.order_by(col(LogEntryRow.id).desc()).limit(limit))
    changes = (
        LoggedChange(
            it.id,
            it.topic,
            it.user_id,
            details := LOG_DETAILS.load(it.data),
            steps or (details.stepless and it.topic != "fight"),  # It keeps its own moves.
            Origin(it.channel_id, it.source_id),
            it.at,
            it.audience == "table",
        )
        for it, steps in rows
    )
    return [it for it in changes if viewer.is_gm or it.public or not it.details.as_gm]


async def evening_before(session: Session, viewer: Viewer, before_id: int = 0) -> Evening | None:
    """The latest that ends before this entry, or the latest of all.

    Entries with only secrets do not count for a player, so they hint at nothing.
    """
    notable = select(LogEntryRow.id, LogEntryRow.at, LogEntryRow.data)
    notable = notable.filter_by(game_id=viewer.game.id, notable=True, undone=False)
    notable = notable.order_by(col(LogEntryRow.id).desc()).limit(_BATCH)
    found: list[tuple[int, float, list[Happening]]] = []
    is_first = True
    while is_first:
        older = notable.where(LogEntryRow.id < before_id) if before_id else notable
        rows = (await session.exec(older)).all()
        for id, at, data in rows:
            told = [
                it for it in LOG_DETAILS.load(data).happenings if viewer.is_gm or not it.gm_only
            ]
            if told and found and found[-1][1] - at > BREAK_SECONDS:
                is_first = False
                break
            if told:
                found.append((id, at, told))
            before_id = id
        if len(rows) < _BATCH:
            break
    if not found:
        return None
    happenings = [it for *_, told in reversed(found) for it in told]
    return Evening(found[-1][0], found[0][0], found[-1][1], happenings, is_first)
