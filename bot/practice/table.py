"""Sets the practice table: the real bot, its simulated server and the page in front of them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import discord
import simcord

from bot.app import create_bot
from bot.config import Config
from bot.practice.games import set_up_games
from bot.practice.pacing import BackgroundAlarms
from bot.practice.page.server import serving
from bot.practice.play import Play
from bot.practice.world import World

_LONGEST_ANSWER_SECONDS = 120


@dataclass(frozen=True)
class PracticeTable:
    url: str
    play: Play
    _closed: asyncio.Event

    async def wait_closed(self) -> None:
        await self._closed.wait()


@asynccontextmanager
async def practice_table(
    database_url: str, port: int | None = None
) -> AsyncIterator[PracticeTable]:
    """Serves the table on loopback until the block ends."""
    # The environment and `.env` describe the host's real bot, so neither is read.
    bot = create_bot(Config.model_construct(database_url=database_url, ringside_defer_after=0))
    bot.alarm_clock = BackgroundAlarms(bot)

    # simcord's clock starts in the past, and moves only while a client is connected. A stand-in
    # holds the bot's place until it is today, so that kept timers do not live through the gap.
    stand_in = discord.Client(intents=discord.Intents(guilds=True))
    env = simcord.Env(stand_in, settle_timeout=_LONGEST_ANSWER_SECONDS)
    world, closed = World(env), asyncio.Event()

    async with AsyncExitStack() as stack:
        stack.callback(closed.set)
        stack.push_async_callback(bot.database.close)
        await bot.database.open()
        await env.start()
        stack.push_async_callback(env.shutdown)
        stack.push_async_callback(bot.alarm_clock.stop)
        assert stand_in.user
        await stand_in.user.edit(username="Ringside")
        world.add_rooms()
        await set_up_games(bot, world)
        await world.catch_up()
        await env.restart_bot(bot)

        stack.push_async_callback(_stop, asyncio.create_task(world.keep_pace()))
        play = Play(world, bot)
        yield PracticeTable(await stack.enter_async_context(serving(play, port)), play, closed)


async def _stop(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])
