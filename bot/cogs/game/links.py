"""Linking other channels to a game."""

import discord

from rules.refusal import Refusal
from storage.engine.database import Session
from storage.games import find_game, link_channel, links_of, unlink_channel
from storage.viewer import Viewer

MAX_LINKS = 10


def manages(user: discord.User | discord.Member, channel: discord.abc.GuildChannel) -> bool:
    return isinstance(user, discord.Member) and channel.permissions_for(user).manage_channels


async def link(
    session: Session,
    viewer: Viewer,
    user: discord.User | discord.Member,
    channel: discord.abc.GuildChannel,
    *,
    gm_only: bool,
) -> str:
    viewer.require_gm("link a channel")
    if channel.id == viewer.game.id:
        raise Refusal("That is this game's own channel. Pick another to link to it.")
    if not isinstance(user, discord.Member) or not channel.permissions_for(user).send_messages:
        raise Refusal(f"You can only link a channel that you can post in, unlike #{channel.name}.")
    if gm_only and channel.permissions_for(channel.guild.default_role).view_channel:
        raise Refusal(f"Everyone can read #{channel.name}. Make it private first, to keep secrets.")

    other = await find_game(session, channel.id)
    if other and other.id != viewer.game.id:
        if other.id != channel.id or await links_of(session, other.id):
            raise Refusal(f"#{channel.name} is linked with another game. Use /game unlink there.")
        if viewer.user_id not in other.gm_ids:
            raise Refusal(
                f"#{channel.name} has a game of its own, which a link would put away. "
                "Only its GM can link it: use /game gm there first."
            )
    elif not other and len(await links_of(session, viewer.game.id)) >= MAX_LINKS:
        raise Refusal(f"A game can link at most {MAX_LINKS} channels. Unlink one first.")

    await link_channel(session, viewer.game, channel.id, gm_only=gm_only)
    news = f"{channel.mention} is now part of the game in <#{viewer.game.id}>."
    if gm_only:
        news += " I will post the GM's secrets there."
    if other and other.id == channel.id:
        news += " Its own game is put away, and comes back with `/game unlink`."
    return news


async def unlink(
    session: Session, viewer: Viewer, channel: discord.abc.GuildChannel, *, moderator: bool
) -> str:
    if not moderator:
        viewer.require_gm("unlink a channel")
    if all(link.channel_id != channel.id for link in await links_of(session, viewer.game.id)):
        raise Refusal(f"#{channel.name} is not linked to this game.")
    await unlink_channel(session, channel.id)
    return f"{channel.mention} is a game of its own again."
