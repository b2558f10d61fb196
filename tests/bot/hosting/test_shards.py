import asyncio
import time

import pytest
import simcord
from sqlmodel import select, update

from bot import app
from storage.alarms import AlarmRow
from storage.documents.pieces import PieceRow
from storage.features.fights import CARRY_ON_ALARM, FightRow
from tests.support.chimes import chimes_in, set_chime
from tests.support.loopback import FakeDiscord, until
from tests.support.postgres import ENGINES
from tests.support.simulation import Simulation
from tests.support.table import LoadedDice, Table, bot_with


def sharded_bot(config, shards, count):
    settings = {"ringside_shards": shards, "ringside_shard_count": count}
    return bot_with(config.model_copy(update=settings), LoadedDice())


@pytest.mark.parametrize("engine", ENGINES)
async def test_two_processes_on_one_database_ring_each_alarm_once(tmp_path, database, database_url):
    async with FakeDiscord(tmp_path, shard_count=2) as fake:
        tables = [fake.table(shard_id) for shard_id in (0, 1)]
        channels = [
            (shard_id, table.guild.create_text_channel(f"room-{number}"))
            for shard_id, table in enumerate(tables)
            for number in range(10)
        ]
        for _, channel in channels:
            await set_chime(database, channel, time.time())
        settings = {"DATABASE_URL": database_url, "RINGSIDE_SHARD_COUNT": 2}
        bots = await asyncio.gather(
            *(
                fake.start_bot(module="tests.support.chimes", RINGSIDE_SHARDS=shard_id, **settings)
                for shard_id in (0, 1)
            )
        )
        await until(lambda: all(chimes_in(channel) for _, channel in channels))
        for table in tables:
            assert "is now the GM" in (await table.gm.run("game gm")).text
        assert [await bot.stop() for bot in bots] == [0, 0]

    assert sorted(identity["shard"] for identity in fake.gateway.identifies) == [[0, 2], [1, 2]]
    for shard_id, channel in channels:
        assert chimes_in(channel) == [f"Chime from shards [{shard_id}]"]
    assert not any("ERROR" in bot.output for bot in bots)


async def test_a_process_finds_alarms_that_another_set_for_it(database, config, monkeypatch):
    monkeypatch.setattr(app, "FEATURES", (*app.FEATURES, "tests.support.chimes"))
    bot = sharded_bot(config, "1-2", 4)
    try:
        await bot.database.open()
        async with simcord.run(bot) as env:
            channels = [Table(env, shard_id).channel for shard_id in range(4)]
            for channel in channels:
                await set_chime(database, channel, env.now().timestamp() + 1)
            await env.advance_time(11)

            assert [len(chimes_in(channel)) for channel in channels] == [0, 1, 1, 0]
            assert bot.connected
            await bot.get_shard(2).disconnect()
            assert not bot.connected
    finally:
        await bot.database.close()


async def test_a_process_resumes_only_the_games_of_its_own_shards(database, config):
    env = Simulation(sharded_bot(config, "0-1", 2))
    await env.start()
    try:
        tables = [Table(env, shard_id) for shard_id in (0, 1)]
        for table in tables:
            await table.gm.run("game gm")
            await table.gm.run("initiative start")
            await table.alice.run("fight spar")
        async with database.write(0) as session:  # As a crash before posting would leave them.
            for row in (FightRow, PieceRow):
                await session.exec(update(row).values(unshown=True))

        await env.bot.database.close()
        await env.restart_bot(sharded_bot(config, "1", 2))
        async with database.read() as session:
            trackers = await session.exec(select(PieceRow.game_id).where(PieceRow.unshown))
            assert trackers.all() == [tables[0].channel.id]
            alarms = await session.exec(select(AlarmRow.guild_id).filter_by(kind=CARRY_ON_ALARM))
            assert tables[0].guild.id not in alarms.all()
    finally:
        await env.shutdown()
        await env.bot.database.close()
