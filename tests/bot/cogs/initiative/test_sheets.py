"""A combatant and their sheet agree, whatever is done to either."""

from tests.bot.cogs.initiative.playing import MIRA, OGRE, begin, card, details, save_npc
from tests.support.table import labels_of
from tests.support.trackers import acting, board, board_text, pass_turns, write_sheet


async def test_a_saved_npcs_wounds_and_poison_go_to_its_next_copy_alone(d20):
    await save_npc(d20, "Ogre", OGRE)
    await d20.gm.run("initiative start")
    d20.dice.load(15, 4)
    await d20.gm.run("action", name="Taint", by="Mira", target="Ogre")
    await d20.gm.run("npc add", name="2 Ogres")
    await d20.gm.run("npc add", name="Ogre")
    lines = [
        line.partition("` ")[2] for line in (await details(d20.gm)).splitlines() if "`" in line
    ]
    assert lines == [
        "Ogre 1 · 55/59 HP 🔒 · Poisoned",
        "Ogre 2 · 59/59 HP 🔒",
        "Ogre 3 · 59/59 HP 🔒",
    ]
    await d20.gm.run("initiative end")
    await d20.gm.run("npc add", name="Ogre")
    assert "Ogre · 59/59 HP 🔒\n" in await details(d20.gm)


async def test_a_hit_on_a_saved_npc_whose_hit_points_are_dice_is_kept(d20):
    await save_npc(d20, "Wolf", "HP 3d8")
    d20.dice.load(8, 8, 7, 15, 4)
    await d20.gm.run("action", name="Mace", by="Mira", target="Wolf")
    assert "**6** damage · 17/23 HP" in d20.gm.sees()
    await d20.gm.run("npc add", name="Wolf")
    assert "Wolf · 17/23 HP" in await details(d20.gm)
    assert "/23" not in d20.alice.sees()


async def test_a_renamed_character_cannot_join_again(table):
    await table.gm.run("game rulebook", name="d20")
    await write_sheet(table.alice, "Petra", "HP 20")
    await table.alice.run("initiative join")
    await table.alice.run("initiative edit", name="Petra", rename="Bear")
    form = await table.alice.press(board(table), "Join")
    assert "already in the order" in (await table.alice.fill(form, name="Petra")).text
    assert "already in the order" in (await table.alice.run("initiative join")).text
    assert "already in the order" in (await table.alice.press(board(table), "Party")).text
    assert "already in the order" in (await table.gm.run("initiative add", name="Petra")).text
    await table.gm.run("initiative damage", name="Bear", amount="5")
    assert "1 combatant" in board_text(table)
    assert "**HP** 15/20" in await card(table.alice)


async def test_the_gm_adds_and_plays_an_absent_players_character(d20):
    await save_npc(d20, "Ogre", OGRE)
    await d20.gm.run("npc add", name="Ogre")
    await d20.gm.run("initiative add", name="Mira")
    await d20.gm.press(board(d20), "Next")
    assert "`18` **Mira** · 20/20 HP" in board_text(d20)
    await d20.gm.press(board(d20), "Scorch")
    await d20.gm.run("initiative damage", name="Mira", amount="5")
    assert "**HP** 15/20" in (shown := await card(d20.alice))
    assert "**Slots** 2/3" in shown


async def test_with_no_party_saved_its_button_brings_the_games_characters(d20):
    await save_npc(d20, "Ogre", OGRE)
    await d20.gm.run("initiative start")
    await d20.gm.press(board(d20), "Party")
    assert "Mira · 20/20 HP" in board_text(d20)
    assert "Bo · 11/11 HP" in board_text(d20)
    assert "2 combatants" in board_text(d20)


async def test_a_sheet_imported_in_mid_fight_reaches_the_board(d20):
    await save_npc(d20, "Ogre", OGRE)
    await begin(d20, "Ogre")
    sheet = f"# Mira\n{MIRA}".replace("HP 20", "HP 31").replace("Mace", "Flail")
    preview = await d20.alice.run("character import", file=("mira.txt", sheet.encode()))
    await d20.alice.press(preview, "Save")
    await d20.env.advance_time(1)  # The outbox posts the board.
    assert "**Mira** · 31/31 HP" in board_text(d20)
    assert "Flail 70%" in labels_of(board(d20))


async def test_a_track_added_to_an_npc_in_mid_fight_is_full_for_each_copy(d20):
    await save_npc(d20, "Ogre", OGRE)
    await begin(d20, "2 Ogres")
    await d20.gm.run("initiative damage", name="Ogre 1", amount="9")
    form = await d20.gm.run("character edit", name="Ogre")
    await d20.gm.fill(form, sheet=f"{OGRE}\nRage 2/2\nRoar: gives Blessed, costs 1 Rage")
    await d20.gm.run("action", name="Roar", by="Ogre 1")
    shown = await card(d20.gm, "Ogre")
    assert "Ogre 1 · **HP** 50/59 · **Rage** 1/2" in shown
    assert "Ogre 2 · **HP** 59/59 · **Rage** 2/2" in shown


async def test_copies_keep_their_numbers_when_their_saved_creature_is_deleted(d20):
    await save_npc(d20, "Ogre", OGRE.replace("AC 11", "AC 17"))
    await begin(d20, "2 Ogres")
    await d20.gm.press(await d20.gm.run("npc delete", name="Ogre"), "Delete")
    await d20.restart()
    d20.dice.load(12)
    assert "**Miss**" in (await d20.alice.press(board(d20), "Mace 40%")).text
    assert "Club" in labels_of(board(d20))
    assert "59/59 HP" in await details(d20.gm)


async def test_picking_a_rulebook_in_mid_fight_keeps_speeds_and_wounds(fight):
    await fight.gm.run("initiative damage", name="Ana", amount="6")
    await fight.gm.run("initiative damage", name="Goblin", amount="2")
    order = board(fight).embeds[0].description
    await fight.gm.run("game rulebook", name="d20")
    assert board(fight).embeds[0].description == order
    assert await pass_turns(fight, 3) == ["Goblin", "Bo", "Ana"]
    assert board(fight).embeds[0].description == order
    await fight.gm.run("initiative end")
    fight.dice.load(2)
    await fight.alice.run("initiative join", name="Ana")
    await fight.gm.press(board(fight), "Next")
    assert acting(fight) == "Ana"
    assert "`17` **Ana** · 14/20 HP" in board_text(fight)


async def test_a_condition_given_outside_a_fight_runs_out_on_the_clock(d20):
    await write_sheet(d20.spectator, "Cy", "Bless: gives Blessed for 1 round")
    await d20.spectator.run("action", name="Bless", target="Bo")
    assert "Blessed (1)" in await card(d20.bob)
    await wait(d20, "1 round")
    assert "Blessed" not in await card(d20.bob)
    assert "Blessed ends on **Bo**" in d20.gm.sees()


async def test_a_long_condition_outlasts_its_fight_and_runs_down_into_the_next(d20):
    await d20.bob.run("initiative join")
    await d20.gm.press(board(d20), "Next")
    await d20.gm.run("initiative condition", name="Bo", condition="Poisoned", rounds=600)
    await d20.gm.run("initiative end")
    assert "Poisoned (600)" in await card(d20.bob)
    await wait(d20, "59 turns")
    await d20.bob.run("initiative join")
    assert "Poisoned (10)" in board_text(d20)
    await wait(d20, "1 turn")
    assert "Poisoned" not in board(d20).embeds[0].description
    assert "Poisoned" not in await card(d20.bob)


async def wait(table, span):
    await table.gm.fill(await table.gm.press(await table.gm.run("screen"), "Wait"), span=span)
