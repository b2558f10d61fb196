"""The `/hero` commands."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.hero.card import hero_card
from bot.cogs.hero.editor import editable_card, open_editor, open_form
from bot.cogs.hero.sheets import HEROES, Verdict, every_hero, judge, renamed, saved_or_ready_made
from bot.core.base import Interaction
from bot.core.messages import Reply
from bot.core.replies import announce, whisper
from bot.core.slash import command
from bot.core.text import bold, mention
from bot.core.transactions import changing, reading
from bot.play.characters import find_character, suggesting_characters
from bot.play.editing import PieceEdit, editing
from rules.clash import ready_made
from rules.clash.budget import read_dice
from rules.clash.heroes import ANY_DICE, TRAIT_DICE, Hero
from rules.clash.powers import MAX_ENERGY
from rules.clash.sheets import MAX_EXTERNAL, MAX_KNACKS, MAX_SPEED, MAX_TRAITS
from rules.names import MAX_NAME_LENGTH, clean_name
from rules.refusal import Refusal
from storage.features.heroes import APPROVALS, BUDGETS, Approval, EditedSheet, HeroDraft

_any_hero = suggesting_characters(every_hero)
_Name = app_commands.Range[str, 1, MAX_NAME_LENGTH]


class HeroCommands(commands.GroupCog, name="hero", description="Kung-fu demigods for clashes"):
    @command("Write a new hero, or copy a ready-made one")
    @app_commands.describe(
        name="What they are called",
        start_from="A hero to copy, such as a ready-made one",
        npc="For the GM: keep it as this game's NPC, with no budget",
    )
    @app_commands.autocomplete(start_from=_any_hero)
    async def create(
        self,
        interaction: Interaction,
        name: _Name | None = None,
        start_from: str = "",
        npc: bool = False,
    ) -> None:
        if not start_from:
            async with reading(interaction) as (_, viewer):
                if npc:
                    viewer.require_gm("keep NPCs")
            await open_form(interaction, HeroDraft(EditedSheet(npc=npc), name or ""))
            return
        async with changing(interaction) as (session, viewer):
            found = await saved_or_ready_made(session, viewer, start_from)
            model = found if isinstance(found, Hero) else found.sheet
            hero = renamed(model, clean_name(name or model.name))
            entry = await HEROES.add(session, viewer, hero, npc=npc)
            card = await editable_card(session, viewer, entry)
        await whisper(interaction, card)

    @command("Change a hero's name, traits, knacks, powers or form")
    @app_commands.describe(name="Which hero")
    @app_commands.autocomplete(name=HEROES.suggest_own)
    async def edit(self, interaction: Interaction, name: str) -> None:
        async with reading(interaction) as (session, viewer):
            entry = await HEROES.find(session, viewer, name, own=True)
        await open_editor(interaction, entry)

    @command("Look at a hero's sheet")
    @app_commands.describe(name="Which hero", public="Show it to the whole channel")
    @app_commands.autocomplete(name=_any_hero)
    async def show(self, interaction: Interaction, name: str, public: bool = False) -> None:
        async with reading(interaction) as (session, viewer):
            found = await saved_or_ready_made(session, viewer, name)
            if isinstance(found, Hero):
                card = Reply(embeds=[hero_card(found, Verdict())])
            elif public or found.character.owner_id not in (None, viewer.user_id):
                card = Reply(embeds=[hero_card(found.sheet, await judge(session, viewer, found))])
            else:
                card = await editable_card(session, viewer, found)
        await (announce if public else whisper)(interaction, card)

    @command("List this server's heroes and the ready-made ones", name="list")
    async def list_heroes(self, interaction: Interaction) -> None:
        heroes, villains = (
            ", ".join(hero.name for hero in group)
            for group in (ready_made.HEROES, ready_made.VILLAINS)
        )
        await HEROES.send_list(interaction, f"Ready-made heroes: {heroes}\nVillains: {villains}")

    @command("Delete one of your heroes")
    @app_commands.describe(name="Which hero")
    @app_commands.autocomplete(name=HEROES.suggest_own)
    async def delete(self, interaction: Interaction, name: str) -> None:
        await HEROES.ask_to_delete(interaction, name)

    @command("Save a hero as a file")
    @app_commands.describe(name="Which hero")
    @app_commands.autocomplete(name=HEROES.suggest_any)
    async def export(self, interaction: Interaction, name: str) -> None:
        await HEROES.send_file(interaction, name)

    @command("Load a hero from a file", name="import")
    @app_commands.describe(
        file="A file from /hero export",
        overwrite="Replace your hero of the same name",
        npc="For the GM: keep it as this game's NPC",
    )
    async def import_hero(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        overwrite: bool = False,
        npc: bool = False,
    ) -> None:
        hero = await HEROES.read_file(file)
        async with changing(interaction) as (session, viewer):
            entry = await HEROES.add(session, viewer, hero, npc=npc, overwrite=overwrite)
            card = await editable_card(session, viewer, entry)
        await whisper(interaction, card)

    @command("GM: allow a hero's powers in this game, as they are now")
    @app_commands.describe(
        name="Which hero",
        player="Whose, if two players' heroes share the name",
        allow="False takes the approval back",
    )
    @app_commands.autocomplete(name=HEROES.suggest_any)
    async def approve(
        self,
        interaction: Interaction,
        name: str,
        player: discord.Member | None = None,
        allow: bool = True,
    ) -> None:
        async with changing(interaction) as (session, viewer):
            viewer.require_gm("approve powers")
            candidates = [
                it
                for it in await HEROES.characters(session, viewer)
                if (it.owner_id == player.id if player else not it.is_npc)
            ]
            character = await find_character(
                session, viewer, name, candidates, noun="player's hero"
            )
            entry = await HEROES.entry(session, character)
            if not entry.sheet.powers:
                raise Refusal(f"{character.name} has no powers to approve.")
            approval = Approval(tuple(entry.sheet.powers) if allow else ())
            what = "approving powers" if allow else "withdrawing powers"
            await APPROVALS.record(session, viewer, what, {character: approval}, public=True)
            card = hero_card(entry.sheet, await judge(session, viewer, entry))
        whose = f"{bold(character.name)} ({mention(character.owner_id or 0)})"
        news = f"The GM {'approves' if allow else 'withdraws'} the powers of {whose}."
        await announce(interaction, Reply(news, [card]))

    @command("See what a player's hero may have in this game; the GM can change it")
    @app_commands.describe(
        traits="The trait dice, such as d12 d10 d8 d8",
        knacks="How many knacks",
        external="The external traits' dice, such as d8 d6, or none",
        speed="The highest speed",
        energy="The most Energy",
    )
    async def budget(
        self,
        interaction: Interaction,
        traits: str = "",
        knacks: app_commands.Range[int, 0, MAX_KNACKS] | None = None,
        external: str = "",
        speed: app_commands.Range[int, 0, MAX_SPEED] | None = None,
        energy: app_commands.Range[int, 0, MAX_ENERGY] | None = None,
    ) -> None:
        given = {
            "traits": read_dice(traits, TRAIT_DICE, 1, MAX_TRAITS) if traits else None,
            "knacks": knacks,
            "external": read_dice(external, ANY_DICE, 0, MAX_EXTERNAL) if external else None,
            "speed": speed,
            "energy": energy,
        }
        changes = {key: value for key, value in given.items() if value is not None}
        if changes:
            async with editing(
                interaction, PieceEdit(BUDGETS, gm_only="change the budget")
            ) as edit:
                edit.change(edit.value.model_copy(update=changes), "changing the heroes' budget")
        async with reading(interaction) as (session, viewer):
            budget = await BUDGETS.value_in(session, viewer.game.id)
        text = f"A player's hero in this game may have: {budget}; and a form."
        await (announce if changes else whisper)(interaction, text)
