"""The GM's screen stays true while it is used, and takes what a GM would type."""

import discord
import pytest

from tests.support.table import labels_of, text_of
from tests.support.trackers import board

WOLF = "# Wolf\nAC 13, HP 4\nBite: attack, bonus +4, damage 1d4"
ALLOW, DENY = (discord.PermissionOverwrite(view_channel=seen) for seen in (True, False))


def now_shown(person, answer):
    return next(each for each in person.history() if each.id == answer.messages[0].id)


def to_set_up(message):
    return "".join(field.value for field in message.embeds[0].fields if "set up" in field.name)


async def test_the_open_screen_follows_the_setting_up_and_each_reply_leads_back(table):
    gm = table.gm
    screen = await gm.run("screen")

    async def tool(label):
        assert label in to_set_up(now_shown(gm, screen))
        return await gm.pick(now_shown(gm, screen), label)

    picked = await gm.pick(await tool("Pick a rulebook"), "d20")
    assert "rulebook" not in to_set_up(now_shown(gm, screen))
    assert "now plays by" in table.alice.sees()
    wolf = await gm.press(await gm.fill(await tool("Paste creatures"), text=WOLF), "Save")
    assert "creatures" not in to_set_up(now_shown(gm, screen))
    road = await gm.fill(await tool("Paste a random table"), text="A wolf\nRain", name="Road")
    saved = await gm.press(road, "Save, hidden")
    assert "table" not in to_set_up(now_shown(gm, screen))
    assert "Roll on Road" in text_of(now_shown(gm, screen))
    for reply in (picked, wolf, saved):
        back = await gm.press(now_shown(gm, reply), "Back to the screen")
        assert back.private
        assert "Roll on Road" in back.text
    assert "Road" not in table.alice.sees()


async def test_a_former_gms_screen_learns_nothing_more(table):
    screen = await table.gm.run("screen")
    await table.gm.run("game gm", member=table.alice, change="hand over")
    await table.alice.run("encounter start", name="Assassins")
    await table.gm.run("supply add", name="Rope")
    assert "Assassins" not in text_of(now_shown(table.gm, screen))


@pytest.mark.parametrize(
    ("pace", "faces", "wait", "passed"),
    [
        ("1-in-6", [2, 1], "1 week", "2 turns pass, and then"),
        ("1-2 on a d6", [3, 3, 2], "30 minutes", "3 turns pass, and then"),
        ("d8 hours", [2], "1 day", "2 hours pass, and then"),
        ("1 in 6 every 30 minutes", [1], "1 hour", "3 turns pass, and then"),
        ("1 in 6 each week", [1], "2 weeks", "7 days pass, and then"),
    ],
)
async def test_timers_and_waits_are_read_as_a_gm_writes_them(table, pace, faces, wait, passed):
    gm = table.gm
    form = await gm.pick(await gm.run("screen"), "Set an encounter timer")
    table.dice.load(*faces)
    screen = await gm.fill(form, name="Wolves", pace=pace)
    assert passed in (await gm.fill(await gm.press(screen, "Wait…"), span=wait)).text


async def test_a_tick_takes_minutes_and_weeks(table):
    await table.gm.run("encounter tick", amount=30, unit="minutes")
    await table.gm.run("encounter tick", amount=1, unit="week")
    assert "Day 8, hour 1, turn 4" in (await table.gm.run("screen")).text


async def test_a_fight_with_one_side_in_view_is_recapped_as_a_sentence(table):
    await table.alice.run("initiative start")
    await table.alice.run("initiative join", name="Bram")
    await table.gm.run("initiative add", name="Lurker", hidden=True)
    await table.gm.press(board(table), "Next")
    recap = (await table.alice.run("recap")).text
    assert "⚔️ A fight began, with Bram." in recap
    assert "Lurker" not in recap


async def test_an_unlinked_prep_channel_offers_its_gm_the_link(table):
    readers = {table.guild.default_role: DENY, table.gm.actor: ALLOW, table.guild.me: ALLOW}
    prep = table.guild.create_text_channel("prep", overwrites=readers)
    await table.env.settle()
    await table.gm.run("encounter start", name="Wolves")
    assert "/screen here to link" in (await table.gm.run("encounter status", at=prep)).text
    await table.gm.run("roll", dice="d20", at=prep)
    linked = await table.gm.press(await table.gm.run("screen", at=prep), "Link to #table")
    assert "Wolves" in linked.text
    assert "secrets there" in linked.text


async def test_someone_who_runs_no_game_is_offered_only_the_claim(table):
    lobby = table.guild.create_text_channel("lobby")
    await table.env.settle()
    assert labels_of(await table.alice.run("screen", at=lobby)) == ["Claim the game"]
