"""The documents in a dump of a database, and what the dump has no example of."""

from sqlalchemy import JSON

from storage.documents.formats import FORMATS
from storage.documents.sheets import format_name_of_step
from storage.schema import METADATA

_FORMAT_NAMES = {
    "game": "game.settings",
    "fight": "fight",
    "move": "fight.move",
    "sheet": "sheet.{kind}",
    "progress": "progress.{kind}",
    "piece": "{kind}",
    "piece_history": "{kind}",
    "progress_history": "{kind}",
    "log_entry": "log.entry",
}


def documents_in(rows):
    """Each with the name of its format."""
    pieces = {piece["id"]: piece for piece in rows["piece"]}
    for table in METADATA.sorted_tables:
        for column in (it for it in table.columns if isinstance(it.type, JSON)):
            for row in rows[table.name]:
                if table.name == "redo_step":
                    kept = row[column.name]
                    yield from [(kept["kind"], kept["document"])] if "document" in kept else []
                    continue
                named_by = pieces[row["piece_id"]] if table.name == "piece_history" else row
                name, stored = _FORMAT_NAMES[table.name].format_map(named_by), row[column.name]
                if table.name == "progress_history":
                    name = format_name_of_step(name)
                documents = stored.values() if table.name == "progress_history" else [stored]
                yield from ((name, it) for it in documents if it)


def missing_from(rows):
    stored = {name for name, _ in documents_in(rows)}
    formats = [it for it in FORMATS if it not in stored and not it.startswith("test.")]
    return [f"table {it}" for it in rows if not rows[it]] + [f"format {it}" for it in formats]
