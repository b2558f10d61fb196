"""Statements that are run at nearly every press, and so are built and compiled only once.

SQLAlchemy makes three or four trips to aiosqlite's thread for a statement, and those cost far more
than a look-up by key does. aiosqlite's own shortcuts make one.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, TypeVar

from sqlalchemy import Delete, Dialect, Insert, Select, Update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncSession
from sqlalchemy.sql.compiler import SQLCompiler

from storage.engine.stored_text import storable

T = TypeVar("T")
Statement = Select[*tuple[Any, ...]] | Insert | Update | Delete


class Prepared:
    """A statement that gives columns, not ORM objects. Values are named by column or `bindparam`.

    An insert must be given every column that has no default in the database itself.
    """

    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self._compiled: dict[tuple[str, ...], _ForSqlite] = {}

    async def rows(self, session: AsyncSession, **values: Any) -> Sequence[Any]:
        """Each is a named tuple."""
        connection = await flushed(session)
        if connection.dialect.name != "sqlite":
            return (await connection.execute(self._statement, values)).all()
        compiled = self._for_sqlite(connection, values)
        found = await compiled.call(connection, "execute_fetchall", values)
        return [compiled.row(it) for it in found]

    async def first(self, session: AsyncSession, **values: Any) -> Any:
        """None if there is no row."""
        return next(iter(await self.rows(session, **values)), None)

    async def change(self, session: AsyncSession, **values: Any) -> int:
        """Gives the number of rows changed."""
        connection = await flushed(session)
        if connection.dialect.name != "sqlite":
            return (await connection.execute(self._statement, values)).rowcount
        cursor = await self._for_sqlite(connection, values).call(connection, "execute", values)
        return int(cursor.rowcount)

    async def add(self, session: AsyncSession, **values: Any) -> int:
        """Gives the serial id of the inserted row."""
        connection = await flushed(session)
        if connection.dialect.name != "sqlite":
            key: Any = (await connection.execute(self._statement, values)).inserted_primary_key
            return int(key[0])
        cursor = await self._for_sqlite(connection, values).call(connection, "execute", values)
        return int(cursor.lastrowid)

    def _for_sqlite(self, connection: AsyncConnection, values: Mapping[str, Any]) -> "_ForSqlite":
        names = tuple(values)
        if names not in self._compiled:
            self._compiled[names] = _ForSqlite(self._statement, connection.dialect, names)
        return self._compiled[names]


class _ForSqlite:
    def __init__(self, statement: Statement, dialect: Dialect, names: Sequence[str]) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=list(names))
        assert isinstance(compiled, SQLCompiler)
        self._compiled, self._sql = compiled, str(compiled)
        self._encoders = [
            (name, compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect))
            for name in compiled.positiontup or ()
        ]
        columns = statement.exported_columns
        self._decoders = [
            it.type.dialect_impl(dialect).result_processor(dialect, None) for it in columns
        ]
        keys = map(str, columns.keys())
        self._row: Callable[..., Any] = namedtuple("Row", keys, rename=True)  # type: ignore[misc]

    def call(
        self, connection: AsyncConnection, method: str, values: Mapping[str, Any]
    ) -> Awaitable[Any]:
        given = self._compiled.construct_params(dict(values))
        encoded = [encode(given[it]) if encode else given[it] for it, encode in self._encoders]
        assert connection.sync_connection is not None
        pooled = connection.sync_connection.connection
        run = getattr(pooled.driver_connection, method)
        return with_usual_errors(run(self._sql, storable(pooled.info, self._sql, encoded)))

    def row(self, found: Sequence[Any]) -> Any:
        pairs = zip(self._decoders, found, strict=True)
        return self._row(*(decode(it) if decode else it for decode, it in pairs))


async def with_usual_errors(call: Awaitable[T]) -> T:
    """Awaits a call to aiosqlite, and raises what SQLAlchemy would have."""
    try:
        return await call
    except sqlite3.Error as fault:
        raise DBAPIError.instance(None, None, fault, sqlite3.Error) from fault


async def flushed(session: AsyncSession) -> AsyncConnection:
    """The session's connection, once it has been sent what was added, changed or deleted."""
    if session.new or session.dirty or session.deleted:
        await session.flush()
    connection: AsyncConnection | None = session.info.get("connection")
    if connection is None or connection.closed:
        connection = session.info["connection"] = await session.connection()
    return connection
