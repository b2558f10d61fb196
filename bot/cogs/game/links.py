"""Linking other channels to a game."""

import discord

from bot.core import colours, members
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.channels import missing_permissions
from bot.core.controls import button
from bot.core.messages import Reply
from bot.core.replies import embed_of, update
from bot.core.text import bold, digest, mention, plain
from bot.core.transactions import changing
from bot.play.channel_readers import Channel, is_open_to_all, other_readers
from bot.play.editing import log_change
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.games import (
    approve_readers,
    approved_readers,
    find_game,
    link_channel,
    links_of,
    unlink_channel,
)
from storage.viewer import Viewer

MAX_LINKS = 10
_MOST_READERS = 25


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
    _require_entry(channel, gm_only=gm_only)
    if not isinstance(user, discord.Member) or not channel.permissions_for(user).send_messages:
        raise Refusal(f"You can only link a channel that you can post in, unlike #{channel.name}.")
    if gm_only and is_open_to_all(channel):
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
    await log_change(session, viewer, "game.link", "linking a channel", undoable=False)
    news = f"{channel.mention} is now part of the game in <#{viewer.game.id}>."
    if gm_only and not await _unapproved_readers(session, viewer, channel):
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
    await log_change(session, viewer, "game.link", "unlinking a channel", undoable=False)
    return f"{channel.mention} is a game of its own again."


async def link_and_ask(
    interaction: Interaction, channel: Channel, *, gm_only: bool, game_id: int | None = None
) -> Reply:
    """Link it, and word the answer, which asks about any other readers of a channel for secrets."""
    async with changing(interaction, game_id) as (session, viewer):
        news = await link(session, viewer, interaction.user, channel, gm_only=gm_only)
        must_ask = gm_only and await _unapproved_readers(session, viewer, channel)
    return await _ask_about_readers(interaction, viewer, channel, news) if must_ask else Reply(news)


async def _unapproved_readers(session: Session, viewer: Viewer, channel: Channel) -> set[str]:
    approved = await approved_readers(session, viewer.game, channel.id)
    return other_readers(channel, viewer.game.gm_ids).keys() - approved


async def _ask_about_readers(
    interaction: Interaction, viewer: Viewer, channel: Channel, news: str
) -> Reply:
    readers = other_readers(channel, viewer.game.gm_ids)
    meanwhile = "I will send secrets by direct message."
    if len(readers) > _MOST_READERS:
        crowd = f"{len(readers)} other roles and members can read it, which is too many to check."
        return Reply(f"{news}\n{crowd} Until there are {_MOST_READERS} or fewer, {meanwhile}")
    member_ids = [it.id for it in readers.values() if not isinstance(it, discord.Role)]
    names = await members.usernames(interaction, member_ids)
    lines = [
        news,
        "Besides the GMs and the server's owner, these can read it:",
        *(
            f"- Everyone with the role {bold(it.name, 40)}"
            if isinstance(it, discord.Role)
            else f"- {mention(it.id)} {plain(names.get(it.id, ''))}"
            for it in readers.values()
        ),
        f"May they see the GM's secrets? Until you say so, {meanwhile}",
    ]
    approve = button(
        "Post secrets there", _approve.id(channel.id, digest(*sorted(readers))), "danger"
    )
    return Reply(lines[0], [embed_of("", lines[1:], colours.SECRET)], [[approve]])


@action("game.readers")
async def _approve(interaction: Interaction, channel_id: int, shown: str) -> None:
    channel = interaction.client.get_channel(channel_id)
    async with changing(interaction) as (session, viewer):
        viewer.require_gm("say who may read secrets")
        linked = {it.channel_id for it in await links_of(session, viewer.game.id) if it.gm_only}
        if not isinstance(channel, Channel) or channel_id not in linked:
            raise Refusal("That is no longer this game's private channel. Use /game link again.")
        readers = other_readers(channel, viewer.game.gm_ids)
        if unchanged := digest(*sorted(readers)) == shown:
            await approve_readers(session, viewer, channel_id, readers)
    if unchanged:
        await update(interaction, f"I will post the GM's secrets in {channel.mention}.")
    else:
        news = f"Who can read {channel.mention} has changed, so look again."
        await update(interaction, await _ask_about_readers(interaction, viewer, channel, news))


def _require_entry(channel: Channel, *, gm_only: bool) -> None:
    """A channel that the bot cannot view is not named, since Discord gives it a false name."""
    needed = ["view_channel", "send_messages", "embed_links"] if gm_only else ["view_channel"]
    if missing := missing_permissions(channel.permissions_for(channel.guild.me), *needed):
        raise Refusal(
            f"I need {missing} in that channel. Open Edit Channel, Permissions, add "
            f"{channel.guild.me.display_name} under Add members or roles, and link it again."
        )
