from dataclasses import replace

from rules.recaps import Corrections, Happening
from tests.support import fights
from tests.support.campaigns import elsewhere, export_of, import_into
from tests.support.dumps import dump
from tests.support.table import labels_of
from tests.support.undoing import undo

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


async def test_a_clue_that_is_reworded_or_taken_back_changes_in_an_earlier_recap(table):
    gm = table.gm

    async def write(text):
        story = f"# Ashes\n## The inn (place, start)\n- Supper\n- {text}"
        await gm.fill(await gm.run("mystery import", replace=True), text=story)

    await write("A knife")
    await gm.run("mystery reveal", clue="Supper")
    await gm.run("mystery reveal", clue="A knife")
    await table.env.advance_time(WEEK)
    await note(table.alice, "A week on")
    await gm.run("mystery hide", clue="Supper")
    assert "Supper" not in await download(table.alice)
    assert "Supper" not in (await table.alice.press(await table.alice.run("recap"), "Earlier")).text
    await gm.run("undo")
    assert "Supper" in await download(table.alice)
    await write("A spoon")
    assert "knife" not in await download(table.alice)


def test_corrections_reach_only_the_latest_happening_like_them():
    fell, clue = Happening("fell", "Wolf"), Happening("clue", "A knife")
    log = [fell, fell, clue, replace(fell, instead=""), replace(clue, instead="A fork")]
    log += [Happening("clue", "A fork", instead="A spoon"), fell]
    assert Corrections().applied_to(log) == [fell, Happening("clue", "A spoon"), fell]


async def test_a_dismissed_encounter_and_an_amended_fall_are_not_told(table):
    gm = table.gm
    await gm.run("encounter start", name="Basilisk")
    await gm.press(await gm.run("encounter trigger"), "Dismiss")
    await gm.run("initiative add", name="Orc", hp="3")
    table.dice.load(18, 8)
    asked = await table.alice.run(
        "maneuver", maneuver="Trip", attack="1d20", to_hit=5, damage="1d8", npc="Orc"
    )
    hit = await gm.press(asked, "Take")
    assert "Fell: Orc" in (await gm.run("recap")).text
    await gm.run("supply add", name="Rope")
    await gm.fill(await gm.press(hit.messages[0], "Amend"), amount="1", who=["0"])
    told = (await gm.run("recap")).text
    assert "Fell" not in told
    assert "Basilisk" not in told


async def test_an_erasure_leaves_the_others_their_recap_and_their_undo(table):
    gm, alice = table.gm, table.alice
    await gm.run("initiative add", name="Orc", hp="3")
    await alice.run("initiative join", name="Zara", hp="2")
    await table.bob.run("initiative join", name="Bo")
    await note(alice, "Zara is tired")
    await gm.run("initiative next")
    for name in ("Zara", "Orc"):
        await gm.run("initiative damage", name=name, amount="5")
    await alice.press(await alice.press(await alice.run("privacy"), "Erase"), "Erase everywhere")

    told = (await table.bob.run("recap")).text
    assert ", Bo" in told
    assert "Fell: Orc\n" in told
    assert "tired" not in told
    assert "Orc" in (await undo(gm)).content
    assert "Fell" not in (await table.bob.run("recap")).text
    for _ in range(5):
        stored = str(await dump(table.bot.database))
        assert "Zara" not in stored
        assert str(alice.id) not in stored
        receipt = await undo(gm)
    assert "adding Orc" in receipt.content
