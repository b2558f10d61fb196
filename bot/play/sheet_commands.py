"""What every system's sheet commands share: finding, listing, saving, files and deleting."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

import discord

from bot.core import colours
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import button, page_of
from bot.core.messages import Reply, Upload
from bot.core.replies import embed_of, update, whisper
from bot.core.slash import download
from bot.core.text import aside, bold, mention, some_of
from bot.core.transactions import changing, reading
from bot.play.characters import find_character, suggesting_characters
from bot.play.editing import log_change
from rules.names import name_key
from rules.refusal import Refusal
from rules.saved_files import Json, read_json_object
from storage.characters import (
    Character,
    characters_for,
    ensure_character,
    open_character,
    require_author,
)
from storage.documents.sheets import SheetStore
from storage.engine.database import Session
from storage.viewer import Viewer

T = TypeVar("T")
Read = TypeVar("Read")

_MAX_FILE_SIZE = 64 * 2**10
_PAGE_LENGTH = 10


@dataclass(frozen=True, slots=True)
class CharacterSheet(Generic[T]):
    character: Character
    sheet: T
    revision: int


class SheetCommands(Generic[T]):
    """The characters who have one kind of sheet. The kind is also their noun and their command."""

    def __init__(self, sheets: SheetStore[T], *, summary: Callable[[T], str] | None = None) -> None:
        """`summary` gives the line of Markdown under a name in a list."""
        self.sheets = sheets
        self._noun = sheets.kind
        self._summary = summary
        self._confirm_delete = action(f"{self._noun}.delete")(self._delete)
        self._turn_page = action(f"{self._noun}.list")(self._show_page)
        self.suggest_any = suggesting_characters(self.characters)
        self.suggest_own = suggesting_characters(partial(self.characters, own=True))

    async def characters(
        self, session: Session, viewer: Viewer, *, own: bool = False
    ) -> list[Character]:
        return await characters_for(session, viewer, sheet=self.sheets.kind, own=own)

    async def find(
        self, session: Session, viewer: Viewer, typed: str, *, own: bool = False
    ) -> CharacterSheet[T]:
        """`own` looks only among the viewer's characters and, for a GM, the game's NPCs."""
        characters = await self.characters(session, viewer, own=own)
        return await self.entry(session, await self._named(session, viewer, typed, characters))

    async def single_out(
        self, session: Session, viewer: Viewer, typed: str | None, player_id: int | None = None
    ) -> Character:
        """For commands with optional `name` and `player`. It never guesses between namesakes."""
        characters = await self.characters(session, viewer)
        if player_id or typed is None:
            characters = [it for it in characters if it.owner_id == (player_id or viewer.user_id)]
        if typed is None:
            if len(characters) == 1:
                return characters[0]
            if not characters and player_id not in (None, viewer.user_id):
                raise Refusal(
                    f"That member has no {self._noun}. They can make one with /{self._noun} create."
                )
            if characters:
                names = some_of([each.name for each in characters], 5)
                raise Refusal(f"Which {self._noun}? Name one of {names}.")
            if viewer.is_gm and not player_id:
                raise Refusal(f"Which {self._noun}? Give the name option.")
            raise Refusal(f"No {self._noun} to use yet. Make one with /{self._noun} create.")
        return await self._named(session, viewer, typed, characters)

    async def open(self, session: Session, viewer: Viewer, character_id: int) -> CharacterSheet[T]:
        return await self.entry(session, await open_character(session, viewer, character_id))

    async def entry(self, session: Session, character: Character) -> CharacterSheet[T]:
        stored = await self.sheets.get(session, character.id)
        if stored is None:
            raise Refusal(f"That {self._noun} has been deleted.")
        return CharacterSheet(character, stored.value, stored.revision)

    async def claim(
        self, session: Session, viewer: Viewer, name: str, *, npc: bool, overwrite: bool = False
    ) -> Character:
        """The character who is to get a new sheet."""
        character = await ensure_character(session, viewer, name, npc=npc)
        if not overwrite and await self.sheets.get(session, character.id):
            raise Refusal(
                f"There is already a {self._noun} called “{character.name}”. Choose another name, "
                f"or remove that one with /{self._noun} delete."
            )
        await self.log(session, viewer, character, "saving")
        return character

    async def log(self, session: Session, viewer: Viewer, character: Character, doing: str) -> None:
        what = f"{doing} the {self._noun} {character.name}"
        topic, npc = f"sheet.{self._noun}", character.is_npc
        await log_change(session, viewer, topic, what, public=not npc, undoable=npc)

    async def send_list(self, interaction: Interaction, footer: str = "") -> None:
        await whisper(interaction, await self._page(interaction, 0, footer))

    def as_file(self, character: Character, fields: Json) -> Reply:
        fields = {"format": 1, "sheet": self._noun, "name": character.name, **fields}
        stem = "-".join(re.findall(r"[a-z0-9]+", name_key(character.name))) or self._noun
        file = Upload(f"{stem}.json", json.dumps(fields, ensure_ascii=False, indent=2).encode())
        text = f"{bold(character.name)}, as a file for `/{self._noun} import`."
        return Reply(text, uploads=[file])

    async def from_file(self, file: discord.Attachment, read: Callable[[Json], Read]) -> Read:
        content = await download(file, _MAX_FILE_SIZE)
        try:
            fields = read_json_object(content)
            if fields.pop("sheet", self._noun) != self._noun or "fighters" in fields:
                raise Refusal(f"it does not hold a {self._noun}")
            if fields.pop("format", 1) != 1:
                raise Refusal("it is in a format that this release does not read")
            return read(fields)
        except Refusal as refusal:
            raise Refusal(f"I cannot import {file.filename}: {refusal}") from None

    async def ask_to_delete(self, interaction: Interaction, typed: str) -> None:
        async with reading(interaction) as (session, viewer):
            character = (await self.find(session, viewer, typed, own=True)).character
        confirm = button("Delete", self._confirm_delete.id(character.id), "danger")
        question = f"Delete the {self._noun} {bold(character.name)}?"
        if not character.is_npc:
            question += " That cannot be undone."
        await whisper(interaction, Reply(question, rows=[[confirm]]))

    async def _named(
        self, session: Session, viewer: Viewer, typed: str, among: list[Character]
    ) -> Character:
        hint = f"See /{self._noun} list."
        return await find_character(session, viewer, typed, among, noun=self._noun, hint=hint)

    async def _page(self, interaction: Interaction, page: int, footer: str = "") -> Reply:
        async with reading(interaction) as (session, viewer):
            characters = await self.characters(session, viewer)
            shown, turning = page_of(characters, _PAGE_LENGTH, page, self._turn_page.id)
            lines = [await self._line(session, character) for character in shown]
        lines = lines or [f"Nobody has a {self._noun} yet. Make one with `/{self._noun} create`."]
        embed = embed_of("", lines, colours.TABLE)
        embed.set_footer(text=footer or None)
        return Reply(embeds=[embed], rows=[turning])

    async def _line(self, session: Session, character: Character) -> str:
        owner = "NPC" if character.owner_id is None else mention(character.owner_id)
        line = f"{bold(character.name)} · {owner}"
        if self._summary is None:
            return line
        return f"{line}\n{aside(self._summary((await self.entry(session, character)).sheet))}"

    async def _show_page(self, interaction: Interaction, page: int) -> None:
        await update(interaction, await self._page(interaction, page))

    async def _delete(self, interaction: Interaction, character_id: int) -> None:
        async with changing(interaction) as (session, viewer):
            character = (await self.open(session, viewer, character_id)).character
            require_author(viewer, character)
            await self.sheets.remove(session, character)
            await self.log(session, viewer, character, "deleting")
        await update(interaction, f"Deleted the {self._noun} {bold(character.name)}.")


class NamedSheetCommands(SheetCommands[T]):
    """For sheets that carry their own names, and are all that their files hold."""

    def __init__(
        self,
        sheets: SheetStore[T],
        *,
        read: Callable[[Json], T],
        write: Callable[[T], Json],
        renamed: Callable[[T, str], T],
    ) -> None:
        """`read` checks a file's fields and `write` gives them; `name` is one of the fields."""
        super().__init__(sheets)
        self._read = read
        self._write = write
        self._renamed = renamed

    async def entry(self, session: Session, character: Character) -> CharacterSheet[T]:
        """The sheet takes the character's name, which another system may have changed."""
        stored = await super().entry(session, character)
        return CharacterSheet(
            character, self._renamed(stored.sheet, character.name), stored.revision
        )

    async def add(
        self, session: Session, viewer: Viewer, sheet: T, *, npc: bool, overwrite: bool = False
    ) -> CharacterSheet[T]:
        name = self._write(sheet)["name"]
        character = await self.claim(session, viewer, name, npc=npc, overwrite=overwrite)
        stored = await self.sheets.put(session, character.id, sheet)
        return CharacterSheet(character, self._renamed(sheet, character.name), stored.revision)

    async def send_file(self, interaction: Interaction, typed: str) -> None:
        async with reading(interaction) as (session, viewer):
            entry = await self.find(session, viewer, typed)
        await whisper(interaction, self.as_file(entry.character, self._write(entry.sheet)))

    async def read_file(self, file: discord.Attachment) -> T:
        return await self.from_file(file, self._read)
