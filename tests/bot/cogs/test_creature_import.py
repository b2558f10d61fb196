"""`/npc import` and `/character import`, and stats in rolls."""

from storage import characters
from tests.rules.creatures.fuzzing import FOLDER
from tests.support.table import labels_of
from tests.support.trackers import board, board_text

MIRA = "# Mira\nAC 16, HP 20/24, DEX 14, Stealth +4\nMace: attack, bonus +4, damage 1d6+2"


def upload(name):
    return name, (FOLDER / name).read_bytes()


async def pasted(person, command, text, **fields):
    return await person.fill(await person.run(command), text=text, **fields)


async def test_a_pasted_monster_fights_on_the_tracker(table):
    gm, text = table.gm, (FOLDER / "pasted-from-a-pdf.txt").read_text("utf-8")
    preview = await pasted(gm, "npc import", text)
    assert preview.private
    assert "**d20** rulebook fits" in preview.text
    assert "Kept as notes, for you to apply: 7 lines" in preview.text
    assert "Lurker" not in (await gm.run("npc list")).text
    await gm.press(await gm.press(preview, "Roll hit points"), "Save")
    await table.alice.press(await pasted(table.alice, "character import", MIRA), "Save")

    table.dice.load(1, 2, 3)
    await gm.run("npc add", name="Marsh Lurker")
    assert "Marsh Lurker · unhurt" in board_text(table)
    assert "12/12 HP" in (await gm.run("initiative details")).text
    await table.alice.press(board(table), "Join")
    await gm.press(board(table), "Next")
    await gm.press(board(table), "Next")
    table.dice.load(15, 1, 1, 15, 2, 2)
    for _ in range(2):
        await gm.press(board(table), "Hook")
    assert "10/24" in (await table.alice.run("character show")).text


async def test_a_bestiary_is_saved_in_part_and_says_what_does_not_fit(table):
    gm = table.gm
    await gm.run("game rulebook", name="cairn")
    preview = await gm.run("npc import", file=upload("newer-layout.md"))
    assert "Reed Stalker is left out" in preview.text
    assert "written for old-school" in preview.text.replace("\\", "")
    preview = await gm.press(await gm.pick(preview, "Mud Boar"), "Keep this one")
    assert "Saved **Mud Boar**" in preview.text
    assert "Pike" not in (await gm.run("npc list")).text
    only = await gm.run("npc import", file=upload("newer-layout.md"), only="boar")
    assert "Saving replaces **Mud Boar**" in only.text
    assert labels_of(only) == ["Save", "Cancel"]


async def test_too_many_for_the_game_saves_none(table):
    text = "".join(f"Newt {n}: 2 HP, 4 STR\n" for n in range(characters.MAX_NPCS_PER_GAME + 1))
    preview = await table.gm.run("npc import", file=("a.txt", text.encode()))
    assert "room for only 500" in (await table.gm.press(preview, "Save all")).text
    preview = await table.gm.run("npc import", file=("a.txt", text.encode()), only="Newt 12")
    await table.restart()
    assert "and 8 more" in (await table.gm.press(preview, "Save all 11")).text
    assert "Newt 129" in (await table.gm.run("npc list")).text


async def test_only_the_gm_imports_npcs_or_picks_the_rulebook(table):
    assert "Only the GM" in (await table.bob.run("npc import")).text
    preview = await pasted(table.bob, "character import", MIRA)
    assert "Ask the GM" in (await table.bob.press(preview, "Save")).text
    await table.gm.run("game rulebook", name="d20")
    assert "Saved **Mira**" in (await table.bob.press(preview, "Save")).text
    assert "I read 4 creatures" in (await table.gm.run("npc import", ready_made=True)).text


async def test_an_unreadable_paste_comes_back(table):
    refused = await pasted(table.gm, "npc import", "Newt, a damp thing")
    form = await table.gm.press(refused, "Fix it")
    preview = await table.gm.fill(form, text="2 HP, 4 STR, bite (d4)", name="Newt")
    assert "Saved **Newt**" in (await table.gm.press(preview, "Save")).text


async def test_the_authors_sheets_become_a_fighter_and_a_hero(table):
    text = "Thug\nBody:6 Ref:9 CL:9\nMelee-8\nLead Pipe(1d6+2)\nAnn\nBoxing [d10], Wits [d8]"
    await table.gm.press(await pasted(table.gm, "npc import", text), "Save all")
    assert "Lead Pipe" in (await table.gm.run("fighter show", name="Thug")).text
    assert "Boxing" in (await table.gm.run("hero show", name="Ann")).text


async def test_a_stat_stands_in_a_roll_and_an_export_imports_again(table):
    alice = table.alice
    await table.gm.run("game rulebook", name="d20")
    await alice.press(await pasted(alice, "character import", MIRA), "Save")
    table.dice.load(3, 10)
    assert "= **16**" in (await alice.run("roll", dice="d20 + dex mod + Stealth adv")).text
    assert "Try d20 + Stealth" in (await alice.run("roll", dice="Stealth")).text
    assert "Did you mean Stealth" in (await alice.run("roll", dice="d20 + Stelth")).text
    assert (await table.bob.run("roll", dice="d20 + Stealth")).private

    file = await (await alice.run("character export")).message.attachments[0].read()
    await alice.press(await alice.run("character import", file=("a.txt", file)), "Save")
    assert await (await alice.run("character export")).message.attachments[0].read() == file


async def with_goblin_and_bear(table):
    text = "Goblin: 4 HP, 8 STR, spear (d6)\nBrown Bear: 6 HP, 14 STR, claws (d8)"
    await table.gm.press(await pasted(table.gm, "npc import", text), "Save all")


async def test_a_misspelt_name_asks_which_creature_was_meant(table):
    await with_goblin_and_bear(table)
    question = await table.gm.run("initiative add", name="3 Gobblins")
    assert question.private
    assert "Did you mean Goblin?" in question.text
    await table.gm.pick(question, "3 × Goblin")
    await table.gm.pick(await table.gm.run("npc add", name="A bear"), "1 × Brown Bear")
    details = (await table.gm.run("initiative details")).text
    assert all(words in details for words in ("Goblin 3", "4/4 HP", "Brown Bear", "6/6 HP"))
    assert "Goblin 4" not in details
    assert "Gobblin" not in board_text(table)


async def test_a_near_name_can_still_be_added_as_it_is(table):
    await with_goblin_and_bear(table)
    question = await table.gm.run("initiative add", name="Bear")
    await table.gm.pick(question, "1 × Bear, with no stats")
    assert "quotation" in (await table.gm.run("initiative add", name="Goblim", side="Party")).text
    for options in ({"name": '"Goblim"'}, {"name": "Gobelin", "hp": "3"}, {"name": "Hobgoblin"}):
        assert "joins" in (await table.gm.run("initiative add", **options)).text
    assert "Brown" not in board_text(table)
