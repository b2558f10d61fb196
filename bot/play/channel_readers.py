"""Who can read a channel, as far as Discord's roles and overwrites tell."""

from collections.abc import Collection
from contextlib import suppress

import discord

from bot.core.faults import DISCORD_FAULTS
from bot.core.text import digest
from bot.rate_limits import result_of

Channel = discord.abc.GuildChannel
Reader = discord.Role | discord.abc.Snowflake


def is_open_to_all(channel: Channel) -> bool:
    return channel.permissions_for(channel.guild.default_role).view_channel


def other_readers(channel: Channel, gm_ids: Collection[int]) -> dict[str, Reader]:
    """By digest. It leaves out the GMs, the bot, and the owner, whom nobody can keep out."""
    guild = channel.guild
    roles = (it for it in guild.roles if channel.permissions_for(it).view_channel)
    expected = {*gm_ids, guild.me.id, guild.owner_id, guild.self_role and guild.self_role.id}
    readers: list[Reader] = [*roles, *_members_let_in(channel)]
    return {digest(it.id): it for it in readers if it.id not in expected}


async def any_can_read(channel: Channel, user_ids: Collection[int]) -> bool:
    if {channel.guild.owner_id, *(it.id for it in _members_let_in(channel))} & {*user_ids}:
        return True
    for user_id in user_ids:
        # The bot's intents bring no word of members' roles, so it has to ask each time.
        with suppress(*DISCORD_FAULTS):
            member = await result_of(channel.guild.fetch_member(user_id))
            if channel.permissions_for(member).view_channel:
                return True
    return False


def _members_let_in(channel: Channel) -> list[Reader]:
    return [
        it
        for it, overwrite in channel.overwrites.items()
        if overwrite.view_channel and not isinstance(it, discord.Role)
    ]
