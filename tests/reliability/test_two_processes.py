"""Two processes that serve the same servers, as when a new release starts before the old stops."""

import asyncio

import pytest

from tests.support.chimes import chimes_in, set_chime
from tests.support.loopback import FakeDiscord, until
from tests.support.postgres import ENGINES


@pytest.mark.parametrize("engine", ENGINES)
async def test_two_processes_that_race_for_an_alarm_ring_it_once(tmp_path, database, database_url):
    async with FakeDiscord(tmp_path) as fake:
        guild = fake.table().guild
        channels = [guild.create_text_channel(f"room-{number}") for number in range(10)]
        # A bot looks for alarms as it becomes ready, and would miss any that were set later.
        fake.gateway.greeting.clear()
        bots = [
            await fake.start("tests.support.chimes", forked=True, DATABASE_URL=database_url)
            for _ in range(2)
        ]
        await until(lambda: fake.gateway.connections == 2)
        for channel in channels:
            await set_chime(database, channel, 0)
        # Both find the alarms due, and both must wait to claim them.
        async with database.write(guild.id) as session:
            await session.connection()
            fake.gateway.greeting.set()
            await asyncio.gather(*(bot.says("Ready as") for bot in bots))
            await asyncio.sleep(0.3)
        await until(lambda: all(map(chimes_in, channels)))
        assert [await bot.stop() for bot in bots] == [0, 0]

    assert [len(chimes_in(channel)) for channel in channels] == [1] * 10
    for bot in bots:
        assert "ERROR" not in bot.output, bot.output
