"""Reaching the GM with no interaction to answer, and the table from the GM's own channel."""

from contextlib import suppress

import discord

from bot.core.base import Bot, Interaction
from bot.core.channels import Unreachable, post, post_direct
from bot.core.replies import Reply
from bot.core.transactions import here, home_channel_id
from storage.engine.database import Session
from storage.games import links_of
from storage.viewer import Game


async def tell_gms(bot: Bot, game: Game, reply: Reply, *, nonce: str = "") -> bool:
    """Send a secret to the GM's linked channel, or else to each GM. False if nobody got it."""
    async with bot.database.read() as session:
        channel_ids = await _gm_channel_ids(session, game)
    for channel in map(bot.get_channel, channel_ids):
        # It was private when it was linked, but may have been opened since.
        if isinstance(channel, discord.abc.GuildChannel) and not _open_to_all(channel):
            with suppress(Unreachable):
                await post(bot, channel.id, reply, nonce=nonce)
                return True
    told = [await post_direct(bot, gm_id, reply, nonce=nonce) for gm_id in game.gm_ids]
    return any(told)


async def table_channel_id(session: Session, interaction: Interaction, game: Game) -> int:
    """Where the user acted if players can be there, and otherwise the game's own channel."""
    in_private = interaction.guild_id is None or (
        (home := home_channel_id(interaction)) != game.id
        and home in await _gm_channel_ids(session, game)
    )
    return game.id if in_private else here(interaction)


async def _gm_channel_ids(session: Session, game: Game) -> list[int]:
    return [link.channel_id for link in await links_of(session, game.id) if link.gm_only]


def _open_to_all(channel: discord.abc.GuildChannel) -> bool:
    return channel.permissions_for(channel.guild.default_role).view_channel
