"""Takes a game from an older file through the conversions that a database of its age has had."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from rules.saved_files import Json
from storage.alarms import note_due
from storage.documents.pieces import PIECE_STORES, PieceStore
from storage.documents.sheets import PROGRESS_STORES
from storage.engine.database import Session
from storage.migrations import creatures, from_0001, from_0005, maneuvers


@dataclass(frozen=True, slots=True)
class _JournalStep:
    character_id: int
    before: Json | None
    after: Json


@dataclass(frozen=True, slots=True)
class JournalEntry:
    """One change to gear, study or a gunfighter, which version 1 kept as a piece."""

    what: str
    steps: tuple[_JournalStep, ...]
    by_user_id: int | None
    public: bool
    rolled: bool


@dataclass(frozen=True, slots=True)
class _CarriedWithDice:
    name: str
    user_id: int | None
    momentum: int = 0
    energy_spent: int = 0


@dataclass(frozen=True, slots=True)
class _SceneWithDice:
    cast: tuple[_CarriedWithDice, ...] = ()
    scenery: tuple[str, ...] | None = None


@dataclass(frozen=True, slots=True)
class _Maneuver:
    """One that versions 1 and 2 kept apart from other results."""

    name: str
    attacker_user_id: int | None
    attacker_name: str
    defender_user_id: int | None
    defender_name: str
    damage: str
    stage: str


def _is_valid(kind: str, entry: JournalEntry) -> bool:
    documents = (stored for step in entry.steps for stored in (step.before, step.after))
    for stored in (document for document in documents if document is not None):
        if not isinstance(stored.get("version"), int) or "data" not in stored:
            return False
        PROGRESS_STORES[kind].format.load_untrusted(stored)
    return all(step.after for step in entry.steps)


_MANEUVERS = PieceStore("maneuver", _Maneuver, noun="maneuver", retired=True)
_VERSION_1_STORES: list[PieceStore[Any]] = [
    PieceStore("clash.scene", _SceneWithDice, noun="scene", blank=_SceneWithDice, retired=True),
    *(
        PieceStore(
            f"{kind}.change",
            JournalEntry,
            noun="change",
            limit=50,
            is_valid=partial(_is_valid, kind),
            retired=True,
        )
        for kind in ("gear", "study", "gunfighter")
    ),
]


def piece_stores(version: int) -> Mapping[str, PieceStore[Any]]:
    """Return, by kind, the stores that check the pieces in a file of this version."""
    retired = [*_VERSION_1_STORES * (version == 1), *[_MANEUVERS] * (version < 3)]
    return PIECE_STORES | {store.format.name: store for store in retired}


async def upgrade_game(
    session: Session, version: int, game_id: int, character_ids: Collection[int]
) -> None:
    """Convert the rows that have just been stored from a file of this version."""
    connection = await session.connection()
    if version < 2:
        await connection.run_sync(from_0001.convert_game, game_id)
    if version < 3:
        await connection.run_sync(from_0005.convert_game, game_id)
        await connection.run_sync(from_0005.convert_sheets, character_ids)
        await connection.run_sync(maneuvers.convert_game, game_id)
        await connection.run_sync(creatures.convert_game, game_id)
        note_due(session, 0)  # The conversion may have set a tournament's alarm.
