"""Released names whose mechanism has been replaced, each as a thin layer over the new one."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar, cast

import aiosqlite

from rules.fights.system import AnySystem
from rules.knockout import STARTING_RATING
from rules.mma.sheet import Sheet
from rules.mma.typed_sheets import read_typed
from rules.refusal import Refusal
from rules.systems import SYSTEMS
from storage.characters import Character
from storage.documents import log
from storage.documents.checks import require_within
from storage.documents.formats import FORMATS, FormerUser
from storage.documents.references import ids_of, records_in, rewritten, with_ids
from storage.documents.sheets import ProgressStore, Revised
from storage.documents.undo import progress_entry_to_undo, undo_entry
from storage.engine import workers
from storage.engine.database import Session
from storage.features import fights, gear, gunfighters, study
from storage.features.club import Club
from storage.features.fights import FightDetails, Move, StoredMove
from storage.features.journals import JournalEntry
from storage.features.reruns import fight_without, with_states
from storage.schema import TABLE_MODULES  # noqa: F401  It declares every kind of document.
from storage.viewer import Viewer

T = TypeVar("T")

slowly = workers.SLOW.run


def by_key(statement: T) -> T:
    """Every statement now runs on aiosqlite's own thread."""
    return statement


def connect(*args: Any, **kwargs: Any) -> aiosqlite.Connection:
    return aiosqlite.connect(*args, **kwargs)


def with_typed(sheet: Sheet, typed: str) -> Sheet:
    return read_typed(sheet, typed).sheet


class Journal(Generic[T]):
    """A `ProgressStore` now records its changes in the game's log."""

    def __init__(self, progress: ProgressStore[T], blank: T) -> None:
        self.progress, self._blank = progress, blank

    async def load(self, session: Session, viewer: Viewer, character: Character) -> Revised[T]:
        return await self.progress.get(session, viewer.game.id, character.id) or Revised(
            self._blank, 0
        )

    async def record(
        self,
        session: Session,
        viewer: Viewer,
        what: str,
        values: Mapping[Character, T],
        *,
        public: bool,
        rolled: bool = False,
    ) -> int:
        log.set_author(session, viewer.user_id, time.time())
        return await self.progress.record(
            session, viewer, what, values, public=public, rolled=rolled
        )

    async def undo(
        self, session: Session, viewer: Viewer, entry_id: int = 0
    ) -> tuple[JournalEntry, list[Character]]:
        entry_id = await progress_entry_to_undo(session, viewer, self.progress, entry_id)
        undone = await undo_entry(session, entry_id)
        return JournalEntry(
            undone.what, (), undone.user_id, undone.public, undone.rolled
        ), undone.characters


LOADOUTS, STUDENTS, TRAININGS = (
    Journal[Any](it, it.format.shape())
    for it in (gear.LOADOUTS, study.STUDENTS, gunfighters.TRAININGS)
)


class Anonymiser:
    """Each kind of document now has its own `forget_user`."""

    def __init__(self, user_id: int, alias: str, value: Any) -> None:
        self._user = FormerUser(user_id, alias)
        self.aliases = self._user.aliases(
            (it.name, getattr(it, "user_id", None) or getattr(it, "owner_user_id", None))
            for it in records_in(value)
            if isinstance(getattr(it, "name", None), str)
        )

    def value(self, value: T) -> T:
        hooks: dict[type, Any] = {it.shape: it.hooks.get("forget_user") for it in FORMATS.values()}
        forget = hooks.get(type(value))
        return cast(T, forget(value, self._user)) if forget else rewritten(value, self._record)

    def fight(
        self, system: AnySystem, card: FightDetails, log: list[StoredMove]
    ) -> tuple[FightDetails, dict[int, Move]]:
        return fight_without(system, card, log, self._user)

    def _record(self, record: Any) -> Any:
        """For a program's own kind of document, which declares nothing."""
        if ("user", self._user.user_id) in ids_of(record) and getattr(
            record, "name", None
        ) in self.aliases:
            record = replace(record, name=self.aliases[record.name])
        return with_ids(record, lambda to, it: self._user.unless_theirs(it) if to == "user" else it)


def require_sound(value: Any) -> None:
    """Each kind of document now declares its own checks."""
    hooks = [it.hooks for it in FORMATS.values()]
    require_within({k: v for it in hooks for k, v in it.get("limits", {}).items()}, value)
    for record in records_in(value):
        for format in FORMATS.values():
            if format.shape is type(record) and not format.hooks.get("is_valid", lambda _: True)(
                record
            ):
                raise Refusal(f"its {type(record).__name__.lower()} does not hold together")


@dataclass(frozen=True, slots=True)
class Record:
    user_id: int
    rating: float = STARTING_RATING
    wins: int = 0
    draws: int = 0
    losses: int = 0


async def records(
    session: Session, guild_id: int, system: str, user_ids: list[int] | None = None
) -> list[Record]:
    """A `Club` now keeps each member's totals."""
    members = await Club(session, guild_id, system).leaders(None, user_ids)
    return [Record(it.user_id, it.rating, it.wins, it.draws, it.losses) for it in members]


async def moves_of(session: Session, fight_id: int, *, after_revision: int = 0) -> list[StoredMove]:
    """Each with the state that it was made in, which is no longer stored."""
    fight, log = await fights.get_fight(session, fight_id), await fights.moves_of(session, fight_id)
    if fight and log and log[0].move.setup and fight.system in SYSTEMS:
        log = with_states(SYSTEMS[fight.system], log)
    wanted = {
        it.id for it in await fights.moves_of(session, fight_id, after_revision=after_revision)
    }
    return [it for it in log if it.id in wanted]


async def last_personal_move(session: Session, fight_id: int) -> StoredMove | None:
    log = await moves_of(session, fight_id)
    return next((it for it in reversed(log) if it.move.by_person and not it.undone), None)
