"""Where a user's id is stored: in a column marked as a user's, or inside a document."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Column, ColumnElement, Select, Table, select, tuple_, union
from sqlmodel import col

from storage.documents.log import LogEntryRow, PieceHistoryRow
from storage.documents.pieces import PieceRow
from storage.engine.bulk import as_text
from storage.engine.database import Session
from storage.features.fights import FightRow, MoveRow
from storage.games import GameRow
from storage.schema import METADATA

USER_COLUMNS: list[Column[int]] = [
    column
    for table in METADATA.sorted_tables
    for column in table.columns
    if column.info.get("user")
]


@dataclass(slots=True)
class Traces:
    """Of one user in one server."""

    rows: Counter[str] = field(default_factory=Counter)
    """How many rows are theirs, by table."""
    piece_ids: list[int] = field(default_factory=list)
    """Other pieces whose text holds their id, or held it before a change that can be undone."""
    fight_ids: list[int] = field(default_factory=list)
    named_in_log: bool = False


async def traces_of(session: Session, user_id: int) -> dict[int, Traces]:
    """By server. It reads through every document, so keep it out of a transaction that writes."""
    traces: dict[int, Traces] = defaultdict(Traces)
    connection = await session.connection()
    for column in USER_COLUMNS:
        query = _with_server(column.table).where(column == user_id)
        for guild_id in await connection.scalars(query):
            traces[guild_id].rows[column.table.name] += 1

    def holds_id(document: Any) -> ColumnElement[bool]:
        return as_text(document).contains(str(user_id))

    piece_ids = union(
        select(col(PieceRow.id)).where(holds_id(PieceRow.data)),
        select(col(PieceHistoryRow.piece_id)).where(holds_id(PieceHistoryRow.data_before)),
    )
    pieces = select(col(PieceRow.id), col(GameRow.guild_id)).join(GameRow)
    pieces = pieces.where(col(PieceRow.owner_id).is_distinct_from(user_id))
    for id, guild_id in await connection.execute(pieces.where(col(PieceRow.id).in_(piece_ids))):
        traces[guild_id].piece_ids.append(id)

    fight_ids = union(
        select(col(FightRow.id)).where(holds_id(FightRow.data)),
        select(col(MoveRow.fight_id)).where(holds_id(MoveRow.data)),
    )
    fights = select(col(FightRow.id), col(GameRow.guild_id)).join(GameRow)
    for id, guild_id in await connection.execute(fights.where(col(FightRow.id).in_(fight_ids))):
        traces[guild_id].fight_ids.append(id)

    servers = select(col(GameRow.guild_id)).join(LogEntryRow).where(holds_id(LogEntryRow.data))
    for guild_id in await connection.scalars(servers.distinct()):
        traces[guild_id].named_in_log = True
    return dict(traces)


def _with_server(table: Table) -> Select[Any]:
    """Selects the server of each of a table's rows, through the rows that it belongs to."""
    query: Select[Any] = select().select_from(table)
    while "guild_id" not in table.columns:
        [key] = (it for it in table.foreign_keys if it.ondelete == "CASCADE")
        table = key.column.table
        query = query.join(table, key.parent == key.column)
    return query.add_columns(table.c.guild_id)


def owned_in_server(column: Column[int], user_id: int, guild_id: int) -> ColumnElement[bool]:
    """Picks the user's rows out of this column's table."""
    key = column.table.primary_key
    owned = _with_server(column.table).where(column == user_id)
    owned = owned.where(owned.selected_columns.guild_id == guild_id)
    return tuple_(*key).in_(owned.with_only_columns(*key).correlate(None))
