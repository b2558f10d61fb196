"""Marking the messages that announced a change which has been undone."""

from collections.abc import Collection
from contextlib import suppress

import discord

from bot.core.base import Bot
from bot.core.faults import DISCORD_FAULTS
from bot.core.replies import announcing_interaction_id
from bot.core.text import MESSAGE_LIMIT, clip, mention, subtext
from bot.rate_limits import unless_held
from storage.documents.log import Origin

_MESSAGES_SEARCHED = 20
_MARK = subtext("↩️ Undone by")


async def mark_undone(
    bot: Bot, origin: Origin, user_id: int, sparing_ids: Collection[int | None] = ()
) -> None:
    """A private answer is not in the channel's history, so undoing a secret marks nothing."""
    if origin.channel_id is None or origin.source_id is None:
        return
    source_id, channel = origin.source_id, bot.get_partial_messageable(origin.channel_id)
    mark, silent = f"{_MARK} {mention(user_id)}", discord.AllowedMentions.none()
    with suppress(*DISCORD_FAULTS):
        async for it in channel.history(
            after=discord.Object(source_id - 1), limit=_MESSAGES_SEARCHED
        ):
            announced = source_id in (it.id, announcing_interaction_id(bot, it))
            spared = it.flags.ephemeral or it.id in sparing_ids or it.content.startswith(_MARK)
            if announced and not spared:
                text = clip(f"{mark}\n{it.content}", MESSAGE_LIMIT)
                await unless_held(it.edit(content=text, view=None, allowed_mentions=silent))
