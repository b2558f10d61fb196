"""Reading the game's log: its latest changes, and its evenings."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from sqlmodel import col, select

from rules.recaps import Corrections, Happening
from rules.refusal import Refusal
from storage.documents.log import LOG_DETAILS, LogDetails, Origin
from storage.documents.log_rows import HAS_STEPS, LogEntryRow
from storage.engine.bulk import as_text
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
    began_at: float
    happenings: list[Happening]
    is_first: bool


async def latest_changes(
    session: Session, viewer: Viewer, limit: int, *, only_id: int = 0
) -> list[LoggedChange]:
    """Those that still stand, newest first. A player gets their own, and a GM anyone's."""
    query = select(LogEntryRow, HAS_STEPS).filter_by(game_id=viewer.game.id, undone=False)
    is_own = col(LogEntryRow.user_id) == viewer.user_id
    # An erased player's change has no author. One from before the log has no time either.
    by_a_person = col(LogEntryRow.user_id).is_not(None) | (HAS_STEPS & (col(LogEntryRow.at) > 0))
    is_shared = by_a_person & (col(LogEntryRow.audience) != "owner")
    joint_ids = as_text(col(LogEntryRow.data)["data", "joint_user_ids"])
    is_joint = (col(LogEntryRow.audience) == "table") & joint_ids.contains(str(viewer.user_id))
    query = query.where(is_own | (is_shared if viewer.is_gm else is_joint))
    if only_id:
        query = query.filter_by(id=only_id)
    rows = await session.exec(query.order_by(col(LogEntryRow.id).desc()).limit(limit))
    changes = (_change_of(entry, has_steps) for entry, has_steps in rows)
    return [each for each in changes if viewer.is_gm or each.public or not each.details.as_gm]


async def logged_change(session: Session, entry_id: int) -> LoggedChange:
    """Return an entry, whoever may see it."""
    found = (await session.exec(select(LogEntryRow, HAS_STEPS).filter_by(id=entry_id))).first()
    if found is None:
        raise Refusal("That is too old to undo.")
    return _change_of(*found)


def _change_of(entry: LogEntryRow, has_steps: bool) -> LoggedChange:
    details = LOG_DETAILS.load(entry.data)
    return LoggedChange(
        entry.id,
        entry.topic,
        entry.user_id,
        details,
        has_steps or (details.stepless and entry.topic != "fight"),  # It keeps its own moves.
        Origin(entry.channel_id, entry.source_id),
        entry.at,
        entry.audience == "table",
    )


async def evening_before(session: Session, viewer: Viewer, before_id: int = 0) -> Evening | None:
    """The latest that ends before this entry, or the latest of all."""
    async with aclosing(evenings(session, viewer, before_id)) as latest_first:
        return await anext(latest_first, None)


async def evenings(session: Session, viewer: Viewer, before_id: int = 0) -> AsyncGenerator[Evening]:
    """Yield those that end before this entry, or else all, the latest first.

    Entries with only secrets do not count for a player, so they hint at nothing.
    """
    notable = select(LogEntryRow.id, LogEntryRow.at, LogEntryRow.data)
    notable = notable.filter_by(game_id=viewer.game.id, notable=True, undone=False)
    notable = notable.order_by(col(LogEntryRow.id).desc()).limit(_BATCH)
    found: list[tuple[int, float, list[Happening]]] = []
    corrections, older = Corrections(), notable
    while rows := (await session.exec(older)).all():
        for id, at, data in rows:
            standing = corrections.applied_to(LOG_DETAILS.load(data).happenings)
            told = [each for each in standing if viewer.is_gm or not each.gm_only]
            if not told or 0 < before_id <= id:
                continue
            if found and found[-1][1] - at > BREAK_SECONDS:
                yield _evening(found, is_first=False)
                found = []
            found.append((id, at, told))
        older = notable.where(LogEntryRow.id < rows[-1][0])
    if found:
        yield _evening(found, is_first=True)


def _evening(found: list[tuple[int, float, list[Happening]]], *, is_first: bool) -> Evening:
    happenings = [each for *_, told in reversed(found) for each in told]
    return Evening(found[-1][0], found[-1][1], happenings, is_first)
