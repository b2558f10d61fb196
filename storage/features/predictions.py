"""Spectators' picks of who will win a fight."""

from sqlmodel import SQLModel, col, select

from storage.engine import columns
from storage.engine.database import Session


class PredictionRow(SQLModel, table=True):
    __tablename__ = "prediction"

    fight_id: int = columns.belongs_to("fight", primary_key=True, index=False)
    user_id: int = columns.user_id(primary_key=True)
    side: str
    chance: float
    """That side's chance of winning when it was picked."""


async def predictions_of(session: Session, fight_id: int) -> list[PredictionRow]:
    """The boldest first."""
    query = select(PredictionRow).where(PredictionRow.fight_id == fight_id)
    return list(
        await session.exec(query.order_by(col(PredictionRow.chance), col(PredictionRow.user_id)))
    )
