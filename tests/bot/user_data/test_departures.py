"""A server's data goes 30 days after the bot is removed from it, and at no other time."""

import pytest
from simcord.backend import serializers

from bot.cogs.privacy.departures import review_all
from storage.engine.shards import Shards
from storage.user_data.deleting import purge_server
from tests.support.dumps import dump
from tests.support.fights import concede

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


async def lose_bot_user(table):
    """The server keeps the commands, and Discord no longer lets the bot see it."""
    table.env.backend.emit("GUILD_DELETE", {"id": str(table.guild.id)})
    table.env.inject_error("GET", "/guilds/*", status=404, times=None)
    table.env.inject_error("POST", "/channels/*", status=403, code=50001, times=None)
    await table.env.settle()


@pytest.mark.parametrize("command", ["game gm", "fight board"])
async def test_a_server_that_plays_on_without_the_bot_user_keeps_its_data(table, command):
    await lose_bot_user(table)
    await table.env.advance_time(7 * DAY)
    await table.gm.run(command)
    await review_all(table.bot)
    await table.env.advance_time(90 * DAY)
    assert await kept(table)


async def test_a_server_that_never_had_the_bot_user_keeps_its_data(table):
    await lose_bot_user(table)
    async with table.bot.database.write(table.guild.id) as session:
        await purge_server(session, table.guild.id)
    await table.gm.run("game gm")
    await review_all(table.bot)
    await table.env.advance_time(90 * DAY)
    assert await kept(table)


async def test_each_user_is_told_once_how_to_add_the_bot_user(table):
    await lose_bot_user(table)
    await table.alice.run("hero create")
    first, second = [await table.alice.run("roll", dice="1d6") for _ in range(2)]
    assert first.message.flags.ephemeral
    assert "scope=bot" in first.message.content
    assert "bot user" not in second.text
    await table.alice.run("fight spar")
    ended = await concede(table.alice)
    assert "not my bot user" in ended.text + table.alice.sees()


@pytest.mark.parametrize("counting", [True, False])
async def test_another_applications_token_purges_nothing(table, server, counting):
    await remove_bot(table, server, seen=counting)
    table.env.backend.application_id += 1
    await table.restart()
    await table.env.advance_time(90 * DAY)
    assert await kept(table)

    table.env.backend.application_id -= 1
    await table.restart()
    await table.env.advance_time(30 * DAY + 1)
    assert not await kept(table)
