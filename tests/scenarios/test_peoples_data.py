"""A campaign that fills every table is moved, erased from, deleted and purged.

A new table fails these tests until the campaign fills it and each of those deals with it.
"""

import json
import re

import pytest

from rules.refusal import Refusal
from storage.documents.mentions import MENTION_TABLES
from storage.documents.references import ID_FIELD
from tests.support import fights, trackers
from tests.support.campaigns import (
    SECRETS,
    elsewhere,
    export_of,
    import_into,
    play_campaign,
    thread_called,
    unpacked,
)
from tests.support.dumps import check_mentions, dump
from tests.support.mysteries import picture
from tests.support.table import labels_of

STAYS_BEHIND = {
    "channel_link": "it names another channel of the old server",
    "club_member": "a file could forge a rating",
    "club_season": "a file could forge a winner",
    "club_result": "a file could forge a rating",
    "link_reader": "it belongs to a link",
    "membership": "it is the server's, and not a game's",
    "prediction": "a pick is private until the fight ends",
    "preferences": "they are a user's, and not a game's",
    "redo_step": "only a posted button can redo",
}
OUTLIVES_A_GAME = {
    "character",
    "sheet",
    "club_member",
    "club_result",
    "club_season",
    "membership",
    "preferences",
}


@pytest.fixture
async def campaign(table):
    await play_campaign(table)
    empty = [name for name, rows in (await dump(table.bot.database)).items() if not rows]
    assert not empty, "make play_campaign fill these tables"
    return table


def added(before, after):
    return {name: [row for row in after[name] if row not in before[name]] for name in after}


def numbers_in(value, key=""):
    """Each whole number in some JSON, in text too, with the key that it is under."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from numbers_in(name)
            yield from numbers_in(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from numbers_in(item, key)
    else:
        yield from ((key, int(digits)) for digits in re.findall(r"\b\d+\b", str(value)))


def documents_in(tables):
    return [
        it for rows in tables.values() for row in rows for it in row.values() if type(it) is dict
    ]


def without_ids(value):
    """What a move must leave as it was."""
    if isinstance(value, list):
        return list(map(without_ids, value))
    if not isinstance(value, dict):
        return value
    changing = ("imported", "irregular", "seeds", "counter", "interaction", "log_entries")
    return {
        key: bool(it) if ID_FIELD.fullmatch(key) and "user" not in key else without_ids(it)
        for key, it in value.items()
        if key not in changing
    }


async def test_a_campaign_moves_and_goes_on_and_then_both_servers_remove_the_bot(campaign):
    old = await dump(campaign.bot.database)
    snowflakes = {key for key, number in numbers_in(documents_in(old)) if number > 2**50}
    assert all(re.search("user_ids?$|^interaction$", key) for key in snowflakes), snowflakes

    content = await export_of(campaign)
    text = str(unpacked(content))
    assert all(secret in text for secret in (*SECRETS, "listen"))
    assert "pickpocket" not in text
    for fight in old["fight"]:
        for seed in fight["data"]["data"]["seeds"]:
            assert (seed["secret"] in text) == (fight["status"] == "over")

    table = await elsewhere(campaign)
    gm, alice, bob = table.gm, table.alice, table.bob
    await import_into(table, content)
    now = await dump(table.bot.database)
    new = added(old, now)
    assert not any(added(now, old).values()), "the old game was touched"
    assert {name for name, rows in new.items() if not rows} == set(STAYS_BEHIND) - {"membership"}
    for name in ("piece", "log_entry"):
        old[name] = [row for row in old[name] if row["audience"] != "owner"]
    private = {row["id"] for row in now["piece"] if row["audience"] == "owner"}
    old["piece_history"] = [row for row in old["piece_history"] if row["piece_id"] not in private]
    old["piece"] = [row for row in old["piece"] if not row["removed"]]
    over = [it["id"] for it in old["fight"] if it["status"] == "over"]
    old["alarm"] = [
        it for it in old["alarm"] if "fight" not in it["kind"] or it["subject_id"] not in over
    ]
    for name in new.keys() - STAYS_BEHIND.keys() - MENTION_TABLES:
        assert len(new[name]) == len(old[name]) + {"move": 2, "log_entry": 1}.get(name, 0), name
        arrived = without_ids(documents_in({name: new[name]}))
        assert all(it in arrived for it in without_ids(documents_in({name: old[name]}))), name
    assert not any(secret in table.spectator.sees() for secret in SECRETS)
    await check_mentions(table.bot.database)

    await table.restart()
    brawl = thread_called(table, "Tavern")
    assert "new seed" in table.spectator.sees(brawl)
    await fights.move(table, at=brawl)
    await gm.run("fight undo", at=brawl)
    await gm.run("fight undo", at=brawl)
    await fights.move(table, at=brawl)
    await gm.run("fight end", at=brawl)
    with pytest.raises(Refusal, match=r"stayed behind .* the rest are right"):
        fights.verified(await fights.exported(gm, at=brawl))
    await fights.move(table, at=thread_called(table, "Mei vs Rock"))
    assert fights.verified(await fights.exported(gm, which=str(new["fight"][0]["id"])))["over"]

    challenge = next(it for it in alice.history() if "Accept" in labels_of(it))
    await alice.press(challenge, "Accept")
    await bob.press(await bob.run("fight concede"), "Yes")
    await alice.press(
        await bob.press(await bob.run("fight tournament"), "Fight my match"), "Accept"
    )
    await bob.press(await bob.run("fight concede"), "Yes")
    assert "Nobody here is rated" in (await alice.run("fight leaderboard")).text

    await bob.run("initiative show")
    await alice.press(trackers.board(table), "Next")
    assert trackers.acting(table) == "Bo"
    assert "took back Ann's Laser rifle" in (await gm.run("gear undo")).text
    assert "Laser rifle" in (await alice.run("gear show", character="Ann")).text
    table.dice.load(3, 1, 1)
    assert "bishop" in (await bob.run("cooker cook", item="Hat")).text
    await gm.run("mystery reveal", clue="Supper")
    assert await alice.history()[-1].attachments[0].read() == picture()
    await table.env.advance_time(1800)
    assert f"<#{table.channel.id}>" in str(
        [it.content for it in gm.actor.user.dm_channel.history()]
    )

    table.env.backend.remove_guild(campaign.guild.id)
    await table.env.settle()
    await table.env.advance_time(30 * 24 * 3600 + 1)
    assert [it["id"] for it in (await dump(table.bot.database))["game"]] == [table.channel.id]
    table.env.backend.remove_guild(table.guild.id)
    await table.env.settle()
    await table.env.advance_time(30 * 24 * 3600 + 1)
    assert not any((await dump(table.bot.database)).values())


async def test_people_erase_themselves_while_others_play_on_and_then_it_is_deleted(campaign):
    table, gm, alice, bob = campaign, campaign.gm, campaign.alice, campaign.bob

    async def stored():
        return await dump(table.bot.database)

    async def download(person):
        answer = await person.press(await person.run("privacy"), "Download")
        assert answer.private
        return (await answer.message.attachments[0].read()).decode()

    async def erase(person):
        asking = await person.press(await person.run("privacy"), "Erase")
        assert "Nothing." in (await person.press(asking, "Erase everywhere")).text
        assert not re.search(rf"{person.id}|\b{person.name}\b(?!')", str(await stored()))

    before = await stored()
    await check_mentions(table.bot.database)
    for person in (alice, bob, gm, table.spectator):
        text = await download(person)
        [server] = json.loads(text)["servers"]
        for name, rows in before.items():
            own = [row for row in rows if person.id in row.values() and name not in MENTION_TABLES]
            assert len(server.get(name, [])) >= len(own), name
        assert not [it for it in (*SECRETS, "5959", "secret") if re.search(rf"\b{it}\b", text)]
        assert ("pickpocket" in text) == (person is alice)

    await erase(alice)
    assert not re.search(r"\b(Ann|Mei|alice|pickpocket|Arrows)\b", str(await stored()))
    await erase(table.spectator)
    await table.env.advance_time(1)
    for name in ("Tavern", "Mei vs Rock"):
        thread = thread_called(table, name)
        assert "The autopilot takes over Former player" in bob.sees(thread)
        await fights.move(table, at=thread)
    record = await fights.exported(bob, which=str(before["fight"][0]["id"]))
    assert fights.verified(record)["winner"].startswith("Former player")
    assert "1492" in (await bob.run("fight leaderboard")).text
    assert "vs **Former player" in (await bob.run("fight history")).text
    await bob.press(await bob.run("fight tournament"), "Fight my match")
    await fights.move(table)
    await gm.run("initiative next")
    assert trackers.acting(table) == "Bo"

    await erase(gm)
    await bob.run("game gm")
    copy = await elsewhere(table)
    answer = await bob.run("game export")
    await import_into(copy, await answer.message.attachments[0].read())
    await copy.gm.press(await copy.gm.run("game delete"), "Delete for good")
    both = await stored()
    await bob.press(await bob.run("game delete"), "Delete for good")
    assert {name for name, rows in (await stored()).items() if rows} <= OUTLIVES_A_GAME
    assert both["fight"], "deleting one game took another's fights"
