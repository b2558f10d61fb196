"""The one path for a change: check who is asking, load, apply the rule, log, commit, answer."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Generic, TypeVar

from bot.core.base import Interaction
from bot.core.replies import whisper
from bot.core.text import bold
from bot.core.transactions import changing
from rules.randomness import Dice
from storage.characters import Character, require_control
from storage.documents.log import add_entry
from storage.documents.pieces import Piece, PieceStore
from storage.documents.sheets import ProgressStore
from storage.documents.undo import undo_piece_change
from storage.engine.database import Session
from storage.viewer import Viewer

T = TypeVar("T")
E = TypeVar("E", bound="Edit")


class Edit(ABC):
    """One document, open for a change. A subclass says how its kind is loaded, saved and shown."""

    interaction: Interaction
    session: Session
    viewer: Viewer
    opened: list["Edit"]
    """Every document in this change."""
    what = ""
    """The log's words for the change, which complete "took back …". With none, it is unlogged."""

    @property
    def dice(self) -> Dice:
        return self.interaction.client.dice

    async def include(self, other: E) -> E:
        """Open another document, to be committed with this one and logged in the same entry."""
        other.interaction, other.session, other.viewer = self.interaction, self.session, self.viewer
        other.opened = self.opened
        await other.load()
        self.opened.append(other)
        return other

    @abstractmethod
    async def load(self) -> None:
        """Refuses a viewer who may not make the change."""

    @abstractmethod
    async def save(self) -> None: ...

    async def answer(self) -> None:  # noqa: B027
        """Runs after the commit, for a kind of document whose every change is answered alike."""


@asynccontextmanager
async def editing(
    interaction: Interaction,
    edit: E,
    answer: Callable[[Interaction, E], Awaitable[None]] | None = None,
    *,
    game_id: int | None = None,
) -> AsyncIterator[E]:
    """Saves and commits when the block ends, and changes nothing if it raises.

    Then it calls `answer`, or else the edit's own.
    """
    async with changing(interaction, game_id) as (edit.session, edit.viewer):
        edit.interaction, edit.opened = interaction, []
        yield await edit.include(edit)
        for each in edit.opened:
            await each.save()
    await (answer(interaction, edit) if answer else edit.answer())


async def log_change(
    session: Session, viewer: Viewer, topic: str, what: str, *, public: bool = False
) -> None:
    """For a change that cannot be undone, and whose words name no player but the viewer."""
    await add_entry(session, viewer.game.id, topic, what, public=public, naming=[viewer.user_id])


class PieceEdit(Edit, Generic[T]):
    piece: Piece[T]
    value: T
    show = False
    """Whether the change puts the piece in the outbox."""
    _removed = False

    def __init__(
        self,
        store: PieceStore[T],
        which: str | int | None = None,
        revision: int | None = None,
        *,
        stale: str = "",
        gm_only: str = "",
    ) -> None:
        """`which` is a typed name or a control's id; or else the lone piece, or the last changed.

        With a `revision`, a piece that has changed since is refused with the message `stale`.
        `gm_only` completes "Only the GM can …".
        """
        self.store, self._which, self._gm_only = store, which, gm_only
        self._revision, self._stale = revision, stale

    async def load(self) -> None:
        if self._gm_only:
            self.viewer.require_gm(self._gm_only)
        self.piece = await self.find_piece()
        self.value = self.piece.value
        if self._revision is not None:
            self.piece.require_revision(self._revision, self._stale)

    async def find_piece(self) -> Piece[T]:
        store, session, game_id = self.store, self.session, self.viewer.game.id
        if isinstance(self._which, int):
            return await store.open(session, self.viewer, self._which)
        if self._which is not None:
            return await store.find(session, self.viewer, self._which)
        if store.blank:
            return await store.get(session, game_id) or await store.add(
                session, game_id, store.blank()
            )
        return await store.last_changed(session, game_id)

    def change(self, value: T, what: str = "") -> None:
        self.value, self.what = value, what

    def remove(self, what: str = "") -> None:
        """That cannot be undone."""
        self._removed, self.what = True, what

    async def undo(self) -> str:
        """Take back the piece's last logged change, and give the log's words for it."""
        undone = await undo_piece_change(self.session, self.piece)
        self.piece = await self.store.with_id(self.session, self.piece.id) or self.piece
        self.value = self.piece.value
        return undone.what

    async def save(self) -> None:
        session, piece = self.session, self.piece
        if not self._removed:
            self.piece = await self.store.save(
                session, piece, self.value, undo=self.what, show=self.show
            )
            return
        await self.store.remove(session, piece)
        if self.what:
            public, topic = piece.audience == "table", self.store.format.name
            await add_entry(
                session, piece.game_id, topic, self.what, public=public, naming=[piece.owner_id]
            )


class ProgressEdit(Edit, Generic[T]):
    """What a game has done to one character, whose player or GM must be the one asking."""

    character: Character
    value: T
    revision: int
    entry_id = 0
    news = ""
    """Markdown that tells of the change."""
    rolled = False

    def __init__(self, store: ProgressStore[T]) -> None:
        self.store = store

    @abstractmethod
    async def find_character(self) -> Character: ...

    @property
    def name(self) -> str:
        return bold(self.character.name)

    async def load(self) -> None:
        self.character = await self.find_character()
        require_control(self.viewer, self.character)
        stored = await self.store.load(self.session, self.viewer, self.character)
        self.value, self.revision = stored.value, stored.revision

    async def save(self) -> None:
        values, public = {self.character: self.value}, not self.character.is_npc
        self.entry_id = await self.store.record(
            self.session, self.viewer, self.what, values, public=public, rolled=self.rolled
        )


async def delete_piece(interaction: Interaction, store: PieceStore[T], typed: str) -> None:
    async with editing(interaction, PieceEdit(store, typed, gm_only="delete that")) as edit:
        edit.remove(f"deleting {edit.piece.name}")
    await whisper(interaction, f"Deleted {bold(edit.piece.name)}.")
