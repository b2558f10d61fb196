from tests.support.table import labels_of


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
