"""Making an undone change again, from what its undo has kept.

The entry stands once more with the steps that it had, so it can be undone again.
"""

import json
from collections.abc import Sequence
from typing import Any

from sqlalchemy import delete, insert
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from rules.refusal import Refusal
from storage.characters import Character, CharacterRow, hide_character
from storage.documents.log import LOG_DETAILS, let_in
from storage.documents.log_reading import logged_change
from storage.documents.log_rows import (
    REMOVAL,
    RENAMING,
    LogEntryRow,
    PieceHistoryRow,
    ProgressHistoryRow,
    RedoStepRow,
)
from storage.documents.pieces import PIECE_STORES, Piece, PieceRow
from storage.documents.reordering import Overtaken, combined, require_passable, steps_of
from storage.documents.undo import (
    Reversal,
    as_now_named,
    bring_back,
    check_pieces,
    swap_document,
    swap_name,
    swap_setting,
)
from storage.engine.database import Session
from storage.viewer import Game


async def entries_to_redo(session: Session, game: Game, first_id: int, last_id: int) -> list[int]:
    """Return the entries whose undos have ids in this range, the last undone first."""
    entries = select(RedoStepRow.entry_id).filter_by(piece_id=None, character_id=None)
    entries = entries.where(col(RedoStepRow.id).between(first_id, last_id))
    entries = entries.join(LogEntryRow).where(LogEntryRow.game_id == game.id)
    found = list(await session.exec(entries.order_by(col(RedoStepRow.id).desc())))
    if not found:
        raise Refusal("That has been redone already, or is too old to redo.")
    return found


async def pieces_to_redo(session: Session, entry_id: int) -> dict[int, str]:
    """Return the id and kind of each piece that a redo would leave on the table."""
    steps = select(RedoStepRow, PieceRow.kind).join(PieceRow)
    rows = await session.exec(steps.where(RedoStepRow.entry_id == entry_id))
    return {step.piece_id or 0: kind for step, kind in rows if not step.data["removed"]}


async def waits_for_another_redo(session: Session, entry_id: int) -> bool:
    """Return whether an earlier change to something that this one changed was undone after it."""
    own, other = aliased(RedoStepRow), aliased(RedoStepRow)
    is_alike = (col(other.piece_id) == own.piece_id) | (col(other.character_id) == own.character_id)
    undone = select(other.id).join(own, is_alike).where(own.entry_id == entry_id)
    undone = undone.where(other.entry_id < entry_id, other.id > own.id)
    return (await session.exec(undone.limit(1))).first() is not None


async def redo_entry(session: Session, game: Game, entry_id: int) -> Reversal:
    """Every step is made again, or else none is. The bot calls `make_again`."""
    let_in(session)
    entry = await session.get_one(LogEntryRow, entry_id)
    kept = select(RedoStepRow).filter_by(entry_id=entry_id).order_by(col(RedoStepRow.id).desc())
    steps = (await session.exec(kept)).all()
    pieces = {
        step.piece_id: await _redo_piece(session, step.piece_id, step)
        for step in steps
        if step.piece_id
    }
    await check_pieces(session, game.id, pieces)
    of_characters = [step for step in steps if step.character_id]
    characters, refilled = await _redo_characters(session, game, of_characters)
    if setting := LOG_DETAILS.load(entry.data).setting:
        await swap_setting(session, game, setting.key, setting.before, setting.after)
    await session.exec(delete(RedoStepRow).filter_by(entry_id=entry_id))
    entry.undone = False
    return Reversal(await logged_change(session, entry_id), characters, pieces, emptied=refilled)


async def _redo_piece(session: Session, piece_id: int, kept: RedoStepRow) -> Piece[Any]:
    store, data = PIECE_STORES[kept.data["kind"]], kept.data
    piece = await store.even_if_removed(session, piece_id)
    assert piece is not None
    steps, document, step = await steps_of(session, piece_id), data["document"], data["step"]
    entry_ids = [0, *(each.entry_id for each in steps)]
    if data["follows"] not in entry_ids or piece.removed != data["left_removed"]:
        raise Overtaken
    if later := steps[len(steps) - entry_ids[::-1].index(data["follows"]) :]:
        await require_passable(session, store.format, 0, later)
        current = json.loads(piece.stored)
        document = combined(store.format, later[0].data_before, document, current)
        step = step and step | {"data_before": current}
    if step:
        await session.exec(insert(PieceHistoryRow).values(step))
    if data["removed"]:
        return await store.hide(session, piece)
    hook = store.format.hooks.get("on_redo") or store.format.hooks.get("on_undo")
    return await store.restore(session, piece, document, data["name"], data["audience"], hook)


async def _redo_characters(
    session: Session, game: Game, kept: Sequence[RedoStepRow]
) -> tuple[list[Character], list[tuple[Character, str]]]:
    characters, refilled = [], []
    for each in kept:
        row = await session.get_one(CharacterRow, each.character_id, populate_existing=True)
        character = Character(row.id, row.name, row.owner_id)
        characters.append(character)
        if each.data["step"] is None:
            await bring_back(session, game, character)
            refilled.append((character, REMOVAL))
            continue
        step = ProgressHistoryRow(**each.data["step"], game_id=game.id)
        if row.removed and each.data["applied"]:
            raise Overtaken
        if each.data["applied"] and step.kind == REMOVAL:
            await hide_character(session, character)
        elif step.kind == RENAMING:
            await swap_name(session, game, step, step.data["before"], step.data["after"])
        elif each.data["applied"]:
            await swap_document(session, step, step.data["before"], step.data["after"])
            if not step.data["before"]:
                refilled.append((character, step.kind))
        session.add(step)
        await session.flush()
    return await as_now_named(session, [each.id for each in characters]), refilled
