from tests.support.random_tables import saved
from tests.support.table import labels_of

GOLD, BLAST, WILD_WEST, ANIMAL = (1, 1, 1), (6, 4, 1), (4, 5, 1), (2, 1, 1)


async def cooked(table, faces, item="Axe", **options):
    table.dice.load(*faces)
    return await table.alice.run("cooker cook", item=item, **options)


async def test_cooking_needs_no_gm_and_is_kept(new_table):
    first = await cooked(new_table, GOLD)
    assert not first.private
    assert "made of gold" in first.text
    await new_table.restart()
    new_table.dice.load(*WILD_WEST)
    assert "Wild West" in (await new_table.alice.press(first, "Cook again")).text
    history = (await new_table.spectator.run("cooker history")).text
    assert "Axe → **Axe (gold)**" in history
    assert "Axe (gold) → **Axe (gold) (Wild West)**" in history


async def test_a_result_goes_back_in_once_and_only_for_its_owner(table):
    first = await cooked(table, GOLD)
    assert "someone else's" in (await table.bob.press(first, "Cook again")).text
    assert await table.bob.suggestions("cooker again", "item") == []
    assert await table.alice.suggestions("cooker again", "item") == ["Axe (gold)"]
    table.dice.load(*WILD_WEST)
    await table.alice.run("cooker again")
    assert "already been cooked" in (await table.alice.press(first, "Cook again")).text


async def test_it_already_is_that_type(table):
    first = await cooked(table, ANIMAL, "Cat")
    table.dice.load(1, 6, 1)
    second = await table.alice.press(first, "It already is")
    assert "green fog" in second.text
    assert labels_of(second) == ["Cook again"]
    assert "purring" not in (await table.alice.run("cooker history")).text
    typed = await cooked(table, (2, 1, 2, 1), "Dog", type="Animal")
    assert "Mineral" in typed.text
    assert labels_of(typed) == ["Cook again"]


async def test_a_blast_breaks_it_until_the_gm_repairs_it(table):
    gold = await cooked(table, GOLD)
    blast = await cooked(table, BLAST)
    await table.restart()
    for refused in (await cooked(table, ()), await table.alice.press(gold, "Cook again")):
        assert refused.private
        assert "wreck" in refused.text
    assert "Only the GM" in (await table.alice.press(blast, "Repair")).text
    await table.gm.run("cooker repair")
    second = await cooked(table, BLAST)
    assert "old blast" in (await table.gm.press(blast, "Repair")).text
    assert "repaired" in (await table.gm.press(second, "Repair")).text
    assert "gold" in (await cooked(table, GOLD)).text


async def test_the_gm_takes_back_a_cooking(table):
    gold = await cooked(table, GOLD)
    await cooked(table, BLAST, "Bomb")
    assert "Only the GM" in (await table.alice.run("cooker undo")).text
    assert "of Bomb. The cooker is ready" in (await table.gm.run("cooker undo")).text
    await table.gm.run("cooker undo")
    await cooked(table, WILD_WEST, "Hat")
    [marked] = [each for each in table.alice.history() if each.id == gold.message.id]
    assert "Undone by" in marked.content
    assert not marked.components
    assert "Axe" not in (await table.alice.run("cooker history")).text


async def test_a_hidden_table_stands_in_until_it_is_deleted(table):
    await saved(table, "1d4 hats: they bite\nA kazoo", name="Secret stock")
    assert await table.alice.suggestions("cooker replace", "table") == []
    assert "Only the GM" in (await table.alice.run("cooker replace", part="bizarro")).text
    assert (await table.gm.run("cooker replace", part="bizarro", table="Secret")).private
    assert "**3 hats**\n3 hats: they bite" in (await cooked(table, (3, 1, 3, 1))).text
    assert "Secret" not in table.alice.sees()
    await table.gm.press(await table.gm.run("table delete", name="Secret"), "Delete")
    assert "last Tuesday" in (await cooked(table, (3, 1, 1))).text


async def test_long_and_hostile_items_stay_text(table):
    for _ in range(8):
        answer = await cooked(table, GOLD, "@everyone " + "`🐉" * 45)
    assert "\\@everyone" in answer.text
    assert answer.pings == []
    page = await table.bob.press(await table.bob.run("cooker history"), "Next")
    assert "Next (2/" in page.text
