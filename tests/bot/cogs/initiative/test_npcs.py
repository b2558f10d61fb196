from tests.support.table import labels_of
from tests.support.trackers import board_text


async def test_saved_creatures_join_by_name_and_number_with_their_own_hit_points(table):
    await table.change_setting("Initiative", "NPC hit points", "Shown")
    await table.gm.run("npc save", name="Goon", speed=11, hp="1d8")
    await table.gm.run("npc save", name="goon", last=True)
    await table.restart()
    table.dice.load(1, 2, 3, 4, 5, 6)
    await table.gm.run("npc add", name="6 Goons")
    assert "`11` Goon 6 · 6/6 HP · always last" in board_text(table)
    await table.gm.press(await table.gm.run("npc show", name="Go"), "Add to tracker")
    assert "Goon 7" in board_text(table)
    assert "no saved creature" in (await table.gm.run("npc add", name="2 Dragon")).text


async def test_a_creatures_rolls_are_private_unless_shown(table):
    card = await table.gm.run("npc save", name="Wolf", rolls="Bite: 1d20+4; Damage: 2d4")
    table.dice.load(11, 3, 4)
    assert "= **15**" in (await table.gm.pick(card, "Bite")).text
    assert "Wolf" not in table.alice.sees()
    await table.gm.run("npc roll", name="Wolf", roll="dam", public=True)
    assert "= **7**" in table.alice.sees()
    assert "a colon" in (await table.gm.run("npc save", name="Wolf", rolls="1d20")).text


async def test_players_learn_nothing_of_saved_creatures(table):
    await table.gm.run("npc save", name="Lich")
    assert await table.alice.suggestions("initiative add", "name") == []
    for command in ("npc show", "npc add", "npc delete", "npc save"):
        known = await table.alice.run(command, name="Lich")
        assert known.text == (await table.alice.run(command, name="Newt")).text
        assert "Only the GM" in known.text


async def test_deleting_asks_first(table):
    await table.gm.run("npc save", name="Lich")
    question = await table.gm.run("npc delete", name="Lich")
    assert "Lich" in (await table.gm.run("npc list")).text
    await table.gm.press(question, "Delete")
    assert "None yet" in (await table.gm.run("npc list")).text


async def test_a_creature_is_found_without_the_brackets_after_its_name(table):
    await table.change_setting("Initiative", "NPC hit points", "Shown")
    await table.gm.run("npc save", name="Fen Wyrm (Marsh)", hp="41")
    await table.gm.run("initiative add", name="2 Fen Wyrms")
    assert "Fen Wyrm (Marsh) 2 · 41/41 HP" in board_text(table)


async def test_undo_asks_before_it_skips_a_roll_from_a_creatures_card(table):
    card = await table.gm.run("npc save", name="Wolf", rolls="Bite: 1d20+4")
    await table.gm.run("supply add", name="Rope")
    await table.gm.pick(card, "Bite")
    assert "A roll cannot be taken back" in (await table.gm.run("undo")).text


async def test_a_menu_of_rolls_pushes_no_button_off_a_full_card(table):
    await table.gm.run("game rulebook", name="cairn")
    await table.gm.run("gear give", item="suit", character="Guard")
    card = await table.gm.run("npc save", name="Guard", hp="9", rolls="Taunt: 1d6")
    assert "Taunt" in (await table.gm.pick(card, "Taunt")).text
    assert {"Add to tracker", "Edit", "Change"} <= set(labels_of(card))
    assert "Gear" in labels_of(await table.gm.press(card, "More"))
