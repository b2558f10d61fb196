"""Writing a game to a file, with all that one of its GMs may see."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Row, and_, func, or_
from sqlmodel import col, select

from storage.alarms import SUBJECTS, AlarmRow
from storage.characters import CharacterRow, SheetRow
from storage.documents.log_rows import LogEntryRow, PieceHistoryRow, ProgressHistoryRow
from storage.documents.pieces import PIECE_STORES, PieceRow
from storage.documents.references import ids_in_text
from storage.documents.sheets import ProgressRow
from storage.engine.bulk import Rows, as_text, rows_of
from storage.engine.database import Session
from storage.features.fights import FIGHT_DETAILS, SET_ASIDE, FightRow, MoveRow
from storage.features.handouts import HandoutRow
from storage.games import SETTINGS
from storage.user_data.deleting import alarms_of
from storage.user_data.game_files import layout
from storage.user_data.game_files.archives import Writer
from storage.user_data.game_files.contents import hidden_piece_ids
from storage.user_data.game_files.layout import Document, FightEntry, MoveEntry
from storage.viewer import Game, Viewer

_ROOM = layout.MAX_STORED_BYTES * 7 // 8
"""The rest is for characters, and for what an import adds."""


@dataclass(frozen=True, slots=True)
class Export:
    content: bytes
    private_left_out: int
    """Pieces that only a player may see."""
    fights_left_out: int
    """The oldest, of a game that is too large for one file."""


@dataclass(frozen=True, slots=True)
class GameRows:
    """A game as it stood at one moment, with its documents still as text."""

    game: Game
    characters: Rows
    sheets: Rows
    progress: Rows
    pieces: Rows
    history: Rows
    log: Rows
    steps: Rows
    fights: Rows
    moves: Rows
    handouts: Rows
    alarms: Rows
    private_left_out: int
    fights_left_out: int


async def rows_of_game(session: Session, viewer: Viewer) -> GameRows:
    viewer.require_gm("export this game, since its secrets are in the file")
    game = viewer.game
    hidden = await hidden_piece_ids(session, viewer)
    pieces = await rows_of(
        session,
        PieceRow,
        PieceRow.game_id == game.id,
        col(PieceRow.kind).in_(kind for kind, it in PIECE_STORES.items() if it.exported),
        col(PieceRow.id).not_in(hidden),
    )
    piece_ids = {piece.id for piece in pieces}
    history = await rows_of(session, PieceHistoryRow, col(PieceHistoryRow.piece_id).in_(piece_ids))
    log = await rows_of(
        session, LogEntryRow, LogEntryRow.game_id == game.id, LogEntryRow.audience != "owner"
    )
    log = log[-layout.LogEntry.MOST :]
    steps = await rows_of(session, ProgressHistoryRow, ProgressHistoryRow.game_id == game.id)
    history, steps = _latest_within(history, steps, pieces, _ROOM // 4)
    returning = {it.piece_id for it in history if it.event == "removed"}
    pieces = [it for it in pieces if not it.removed or it.id in returning]
    piece_ids = {piece.id for piece in pieces}
    history = [it for it in history if it.piece_id in piece_ids]
    taken = sum(len(it.data) for it in (*pieces, *log, *steps)) + sum(
        len(it.data_before) for it in history
    )
    fight_ids, fights_left_out = await _fights_within(session, game.id, _ROOM - taken)
    fights = await rows_of(session, FightRow, col(FightRow.id).in_(fight_ids))
    named_ids = {id for it in (*pieces, *fights) for id in ids_in_text(it.data, "character")}
    cast = _cast(game, named_ids)
    in_cast = col(SheetRow.character_id).in_(select(CharacterRow.id).where(cast))
    return GameRows(
        game,
        await rows_of(session, CharacterRow, cast),
        await rows_of(session, SheetRow, in_cast),
        await rows_of(session, ProgressRow, ProgressRow.game_id == game.id),
        pieces,
        history,
        log,
        steps,
        fights,
        await rows_of(session, MoveRow, col(MoveRow.fight_id).in_(fight_ids)),
        await rows_of(session, HandoutRow, col(HandoutRow.piece_id).in_(piece_ids)),
        await rows_of(session, AlarmRow, alarms_of(game.id)),
        len(hidden),
        fights_left_out,
    )


def write_game(rows: GameRows, now: float) -> Export:
    archive = Writer()
    settings = Document(**SETTINGS.dump(dict(rows.game.settings)))
    header = layout.Header(
        format="ringside-game", version=layout.VERSION, exported_at=now, settings=settings
    )
    archive.add(layout.HEADER, header.model_dump_json(indent=2).encode())
    archive.add_entries(layout.PieceEntry, map(_piece, rows.pieces))
    archive.add_entries(layout.HistoryEntry, map(_history, rows.history))
    archive.add_entries(layout.LogEntry, map(_log_entry, rows.log))
    archive.add_entries(layout.ProgressHistoryEntry, map(_progress_step, rows.steps))
    archive.add_entries(FightEntry, map(_fight, rows.fights))
    archive.add_entries(MoveEntry, map(_move, sorted(rows.moves, key=lambda it: it.fight_id)))
    archive.add_entries(layout.AlarmEntry, _alarms(rows))
    for it in rows.handouts:
        archive.add(f"{layout.HANDOUTS}{it.piece_id}/{it.key}", it.content)
    archive.add_entries(layout.CharacterEntry, _characters(rows))
    return Export(archive.finish(), rows.private_left_out, rows.fights_left_out)


async def _fights_within(session: Session, game_id: int, room: int) -> tuple[list[int], int]:
    """Unfinished fights and then the latest, for as long as they fit; and how many do not."""
    logged = func.coalesce(func.sum(func.length(as_text(MoveRow.data))), 0)
    sizes = await session.exec(
        select(FightRow.id, func.count(), logged + func.length(as_text(FightRow.data)))
        .outerjoin(MoveRow, col(MoveRow.fight_id) == FightRow.id)
        .where(FightRow.game_id == game_id, FightRow.status != SET_ASIDE)
        .group_by(col(FightRow.id))
        .order_by(
            col(FightRow.status).in_(("over", "cancelled")),
            col(FightRow.active_at).desc(),
            col(FightRow.id).desc(),
        )
    )
    fights = sizes.all()
    kept: list[int] = []
    moves_left = MoveEntry.MOST
    for fight_id, move_count, size in fights[: FightEntry.MOST]:
        room, moves_left = room - size, moves_left - move_count
        if room < 0 or moves_left < 0:
            break
        kept.append(fight_id)
    return kept, len(fights) - len(kept)


def _latest_within(
    history: Rows, steps: Rows, pieces: Rows, room: int
) -> tuple[list[Row[Any]], list[Row[Any]]]:
    """The steps of the latest entries that fit. An entry keeps all of its steps or none."""
    cut, removed_sizes = 0, {it.id: len(it.data) for it in pieces if it.removed}
    for count, step in enumerate(reversed(history)):
        room -= len(step.data_before) + removed_sizes.pop(step.piece_id, 0)
        if room < 0 or count >= layout.HistoryEntry.MOST:
            cut = max(it.entry_id for it in history[: len(history) - count])
            break
    return [it for it in history if it.entry_id > cut], [it for it in steps if it.entry_id > cut]


def _cast(game: Game, named_ids: set[int]) -> ColumnElement[bool]:
    """The game's NPCs, and each player's character who was made in it or has played in it."""
    played = select(ProgressRow.character_id).where(ProgressRow.game_id == game.id)
    players = and_(
        col(CharacterRow.guild_id) == game.guild_id,
        col(CharacterRow.owner_id).is_not(None),
        ~col(CharacterRow.removed),
        or_(
            col(CharacterRow.birth_game_id) == game.id,
            col(CharacterRow.id).in_(played),
            col(CharacterRow.id).in_(named_ids),
        ),
    )
    return or_(col(CharacterRow.game_id) == game.id, players)


def _characters(rows: GameRows) -> Iterator[layout.CharacterEntry]:
    sheets_of, progress_of = _by_character(rows.sheets), _by_character(rows.progress)
    for it in rows.characters:
        yield layout.CharacterEntry(
            id=it.id,
            uid=it.uid,
            name=it.name,
            owner_user_id=it.owner_id,
            sheets=sheets_of[it.id],
            progress=progress_of[it.id],
            removed=it.removed,
        )


def _by_character(rows: Rows) -> dict[int, dict[str, Document]]:
    documents: dict[int, dict[str, Document]] = defaultdict(dict)
    for row in rows:
        documents[row.character_id][row.kind] = _document(row.data)
    return documents


def _piece(row: Row[Any]) -> layout.PieceEntry:
    return layout.PieceEntry(
        id=row.id,
        kind=row.kind,
        name=None if row.key is None else row.name,
        audience=row.audience,
        owner_user_id=row.owner_id,
        document=_document(row.data),
        removed=row.removed,
    )


def _history(row: Row[Any]) -> layout.HistoryEntry:
    return layout.HistoryEntry.model_validate(
        row._asdict() | {"before": json.loads(row.data_before)}
    )


def _log_entry(row: Row[Any]) -> layout.LogEntry:
    return layout.LogEntry.model_validate({**row._asdict(), "details": _document(row.data)})


def _progress_step(row: Row[Any]) -> layout.ProgressHistoryEntry:
    return layout.ProgressHistoryEntry.model_validate(row._asdict() | json.loads(row.data))


def _fight(row: Row[Any]) -> FightEntry:
    card = FIGHT_DETAILS.load(json.loads(row.data))
    card = replace(card, state=None, seeds=card.public_seeds(row.status))
    return FightEntry(
        id=row.id,
        system=row.system,
        status=row.status,
        active_at=row.active_at,
        card=Document(**FIGHT_DETAILS.dump(card)),
    )


def _move(row: Row[Any]) -> MoveEntry:
    return MoveEntry(fight_id=row.fight_id, undone=row.undone, move=_document(row.data))


def _alarms(rows: GameRows) -> Iterator[layout.AlarmEntry]:
    exported = {"piece": {it.id for it in rows.pieces}, "fight": {it.id for it in rows.fights}}
    for row in rows.alarms:
        if row.subject_id in exported[SUBJECTS[row.kind]]:
            yield layout.AlarmEntry(kind=row.kind, subject_id=row.subject_id, due_at=row.due_at)


def _document(text: str) -> Document:
    return Document.model_validate_json(text)
