"""The tables of the game's log: its entries, and the steps that would reverse them."""

from typing import Literal

from sqlalchemy import Index, exists, false, or_
from sqlmodel import Field, SQLModel, col

from rules.saved_files import Json
from storage.engine import columns

Event = Literal["created", "changed", "removed"]

REMOVAL = "removal"
"""The kind of a progress step that brings back a character."""
RENAMING = "renaming"
"""And of one that gives them back a name. The `data` of each of its documents is a name."""


class LogEntryRow(SQLModel, table=True):
    __tablename__ = "log_entry"
    __table_args__ = (
        Index(None, "game_id", "id"),
        Index(None, "game_id", "notable", "id"),
        columns.NEVER_REUSE_IDS,
    )

    id: int = columns.serial_id()
    game_id: int = columns.belongs_to("game", index=False)
    topic: str
    """The kind of document that the change was about."""
    user_id: int | None = columns.user_id(optional=True)
    at: float
    audience: str
    """Either "table"; "gm", for the GMs and its author; or "owner", for its author alone."""
    undone: bool = False
    data: Json = columns.stored_json()
    notable: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    """Whether it has happenings. The recap reads these entries, which are kept for longer."""
    channel_id: int | None = columns.discord_id(optional=True)
    source_id: int | None = columns.discord_id(optional=True)
    """The interaction whose answers announced the change, or the pressed message that did."""


class PieceHistoryRow(SQLModel, table=True):
    __tablename__ = "piece_history"

    id: int = columns.serial_id()
    piece_id: int = columns.belongs_to("piece")
    change: str
    data_before: Json = columns.stored_json()
    """Null if the piece was created or removed, and nothing more."""
    entry_id: int | None = columns.belongs_to("log_entry", optional=True)
    event: str = Field(default="changed", sa_column_kwargs={"server_default": "changed"})
    name_before: str | None = None
    audience_before: str | None = None


class ProgressHistoryRow(SQLModel, table=True):
    __tablename__ = "progress_history"
    __table_args__ = (Index(None, "game_id", "kind", "entry_id"),)

    id: int = columns.serial_id()
    entry_id: int = columns.belongs_to("log_entry")
    game_id: int = columns.belongs_to("game", index=False)
    character_id: int = columns.belongs_to("character")
    kind: str
    """That of some progress, the format of an NPC's sheet, `REMOVAL` or `RENAMING`."""
    data: Json = columns.stored_json()
    """The documents `before` and `after`, each null if there was none."""


class RedoStepRow(SQLModel, table=True):
    """What an undo did to one piece or character. A row with neither stands for the undo itself."""

    __tablename__ = "redo_step"
    __table_args__ = (columns.NEVER_REUSE_IDS,)

    id: int = columns.serial_id()
    entry_id: int = columns.belongs_to("log_entry")
    piece_id: int | None = columns.belongs_to("piece", optional=True)
    character_id: int | None = columns.belongs_to("character", optional=True)
    data: Json = columns.stored_json()


STEP_TABLES = (PieceHistoryRow, ProgressHistoryRow)
HAS_STEPS = or_(*(exists().where(col(steps.entry_id) == LogEntryRow.id) for steps in STEP_TABLES))
"""Whether the entry that a query selects still has a step."""
