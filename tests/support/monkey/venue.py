"""The server's channels and threads, with the refusals of Discord's that simcord leaves out."""

from unittest.mock import patch

import discord
from simcord.backend.errors import BackendError

SYSTEM_MESSAGES = {
    discord.MessageType.thread_created.value,
    discord.MessageType.thread_starter_message.value,
}
_ARCHIVED, _LOCKED, _MISSING_PERMISSIONS, _DMS_CLOSED = 50083, 160005, 50013, 50007
_LACKS = [(), (), ("create_public_threads",), ("attach_files",), ("attach_files", "embed_links")]


class Venue:
    def __init__(self, table, random):
        self._table, self._random, self._backend = table, random, table.env.backend
        self.side = table.guild.create_text_channel("side")
        """A channel that is a game of its own until someone links it."""
        self.prep = None
        """The GM's private channel, if this game has one."""
        self._dms_closed = False
        managers = table.guild.create_role(
            "managers", permissions=discord.Permissions(manage_guild=True)
        )
        self._backend.add_member_role(table.guild.id, table.gm.id, managers.id)

    async def open_channel(self):
        """Move to a new channel, in which the bot may lack a permission or two."""
        table = self._table
        denied = dict.fromkeys(self._random.choice(_LACKS), False)
        overwrites = {table.guild.me: discord.PermissionOverwrite(**denied)}
        table.channel = table.guild.create_text_channel("table", overwrites=overwrites)
        self.prep, self._dms_closed = None, not self._dms_closed
        await table.env.settle()

    async def open_private_channel(self):
        """For the GM and the bot, and not yet linked."""
        table, guild = self._table, self._table.guild
        readers = {guild.default_role: False, table.gm.actor: True, guild.me: True}
        self.prep = guild.create_text_channel(
            f"notes-{len(self._backend.channels)}",
            overwrites={
                it: discord.PermissionOverwrite(view_channel=readers[it]) for it in readers
            },
        )
        await table.env.settle()

    def unused_channel(self):
        return self._table.guild.create_text_channel("spare")

    def open_threads(self):
        return [it for it in self._table.channel.threads if self.admits(it.id)]

    def admits(self, channel_id):
        channel = self._backend.channels.get(channel_id)
        return channel is not None and not (channel.is_thread and channel.thread_metadata.locked)

    async def close_a_thread(self):
        if threads := self.open_threads():
            thread_id = self._random.choice(threads).id
            fate = self._random.choice(["archived", "locked", "deleted"])
            if fate == "deleted":
                self._backend.delete_channel(thread_id)
            else:
                metadata = self._backend.channels[thread_id].thread_metadata
                metadata.archived, metadata.locked = True, fate == "locked"
            await self._table.env.settle()

    def enter(self, channel_id):
        """Acting in an archived thread opens it again."""
        if metadata := self._backend.channels[channel_id].thread_metadata:
            metadata.archived = False

    def enforcing(self):
        backend = self._backend
        commit, edit = backend.commit_message, backend.edit_message

        def commit_message(message, **options):
            if not (message.interaction_metadata or message.type in SYSTEM_MESSAGES):
                self._check_post(message)
            return commit(message, **options)

        def edit_message(channel_id, *change):
            metadata = backend.get_channel(channel_id).thread_metadata
            if metadata and metadata.archived:
                raise BackendError(400, _ARCHIVED, "Thread is archived")
            return edit(channel_id, *change)

        return patch.multiple(backend, commit_message=commit_message, edit_message=edit_message)

    def _check_post(self, message):
        backend, channel_id = self._backend, message.channel_id
        if not self.admits(channel_id):
            raise BackendError(403, _LOCKED, "Thread is locked")
        self.enter(channel_id)
        if self._dms_closed and backend.channels[channel_id].guild_id is None:
            raise BackendError(403, _DMS_CLOSED, "Cannot send messages to this user")
        if guild_id := backend.channels[channel_id].guild_id:
            held = backend.compute_permissions(guild_id, backend.bot_user.id, channel_id)
            may = discord.Permissions(held)
            if message.attachments and not may.attach_files:
                raise BackendError(403, _MISSING_PERMISSIONS, "Missing Permissions")
            if message.embeds and not may.embed_links:
                raise BackendError(403, _MISSING_PERMISSIONS, "Missing Permissions")
