"""Play NPCs, the setting that presses it, and lending a character."""

import pytest

from rules.autopilot import script
from rules.combat.orders import StandingOrders
from storage.engine import workers
from storage.features.trackers import TRACKERS
from tests.bot.cogs.initiative.playing import (
    all_that_a_player_can_learn,
    amend,
    details,
    direct,
    last,
    save_npc,
)
from tests.support.table import labels_of, text_of
from tests.support.trackers import acting, board, board_text, story, write_sheet

SURE = "attack, always hits, damage"
HERO = f"AC 10, HP 40, DEX 2\nFist: {SURE} 1"
IMP = f"AC 10, HP 30, DEX 18\nJab: {SURE} 3"


@pytest.fixture
async def imps(d20):
    """Two imps, who never miss, and then Alice's Ada."""
    await write_sheet(d20.alice, "Ada", HERO)
    await save_npc(d20, "Imp", IMP)
    await d20.alice.run("initiative join", name="Ada")
    await d20.gm.run("initiative add", name="2 Imp")
    await d20.gm.press(board(d20), "Next")
    return d20


async def automatic(table):
    await table.change_setting("Initiative", "NPCs play themselves", "On")


async def panel_of(person, name):
    return await person.pick(await person.run("initiative details"), name)


async def test_one_press_plays_every_npc_in_one_message_that_can_be_amended_and_undone(imps):
    assert "Only the GM" in (await imps.alice.press(board(imps), "Play NPCs")).text
    answer = await imps.gm.press(board(imps), "Play NPCs")
    account = imps.spectator.history()[-2]
    assert account.content.count("Jab → **Ada**") == 2
    assert (acting(imps), answer.pings) == ("Ada", [imps.alice.id])
    assert "Play NPCs" not in labels_of(board(imps))
    account = (await amend(imps.gm, account, "none")).messages[0]
    assert "37/40" in board_text(imps)
    await imps.gm.press(account, "Undo")
    assert (acting(imps), "40/40" in board_text(imps)) == ("Imp 1", True)


async def test_with_the_setting_npcs_play_after_a_players_turn_and_not_after_going_back(imps):
    await imps.gm.press(board(imps), "Play NPCs")
    await automatic(imps)
    answer = await imps.alice.press(board(imps), "Fist")
    assert (acting(imps), "28/40" in board_text(imps)) == ("Ada", True)
    assert imps.gm.id not in answer.pings
    await imps.alice.run("undo")
    assert "28/40" in board_text(imps)
    await imps.gm.press(board(imps), "Back")
    assert acting(imps) == "Imp 2"


async def test_the_gm_can_take_an_npc_back_and_hand_it_over_again(imps):
    await imps.gm.press(await panel_of(imps.gm, "Imp 2"), "Play by hand")
    await imps.gm.press(board(imps), "Play NPCs")
    assert (acting(imps), "Play NPCs" in labels_of(board(imps))) == ("Imp 2", False)
    await imps.gm.press(await panel_of(imps.gm, "Imp 2"), "Autopilot")
    await imps.gm.press(board(imps), "Play NPCs")
    assert (acting(imps), "34/40" in board_text(imps)) == ("Ada", True)


async def test_it_stops_for_a_players_offer_and_goes_on_with_the_answer(d20):
    await write_sheet(d20.alice, "Ada", f"{HERO}\nHas: Uncanny Dodge")
    await save_npc(d20, "Imp", "AC 10, HP 30, DEX 18\nJab: attack, bonus 30, damage 4")
    await d20.alice.run("initiative join", name="Ada")
    await d20.gm.run("initiative add", name="2 Imp")
    await d20.gm.press(board(d20), "Next")
    await d20.gm.press(board(d20), "Play NPCs")
    offer = last(d20)
    assert "**Ada** can use" in offer.content
    assert "40/40" in board_text(d20)
    await d20.restart()
    await d20.alice.press(offer, "Uncanny Dodge")
    assert (acting(d20), "34/40" in board_text(d20)) == ("Ada", True)


async def test_with_no_player_to_act_it_pauses_at_each_rounds_end(imps):
    await automatic(imps)
    await imps.alice.run("initiative lend")
    assert "Round 2: **Imp 1** is up" in board(imps).content
    assert "34/40 HP · on autopilot" in board_text(imps)
    await imps.gm.press(board(imps), "Play NPCs")
    assert "Round 3: **Imp 1** is up" in board(imps).content
    assert story(imps).count("Fist → **Imp") == 2
    await imps.alice.press(await panel_of(imps.alice, "Ada"), "I am back")
    assert (acting(imps), "on autopilot" in board_text(imps)) == ("Ada", False)


async def test_it_stops_at_the_blow_that_decides_the_fight(imps):
    await imps.gm.run("initiative damage", name="Ada", amount="38")
    await imps.gm.press(board(imps), "Play NPCs")
    assert story(imps).count("Jab →") == 1
    assert "End fight" in labels_of(board(imps))


async def test_a_friend_is_called_to_the_turn_and_may_play_until_the_owner_is_back(imps):
    await imps.alice.run("initiative lend", friend=imps.bob)
    assert (await imps.gm.press(board(imps), "Play NPCs")).pings == [imps.bob.id]
    assert "Only Ada's player" in (await imps.spectator.press(board(imps), "Fist")).text
    assert "Fist →" in (await imps.bob.press(board(imps), "Fist")).text
    await imps.alice.run("initiative lend", to="nobody: I am back")
    await imps.gm.press(board(imps), "Play NPCs")
    assert "Only Ada's player" in (await imps.bob.press(board(imps), "Fist")).text


async def test_a_loan_goes_with_the_data_of_either_user(imps):
    await imps.alice.run("initiative lend", friend=imps.bob)
    asked = await imps.bob.press(await imps.bob.run("privacy"), "Erase")
    await imps.bob.press(asked, "Erase")
    assert "lent" not in await details(imps.gm)


async def test_one_whom_the_gm_has_hidden_is_left_to_the_gm_even_under_the_setting(imps):
    await save_npc(imps, "Shade", IMP.replace("DEX 18", "DEX 10"))
    await imps.gm.run("initiative add", name="Shade", hidden=True)
    await automatic(imps)
    await imps.gm.press(board(imps), "Play NPCs")
    await imps.alice.press(board(imps), "Fist")
    assert "due to act before this turn: **Shade**" in text_of(direct(imps.gm))
    assert "Shade" not in await all_that_a_player_can_learn(imps, imps.alice)


async def test_a_change_while_it_thinks_makes_it_think_again(imps, monkeypatch):
    run, thoughts = workers.AUTOPILOT.run, []

    async def meddling(work, *arguments):
        thoughts.append(work)
        if len(thoughts) == 1:
            async with imps.bot.database.write(imps.guild.id) as session:
                piece = await TRACKERS.get(session, imps.channel.id)
                piece.value.combatants[3].orders = StandingOrders(by_hand=True)
                await TRACKERS.save(session, piece, piece.value)
        return await run(work, *arguments)

    monkeypatch.setattr(workers.AUTOPILOT, "run", meddling)
    await imps.gm.press(board(imps), "Play NPCs")
    assert thoughts == [script.think] * 2
    assert (acting(imps), "37/40" in board_text(imps)) == ("Imp 2", True)


async def test_a_large_turn_is_summed_up_by_target(imps):
    await save_npc(imps, "Gnat", f"AC 10, HP 1, DEX 16\nNip: {SURE} 1")
    await imps.gm.run("initiative add", name="30 Gnat")
    await imps.gm.press(board(imps), "Play NPCs")
    told = imps.spectator.history()[-2].content
    assert told.splitlines()[-2:] == [
        "🎯 **Ada**: 2 attacks by Imp 1 and Imp 2 (2 × Hit) · **6** damage · 34/40 HP",
        "🎯 **Ada**: 30 attacks by 30 × Gnat (30 × Hit) · **30** damage · 4/40 HP",
    ]


async def test_an_npc_who_does_nothing_is_said_to_wait(d20):
    await write_sheet(d20.alice, "Ada", HERO)
    await save_npc(d20, "Imp", IMP)
    form = await d20.gm.run("battle import")
    text = "Zones: Hall - Crypt\nParty: Ada\nEnemies: Imp at Crypt; holds"
    await d20.gm.press(await d20.gm.fill(form, text=text), "Start")
    await d20.gm.press(board(d20), "Next")
    assert "Did nothing: Imp." in (await d20.gm.press(board(d20), "Play NPCs")).text


async def test_a_veteran_spends_one_slot_in_a_turn(d20):
    await write_sheet(d20.alice, "Ada", HERO)
    priest = "HP 30, DEX 18, WIS 18, Level 5, Slots1 4/4, Slots2 3/3"
    await save_npc(d20, "Priest", f"{priest}\nHas: Guiding Bolt, Spiritual Weapon")
    await d20.alice.run("initiative join", name="Ada")
    await d20.gm.run("initiative add", name="Priest", hide_hp=False)
    await d20.gm.press(board(d20), "Next")
    assert (await d20.gm.press(board(d20), "Play NPCs")).text.count("slots left") == 1


async def test_it_takes_no_legendary_action_that_is_only_a_label(d20):
    await write_sheet(d20.alice, "Ada", HERO)
    between = "costs 1 Legendary, when another's turn ends"
    wraith = (
        f"HP 30, DEX 18, Legendary 3/3 per turn\nFlit: gives Flit for 1 round, {between}, at me"
    )
    await save_npc(d20, "Wraith", f"{wraith}\nLash: {SURE} 2, {between}")
    await d20.alice.run("initiative join", name="Ada")
    await d20.gm.run("initiative add", name="Wraith")
    await automatic(d20)
    await d20.gm.press(board(d20), "Next")
    await d20.alice.press(board(d20), "Fist")
    assert ("Lash" in d20.spectator.sees(), "Wraith**: Flit" in d20.spectator.sees()) == (
        True,
        False,
    )


async def test_under_the_setting_it_waits_for_a_result_to_be_confirmed(imps):
    await imps.gm.press(board(imps), "Play NPCs")
    await automatic(imps)
    await imps.change_setting("Initiative", "Confirm results", "On")
    await imps.gm.run("initiative damage", name="Imp 1", amount="29")
    held = (await imps.alice.press(board(imps), "Fist")).messages[0]
    await imps.alice.press(board(imps), "Next")
    assert "34/40" in board_text(imps)
    await imps.gm.press(held, "Apply")
    assert (acting(imps), "31/40" in board_text(imps)) == ("Ada", True)


async def test_an_offer_that_was_saved_but_not_posted_is_put_after_a_restart(d20):
    brace = "Brace: blocks, amount 3, when I am about to be hit, optional\nAsk: Brace"
    await write_sheet(d20.alice, "Ada", f"{HERO}\n{brace}")
    await save_npc(d20, "Imp", IMP)
    await d20.alice.run("initiative join", name="Ada")
    await d20.gm.run("initiative add", name="2 Imp")
    await d20.gm.press(board(d20), "Next")
    d20.env.inject_error("POST", "/webhooks/*", status=403)
    await d20.gm.press(board(d20), "Play NPCs")
    assert "can use" not in d20.alice.sees()

    await d20.restart()
    await d20.env.advance_time(60)
    [offer] = [message for message in d20.alice.history() if "Brace" in labels_of(message)]
    assert "Play NPCs" in labels_of(board(d20))
    await d20.alice.press(offer, "Brace")
    await d20.env.advance_time(60)
    assert d20.alice.sees().count("can use") == 1  # The second imp's, which is put only once.


async def test_a_secret_change_does_not_part_an_offer_from_its_answer(d20):
    brace = "Brace: blocks, amount 1, when I am about to be hit, optional\nAsk: Brace"
    await write_sheet(d20.alice, "Ada", f"{HERO}\n{brace}")
    await save_npc(d20, "Imp", IMP)
    await d20.alice.run("initiative join", name="Ada")
    await d20.gm.run("initiative add", name="Imp")
    await d20.gm.press(board(d20), "Next")
    await d20.gm.press(board(d20), "Jab")
    await d20.gm.run("initiative add", name="Wraith", hidden=True)
    [offer] = [message for message in d20.alice.history() if "Brace" in labels_of(message)]
    account = (await d20.alice.press(offer, "Brace")).messages[0]
    assert "answer to an offer" not in (await d20.alice.run("undo")).text

    await d20.gm.press(account, "Undo")
    shown = (await d20.gm.run("initiative details")).text
    assert ("40/40" in shown, "Wraith" in shown) == (True, True)


async def played_with_a_hidden_healer(table, side, patient):
    text = (
        f"Party: Mira\nEnemies: Imp\n{side}: Shaman; hidden\n# Imp\nAC 10, HP 30, order 20\n"
        "Nod: heal, amount 0, at me\n# Shaman\nHP 9, order 30\nBalm: heal, amount 9"
    )
    await table.gm.press(
        await table.gm.run("battle import", file=("b.txt", text.encode())), "Start"
    )
    await table.gm.run("initiative damage", name=patient, amount="15")
    await automatic(table)
    await table.gm.press(board(table), "Next")
    return next(each for each in table.spectator.history()[::-1] if "Undo (GM)" in labels_of(each))


async def test_amending_a_hidden_allys_help_does_not_name_it(d20):
    account = await played_with_a_hidden_healer(d20, "Party", "Mira")
    assert "Shaman" not in str((await d20.alice.press(account, "Amend")).form)
    await amend(d20.alice, account, "2")
    assert "7/20" in board_text(d20)
    assert "Shaman" not in d20.alice.sees()


async def test_a_hidden_foes_help_to_its_side_brings_no_amend_button(d20):
    account = await played_with_a_hidden_healer(d20, "Enemies", "Imp")
    assert "24/30" in await details(d20.gm)
    assert "Amend" not in labels_of(account)


async def test_amending_only_a_hidden_target_leaves_the_public_account_as_it_was(imps):
    await imps.gm.run("initiative add", name="Lurker", hp="30", hidden=True)
    imps.dice.load(4, 4, 1, 1)
    await imps.gm.run("action", name="Scorch", by="Mira", target="Ada, Lurker")
    before = imps.spectator.sees()
    public = next(each for each in imps.spectator.history()[::-1] if "Amend" in labels_of(each))
    form = await imps.gm.press(public, "Amend")
    hidden = form.form["components"][0]["component"]["options"][-1]["value"]
    assert "Lurker" in (await imps.gm.fill(form, who=[hidden], amount="none")).text
    assert imps.spectator.sees() == before


async def test_npcs_do_not_play_on_once_a_player_has_won_the_fight(imps):
    await imps.gm.run("initiative add", name="Guard", hp="50", speed=1, side="Party")
    await imps.gm.press(board(imps), "Play NPCs")
    await automatic(imps)
    for imp in ("Imp 1", "Imp 2"):
        await imps.gm.run("initiative damage", name=imp, amount="30")
    await imps.alice.press(board(imps), "Next")
    assert (acting(imps), "End fight" in labels_of(board(imps))) == ("Guard", True)


async def test_turns_that_the_autopilot_may_not_post_are_said_to_be_saved(imps):
    await imps.gm.press(board(imps), "Play NPCs")
    await automatic(imps)
    await imps.gm.run("initiative add", name="Lurker", hp="5", speed=30, hidden=True)
    imps.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    assert "Your change is saved" in (await imps.gm.run("initiative next")).text


async def test_the_autopilot_finishes_the_round_in_which_the_last_player_falls(imps):
    await imps.gm.run("initiative add", name="Guard", hp="500", speed=-9, side="Party")
    await imps.gm.run("initiative damage", name="Ada", amount="31")
    await imps.gm.press(board(imps), "Play NPCs")
    await imps.alice.press(board(imps), "Next")
    await imps.gm.press(board(imps), "Play NPCs")
    assert (acting(imps), "Round 3" in board(imps).embeds[0].title) == ("Imp 1", True)


async def test_an_undo_after_an_answer_takes_back_only_the_turns_that_followed_it(d20):
    brace = "Brace: blocks, amount 1, when I am about to be hit, reaction\nAsk: Brace"
    await write_sheet(d20.alice, "Ada", f"{HERO}\n{brace}")
    await save_npc(d20, "Imp", IMP)
    await d20.alice.run("initiative join", name="Ada")
    await d20.gm.run("initiative add", name="2 Imp")
    await d20.gm.press(board(d20), "Next")
    await d20.gm.press(board(d20), "Play NPCs")
    [offer] = [message for message in d20.alice.history() if "Brace" in labels_of(message)]
    await d20.alice.press(offer, "Brace")
    for left in (35, 38, 40):
        assert f"{left}/40 HP" in board_text(d20)
        await d20.gm.run("initiative undo")
