"""Messages that answer no interaction: timers, results, and posts to another channel."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2s
from typing import Any

import discord

from bot.core.faults import DISCORD_FAULTS, LOCKED, THREAD_ARCHIVED, THREAD_LOCKED
from bot.core.messages import Reply, as_reply
from bot.core.text import clip, listed
from bot.rate_limits import result_of, unless_held
from rules.refusal import Refusal
from storage.engine import workers

# Discord's own names for them, by discord.py's.
PERMISSION_NAMES = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "read_message_history": "Read Message History",
    "create_public_threads": "Create Public Threads",
    "send_messages_in_threads": "Send Messages in Threads",
}
PERMISSIONS = discord.Permissions(**dict.fromkeys(PERMISSION_NAMES, True))
NO_BOT_USER = "This server has my commands but not my bot user"
_EDIT_PATIENCE_SECONDS = 6
"""Outlasts a channel's usual limit, but not the throttle on editing old messages (error 30046)."""
_THREAD_PATIENCE_SECONDS = 3
_MALFORMED = 50035


class Unreachable(Refusal):
    """A channel that is gone, locked or closed to the bot. Trying again will not help."""


def invite_link(bot: discord.Client) -> str:
    assert bot.application_id is not None
    return discord.utils.oauth_url(bot.application_id, permissions=PERMISSIONS)


def missing_permissions(held: discord.Permissions, *needed: str) -> str:
    """Their names, ready for a sentence; "" if none is missing."""
    return listed([PERMISSION_NAMES[name] for name in needed if not getattr(held, name)])


async def post(bot: discord.Client, channel_id: int, reply: Reply | str, *, nonce: str = "") -> int:
    """Send a message and give its id. Discord drops a second send with the same `nonce`."""
    arguments = _for_sending(reply, channel_id, nonce)
    # Without Embed Links, Discord may take a message and leave out its embeds.
    if arguments["embeds"] and (held := _held_in(bot, channel_id)) and not held.embed_links:
        raise Unreachable(_lacking(bot, channel_id))
    with _naming_the_obstacle(bot, channel_id):
        message: discord.Message = await result_of(
            bot.get_partial_messageable(channel_id).send(**arguments)
        )
    return message.id


async def post_or_fall_back(
    bot: discord.Client, channel_id: int | None, fallback_id: int, reply: Reply, *, nonce: str = ""
) -> tuple[int, int]:
    """For a thread that may be gone by now. Gives the ids of the channel and the message."""
    if channel_id and channel_id != fallback_id:
        with suppress(Unreachable):
            return channel_id, await post(bot, channel_id, reply, nonce=nonce)
    return fallback_id, await post(bot, fallback_id, reply, nonce=nonce)


async def post_direct(
    bot: discord.Client, user_id: int, reply: Reply | str, *, nonce: str = ""
) -> bool:
    """Send a direct message. False if the user does not take them."""
    try:
        channel = await result_of(bot.create_dm(discord.Object(user_id)))
        await unless_held(channel.send(**_for_sending(reply, channel.id, nonce)))
    except (discord.Forbidden, discord.NotFound):
        return False
    except discord.HTTPException as fault:
        # Discord has several codes for a user who cannot be written to, and some come as a 400.
        if fault.status == 400 and fault.code != _MALFORMED:
            return False
        raise
    return True


async def rewrite(
    bot: discord.Client, channel_id: int, message_id: int, reply: Reply | str
) -> bool:
    """Replace a message. False if it is gone or closed. A throttled edit raises, to be retried."""
    message = bot.get_partial_messageable(channel_id).get_partial_message(message_id)
    try:
        await unless_held(message.edit(**as_reply(reply).for_editing()), _EDIT_PATIENCE_SECONDS)
    except (discord.Forbidden, discord.NotFound):
        return False
    except discord.HTTPException as fault:
        if fault.code in (THREAD_ARCHIVED, THREAD_LOCKED):
            return False
        raise
    return True


async def start_thread(channel: discord.TextChannel, message_id: int, name: str) -> int:
    """Open a public thread under a message and give its id, which is the message's own."""
    opening = channel.create_thread(name=clip(name, 100), message=discord.Object(message_id))
    thread = await unless_held(opening, _THREAD_PATIENCE_SECONDS)
    return thread.id if thread else message_id


async def rename_thread(thread: discord.Thread, name: str) -> None:
    """Discord allows few renamings in ten minutes, and a name is not worth waiting for."""
    if thread.name != clip(name, 100):
        with suppress(*DISCORD_FAULTS):
            await unless_held(thread.edit(name=clip(name, 100)), _THREAD_PATIENCE_SECONDS)


async def fetch(bot: discord.Client, channel_id: int, message_id: int) -> discord.Message:
    return await result_of(bot.get_partial_messageable(channel_id).fetch_message(message_id))


async def is_deleted(bot: discord.Client, channel_id: int, message_id: int) -> bool:
    """The bot's intents bring no word of a deletion, so it has to ask."""
    try:
        await fetch(bot, channel_id, message_id)
    except DISCORD_FAULTS as fault:
        return isinstance(fault, discord.NotFound)
    return False


async def retire(bot: discord.Client, channel_id: int | None, message_id: int | None) -> None:
    """Delete a message that a newer one replaces. If that fails, its revision still disarms it."""
    if channel_id and message_id:
        message = bot.get_partial_messageable(channel_id).get_partial_message(message_id)
        with suppress(*DISCORD_FAULTS):
            await unless_held(message.delete(), _EDIT_PATIENCE_SECONDS)


async def collapse(bot: discord.Client, channel_id: int, message_id: int) -> None:
    """Like `retire`, but the message's text stays, as a line in the story."""
    message = bot.get_partial_messageable(channel_id).get_partial_message(message_id)
    silent = discord.AllowedMentions.none()
    editing = message.edit(embeds=[], attachments=[], view=None, allowed_mentions=silent)
    with suppress(*DISCORD_FAULTS):
        await unless_held(editing, _EDIT_PATIENCE_SECONDS)


def link_to(guild_id: int, channel_id: int, message_id: int | None = None) -> str:
    return f"https://discord.com/channels/{guild_id}/{channel_id}" + (
        f"/{message_id}" if message_id else ""
    )


def _for_sending(reply: Reply | str, channel_id: int, nonce: str) -> dict[str, Any]:
    """Discord compares a nonce with the bot's others in every channel, and takes 25 characters."""
    digest = blake2s(f"{channel_id}:{nonce}".encode(), digest_size=12).hexdigest()
    return as_reply(reply).for_sending() | ({"nonce": digest} if nonce else {})


@contextmanager
def _naming_the_obstacle(bot: discord.Client, channel_id: int) -> Iterator[None]:
    try:
        yield
    except discord.HTTPException as fault:
        # A send reopens an archived thread unless it is also locked.
        if fault.code in (THREAD_LOCKED, THREAD_ARCHIVED):
            raise Unreachable(LOCKED) from None
        if isinstance(fault, discord.NotFound):
            raise Unreachable("That channel or thread has been deleted.") from None
        if isinstance(fault, discord.Forbidden):
            raise Unreachable(_lacking(bot, channel_id)) from None
        raise


def _held_in(bot: discord.Client, channel_id: int) -> discord.Permissions | None:
    """None where the cache does not know, as for an archived thread."""
    channel = bot.get_channel(channel_id)
    if isinstance(channel, discord.abc.GuildChannel | discord.Thread) and channel.guild.me:
        with suppress(discord.ClientException):
            return channel.permissions_for(channel.guild.me)
    return None


def _lacking(bot: discord.Client, channel_id: int) -> str:
    channel, guild_id = bot.get_channel(channel_id), workers.SERVER.get()
    if channel is None and guild_id and not bot.get_guild(guild_id):
        return f"{NO_BOT_USER}, so I cannot post in its channels."
    place, missing = "that channel", ""
    held = _held_in(bot, channel_id)
    if held and isinstance(channel, discord.abc.GuildChannel | discord.Thread):
        # Discord gives a placeholder for the name of a channel that the bot cannot view.
        place = f"#{channel.name}" if held.view_channel else place
        send = (
            "send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"
        )
        # discord.py reports what depends on a missing permission as missing too.
        for needed in ("view_channel", send, "embed_links", "attach_files"):
            missing = missing or missing_permissions(held, needed)
    missing = missing or "View Channel and Send Messages"
    return f"I cannot post in {place}. Ask a moderator to give me {missing} there."
