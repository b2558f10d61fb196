"""The GM's private buttons: legendary actions, a hidden NPC's turn, and overruling morale."""

import pytest

from tests.bot.cogs.initiative.playing import (
    MIRA,
    all_that_a_player_can_learn,
    d20_fight,
    direct,
    save_npc,
)
from tests.support.table import labels_of, text_of
from tests.support.trackers import acting, board, board_text, write_sheet

WYRM = """AC 11, HP 59, DEX 12, Legendary_actions 2/2 per turn
Club: attack, bonus 6, damage 5
Sweep: attack, bonus 6, damage 3, when another's turn ends, at a foe, costs 1 Legendary_actions
Mend: heal, amount 4, when another's turn ends, at me, costs 2 Legendary_actions"""


@pytest.fixture(params=["direct message", "GM's channel"])
async def to_gm(request, table):
    """Gives the last thing that the GM was told while a player acted."""
    if request.param == "direct message":
        return lambda: direct(table.gm)
    channel = await table.link_gm_channel()
    return lambda: table.gm.history(channel)[-1]


@pytest.mark.parametrize("thread", [False, True])
async def test_a_legendary_action_is_offered_between_turns_and_nobody_waits(table, to_gm, thread):
    place = await d20_fight(table, MIRA, WYRM, thread=thread)
    await table.alice.press(board(table, place), "Next")
    offer = to_gm()
    assert "**Ogre** can act between turns (2/2 Legendary actions)" in offer.content
    assert labels_of(offer) == ["Sweep", "Mend"]
    assert "**Ogre** is up" in board(table, place).content
    assert "Sweep" not in table.alice.sees(place)

    await table.restart()
    table.dice.load(15)
    await table.gm.press(offer, "Sweep")
    assert "**Ogre**: Sweep → **Quill** · **Hit** · **3** damage" in table.spectator.sees(place)
    assert "off turn" not in table.spectator.sees(place)
    assert "17/20 HP" in text_of(board(table, place))
    assert "its moment has passed" in (await table.gm.press(offer, "Sweep")).text
    assert "Legendary" not in await all_that_a_player_can_learn(table, table.alice)


async def test_a_legendary_action_is_aimed_by_a_menu_and_can_come_to_an_offer(table, to_gm):
    await d20_fight(table, MIRA, WYRM)
    await write_sheet(table.bob, "Bo", "AC 13, HP 9, DEX 2, Slots1 1/1\nHas: Shield")
    await table.bob.run("initiative join")
    await table.alice.press(board(table), "Next")
    table.dice.load(9)
    await table.gm.pick(await table.gm.press(to_gm(), "Sweep"), "Bo")
    told = await table.bob.press(table.bob.history()[-1], "No")
    assert "Sweep → **Bo** · **Hit** · **3** damage · 6/9 HP" in told.text
    assert acting(table) == "Ogre"


async def test_details_brings_the_legendary_actions_back_for_the_gm_alone(table):
    await d20_fight(table, MIRA, WYRM)
    await table.gm.run("initiative damage", name="Ogre", amount="10")
    await table.alice.press(board(table), "Next")
    assert "Mend" not in (await table.alice.run("initiative details")).text
    await table.gm.press(await table.gm.run("initiative details"), "Mend")
    details = await table.gm.run("initiative details")
    assert "53/59 HP" in details.text
    assert "between turns" not in details.text


async def test_a_guest_in_the_gms_channel_cannot_press_the_gms_buttons(table):
    channel = await table.link_gm_channel(table.bob.actor)
    await d20_fight(table, MIRA, WYRM)
    await table.alice.press(board(table), "Next")
    assert "Only the GM" in (await table.bob.press(table.bob.history(channel)[-1], "Sweep")).text
    assert "20/20 HP" in board_text(table)


@pytest.mark.parametrize("thread", [False, True])
async def test_a_hidden_npcs_turn_brings_the_gm_its_buttons(table, to_gm, thread):
    place = await d20_fight(table, MIRA, WYRM, thread=thread, hidden=True)
    await table.alice.press(board(table, place), "Next")
    turn = to_gm()
    assert "Hidden, and due to act before this turn: **Ogre**" in turn.content
    table.dice.load(15)
    told = await table.gm.press(turn, "Club")
    assert "Club → **Quill** · **Hit**" in told.text
    assert "15/20 HP" in text_of(board(table, place))
    known = await all_that_a_player_can_learn(table, table.alice)
    assert [word for word in ("Ogre", "Club", "Sweep", "Legendary") if word in known] == []


async def test_every_spell_of_a_hidden_caster_is_within_the_gms_reach(table):
    slots = ", ".join(f"Slots{level} 1/1" for level in range(1, 10))
    sheet = f"HP 9, DEX 2, {slots}\nHas: Bane, Burning Hands, Command, Shatter, Magic Missile"
    await d20_fight(table, MIRA, sheet, hidden=True)
    await table.alice.press(board(table), "Next")
    slots = await table.gm.pick(direct(table.gm), "Magic Missile")
    table.dice.load(1, 1, 1, 1)
    await table.gm.press(slots, "Slot 2")
    assert "12/20 HP" in board_text(table)


async def test_the_gm_overrules_morale_with_one_press(table, to_gm):
    await table.gm.run("game rulebook", name="old-school")
    await write_sheet(table.alice, "Quill", "HP 9, DEX 18\nAxe: attack, bonus 9, damage 9")
    await save_npc(table, "Newt", "HP 2, morale 6\nBite: attack, damage 1")
    await table.gm.run("initiative start", mode="party first")
    await table.alice.run("initiative join")
    await table.gm.run("npc add", name="3 Newt")
    await table.gm.run("initiative next")
    table.dice.load(15, 6, 6)
    await table.alice.press(board(table), "Axe")
    assert "Fled ×2" in board_text(table)
    offer = to_gm()
    await table.gm.press(offer, "Overrule: Newt stays")
    assert "Fled" not in board(table).embeds[0].description
    assert "None of them is fleeing" in (await table.gm.press(offer, "Overrule")).text
    await table.gm.run("initiative next")
    assert acting(table) == "Newt 2"
