"""How much each server may store.

Adding up a server's documents is slow, so it is done only once enough has been written to matter.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy import JSON, LargeBinary, func
from sqlmodel import select

from rules.refusal import Refusal
from storage.documents.log import store_steps_so_far
from storage.documents.log_trimming import forget_removals
from storage.engine.bulk import as_text
from storage.engine.database import Database, Session, bytes_written
from storage.games import GameRow
from storage.schema import METADATA
from storage.user_data.finding import with_server

SMALL_CHANGE_BYTES = 1024
"""A full server may still make a change this small, which is what lets it delete things."""


async def bytes_stored(session: Session, guild_id: int) -> int:
    """Of its documents and handouts."""
    total, connection = 0, await session.connection()
    for column in (it for table in METADATA.sorted_tables for it in table.columns):
        if isinstance(column.type, JSON | LargeBinary):
            size = func.length(as_text(column) if isinstance(column.type, JSON) else column)
            rows = with_server(column.table)
            rows = rows.where(rows.selected_columns.guild_id == guild_id)
            total += await connection.scalar(rows.with_only_columns(func.sum(size))) or 0
    return total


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
            if room <= 0:  # What was deleted must not keep its room for the sake of an undo.
                async with self._database.write(guild_id) as session:
                    games = await session.exec(select(GameRow.id).filter_by(guild_id=guild_id))
                    for game_id in games.all():
                        await session.run_sync(forget_removals, game_id)
                async with self._database.read() as session:
                    room = limit - await bytes_stored(session, guild_id)
            self._room[guild_id] = max(room, 0)
            self._full = self._full - {guild_id} if room > 0 else self._full | {guild_id}

    @asynccontextmanager
    async def counting(self, session: Session, guild_id: int) -> AsyncIterator[None]:
        """Around a transaction's work. The change that crosses the limit is the last let in."""
        before = await bytes_written(session)
        yield
        await store_steps_so_far(session)
        written = await bytes_written(session) - before
        if guild_id in self._full and written > SMALL_CHANGE_BYTES:
            raise Refusal(
                f"This server has used its {self._megabytes:,} MB of storage, so nothing changed. "
                "Delete old tables, mysteries or games, or ask the bot's host to raise "
                "RINGSIDE_SERVER_LIMIT_MB."
            )
        # One more, so that a full server is measured again after a change that only deletes.
        self._room[guild_id] -= written + 1
