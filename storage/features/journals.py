"""The undo history of gear, study and gunfighters, as a version 1 game file holds it.

These pieces are declared only so that such a file can be checked. Importing moves them to the log.
"""

from dataclasses import dataclass
from functools import partial

from rules.saved_files import Json
from storage.documents.pieces import PieceStore
from storage.documents.sheets import PROGRESS_STORES


@dataclass(frozen=True, slots=True)
class JournalStep:
    character_id: int
    before: Json | None
    after: Json


@dataclass(frozen=True, slots=True)
class JournalEntry:
    what: str
    steps: tuple[JournalStep, ...]
    by_user_id: int | None
    public: bool
    rolled: bool


def _is_valid(kind: str, entry: JournalEntry) -> bool:
    for stored in (
        it for step in entry.steps for it in (step.before, step.after) if it is not None
    ):
        if not isinstance(stored.get("version"), int) or "data" not in stored:
            return False
        PROGRESS_STORES[kind].format.load_untrusted(stored)
    return all(step.after for step in entry.steps)


JOURNALS = [
    PieceStore(
        f"{kind}.change",
        JournalEntry,
        noun="change",
        limit=50,
        exported=False,
        is_valid=partial(_is_valid, kind),
    )
    for kind in ("gear", "study", "gunfighter")
]
