"""The bytes of picture handouts, which are kept because Discord's links to uploads expire."""

from collections.abc import Collection, Mapping

from sqlalchemy import Column, LargeBinary, delete, func
from sqlmodel import Field, SQLModel, col, select

from rules.refusal import Refusal
from storage.documents.pieces import PieceRow
from storage.engine import columns
from storage.engine.database import Session

MAX_PICTURE_BYTES = 8 * 2**20
MAX_GAME_BYTES = 48 * 2**20


class HandoutRow(SQLModel, table=True):
    __tablename__ = "handout"

    piece_id: int = columns.belongs_to("piece", primary_key=True, index=False)
    key: str = columns.key_text()
    """A digest of the content and its file extension, which stays valid when a game is moved."""
    content: bytes = Field(sa_column=Column(LargeBinary, nullable=False))


async def load_picture(session: Session, piece_id: int, key: str) -> bytes | None:
    row = await session.get(HandoutRow, (piece_id, key))
    return row.content if row else None


async def store_picture(
    session: Session, piece_id: int, key: str, content: bytes, in_use: Mapping[int, Collection[str]]
) -> None:
    """`in_use` has the keys that each of the game's mysteries shows, the new one included.

    Other pictures, and those of deleted mysteries, are kept for an undo until their room is needed.
    """
    game_id = (await session.exec(select(PieceRow.game_id).filter_by(id=piece_id))).one()
    in_game = select(PieceRow.id).where(PieceRow.game_id == game_id)
    rows = await session.exec(
        select(HandoutRow.piece_id, HandoutRow.key, func.length(HandoutRow.content)).where(
            col(HandoutRow.piece_id).in_(in_game)
        )
    )
    sizes = {(owner_id, stored_key): size for owner_id, stored_key, size in rows}
    if (piece_id, key) in sizes:
        return
    excess = sum(sizes.values()) + len(content) - MAX_GAME_BYTES
    for (owner_id, stored_key), size in sizes.items():
        if excess > 0 and stored_key not in in_use.get(owner_id, ()):
            excess -= size
            await session.exec(
                delete(HandoutRow).where(
                    col(HandoutRow.piece_id) == owner_id, col(HandoutRow.key) == stored_key
                )
            )
    if excess > 0:
        raise Refusal(
            f"A game can keep at most {MAX_GAME_BYTES // 2**20} MB of handouts. "
            "Remove a picture or delete an old mystery first."
        )
    session.add(HandoutRow(piece_id=piece_id, key=key, content=content))
