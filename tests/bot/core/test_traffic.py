import asyncio
from types import SimpleNamespace

from bot.core.traffic import RUNNING_PER_USER, Traffic
from storage.engine.database import Database


async def test_a_flood_of_autocomplete_waits_its_turn_or_is_dropped_and_spares_other_users():
    traffic, finish, admitted = Traffic(), asyncio.Event(), []

    async def keystroke(user_id):
        if await traffic.admit_autocomplete(SimpleNamespace(user=SimpleNamespace(id=user_id))):
            admitted.append(user_id)
            await finish.wait()

    flood = asyncio.gather(*map(keystroke, [1] * 100 + [2]))
    await asyncio.sleep(0)
    assert admitted == [1] * RUNNING_PER_USER + [2]
    finish.set()
    await flood
    assert admitted.count(1) == 5


async def test_autocomplete_is_admitted_like_that(table, monkeypatch):
    asked = []
    admit = table.bot.traffic.admit_autocomplete
    monkeypatch.setattr(
        table.bot.traffic, "admit_autocomplete", lambda it: asked.append(it) or admit(it)
    )
    for _ in range(8):
        assert await table.alice.suggestions("help", "topic")
    assert len(asked) == 8


async def test_a_press_in_a_direct_message_takes_its_servers_turn_to_write(table, monkeypatch):
    table.dice.load(1)
    await table.gm.run("encounter start", name="Wolves", clock="real minutes")
    await table.env.advance_time(61)
    servers, write = set(), Database.write
    monkeypatch.setattr(Database, "write", lambda self, id: servers.add(id) or write(self, id))
    await table.gm.press(table.gm.actor.user.dm_channel.history()[-1], "Reveal")
    assert servers == {table.guild.id}
