"""Starts the bot on a database as an earlier release left it, on either engine."""

from storage.engine.backups import opened
from storage.engine.copying import copy_rows, tables_in
from storage.engine.revisions import revision_of, upgrade


async def start_on(table, path):
    """Replace the bot's tables with those of this SQLite file, and restart it."""

    def replace_tables(connection):
        cascade = " CASCADE" * (connection.dialect.name == "postgresql")
        names = [stored.name for stored in reversed(tables_in(connection))]
        for name in (*names, "alembic_version"):
            connection.exec_driver_sql(f'DROP TABLE "{name}"{cascade}')
        with opened(path) as source:
            upgrade(connection, revision_of(source))
            copy_rows(source, connection)

    async with table.bot.database.connect(writes=True) as connection, connection.begin():
        await connection.run_sync(replace_tables)
    await table.restart()
