"""How much each server may store.

Adding up a server's documents is slow, so it is done only once enough has been written to matter.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy import JSON, ColumnElement, LargeBinary, Table, exists, false, func, true
from sqlmodel import select

from rules.refusal import Refusal
from storage.documents.log import LET_IN, store_steps_so_far
from storage.documents.log_rows import RedoStepRow
from storage.documents.log_trimming import forget_removals
from storage.engine.bulk import as_text
from storage.engine.columns import table_of
from storage.engine.database import Database, Session, bytes_written
from storage.games import GameRow
from storage.schema import METADATA
from storage.user_data.finding import with_server

SMALL_CHANGE_BYTES = 1024
"""A full server may still make a change this small, which is what lets it delete things."""
_REMOVED_SHARE = 0.25


async def bytes_stored(session: Session, guild_id: int, *, only_removed: bool = False) -> int:
    """Of its documents and handouts; or only of those that are kept for an undo or a redo."""
    total, connection = 0, await session.connection()
    for column in (it for table in METADATA.sorted_tables for it in table.columns):
        if isinstance(column.type, JSON | LargeBinary):
            size = func.length(as_text(column) if isinstance(column.type, JSON) else column)
            rows = with_server(column.table)
            rows = rows.where(rows.selected_columns.guild_id == guild_id)
            rows = rows.where(_is_removed(column.table)) if only_removed else rows
            total += await connection.scalar(rows.with_only_columns(func.sum(size))) or 0
    return total


def _is_removed(table: Table) -> ColumnElement[bool]:
    if table is table_of(RedoStepRow):
        return true()
    if "removed" in table.c:
        return table.c.removed.is_(True)
    for name in ("piece", "character"):
        if f"{name}_id" in table.c:
            parent = METADATA.tables[name].alias()
            return exists().where(parent.c.id == table.c[f"{name}_id"], parent.c.removed)
    return false()


class StorageLimit:
    def __init__(self, database: Database, megabytes: int) -> None:
        self._database, self._megabytes = database, megabytes
        self._room: dict[int, int] = {}
        """What each server may write before it is measured again."""
        self._full: set[int] = set()

    async def measure_if_due(self, guild_id: int) -> None:
        """Before the transaction, so that no other writer waits for it."""
        limit = self._megabytes * 2**20
        if self._room.setdefault(guild_id, limit // 100) < 0:
            async with self._database.read() as session:
                room = limit - await bytes_stored(session, guild_id)
            if room <= 0:
                room = await self._room_without_removed(guild_id, limit)
            self._room[guild_id] = max(room, 0)
            self._full = self._full - {guild_id} if room > 0 else self._full | {guild_id}

    async def _room_without_removed(self, guild_id: int, limit: int) -> int:
        """What was deleted gives up its room at once. Some of it is kept beyond the limit."""
        async with self._database.read() as session:
            removed = await bytes_stored(session, guild_id, only_removed=True)
            room = limit - await bytes_stored(session, guild_id) + removed
        if removed > limit * _REMOVED_SHARE:
            async with self._database.write(guild_id) as session:
                games = await session.exec(select(GameRow.id).filter_by(guild_id=guild_id))
                for game_id in games.all():
                    await session.run_sync(forget_removals, game_id)
        return room

    @asynccontextmanager
    async def counting(self, session: Session, guild_id: int) -> AsyncIterator[None]:
        """Around a transaction's work. The change that crosses the limit is the last let in."""
        before = await bytes_written(session)
        yield
        await store_steps_so_far(session)
        written = await bytes_written(session) - before
        if guild_id in self._full and written > SMALL_CHANGE_BYTES and LET_IN not in session.info:
            raise Refusal(
                f"This server has used its {self._megabytes:,} MB of storage, so nothing changed. "
                "Delete old tables, mysteries or games, or ask the bot's host to raise "
                "RINGSIDE_SERVER_LIMIT_MB."
            )
        # One more, so that a full server is measured again after a change that only deletes.
        self._room[guild_id] -= written + 1
