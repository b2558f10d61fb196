"""What the rules do by themselves, as the board tells it to each viewer."""

import re

import pytest

from rules.rulebooks.reader import shipped
from tests.bot.cogs.initiative.playing import (
    MIRA,
    all_that_a_player_can_learn,
    card,
    d20_fight,
    direct,
    save_npc,
)
from tests.support.campaigns import elsewhere, export_of, import_into
from tests.support.random_tables import saved
from tests.support.table import controls_of
from tests.support.trackers import acting, board, write_sheet

DRAKE = """HP 59, DEX 12
Breath: DEX save, DC 30, damage 2 fire, recharge 5
Nip: attack, bonus 1, damage 1"""
MAIMING = """
[[triggers]]
name = "Wound"
on = "harmed"
outcomes = [{ name = "Maimed", grade = "critical", table = "Injuries" }]
"""


def order(table):
    return board(table).embeds[0].description


async def test_a_hero_at_0_is_dying_on_the_board_and_each_death_save_is_one_line(table):
    await d20_fight(table, MIRA)
    await table.gm.run("initiative damage", name="Quill", amount="20")
    assert "0/20 HP · down · Dying" in order(table)
    await table.gm.run("initiative next")
    for face, state in [(12, "Successes 1"), (1, "Failures 2"), (9, "dead")]:
        table.dice.load(face)
        await table.gm.press(board(table), "Next")
        [line] = (each for each in board(table).content.splitlines() if f"\\[{face}\\]" in each)
        assert line.startswith("⚙️ **Quill**: Death save")
        assert state in order(table)
    assert "Dying" not in order(table)


async def test_healing_wakes_a_dying_hero_who_stands_up_on_their_turn(table):
    await d20_fight(table, MIRA)
    await table.gm.run("initiative next")
    await table.gm.run("initiative damage", name="Quill", amount="20")
    await table.gm.run("initiative heal", name="Quill", amount="3")
    assert "Quill · 3/20 HP · Prone\n" in order(table)
    await table.gm.run("initiative next")
    assert "**Quill** · 3/20 HP\n" in order(table)


async def test_only_the_gm_knows_a_dead_npc_from_one_that_may_get_up(table):
    await d20_fight(table, MIRA, "HP 5, DEX 2")
    await table.gm.run("initiative damage", name="Ogre", amount="5")
    assert "~~Ogre~~ · down" in order(table)
    assert "dead" not in (await table.alice.run("initiative details")).text
    assert "dead" in (await table.gm.run("initiative details")).text


async def test_the_board_shows_who_concentrates_until_they_fail_a_save(table):
    await d20_fight(table, "HP 30, DEX 16, Slots1 1/1\nHas: Bless")
    await table.alice.run("action", name="Bless")
    for face, holds in [(9, True), (8, False)]:
        table.dice.load(face, 1)
        await table.gm.run("initiative damage", name="Quill", amount="4")
        assert ("Concentrating" in order(table), "Blessed" in order(table)) == (holds, holds)


@pytest.mark.parametrize(("secrecy", "is_known"), [("Shown", True), ("Hidden", False)])
async def test_a_recharge_is_shown_only_to_those_who_may_know(table, secrecy, is_known):
    await table.change_setting("Initiative", "NPC hit points", secrecy)
    await d20_fight(table, MIRA, DRAKE)
    await table.gm.run("initiative next")
    await table.gm.press(board(table), "Breath")
    assert "Breath recharging" in (await table.gm.run("initiative details")).text
    assert ("Breath recharging" in order(table)) == is_known
    table.dice.load(4)
    await table.alice.press(board(table), "Next")
    assert not any(each.get("label", "").startswith("Breath") for each in controls_of(board(table)))
    told = board(table) if is_known else direct(table.gm)
    assert "Breath does not recharge" in told.content
    assert ("recharg" in await all_that_a_player_can_learn(table, table.alice)) == is_known


async def test_a_trait_that_is_left_to_the_gm_is_shown_to_them_alone_on_its_turn(table):
    await d20_fight(table, MIRA, "HP 9, DEX 2\nReminder: Its stench sickens those beside it.")
    await table.alice.press(board(table), "Next")
    assert "📌 **Ogre**: Its stench sickens" in direct(table.gm).content
    assert "stench" not in await all_that_a_player_can_learn(table, table.alice)


@pytest.mark.parametrize("passer", ["alice", "gm"])
async def test_the_longest_reminders_come_whole_and_crowd_out_no_secret_roll(table, passer):
    reminders = [f"Trait {number} {'x' * 590}." for number in range(20)]
    sheet = "\n".join([f"# Drake\n{DRAKE}", *(f"Reminder: {each}" for each in reminders)])
    await d20_fight(table, MIRA, "HP 9, DEX 2")
    await table.gm.press(await table.gm.run("npc import", file=("a.txt", sheet.encode())), "Save")
    await table.gm.run("initiative add", name="Drake", hide_hp=True)
    await table.gm.run("action", name="Breath", by="Drake", target="Quill")
    table.dice.load(6)
    await getattr(table, passer).press(board(table), "Next")
    directs = (message.content for message in table.gm.actor.user.dm_channel.history())
    told = "\n".join([table.gm.sees(), *directs])
    assert [told.count(each) for each in (*reminders, "Breath recharges")] == [1] * 21


async def test_a_card_has_the_note_of_a_trait_and_no_track_that_only_keeps_a_turns_count(table):
    await d20_fight(table, "HP 9, Level 3, Slots2 2/2\nHas: Defense, Heat Metal, Sneak Attack")
    shown = await card(table.alice)
    assert "📝 **Defense** It needs armor." in shown
    assert re.findall(r"\*\*([\w ]+)\*\* \d+/\d+", shown) == ["HP", "Slots2", "Hit dice"]


@pytest.mark.parametrize("kept", ["shared", "secret", "missing"])
async def test_an_outcome_rolls_on_the_gms_table(table, kept):
    await d20_fight(table, MIRA)
    book = shipped("d20").text + MAIMING
    await table.gm.run("game rulebook", file=("ours.toml", book.encode()))
    if kept != "missing":
        await saved(table, "A lost tooth\nA lost ear", name="Injuries")
    if kept == "shared":
        await table.gm.run("table share", name="Injuries")
    table.dice.load(15, 1, 2)
    told = await table.alice.press(board(table), "Mace")
    assert "Maimed" in told.text
    result = "this game has no table of that name" if kept == "missing" else "A lost ear"
    line = f"📜 Injuries for **Ogre**: {result}"
    assert (told.text if kept == "shared" else direct(table.gm).content).count(line) == 1
    assert (result in await all_that_a_player_can_learn(table, table.alice)) == (kept == "shared")


@pytest.fixture
async def cairn(table):
    """Quill and Bo against three newts, with Quill up in round 2."""
    await table.change_setting("Initiative", "NPC hit points", "Shown")
    await table.gm.run("game rulebook", name="cairn")
    await write_sheet(table.alice, "Quill", "HP 12, DEX 18\nAxe: attack, damage d8")
    await write_sheet(table.bob, "Bo", "HP 12, DEX 17\nSpear: attack, damage d8")
    await save_npc(table, "Newt", "HP 20, DEX 5\nBite: attack, damage d6")
    for person in (table.alice, table.bob):
        await person.run("initiative join")
    await table.gm.run("npc add", name="3 Newt")
    table.dice.load(1, 1)
    for _ in range(6):
        await table.gm.run("initiative next")
    assert acting(table) == "Quill"
    return table


@pytest.mark.parametrize("presses", [["All 3 attack"], ["Bite"] * 3])
async def test_only_the_highest_die_of_cairns_copies_counts(cairn, presses):
    for _ in range(2):
        await cairn.gm.run("initiative next")
    cairn.dice.load(4, 5, 3)
    for label in presses:
        await cairn.gm.press(board(cairn), label)
        await cairn.restart()
    assert "**Quill** · Party · 7/12 HP" in order(cairn)


async def test_attacks_that_are_being_made_together_move_with_the_game(cairn):
    await cairn.alice.pick(board(cairn), "Attack together")
    cairn.dice.load(6, 4)
    await cairn.alice.press(board(cairn), "Axe")
    other = await elsewhere(cairn)
    await import_into(other, await export_of(cairn))
    await other.bob.run("initiative show")
    await other.bob.press(board(other), "Spear")
    assert "**Newt 1** · Enemies · 14/20 HP" in order(other)


@pytest.mark.parametrize(("is_together", "points"), [(True, 14), (False, 10)])
async def test_cairns_players_attack_together_by_the_menu(cairn, is_together, points):
    if is_together:
        await cairn.alice.pick(board(cairn), "Attack together")
    cairn.dice.load(6, 4)
    await cairn.alice.press(board(cairn), "Axe")
    await cairn.bob.press(board(cairn), "Spear")
    assert f"**Newt 1** · Enemies · {points}/20 HP" in order(cairn)


async def test_the_closing_message_names_the_conditions_that_outlast_the_fight(d20):
    await write_sheet(d20.alice, "Ada", "AC 10, HP 40")
    await d20.alice.run("initiative join", name="Ada")
    await d20.gm.run("initiative add", name="Imp", hp="5")
    for name, condition in (("Ada", "Poisoned"), ("Ada", "Distracted"), ("Imp", "Blinded")):
        await d20.gm.run("initiative condition", name=name, condition=condition)
    assert (await d20.gm.run("initiative end")).text.endswith("Still in effect: Ada (Poisoned)")


async def test_nobody_who_is_unconscious_is_said_to_get_up_as_the_fight_ends(d20):
    await write_sheet(d20.alice, "Ada", "AC 10, HP 40")
    await d20.alice.run("initiative join", name="Ada")
    await d20.gm.run("initiative damage", name="Ada", amount="40")
    closing = (await d20.gm.run("initiative end")).text
    assert "Ada (Dying, Prone)" in closing
    assert "Prone ends" not in closing
