"""Marking the messages that announced a change which has been undone."""

from contextlib import suppress

import discord

from bot.core.base import Bot
from bot.core.faults import DISCORD_FAULTS
from bot.core.text import MESSAGE_LIMIT, clip, mention, subtext
from bot.rate_limits import unless_held
from storage.documents.log import Origin

_MESSAGES_SEARCHED = 20


async def mark_undone(bot: Bot, origin: Origin, user_id: int, sparing_ids: set[int | None]) -> None:
    """A private answer is not in the channel's history, so undoing a secret marks nothing."""
    if origin.channel_id is None or origin.interaction_id is None:
        return
    channel, after = bot.get_partial_messageable(origin.channel_id), origin.interaction_id
    mark = subtext(f"↩️ Undone by {mention(user_id)}")
    with suppress(*DISCORD_FAULTS):
        async for message in channel.history(after=discord.Object(after), limit=_MESSAGES_SEARCHED):
            cause = message.interaction_metadata
            if (
                cause
                and cause.id == after
                and not message.flags.ephemeral
                and message.id not in sparing_ids
            ):
                text = clip(f"{mark}\n{message.content}", MESSAGE_LIMIT)
                silent = discord.AllowedMentions.none()
                await unless_held(message.edit(content=text, view=None, allowed_mentions=silent))
