"""A server that has the commands but not the bot user keeps its data, and is told how to add it."""

from weakref import WeakKeyDictionary

import discord
from cachetools import TTLCache

from bot.cogs.privacy.departures import DAY, reprieve
from bot.core.base import Bot, Interaction
from bot.core.channels import NO_BOT_USER, invite_link
from bot.core.replies import whisper

_TOLD: WeakKeyDictionary[Bot, TTLCache[tuple[int, int], bool]] = WeakKeyDictionary()
"""The server and user of everyone who has had the advice in the past day."""


async def note_play(interaction: Interaction, guild_id: int) -> None:
    bot, asker = interaction.client, (guild_id, interaction.user.id)
    await reprieve(bot, guild_id)
    told = _TOLD.setdefault(bot, TTLCache(maxsize=10_000, ttl=DAY))
    # Nothing can follow a form.
    if asker in told or interaction.response.type is discord.InteractionResponseType.modal:
        return
    told[asker] = True
    await whisper(
        interaction,
        f"{NO_BOT_USER}, so I cannot open threads, or post timers and results. Someone with "
        f"Manage Server can [add it](<{invite_link(bot)}>), and your games will carry on.",
    )
