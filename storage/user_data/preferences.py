"""A user's own preferences, which hold across a server."""

from sqlalchemy import bindparam
from sqlmodel import SQLModel, select

from storage.engine import columns
from storage.engine.database import Session
from storage.engine.statements import Prepared


class PreferencesRow(SQLModel, table=True):
    __tablename__ = "preferences"

    guild_id: int = columns.discord_id(primary_key=True)
    user_id: int = columns.user_id(primary_key=True)
    turn_pings: bool


_TURN_PINGS = Prepared(
    select(PreferencesRow.turn_pings).filter_by(
        guild_id=bindparam("guild_id"), user_id=bindparam("user_id")
    )
)


async def wants_turn_pings(session: Session, guild_id: int, user_id: int) -> bool:
    row = await _TURN_PINGS.first(session, guild_id=guild_id, user_id=user_id)
    return row is None or bool(row.turn_pings)


async def set_turn_pings(session: Session, guild_id: int, user_id: int, wanted: bool) -> None:
    await session.merge(PreferencesRow(guild_id=guild_id, user_id=user_id, turn_pings=wanted))
