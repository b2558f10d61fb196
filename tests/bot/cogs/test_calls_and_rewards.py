"""The GM's call for a roll, and the form that awards experience and loot."""

import pytest

from tests.bot.cogs.initiative.playing import all_that_a_player_can_learn, card, last, save_npc
from tests.support.table import labels_of, text_of
from tests.support.trackers import acting, board, write_sheet

MIRA = "Level 1, XP 200, AC 16, HP 30, DEX 14\nMace: attack, bonus 30, damage 50"
TAM = "Level 7, HP 30, DEX 18, Thieves' Tools +7\nHas: Evasion"


@pytest.fixture
async def party(table):
    await table.gm.run("game gm")
    await table.gm.run("game rulebook", name="d20")
    await write_sheet(table.alice, "Mira", MIRA)
    await write_sheet(table.bob, "Tam", TAM)


async def call_form(table, roll):
    panel = await table.gm.press(await table.gm.run("screen"), "Call for a roll")
    return await table.gm.pick(panel, roll)


async def call(table, roll, **fields):
    return await table.gm.fill(await call_form(table, roll), **fields)


def gathered(table):
    starts = ("🎲 The GM calls", "🎲 Everyone has rolled")
    [message] = (each for each in table.spectator.history() if each.content.startswith(starts))
    return message


def picks(form, *labels):
    options = form.form["components"][0]["component"]["options"]
    return [each["value"] for each in options if each["label"] in labels]


@pytest.mark.usefixtures("party")
async def test_each_answers_a_trap_in_one_press_and_the_dc_stays_secret(table):
    table.dice.load(6, 5)
    asked = await call(table, "DEX save", DC="17", harm="2d6 fire", how=["half"], reason="Flames!")
    assert asked.private
    assert set(asked.pings) == {table.alice.id, table.bob.id}
    assert "yet to make" in (await table.spectator.press(gathered(table), "Roll DEX")).text
    assert "Only the GM" in (await table.bob.press(gathered(table), "Roll for the rest")).text
    table.dice.load(14)
    await table.alice.press(gathered(table), "Roll DEX")
    assert "yet to make" in (await table.alice.press(gathered(table), "Roll DEX")).text
    await table.restart()
    table.dice.load(14)
    await table.bob.press(gathered(table), "Roll DEX")
    told = text_of(gathered(table))
    assert "**Mira**: DEX save · **Fails** · **11** damage · 19/30 HP" in told
    assert "**Tam**: DEX save · **Saves**" in told
    assert not labels_of(gathered(table))
    assert "30/30" in await card(table.bob)
    learnt = await all_that_a_player_can_learn(table, table.alice)
    assert "DC 17" not in learnt
    assert "difficulty" not in learnt


@pytest.mark.usefixtures("party")
async def test_the_gm_rolls_for_the_rest_and_an_undo_opens_the_call_again(table):
    await call(table, "Stealth check", DC="13", harm="7", how=["open", "half"])
    table.dice.load(10, 10)
    await table.gm.press(gathered(table), "Roll for the rest")
    assert "DC 13" in text_of(gathered(table))
    assert "23/30" in await card(table.alice)
    assert "27/30" in await card(table.bob)
    await table.gm.press(await table.gm.run("screen"), "Undo")
    assert "30/30" in await card(table.alice)
    assert "⏳ **Mira**" in text_of(gathered(table))


@pytest.mark.usefixtures("party")
async def test_a_call_can_be_for_some_and_can_leave_the_totals_to_the_gm(table):
    form = await call_form(table, "WIS save")
    assert "Give a DC" in (await table.gm.fill(form, harm="d6")).text
    form = await call_form(table, "WIS save")
    table.dice.load(3, 9)
    await table.gm.fill(form, who=picks(form, "Mira"), how=["now", "advantage"])
    told = text_of(gathered(table))
    assert "**Rolled**" in told
    assert "Tam" not in told
    assert "Left out" in (await call(table, "Thieves Tools")).text


async def test_an_offer_on_a_called_roll_is_gathered_once_it_is_answered(table):
    await table.gm.run("game gm")
    await table.gm.run("game rulebook", name="d20")
    await write_sheet(table.alice, "Mira", "Level 2, HP 20\nHas: Tactical Mind")
    await call(table, "Athletics check", DC="17", harm="5")
    table.dice.load(12)
    await table.alice.press(gathered(table), "Roll Ath")
    offer = last(table)
    assert "waits for an answer" in (await table.alice.press(gathered(table), "Roll Ath")).text
    message_id = gathered(table).id
    table.dice.load(2)
    await table.alice.press(offer, "Tactical Mind")
    [message] = (each for each in table.spectator.history() if each.id == message_id)
    assert "**Failure**" in text_of(message)
    assert "15/20" in await card(table.alice)
    assert "DC 17" not in await all_that_a_player_can_learn(table, table.alice)


@pytest.mark.usefixtures("party")
async def test_a_call_in_a_fight_shows_on_the_board_and_takes_no_turn(table):
    await table.gm.run("initiative start", mode="speed")
    await table.gm.press(board(table), "Party")
    await table.gm.press(board(table), "Next")
    table.dice.load(1, 1)
    await call(table, "CON save", DC="15", harm="4 poison", how=["now"])
    assert board(table).embeds[0].description.count("26/30") == 2
    assert acting(table) == "Tam"
    assert "off turn" not in table.spectator.sees()


@pytest.mark.parametrize(
    ("book", "sheet", "roll", "faces", "left"),
    [
        ("cairn", "HP 6, DEX 9", "DEX save", [12], "2/6"),
        ("cairn", "HP 6, DEX 9", "DEX save", [11], "6/6"),
        ("old-school", "HP 6, breath_save 15", "Breath save", [12], "2/6"),
        ("percentile", "Wounds 6, Cl 30", "Cl check", [33], "2/6"),
        ("2d6", "HP 6, DEX +1", "DEX check", [2, 2], "6/6"),
    ],
)
async def test_a_game_with_no_dc_takes_a_modifier(table, book, sheet, roll, faces, left):
    await table.gm.run("game gm")
    await table.gm.run("game rulebook", name=book)
    await write_sheet(table.alice, "Mira", sheet)
    table.dice.load(*faces)
    await call(table, roll, modifier="+2", harm="4", how=["now"])
    assert left in await card(table.alice)


@pytest.mark.usefixtures("party")
async def test_a_fight_ends_with_one_form_for_experience_and_loot(table):
    await save_npc(table, "Rat", "HP 1, AC 1\nNotes: Challenge 1/2 (125 XP)")
    await table.gm.run("initiative start", mode="speed")
    await table.gm.press(board(table), "Party")
    await table.gm.run("initiative add", name="3 Rat")
    await table.gm.press(board(table), "Next")
    for rat in ("Rat 1", "Rat 2"):
        await table.gm.run("initiative damage", name=rat, amount="5")
    ended = await table.gm.run("initiative end")
    assert "Only the GM" in (await table.alice.press(ended, "Experience")).text
    form = await table.gm.press(ended, "Experience")
    assert form.form["components"][1]["component"]["value"] == "250"
    told = await table.gm.fill(form, experience="250", loot="5 gp, key to the crypt, ring to Tam")
    assert "**Mira**: 125 XP (now 325), 2 gp, 5 silver, key to the crypt" in told.text
    assert "**Tam**: 125 XP (now 23,125), 2 gp, 5 silver, ring" in told.text
    assert "**Mira** has earned level 2" in told.text
    assert told.pings == [table.alice.id]
    assert "Level 2 is earned" in await card(table.alice)
    await table.gm.press(await table.gm.run("screen"), "Undo")
    assert "100 XP to the next level" in await card(table.alice)
    assert "ring" not in await card(table.bob)


@pytest.mark.usefixtures("party")
async def test_a_faulty_award_changes_nothing(table):
    form = await table.gm.press(await table.gm.run("screen"), "Experience")
    refused = await table.gm.fill(form, experience="lots", loot="10 gold")
    assert refused.private
    assert "gold" not in await card(table.alice)


@pytest.mark.parametrize("how", [[], ["now"]])
@pytest.mark.usefixtures("party")
async def test_an_undone_call_is_marked_until_it_is_redone(table, how):
    await call(table, "DEX save", DC="40", harm="7", how=how)
    posted = gathered(table)
    buttons = labels_of(posted)
    undone = await table.gm.run("undo")
    [marked] = (each for each in table.spectator.history() if each.id == posted.id)
    assert "Undone by" in marked.content
    assert not labels_of(marked)
    await table.gm.press(undone, "Redo")
    assert (gathered(table).id, labels_of(gathered(table))) == (posted.id, buttons)
