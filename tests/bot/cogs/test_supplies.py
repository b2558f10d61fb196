from tests.support.table import labels_of


async def test_a_supply_drops_a_step_on_a_one_or_two_until_it_is_gone(new_table):
    added = await new_table.alice.run("supply add", name="Torches")
    assert "**d8** · about 9 uses left" in added.text
    new_table.dice.load(3, 2, 1, 1)
    held = await new_table.bob.press(added, "Use")
    assert "rolls **3** on the d8: it holds" in held.text
    await new_table.restart()
    assert "**d6** · about 5" in (await new_table.bob.run("supply use", name="tor")).text
    assert "nothing was rolled" in (await new_table.bob.press(held, "Use")).text
    await new_table.bob.run("supply use", name="Torches")
    last = await new_table.bob.run("supply use", name="Torches")
    assert "gone" in last.text
    assert labels_of(last) == []
    assert "none left" in (await new_table.bob.run("supply use", name="Torches")).text
    assert "**d8**" in (await new_table.bob.run("supply restock", name="Torches")).text


async def test_the_gm_undoes_the_last_roll(table):
    await table.alice.run("supply add", name="Arrows", die="d4", personal=True)
    await table.gm.run("supply add", name="Oil")
    assert "another player's" in (await table.bob.run("supply use", name="Arrows")).text
    table.dice.load(1)
    await table.alice.run("supply use", name="Arrows")
    assert "another player's" in (await table.bob.run("supply undo")).text
    assert (await table.alice.run("supply undo")).pings == [table.gm.id]
    assert "**Arrows** · **d4**" in (await table.gm.run("supply undo")).text

    assert "Only the GM" in (await table.alice.run("supply remove", name="Oil")).text
    await table.alice.run("supply remove", name="Arrows")
    assert "Arrows" not in (await table.bob.run("supply list")).text
