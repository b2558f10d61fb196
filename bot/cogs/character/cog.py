"""The `/character` commands."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.character import editor, rests
from bot.cogs.character.card import card_of
from bot.cogs.initiative import TrackerEdit, follow
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import button
from bot.core.messages import Reply, Upload
from bot.core.replies import RefusalWithControls, update, whisper
from bot.core.slash import command, suggesting
from bot.core.text import bold
from bot.core.transactions import reading
from bot.play.character_panel import WHOSE, open_controlled
from bot.play.characters import find_character, suggesting_characters
from bot.play.creature_import import CHARACTER_FILE_OPTION, begin_import
from bot.play.editing import editing, log_change
from bot.play.sheets import played_character, require_rulebook, rulebook_of, sheet_of
from rules.refusal import Refusal
from rules.rulebooks.sheet_text import write_sheet
from storage.characters import Character, characters_for, require_control
from storage.documents.sheets import delete_if_blank
from storage.engine.database import Session
from storage.features.character_sheets import SHEETS
from storage.viewer import Viewer

_names = suggesting_characters(characters_for)


@suggesting
async def _rests(session: Session, viewer: Viewer) -> list[str]:
    book = await rulebook_of(session, viewer)
    return [it.name for it in book.rests] if book else []


async def _find(session: Session, viewer: Viewer, typed: str | None) -> Character:
    known = await characters_for(session, viewer)
    if typed:
        return await find_character(session, viewer, typed, known)
    own = [it for it in known if it.owner_id == viewer.user_id]
    if found := await played_character(session, viewer) or (own[0] if len(own) == 1 else None):
        return found
    if not own:
        require_rulebook(await rulebook_of(session, viewer), viewer)
        create = button("Make one", editor.ask_new.id(False), "primary")
        raise RefusalWithControls("You have no character yet.", [[create]])
    raise Refusal("Which character? Give a name, or make one with /character create.")


async def _named(interaction: Interaction, typed: str | None) -> Character:
    async with reading(interaction) as (session, viewer):
        character = await _find(session, viewer, typed)
    require_control(viewer, character)
    return character


class CharacterCommands(commands.GroupCog, name="character", description="Characters in this game"):
    @command("Make a character in a short form, or paste a sheet")
    @app_commands.describe(npc="GM: make an NPC, which only you see")
    async def create(self, interaction: Interaction, npc: bool = False) -> None:
        await editor.ask_new.handler(interaction, npc)

    @command("See a character's card, with their actions and checks as buttons")
    @app_commands.describe(name=WHOSE)
    @app_commands.autocomplete(name=_names)
    async def show(self, interaction: Interaction, name: str | None = None) -> None:
        async with reading(interaction) as (session, viewer):
            card = await card_of(session, viewer, await _find(session, viewer, name))
        await whisper(interaction, card)

    @command("Change a sheet, as text")
    @app_commands.describe(name=WHOSE)
    @app_commands.autocomplete(name=_names)
    async def edit(self, interaction: Interaction, name: str | None = None) -> None:
        await editor.ask_edit.handler(interaction, (await _named(interaction, name)).id)

    @command("Bring in your sheet or a stat block; you see a preview first", name="import")
    @app_commands.describe(file=CHARACTER_FILE_OPTION)
    async def import_(
        self, interaction: Interaction, file: discord.Attachment | None = None
    ) -> None:
        await begin_import(interaction, file, npc=False)

    @command("Download a sheet as text")
    @app_commands.describe(name=WHOSE)
    @app_commands.autocomplete(name=_names)
    async def export(self, interaction: Interaction, name: str | None = None) -> None:
        character = await _named(interaction, name)
        async with reading(interaction) as (session, viewer):
            sheet = await sheet_of(session, viewer, character)
        if sheet is None:
            raise Refusal(f"{character.name} has no sheet in this game.")
        file = Upload("character.txt", write_sheet(sheet).encode())
        await whisper(interaction, Reply(f"{bold(character.name)}, as text.", uploads=[file]))

    @command("Rest a character or, as the GM, the whole party")
    @app_commands.describe(
        name=WHOSE,
        kind="One of the rulebook's rests",
        party="GM: rest every player's character",
        dice="The most hit dice to spend; as many as it takes if left out",
    )
    @app_commands.autocomplete(name=_names, kind=_rests)
    async def rest(
        self,
        interaction: Interaction,
        name: str | None = None,
        kind: str | None = None,
        party: bool = False,
        dice: app_commands.Range[int, 0, 100] | None = None,
    ) -> None:
        character_id = 0 if party else (await _named(interaction, name)).id
        await rests.rest(interaction, character_id, kind, dice)

    @command("Delete a character's sheet in this game. It asks first")
    @app_commands.describe(name=WHOSE)
    @app_commands.autocomplete(name=_names)
    async def delete(self, interaction: Interaction, name: str | None = None) -> None:
        character = await _named(interaction, name)
        question = f"Delete {bold(character.name)}'s sheet in this game?"
        await whisper(
            interaction,
            Reply(question, rows=[[button("Delete", _delete.id(character.id), "danger")]]),
        )


@action("character.delete")
async def _delete(interaction: Interaction, character_id: int) -> None:
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        session, viewer, tracker = edit.session, edit.viewer, edit.tracker
        character = await open_controlled(session, viewer, character_id)
        if not character.is_npc and any(it.character_id == character.id for it in tracker.seen()):
            raise Refusal(f"{character.name} is in the tracker. Use /initiative remove first.")
        await SHEETS.remove(session, viewer.game.id, character.id)
        await delete_if_blank(session, character)
        edit.what = "deleting a sheet"
        await log_change(session, viewer, SHEETS.kind, edit.what)
    await update(interaction, f"Deleted {bold(character.name)}'s sheet.")
    await follow(interaction, edit)
