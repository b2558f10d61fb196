"""An encounter's card always leads on to a fight."""

from tests.support.random_tables import saved
from tests.support.table import labels_of
from tests.support.trackers import board_text, boards


async def sprung(table):
    await saved(table, "3 wolves\n3 wolves", name="Road")
    await table.gm.run("encounter start", name="Road", table="Road")
    return await table.gm.run("encounter trigger")


async def test_creatures_that_are_not_saved_are_added_as_they_are_and_only_once(table):
    card = await sprung(table)
    assert "None of them is saved" in card.text
    form, second = [await table.gm.press(card, "Add as they are") for _ in range(2)]
    added = await table.gm.fill(form, groups="2 Wolf")
    assert "in view of the table" in added.text
    assert "knows nothing" not in added.text
    assert "already in play" in (await table.gm.fill(second, groups="2 Wolf")).text
    assert "2 combatants" in board_text(table)


async def test_a_creature_saved_later_is_found_and_can_be_added_again_hidden_after_an_undo(table):
    card = await sprung(table)
    await table.gm.run("npc save", name="Wolf", hp="7")
    card = await table.gm.press(card, "Look again")
    assert "3 × Wolf" in card.text
    await table.gm.press(card, "Add to tracker")
    assert "an encounter's creatures" in (await table.gm.run("undo")).text
    assert not any("Wolf" in it.embeds[0].description for it in boards(table))

    card = await table.gm.pick(await table.gm.run("screen"), "Open: 3 wolves")
    seen = table.spectator.sees()
    assert "Change…" in labels_of(card)
    added = await table.gm.press(card, "Add hidden")
    assert "the table has been told nothing" in added.text
    assert table.spectator.sees() == seen
