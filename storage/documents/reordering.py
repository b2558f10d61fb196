"""Undoing and redoing past changes that the table has not seen.

A player who was refused because of such a change would learn that there had been one.
"""

from collections.abc import Sequence
from typing import Any

from sqlmodel import col, select

from rules.refusal import Refusal
from rules.saved_files import Json
from storage.documents.formats import Format
from storage.documents.log import LOG_DETAILS
from storage.documents.log_rows import LogEntryRow, PieceHistoryRow
from storage.engine.database import Session


class Overtaken(Refusal):
    def __init__(self, by: str = "", entry_ids: Sequence[int] = ()) -> None:
        """`by` words the latest change, and `entry_ids` are those in the way. Any may be secret."""
        super().__init__(
            "More has happened since then, and depends on it. "
            "Undo that first, or correct it by hand."
        )
        self.by, self.entry_ids = by, entry_ids


async def steps_of(session: Session, piece_id: int) -> Sequence[PieceHistoryRow]:
    """Return a piece's steps, the oldest first."""
    steps = select(PieceHistoryRow).filter_by(piece_id=piece_id).order_by(col(PieceHistoryRow.id))
    return (await session.exec(steps)).all()


async def require_passable(
    session: Session, format: Format[Any], entry_id: int, later: Sequence[PieceHistoryRow]
) -> None:
    """Refuse unless each later step was unseen, or is later only because it was redone."""
    for step in later:
        entry = await session.get_one(LogEntryRow, step.entry_id)
        is_passable = entry.id < entry_id or LOG_DETAILS.load(entry.data).unseen
        if not (is_passable and step.event == "changed" and "on_merge" in format.hooks):
            raise Overtaken(later[-1].change, [each.entry_id or 0 for each in later])


def combined(format: Format[Any], base: Json, ours: Json, theirs: Json) -> Json:
    """Return the stored document that has both changes to `base`."""
    document = format.merge(base, ours, theirs)
    if document is None:
        raise Overtaken
    return document


def move_last(
    format: Format[Any], step: PieceHistoryRow, later: Sequence[PieceHistoryRow], current: Json
) -> None:
    """Rewrite the steps as if this one's change had been made after the later ones."""
    before, after = step.data_before, later[0].data_before
    for other in later:
        other.data_before = combined(format, after, before, other.data_before)
    step.data_before = combined(format, after, before, current)
