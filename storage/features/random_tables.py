"""A game's random tables.

Each is two pieces with one name: a `TableInfo`, which is all that lists and decks need, and its
rows. The rows are stored as one string, so that a big table is only ever unpacked in a thread.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter

from rules.randomness import Dice
from rules.refusal import Refusal, placed, refusing_invalid
from rules.tables.drawing import Draw, draw
from rules.tables.links import link_key, links_in, veiled
from rules.tables.model import Entry, Table
from rules.tables.readers.draft import MAX_ROWS
from storage.documents.log import keep_steps
from storage.documents.pieces import Piece, PieceStore
from storage.engine.database import Session, Stale
from storage.viewer import Audience, Viewer

MAX_GAME_TABLES = 500
MAX_GAME_BYTES = 16 * 2**20
_ENTRIES = TypeAdapter(tuple[Entry, ...])


@dataclass(frozen=True, slots=True)
class TableInfo:
    die: str
    row_count: int
    size: int
    repeats: bool
    links: tuple[str, ...]
    """The `link_key` of each table that it may send on to."""
    drawn: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class PackedTable:
    """A table in the form in which it is stored. Packing and unpacking a big one is slow."""

    name: str
    card: TableInfo
    rows: str

    @classmethod
    def of(cls, table: Table) -> "PackedTable":
        rows = _ENTRIES.dump_json(table.entries)
        links = tuple(sorted(links_in(table)))
        card = TableInfo(table.die, len(table.entries), len(rows), table.repeats, links)
        return cls(table.name, card, rows.decode())

    def unpack(self) -> Table:
        with refusing_invalid("That table is damaged; import it again"):
            entries = _ENTRIES.validate_json(self.rows)
        return Table(self.name, self.card.die, entries, self.card.repeats)


TABLES = PieceStore(
    "table",
    TableInfo,
    noun="table",
    hint="See /table list.",
    limit=MAX_GAME_TABLES,
    limits={TableInfo: {"drawn": (0, MAX_ROWS), "links": (0, 20 * MAX_ROWS)}},
)
"""`TABLES.find` and `TABLES.names` give what a viewer may see, without loading any rows."""


async def _require_room(session: Session, game_id: int) -> None:
    if sum(piece.value.size for piece in await TABLES.in_game(session, game_id)) > MAX_GAME_BYTES:
        raise Refusal(
            f"A game can keep at most {MAX_GAME_BYTES // 2**20} MB of tables. Delete some first."
        )


ROWS = PieceStore("table.rows", str, noun="table", limit=MAX_GAME_TABLES, check_undo=_require_room)


@dataclass(slots=True)
class LinkedTables:
    """Some tables and all that they can send on to, as one viewer may have them."""

    _pieces: dict[str, Piece[TableInfo]] = field(default_factory=dict)
    _rows: dict[str, str] = field(default_factory=dict)
    _names: dict[str, str] = field(default_factory=dict)
    """By `link_key`."""
    _hidden_keys: set[str] = field(default_factory=set)
    _unpacked: dict[str, Table] = field(default_factory=dict)
    _drawn: dict[str, set[int]] = field(default_factory=dict)

    @property
    def holds_secrets(self) -> bool:
        return any(piece.audience != "table" for piece in self._pieces.values())

    @property
    def changed(self) -> bool:
        """Whether a deck was drawn from, so that there is something to `save`."""
        return bool(self._drawn)

    def table(self, name: str) -> Table:
        """Slow for a big table: outside a transaction, call it on a worker."""
        if name not in self._unpacked:
            card = self._pieces[name].value
            table = PackedTable(name, card, self._rows[name]).unpack()
            if not self._hidden_keys.isdisjoint(card.links):
                table = veiled(table, self._hidden_keys)
            self._unpacked[name] = table
        return self._unpacked[name]

    def draw(self, name: str, dice: Dice, modifier: int = 0) -> Draw:
        """Slow for a big table: outside a transaction, call it on a worker."""
        stored = {known: set(piece.value.drawn) for known, piece in self._pieces.items()}
        result = draw(self.table(name), dice, self._linked, stored | self._drawn, modifier)
        self._drawn |= result.drawn
        return result

    async def save(self, session: Session, *, for_good: bool = False) -> None:
        """Note what has been drawn from decks. Refused if one has changed since it was loaded.

        Unless it is `for_good`, undoing the change that drew them puts them back.
        """
        for name, drawn in self._drawn.items():
            piece = self._pieces[name]
            try:
                await TABLES.save(session, piece, replace(piece.value, drawn=tuple(sorted(drawn))))
            except Stale:
                raise Stale("Someone else used that table at the same moment. Try again.") from None
        if not for_good:
            keep_steps(session, TABLES.format.name)

    def _linked(self, key: str) -> Table | None:
        return self.table(self._names[key]) if self._names.get(key) in self._pieces else None

    @classmethod
    async def load(
        cls,
        session: Session,
        viewer: Viewer,
        tables: Sequence[Piece[TableInfo]],
        *,
        follow_links: bool = True,
    ) -> "LinkedTables":
        reach, game_id = cls(), viewer.game.id
        if any(table.value.links for table in tables):
            labels = await TABLES.labels(session, viewer.as_gm())
            seen = [label for label in labels if viewer.may_see(label.audience)]
            reach._names = {link_key(label.name): label.name for label in seen}
            reach._hidden_keys = {link_key(label.name) for label in labels} - reach._names.keys()
        waiting = list(tables)
        found = {table.name for table in tables}
        while waiting:
            table = waiting.pop()
            rows = await ROWS.get(session, game_id, table.name)
            reach._pieces[table.name], reach._rows[table.name] = table, rows.value if rows else ""
            for key in table.value.links if follow_links else ():
                if (name := reach._names.get(key)) and name not in found:
                    found.add(name)
                    waiting += filter(None, [await TABLES.get(session, game_id, name)])
        return reach


async def draw_from(
    session: Session, viewer: Viewer, table: Piece[TableInfo], dice: Dice, *, for_good: bool = False
) -> Draw:
    """One draw, inside a transaction that writes, following only links that the viewer may.

    A timer has no viewer of its own, and draws as `Viewer(0, game).as_gm()`.
    """
    reach = await LinkedTables.load(session, viewer, [table])
    result = reach.draw(table.name, dice)
    await reach.save(session, for_good=for_good)
    return result


async def store_tables(
    session: Session, viewer: Viewer, tables: Sequence[PackedTable], *, shared: bool
) -> None:
    """A table that has the name of an old one takes its place, in timers and the cooker too."""
    game_id = viewer.game.id
    audience: Audience = "table" if shared else "gm"
    await TABLES.put_all(session, game_id, {it.name: it.card for it in tables}, audience)
    await ROWS.put_all(session, game_id, {it.name: it.rows for it in tables}, "gm")
    await _require_room(session, game_id)


async def delete_table(session: Session, table: Piece[TableInfo]) -> None:
    if rows := await ROWS.get(session, table.game_id, table.name):
        await ROWS.remove(session, rows)
    await TABLES.remove(session, table)


@dataclass(frozen=True, slots=True)
class TablePreview:
    tables: tuple[PackedTable, ...]
    warnings: tuple[str, ...]
    by_column: dict[str, tuple[PackedTable, ...]] = field(default_factory=dict)
    """By a table's name, what takes its place if the GM has its columns rolled apart."""
    apart: frozenset[str] = frozenset()
    left_out: frozenset[str] = frozenset()

    def as_chosen(self, table: PackedTable) -> tuple[PackedTable, ...]:
        return self.by_column[table.name] if table.name in self.apart else (table,)

    @property
    def chosen(self) -> list[PackedTable]:
        kept = (table for table in self.tables if table.name not in self.left_out)
        return [part for table in kept for part in self.as_chosen(table)]


# Kept in the database, so that a preview can still be saved after a restart.
PREVIEWS = PieceStore("table.import", TablePreview, noun="preview", limit=3, exported=False)


def require_whole_tables(infos: Mapping[str, TableInfo], rows: Mapping[str, str]) -> None:
    """Check the two halves of a game file's tables, each by name, against each other."""
    if infos.keys() != rows.keys():
        raise Refusal("a random table is missing its card or its rows")
    room = MAX_GAME_BYTES
    for name, info in infos.items():
        if (room := room - info.size) < 0 or info.size != len(rows[name].encode()):
            raise Refusal(f"the table “{name}” is too large, or not the size that its card says")
        with placed(f"the table “{name}”"):
            if len(PackedTable(name, info, rows[name]).unpack().entries) > MAX_ROWS:
                raise Refusal(f"it has more than {MAX_ROWS:,} rows")
