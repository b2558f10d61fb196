"""Statements that are run at nearly every press, and so are built only once."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import CursorResult, Delete, Insert, Select, Update
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncSession

Statement = Select[*tuple[Any, ...]] | Insert | Update | Delete


class Prepared:
    """A statement that gives columns, not ORM objects. Values are named by column or bindparam."""

    def __init__(self, statement: Statement) -> None:
        self._statement = statement

    async def rows(self, session: AsyncSession, **values: Any) -> Sequence[Any]:
        """Return the rows found, each a named tuple."""
        return (await self._run(session, values)).all()

    async def first(self, session: AsyncSession, **values: Any) -> Any:
        """Return the first row found, or None."""
        return (await self._run(session, values)).first()

    async def change(self, session: AsyncSession, **values: Any) -> int:
        """Run the statement, and return the number of rows that it changed."""
        return (await self._run(session, values)).rowcount

    async def add(self, session: AsyncSession, **values: Any) -> int:
        """Insert a row, and return its serial id."""
        key: Any = (await self._run(session, values)).inserted_primary_key
        return int(key[0])

    async def add_all(self, session: AsyncSession, rows: list[dict[str, Any]]) -> None:
        """Insert one or more rows that name the same columns, in order and in one call."""
        await self._run(session, rows)

    async def _run(
        self, session: AsyncSession, values: dict[str, Any] | list[dict[str, Any]]
    ) -> CursorResult[Any]:
        return await (await flushed(session)).execute(self._statement, values)


async def flushed(session: AsyncSession) -> AsyncConnection:
    """Send what the session has added, changed or deleted, and return its connection."""
    if session.new or session.dirty or session.deleted:
        await session.flush()
    connection: AsyncConnection | None = session.info.get("connection")
    if connection is None or connection.closed:
        connection = session.info["connection"] = await session.connection()
    return connection
