"""Which application's bot user was last seen in each server, so that its absence means removal."""

from sqlalchemy import delete
from sqlmodel import SQLModel, select

from storage.engine import columns
from storage.engine.database import Session
from storage.engine.shards import Shards


class MembershipRow(SQLModel, table=True):
    __tablename__ = "membership"

    guild_id: int = columns.discord_id(primary_key=True)
    application_id: int = columns.discord_id()


async def note_membership(session: Session, guild_id: int, application_id: int) -> None:
    await session.merge(MembershipRow(guild_id=guild_id, application_id=application_id))


async def forget_membership(session: Session, guild_id: int) -> None:
    await session.exec(delete(MembershipRow).filter_by(guild_id=guild_id))


async def was_member(session: Session, guild_id: int, application_id: int) -> bool:
    row = await session.get(MembershipRow, guild_id)
    return row is not None and row.application_id == application_id


async def servers_joined(session: Session, application_id: int, shards: Shards) -> set[int]:
    query = select(MembershipRow.guild_id).filter_by(application_id=application_id)
    return set(await session.exec(query.where(shards.where(MembershipRow.guild_id))))
