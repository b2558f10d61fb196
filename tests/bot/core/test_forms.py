from tests.support.table import text_of


async def test_a_mended_form_still_changes_the_public_message_that_it_came_from(table):
    gm = table.gm
    lobby = await gm.run("fight brawl")
    form = await gm.press(lobby, "Add NPCs")
    fighter = [form.form["components"][0]["component"]["options"][0]["value"]]
    refused = await gm.fill(form, fighter=fighter, count="x", side="Dockers")
    assert refused.private
    form = await gm.press(refused, "Fix it")
    await gm.fill(form, fighter=fighter, count="2", side="Dockers")
    seen = next(it for it in table.spectator.history() if it.id == lobby.message.id)
    assert "Dockers" in text_of(seen)
