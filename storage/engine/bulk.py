"""Reading and writing many rows at once, with their JSON as text so that a thread can parse it."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import JSON, ColumnElement, Row, Table, Text, TypeDecorator, bindparam
from sqlalchemy import cast as sql_cast
from sqlmodel import SQLModel

from rules.saved_files import Json
from storage.engine.columns import table_of
from storage.engine.database import Session

Rows = Sequence[Row[Any]]

_BATCH = 500


class _Serialised(TypeDecorator[str]):
    impl = JSON
    cache_ok = True

    def bind_processor(self, dialect: Any) -> None:
        return None


def as_text(column: Any) -> ColumnElement[str]:
    return sql_cast(column, Text)


async def rows_of(
    session: Session, model: type[SQLModel] | Table, *conditions: Any
) -> list[Row[Any]]:
    """In order of their keys."""
    table = model if isinstance(model, Table) else table_of(model)
    columns = (as_text(it).label(it.name) if _is_json(it) else it for it in table.columns)
    query = table.select().with_only_columns(*columns).where(*conditions)
    result = await (await session.connection()).stream(query.order_by(*table.primary_key))
    return [row async for batch in result.partitions(_BATCH) for row in batch]


async def insert_rows(session: Session, model: type[SQLModel], rows: Sequence[Json]) -> None:
    """Rows that are numbered by the database get rising ids, in this order."""
    table = table_of(model)
    await _in_batches(session, table.insert().values(serialised(table)), rows)


async def update_documents(session: Session, model: type[SQLModel], texts: dict[int, str]) -> None:
    """Replace the JSON of the rows with these ids."""
    table = table_of(model)
    values = serialised(table)
    [name] = values
    statement = table.update().where(table.c.id == bindparam("row_id")).values(values)
    await _in_batches(session, statement, [{"row_id": id, name: it} for id, it in texts.items()])


async def _in_batches(session: Session, statement: Any, rows: Sequence[Json]) -> None:
    for start in range(0, len(rows), _BATCH):
        await session.exec(statement, params=rows[start : start + _BATCH])


def serialised(table: Table) -> Json:
    names = (column.name for column in table.columns if _is_json(column))
    return {name: bindparam(name, type_=_Serialised()) for name in names}


def _is_json(column: ColumnElement[Any]) -> bool:
    return isinstance(column.type, JSON)
