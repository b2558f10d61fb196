"""Deleting a server's data some days after the bot is removed from it.

Absence alone is no removal: a server can have the commands without the bot user, and a database
can be run under another application's token. A server that is only suffering an outage stays in
discord.py's cache, marked as unavailable.
"""

import asyncio
import logging
from functools import partial

import discord

from bot.core.base import Bot
from bot.core.clock import now
from bot.core.faults import DISCORD_FAULTS
from storage.alarms import Alarm, alarmed_subjects, cancel_alarm, set_alarm
from storage.engine.database import Session
from storage.memberships import forget_membership, note_membership, servers_joined, was_member
from storage.user_data.deleting import purge_server

_log = logging.getLogger(__name__)

PURGE_ALARM = "server.purge"
GRACE_DAYS = 30

DAY = 24 * 3600


async def review_all(bot: Bot) -> None:
    """Catch up with the servers that removed the bot, or added it, while it was down."""
    async with bot.database.read() as session:
        joined = await servers_joined(session, _application_id(bot), bot.own_shards)
        doomed = await alarmed_subjects(session, PURGE_ALARM)
    present = {guild.id for guild in bot.guilds}
    changed = (joined - doomed) ^ present
    await asyncio.gather(*(review(bot, guild_id) for guild_id in changed))


async def review(bot: Bot, guild_id: int) -> None:
    """Start the server's countdown if the bot has left it, and stop it if the bot is in it."""
    await bot.database.write_with_others(guild_id, partial(_review, bot, guild_id))


async def _review(bot: Bot, guild_id: int, session: Session) -> None:
    if bot.get_guild(guild_id):
        await note_membership(session, guild_id, _application_id(bot))
        await cancel_alarm(session, PURGE_ALARM, guild_id)
    elif await _has_left(bot, session, guild_id) and not await alarmed_subjects(
        session, PURGE_ALARM, guild_id
    ):
        await set_alarm(session, Alarm(PURGE_ALARM, guild_id, guild_id, now() + GRACE_DAYS * DAY))


async def reprieve(bot: Bot, guild_id: int) -> None:
    """Keep the data of a server that has removed the bot user but still uses the commands."""
    async with bot.database.read() as session:
        if not await _has_left(bot, session, guild_id):
            return
    async with bot.database.write(guild_id) as session:
        if await _has_left(bot, session, guild_id):
            await forget_membership(session, guild_id)
            await cancel_alarm(session, PURGE_ALARM, guild_id)


async def on_alarm(bot: Bot, alarm: Alarm) -> None:
    guild_id = alarm.guild_id
    try:
        if not await _is_gone(bot, guild_id):
            return
    except (*DISCORD_FAULTS, OSError):
        # Without Discord's word nothing is deleted, and an alarm's own retries would run out.
        async with bot.database.write(guild_id) as session:
            await set_alarm(session, Alarm(PURGE_ALARM, guild_id, guild_id, now() + DAY))
        return
    async with bot.database.write(guild_id) as session:
        if not await _has_left(bot, session, guild_id):
            return
        await purge_server(session, guild_id)
    await bot.database.empty_write_ahead_log()
    _log.info("Deleted the data of server %s, which removed the bot", guild_id)


async def _is_gone(bot: Bot, guild_id: int) -> bool:
    """Asks Discord as well, since a bot that has lost its gateway may have been added back."""
    if bot.get_guild(guild_id):
        return False
    try:
        await bot.fetch_guild(guild_id, with_counts=False)
    except (discord.NotFound, discord.Forbidden):
        return True
    return False


async def _has_left(bot: Bot, session: Session, guild_id: int) -> bool:
    return await was_member(session, guild_id, _application_id(bot)) and not bot.get_guild(guild_id)


def _application_id(bot: Bot) -> int:
    assert bot.application_id is not None
    return bot.application_id
