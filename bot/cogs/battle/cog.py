"""The `/battle` commands. A prepared battle is the GM's secret, so each answers in private."""

from pathlib import PurePath

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.battle import cards
from bot.cogs.battle.loading import SECRET, read_for_game
from bot.cogs.battle.starting import start
from bot.cogs.initiative import TrackerEdit, answer_in_private, current_fight
from bot.core.base import Interaction
from bot.core.replies import whisper
from bot.core.slash import command, download, suggesting
from bot.core.transactions import reading
from bot.play.editing import editing
from bot.play.sheets import require_rulebook
from rules.combat.battle_text import MAX_CHARACTERS, write_battle
from rules.combat.battles import battle_of, with_any_party
from rules.combat.stats import MAX_NAME
from rules.names import clean_name
from rules.refusal import placed
from rules.saved_files import read_text
from storage.features.battles import BATTLES, PreparedBattle

Name = app_commands.Range[str, 1, MAX_NAME]

_battle_names = suggesting(BATTLES.names)


class BattleCommands(commands.GroupCog, name="battle", description="Prepared battles"):
    @command(
        "GM: bring in a battle from a file, or paste one; you see a preview first", name="import"
    )
    @app_commands.describe(
        file="A text file of zones, groups and any sheets; leave it out to paste",
        name="What to call it, if not what the file does",
    )
    async def import_(
        self,
        interaction: Interaction,
        file: discord.Attachment | None = None,
        name: Name | None = None,
    ) -> None:
        async with reading(interaction) as (_, viewer):
            viewer.require_gm(SECRET)
        if file is None:
            await cards.ask_for_paste(interaction, name or "")
            return
        content = await download(file, 4 * MAX_CHARACTERS)
        with placed(file.filename):
            text = read_text(content)
            await cards.preview(interaction, text, name or "", PurePath(file.filename).stem)

    @command("GM: keep the fight that is on the tracker as a battle, to start again")
    @app_commands.describe(name="What to call it")
    async def save(self, interaction: Interaction, name: Name) -> None:
        async with reading(interaction) as (session, viewer):
            viewer.require_gm(SECRET)
            stored = await current_fight(session, viewer)
        require_rulebook(stored.book, viewer)
        text = write_battle(with_any_party(battle_of(stored.fight, "")))
        prepared = PreparedBattle(clean_name(name, limit=MAX_NAME), text)
        await whisper(interaction, await cards.saved_card(interaction, prepared))

    @command("GM: list the prepared battles, and open one", name="list")
    async def list_(self, interaction: Interaction) -> None:
        await whisper(interaction, await cards.list_battles(interaction))

    @command("GM: put a prepared battle on the tracker")
    @app_commands.describe(name="The battle")
    @app_commands.autocomplete(name=_battle_names)
    async def start(self, interaction: Interaction, name: Name) -> None:
        read = await read_for_game(interaction, await _find(interaction, name))
        async with editing(interaction, TrackerEdit(opening=True), answer_in_private) as edit:
            await start(edit, read)

    @command("GM: download a prepared battle as a text file")
    @app_commands.describe(name="The battle")
    @app_commands.autocomplete(name=_battle_names)
    async def export(self, interaction: Interaction, name: Name) -> None:
        await cards.export(interaction, await _find(interaction, name))


async def _find(interaction: Interaction, name: str) -> PreparedBattle:
    async with reading(interaction) as (session, viewer):
        viewer.require_gm(SECRET)
        return (await BATTLES.find(session, viewer, name)).value
