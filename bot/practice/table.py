"""Sets the practice table: one channel, four people and a first message."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import discord
import simcord
from simcord.preview import Preview

from bot.app import create_bot
from bot.config import Config
from bot.core.channels import post
from bot.core.client import Ringside
from bot.core.replies import Reply
from bot.fight_host.settings import THREADS
from bot.practice.pacing import BackgroundAlarms, catch_up, keep_pace
from bot.practice.page import FollowingPreview
from rules.refusal import Refusal
from storage.games import change_setting, create_game, find_game, set_gms

_PEOPLE = ("Alice", "Bob", "GM", "Spectator")
_LONGEST_ANSWER_SECONDS = 60

_WELCOME = """\
**Type `/fight spar` below, press Enter, then click the send arrow.** \
You fight a ready-made opponent, one button a move.

Then, with **Viewing as** at the top to change seats:
- `/fight challenge` Bob as Alice, and press **Accept** as Bob
- `/roll` some dice, such as `4d6kh3`
- `/initiative` or `/encounter` as the GM, and see as the Spectator what stays secret
- `/help` for everything else"""
_FOOTNOTE = "This is the real bot, on your computer alone. On Discord, each fight gets a thread."


@asynccontextmanager
async def practice_table(database_url: str, port: int | None = None) -> AsyncIterator[Preview]:
    """Serves the table on loopback until the block ends."""
    # The environment and `.env` describe the host's real bot, so neither is read.
    bot = create_bot(Config.model_construct(database_url=database_url, ringside_defer_after=0))
    bot.alarm_clock = alarms = BackgroundAlarms(bot)
    env = simcord.Env(bot, settle_timeout=_LONGEST_ANSWER_SECONDS)

    # Made before the clock moves, so that they have the same ids when a kept database is reopened.
    env.backend.bot_user.name = "Ringside"
    guild = env.create_guild("Practice")
    channel = guild.create_text_channel("practice-table", topic="Type / for Ringside's commands")
    people = {name: guild.add_member(env.create_user(name)) for name in _PEOPLE}
    catch_up(env)

    async with AsyncExitStack() as stack:
        stack.push_async_callback(bot.database.close)
        await bot.database.open()
        await _claim_game(bot, guild.id, channel.id, people["GM"].id)
        await env.start()
        stack.push_async_callback(env.shutdown)
        stack.push_async_callback(alarms.stop)
        welcome = discord.Embed(title="Welcome to the practice table", description=_WELCOME)
        await post(bot, channel.id, Reply(embeds=[welcome.set_footer(text=_FOOTNOTE)]))

        preview = FollowingPreview(env, channel, list(people.values()), port)
        try:
            await stack.enter_async_context(preview)
        except simcord.SetupError as fault:
            if isinstance(fault.__cause__, OSError):
                raise Refusal(f"Port {port} is taken or closed to you. Try another.") from None
            raise Refusal(str(fault)) from None
        stack.callback(asyncio.create_task(keep_pace(env, preview, alarms)).cancel)
        yield preview


async def _claim_game(bot: Ringside, guild_id: int, channel_id: int, gm_id: int) -> None:
    async with bot.database.write(guild_id) as session:
        game = await find_game(session, channel_id)
        if game is None:
            game = await create_game(session, channel_id, guild_id)
            await set_gms(session, game, [gm_id])
        # The browser shows one channel and cannot open a thread.
        await change_setting(session, game, THREADS.key, False)
