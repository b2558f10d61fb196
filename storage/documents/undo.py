"""Taking back an entry of the game's log. Each undo command is a filter that picks the entry."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete, update
from sqlmodel import col, select

from rules.refusal import Refusal
from storage.characters import Character, CharacterRow, restore_character
from storage.documents.formats import FORMATS
from storage.documents.log import LOG_DETAILS, SettingStep
from storage.documents.log_rows import REMOVAL, LogEntryRow, PieceHistoryRow, ProgressHistoryRow
from storage.documents.pieces import PIECE_STORES, Piece, PieceRow, last_step_of, settle_steps
from storage.documents.sheets import (
    PROGRESS_ROWS,
    SHEET_ROWS,
    ProgressStore,
    format_name_of_step,
    is_blank,
)
from storage.engine.database import Session
from storage.games import SETTINGS, GameRow, find_game
from storage.viewer import Game, Viewer


class Overtaken(Refusal):
    def __init__(self, by: str = "") -> None:
        """`by` words the later change, which may be a secret."""
        super().__init__(
            "More has happened since then, and depends on it. "
            "Undo that first, or correct it by hand."
        )
        self.by = by


@dataclass(frozen=True, slots=True)
class Undone:
    what: str
    user_id: int | None
    public: bool
    rolled: bool
    characters: list[Character]
    """Whose progress was restored."""
    pieces: dict[int, Piece[Any]]
    """By id, as they are now. One that the change had created is marked as removed."""


async def progress_entry_to_undo(
    session: Session, viewer: Viewer, store: ProgressStore[Any], entry_id: int = 0
) -> int:
    """This entry, or else the viewer's latest of this kind. A GM's is anyone's."""
    await settle_steps(session, viewer.game.id)
    steps = select(ProgressHistoryRow.entry_id).filter_by(game_id=viewer.game.id, kind=store.kind)
    if not entry_id:  # Pass over those who have been deleted since, or they would block the rest.
        removals = select(ProgressHistoryRow.entry_id).filter_by(
            game_id=viewer.game.id, kind=REMOVAL
        )
        steps = steps.join(CharacterRow).where(
            ~col(CharacterRow.removed)
            | col(ProgressHistoryRow.entry_id).in_(removals.correlate(None))
        )
    entries = select(LogEntryRow).where(col(LogEntryRow.id).in_(steps))
    for entry in await session.exec(entries.order_by(col(LogEntryRow.id).desc())):
        if entry_id not in (0, entry.id) or not viewer.controls(entry.user_id):
            continue
        details = LOG_DETAILS.load(entry.data)
        if details.as_gm and entry.audience != "table" and not viewer.is_gm:
            continue
        if details.rolled:
            viewer.require_referee("take back a roll")
        if details.as_gm:
            viewer.require_referee("take back what a GM did")
        return entry.id
    if entry_id:
        raise Refusal("That has been undone already, is too old, or is not yours to undo.")
    raise Refusal("There is nothing of yours to undo.")


async def pieces_changed_by(session: Session, entry_id: int) -> dict[int, str]:
    """The id and kind of each piece whose value it changed."""
    steps = select(PieceHistoryRow.piece_id, PieceRow.kind).join(PieceRow)
    steps = steps.where(PieceHistoryRow.entry_id == entry_id, PieceHistoryRow.event == "changed")
    rows = await session.exec(steps.where(~col(PieceRow.removed)).order_by(col(PieceHistoryRow.id)))
    return dict(rows.all())


async def undo_entry(session: Session, entry_id: int) -> Undone:
    """Every step is reversed, the last first, or else none is. The bot calls `take_back`."""
    entry = await session.get_one(LogEntryRow, entry_id)
    await settle_steps(session, entry.game_id)
    details, game = LOG_DETAILS.load(entry.data), await find_game(session, entry.game_id)
    assert game is not None
    pieces = await _restore_pieces(session, game.id, entry.id)
    characters = await _restore_characters(session, game, entry.id)
    if details.setting:
        await _restore_setting(session, game, details.setting)
    if not (pieces or characters or details.stepless):
        raise Refusal("That is too old to undo.")
    entry.undone = True
    public = entry.audience == "table"
    return Undone(details.what, entry.user_id, public, details.rolled, characters, pieces)


async def _restore_pieces(session: Session, game_id: int, entry_id: int) -> dict[int, Piece[Any]]:
    steps = select(PieceHistoryRow.piece_id, PieceRow.kind).join(PieceRow)
    steps = steps.where(PieceHistoryRow.entry_id == entry_id)
    restored, checks = {}, set()
    for id, kind in (await session.exec(steps.order_by(col(PieceHistoryRow.id).desc()))).all():
        piece = await PIECE_STORES[kind].even_if_removed(session, id)
        assert piece is not None
        step = await last_step_of(session, piece)
        if step.entry_id != entry_id:
            raise Overtaken(step.change)
        if piece.removed and step.event == "changed":
            raise Overtaken
        restored[id] = await PIECE_STORES[kind].reverse(session, piece, step)
        checks.add(PIECE_STORES[kind].check_undo)
    for check in filter(None, checks):
        await check(session, game_id)
    return restored


async def _restore_characters(session: Session, game: Game, entry_id: int) -> list[Character]:
    steps = select(ProgressHistoryRow, CharacterRow).join(CharacterRow)
    steps = steps.where(ProgressHistoryRow.entry_id == entry_id)
    rows = (await session.exec(steps.order_by(col(ProgressHistoryRow.id).desc()))).all()
    returning = {step.character_id for step, _ in rows if step.kind == REMOVAL}
    characters, emptied = [], set()
    for step, row in rows:
        character = Character(row.id, row.name, row.owner_id)
        characters.append(character)
        if row.removed and character.id not in returning:
            raise Overtaken
        if step.kind != REMOVAL:
            await _restore_document(session, character, step)
            if not step.data["before"]:
                emptied.add(character)
        elif row.removed:
            keeper = Viewer(row.owner_id, game) if row.owner_id else Viewer(0, game).as_gm()
            await restore_character(session, keeper, character)
    await session.exec(delete(ProgressHistoryRow).filter_by(entry_id=entry_id))
    for character in emptied:
        others = select(ProgressHistoryRow.id).filter_by(character_id=character.id).limit(1)
        if await is_blank(session, character) and not (await session.exec(others)).first():
            await session.exec(delete(CharacterRow).filter_by(id=character.id))
    return list(dict.fromkeys(reversed(characters)))


async def _restore_document(
    session: Session, character: Character, step: ProgressHistoryRow
) -> None:
    format, kind = FORMATS[format_name_of_step(step.kind)], step.kind
    rows, key = PROGRESS_ROWS, {"character_id": character.id, "game_id": step.game_id, "kind": kind}
    if kind.startswith(SHEET_ROWS.step_prefix):
        if not character.is_npc:  # Only a game's file, which anyone can edit, has such a step.
            raise Refusal("A player's build is theirs alone to change.")
        rows = SHEET_ROWS
        key = {"character_id": character.id, "kind": kind.removeprefix(rows.step_prefix)}
    current, before, after = await rows.get(session, key), step.data["before"], step.data["after"]
    if current is None and after:
        return
    if current and not (after and format.load(current.data) == format.load(after)):
        raise Overtaken
    if before:
        await rows.write(session, key, before, current.revision if current else None)
    else:
        await rows.delete(session, key)


async def _restore_setting(session: Session, game: Game, step: SettingStep) -> None:
    settings = dict(game.settings)
    if settings.pop(step.key, None) != step.after:
        raise Overtaken
    if step.before is not None:
        settings[step.key] = step.before
    await session.exec(
        update(GameRow).filter_by(id=game.id).values(settings=SETTINGS.dump(settings))
    )
