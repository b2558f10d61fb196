from tests.support import fights
from tests.support.campaigns import elsewhere, export_of, import_into
from tests.support.table import labels_of

WEEK = 7 * 24 * 3600


async def note(person, text, **more):
    form = await person.press(await person.run("recap"), "Add a note")
    return await person.fill(form, note=text, **more)


async def download(person):
    answer = await person.press(await person.run("recap"), "Download")
    return (await answer.message.attachments[0].read()).decode()


async def test_evenings_are_browsed_and_only_the_gm_gets_the_secrets(table):
    await note(table.alice, "We owe the **miller**")
    await note(table.gm, "The miller lies", readers=["gm"])
    await table.env.advance_time(WEEK)
    await table.bob.run("cooker cook", item="Boot")
    await table.env.advance_time(WEEK)
    await table.gm.run("encounter start", name="Basilisk")
    await table.gm.run("encounter trigger")

    latest = await table.spectator.run("recap")
    assert latest.private
    assert "Cooked: Boot" in latest.text
    first = await table.spectator.press(latest, "Earlier")
    assert r"alice: We owe the \*\*miller" in first.text
    assert "Earlier evening" not in labels_of(first)
    secret = await table.gm.run("recap")
    assert "🔒 👣 Encounter: Basilisk" in secret.text
    await table.gm.press(secret, "Share")
    for text in (first.text, table.spectator.sees(), await download(table.alice)):
        assert "lies" not in text
        assert "Basilisk" not in text
    assert (await download(table.gm)).count("\n## ") == 3


async def test_it_moves_with_the_game_and_forgets_an_erased_user(table):
    await note(table.alice, "Mine")
    await note(table.bob, "His")
    copy = await elsewhere(table)
    await import_into(copy, await export_of(table))
    await table.alice.press(
        await table.alice.press(await table.alice.run("privacy"), "Erase"), "Erase everywhere"
    )
    text = (await copy.bob.run("recap")).text
    assert "bob: His" in text
    assert "Mine" not in text


async def test_a_fight_reads_as_a_summary(table):
    gm = table.gm
    await gm.run("initiative start")
    await table.alice.run("initiative join", name="Ann", speed=9, hp="5")
    await gm.run("initiative add", name="3 Goon", hp="2")
    await gm.run("initiative next")
    for goon in (1, 2, 3):
        await gm.run("initiative damage", name=f"Goon {goon}", amount="2")
    await gm.run("undo")
    await gm.run("initiative end")
    lines = (await table.bob.run("recap")).message.embeds[0].description.splitlines()[1:]
    assert lines == [
        "⚔️ Ann against 3 × Goon.",
        "💀 Fell: 2 × Goon",
        "⚔️ The fight ended in round 1.",
    ]


async def test_a_bout_is_told_with_its_winner(table):
    await fights.start_bout(table)
    await fights.concede(table.bob)
    assert "alice vs bob, won by alice." in (await table.spectator.run("recap")).text


async def test_gear_for_a_player_is_loot_until_it_is_undone_and_an_npcs_is_not(table):
    await table.gm.run("gear give", item="suit", character="Orc")
    assert "Gained" not in (await table.gm.run("recap")).text
    await table.alice.run("gear give", item="Laser", character="Zara")
    assert "🎒 Gained: Laser" in (await table.bob.run("recap")).text
    await table.alice.run("gear undo")
    assert "Gained" not in (await table.bob.run("recap")).text
