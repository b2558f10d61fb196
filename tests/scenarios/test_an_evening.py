"""From an empty channel to next week's recap, with a GM who types nothing but `/screen`."""

import discord

from tests.support.table import labels_of, text_of
from tests.support.trackers import acting, board, board_text, write_sheet

WOLF = "# Wolf\nAC 13, HP 4, DEX 1\nBite: attack, bonus +4, damage 1d4 piercing"
MIRA = "AC 16, HP 24, DEX 18\nMace: attack, bonus +4, damage 1d6+2 bludgeoning"
ALLOW, DENY = (discord.PermissionOverwrite(view_channel=it) for it in (True, False))


async def test_an_evening(new_table):
    table, gm, alice = new_table, new_table.gm, new_table.alice
    readers = {table.guild.default_role: DENY, gm.actor: ALLOW, table.guild.me: ALLOW}
    prep = table.guild.create_text_channel("prep", overwrites=readers)
    await table.env.settle()

    async def screen():
        return await gm.run("screen")

    async def tool(label):
        return await gm.pick(await screen(), label)

    assert "Still to set up" in (await gm.press(await screen(), "Claim the game")).text
    assert "Only the GM" in (await alice.run("screen")).text
    await gm.pick(await tool("Pick a rulebook"), "d20")
    await gm.press(await gm.fill(await tool("Paste creatures"), text=WOLF), "Save")
    road = await gm.fill(await tool("Paste a random table"), text="A wolf\nA wolf", name="Road")
    await gm.press(road, "Save, hidden")
    form = await tool("Set an encounter timer")
    [[choice]] = [it["component"]["options"] for it in form.form["components"][2:]]
    table.dice.load(3)
    await gm.fill(form, name="Prowlers", pace="d10", table=[choice["value"]])
    await gm.pick(await tool("Link a private channel"), "#prep")
    await gm.fill(
        await tool("Set how long"), rounds_a_turn="2", turns_an_hour="6", hours_a_day="24"
    )
    assert "Still to set up" not in (await screen()).text
    await write_sheet(alice, "Mira", MIRA)

    table.dice.load(1)
    travel = await gm.press(await screen(), "+1 hour")
    assert "3 turns pass, and then: **Prowlers**" in travel.text
    assert "Spend the other 3 turns" in labels_of(travel.messages[0])
    assert "wolf" not in alice.sees().lower()
    revealed = await gm.press(travel, "Reveal")
    table.dice.load(1)
    await gm.press(revealed, "Add to tracker")
    table.dice.load(20)
    await alice.press(board(table), "Join")
    for _ in range(4):
        await gm.press(board(table), "Next")
    table.dice.load(9)
    await gm.press(board(table), "Next")
    await table.env.advance_time(1)
    second = gm.history(prep)[-1]
    assert "A wolf" in text_of(second)
    await gm.press(second, "Add hidden")
    assert "Hidden: Wolf" in (await screen()).text
    assert "2 combatants" in board_text(table)

    assert acting(table) == "Mira"
    table.dice.load(19, 6)
    assert "is down" in (await alice.press(board(table), "Mace")).text
    assert "Took back" in (await gm.press(await screen(), "Undo")).text
    assert "Undone by" in alice.sees()
    assert "Wolf · unhurt" in board_text(table)
    await alice.press(board(table), "Next")
    table.dice.load(19, 4)
    await gm.press(board(table), "Bite")
    table.dice.load(19, 6)
    await alice.press(board(table), "Mace")
    assert "**Mira** · 20/24 HP" in (await gm.press(await screen(), "End fight")).text

    await gm.run("encounter pause")
    rested = await gm.fill(await gm.press(await screen(), "Rest"), kind=["long"])
    assert "**Mira** · 24/24 HP" in rested.text
    await table.restart()
    await table.env.advance_time(7 * 24 * 3600)
    recap = (await table.spectator.run("recap")).text
    story = ["A wolf", "Mira", "Fell: Wolf", "The party rested", "Time passed", "24/24 HP"]
    assert sorted(story, key=recap.index) == story
    for person in (alice, table.spectator):
        assert "Prowlers" not in person.sees()
        assert "🔒 Hidden" not in person.sees()
