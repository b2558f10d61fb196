"""What the database holds of every game after each step, and how two such states differ."""

import json
import re
from contextlib import contextmanager

from sqlalchemy import Engine, event, select

from storage.documents.pieces import PIECE_STORES
from storage.engine.bulk import as_text
from storage.schema import METADATA

_WRITE = re.compile(r'\s*(INSERT INTO|UPDATE|DELETE FROM) "?(\w+)')
_COLUMNS = {
    "game": "id",
    "game_master": "game_id user_id",
    "channel_link": "channel_id game_id gm_only",
    "character": "id name owner_id removed",
    "sheet": "character_id kind revision",
    "progress": "character_id game_id kind revision",
    "piece": "id kind game_id name audience removed revision",
    "fight": "id status revision",
    "log_entry": "id undone",
}
"""Where a message is, and whether it has been posted, are no part of the game."""


class Ledger:
    """It reads again only the tables that were written to, and the documents that were revised."""

    def __init__(self, table):
        self._table = table
        self._state = {name: {} for name in _COLUMNS}
        self._written = set()

    @contextmanager
    def listening(self):
        def note(_connection, _cursor, statement, *_):
            if found := _WRITE.match(statement):
                # A deletion can cascade.
                is_wide = found[1] == "DELETE FROM" and found[2] in _COLUMNS
                self._written |= _COLUMNS.keys() if is_wide else {found[2]} & _COLUMNS.keys()

        self._written = set(_COLUMNS)
        event.listen(Engine, "before_cursor_execute", note)
        try:
            yield
        finally:
            event.remove(Engine, "before_cursor_execute", note)

    async def state(self):
        """Return each table's rows, by their keys. What has been returned never changes."""
        if written := self._written:
            self._written = set()
            async with self._table.bot.database.read() as session:
                connection = await session.connection()
                self._state = self._state | {
                    name: await self._rows(connection, name) for name in written
                }
        return self._state

    async def _rows(self, connection, name):
        table, known, rows = METADATA.tables[name], self._state[name], {}
        names, keys = _COLUMNS[name].split(), list(table.primary_key)
        columns = [table.c[each] for each in names]
        columns += [as_text(table.c.settings)] if name == "game" else []
        places = [names.index(column.name) for column in keys]
        for values in await connection.execute(select(*columns)):
            values = tuple(values)
            key = tuple([values[place] for place in places])
            if key in known and known[key]["values"] == values:
                rows[key] = known[key]
                continue
            rows[key] = dict(zip([*names, "data"], values, strict=False), values=values)
            if "revision" in names:
                theirs = (column == value for column, value in zip(keys, key, strict=True))
                rows[key]["data"] = await connection.scalar(
                    select(as_text(table.c.data)).where(*theirs)
                )
        return rows


def standing_entries(state):
    return {row["id"] for row in state["log_entry"].values() if not row["undone"]}


def changed_rows(before, after):
    """Yield the table, and the row before and after, either of which may be None."""
    for name in _COLUMNS:
        old, new = before[name], after[name]
        if old is not new:
            for key in sorted(old.keys() | new.keys()):
                if old.get(key) is not new.get(key):
                    yield name, old.get(key), new.get(key)


def changes_to_play(before, after):
    """Yield each difference as "piece tracker: data.now.round: 1 → 2", leaving out the log."""
    for name, old, new in changed_rows(before, after):
        kind = (old or new).get("kind", "")
        if name == "log_entry" or (name == "piece" and not PIECE_STORES[kind].exported):
            continue
        contents = _content(before, name, kind, old), _content(after, name, kind, new)
        yield from (f"{name} {kind}: {each}" for each in differences(*contents))


def _content(state, name, kind, row):
    """What is kept only for an undo counts as gone, and a blank piece as none."""
    owner = row and state["character"].get((row.get("character_id"),))
    if not row or row.get("removed") or (owner and owner["removed"]):
        store = PIECE_STORES[kind] if name == "piece" else None
        if not (store and store.blank):
            return None
        return {"name": "", "data": store.format.dump(store.blank())["data"]}
    content = {key: row[key] for key in ("name", "status", "user_id", "gm_only") if key in row}
    if row.get("data"):
        content["data"] = json.loads(row["data"])["data"]
    if name == "piece" and not PIECE_STORES[kind].blank:
        content["audience"] = row["audience"]
    return content


def differences(old, new, path=""):
    if old == new:
        return
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(old.get(key), new.get(key), f"{path}.{key}".lstrip("."))
    else:
        yield f"{path}: {old!r:.200} → {new!r:.200}"
