"""Deleting a game, or everything that is kept for a server."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, and_, delete, exists, or_
from sqlmodel import col, select

from storage.alarms import SUBJECTS, AlarmRow
from storage.characters import CharacterRow, SheetRow
from storage.documents.log_rows import LogEntryRow
from storage.documents.log_trimming import purge
from storage.documents.pieces import PieceRow
from storage.documents.sheets import ProgressRow
from storage.engine.database import Session
from storage.features.fights import FightRow
from storage.games import GameRow
from storage.schema import METADATA
from storage.viewer import Game

# Every other table's rows are deleted with a row of one of these.
_SERVER_TABLES = [table for table in METADATA.sorted_tables if "guild_id" in table.columns]


def alarms_of(game_id: int) -> ColumnElement[bool]:
    subject_ids = {
        "fight": select(FightRow.id).where(FightRow.game_id == game_id),
        "piece": select(PieceRow.id).where(PieceRow.game_id == game_id),
    }
    return or_(
        *(
            and_(col(AlarmRow.kind) == kind, col(AlarmRow.subject_id).in_(subject_ids[subject]))
            for kind, subject in SUBJECTS.items()
            if subject in subject_ids
        )
    )


async def empty_game(
    session: Session,
    game: Game,
    sparing_piece_ids: Collection[int] = (),
    sparing_fight_ids: Collection[int] = (),
) -> None:
    """Leave its GMs, links and settings. Players keep their builds and their ratings."""
    await session.exec(delete(AlarmRow).where(alarms_of(game.id)))
    await session.exec(delete(CharacterRow).where(_known_only_in(game)))
    for table in (LogEntryRow, ProgressRow):
        await session.exec(delete(table).filter_by(game_id=game.id))
    for rows, spared_ids in ((FightRow, sparing_fight_ids), (PieceRow, sparing_piece_ids)):
        await session.exec(
            delete(rows).filter_by(game_id=game.id).where(col(rows.id).not_in(spared_ids))
        )
    await session.run_sync(purge, game.id)


async def delete_game(session: Session, game: Game) -> None:
    await empty_game(session, game)
    await session.exec(delete(GameRow).filter_by(id=game.id))


async def purge_server(session: Session, guild_id: int) -> None:
    for table in reversed(_SERVER_TABLES):
        await session.exec(delete(table).where(table.c.guild_id == guild_id))


def _known_only_in(game: Game) -> ColumnElement[bool]:
    """Its NPCs, and players' characters who are nothing but a name outside it."""
    its_own = col(ProgressRow.character_id) == CharacterRow.id
    played_here = select(ProgressRow.character_id).where(ProgressRow.game_id == game.id)
    blank = and_(
        col(CharacterRow.id).in_(played_here),
        ~exists().where(col(SheetRow.character_id) == CharacterRow.id),
        ~exists().where(its_own, col(ProgressRow.game_id) != game.id),
    )
    return or_(col(CharacterRow.game_id) == game.id, blank)
