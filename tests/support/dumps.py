"""Everything in a database, for comparing it with another or with its earlier self."""

from storage.schema import METADATA


async def dump(database):
    async with database.read() as session:
        return {
            table.name: [
                dict(row)
                for row in (await session.exec(table.select().order_by(*table.primary_key)))
                .mappings()
                .all()
            ]
            for table in METADATA.sorted_tables
        }


async def holds_no_play(database):
    """Whether all that is stored is which servers the bot is in."""
    return not any(rows for name, rows in (await dump(database)).items() if name != "membership")


async def check_mentions(database):
    """The index lists every document in whose text a search of them all finds a user's id."""
    rows = await dump(database)
    searched = [
        ("piece_mention", "piece", "id", "data"),
        ("piece_mention", "piece_history", "piece_id", "data_before"),
        ("fight_mention", "fight", "id", "data"),
        ("fight_mention", "move", "fight_id", "data"),
        ("log_mention", "log_entry", "game_id", "data"),
    ]
    for index, table, subject, document in searched:
        listed = {(row["user_id"], row["subject_id"]) for row in rows[index]}
        found = {(id, row[subject]) for row in rows[table] for id in _snowflakes(row[document])}
        assert found <= listed, table


def _snowflakes(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _snowflakes(item)
    elif isinstance(value, int) and value > 2**50:
        yield value
