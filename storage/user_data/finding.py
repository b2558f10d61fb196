"""Where a user's id is stored: in a column marked as a user's, or inside a document."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Column, ColumnElement, Select, Table, exists, select, tuple_
from sqlmodel import col

from storage.documents.log_rows import LogEntryRow, PieceHistoryRow
from storage.documents.mentions import FightMentionRow, LogMentionRow, Mentions, PieceMentionRow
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
    """By server. It reads only the documents that the mentions list for this user."""
    traces: dict[int, Traces] = defaultdict(Traces)
    connection = await session.connection()
    for column in USER_COLUMNS:
        query = with_server(column.table).where(column == user_id)
        for guild_id in await connection.scalars(query):
            traces[guild_id].rows[column.table.name] += 1

    def holds_id(document: Any) -> ColumnElement[bool]:
        return as_text(document).contains(str(user_id))

    in_history = exists().where(
        col(PieceHistoryRow.piece_id) == PieceRow.id, holds_id(PieceHistoryRow.data_before)
    )
    pieces = select(col(PieceRow.id), col(GameRow.guild_id)).join(GameRow)
    pieces = pieces.where(
        col(PieceRow.id).in_(mentioning(PieceMentionRow, user_id)),
        col(PieceRow.owner_id).is_distinct_from(user_id),
        holds_id(PieceRow.data) | in_history,
    )
    for id, guild_id in await connection.execute(pieces):
        traces[guild_id].piece_ids.append(id)

    in_moves = exists().where(col(MoveRow.fight_id) == FightRow.id, holds_id(MoveRow.data))
    fights = select(col(FightRow.id), col(GameRow.guild_id)).join(GameRow)
    fights = fights.where(
        col(FightRow.id).in_(mentioning(FightMentionRow, user_id)),
        holds_id(FightRow.data) | in_moves,
    )
    for id, guild_id in await connection.execute(fights):
        traces[guild_id].fight_ids.append(id)

    servers = select(col(GameRow.guild_id)).where(
        col(GameRow.id).in_(mentioning(LogMentionRow, user_id)),
        exists().where(col(LogEntryRow.game_id) == GameRow.id, holds_id(LogEntryRow.data)),
    )
    for guild_id in await connection.scalars(servers):
        traces[guild_id].named_in_log = True
    return dict(traces)


def mentioning(table: Mentions, user_id: int) -> Select[Any]:
    return select(col(table.subject_id)).where(col(table.user_id) == user_id)


def with_server(table: Table) -> Select[Any]:
    """Selects the server of each of a table's rows, through the rows that it belongs to."""
    query: Select[Any] = select().select_from(table)
    while "guild_id" not in table.columns:
        keys = (it for column in table.columns for it in column.foreign_keys)
        key = next(it for it in keys if it.ondelete == "CASCADE")
        table = key.column.table
        query = query.join(table, key.parent == key.column)
    return query.add_columns(table.c.guild_id)


def owned_in_server(column: Column[int], user_id: int, guild_id: int) -> ColumnElement[bool]:
    """Picks the user's rows out of this column's table."""
    key = column.table.primary_key
    owned = with_server(column.table).where(column == user_id)
    owned = owned.where(owned.selected_columns.guild_id == guild_id)
    return tuple_(*key).in_(owned.with_only_columns(*key).correlate(None))
