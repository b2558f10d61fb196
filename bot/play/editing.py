"""The one path for a change: check who is asking, load, apply the rule, log, commit, answer."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any, Generic, TypeVar

from bot.core.base import Interaction
from bot.core.replies import whisper
from bot.core.text import bold, clip
from bot.core.transactions import changing
from bot.play.undoing import later_change, note_committed, require_consent
from rules.randomness import Dice, RecordingDice
from rules.recaps import Happening
from rules.refusal import Refusal
from storage.characters import Character, require_control
from storage.documents.log import (
    SettingStep,
    add_entry,
    keep_whole,
    note_happenings,
    note_roll,
    note_unlogged,
)
from storage.documents.log_reading import logged_change
from storage.documents.pieces import PIECE_STORES, Piece, PieceStore, last_step_of
from storage.documents.redo import pieces_to_redo, redo_entry, waits_for_another_redo
from storage.documents.reordering import Overtaken
from storage.documents.sheets import ProgressStore
from storage.documents.undo import Reversal, pieces_changed_by, progress_entry_to_undo, undo_entry
from storage.engine.database import Session
from storage.viewer import Viewer

T = TypeVar("T")
E = TypeVar("E", bound="Edit")


class Edit(ABC):
    """One document, open for a change. A subclass says how its kind is loaded, saved and shown."""

    interaction: Interaction
    session: Session
    viewer: Viewer
    dice: Dice
    """Rolling these marks the change as one that a player cannot undo alone."""
    opened: list["Edit"]
    """Every document in this change."""
    follows = False
    """Whether another tool changed it, and so knows nothing of how it is shown."""
    happenings: tuple[Happening, ...] = ()
    """What the recap should tell of the change."""
    named_user_ids: tuple[int | None, ...] = ()
    """The players whom the happenings name, unless the change is to something of theirs."""
    what = ""
    """The log's words for the change, which complete "took back …". With none, it is unlogged."""
    reversals: tuple[Reversal, ...] = ()
    """The undos or redos of the change. Only its first edit has them."""
    asker_id: int | None = None
    """The player whose undo this is, if the GM only consents to it."""

    async def include(self, other: E) -> E:
        """Open another document, to be committed with this one and logged in the same entry."""
        other.interaction, other.session, other.viewer = self.interaction, self.session, self.viewer
        other.opened, other.dice = self.opened, self.dice
        await other.load()
        self.opened.append(other)
        return other

    @abstractmethod
    async def load(self) -> None:
        """Refuses a viewer who may not make the change."""

    @abstractmethod
    async def save(self) -> None: ...

    def note_telling(self) -> None:  # noqa: B027
        """Runs once the change has its entry, to add to that what the table will be told."""

    async def answer(self) -> None:  # noqa: B027
        """Runs after the commit, for a kind of document whose every change is answered alike."""

    async def show_apart(self) -> None:  # noqa: B027
        """Runs last if `follows` is set, to bring the document's own messages up to date."""


class BareEdit(Edit):
    """Has no document of its own, as an undo has not: `take_back` opens those that it needs."""

    async def load(self) -> None:
        pass

    async def save(self) -> None:
        pass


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
    async with changing(interaction, game_id) as (session, viewer):
        edit.interaction, edit.session, edit.viewer, edit.opened = interaction, session, viewer, []
        dice = edit.dice = RecordingDice(interaction.client.dice)
        yield await edit.include(edit)
        if dice.faces:  # Before the entry is written, to save amending it.
            note_roll(session)
        for each in edit.opened:
            await each.save()
        if dice.faces:
            note_roll(session)
        for each in edit.opened:
            await note_happenings(
                session, viewer.game.id, *each.happenings, naming=each.named_user_ids
            )
        for each in edit.opened:
            each.note_telling()
    if edit.reversals:
        note_committed(interaction, edit.reversals, edit.asker_id)
    await (answer(interaction, edit) if answer else edit.answer())
    for each in edit.opened:
        if each.follows:
            await each.show_apart()


async def take_back(edit: Edit, entry_id: int) -> Reversal:
    """Undo an entry of the log, opening each piece that it changed as its own tool would.

    Every undo comes through here, and so asks for consent, offers Redo and marks its messages.
    Asking rolls the undo back. It comes last, so that no GM is asked about one that is blocked.
    """
    change = await logged_change(edit.session, entry_id)
    try:
        for each in await _open_pieces(edit, await pieces_changed_by(edit.session, entry_id)):
            await each.before_undo()
        reversal = await undo_entry(edit.session, entry_id)
    except Overtaken as refusal:
        if later := clip((await later_change(edit.session, edit.viewer, refusal)).rstrip("."), 100):
            raise Refusal(f"A later change depends on it ({later}). Undo that first.") from None
        raise
    except Refusal:
        require_consent(edit.viewer, change)  # The GM may open what a player may not.
        raise
    require_consent(edit.viewer, change)
    return _take_in(edit, reversal)


async def make_again(edit: Edit, entry_id: int, *, consented: bool = False) -> Reversal:
    """Redo an entry that has been undone. The GM's consent to an undo covers its redo."""
    session, viewer = edit.session, edit.viewer
    change = await logged_change(session, entry_id)
    if not consented and (change.details.as_gm or change.user_id not in (viewer.user_id, None)):
        viewer.require_referee("redo that")
    kinds = await pieces_to_redo(session, entry_id)
    present = {
        piece_id: kind
        for piece_id, kind in kinds.items()
        if await PIECE_STORES[kind].with_id(session, piece_id)
    }
    await _open_pieces(edit, present)
    try:
        redone = _take_in(edit, await redo_entry(session, viewer.game, entry_id))
    except Overtaken:
        if await waits_for_another_redo(session, entry_id):
            raise Refusal("There has been another undo since. Redo that one first.") from None
        raise
    for each in await _open_pieces(edit, kinds):
        await each.after_redo(returned=each.piece.id not in present)
    return redone


async def _open_pieces(edit: Edit, kinds: Mapping[int, str]) -> list["PieceEdit[Any]"]:
    """Return the edits of those pieces that are open already, or whose kind needs one."""
    pieces = {each.piece.id: each for each in edit.opened if isinstance(each, PieceEdit)}
    for piece_id, kind in kinds.items():
        if piece_id not in pieces and kind in _UNDO_EDITS:
            pieces[piece_id] = await edit.include(_UNDO_EDITS[kind](piece_id))
            pieces[piece_id].follows = True
    return [pieces[piece_id] for piece_id in kinds if piece_id in pieces]


def _take_in(edit: Edit, reversal: Reversal) -> Reversal:
    for each in edit.opened:
        if isinstance(each, PieceEdit) and (piece := reversal.pieces.get(each.piece.id)):
            each.piece, each.value = piece, piece.value
    edit.opened[0].reversals += (reversal,)
    return reversal


async def take_back_progress(edit: Edit, store: ProgressStore[Any], entry_id: int = 0) -> Reversal:
    """This entry, or else the latest change to such progress that the viewer may undo."""
    entry_id = await progress_entry_to_undo(edit.session, edit.viewer, store, entry_id)
    return await take_back(edit, entry_id)


async def log_change(
    session: Session,
    viewer: Viewer,
    topic: str,
    what: str,
    *,
    public: bool = False,
    undoable: bool = True,
    setting: SettingStep | None = None,
) -> int:
    """Log all that the transaction writes, before this call and after, as one change.

    Its words name no player but the viewer. `/undo` explains by its topic why it is not `undoable`.
    """
    keep_whole(session, undoable)
    game_id, naming = viewer.game.id, [viewer.user_id]
    return await add_entry(
        session, game_id, topic, what, public=public, naming=naming, setting=setting
    )


class PieceEdit(Edit, Generic[T]):
    piece: Piece[T]
    value: T
    show = False
    """Whether the change puts the piece in the outbox."""
    asks_if_unlogged = True
    """Whether `/undo` asks before it passes over a change to the piece that has no entry."""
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
        self._removed, self.what = True, what

    async def undo(self) -> str:
        """Take back the piece's last logged change, and give the log's words for it."""
        step = await last_step_of(self.session, self.piece)
        if step.event == "created":
            if not step.data_before:
                raise Refusal("There is nothing to undo.")
            step.event = "changed"  # Its tool goes on to show it, so it stays, as it began.
        return (await take_back(self, step.entry_id or 0)).what

    async def before_undo(self) -> None:
        """Runs before the piece's last step is reversed, by whichever command."""

    async def after_redo(self, *, returned: bool) -> None:
        """Runs once the piece has a change again. `returned` is whether it was off the table."""

    async def save(self) -> None:
        before = self.piece.stored
        if self._removed:
            await self.store.remove(self.session, self.piece, undo=self.what)
        else:
            self.piece = await self.store.save(
                self.session, self.piece, self.value, undo=self.what, show=self.show
            )
        is_changed = self._removed or self.piece.stored != before
        if is_changed and self.asks_if_unlogged and not self.opened[0].reversals:
            note_unlogged(self.session, f"a change to the {self.store.noun}")


_UNDO_EDITS: dict[str, Callable[[int], PieceEdit[Any]]] = {}


def undo_with(store: PieceStore[T], edit_of: Callable[[int], PieceEdit[T]]) -> None:
    """Say how to open a piece by its id, if restoring its value is not all that an undo must do."""
    _UNDO_EDITS[store.format.name] = edit_of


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
