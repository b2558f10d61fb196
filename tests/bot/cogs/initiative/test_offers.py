"""Offers through the server: asking, answering, standing answers, secrets, undo and restarts."""

import pytest

from tests.bot.cogs.initiative.playing import DUELLIST, QUILL, card, d20_fight, direct, last
from tests.support.table import labels_of, text_of
from tests.support.trackers import acting, board, board_text, pass_turns, write_sheet


@pytest.fixture
async def asked(table):
    """The ogre has rolled 15 against Quill's 13, for 9, and Quill is offered Shield."""
    await d20_fight(table, QUILL)
    table.dice.load(9, 9)
    table.asking = await table.gm.press(board(table), "Club")
    return table


async def test_an_offer_is_one_message_that_says_what_it_would_change(asked):
    offer = last(asked)
    assert "**Ogre**: Club → **Quill** · **Hit**, 9 damage" in offer.content
    assert "Shield (reaction, 1 of their level 1 slots) makes it **Miss**" in offer.content
    assert labels_of(offer) == ["Shield", "No"]
    assert asked.asking.pings == [asked.alice.id]
    assert "30/30 HP" in board_text(asked)


@pytest.mark.parametrize(
    ("answer", "outcome", "points", "slots"), [("Shield", "Miss", 30, 1), ("No", "Hit", 21, 2)]
)
async def test_the_answer_lets_the_same_roll_land_after_a_restart(
    asked, answer, outcome, points, slots
):
    await asked.restart()
    told = await asked.alice.press(last(asked), answer)
    assert f"Club → **Quill** · **{outcome}**" in told.text
    assert f"{points}/30 HP" in board_text(asked)
    assert f"**Slots1** {slots}/2" in await card(asked.alice)
    assert acting(asked) == "Quill"


async def test_only_the_owner_or_the_gm_answers_and_only_once(asked):
    offer = last(asked)
    refused = await asked.bob.press(offer, "No")
    assert refused.private
    assert "Only Quill's player or the GM" in refused.text
    again = await asked.alice.run("initiative details")
    await asked.gm.press(offer, "No")
    assert "no longer open" in (await asked.alice.press(again, "Shield")).text
    assert "21/30 HP" in board_text(asked)


async def test_play_waits_and_its_refusal_carries_the_answers(asked):
    refused = await asked.gm.press(board(asked), "Next")
    assert refused.private
    assert acting(asked) == "Ogre"
    await asked.gm.press(refused, "No")
    assert "Club → **Quill** · **Hit**" in asked.spectator.sees()
    assert acting(asked) == "Quill"


async def test_details_brings_a_lost_offer_back(asked):
    assert labels_of(await asked.alice.run("initiative details")) == ["Shield", "No"]
    assert "Shield" not in (await asked.bob.run("initiative details")).text


@pytest.mark.parametrize(("standing", "points"), [("Always", 30), ("Never", 12)])
async def test_a_standing_answer_is_one_press_and_holds_from_then_on(asked, standing, points):
    await asked.alice.pick(last(asked), f"{standing} use Shield")
    await asked.alice.press(board(asked), "Next")
    asked.dice.load(9, 9)
    await asked.gm.press(board(asked), "Club")
    assert f"{points}/30 HP" in board_text(asked)
    assert acting(asked) == "Quill"

    answers = await asked.alice.press(await asked.alice.run("character show"), "Offers")
    assert f"**Shield**: {standing.lower()}" in answers.text
    assert "**Shield**: ask" in (await asked.alice.pick(answers, "Shield: ask")).text


async def test_one_undo_takes_back_the_action_with_its_answer(asked):
    before = await card(asked.alice)
    told = await asked.alice.press(last(asked), "Shield")
    await asked.gm.press(told.messages[0], "Undo")
    assert await card(asked.alice) == before
    assert acting(asked) == "Ogre"
    asked.dice.load(1)
    assert "**Miss**" in (await asked.gm.press(board(asked), "Club")).text


async def test_an_undo_while_it_waits_takes_back_only_the_waiting_action(asked):
    offer = last(asked)
    assert "Ogre's Club" in (await asked.gm.run("initiative undo")).text
    [marked] = [each for each in asked.alice.history() if each.id == offer.id]
    assert "Undone by" in marked.content
    assert not marked.components
    assert acting(asked) == "Ogre"


async def test_nothing_lands_if_the_attacker_leaves_meanwhile(asked):
    offer = last(asked)
    await asked.gm.run("initiative remove", name="Ogre")
    assert "no longer open" in (await asked.alice.press(offer, "Shield")).text
    assert "**Slots1** 2/2" in await card(asked.alice)


async def test_each_attack_of_a_horde_can_come_to_an_offer(table):
    await d20_fight(
        table,
        "AC 13, HP 90, DEX 8\nAsk: Riposte\n"
        "Riposte: blocks, amount 2, when I am about to be hit, optional",
        count=2,
    )
    table.dice.load(15, 9)
    await table.gm.press(board(table), "All 2 attack")
    table.dice.load(15, 5)
    second = await table.alice.press(last(table), "Riposte")
    assert "**Ogre 2**: Club → **Quill** · **Hit**, 5 damage" in second.text
    await table.alice.press(second, "No")
    assert "78/90 HP" in board_text(table)
    assert acting(table) == "Quill"


async def test_an_npcs_offer_goes_to_the_gm_and_the_player_hears_only_that_it_waits(table):
    await d20_fight(table, QUILL, DUELLIST)
    table.dice.load(9, 4)
    waiting = await table.alice.press(board(table), "Staff")
    assert waiting.private
    assert waiting.text == "⏳ That waits for the GM."
    for refused in (
        await table.alice.press(board(table), "Next"),
        await table.alice.run("initiative details"),
    ):
        assert "Parry" not in refused.text
    await table.gm.press(direct(table.gm), "No")
    assert "Staff → **Ogre** · **Hit** · **4** damage" in table.spectator.sees()
    assert "Parry" not in table.alice.sees()


async def test_a_hidden_attacker_is_not_named_in_the_offer_or_its_answer(table):
    await d20_fight(table, QUILL, hidden=True)
    table.dice.load(9, 9)
    await table.gm.run("action", name="Club", by="Ogre", target="Quill")
    assert "Something unseen → **Quill**" in last(table).content
    await table.alice.press(last(table), "No")
    assert "21/30 HP" in board_text(table)
    assert "Club" in direct(table.gm).content
    await table.alice.run("undo")
    for word in ("Ogre", "Club"):
        assert word not in table.alice.sees()


async def test_an_offer_outside_a_fight(table):
    await table.gm.run("game rulebook", name="d20")
    await write_sheet(table.alice, "Quill", QUILL)
    await write_sheet(table.bob, "Bo", "HP 9\nJab: attack, bonus 6, damage 3")
    table.dice.load(9)
    offer = await table.bob.run("action", name="Jab", target="Quill")
    assert not offer.private
    assert "27/30 HP" in text_of((await table.alice.press(offer, "No")).message)


async def test_momentum_is_spent_only_once_the_act_has_gone_through(table):
    await d20_fight(table, QUILL, DUELLIST)
    await table.alice.run("momentum gain", dice=2)
    table.dice.load(1, 1, 9, 4)
    await table.alice.run("action", name="Staff", unleash=True)
    assert "Momentum 2" in await card(table.alice)
    await table.gm.press(direct(table.gm), "No")
    assert "Momentum" not in await card(table.alice)
    assert "from 2 dice of momentum" in table.spectator.sees()


async def test_a_maneuver_goes_on_to_the_defenders_choice(table):
    await d20_fight(table, QUILL)
    table.dice.load(9, 9)
    await table.gm.run("maneuver", maneuver="trip", defender=table.alice)
    choice = await table.alice.press(last(table), "No")
    await table.alice.press(choice.messages[0], "Accept")
    assert "Prone" in board_text(table)


async def test_typed_damage_waits_for_an_offer_too(table):
    await d20_fight(
        table, "HP 30, DEX 8, Wind 1/1\nRally: heal, amount 4, when I am harmed, costs 1 Wind"
    )
    assert "waits" in (await table.gm.run("initiative damage", name="Quill", amount="10")).text
    await table.alice.press(last(table), "Rally")
    assert "24/30 HP" in board_text(table)


async def test_the_table_hears_that_something_unseen_has_dropped_a_hero(table):
    await d20_fight(table, "HP 5, AC 10, DEX 18", hidden=True)
    await table.gm.press(board(table), "Next")
    table.dice.load(15, 6, 12)
    await table.gm.run("action", name="Club", by="Ogre", target="Quill")
    seen = table.spectator.sees()
    for told in (
        "Something unseen → **Quill** · **6** damage",
        "**Quill** is down",
        "Death save · **Succeeds**",
    ):
        assert seen.count(told) == 1
    for word in ("Ogre", "Club"):
        assert word not in seen


async def test_a_counterspell_that_works_is_not_said_to_fail(table):
    await d20_fight(table, "HP 5, Level 5, Slots3 1/1\nHas: Counterspell")
    table.dice.load(1)
    told = await table.alice.run("action", name="Counterspell", target="Ogre")
    assert "Counterspell → **Ogre** · Spell countered" in told.text
    assert "stops nothing by itself" in told.text


async def test_an_undo_takes_back_the_whole_action_though_a_ruling_came_before_the_answer(asked):
    offer = last(asked)
    await asked.gm.run("initiative damage", name="Quill", amount="1")
    told = await asked.alice.press(offer, "No")
    await asked.gm.press(told.messages[0], "Undo")
    assert "29/30 HP" in board_text(asked)
    asked.dice.load(1)
    assert "**Miss**" in (await asked.gm.press(board(asked), "Club")).text


@pytest.mark.parametrize("save", ["CON 12", "DC 12 Constitution", "CON save, DC 12"])
async def test_a_conditions_save_can_be_written_in_brief(table, save):
    await d20_fight(table, QUILL)
    await table.gm.run("initiative condition", name="Ogre", condition="Poisoned", save=save)
    for face in (11, 12):
        table.dice.load(face)
        await pass_turns(table, 2)
        assert ("Poisoned" in board(table).embeds[0].description) == (face < 12)
