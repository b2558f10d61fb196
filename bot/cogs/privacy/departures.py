"""Deleting a server's data some days after the bot is removed from it.

A server that is only suffering an outage stays in discord.py's cache, marked as unavailable.
"""

import logging

import discord

from bot.core.base import Bot
from bot.core.clock import now
from bot.core.faults import DISCORD_FAULTS
from storage.alarms import Alarm, alarmed_subjects, cancel_alarm, set_alarm
from storage.user_data.deleting import purge_server, stored_servers

_log = logging.getLogger(__name__)

PURGE_ALARM = "server.purge"
GRACE_DAYS = 30

DAY = 24 * 3600


async def review_all(bot: Bot) -> None:
    """Catch up with the servers that removed the bot, or added it back, while it was down."""
    async with bot.database.read() as session:
        stored = await stored_servers(session, bot.own_shards)
        doomed = await alarmed_subjects(session, PURGE_ALARM)
    for guild_id in stored:
        if (bot.get_guild(guild_id) is None) != (guild_id in doomed):
            await review(bot, guild_id)


async def review(bot: Bot, guild_id: int) -> None:
    """Start the server's countdown if the bot is not in it, and stop it if the bot is."""
    async with bot.database.write(guild_id) as session:
        if bot.get_guild(guild_id):
            await cancel_alarm(session, PURGE_ALARM, guild_id)
        elif not await alarmed_subjects(session, PURGE_ALARM, guild_id):
            due_at = now() + GRACE_DAYS * DAY
            await set_alarm(session, Alarm(PURGE_ALARM, guild_id, guild_id, due_at))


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
        if bot.get_guild(guild_id):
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
