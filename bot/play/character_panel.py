"""A card that shows one kind of a character's progress, and the changes that answer with it."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Generic, TypeVar

from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import button, in_rows
from bot.core.messages import Reply
from bot.core.replies import announce, update, update_controls, whisper
from bot.core.text import bold, clip, listed, mention, plain
from bot.core.transactions import reading
from bot.play.characters import find_character, suggesting_characters
from bot.play.editing import BareEdit, ProgressEdit, editing, take_back_progress
from bot.play.sheets import played_character
from rules.refusal import Refusal
from storage.characters import Character, characters_for, open_character, require_control
from storage.documents.log import announced_in
from storage.documents.sheets import ProgressStore, Revised
from storage.documents.undo import Reversal
from storage.engine.database import Session, Stale
from storage.viewer import Viewer

T = TypeVar("T")

WHOSE = "Whose; your own character if left out"
NEW_OR_KNOWN = "A character or a member; any other name makes a character, an NPC if you are the GM"


class CharacterPanel(ABC, Generic[T]):
    """A player's character changes in the open, and an NPC in private."""

    noun = "character"
    hint = ""
    sheet_kind: str | None = None
    """The sheet that a character must have, if any."""

    def __init__(self, store: ProgressStore[T]) -> None:
        self.store = store
        self.undo = action(f"{store.kind}.undo")(self._undo_on_card)
        self.suggest = suggesting_characters(self._known)

    @abstractmethod
    async def card(
        self, session: Session, viewer: Viewer, character: Character, stored: Revised[T]
    ) -> Reply:
        """How the character stands, with at most four rows of controls, the first of buttons."""

    async def find(
        self, session: Session, viewer: Viewer, typed: str | None, *, create: bool = False
    ) -> Character:
        """With no name, the viewer's only character. With `create`, a new name makes one."""
        known = await characters_for(session, viewer, sheet=self.sheet_kind)
        if typed is not None:
            words = {"noun": self.noun, "hint": self.hint}
            return await find_character(session, viewer, typed, known, **words, create=create)
        own = [it for it in known if it.owner_id == viewer.user_id]
        playing = await self._playing(session, viewer)
        own = [it for it in own if it in playing] or own
        if len(own) > 1 and (played := await played_character(session, viewer)) in own:
            own = [it for it in own if it == played]
        if len(own) != 1:
            hint = "" if own or viewer.is_gm else self.hint
            raise Refusal(f"Which {self.noun}? {hint or 'Fill in the character option.'}")
        return own[0]

    async def show(self, interaction: Interaction, typed: str | None) -> None:
        async with reading(interaction) as (session, viewer):
            character = await self.find(session, viewer, typed)
            card = await self.draw(session, viewer, character)
        rows = card.rows if viewer.controls(character.owner_id) else ()
        await whisper(interaction, replace(card, rows=rows))

    async def draw(self, session: Session, viewer: Viewer, character: Character) -> Reply:
        stored = await self.store.load(session, viewer, character)
        reader = viewer if character.is_npc else viewer.as_table()
        return await self.card(session, reader, character, stored)

    async def require_current(
        self, interaction: Interaction, character_id: int, revision: int
    ) -> None:
        """Redraws a card that is out of date, and refuses the press on it."""
        async with reading(interaction) as (session, viewer):
            character = await open_controlled(session, viewer, character_id)
            if (await self.store.load(session, viewer, character)).revision == revision:
                return
            fresh = await self.draw(session, viewer, character)
        last_news = interaction.message.content if interaction.message else ""
        await update(interaction, replace(fresh, text=last_news))
        raise Stale("That card was out of date, so nothing changed. It is up to date now.")

    async def _undo_on_card(
        self, interaction: Interaction, entry_id: int, character_id: int
    ) -> None:
        async with editing(interaction, BareEdit()) as edit:
            session, viewer = edit.session, edit.viewer
            undone = await take_back_progress(edit, self.store, entry_id)
            card, news = Reply("Taken back."), _told(viewer, undone)
            for character in await self._known(session, viewer):
                if character.id == character_id:
                    card = await self.draw(session, viewer, character)
        await update(interaction, card if undone.public else replace(card, text=news))
        if undone.public:
            await announce(interaction, news)

    async def _playing(self, session: Session, viewer: Viewer) -> set[Character]:
        return {character for character, _ in await self.store.in_game(session, viewer)}

    async def _known(self, session: Session, viewer: Viewer) -> list[Character]:
        """Those whom the viewer controls come first, and then those who use this system here."""
        playing = await self._playing(session, viewer)
        known = await characters_for(session, viewer, sheet=self.sheet_kind)
        return sorted(known, key=lambda it: (not viewer.controls(it.owner_id), it not in playing))


class CharacterEdit(ProgressEdit[T]):
    def __init__(
        self,
        panel: CharacterPanel[T],
        who: str | int | None,
        revision: int | None = None,
        *,
        create: bool = False,
    ) -> None:
        """`who` is a typed name or a control's id. With a `revision`, the control works once."""
        super().__init__(panel.store)
        self._panel, self._who, self._revision, self._create = panel, who, revision, create

    async def find_character(self) -> Character:
        if isinstance(self._who, int):
            return await open_character(self.session, self.viewer, self._who)
        return await self._panel.find(self.session, self.viewer, self._who, create=self._create)

    async def load(self) -> None:
        await super().load()
        if self._revision not in (None, self.revision):
            raise Stale

    def change(self, value: T, what: str, news: str, *, rolled: bool = False) -> None:
        if value == self.value and not rolled:
            raise Refusal("That is how things already stand, so nothing changed.")
        self.value, self.what, self.news, self.rolled = value, what, news, rolled

    async def save(self) -> None:
        pressed = self.interaction.message
        if pressed and not (self.rolled or pressed.flags.ephemeral):
            announced_in(self.session, pressed.id)
        await super().save()
        self._card = await self._panel.draw(self.session, self.viewer, self.character)

    async def answer(self) -> None:
        interaction, pressed = self.interaction, self.interaction.message
        first, *others = self._card.rows or [[]]
        undo = button("Undo", self._panel.undo.id(self.entry_id, self.character.id))
        card = replace(self._card, text=self.news, rows=[*in_rows([*first, undo]), *others])
        if self.character.is_npc:
            await (update if pressed else whisper)(interaction, card)
        elif not (self.rolled or (pressed and pressed.flags.ephemeral)):
            await (update if pressed else announce)(interaction, card)
        # The table hears of every change, and a roll stands apart so that no press overwrites it.
        elif pressed:
            await update(interaction, replace(card, text=""))
            await announce(interaction, self.news)
        else:
            await announce(interaction, self.news)
            await announce(interaction, replace(card, text=""))


async def open_controlled(session: Session, viewer: Viewer, character_id: int) -> Character:
    """The character that a control names, if the viewer may act for them."""
    character = await open_character(session, viewer, character_id)
    require_control(viewer, character)
    return character


async def peek(interaction: Interaction, store: ProgressStore[T], character_id: int) -> Revised[T]:
    """What a form should start with."""
    async with reading(interaction) as (session, viewer):
        return await store.load(
            session, viewer, await open_controlled(session, viewer, character_id)
        )


async def take_back(interaction: Interaction, store: ProgressStore[T]) -> None:
    """Undo the user's last change to this kind of progress."""
    async with editing(interaction, BareEdit()) as edit:
        undone = await take_back_progress(edit, store)
    await tell_undone(interaction, edit.viewer, undone, pressed=False)


async def tell_undone(
    interaction: Interaction, viewer: Viewer, undone: Reversal, *, pressed: bool
) -> None:
    if pressed:
        await update_controls(interaction, [])
    await (announce if undone.public else whisper)(interaction, _told(viewer, undone))


def title_of(character: Character) -> str:
    return f"{character.name} (NPC)" if character.is_npc else character.name


def _told(viewer: Viewer, undone: Reversal) -> str:
    names = [
        bold(it.name)
        for it in dict.fromkeys(undone.characters)
        if not (undone.public and it.is_npc)
    ]
    whose = f" ({clip(listed(names), 1000)})" if names else ""
    return f"↩️ {mention(viewer.user_id)} took back {plain(undone.what)}{whose}."
