"""What is known about a character: a sheet for each system, and what each game did to them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar, Unpack

from sqlalchemy import Table, bindparam, union
from sqlmodel import SQLModel, col, select

from rules.saved_files import Json
from storage.characters import Character, CharacterRow, SheetRow, delete_character, in_reach
from storage.documents import log
from storage.documents.formats import Format, Hooks, Upgrade
from storage.documents.log_rows import ProgressHistoryRow
from storage.engine import columns
from storage.engine.database import Session, Stale
from storage.engine.statements import Prepared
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
        self,
        kind: str,
        shape: type[T],
        upgrades: Sequence[Upgrade] = (),
        *,
        is_build: bool = True,
        **hooks: Unpack[Hooks[T]],
    ) -> None:
        """An undo never changes a player's build, but may change a sheet that play has noted."""
        self.kind = kind
        self.format = Format(f"sheet.{kind}", shape, upgrades, **hooks)
        if not is_build:
            NOTED_IN_PLAY.add(self.format.name)

    async def get(self, session: Session, character_id: int) -> Revised[T] | None:
        row = await SHEET_ROWS.get(session, {"character_id": character_id, "kind": self.kind})
        return Revised(self.format.load(row.data), row.revision) if row else None

    async def put(
        self, session: Session, character_id: int, value: T, *, revision: int | None = None
    ) -> Revised[T]:
        """Store the sheet; if a `revision` is given, only if that is still the latest."""
        key = {"character_id": character_id, "kind": self.kind}
        return Revised(value, await SHEET_ROWS.put(session, key, self.format, value, revision))

    async def remove(self, session: Session, character: Character) -> None:
        """Delete the sheet, and the character too if nothing else is known about them."""
        key = {"character_id": character.id, "kind": self.kind}
        await SHEET_ROWS.remove(session, key)
        for game_id in (await session.exec(select(ProgressRow.game_id).filter_by(**key))).all():
            await PROGRESS_ROWS.remove(session, key | {"game_id": game_id})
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
            old = stored[character]
            data = self.format.dump_checked(values[character], partial(getattr, old, "value", None))
            key = self._key(game_id, character.id)
            await PROGRESS_ROWS.write(session, key, data, old.revision if old else None)
            PROGRESS_ROWS.note(session, key, old and self.format.dump(old.value), data).kept = True
        return entry_id

    async def get(self, session: Session, game_id: int, character_id: int) -> Revised[T] | None:
        row = await PROGRESS_ROWS.get(session, self._key(game_id, character_id))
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
        key = self._key(game_id, character_id)
        return Revised(value, await PROGRESS_ROWS.put(session, key, self.format, value, revision))

    async def remove(self, session: Session, game_id: int, character_id: int) -> None:
        await PROGRESS_ROWS.remove(session, self._key(game_id, character_id))

    async def characters(self, session: Session, viewer: Viewer) -> list[Character]:
        """Return those whom `in_game` would, without reading their documents."""
        rows = await session.exec(
            select(CharacterRow.id, CharacterRow.name, CharacterRow.owner_id)
            .join(ProgressRow, col(ProgressRow.character_id) == CharacterRow.id)
            .where(ProgressRow.game_id == viewer.game.id, ProgressRow.kind == self.kind)
            .where(in_reach(viewer))
            .order_by(col(CharacterRow.key), col(CharacterRow.id))
        )
        return [Character(*row) for row in rows]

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

    def _key(self, game_id: int, character_id: int) -> Json:
        return {"character_id": character_id, "game_id": game_id, "kind": self.kind}


PROGRESS_STORES: dict[str, ProgressStore[Any]] = {}
NOTED_IN_PLAY: set[str] = set()
"""The formats of the sheets that are no builds."""


async def character_ids_in(session: Session, game_id: int) -> set[int]:
    """The characters who were made in this game, or whom it has changed."""
    made = select(CharacterRow.id).filter_by(birth_game_id=game_id)
    changed = select(ProgressRow.character_id).filter_by(game_id=game_id)
    return set(await (await session.connection()).scalars(union(made, changed)))


async def is_blank(session: Session, character: Character) -> bool:
    """Whether they have no sheet, and no progress in any game."""
    sheets = await session.exec(select(SheetRow.kind).filter_by(character_id=character.id))
    progress = await session.exec(select(ProgressRow.kind).filter_by(character_id=character.id))
    return not sheets.first() and not progress.first()


async def delete_if_blank(session: Session, character: Character) -> None:
    if await is_blank(session, character):
        await delete_character(session, character)


class Documents:
    """A table of characters' documents. `put` and `remove` note their steps for the log."""

    def __init__(self, table: Table, step_prefix: str = "") -> None:
        self.step_prefix = step_prefix
        keyed = [it == bindparam(f"of_{it.name}") for it in table.primary_key]
        self._read = Prepared(table.select().where(*keyed))
        self._add, self._delete = Prepared(table.insert()), Prepared(table.delete().where(*keyed))
        self._revise = Prepared(
            table.update().where(*keyed, table.c.revision == bindparam("of_revision"))
        )

    async def get(self, session: Session, key: Json) -> Any:
        """Its row, or None."""
        return await self._read.first(session, **_matching(key))

    async def put(
        self, session: Session, key: Json, format: Format[T], value: T, revision: int | None
    ) -> int:
        row = await self.get(session, key)
        data = format.dump_checked(value, lambda: row and format.load(row.data))
        current = row.revision if row else None
        if revision is not None and revision != current:
            raise Stale
        if row is None or row.data != data:
            self.note(session, key, row and row.data, data)
        return await self.write(session, key, data, current)

    async def remove(self, session: Session, key: Json) -> None:
        if row := await self.get(session, key):
            self.note(session, key, row.data, None)
            await self.delete(session, key)

    def note(self, session: Session, key: Json, before: Any, after: Json | None) -> log.Step:
        kind = self.step_prefix + key["kind"]
        row = {"character_id": key["character_id"], "kind": kind, "data": {"before": before}}
        subject = key["character_id"], key.get("game_id"), kind
        step = log.note_step(session, subject, log.Step(ProgressHistoryRow, kind, row))
        step.row["data"]["after"] = after
        return step

    async def delete(self, session: Session, key: Json) -> None:
        await self._delete.change(session, **_matching(key))

    async def write(self, session: Session, key: Json, data: Any, current: int | None) -> int:
        """Gives the new revision."""
        new = {"data": data, "revision": (current or 0) + 1}
        if current is None:
            await self._add.change(session, **key, **new)
        else:
            which = _matching(key | {"revision": current})
            if not await self._revise.change(session, **which, **new):
                raise Stale
        return (current or 0) + 1


def _matching(values: Json) -> Json:
    return {f"of_{name}": value for name, value in values.items()}


SHEET_ROWS = Documents(columns.table_of(SheetRow), "sheet.")
PROGRESS_ROWS = Documents(columns.table_of(ProgressRow))


def format_name_of_step(kind: str) -> str:
    return kind if kind.startswith(SHEET_ROWS.step_prefix) else f"progress.{kind}"
