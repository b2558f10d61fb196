"""An act follows the same rules whichever command or button makes it."""

import re

import pytest

from tests.support.table import labels_of
from tests.support.trackers import board_text, write_sheet

ANA = "HP 20, Slots 3/3\nFlamer: attack, bonus 5, damage d6+4 fire, costs 1 Slots"
OGRE = "HP 30\nClub: attack, bonus 6, damage d8+4, 2 per fight"
FIRE_BY_ROUTE = {
    "action": {"name": "Flamer"},
    "tactics attack": {"skill": 60, "damage": "d6+4 fire"},
    "gear fire": {"skill": 60, "range": 1},
}


@pytest.fixture
async def fight(table):
    """Ana, who is up, an imp that is immune to fire, and an orc that is not."""
    gm, alice = table.gm, table.alice
    await gm.run("game rulebook", name="d20")
    await table.change_setting("Initiative", "NPC hit points", "Shown")
    await write_sheet(alice, "Ana", ANA)
    await gm.run("gear define", name="Heat ray", short=1, long=2, extreme=3, damage="d6+4 fire")
    await gm.run("gear give", item="Heat ray", character="Ana")
    await alice.run("initiative join", speed=50)
    for name, sheet in (("Imp", "HP 30\nImmune: fire"), ("Orc", "HP 30")):
        await write_sheet(gm, name, sheet, npc=True)
        await gm.run("npc add", name=name)
    await gm.run("initiative next")
    return table


async def hit_points(table, name):
    """Return them as the GM's list of the whole order has them, such as `23/30`."""
    details = (await table.gm.run("initiative details")).text
    return re.search(rf"{name}\b.*?(\d+/\d+) HP", details)[1]


@pytest.mark.parametrize("route", FIRE_BY_ROUTE)
async def test_fire_harms_only_those_who_are_not_immune(fight, route):
    fight.dice.load(15, 3)
    shrugged_off = await fight.alice.run(route, target="Imp", **FIRE_BY_ROUTE[route])
    assert "**0** damage · 7 before immunity" in shrugged_off.text
    assert await hit_points(fight, "Imp") == "30/30"

    fight.dice.load(15, 3)
    await fight.alice.run(route, target="Orc", **FIRE_BY_ROUTE[route])
    assert await hit_points(fight, "Orc") == "23/30"


@pytest.mark.parametrize("route", FIRE_BY_ROUTE)
async def test_someone_who_is_down_cannot_attack(fight, route):
    await fight.gm.run("initiative damage", name="Ana", amount="20")
    seen = fight.spectator.sees()
    refused = await fight.alice.run(route, target="Orc", **FIRE_BY_ROUTE[route])
    assert refused.private
    assert refused.text == "Ana is down."
    assert fight.spectator.sees() == seen


@pytest.fixture
async def ogre_card(fight):
    """The card of an ogre who is hidden on the tracker."""
    card = await write_sheet(fight.gm, "Ogre", OGRE, npc=True)
    await fight.gm.run("npc add", name="Ogre", hidden=True)
    return card


async def club_ana(table, card):
    return await table.gm.pick(await table.gm.press(card, "Club"), "Ana")


async def test_a_hidden_npcs_card_acts_in_secret_and_spends_its_combatants_uses(fight, ogre_card):
    seen = fight.spectator.sees()
    fight.dice.load(2)
    missed = await club_ana(fight, ogre_card)
    assert missed.private
    assert "**Miss**" in missed.text
    assert fight.spectator.sees() == seen

    fight.dice.load(15, 3)
    await fight.gm.run("action", name="Club", by="Ogre", target="Ana")
    assert "Club has no uses left" in (await club_ana(fight, ogre_card)).text
    assert await hit_points(fight, "Ana") == "13/20"


async def test_a_hit_from_a_hidden_npcs_card_names_nobody_to_the_table(fight, ogre_card):
    fight.dice.load(15, 3)
    assert (await club_ana(fight, ogre_card)).private
    assert await hit_points(fight, "Ana") == "13/20"
    assert not re.search("Ogre|Club", fight.spectator.sees())


async def test_a_hidden_npcs_card_is_refused_once_it_is_down(fight, ogre_card):
    await fight.gm.run("initiative damage", name="Ogre", amount="30")
    refused = await club_ana(fight, ogre_card)
    assert refused.private
    assert "is down" in refused.text
    assert await hit_points(fight, "Ana") == "20/20"


@pytest.fixture
async def unleashed(fight):
    """Ana's hit on the orc for 7 and two dice of momentum, which waits for the GM."""
    await fight.change_setting("Initiative", "Confirm results", "On")
    await fight.alice.run("momentum gain", dice=2, character="Ana")
    fight.dice.load(2, 3, 15, 3)
    answer = await fight.alice.run("action", name="Flamer", target="Orc", unleash=True)
    assert await standing(fight) == {"Orc": "30/30", "slots": "2/3", "has momentum": False}
    return answer.messages[0]


async def standing(table):
    card = (await table.alice.run("character show")).text
    return {
        "Orc": await hit_points(table, "Orc"),
        "slots": re.search(r"\d/3\b", card)[0],
        "has momentum": "🔥 2" in board_text(table),
    }


async def test_dismiss_gives_back_the_cost_and_the_momentum(fight, unleashed):
    await fight.gm.press(unleashed, "Dismiss")
    assert await standing(fight) == {"Orc": "30/30", "slots": "3/3", "has momentum": True}


@pytest.mark.parametrize("meanwhile", [False, True], ids=["at once", "after another change"])
async def test_undo_after_apply_takes_back_the_whole_action(fight, unleashed, meanwhile):
    if meanwhile:
        await fight.bob.run("supply add", name="Rope")
    applied = await fight.gm.press(unleashed, "Apply")
    assert await standing(fight) == {"Orc": "18/30", "slots": "2/3", "has momentum": False}
    undone = await fight.gm.press(applied.messages[0], "Undo")
    assert await standing(fight) == {"Orc": "30/30", "slots": "3/3", "has momentum": True}
    assert labels_of(undone.messages[0]) == ["Redo"]
