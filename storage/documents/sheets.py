"""What is known about a character: a sheet for each system, and what each game did to them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, Unpack

from sqlalchemy import Row, Table, bindparam, delete, union
from sqlmodel import SQLModel, col, select

from rules.saved_files import Json
from storage.characters import Character, CharacterRow, SheetRow, delete_character, in_reach
from storage.documents import log
from storage.documents.formats import Format, Hooks, Upgrade
from storage.documents.log import ProgressHistoryRow
from storage.engine import columns
from storage.engine.database import Session, Stale
from storage.viewer import Viewer

T = TypeVar("T")


class ProgressRow(SQLModel, table=True):
    __tablename__ = "progress"

    character_id: int = columns.belongs_to("character", primary_key=True, index=False)
    game_id: int = columns.belongs_to("game", primary_key=True)
    kind: str = columns.key_text()
    revision: int = 1
    data: Json = columns.stored_json()


@dataclass(frozen=True, slots=True)
class Revised(Generic[T]):
    value: T
    revision: int


class SheetStore(Generic[T]):
    """One system's sheets: the builds that go with a character into any game."""

    def __init__(
        self, kind: str, shape: type[T], upgrades: Sequence[Upgrade] = (), **hooks: Unpack[Hooks[T]]
    ) -> None:
        self.kind = kind
        self.format = Format(f"sheet.{kind}", shape, upgrades, **hooks)

    async def get(self, session: Session, character_id: int) -> Revised[T] | None:
        row = await _SHEETS.get(session, character_id=character_id, kind=self.kind)
        return Revised(self.format.load(row.data), row.revision) if row else None

    async def put(
        self, session: Session, character_id: int, value: T, *, revision: int | None = None
    ) -> Revised[T]:
        """Store the sheet; if a `revision` is given, only if that is still the latest."""
        key = {"character_id": character_id, "kind": self.kind}
        return Revised(value, await _SHEETS.put(session, key, self.format.dump(value), revision))

    async def remove(self, session: Session, character: Character) -> None:
        """Delete the sheet, and the character too if nothing else is known about them."""
        own = col(SheetRow.character_id) == character.id
        await session.exec(delete(SheetRow).where(own, col(SheetRow.kind) == self.kind))
        progress = col(ProgressRow.character_id) == character.id
        await session.exec(delete(ProgressRow).where(progress, col(ProgressRow.kind) == self.kind))
        await delete_if_blank(session, character)


class ProgressStore(Generic[T]):
    """One aspect of what play does to a character, such as wounds or gear, kept per game.

    Progress of the same kind as a sheet is deleted with that sheet.
    """

    def __init__(
        self, kind: str, shape: type[T], upgrades: Sequence[Upgrade] = (), **hooks: Unpack[Hooks[T]]
    ) -> None:
        self.kind = kind
        self.format = Format(f"progress.{kind}", shape, upgrades, **hooks)
        PROGRESS_STORES[kind] = self

    async def load(self, session: Session, viewer: Viewer, character: Character) -> Revised[T]:
        """A character with no such progress yet has the shape's defaults, at revision 0."""
        stored = await self.get(session, viewer.game.id, character.id)
        return stored or Revised(self.format.shape(), 0)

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
        """Store new values as one change in the log, and give the id of its entry."""
        game_id, owner_ids = viewer.game.id, [it.owner_id for it in values]
        entry_id = await log.add_entry(
            session, game_id, self.kind, what, public=public, rolled=rolled, naming=owner_ids
        )
        stored = {it: await self.get(session, game_id, it.id) for it in values}
        changed = [it for it, old in stored.items() if old is None or old.value != values[it]]
        # A roll that changed nothing still gets a step, so that it is what an undo takes back.
        for character in changed or list(values)[:1]:
            old, new = stored[character], values[character]
            data = {"before": old and self.format.dump(old.value), "after": self.format.dump(new)}
            whose: Json = {"game_id": game_id, "character_id": character.id, "kind": self.kind}
            await _PROGRESS.write(session, whose, data["after"], old.revision if old else None)
            await session.exec(_ADD_STEP, params=whose | {"entry_id": entry_id, "data": data})
        return entry_id

    async def get(self, session: Session, game_id: int, character_id: int) -> Revised[T] | None:
        key = {"character_id": character_id, "game_id": game_id, "kind": self.kind}
        row = await _PROGRESS.get(session, **key)
        return Revised(self.format.load(row.data), row.revision) if row else None

    async def put(
        self,
        session: Session,
        game_id: int,
        character_id: int,
        value: T,
        *,
        revision: int | None = None,
    ) -> Revised[T]:
        key = {"character_id": character_id, "game_id": game_id, "kind": self.kind}
        return Revised(value, await _PROGRESS.put(session, key, self.format.dump(value), revision))

    async def remove(self, session: Session, game_id: int, character_id: int) -> None:
        await session.exec(
            delete(ProgressRow).filter_by(
                character_id=character_id, game_id=game_id, kind=self.kind
            )
        )

    async def in_game(self, session: Session, viewer: Viewer) -> list[tuple[Character, Revised[T]]]:
        """Everyone the viewer may see who has such progress in their game, in order of name."""
        rows = await session.exec(
            select(CharacterRow, ProgressRow)
            .join(ProgressRow, col(ProgressRow.character_id) == CharacterRow.id)
            .where(ProgressRow.game_id == viewer.game.id, ProgressRow.kind == self.kind)
            .where(in_reach(viewer))
            .order_by(col(CharacterRow.key), col(CharacterRow.id))
        )
        return [
            (
                Character(who.id, who.name, who.owner_id),
                Revised(self.format.load(row.data), row.revision),
            )
            for who, row in rows
        ]


PROGRESS_STORES: dict[str, ProgressStore[Any]] = {}


async def character_ids_in(session: Session, game_id: int) -> set[int]:
    """The characters who were made in this game, or whom it has changed."""
    made = select(CharacterRow.id).filter_by(birth_game_id=game_id)
    changed = select(ProgressRow.character_id).filter_by(game_id=game_id)
    return set(await (await session.connection()).scalars(union(made, changed)))


async def delete_if_blank(session: Session, character: Character) -> None:
    """Delete a character who has no sheet, and no progress in any game."""
    sheets = await session.exec(select(SheetRow.kind).filter_by(character_id=character.id))
    progress = await session.exec(select(ProgressRow.kind).filter_by(character_id=character.id))
    if not sheets.first() and not progress.first():
        await delete_character(session, character)


class _Documents:
    """A table's statements, built once: building one costs more than running it."""

    def __init__(self, table: Table) -> None:
        keyed = [it == bindparam(f"of_{it.name}") for it in table.primary_key]
        self._read: Any = table.select().where(*keyed)
        self._add = table.insert()
        self._revise = table.update().where(*keyed, table.c.revision == bindparam("of_revision"))

    async def get(self, session: Session, **key: object) -> Row[Any] | None:
        row: Row[Any] | None = (await session.exec(self._read, params=_matching(key))).first()
        return row

    async def put(self, session: Session, key: Json, data: Json, revision: int | None) -> int:
        row = await self.get(session, **key)
        current = row.revision if row else None
        if revision is not None and revision != current:
            raise Stale
        return await self.write(session, key, data, current)

    async def write(self, session: Session, key: Json, data: Any, current: int | None) -> int:
        """Gives the new revision."""
        new = {"data": data, "revision": (current or 0) + 1}
        if current is None:
            await session.exec(self._add, params=key | new)
        else:
            which = _matching(key | {"revision": current})
            if not (await session.exec(self._revise, params=which | new)).rowcount:
                raise Stale
        return (current or 0) + 1


def _matching(values: Json) -> Json:
    return {f"of_{name}": value for name, value in values.items()}


_SHEETS, _PROGRESS = (_Documents(columns.table_of(it)) for it in (SheetRow, ProgressRow))
_ADD_STEP = columns.table_of(ProgressHistoryRow).insert()
