"""An index of the documents that hold each user's id, so that `/privacy` reads only those.

A row is added when a document gains an id and goes with the document, so it says "has held".
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, bindparam, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import SQLModel

from storage.documents.references import ids_in_text
from storage.engine import columns
from storage.engine.database import Session
from storage.engine.statements import Prepared


class PieceMentionRow(SQLModel, table=True):
    __tablename__ = "piece_mention"

    user_id: int = columns.user_id(primary_key=True, index=False)
    subject_id: int = columns.belongs_to("piece", primary_key=True)


class FightMentionRow(SQLModel, table=True):
    __tablename__ = "fight_mention"

    user_id: int = columns.user_id(primary_key=True, index=False)
    subject_id: int = columns.belongs_to("fight", primary_key=True)


class LogMentionRow(SQLModel, table=True):
    """A game's whole log has one row for each user, since it keeps few entries."""

    __tablename__ = "log_mention"

    user_id: int = columns.user_id(primary_key=True, index=False)
    subject_id: int = columns.belongs_to("game", primary_key=True)


Mentions = type[PieceMentionRow | FightMentionRow | LogMentionRow]
MENTION_TABLES = {"piece_mention", "fight_mention", "log_mention"}

# In plain SQL, since migration 0003 runs these too.
_DOCUMENTS: list[tuple[Mentions, str, str, str]] = [
    (PieceMentionRow, "id", "data", "piece"),
    (PieceMentionRow, "piece_id", "data_before", "piece_history JOIN piece ON piece.id = piece_id"),
    (FightMentionRow, "id", "data", "fight"),
    (FightMentionRow, "fight_id", "move.data", "move JOIN fight ON fight.id = fight_id"),
    (LogMentionRow, "game_id", "data", "log_entry"),
]


async def note_mentions(
    session: Session, table: Mentions, subject_id: int, user_ids: Iterable[int]
) -> None:
    if ids := list(user_ids):
        statement = _noting(table, session.get_bind().dialect.name, len(ids))
        users = {f"user{slot}": it for slot, it in enumerate(ids)}
        await statement.change(session, subject=subject_id, **users)


def index_game(connection: Connection, game_id: int) -> None:
    """For documents that were stored in bulk, by an import or an earlier release."""
    for table, subject, document, source in _DOCUMENTS:
        query = text(
            f"SELECT {subject}, CAST({document} AS TEXT) FROM {source} WHERE game_id = :id"
        )
        found = {
            (user_id, subject_id)
            for subject_id, stored in connection.execute(query, {"id": game_id})
            for user_id in ids_in_text(stored, "user")
        }
        if rows := [{"user_id": user_id, "subject_id": id} for user_id, id in sorted(found)]:
            connection.execute(_adding(table, connection.dialect.name), rows)


@lru_cache(maxsize=100)
def _noting(table: Mentions, dialect: str, users: int) -> Prepared:
    rows: list[dict[str, Any]] = [
        {"user_id": bindparam(f"user{slot}"), "subject_id": bindparam("subject")}
        for slot in range(users)
    ]
    return Prepared(_adding(table, dialect).values(rows))


def _adding(table: Mentions, dialect: str) -> Any:
    engine = sqlite if dialect == "sqlite" else postgresql
    return engine.insert(columns.table_of(table)).on_conflict_do_nothing()
