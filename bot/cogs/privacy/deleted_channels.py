"""Dropping a deleted channel's link at once, and its game some days later."""

import logging

import discord

from bot.cogs.privacy.departures import DAY, GRACE_DAYS
from bot.core.base import Bot
from bot.core.clock import now
from bot.core.faults import DISCORD_FAULTS
from bot.rate_limits import result_of
from storage.alarms import Alarm, alarmed_subjects, set_alarm
from storage.games import GameRow, find_game, links_of, stored_channels, unlink_channel
from storage.user_data.deleting import delete_game

_log = logging.getLogger(__name__)

PURGE_ALARM = "game.purge"


async def review_all(bot: Bot) -> None:
    """Catch up with what was deleted while the bot was down."""
    async with bot.database.read() as session:
        channels = await stored_channels(session, bot.own_shards)
        doomed = await alarmed_subjects(session, PURGE_ALARM)
    for channel_id, guild_id in channels:
        guild = bot.get_guild(guild_id)
        missing = guild and not guild.unavailable and not guild.get_channel_or_thread(channel_id)
        if missing and channel_id not in doomed:
            await review(bot, guild_id, channel_id)


async def review(bot: Bot, guild_id: int, channel_id: int) -> None:
    """For a channel that seems to be gone. It may be only an archived forum post."""
    async with bot.database.read() as session:
        game = await find_game(session, channel_id)
    if game is None:
        return
    dead_link = game.id != channel_id and await _is_gone(bot, channel_id)
    async with bot.database.write(guild_id) as session:
        if dead_link:
            await unlink_channel(session, channel_id)
        if await session.get(GameRow, channel_id):
            due_at = now() + GRACE_DAYS * DAY
            await set_alarm(session, Alarm(PURGE_ALARM, channel_id, guild_id, due_at))


async def on_alarm(bot: Bot, alarm: Alarm) -> None:
    """A game that still has a linked channel can be played and exported there, so it stays."""
    game_id, guild_id = alarm.subject_id, alarm.guild_id
    gone = await _is_gone(bot, game_id)
    async with bot.database.write(guild_id) as session:
        game = await find_game(session, game_id)
        if not gone or game is None or game.id != game_id:
            return
        if await links_of(session, game_id):
            await set_alarm(
                session, Alarm(PURGE_ALARM, game_id, guild_id, now() + GRACE_DAYS * DAY)
            )
            return
        await delete_game(session, game)
    await bot.database.empty_write_ahead_log()
    _log.info("Deleted the game of channel %s, which was deleted", game_id)


async def _is_gone(bot: Bot, channel_id: int) -> bool:
    """Only on Discord's word. Without it, the channel is looked at again after the next start."""
    try:
        await result_of(bot.fetch_channel(channel_id))
    except DISCORD_FAULTS as fault:
        return isinstance(fault, discord.NotFound)
    return False
