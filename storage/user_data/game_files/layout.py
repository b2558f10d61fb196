"""What a game's file holds: a header, and a line of JSON for each row. Ids are the file's own."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field

from storage.documents.log_rows import Event
from storage.features.fights import Status
from storage.viewer import Audience

VERSION = 3
HEADER = "game.json"
HANDOUTS = "handouts/"

MAX_STORED_BYTES = 96 * 2**20
"""How much room an imported game may take in the database, apart from its handouts."""

Id = Annotated[int, Field(ge=1, lt=2**63)]
Word = Annotated[str, Field(max_length=100)]
Time = Annotated[float, Field(ge=0, lt=2**40)]


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class Document(_Strict):
    """What a `Format` stores."""

    version: int = Field(ge=1)
    data: Any


class Header(_Strict):
    format: Literal["ringside-game"]
    version: int = Field(ge=1)
    exported_at: Time
    settings: Document


class FileEntry(_Strict):
    FILE: ClassVar[str]
    MOST: ClassVar[int]


class CharacterEntry(FileEntry):
    FILE, MOST = "characters.jsonl", 10_000

    id: Id
    uid: Word = ""
    name: str
    owner_user_id: Id | None
    sheets: dict[Word, Document]
    progress: dict[Word, Document]
    removed: bool = False


class PieceEntry(FileEntry):
    FILE, MOST = "pieces.jsonl", 20_000

    id: Id
    kind: Word
    name: str | None
    audience: Audience
    owner_user_id: Id | None
    document: Document
    removed: bool = False


class HistoryEntry(FileEntry):
    FILE, MOST = "history.jsonl", 20_000

    piece_id: Id
    change: str = Field(max_length=2000)
    before: Document | None
    entry_id: Id | None = None
    event: Event = "changed"
    name_before: str | None = None
    audience_before: Audience | None = None


class LogEntry(FileEntry):
    FILE, MOST = "log.jsonl", 30_000

    id: Id
    topic: Word
    user_id: Id | None
    at: Time
    audience: Literal["table", "gm"]
    undone: bool
    details: Document


class ProgressHistoryEntry(FileEntry):
    FILE, MOST = "progress_history.jsonl", 20_000

    entry_id: Id
    character_id: Id
    kind: Word
    before: Document | None
    after: Document | None


class FightEntry(FileEntry):
    FILE, MOST = "fights.jsonl", 5_000

    id: Id
    system: Word
    status: Status
    active_at: Time
    card: Document


class MoveEntry(FileEntry):
    FILE, MOST = "moves.jsonl", 100_000

    fight_id: Id
    undone: bool
    move: Document


class AlarmEntry(FileEntry):
    FILE, MOST = "alarms.jsonl", 20_000

    kind: Word
    subject_id: Id
    due_at: Time
