from tests.bot.cogs.initiative.playing import options_of
from tests.support.table import labels_of
from tests.support.trackers import board, board_text, write_sheet

ABILITIES = ("STR", "DEX", "CON", "INT", "WIS", "CHA")


async def test_a_gm_picks_a_rulebook_from_the_refusal_that_asks_for_one(table):
    refused = await table.alice.run("character create")
    assert "Ask the GM" in refused.text
    assert not refused.message.components
    asked = await table.gm.run("character create", npc=True)
    assert asked.private
    assert "plays by **d20**" in (await table.gm.pick(asked, "d20")).text


async def test_a_newcomer_gets_a_character_with_one_press_and_an_untouched_form(table):
    await table.gm.run("game rulebook", name="d20")
    form = await table.alice.press(await table.alice.run("character show"), "Make one")
    starter = form.form["components"][1]["component"]["value"]
    card = await table.alice.fill(form, sheet=starter)
    assert card.message.embeds[0].title == "alice"
    assert "10/10" in card.text
    assert "Weapon" in labels_of(card.message)


async def test_a_ready_made_character_takes_the_name_in_the_form(table):
    await table.gm.run("game rulebook", name="cairn")
    form = await table.alice.run("character create")
    refused = await table.alice.fill(form, sheet="HP 5", ready=["Poacher"])
    assert "Clear one of the two" in refused.text
    form = await table.alice.run("character create")
    starter = form.form["components"][1]["component"]["value"]
    card = await table.alice.fill(form, name="Ash", sheet=starter, ready=["Roll a new one"])
    assert card.message.embeds[0].title == "Ash"
    assert "3 rations" in card.text


async def test_someone_who_joins_with_only_a_name_is_offered_a_sheet_once(table):
    await table.gm.run("game rulebook", name="d20")
    joined = await table.alice.run("initiative join", name="Ash")
    await table.alice.pick(joined, "Wizard 3")
    assert "20/20" in board_text(table)
    offer = await table.bob.run("initiative join")
    assert offer.private
    assert "bob" not in board_text(table)


async def test_the_card_has_every_save_and_skill_and_no_check_of_bookkeeping(table):
    await table.gm.run("game rulebook", name="d20")
    sheet = "Level 3, XP 900, HP 20, Speed 30, CON 14, CON save +4, Passive Perception 12, Luck +1"
    card = await write_sheet(table.alice, "Ash", sheet)
    checks = options_of(card, "Check")
    assert len(checks) == 6 + 18 + 1
    assert {"Animal Handling check", "Luck check"} <= set(checks)
    assert options_of(card, "Save") == [f"{name} save" for name in ABILITIES]
    for name in ("CON save", "constitution saving throw"):
        table.dice.load(3)
        told = (await table.alice.run("action", name=name)).text
        assert "**Ash**: CON save · **Rolled**" in told
        assert "+ 4 = 7" in told
    assert "CON check" in (await table.alice.run("action", name="con")).text


async def test_one_form_changes_a_number_and_adds_from_the_library(table):
    await table.gm.run("game rulebook", name="d20")
    card = await write_sheet(table.alice, "Ash", "HP 7/10, AC 12\nHas: Club")
    refused = await table.alice.fill(await table.alice.press(card, "Change"), add="sword, Zap")
    assert "Greatsword, Longsword" in refused.text
    assert "nothing called “Zap”" in refused.text
    form = await table.alice.press(card, "Change")
    club = form.form["components"][2]["component"]["options"][0]["value"]
    card = await table.alice.fill(
        form, numbers="hp 16, AC 14", add="rapi, fireball", remove0=[club]
    )
    assert "13/16" in card.text
    assert "AC 14" in card.text
    assert "Has: Rapier, Fireball" in card.text
    assert "Fireball needs a slot" in card.text


async def test_coins_make_change_and_an_idol_is_not_gold(table):
    await table.gm.run("game rulebook", name="d20")
    card = await write_sheet(table.alice, "Ash", "HP 7\nItems: golden idol, 1 pp")
    card = await table.alice.fill(await table.alice.press(card, "Items"), lose="1 gold, 5 sp")
    assert "golden idol, 8 gold, 5 silver" in card.text


async def test_a_carried_potion_is_drunk_with_the_action_command(table):
    await table.gm.run("game rulebook", name="d20")
    card = await write_sheet(table.alice, "Ash", "HP 1/30")
    card = await table.alice.fill(await table.alice.press(card, "Items"), gain="2 healing potions")
    assert "uses one of these: Potion of Healing" in card.text
    assert "Potion of Healing" in str(await table.alice.suggestions("action", "name"))
    for _ in range(3):
        table.dice.load(1, 1)
        await table.alice.run("action", name="Potion of Healing", target="Ash")
    card = await table.alice.run("character show")
    assert "9/30" in card.text
    assert "healing potions" not in card.text


async def test_a_card_has_a_weapons_numbers_and_not_its_formulas(table):
    await table.gm.run("game rulebook", name="d20")
    card = await write_sheet(table.alice, "Ash", "HP 9, DEX 16\nWeapons: Rapier (1d8+3), Longbow")
    assert "**Rapier** attack, bonus 5, damage 1d8+3 piercing, finesse\n" in card.text
    assert "tilt" not in card.text


async def test_a_new_level_names_the_bonuses_that_do_not_follow_it(table):
    await table.gm.run("game rulebook", name="d20")
    card = await write_sheet(table.alice, "Ash", "HP 9, Level 4, Stealth +5")
    card = await table.alice.fill(await table.alice.press(card, "Change"), numbers="Level 5")
    assert "change them yourself: Stealth." in card.text


async def test_the_change_form_renames_a_character_in_the_fight_too(table):
    await table.gm.run("game rulebook", name="d20")
    await write_sheet(table.alice, "Ash", "HP 9")
    await table.gm.run("initiative start")
    await table.gm.press(board(table), "Party")
    form = await table.alice.press(await table.alice.run("character show"), "Change")
    card = await table.alice.fill(form, name="Birch")
    assert card.message.embeds[0].title == "Birch"
    assert "Birch" in board_text(table)
    assert "Ash" not in board_text(table)
