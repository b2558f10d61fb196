"""Tries in one channel what a fight does there, by the same calls, and then tidies up."""

from collections.abc import Awaitable
from contextlib import suppress

import discord

from bot.core import channels, colours
from bot.core.base import Bot
from bot.core.channels import PERMISSION_NAMES, invite_link, missing_permissions
from bot.core.faults import DISCORD_FAULTS
from bot.core.messages import Reply, Upload
from bot.core.replies import embed_of
from bot.hosting.checklist import Checklist
from bot.pictures.fights import draw_fight
from bot.pictures.views import FighterView, Scoreboard
from rules.refusal import Refusal
from storage.engine import workers

_NOTICE = "This is a test by `ringside check`, which deletes it in a moment."
_THREAD_NAME = "Ringside check"
_WHERE_TO_ALLOW = "under Edit Channel, Permissions"


class ChannelCheck:
    _channel: discord.TextChannel
    _held: discord.Permissions

    def __init__(self, bot: Bot, channel_id: int) -> None:
        self._bot = bot
        self._id = channel_id
        self._posted: list[tuple[int, int]] = []
        """The channel or thread, and the message."""
        self._thread_ids: list[int] = []

    async def run(self, checklist: Checklist) -> None:
        if not await checklist.attempt("Channel", self._find()):
            return
        await checklist.attempt("Permissions", self._permissions())
        for_threads = ("create_public_threads", "send_messages_in_threads")
        steps = [
            ("Post", self._say, ()),
            ("Edit", self._edit, ("read_message_history",)),
            ("Picture", self._picture, ("embed_links", "attach_files", "read_message_history")),
            ("First thread", self._thread, for_threads),
            # Discord's limit on threads shows itself only after the first.
            ("Second thread", self._thread, for_threads),
        ]
        try:
            for name, step, needed in steps:
                if missing := missing_permissions(self._held, "send_messages", *needed):
                    checklist.skip(name, f"It needs {missing}.")
                else:
                    await checklist.attempt(name, step())
        finally:
            if self._posted:
                await checklist.attempt("Tidying up", self._tidy())

    async def _find(self) -> str:
        try:
            found = await self._bot.fetch_channel(self._id)
        except discord.NotFound:
            raise Refusal("There is no such channel. Right-click one and Copy Link.") from None
        except discord.Forbidden:
            raise Refusal(
                f"The bot cannot see it. Give the bot View Channel {_WHERE_TO_ALLOW}, "
                f"or invite it to that server: {invite_link(self._bot)}"
            ) from None
        if not isinstance(found, discord.TextChannel):
            raise Refusal("Give a server's text channel, since no other kind has fights' threads.")
        # With no gateway there is no cache, so the roles have to be asked for.
        assert self._bot.user is not None
        guild = await self._bot.fetch_guild(found.guild.id, with_counts=False)
        channel = await guild.fetch_channel(self._id)
        assert isinstance(channel, discord.TextChannel)
        self._channel = channel
        self._held = channel.permissions_for(await guild.fetch_member(self._bot.user.id))
        return f"#{channel.name} in {guild.name}."

    async def _permissions(self) -> str:
        if missing := missing_permissions(self._held, *PERMISSION_NAMES):
            raise Refusal(f"Give the bot {missing} {_WHERE_TO_ALLOW}.")
        return "The bot has all that it needs."

    async def _say(self) -> str:
        await self._post(self._id, _NOTICE)
        return "Sent a message."

    async def _edit(self) -> str:
        message_id, edited = await self._post(self._id, _NOTICE), f"{_NOTICE} It has been edited."
        await channels.rewrite(self._bot, self._id, message_id, edited)
        if (await channels.fetch(self._bot, self._id, message_id)).content != edited:
            raise Refusal("Discord refused the edit. Exempt the bot from the server's AutoMod.")
        return "Changed a message and read it back."

    async def _picture(self) -> str:
        fighters = [FighterView(name, name) for name in ("Red", "Blue")]
        picture = await workers.PICTURES.run(draw_fight, Scoreboard(1, "Red"), fighters)
        uploads = [Upload("board.png", picture.png, picture.alt)]
        board = embed_of("A test", _NOTICE, colours.QUIET, pictures=uploads)
        message_id = await self._post(self._id, Reply(embeds=[board], uploads=uploads))
        message = await channels.fetch(self._bot, self._id, message_id)
        if not any(embed.image.url for embed in message.embeds):
            raise Refusal("Discord left it out. Check the server's Safety Setup and AutoMod.")
        return "Drew a board and uploaded it."

    async def _thread(self) -> str:
        message_id = await self._post(self._id, _NOTICE)
        thread_id = await channels.start_thread(self._channel, message_id, _THREAD_NAME)
        self._thread_ids.append(thread_id)
        await self._post(thread_id, _NOTICE)
        return "Opened a thread and posted in it."

    async def _post(self, channel_id: int, reply: Reply | str) -> int:
        message_id = await channels.post(self._bot, channel_id, reply)
        self._posted.append((channel_id, message_id))
        return message_id

    async def _tidy(self) -> str:
        """One thing that cannot be removed does not keep the others."""
        left = []
        for channel_id, message_id in [*self._posted, *await self._thread_notices()]:
            message = self._bot.get_partial_messageable(channel_id).get_partial_message(message_id)
            if not await _removed(message.delete()):
                left.append(channels.link_to(self._channel.guild.id, channel_id, message_id))
        for thread_id in self._thread_ids:
            if not await _removed(self._close(thread_id)):
                left.append(channels.link_to(self._channel.guild.id, thread_id))
        if left:
            raise Refusal("\n  ".join(["Delete these yourself:", *left]))
        if self._thread_ids and not self._held.manage_threads:
            return "Deleted the messages and archived the threads, which a moderator can delete."
        return "Deleted everything that it made."

    async def _thread_notices(self) -> list[tuple[int, int]]:
        """Discord announces a thread if someone has spoken since the message that it is under."""
        notices = []
        if self._thread_ids:
            with suppress(*DISCORD_FAULTS):
                async for it in self._channel.history(after=discord.Object(self._posted[0][1])):
                    if it.type is discord.MessageType.thread_created and it.content == _THREAD_NAME:
                        notices.append((self._id, it.id))
        return notices

    async def _close(self, thread_id: int) -> None:
        thread = await self._channel.guild.fetch_channel(thread_id)
        assert isinstance(thread, discord.Thread)
        await (thread.delete() if self._held.manage_threads else thread.edit(archived=True))


async def _removed(removal: Awaitable[None]) -> bool:
    try:
        await removal
    except DISCORD_FAULTS as fault:
        return isinstance(fault, discord.NotFound)
    return True
