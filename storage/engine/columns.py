"""Column shapes that the tables share."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Column, ForeignKey, Integer, String, Table
from sqlmodel import Field, SQLModel

# Migrations can only alter a constraint that has a name.
SQLModel.metadata.naming_convention = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}

# SQLite would hand a deleted row's id to the next one, and an old button would then act on it.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


def table_of(row: type[SQLModel]) -> Table:
    """For a `Prepared` statement, which does not go through the ORM."""
    return SQLModel.metadata.tables[str(row.__tablename__)]


def serial_id() -> Any:
    """64 bits on both engines. SQLite numbers a column only if it is declared as INTEGER."""
    column = Column(BigInteger().with_variant(Integer(), "sqlite"), primary_key=True)
    return Field(default=None, sa_column=column)


def sort_key(*, optional: bool = False) -> Any:
    """Text that sorts by code point on both engines, whatever the server's language."""
    text = String().with_variant(String(collation="C"), "postgresql")
    return Field(sa_column=Column(text, nullable=optional))


def key_text() -> Any:
    return Field(primary_key=True)


def discord_id(*, optional: bool = False, primary_key: bool = False, index: bool = False) -> Any:
    column = Column(
        BigInteger, nullable=optional, primary_key=primary_key, index=index, autoincrement=False
    )
    return Field(default=None, sa_column=column)


def user_id(*, optional: bool = False, primary_key: bool = False, index: bool = True) -> Any:
    """A Discord user. The mark lets `/privacy` find every row that is about someone."""
    column = Column(
        BigInteger, nullable=optional, primary_key=primary_key, index=index, info={"user": True}
    )
    return Field(default=None, sa_column=column)


def belongs_to(
    table: str, *, optional: bool = False, primary_key: bool = False, index: bool = True
) -> Any:
    """The row of another table that this one is deleted with."""
    column = Column(
        BigInteger,
        ForeignKey(f"{table}.id", ondelete="CASCADE"),
        nullable=optional,
        primary_key=primary_key,
        index=index,
    )
    return Field(default=None, sa_column=column)


def refers_to(table: str) -> Any:
    """A row of another table that this one outlives."""
    column = Column(BigInteger, ForeignKey(f"{table}.id", ondelete="SET NULL"), index=True)
    return Field(default=None, sa_column=column)


def stored_json() -> Any:
    """Written and read through a `Format`, which gives it a version."""
    return Field(sa_column=Column(JSON, nullable=False))
