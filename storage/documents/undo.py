"""Taking back an entry of the game's log. Each undo command is a filter that picks the entry."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete
from sqlmodel import col, select

from rules.refusal import Refusal
from storage.characters import Character, CharacterRow
from storage.documents.log import (
    LOG_DETAILS,
    LogEntryRow,
    PieceHistoryRow,
    ProgressHistoryRow,
    drop_old_steps,
)
from storage.documents.pieces import PIECE_STORES, Piece, PieceRow, last_step_of
from storage.documents.sheets import PROGRESS_STORES, ProgressStore, delete_if_blank
from storage.engine.database import Session
from storage.viewer import Viewer

_OVERTAKEN = (
    "More has happened since then, and depends on it. Undo that first, or correct it by hand."
)


@dataclass(frozen=True, slots=True)
class Undone:
    what: str
    user_id: int | None
    public: bool
    rolled: bool
    characters: list[Character]
    """Whose progress was restored."""


async def undo_piece_change(session: Session, piece: Piece[Any]) -> Undone:
    """Take back the latest change to this piece."""
    step = await last_step_of(session, piece)
    return await _undo(session, await session.get_one(LogEntryRow, step.entry_id))


async def undo_progress_change(
    session: Session, viewer: Viewer, store: ProgressStore[Any], entry_id: int = 0
) -> Undone:
    """Take back one entry, or else the viewer's latest of this kind. A GM's is anyone's."""
    await drop_old_steps(session, viewer.game.id)
    steps = select(ProgressHistoryRow.entry_id).filter_by(game_id=viewer.game.id, kind=store.kind)
    entries = select(LogEntryRow).where(col(LogEntryRow.id).in_(steps))
    for entry in await session.exec(entries.order_by(col(LogEntryRow.id).desc())):
        if entry_id in (0, entry.id) and viewer.controls(entry.user_id):
            if LOG_DETAILS.load(entry.data).rolled:
                viewer.require_referee("take back a roll")
            return await _undo(session, entry)
    if entry_id:
        raise Refusal("That has been undone already, is too old, or is not yours to undo.")
    raise Refusal("There is nothing of yours to undo.")


async def pieces_changed_by(session: Session, entry_id: int) -> dict[int, str]:
    """Each piece's id and kind."""
    steps = select(PieceHistoryRow.piece_id, PieceRow.kind).join(PieceRow)
    steps = steps.where(PieceHistoryRow.entry_id == entry_id).order_by(col(PieceHistoryRow.id))
    return dict((await session.exec(steps)).all())


async def undo_entry(session: Session, entry_id: int) -> Undone:
    return await _undo(session, await session.get_one(LogEntryRow, entry_id))


async def _undo(session: Session, entry: LogEntryRow) -> Undone:
    """Every step is reversed, the last first, or else none is."""
    await drop_old_steps(session, entry.game_id)
    piece_steps = select(PieceHistoryRow.piece_id, PieceRow.kind).join(PieceRow)
    piece_steps = piece_steps.where(PieceHistoryRow.entry_id == entry.id)
    for piece_id, kind in (await session.exec(piece_steps)).all():
        piece = await PIECE_STORES[kind].with_id(session, piece_id)
        if piece is None or (await last_step_of(session, piece)).entry_id != entry.id:
            raise Refusal(_OVERTAKEN)
        await PIECE_STORES[kind].undo(session, piece)

    steps = select(ProgressHistoryRow, CharacterRow).join(CharacterRow)
    steps = steps.where(ProgressHistoryRow.entry_id == entry.id)
    characters: list[Character] = []
    for step, row in (await session.exec(steps.order_by(col(ProgressHistoryRow.id).desc()))).all():
        characters.insert(0, Character(row.id, row.name, row.owner_id))
        await _restore(session, characters[0], step)
    await session.exec(delete(ProgressHistoryRow).filter_by(entry_id=entry.id))
    entry.undone = True
    details, public = LOG_DETAILS.load(entry.data), entry.audience == "table"
    return Undone(details.what, entry.user_id, public, details.rolled, characters)


async def _restore(session: Session, character: Character, step: ProgressHistoryRow) -> None:
    store = PROGRESS_STORES[step.kind]
    current = await store.get(session, step.game_id, character.id)
    if current is None:
        return
    if current.value != store.format.load(step.data["after"]):
        raise Refusal(_OVERTAKEN)
    if before := step.data["before"]:
        await store.put(session, step.game_id, character.id, store.format.load(before))
    else:
        await store.remove(session, step.game_id, character.id)
        await delete_if_blank(session, character)
