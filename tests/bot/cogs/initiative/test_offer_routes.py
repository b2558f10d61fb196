"""An offer that comes up by another route than the board, or while something else happens."""

import pytest

from tests.bot.cogs.initiative.playing import (
    DUELLIST,
    QUILL,
    all_that_a_player_can_learn,
    card,
    d20_fight,
    direct,
    last,
    save_npc,
)
from tests.bot.user_data.test_privacy import erase
from tests.support.campaigns import elsewhere, export_of, import_into
from tests.support.dumps import dump
from tests.support.table import labels_of
from tests.support.trackers import acting, board, board_text, write_sheet

ZARA = """Wounds 30, Initiative 20, Luck 5/5
Duck: blocks, amount 2, when I am about to be hit, costs 1 Luck"""


async def test_a_result_that_came_to_an_offer_still_waits_to_be_confirmed(table):
    await table.change_setting("Initiative", "NPC hit points", "Shown")
    await table.change_setting("Initiative", "Confirm results", "On")
    paladin = "HP 30, DEX 16, Slots1 2/2\nSword: attack, bonus 5, damage 3\nHas: Divine Smite"
    await d20_fight(table, paladin)
    table.dice.load(15)
    await table.alice.press(board(table), "Sword")
    table.dice.load(4, 4)
    told = await table.alice.press(last(table), "Divine Smite")
    assert "59/59 HP" in board_text(table)
    await table.gm.press(told.messages[0], "Apply")
    assert "48/59 HP" in board_text(table)
    assert "**Slots1** 1/2" in await card(table.alice)
    assert acting(table) == "Ogre"


async def test_dismissing_such_a_result_gives_back_what_the_offer_cost(table):
    await table.change_setting("Initiative", "Confirm results", "On")
    paladin = "HP 30, DEX 16, Slots1 2/2\nSword: attack, bonus 5, damage 3\nHas: Divine Smite"
    await d20_fight(table, paladin)
    table.dice.load(15)
    await table.alice.press(board(table), "Sword")
    told = await table.alice.press(last(table), "Divine Smite")
    await table.gm.press(told.messages[0], "Dismiss")
    assert "**Slots1** 2/2" in await card(table.alice)
    table.dice.load(15)
    await table.alice.press(board(table), "Sword")
    assert "Divine Smite" in labels_of(last(table))[0]


@pytest.mark.parametrize("targets", ["Bo", "Bo, Ogre"])
async def test_applying_a_result_can_come_to_an_offer_of_its_own(table, targets):
    await table.change_setting("Initiative", "NPC hit points", "Shown")
    await table.change_setting("Initiative", "Confirm results", "On")
    await d20_fight(table, "HP 30, DEX 16\nBlast: harm, damage 6, area")
    rally = "Rally: heal, amount 4, when I am harmed, costs 1 Wind"
    await write_sheet(table.bob, "Bo", f"HP 20, DEX 2, Wind 1/1\n{rally}")
    await table.bob.run("initiative join")
    await table.gm.press(
        (await table.alice.run("action", name="Blast", target=targets)).messages[0], "Apply"
    )
    await table.bob.press(last(table), "Rally")
    assert "18/20 HP" in board_text(table)
    assert ("53/59 HP" in board_text(table)) == ("Ogre" in targets)


async def test_each_target_of_a_confirmed_result_gets_their_own_offer(table):
    await table.change_setting("Initiative", "Confirm results", "On")
    await d20_fight(table, "HP 30, DEX 16\nBlast: harm, damage 6, area")
    sheet = "HP 20, DEX 2, Wind 1/1\nRally: heal, amount 4, when I am harmed, costs 1 Wind"
    targets = {"Bo": table.bob, "Cy": table.spectator}
    for name, person in targets.items():
        await write_sheet(person, name, sheet)
        await person.run("initiative join")
    await table.alice.pick(board(table), *targets, menu="Target")
    await table.gm.press((await table.alice.press(board(table), "Blast")).messages[0], "Apply")
    for name, person in targets.items():
        assert acting(table) == "Quill"
        await table.restart()
        await person.press(last(table), "Rally")
        assert f"{name} · 18/20 HP" in board_text(table)
    assert acting(table) == "Ogre"


@pytest.fixture
async def zara(table):
    await table.gm.run("game rulebook", name="percentile")
    await write_sheet(table.alice, "Zara", ZARA)
    await table.alice.run("initiative join")
    return table


async def test_a_ray_gun_uses_its_charges_once_across_an_offer(zara):
    await write_sheet(zara.bob, "Bo", "Wounds 9, BS 90")
    await zara.bob.run("gear give", item="handheld", character="Bo")
    zara.dice.load(7, 3, 3)
    await zara.bob.run("gear fire", range=5, target="Zara", charges=2)
    assert "10/10" in await card(zara.bob)
    offer = last(zara)
    await zara.restart()
    told = await zara.alice.press(offer, "Duck")
    assert "**Hit**" in told.text
    assert "8/10" in told.text
    assert "8/10" in await card(zara.bob)
    assert "**Luck** 4/5" in await card(zara.alice)


async def test_each_of_several_npcs_attacks_is_made_once_across_its_offer(zara):
    zara.dice.load(10, 5)
    await zara.gm.run("tactics attack", skill=50, damage="d6", target="Zara", attackers=3)
    zara.dice.load(90, 20, 4)
    second = await zara.alice.press(last(zara), "Duck")
    assert "**Miss**" in second.text
    await zara.alice.press(last(zara), "No")
    assert "23/30 Wounds" in board_text(zara)
    assert "**Luck** 4/5" in await card(zara.alice)


async def test_a_game_that_is_moved_in_mid_offer_plays_that_action_afresh(table):
    await d20_fight(table, QUILL)
    table.dice.load(9, 9)
    await table.gm.press(board(table), "Club")
    other = await elsewhere(table)
    assert "Imported" in (await import_into(other, await export_of(table))).text
    await other.gm.run("initiative show")
    assert "30/30 HP" in board_text(other)
    table.dice.load(9, 5)
    await other.gm.press(board(other), "Club")
    await other.alice.press(last(other), "No")
    assert "25/30 HP" in board_text(other)

    [offer] = (each for each in table.alice.history() if "Shield" in labels_of(each))
    await table.alice.press(offer, "No")
    assert "21/30 HP" in board_text(table)


@pytest.mark.parametrize("whose", ["theirs", "an NPC's"])
async def test_a_player_who_erases_their_data_in_mid_offer_leaves_no_trace(table, whose):
    await d20_fight(table, QUILL, *[DUELLIST] * (whose != "theirs"))
    table.dice.load(9, 4)
    await table.gm.press(board(table), "Club" if whose == "theirs" else "Staff")
    offer = next(each for each in reversed(table.gm.history()) if "No" in labels_of(each))
    await erase(table.alice)
    stored = str(await dump(table.bot.database))
    assert "Quill" not in stored
    assert str(table.alice.id) not in stored
    assert "no longer open" in (await table.gm.press(offer, "No")).text
    was_up = acting(table)
    await table.gm.run("initiative next")
    assert acting(table) != was_up


@pytest.mark.parametrize("is_answered", [False, True])
async def test_nor_does_one_who_is_only_another_target_of_what_waits(table, is_answered):
    await table.gm.run("game rulebook", name="d20")
    rally = "Rally: heal, amount 4, when I am harmed, costs 1 Wind"
    await write_sheet(table.alice, "Quill", f"HP 20, Wind 1/1\n{rally}")
    await write_sheet(table.bob, "Bo", "HP 9\nBlast: harm, damage 6, area")
    await write_sheet(table.spectator, "Cyprian", "HP 9")
    offer = await table.bob.run("action", name="Blast", target="Quill, Cyprian")
    if is_answered:
        await table.alice.press(offer, "Rally")
    await erase(table.spectator)
    stored = str(await dump(table.bot.database))
    assert str(table.spectator.id) not in stored
    assert "Cyprian" not in stored


@pytest.mark.parametrize("answer", [None, "No", "Never use"])
async def test_a_secret_npcs_offer_reaches_a_player_by_no_route(table, answer):
    await d20_fight(table, QUILL, DUELLIST)
    table.dice.load(9, 4)
    await table.alice.press(board(table), "Staff")
    await table.alice.run("action", name="Staff")
    if answer:
        await (table.gm.press if answer == "No" else table.gm.pick)(direct(table.gm), answer)
        assert "Staff → **Ogre** · **Hit**" in table.spectator.sees()
    assert "Parry" not in await all_that_a_player_can_learn(table, table.alice)


@pytest.mark.parametrize("answer", [None, "No", "Shield"])
async def test_a_hidden_attacker_reaches_a_player_by_no_route(table, answer):
    await d20_fight(table, QUILL, hidden=True)
    table.dice.load(9, 9)
    await table.gm.run("action", name="Club", by="Ogre", target="Quill")
    offer = last(table)
    await table.alice.press(board(table), "Staff")
    if answer:
        await table.alice.press(offer, answer)
    known = await all_that_a_player_can_learn(table, table.alice)
    assert [word for word in ("Ogre", "Club") if word in known] == []


async def test_a_hidden_npcs_offer_on_a_players_blow_is_kept_from_them(table):
    await d20_fight(table, "HP 30, DEX 16\nJab: harm, damage 6")
    spite = "Spite: harm, damage 1, when an ally goes down, at my foes, optional\nAsk: Spite"
    await save_npc(table, "Shade", f"HP 9, DEX 2\n{spite}")
    await table.gm.run("npc add", name="Shade", hidden=True)
    await table.gm.run("initiative damage", name="Ogre", amount="58")
    await table.alice.press(board(table), "Jab")
    await table.alice.press(board(table), "Next")
    await table.gm.press(direct(table.gm), "Spite")
    assert "29/30 HP" in board_text(table)
    known = await all_that_a_player_can_learn(table, table.alice)
    assert [word for word in ("Shade", "Spite") if word in known] == []
