"""The connection to SQLite or PostgreSQL, and its two kinds of transaction."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from typing import Any

from cachetools import TTLCache
from sqlalchemy import URL, BigInteger, Connection, Delete, Update, bindparam, event, func, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine
from sqlalchemy.pool import PoolResetState
from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from rules.refusal import Refusal
from storage.engine import workers
from storage.engine.migrate import migrate
from storage.engine.statements import flushed
from storage.engine.stored_text import WRITTEN, storable
from storage.engine.writers import Change, WriterQueue, Writers

_log = logging.getLogger(__name__)

Session = AsyncSession

EARLIEST_ALARM = "earliest_alarm"
"""The key in `Session.info` under which a transaction notes the first alarm that it set."""
BEFORE_COMMIT = "before commit"
"""The key in `Session.info` of a `Change` to run last."""

_ASYNC_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}
_POSTGRES_WRITERS = 7
_TAKE_TURN = select(func.pg_advisory_xact_lock(bindparam("guild_id", type_=BigInteger)))
_WAIT_SECONDS = 10
_POSTGRES_TIMEOUTS = {
    "lock_timeout": "10s",
    "statement_timeout": "60s",
    # Frees the locks of a process that has frozen, or lost its network.
    "idle_in_transaction_session_timeout": "120s",
}
_POSTGRES_TIMED_OUT = ("55P03", "57014", "25P03")
_STALLED_SECONDS = 60
_CHECKPOINT_WAIT_MILLISECONDS = 25
_CHECKPOINT_RETRY_SECONDS = 2


class Stale(Refusal):
    """A change made against a revision that is no longer the latest."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or "That is out of date, so nothing changed. Use the newest one.")


class Database:
    def __init__(self, url: str) -> None:
        self.url = _async_url(url)
        self.on_alarm: Callable[[float], None] = lambda due_at: None
        if self.url.get_backend_name() == "sqlite":
            self.engine = create_async_engine(
                self.url,
                hide_parameters=True,
                connect_args={"timeout": _WAIT_SECONDS},
                pool_use_lifo=True,  # One connection's commit empties the others' page caches.
                pool_reset_on_return=None,
            )
            event.listen(self.engine.sync_engine, "reset", _reset_sqlite)
            event.listen(self.engine.sync_engine, "connect", _configure_sqlite)
            event.listen(self.engine.sync_engine, "begin", _begin_sqlite)
            self._writing_engine = self.engine.execution_options(writes=True)
            writers = 1
        else:
            self.engine = _server_engine(self.url)
            # A writer must see what was committed while it waited for its turn.
            self._writing_engine = self.engine.execution_options(isolation_level="READ COMMITTED")
            writers = _POSTGRES_WRITERS
        event.listen(self.engine.sync_engine, "before_cursor_execute", _storable, retval=True)
        self._writers = Writers(writers)
        self._stalled_guild_ids: TTLCache[int, bool] = TTLCache(1000, _STALLED_SECONDS)
        self._emptying: asyncio.Task[None] | None = None

    async def open(self) -> None:
        """Create the tables, or bring them up to this release."""
        async with self.connect(writes=True) as connection:
            await connection.run_sync(migrate)
            if self.engine.dialect.name == "sqlite":
                await connection.run_sync(_give_back_freed_space)
        await self.empty_write_ahead_log()  # The last process may have died waiting to.

    async def empty_write_ahead_log(self) -> None:
        """After erasing: SQLite's log would keep the old pages, text and all, until reused.

        No writer waits for a reader who is still using the log. It is tried again until it works.
        """
        if self.engine.dialect.name != "sqlite" or await self._emptied_log():
            return
        if self._emptying is None or self._emptying.done():
            self._emptying = asyncio.create_task(self._empty_log_later())

    async def _emptied_log(self) -> bool:
        async with self._writers.turn(0), self.engine.connect() as connection:
            return await connection.run_sync(_truncate_log)

    async def _empty_log_later(self) -> None:
        while True:
            await asyncio.sleep(_CHECKPOINT_RETRY_SECONDS)
            try:
                if await self._emptied_log():
                    return
            except (sqlite3.Error, DBAPIError) as fault:
                _log.warning("The write-ahead log cannot be emptied yet: %s", fault)

    @asynccontextmanager
    async def connect(self, *, writes: bool) -> AsyncIterator[AsyncConnection]:
        """For work on the whole database, with no time limit. Trouble is refused, with advice."""
        try:
            connection = await (self._writing_engine if writes else self.engine).connect()
        except Exception as fault:  # Each driver has errors of its own, with no common base.
            await asyncio.sleep(0.1)  # aiosqlite's thread must report back before the loop closes.
            raise _unusable(self.url, fault) from None
        on_server = self.engine.dialect.name == "postgresql"
        try:
            if on_server:
                await connection.run_sync(_set_timeouts_aside)
            yield connection
        except DBAPIError as fault:
            raise _unusable(self.url, fault) from None
        finally:
            if on_server:
                await connection.invalidate()  # Play must not get it from the pool.
            await connection.close()

    async def close(self) -> None:
        if self._emptying:
            self._emptying.cancel()
            await asyncio.wait([self._emptying])
        await self.engine.dispose()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Session]:
        """Every query in the block sees the same moment."""
        with workers.out_of_reach():
            async with Session(self.engine, expire_on_commit=False) as session:
                yield session

    @asynccontextmanager
    async def write(self, guild_id: int) -> AsyncIterator[Session]:
        """A transaction that commits when the block ends, and changes nothing if it raises.

        One server's writers take turns, so what the block has read stays true until it commits.
        They queue up in the process first, which is fairer and faster than letting them collide
        in the database. Never call Discord inside the block.
        """
        async with self._writers.turn(guild_id), self._transaction(guild_id) as session:
            yield session

    async def write_with_others(self, guild_id: int, change: Change) -> None:
        """Commit a small change, in one transaction with any others like it in the same queue.

        If that transaction fails the change may be run again, so it must be safe to repeat.
        """
        shared = (queue := self._writers.queue_of(guild_id)).shared
        shared[change] = None
        try:
            async with self._writers.turn(guild_id):
                if change in shared:
                    await self._commit_shared(queue, guild_id)
        finally:
            shared.pop(change, None)

    @property
    def writers_waiting(self) -> int:
        return self._writers.waiting

    @property
    def is_stalled(self) -> bool:
        """Whether a server's write has lately timed out, and none has worked for it since."""
        return bool(self._stalled_guild_ids)

    async def _commit_shared(self, queue: WriterQueue, guild_id: int) -> None:
        changes = list(queue.shared)
        async with self._transaction(guild_id) as session:
            for change in changes:
                await change(session)
        for change in changes:
            queue.shared.pop(change, None)

    @asynccontextmanager
    async def _transaction(self, guild_id: int) -> AsyncIterator[Session]:
        try:
            async with Session(self._writing_engine, expire_on_commit=False) as session:
                if self.engine.dialect.name == "postgresql":
                    await session.exec(_TAKE_TURN, params={"guild_id": guild_id})
                with workers.out_of_reach():
                    yield session
                    if BEFORE_COMMIT in session.info:
                        await session.info[BEFORE_COMMIT](session)
                await session.commit()
        except Exception as fault:
            if is_timeout(fault):
                self._stalled_guild_ids[guild_id] = True
            raise
        self._stalled_guild_ids.pop(guild_id, None)
        if EARLIEST_ALARM in session.info:
            self.on_alarm(session.info[EARLIEST_ALARM])


def is_timeout(fault: Exception) -> bool:
    """Whether the database gave up on a lock, a statement or an idle transaction."""
    cause = getattr(fault, "orig", fault)
    return (
        getattr(cause, "sqlstate", None) in _POSTGRES_TIMED_OUT
        or getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
    )


async def changed_rows(session: Session, statement: Update | Delete) -> int:
    return int((await session.exec(statement)).rowcount)


def _unusable(url: URL, fault: Exception) -> Refusal:
    """A server's address is left out, since a password with a stray @ in it spills into it."""
    cause = str(getattr(fault, "orig", fault)) or type(fault).__name__
    if url.get_backend_name() == "sqlite":
        return Refusal(
            f"The database {url.database} cannot be opened: {cause}. Check that its folder exists, "
            "has room and can be written to, and that the file is Ringside's."
        )
    return Refusal(
        f"PostgreSQL cannot be used: {cause}. Check that it is running, and check DATABASE_URL."
    )


def _async_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    if url is None or (
        url.get_backend_name() == "sqlite"
        and (url.host or (url.database or ":memory:") == ":memory:")
    ):
        raise Refusal(
            "DATABASE_URL must look like sqlite+aiosqlite:///ringside.db, with three slashes, "
            "or like postgresql://user:password@host/database"
        )
    if url.get_backend_name() not in _ASYNC_DRIVERS:
        raise Refusal("DATABASE_URL must name a SQLite or PostgreSQL database.")
    return url.set(drivername=_ASYNC_DRIVERS[url.get_backend_name()])


def _server_engine(url: URL) -> AsyncEngine:
    # Handed over whole, since only the driver knows libpq's options, such as `sslmode`.
    address = url.set(drivername="postgresql").render_as_string(hide_password=False)
    try:
        engine = create_async_engine(
            URL.create(url.drivername),
            connect_args={"dsn": address, "timeout": _WAIT_SECONDS},
            isolation_level="REPEATABLE READ",
            hide_parameters=True,
            pool_size=10,
            pool_pre_ping=True,
        )
    except ModuleNotFoundError:
        raise Refusal('PostgreSQL needs its driver: pip install ".[postgres]"') from None
    # The driver sends any that the address gives. Ours come after connecting, as a pooler needs.
    ours = {name: limit for name, limit in _POSTGRES_TIMEOUTS.items() if name not in url.query}
    event.listen(engine.sync_engine, "connect", lambda adapted, _: _set_timeouts(adapted, ours))
    return engine


def _set_timeouts(adapted: Any, limits: dict[str, str]) -> None:
    if script := "; ".join(f"SET {name} = '{limit}'" for name, limit in limits.items()):
        adapted.run_async(lambda driver: driver.execute(script))


def _set_timeouts_aside(connection: Connection) -> None:
    _set_timeouts(connection.connection.dbapi_connection, dict.fromkeys(_POSTGRES_TIMEOUTS, "0"))


async def bytes_written(session: Session) -> int:
    """A running total for the session's connection, of the text and pictures sent to be stored."""
    return int((await flushed(session)).info.get(WRITTEN, 0))


def _storable(
    connection: Connection, _cursor: object, statement: str, values: Any, *_: object
) -> tuple[str, Any]:
    return statement, storable(connection.info, statement, values)


def _configure_sqlite(connection: Any, _record: object) -> None:
    # The driver's own transactions begin too late to protect a read that precedes a write.
    connection.isolation_level = None
    cursor = connection.cursor()
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _give_back_freed_space(connection: Connection) -> None:
    """From now on each commit shrinks the file. Switching that on rewrites the file, once."""
    if _outside_transaction(connection, "PRAGMA auto_vacuum") == [(0,)]:
        _outside_transaction(connection, "PRAGMA auto_vacuum=FULL")
        try:
            _outside_transaction(connection, "VACUUM")
        except sqlite3.OperationalError as fault:
            _log.warning("The database will not shrink until a later start: %s", fault)


def _truncate_log(connection: Connection) -> bool:
    """Return False if a reader is in the way for more than a moment."""
    _outside_transaction(connection, f"PRAGMA busy_timeout={_CHECKPOINT_WAIT_MILLISECONDS}")
    try:
        [(busy, _, _)] = _outside_transaction(connection, "PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        _outside_transaction(connection, f"PRAGMA busy_timeout={_WAIT_SECONDS * 1000}")
    return not busy


def _outside_transaction(connection: Connection, statement: str) -> list[Any]:
    with closing(connection.connection.cursor()) as cursor:
        cursor.execute(statement)
        return list(cursor.fetchall())


def _begin_sqlite(connection: Connection) -> None:
    writes = connection.get_execution_options().get("writes")
    begin = "BEGIN IMMEDIATE" if writes else "BEGIN"
    adapted: Any = connection.connection.dbapi_connection
    try:
        adapted.run_async(lambda driver: driver.execute_fetchall(begin))
    except sqlite3.Error as fault:
        raise DBAPIError.instance(None, None, fault, sqlite3.Error) from fault
    except asyncio.CancelledError:
        connection.invalidate()  # Its thread may yet take the lock, with nobody to release it.
        raise


def _reset_sqlite(connection: Any, _record: object, state: PoolResetState) -> None:
    """The pool's own reset would make a trip to the driver's thread after every commit."""
    if state.asyncio_safe and connection.driver_connection.in_transaction:
        connection.rollback()
