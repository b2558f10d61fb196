"""Spectators' picks of who will win a fight."""

from sqlmodel import SQLModel, col, select

from rules.knockout import pick_points
from storage.engine import columns
from storage.engine.database import Session
from storage.features.club import Club


class PredictionRow(SQLModel, table=True):
    __tablename__ = "prediction"

    fight_id: int = columns.belongs_to("fight", primary_key=True, index=False)
    user_id: int = columns.user_id(primary_key=True)
    side: str
    chance: float
    """That side's chance of winning when it was picked."""
    season: int | None = None
    """The one in whose standing it counts, once the fight has been won."""
    correct: bool | None = None


async def predictions_of(session: Session, fight_id: int) -> list[PredictionRow]:
    """The boldest first."""
    query = select(PredictionRow).where(PredictionRow.fight_id == fight_id)
    return list(
        await session.exec(query.order_by(col(PredictionRow.chance), col(PredictionRow.user_id)))
    )


async def score_picks(club: Club, fight_id: int, winner: str) -> None:
    for pick in await predictions_of(club.session, fight_id):
        pick.season, pick.correct = await club.season(), pick.side == winner
        await _count(club, pick, 1)


async def unscore_picks(club: Club, fight_id: int) -> None:
    for pick in await predictions_of(club.session, fight_id):
        if pick.season == await club.season():
            await _count(club, pick, -1)
        pick.season = pick.correct = None


async def _count(club: Club, pick: PredictionRow, times: int) -> None:
    member = await club.enrol(pick.user_id)
    member.picks += times
    member.correct_picks += times * bool(pick.correct)
    member.pick_points += times * pick_points(pick.chance, bool(pick.correct))
