"""Undo for `Progress`, where one change may touch several characters, as a shot does."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from rules.refusal import Refusal
from rules.saved_files import Json
from storage.characters import Character, CharacterRow
from storage.documents.pieces import Piece, PieceStore
from storage.documents.sheets import ProgressStore, Revised, delete_if_blank
from storage.engine.database import Session
from storage.viewer import Viewer

T = TypeVar("T")

_DEPTH = 50


@dataclass(frozen=True, slots=True)
class _Step:
    character_id: int
    before: Json | None
    after: Json


@dataclass(frozen=True, slots=True)
class Entry:
    what: str
    """Completes "took back …", and names nobody."""
    steps: tuple[_Step, ...]
    by_user_id: int | None
    public: bool
    rolled: bool


class Journal(Generic[T]):
    """A kind of progress, and the last changes that each game made to it."""

    def __init__(self, progress: ProgressStore[T], blank: T) -> None:
        self.progress = progress
        self._blank = blank
        self._entries = PieceStore(f"{progress.kind}.change", Entry, noun="change", limit=_DEPTH)

    async def load(self, session: Session, viewer: Viewer, character: Character) -> Revised[T]:
        """A character with no such progress yet has the blank value, at revision 0."""
        stored = await self.progress.get(session, viewer.game.id, character.id)
        return stored or Revised(self._blank, 0)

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
        """Store the new values as one change, and give the id by which to undo it."""
        steps = []
        for character, value in values.items():
            old = await self.progress.get(session, viewer.game.id, character.id)
            if old is None or old.value != value:
                await self.progress.put(session, viewer.game.id, character.id, value)
                before = self.progress.format.dump(old.value) if old else None
                steps.append(_Step(character.id, before, self.progress.format.dump(value)))
        entry = Entry(what, tuple(steps), viewer.user_id, public, rolled)
        # A player's shot may change an NPC, so the entry itself is for the GM's eyes only.
        piece = await self._entries.add(session, viewer.game.id, entry, name=None, audience="gm")
        return piece.id

    async def undo(
        self, session: Session, viewer: Viewer, entry_id: int = 0
    ) -> tuple[Entry, list[Character]]:
        """Take back one change, or the viewer's last; a GM's last is anyone's. Gives whose."""
        piece = await self._entry(session, viewer, entry_id)
        if piece.value.rolled and viewer.game.gm_ids:
            viewer.require_gm("take back a roll")
        touched = []
        for step in piece.value.steps:
            if row := await session.get(CharacterRow, step.character_id):
                touched.append(Character(row.id, row.name, row.owner_id))
                await self._restore(session, viewer.game.id, touched[-1], step)
        await self._entries.remove(session, piece)
        return piece.value, touched

    async def _entry(self, session: Session, viewer: Viewer, entry_id: int) -> Piece[Entry]:
        for piece in reversed(await self._entries.in_game(session, viewer.game.id)):
            if entry_id in (0, piece.id) and viewer.controls(piece.value.by_user_id):
                return piece
        raise Refusal(
            "That has been undone already, is too old, or is not yours to undo."
            if entry_id
            else "There is nothing of yours to undo."
        )

    async def _restore(
        self, session: Session, game_id: int, character: Character, step: _Step
    ) -> None:
        current = await self.progress.get(session, game_id, character.id)
        if current is None:
            return
        if current.value != self.progress.format.load(step.after):
            raise Refusal("More has happened since then. Undo that first, or correct it by hand.")
        if step.before is None:
            await self.progress.remove(session, game_id, character.id)
            await delete_if_blank(session, character)
        else:
            restored = self.progress.format.load(step.before)
            await self.progress.put(session, game_id, character.id, restored)
