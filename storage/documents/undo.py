"""Taking back an entry of the game's log. Each undo command is a filter that picks the entry."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import delete
from sqlmodel import col, select

from rules.refusal import Refusal
from rules.saved_files import Json
from storage.characters import Character, CharacterRow, hide_character, restore_character, set_name
from storage.documents.formats import FORMATS
from storage.documents.log import LOG_DETAILS, let_in, spare_removed_pieces
from storage.documents.log_reading import LoggedChange, logged_change
from storage.documents.log_rows import (
    REMOVAL,
    RENAMING,
    LogEntryRow,
    PieceHistoryRow,
    ProgressHistoryRow,
    RedoStepRow,
)
from storage.documents.log_trimming import drop_old_redos
from storage.documents.pieces import PIECE_STORES, Piece, PieceRow, settle_steps
from storage.documents.reordering import Overtaken, move_last, require_passable, steps_of
from storage.documents.sheets import (
    NOTED_IN_PLAY,
    PROGRESS_ROWS,
    SHEET_ROWS,
    Documents,
    ProgressStore,
    format_name_of_step,
    is_blank,
)
from storage.engine.database import Session
from storage.games import find_game, store_settings
from storage.viewer import Game, SettingValue, Viewer


@dataclass(frozen=True, slots=True)
class Reversal:
    """What an undo or a redo did."""

    change: LoggedChange
    characters: list[Character]
    """Whose progress was restored."""
    pieces: dict[int, Piece[Any]]
    """By id, as they are now. One that has left the table is marked as removed."""
    undo_id: int = 0
    """What a redo asks for. It is 0 if this was one."""
    emptied: list[tuple[Character, str]] = field(default_factory=list)
    """Who lost a whole document, and its kind; or `REMOVAL`, if nothing is left of them.

    For a redo, these are the ones that came back."""

    @property
    def what(self) -> str:
        return self.change.details.what

    @property
    def public(self) -> bool:
        return self.change.public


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


async def undo_entry(session: Session, entry_id: int) -> Reversal:
    """Every step is reversed, the last first, or else none is. The bot calls `take_back`.

    Pieces that the transaction has already removed come back with a redo too.
    """
    let_in(session)
    withdrawn_ids = spare_removed_pieces(session)
    entry = await session.get_one(LogEntryRow, entry_id)
    await settle_steps(session, entry.game_id)
    change, game = await logged_change(session, entry_id), await find_game(session, entry.game_id)
    assert game is not None
    session.add(undo := RedoStepRow(entry_id=entry_id, data={}))
    await session.flush()
    pieces = await _restore_pieces(session, game.id, entry_id)
    for piece_id in set(withdrawn_ids) - pieces.keys():
        await _keep_withdrawn(session, entry_id, piece_id)
    characters, emptied = await _restore_characters(session, game, change)
    if setting := change.details.setting:
        await swap_setting(session, game, setting.key, setting.after, setting.before)
    if not (pieces or characters or change.details.stepless):
        raise Refusal("That is too old to undo.")
    entry.undone = True
    await session.flush()
    await session.run_sync(drop_old_redos, game.id)
    return Reversal(change, characters, pieces, undo.id, emptied)


async def _restore_pieces(session: Session, game_id: int, entry_id: int) -> dict[int, Piece[Any]]:
    own = select(PieceHistoryRow, PieceRow.kind).join(PieceRow)
    own = own.where(PieceHistoryRow.entry_id == entry_id).order_by(col(PieceHistoryRow.id).desc())
    restored = {}
    for step, kind in (await session.exec(own)).all():
        store = PIECE_STORES[kind]
        piece = await store.even_if_removed(session, step.piece_id)
        assert piece is not None
        others = [each for each in await steps_of(session, piece.id) if each.id != step.id]
        if later := [each for each in others if each.id > step.id]:
            await require_passable(session, store.format, entry_id, later)
            move_last(store.format, step, later, json.loads(piece.stored))
        if piece.removed and step.event == "changed":
            raise Overtaken
        kept = _as_it_stands(kind, piece) | {
            "step": {name: getattr(step, name) for name in _PIECE_STEP},
            "follows": others[-1].entry_id if others else 0,
            "left_removed": step.event == "created",
        }
        session.add(RedoStepRow(entry_id=entry_id, piece_id=piece.id, data=kept))
        if step.event == "created":
            restored[piece.id] = await store.hide(session, piece)
        else:
            before = step.data_before, step.name_before, step.audience_before
            carry_over = store.format.hooks.get("on_undo")
            restored[piece.id] = await store.restore(session, piece, *before, carry_over)
        await session.delete(step)
        await session.flush()
    await check_pieces(session, game_id, restored)
    return restored


_PIECE_STEP = sorted(PieceHistoryRow.model_fields.keys() - {"id"})
_PROGRESS_STEP = sorted(ProgressHistoryRow.model_fields.keys() - {"id", "game_id"})


def _as_it_stands(kind: str, piece: Piece[Any]) -> Json:
    label = {"name": piece.name, "audience": piece.audience, "removed": piece.removed}
    return label | {"kind": kind, "document": json.loads(piece.stored)}


async def _keep_withdrawn(session: Session, entry_id: int, piece_id: int) -> None:
    kind = (await session.exec(select(PieceRow.kind).filter_by(id=piece_id))).one()
    piece = await PIECE_STORES[kind].even_if_removed(session, piece_id)
    assert piece is not None
    steps = await steps_of(session, piece_id)
    kept = _as_it_stands(kind, piece) | {"removed": False, "left_removed": True, "step": None}
    kept["follows"] = steps[-1].entry_id if steps else 0
    session.add(RedoStepRow(entry_id=entry_id, piece_id=piece_id, data=kept))


async def check_pieces(session: Session, game_id: int, piece_ids: Iterable[int]) -> None:
    """Refuse an undo or a redo that has left the game's pieces of these kinds unfit."""
    kinds = await session.exec(select(PieceRow.kind).where(col(PieceRow.id).in_(piece_ids)))
    for check in filter(None, {PIECE_STORES[kind].check_undo for kind in kinds}):
        await check(session, game_id)


async def _restore_characters(
    session: Session, game: Game, change: LoggedChange
) -> tuple[list[Character], list[tuple[Character, str]]]:
    steps = select(ProgressHistoryRow, CharacterRow).join(CharacterRow)
    steps = steps.where(ProgressHistoryRow.entry_id == change.id)
    rows = (await session.exec(steps.order_by(col(ProgressHistoryRow.id).desc()))).all()
    returning = {step.character_id for step, _ in rows if step.kind == REMOVAL}
    emptied = []
    for step, row in rows:
        character = Character(row.id, row.name, row.owner_id)
        if row.removed and character.id not in returning:
            raise Overtaken(entry_ids=await _later_entries(session, step, REMOVAL))
        if step.kind == RENAMING:
            if change.origin.channel_id is None and not character.is_npc:  # Anyone can edit a file.
                raise Refusal(f"That came with an imported game, so {row.name} keeps that name.")
            await swap_name(session, game, step, step.data["after"], step.data["before"])
            applied = True
        elif step.kind != REMOVAL:
            applied = await _restore_document(session, character, step, change)
            if not step.data["before"]:
                emptied.append((character, step.kind))
        elif applied := row.removed:
            await bring_back(session, game, character)
        kept = {"step": {name: getattr(step, name) for name in _PROGRESS_STEP}, "applied": applied}
        session.add(RedoStepRow(entry_id=change.id, character_id=character.id, data=kept))
    await session.exec(delete(ProgressHistoryRow).filter_by(entry_id=change.id))
    for character in dict.fromkeys(character for character, _ in emptied):
        others = select(ProgressHistoryRow.id).filter_by(character_id=character.id)
        others = others.where(ProgressHistoryRow.kind != RENAMING).limit(1)
        if await is_blank(session, character) and not (await session.exec(others)).first():
            await hide_character(session, character)
            session.add(
                RedoStepRow(entry_id=change.id, character_id=character.id, data={"step": None})
            )
            emptied.append((character, REMOVAL))
    return await as_now_named(session, [step.character_id for step, _ in reversed(rows)]), emptied


async def bring_back(session: Session, game: Game, character: Character) -> None:
    await restore_character(session, _keeper(game, character), character)


async def swap_name(
    session: Session, game: Game, step: ProgressHistoryRow, old: Json, new: Json
) -> None:
    """Rename the character whom a step is about, who must still have the `old` name."""
    [character] = await as_now_named(session, [step.character_id])
    if character.name != old["data"]:
        raise Overtaken(entry_ids=await _later_entries(session, step, RENAMING))
    await set_name(session, _keeper(game, character), character, new["data"])


async def as_now_named(session: Session, character_ids: Sequence[int]) -> list[Character]:
    """Return each of these characters once, in this order."""
    query = select(CharacterRow.id, CharacterRow.name, CharacterRow.owner_id)
    rows = await session.exec(query.where(col(CharacterRow.id).in_(character_ids)))
    found = {row[0]: Character(*row) for row in rows}
    return [found[character_id] for character_id in dict.fromkeys(character_ids)]


def _keeper(game: Game, character: Character) -> Viewer:
    return Viewer(character.owner_id, game) if character.owner_id else Viewer(0, game).as_gm()


async def _later_entries(session: Session, step: ProgressHistoryRow, kind: str) -> list[int]:
    """Return the game's later entries with a step of this kind for the same character."""
    later = select(ProgressHistoryRow.entry_id).where(ProgressHistoryRow.entry_id > step.entry_id)
    later = later.filter_by(game_id=step.game_id, character_id=step.character_id, kind=kind)
    return list(await session.exec(later.order_by(col(ProgressHistoryRow.id))))


async def _restore_document(
    session: Session, character: Character, step: ProgressHistoryRow, change: LoggedChange
) -> bool:
    """Return whether the document was restored, and not passed over."""
    rows, key = _place_of(step)
    before, after = step.data["before"], step.data["after"]
    if rows is SHEET_ROWS and not character.is_npc:
        if step.kind not in NOTED_IN_PLAY:  # Only a game's file, which anyone can edit, has this.
            raise Refusal("A player's build is theirs alone to change.")
        is_imported = change.origin.channel_id is None
        if is_imported or not _holds(step, await rows.get(session, key), after):
            return False  # Another game may have changed it since.
    if after and await rows.get(session, key) is None:
        return False
    await swap_document(session, step, after, before)
    return True


async def swap_document(
    session: Session, step: ProgressHistoryRow, old: Json | None, new: Json | None
) -> None:
    """Replace the document that a step is about, which must still be `old`."""
    rows, key = _place_of(step)
    current = await rows.get(session, key)
    if not _holds(step, current, old):
        raise Overtaken(entry_ids=await _later_entries(session, step, step.kind))
    if new:
        await rows.write(session, key, new, current.revision if current else None)
    else:
        await rows.delete(session, key)


def _place_of(step: ProgressHistoryRow) -> tuple[Documents, Json]:
    key = {"character_id": step.character_id}
    if step.kind.startswith(SHEET_ROWS.step_prefix):
        return SHEET_ROWS, key | {"kind": step.kind.removeprefix(SHEET_ROWS.step_prefix)}
    return PROGRESS_ROWS, key | {"game_id": step.game_id, "kind": step.kind}


def _holds(step: ProgressHistoryRow, row: Any, document: Json | None) -> bool:
    if row is None or not document:
        return row is None and not document
    format = FORMATS[format_name_of_step(step.kind)]
    return bool(format.load(row.data) == format.load(document))


async def swap_setting(
    session: Session, game: Game, key: str, old: SettingValue | None, new: SettingValue | None
) -> None:
    settings = dict(game.settings)
    if settings.pop(key, None) != old:
        raise Overtaken
    if new is not None:
        settings[key] = new
    await store_settings(session, game, settings)
