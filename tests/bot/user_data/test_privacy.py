import json

import pytest
from sqlalchemy import delete

from storage.features.fights import MoveRow
from tests.bot.cogs.fighter.making import create
from tests.support import fights
from tests.support.campaigns import elsewhere
from tests.support.dumps import dump, holds_no_play
from tests.support.table import labels_of
from tests.support.undoing import erase


async def test_a_stranger_has_nothing_and_looking_stores_nothing(new_table):
    new_table.bot.config.ringside_privacy_policy = "https://example.org/privacy"
    answer = await new_table.alice.run("privacy")
    assert answer.private
    assert "Nothing." in answer.text
    assert "(https://example.org/privacy)" in answer.text
    assert labels_of(answer.message) == []
    assert await holds_no_play(new_table.bot.database)


async def test_a_user_sees_every_server_and_may_erase_only_one(table):
    other = await elsewhere(table)
    await create(table.alice, "Ann")
    await create(other.alice, "Bea")
    overview = await table.alice.run("privacy")
    assert "In 1 other server\n- 1 character" in overview.text
    download = await table.alice.press(overview, "Download")
    servers = json.loads(await download.message.attachments[0].read())["servers"]
    assert [it["character"][0]["name"] for it in servers] == ["Ann", "Bea"]
    assert servers[0]["sheet"][0]["data"]["data"]["sheet"]["body"]

    assert "1 character" in (await erase(table.alice, "Keep it")).text
    await erase(table.alice, "Only in this server")
    assert [it["name"] for it in (await dump(table.bot.database))["character"]] == ["Bea"]


async def test_their_spars_and_challenges_go_and_an_open_lobby_loses_their_seat(table):
    alice = table.alice
    await alice.run("fight spar")
    challenge = await alice.run("fight challenge", opponent=table.bob)
    lobby = await table.gm.run("fight brawl", npcs="Brawler")
    await alice.press(lobby, "Join")
    await erase(alice)
    assert "deleted" in (await table.bob.press(challenge, "Accept")).text
    assert "alice" not in (await table.bob.press(lobby, "Join")).text
    assert len((await dump(table.bot.database))["fight"]) == 1
    await table.gm.press(lobby, "Start")
    await fights.move(table)


@pytest.mark.parametrize("name", ["strike", "bob", "(.*"])
async def test_a_fight_goes_on_whatever_the_erased_fighter_was_called(table, name):
    table.alice = table.join("carol", nick=name)
    await fights.start_bout(table)
    for _ in range(2):
        await fights.move(table, lambda moves: "Strike")
    await erase(table.alice)
    await table.env.advance_time(1)
    await table.bob.press(await table.bob.run("fight concede"), "Yes")
    assert fights.verified(await fights.exported(table.bob))["winner"].startswith("Former player")
    assert "unrated" in table.spectator.sees()


async def test_a_referees_name_goes_from_their_rulings(table):
    referee = table.join("Rhiannon")
    await table.gm.run("game gm", member=referee)
    await fights.start_bout(table)
    await fights.move(table)
    await referee.run("fight undo")
    assert "Rhiannon" in str(await dump(table.bot.database))
    await erase(referee)
    assert "Rhiannon" not in str(await dump(table.bot.database))
    await fights.move(table)


async def test_a_fight_that_does_not_replay_cannot_stop_an_erasure(table):
    await fights.start_bout(table)
    await fights.move(table)
    async with table.bot.database.write(table.guild.id) as session:
        await session.exec(delete(MoveRow).filter_by(by_person=False))
    assert "Nothing." in (await erase(table.alice)).text
