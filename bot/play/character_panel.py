"""The one path by which the kit changes a character: find, edit, note for undo, show the card."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import button, in_rows
from bot.core.replies import Reply, announce, update, update_controls, whisper
from bot.core.slash import suggesting
from bot.core.text import bold, clip, listed, mention, plain
from bot.core.transactions import changing, reading
from rules.names import find_named, name_key
from rules.refusal import Refusal
from storage.characters import (
    Character,
    characters_for,
    ensure_character,
    open_character,
    require_control,
)
from storage.documents.journal import Entry, Journal
from storage.documents.pieces import PieceStore
from storage.documents.sheets import Revised
from storage.engine.database import Session, Stale
from storage.viewer import Viewer

T = TypeVar("T")

WHOSE = "Whose; your own character if left out"
NEW_OR_KNOWN = "Whose; a new name makes a character, which is an NPC if you are the GM"


class Pressed(NamedTuple):
    """The card on which a control sits. With a revision, the control works only once."""

    character_id: int
    revision: int | None = None


@dataclass
class CharacterEdit(Generic[T]):
    session: Session
    viewer: Viewer
    character: Character
    value: T
    what: str = ""
    news: str = ""
    rolled: bool = False

    @property
    def name(self) -> str:
        return bold(self.character.name)

    def change(self, value: T, what: str, news: str, *, rolled: bool = False) -> None:
        """`what` completes "took back …"; `news` is Markdown for the table."""
        if value == self.value and not rolled:
            raise Refusal("That is how things already stand, so nothing changed.")
        self.value, self.what, self.news, self.rolled = value, what, news, rolled


class CharacterPanel(ABC, Generic[T]):
    """A player's character changes in the open, and an NPC in private."""

    noun = "character"
    hint = ""

    def __init__(self, journal: Journal[T]) -> None:
        self.journal = journal
        self._undo = action(f"{journal.progress.kind}.undo")(self._undo_on_card)
        self.suggest = suggesting(self._names)

    @abstractmethod
    async def card(
        self, session: Session, viewer: Viewer, character: Character, stored: Revised[T]
    ) -> Reply:
        """How the character stands, with at most four rows of controls, the first of buttons."""

    async def candidates(self, session: Session, viewer: Viewer) -> list[Character]:
        return await characters_for(session, viewer)

    async def known(self, session: Session, viewer: Viewer) -> list[Character]:
        """The characters that the viewer may name. Those who use this system here come first."""
        playing = await self._playing(session, viewer)
        return sorted(await self.candidates(session, viewer), key=lambda it: it not in playing)

    async def find(
        self, session: Session, viewer: Viewer, typed: str | None, *, create: bool = False
    ) -> Character:
        """With no name, the viewer's only character. With `create`, a new name makes one."""
        known = await self.known(session, viewer)
        if typed is None:
            own = [it for it in known if it.owner_id == viewer.user_id]
            playing = await self._playing(session, viewer)
            own = [it for it in own if it in playing] or own
            if len(own) != 1:
                hint = "" if own or viewer.is_gm else self.hint
                raise Refusal(f"Which {self.noun}? {hint or 'Fill in the character option.'}")
            return own[0]
        known.sort(key=lambda it: it.owner_id != viewer.user_id)
        if create and all(name_key(it.name) != name_key(typed) for it in known):
            return await ensure_character(session, viewer, typed, npc=viewer.is_gm)
        return find_named(typed, known, lambda it: it.name, noun=self.noun, hint=self.hint)

    async def show(self, interaction: Interaction, typed: str | None) -> None:
        async with reading(interaction) as (session, viewer):
            character = await self.find(session, viewer, typed)
            card = await self.draw(session, viewer, character)
        rows = card.rows if viewer.controls(character.owner_id) else ()
        await whisper(interaction, replace(card, rows=rows))

    @asynccontextmanager
    async def editing(
        self, interaction: Interaction, who: str | Pressed | None, *, create: bool = False
    ) -> AsyncIterator[CharacterEdit[T]]:
        """The block calls `Edit.change`. That is committed, and then answered with the card."""
        if isinstance(who, Pressed):
            await self._redraw_if_stale(interaction, who)
        async with changing(interaction) as (session, viewer):
            if isinstance(who, Pressed):
                character = await open_controlled(session, viewer, who.character_id)
            else:
                character = await self.find(session, viewer, who, create=create)
                require_control(viewer, character)
            stored = await self.journal.load(session, viewer, character)
            if isinstance(who, Pressed) and who.revision not in (None, stored.revision):
                raise Stale
            edit = CharacterEdit(session, viewer, character, stored.value)
            yield edit
            entry_id = await self.journal.record(
                session,
                viewer,
                edit.what,
                {character: edit.value},
                public=not character.is_npc,
                rolled=edit.rolled,
            )
            card = await self.draw(session, viewer, character)
        undo = button("Undo", self._undo.id(entry_id, character.id))
        first, *others = card.rows or [[]]
        rows = [*in_rows([*first, undo]), *others]
        await _answer(interaction, edit, replace(card, text=edit.news, rows=rows))

    async def _undo_on_card(
        self, interaction: Interaction, entry_id: int, character_id: int
    ) -> None:
        async with changing(interaction) as (session, viewer):
            entry, news = await _undo(session, viewer, self.journal, entry_id)
            card = Reply("Taken back.")
            for character in await self.known(session, viewer):
                if character.id == character_id:
                    card = await self.draw(session, viewer, character)
        await update(interaction, card if entry.public else replace(card, text=news))
        if entry.public:
            await announce(interaction, news)

    async def draw(self, session: Session, viewer: Viewer, character: Character) -> Reply:
        stored = await self.journal.load(session, viewer, character)
        reader = viewer if character.is_npc else viewer.as_table()
        return await self.card(session, reader, character, stored)

    async def _redraw_if_stale(self, interaction: Interaction, card: Pressed) -> None:
        if card.revision is None:
            return
        async with reading(interaction) as (session, viewer):
            character = await open_controlled(session, viewer, card.character_id)
            if (await self.journal.load(session, viewer, character)).revision == card.revision:
                return
            fresh = await self.draw(session, viewer, character)
        last_news = interaction.message.content if interaction.message else ""
        await update(interaction, replace(fresh, text=last_news))
        raise Stale("That card was out of date, so nothing changed. It is up to date now.")

    async def _playing(self, session: Session, viewer: Viewer) -> set[Character]:
        return {character for character, _ in await self.journal.progress.in_game(session, viewer)}

    async def _names(self, session: Session, viewer: Viewer) -> list[str]:
        known = await self.known(session, viewer)
        return [it.name for it in sorted(known, key=lambda it: not viewer.controls(it.owner_id))]


async def open_controlled(session: Session, viewer: Viewer, character_id: int) -> Character:
    """The character that a control names, if the viewer may act for them."""
    character = await open_character(session, viewer, character_id)
    require_control(viewer, character)
    return character


async def peek(interaction: Interaction, journal: Journal[T], character_id: int) -> Revised[T]:
    """What a form should start with."""
    async with reading(interaction) as (session, viewer):
        character = await open_controlled(session, viewer, character_id)
        return await journal.load(session, viewer, character)


async def take_back(interaction: Interaction, journal: Journal[T], entry_id: int = 0) -> None:
    """Undo the user's last change, or the one whose own button was pressed."""
    async with changing(interaction) as (session, viewer):
        entry, news = await _undo(session, viewer, journal, entry_id)
    if entry_id:
        await update_controls(interaction, [])
    await (announce if entry.public else whisper)(interaction, news)


async def delete_definition(interaction: Interaction, store: PieceStore[T], typed: str) -> None:
    async with changing(interaction) as (session, viewer):
        viewer.require_gm("delete that")
        piece = await store.find(session, viewer, typed)
        await store.remove(session, piece)
    await whisper(interaction, f"Deleted {bold(piece.name)}.")


async def _undo(
    session: Session, viewer: Viewer, journal: Journal[T], entry_id: int
) -> tuple[Entry, str]:
    entry, touched = await journal.undo(session, viewer, entry_id)
    names = [bold(it.name) for it in touched if not (entry.public and it.is_npc)]
    whose = f" ({clip(listed(names), 1000)})" if names else ""
    return entry, f"↩️ {mention(viewer.user_id)} took back {plain(entry.what)}{whose}."


def title_of(character: Character) -> str:
    return clip(plain(character.name), 240) + " (NPC)" * character.is_npc


async def _answer(interaction: Interaction, edit: CharacterEdit[T], card: Reply) -> None:
    pressed = interaction.message
    if edit.character.is_npc:
        await (update if pressed else whisper)(interaction, card)
    elif not (edit.rolled or (pressed and pressed.flags.ephemeral)):
        await (update if pressed else announce)(interaction, card)
    # The table hears of every change, and a roll stands apart so that no press overwrites it.
    elif pressed:
        await update(interaction, replace(card, text=""))
        await announce(interaction, edit.news)
    else:
        await announce(interaction, edit.news)
        await announce(interaction, replace(card, text=""))
