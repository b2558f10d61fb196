"""The `/game` commands."""

from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.character import choose_rulebook
from bot.cogs.game import deleting, gms, links, transfer
from bot.cogs.game.settings_panel import settings_panel
from bot.core.base import Interaction
from bot.core.replies import announce, whisper
from bot.core.slash import command
from bot.core.transactions import changing, reading
from rules.rulebooks.reader import SHIPPED
from storage.documents.log import note_unlogged
from storage.user_data.preferences import set_turn_pings

Linkable = discord.TextChannel | discord.VoiceChannel | discord.StageChannel


class GameCommands(commands.GroupCog, name="game", description="This channel's game"):
    @command("Become this game's GM, or add, replace or remove one")
    @app_commands.describe(
        member="Who; yourself if left out", change="What to do; adding a GM if left out"
    )
    async def gm(
        self,
        interaction: Interaction,
        member: discord.Member | None = None,
        change: Literal["add", "hand over", "remove"] = "add",
    ) -> None:
        async with changing(interaction) as (session, viewer):
            news = await gms.change_gms(
                session,
                viewer,
                member or interaction.user,
                change,
                moderator=gms.moderates(interaction, viewer.game),
            )
        await announce(interaction, news)

    @command("See or change this game's house rules, threads and other settings")
    async def settings(self, interaction: Interaction) -> None:
        async with reading(interaction) as (_, viewer):
            panel = settings_panel(interaction, viewer)
        await whisper(interaction, panel)

    @command("Choose, import or export the rulebook that settles this game's actions")
    @app_commands.describe(
        name="One that comes with Ringside", file="A rulebook of your own, as TOML"
    )
    @app_commands.choices(name=[app_commands.Choice(name=it, value=it) for it in SHIPPED])
    async def rulebook(
        self,
        interaction: Interaction,
        name: str | None = None,
        file: discord.Attachment | None = None,
    ) -> None:
        await choose_rulebook(interaction, name, file)

    @command("Make another channel part of this game, such as a voice chat or your prep channel")
    @app_commands.describe(
        channel="The channel to link",
        gm_only="Players cannot read it, so secrets such as encounters may be posted there",
    )
    async def link(
        self, interaction: Interaction, channel: Linkable, gm_only: bool = False
    ) -> None:
        await whisper(interaction, await links.link_and_ask(interaction, channel, gm_only=gm_only))

    @command("Make a linked channel a game of its own again")
    @app_commands.describe(channel="The channel to unlink")
    async def unlink(self, interaction: Interaction, channel: Linkable) -> None:
        async with changing(interaction) as (session, viewer):
            news = await links.unlink(
                session, viewer, channel, moderator=links.manages(interaction.user, channel)
            )
        await whisper(interaction, news)

    @command("Choose whether I ping you when it is your turn, in this whole server")
    @app_commands.describe(on="True to be pinged")
    async def pings(self, interaction: Interaction, on: bool) -> None:
        async with changing(interaction) as (session, viewer):
            await set_turn_pings(session, viewer.game.guild_id, viewer.user_id, on)
            note_unlogged(session, "a change to your pings")
        await whisper(interaction, f"I will {'' if on else 'not '}ping you when it is your turn.")

    @command("GM: download this whole game, secrets and all, to keep or to move elsewhere")
    async def export(self, interaction: Interaction) -> None:
        await transfer.send_export(interaction)

    @command("GM: load a game from /game export into this channel", name="import")
    @app_commands.describe(
        file="The exported .zip, or its first part",
        replace="Replace the game that is here. You get a copy of it first",
        **{f"part{number}": f"Part {number}, if it came in parts" for number in range(2, 9)},
    )
    async def import_(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        replace: bool = False,
        part2: discord.Attachment | None = None,
        part3: discord.Attachment | None = None,
        part4: discord.Attachment | None = None,
        part5: discord.Attachment | None = None,
        part6: discord.Attachment | None = None,
        part7: discord.Attachment | None = None,
        part8: discord.Attachment | None = None,
    ) -> None:
        parts = filter(None, [file, part2, part3, part4, part5, part6, part7, part8])
        await transfer.import_game(interaction, list(parts), replace=replace)

    @command("GM: delete this game for good. It asks first")
    async def delete(self, interaction: Interaction) -> None:
        await deleting.ask(interaction)
