"""Copies every row from one database to another, whichever engine each of them runs on."""

from collections.abc import Mapping

from sqlalchemy import Connection, MetaData, Table, inspect, text

_ROWS_AT_ONCE = 200


def tables_in(connection: Connection) -> list[Table]:
    """As they are there, which may be as an older release had them. Parents come first."""
    metadata = MetaData()
    metadata.reflect(connection)
    return [table for table in metadata.sorted_tables if table.name != "alembic_version"]


def copy_rows(source: Connection, target: Connection) -> int:
    """Both must be at the same revision, and the target empty. Gives the number of rows."""
    copied = 0
    sources = {table.name: table for table in tables_in(source)}
    for table in tables_in(target):
        query = sources[table.name].select().execution_options(yield_per=_ROWS_AT_ONCE)
        for rows in source.execute(query).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])
            copied += len(rows)
    if source.dialect.name == "postgresql":
        # The driver leaves its cursors open, and a table that has one cannot be altered.
        source.exec_driver_sql("CLOSE ALL")
    set_last_ids(target, last_ids(source))
    return copied


def last_ids(connection: Connection) -> dict[str, int]:
    """The highest id that each table has ever given out, which an old button may still hold."""
    if connection.dialect.name == "postgresql":
        last_value = text("SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id'))")
        return {
            table.name: connection.scalar(last_value, {"name": f'"{table.name}"'}) or 0
            for table in tables_in(connection)
            if "id" in table.c
        }
    if "sqlite_sequence" not in inspect(connection).get_table_names(sqlite_include_internal=True):
        return {}
    return {row.name: row.seq for row in connection.execute(text("SELECT * FROM sqlite_sequence"))}


def set_last_ids(connection: Connection, floors: Mapping[str, int]) -> None:
    """Make each table's next id higher than its floor, and than that of any row in it."""
    for table in tables_in(connection):
        if "id" not in table.c:
            continue
        highest = connection.scalar(text(f'SELECT max(id) FROM "{table.name}"')) or 0
        values = {"name": table.name, "last": max(highest, floors.get(table.name, 0))}
        if not values["last"]:
            continue
        if connection.dialect.name == "postgresql":
            setval = "SELECT setval(pg_get_serial_sequence(quote_ident(:name), 'id'), :last)"
            connection.execute(text(setval), values)
        elif floors.get(table.name):
            connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
            connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
