"""What a game holds, for telling a GM what is at stake."""

from dataclasses import dataclass
from typing import cast

from sqlalchemy import func, or_
from sqlmodel import col, select

from storage.characters import CharacterRow
from storage.documents.pieces import PieceRow
from storage.documents.sheets import ProgressRow
from storage.engine.database import Session
from storage.features.fights import SET_ASIDE, FightRow
from storage.viewer import Audience, Viewer


@dataclass(frozen=True, slots=True)
class Contents:
    characters: int
    """Its NPCs, and the players' characters whom it has changed."""
    fights: int
    pieces: int
    settings: int


async def contents_of(session: Session, viewer: Viewer) -> Contents:
    game = viewer.game
    played = select(ProgressRow.character_id).where(ProgressRow.game_id == game.id)
    conditions = {
        CharacterRow: or_(col(CharacterRow.game_id) == game.id, col(CharacterRow.id).in_(played))
        & ~col(CharacterRow.removed),
        FightRow: (col(FightRow.game_id) == game.id) & (col(FightRow.status) != SET_ASIDE),
        PieceRow: (col(PieceRow.game_id) == game.id)
        & ~col(PieceRow.removed)
        & col(PieceRow.id).not_in(await hidden_piece_ids(session, viewer)),
    }
    characters, fights, pieces = [
        (await session.exec(select(func.count()).select_from(table).where(condition))).one()
        for table, condition in conditions.items()
    ]
    return Contents(characters, fights, pieces, len(game.settings))


async def hidden_piece_ids(session: Session, viewer: Viewer) -> list[int]:
    """What is kept even from this GM, such as a player's private and saved rolls."""
    pieces = await session.exec(
        select(PieceRow.id, PieceRow.audience, PieceRow.owner_id).filter_by(game_id=viewer.game.id)
    )
    return [
        id for id, seen, owner_id in pieces if not viewer.may_see(cast(Audience, seen), owner_id)
    ]
