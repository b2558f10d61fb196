"""Changing who can see a channel, as a moderator would."""

import discord
from simcord.backend.models import Overwrite

_VIEW = discord.Permissions(view_channel=True).value


async def let_in(table, channel, guest, *, role=False):
    table.env.backend.set_overwrite(channel.id, Overwrite(guest.id, 0 if role else 1, _VIEW, 0))
    await table.env.settle()
