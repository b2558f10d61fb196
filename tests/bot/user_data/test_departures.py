"""A server's data goes 30 days after the bot is removed from it, and at no other time."""

import pytest
from simcord.backend import serializers

from bot.cogs.privacy.departures import review_all
from storage.engine.shards import Shards
from tests.support.dumps import dump

DAY = 24 * 3600


@pytest.fixture
def server(table):
    return table.env.backend.get_guild(table.guild.id)


async def kept(table):
    return bool((await dump(table.bot.database))["game"])


async def remove_bot(table, server, *, seen=True):
    backend = table.env.backend
    del backend.guilds[server.id]
    if seen:
        backend.emit("GUILD_DELETE", {"id": str(server.id)})
    await table.env.settle()


async def add_bot(table, server, *, seen=True):
    backend = table.env.backend
    backend.guilds[server.id] = server
    if seen:
        backend.emit("GUILD_CREATE", serializers.guild_create_payload(backend, server))
    await table.env.settle()


@pytest.mark.parametrize("seen", [True, False])
async def test_the_days_are_counted_across_restarts(table, server, seen):
    await remove_bot(table, server, seen=seen)
    await table.restart()
    await table.env.advance_time(29 * DAY)
    await table.restart()
    assert await kept(table)
    await table.env.advance_time(DAY + 1)
    assert not any((await dump(table.bot.database)).values())


@pytest.mark.parametrize("seen", [True, False])
async def test_adding_the_bot_back_stops_the_count(table, server, seen):
    await remove_bot(table, server)
    await table.env.advance_time(20 * DAY)
    await add_bot(table, server, seen=seen)
    if not seen:
        await table.restart()
    await remove_bot(table, server)
    await table.env.advance_time(29 * DAY)
    assert await kept(table)


async def test_an_outage_is_no_removal(table, server):
    del table.env.backend.guilds[server.id]
    table.env.backend.emit("GUILD_DELETE", {"id": str(server.id), "unavailable": True})
    await table.env.settle()
    await review_all(table.bot)
    assert not (await dump(table.bot.database))["alarm"]


async def test_nothing_goes_without_discords_word(table, server):
    await remove_bot(table, server)
    table.env.inject_error("GET", "/guilds/*", status=503, times=1)
    await table.env.advance_time(30 * DAY + 1)
    assert await kept(table)
    await add_bot(table, server, seen=False)
    await table.env.advance_time(2 * DAY)
    assert await kept(table)


async def test_a_process_leaves_the_servers_of_other_shards_alone(table, server):
    await remove_bot(table, server, seen=False)
    table.bot._connection._guilds.clear()
    its_shard = (server.id >> 22) % 2
    for shard_id in (1 - its_shard, its_shard):
        table.bot.own_shards = Shards((shard_id,), 2)
        await review_all(table.bot)
        assert len((await dump(table.bot.database))["alarm"]) == (shard_id == its_shard)
