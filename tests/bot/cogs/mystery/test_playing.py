from functools import reduce

from rules.mystery.play import reveal_clue
from rules.mystery.text_format import write_mystery
from storage.features.mysteries import MYSTERIES
from tests.support.mysteries import picture, random_mystery
from tests.support.random_tables import saved
from tests.support.table import controls_of, labels_of, text_of


async def test_an_evening_across_restarts(table, desk):
    gm, alice = table.gm, table.alice
    assert desk.private
    assert "No mystery has begun" in (await alice.run("mystery board")).text
    await gm.run("mystery attach", clue="Supper", picture=("wren.png", picture()))
    await table.restart()
    desk = await gm.press(desk, "Begin")
    assert "The Drowned Rat" in table.spectator.sees()
    tower = await gm.pick(desk, "The bell tower")
    await table.restart()
    await gm.pick(tower, "Supper", menu="Reveal")
    post = alice.history()[-1]
    assert "New lead: 👤 **Wren** · Tam's granddaughter" in text_of(post)
    assert "Do NOT eat my half" in text_of(post)

    await table.env.advance_time(30 * 24 * 3600)
    await table.restart()
    board = await alice.press(post, "Board")
    assert board.private
    assert "4 leads and 1 clue so far" in board.text
    assert "The bell tower points to Wren" in board.message.attachments[0].description
    assert "Supper is laid" in (await alice.pick(board, "Wren")).text
    [name] = await alice.suggestions("mystery handout", "name", "supper")
    handout = await alice.run("mystery handout", name=name)
    assert await handout.message.attachments[0].read() == picture()
    listing = await alice.run("mystery handout")
    assert "Do NOT eat my half" in (await alice.pick(listing, "1. Supper")).text


async def test_a_public_board_is_not_turned_by_one_reader(table, desk):
    await table.gm.press(desk, "Begin")
    board = await table.alice.run("mystery board", public=True)
    assert not board.private
    assert (await table.bob.pick(board, "The wreck")).private
    assert "3 leads and 0 clues" in table.spectator.sees()


async def test_the_post_follows_a_correction_and_goes_with_an_undo(table, desk):
    gm = table.gm
    tower = await gm.run("mystery reveal", clue="neatly unbolted")
    form = await gm.press(await gm.pick(tower, "The clapper is", menu="Read"), "Edit")
    await gm.fill(form, text="It was sawn off.", points_to="clapper", at="The bell tower")
    assert "sawn off" in table.alice.sees()
    assert "unbolted" not in table.alice.sees()
    assert "Undone: Changed a clue" in (await gm.run("mystery undo")).text
    assert "unbolted" in table.alice.sees()
    await gm.run("mystery undo")
    assert "bell" not in table.alice.sees().lower()


async def test_taking_a_clue_back_takes_its_lead_back(table, desk):
    await table.gm.run("mystery reveal", clue="Supper")
    assert "Take that back first" in (await table.gm.run("mystery hide", lead="Wren")).text
    [name] = await table.gm.suggestions("mystery hide", "clue")
    await table.gm.run("mystery hide", clue=name)
    assert "Wren" not in table.alice.sees() + (await table.alice.run("mystery board")).text
    wren = await table.gm.run("mystery reveal", lead="Wren")
    assert "A new lead" in table.alice.sees()
    await table.gm.press(wren, "Hide lead")
    assert "Wren" not in table.alice.sees()


async def test_old_cards_do_no_harm(table, desk):
    gm = table.gm
    first = await gm.run("mystery clue", lead="Wren", text="A harmless one")
    await gm.run("mystery undo")
    second = await gm.run("mystery clue", lead="Wren", text="The solution")
    assert "has been deleted" in (await gm.press(first, "Reveal")).text
    assert "has changed since" in (await gm.press(first, "Undo")).text
    assert "solution" not in table.alice.sees()
    await gm.run("mystery reveal", clue="The solution")
    assert "already found" in (await gm.press(second, "Reveal")).text
    assert table.alice.sees().count("The solution") == 1


async def test_a_reveal_from_the_gms_channel_is_posted_at_the_table(table, desk):
    prep = await table.link_gm_channel()
    await table.gm.run("mystery reveal", clue="Supper", at=prep)
    assert "Supper is laid" in table.alice.sees()


async def test_a_post_that_discord_dropped_comes_at_the_next_start(table, desk):
    await table.gm.press(desk, "Begin")
    table.env.inject_error("POST", "/channels/*/messages", status=503, times=1)
    await table.gm.run("mystery reveal", clue="Supper")
    assert "Supper" not in table.alice.sees()
    await table.restart()
    await table.restart()
    assert table.alice.sees().count("Supper is laid") == 1


async def test_the_gm_hears_of_a_channel_that_takes_no_posts(table, desk):
    table.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=2)
    answer = await table.gm.run("mystery reveal", clue="Supper")
    assert answer.private
    assert "I cannot post in #table" in answer.text
    assert "Supper" in (await table.alice.run("mystery board")).text


async def test_the_warnings_and_the_help_for_a_stuck_party(table, desk):
    gm = table.gm
    assert "Warnings (0)" in labels_of(desk)
    await gm.run("mystery lead", name="The cutter")
    assert "Nothing points to **The cutter**" in (await gm.run("mystery open")).text
    await gm.run("mystery clue", lead="Wren", text="She saw it rigged.", points_to="cutter")
    warnings = await gm.run("mystery warnings")
    assert "**The cutter** hangs on one clue, at **Wren**" in warnings.text
    stuck = await gm.run("mystery stuck")
    assert "Supper" in stuck.text
    assert "rigged" not in stuck.text
    stuck = await gm.pick(stuck, "Supper")
    assert "rigged" in stuck.text + (await gm.press(stuck, "Next")).text


async def test_a_mystery_made_up_on_the_fly(table):
    gm = table.gm
    await gm.run("mystery new", title="Ashes", truth="The mayor lit it.")
    mill = await gm.run("mystery lead", name="The mill", start=True)
    assert "no other lead left" in (await gm.press(mill, "Draw")).text
    await gm.run("mystery lead", name="The mayor", kind="person")
    table.dice.load(1, 1)
    draft = await gm.press(mill, "Draw")
    assert "The signature is that of The mayor" in draft.text
    assert "The mayor lit it" in draft.text
    await table.restart()
    draft = await gm.press(draft, "Draw another")
    assert "signature" not in draft.text
    draft = await gm.fill(await gm.press(draft, "Reword"), text="A gold chain in the ash.")
    assert "mayor" not in table.alice.sees()
    await gm.press(draft, "Reveal")
    assert "A gold chain in the ash" in table.alice.sees()
    assert "lit it" not in table.alice.sees()


async def test_a_clue_from_the_gms_own_table(table, desk):
    await saved(table, "Wax from {lead} at {here}\nWax from {LEAD} at {here}", name="Traces")
    draft = await table.gm.run("mystery draw", lead="wreck", towards="Wren", table="Traces")
    draft = await table.gm.press(draft, "Draw another")
    wreck = await table.gm.press(draft, "Keep")
    assert "▫️ Wax from Wren at The wreck → **Wren**" in wreck.text
    assert "Wax" not in table.alice.sees()


async def test_sixty_leads_and_two_hundred_clues_can_all_be_read(table):
    mystery = random_mystery(60, 200)
    source = write_mystery("Big", mystery).encode()
    desk = await table.gm.run("mystery import", file=("big.md", source))
    async with table.bot.database.write(table.guild.id) as session:
        [case] = await MYSTERIES.in_game(session, table.channel.id)
        solved = reduce(reveal_clue, [clue.id for clue in case.value.clues], case.value)
        await MYSTERIES.save(session, case, solved)
    for reader, page in [
        (table.gm, await table.gm.press(desk, "List")),
        (table.alice, await table.alice.run("mystery board")),
    ]:
        offered = [it["label"] for menu in controls_of(page) for it in menu.get("options", ())]
        assert sorted(offered) == sorted(lead.name for lead in mystery.leads)
        text = page.text
        while not controls_of(page)[-1].get("disabled"):
            page = await reader.press(page, "Next")
            text += page.text
        assert [clue.text for clue in mystery.clues if clue.text not in text] == []


async def test_words_that_fit_several_clues_bring_a_menu(table, desk):
    question = await table.gm.run("mystery reveal", clue="the")
    assert question.private
    clue = controls_of(question)[0]["options"][0]["label"]
    await table.gm.pick(question, clue)
    assert clue[:15] in (await table.alice.run("recap")).text
