"""The Discord client, which passes Discord's events on to the features."""

from collections.abc import Sequence
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot import rate_limits
from bot.config import Config
from bot.core import actions, forms
from bot.core.alarm_clock import AlarmClock
from bot.core.base import Bot, Feature, Interaction
from bot.core.command_sync import sync_if_changed
from bot.core.error_handler import answering, handle, unattended


class _Tree(app_commands.CommandTree[Bot]):
    async def interaction_check(self, interaction: Interaction) -> bool:
        if interaction.type is discord.InteractionType.autocomplete:
            return await self.client.traffic.admit_autocomplete(interaction)
        return True

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        """Reached only by faults before a handler starts, such as an option of the wrong type."""
        async with answering(interaction):
            raise error


class Ringside(Bot):
    def __init__(self, config: Config, features: Sequence[Feature], **options: Any) -> None:
        super().__init__(
            config,
            features,
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=_Tree,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            http_trace=rate_limits.watcher(),
            **options,
        )
        self.alarm_clock = AlarmClock(self)

    @property
    def connected(self) -> bool:
        return self.is_ready() and self.ws.open

    async def setup_hook(self) -> None:
        await self.database.open()
        await self.alarm_clock.note_interrupted()
        await self.add_commands()
        await sync_if_changed(self.tree)

    async def add_commands(self) -> None:
        for feature in self.features:
            for cog in feature.cogs:
                await self.add_cog(cog(), override=True)
            for menu in feature.menus:
                self.tree.add_command(menu, override=True)

    async def on_ready(self) -> None:
        for feature in self.features:
            if feature.resume:
                async with unattended("resuming after a restart"):
                    await feature.resume(self)
        await self.alarm_clock.start()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        for feature in self.features:
            if feature.on_membership and self.is_ready():
                async with unattended("noting a change of servers"):
                    await feature.on_membership(self, guild.id)

    # A server that added the bot while it was disconnected only ever becomes "available".
    on_guild_available = on_guild_remove = on_guild_join

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._channel_deleted(channel.guild.id, channel.id)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._channel_deleted(event.guild_id, event.thread_id)

    async def _channel_deleted(self, guild_id: int, channel_id: int) -> None:
        for feature in self.features:
            if feature.on_channel_deleted:
                async with unattended("noting a deleted channel"):
                    await feature.on_channel_deleted(self, guild_id, channel_id)

    async def on_interaction(self, interaction: Interaction) -> None:
        kinds = discord.InteractionType
        if interaction.type is kinds.component:
            await handle(interaction, lambda: actions.dispatch(interaction))
        elif interaction.type is kinds.modal_submit:
            await handle(interaction, lambda: forms.submit(interaction))

    async def close(self) -> None:
        await self.alarm_clock.stop()
        await self.traffic.finish()
        await super().close()
        await self.database.close()


class ShardedRingside(Ringside, commands.AutoShardedBot):
    """Holds one connection to Discord for each of its shards."""

    def __init__(self, config: Config, features: Sequence[Feature]) -> None:
        shards = config.shards
        super().__init__(config, features, shard_count=shards.count, shard_ids=list(shards.ids))

    @property
    def connected(self) -> bool:
        return self.is_ready() and not any(shard.is_closed() for shard in self.shards.values())
