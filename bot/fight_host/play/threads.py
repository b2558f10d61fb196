"""Where a fight's messages go, and where they go when that place is gone."""

from collections.abc import Sequence
from contextlib import suppress

import discord

from bot.core.base import Bot, Interaction
from bot.core.channels import (
    Unreachable,
    fetch,
    missing_permissions,
    post,
    rename_thread,
    retire,
    rewrite,
    start_thread,
)
from bot.core.faults import DISCORD_FAULTS, is_discord_trouble
from bot.core.messages import Reply
from bot.core.replies import announce
from bot.core.text import plain, subtext
from bot.core.transactions import here
from bot.fight_host import settings
from bot.fight_host.hosted import HostedFight
from bot.fight_host.views import story
from storage.features.fights import fights_in_thread

_THREAD_PERMISSIONS = (
    "view_channel",
    "create_public_threads",
    "send_messages_in_threads",
    "embed_links",
)


async def open_thread(interaction: Interaction, hosted: HostedFight, message_id: int) -> str:
    """Move the fight into a thread under this message. Gives a note if it should but cannot."""
    channel = interaction.channel
    hosted.fight.channel_id = here(interaction)
    if not settings.THREADS.of(hosted.game) or not isinstance(channel, discord.TextChannel):
        return ""
    held = interaction.app_permissions
    if missing := missing_permissions(held, *_THREAD_PERMISSIONS):
        return subtext(f"Playing here, because a thread needs me to have {missing}.")
    try:
        hosted.fight.channel_id = await start_thread(channel, message_id, hosted.card.title)
    except DISCORD_FAULTS:
        return subtext("Playing here, because Discord would not open a thread.")
    return ""


async def take_over_thread(interaction: Interaction, hosted: HostedFight) -> None:
    """Give the fight's name to an earlier fight's thread, unless another is still on there."""
    bot, thread, fight = interaction.client, interaction.channel, hosted.fight
    if not isinstance(thread, discord.Thread) or not bot.user or thread.owner_id != bot.user.id:
        return
    async with bot.database.read() as session:
        fights = await fights_in_thread(session, thread.id, limit=25)
    if fights and all(other.id == fight.id or other.status != "live" for other in fights):
        await rename_thread(thread, hosted.card.title)


def may_attach(bot: Bot, hosted: HostedFight, interaction: Interaction | None) -> bool:
    if interaction:
        return interaction.app_permissions.attach_files
    channel = bot.get_channel(hosted.fight.origin_channel_id)
    if isinstance(channel, discord.abc.GuildChannel):
        return channel.permissions_for(channel.guild.me).attach_files
    return True


async def deliver(
    bot: Bot, hosted: HostedFight, messages: Sequence[Reply], interaction: Interaction | None
) -> None:
    """Post to the fight's channel, and note the last message as its board.

    The interaction's own token is used where it can be, since the global rate limit exempts it.
    A fight whose thread is gone or closed moves to where it was asked for, or where it began.
    """
    fight = hosted.fight
    if interaction and here(interaction) == fight.channel_id:
        try:
            for message in messages:
                fight.message_id = await announce(interaction, message)
        except DISCORD_FAULTS as fault:
            if not is_discord_trouble(fault):
                raise
            # A late token or an archived thread still leaves an ordinary send, which reopens it.
            interaction = None
        else:
            return
    try:
        for number, message in enumerate(messages):
            # The same after a crash, but not when the same board is asked for again.
            nonce = f"board{fight.id}.{fight.revision}.{number}.{fight.message_id}"
            message_id = await post(bot, fight.channel_id, message, nonce=nonce)
        fight.message_id = message_id
    except Unreachable as obstacle:
        refuge = here(interaction) if interaction else fight.origin_channel_id
        if refuge == fight.channel_id:
            raise
        fight.channel_id = refuge
        note = Reply(subtext(plain(f"{obstacle} The {hosted.noun} goes on here.")))
        await deliver(bot, hosted, [note, *messages], interaction)


async def disarm(bot: Bot, channel_id: int, message_id: int) -> None:
    """Take the board off an earlier message and leave the story that it carried."""
    with suppress(*DISCORD_FAULTS):
        message = await fetch(bot, channel_id, message_id)
        if told := story.told_in(message):
            await rewrite(bot, channel_id, message_id, story.ending_in(told, Reply())[0])
        else:
            await retire(bot, channel_id, message_id)
