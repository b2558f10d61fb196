from tests.support.table import labels_of


async def test_a_grimoire_from_the_first_page_to_the_ritual_across_a_restart(table):
    alice, gm = table.alice, table.gm
    await alice.run("gear give", item="suit", character="Zara")
    await alice.run("study start", score=40)
    card = await alice.run("study log", hours=5)
    assert "next test in 3 hours" in card.text
    assert "too soon" in (await gm.run("study confirm", character="Zara")).text

    older = await alice.run("study show")
    await table.restart()
    table.dice.load(31)
    failed = await alice.press(card, "Read 8")
    assert "Rolled 31 against 30" in failed.text
    assert "out of date" in (await alice.press(older, "Read 8")).text

    table.dice.load(30)
    form = await alice.press(await alice.run("study show"), "Log hours")
    await alice.fill(form, hours="3")
    assert "grasps the theory" in table.spectator.sees()
    card = await alice.run("study gather", component="diamond")
    for component in ("Magnesium", "Ice", "Gossamer"):
        assert "Confirm (GM)" not in labels_of(card.message)
        card = await alice.press(card, component)

    assert "Only the GM" in (await alice.press(card, "Confirm")).text
    assert "May spend the experience on the new career" in (await gm.press(card, "Confirm")).text
    assert "Finished before: Grimoire" in (await alice.run("study start", score=45)).text
    assert await alice.suggestions("study show", "character") == ["Zara"]


async def test_a_gms_project_and_undoing_a_slip(table):
    await table.gm.run(
        "study define",
        name="Lockpicking",
        hours=4,
        deed="Open the vault",
        components="Picks, Wax",
        test="Dexterity",
        modifier=5,
    )
    card = await table.bob.run("study start", score=30, character="Bo", project="lock")
    assert "35% (Dexterity +5, every 4 hours)" in card.text
    assert await table.bob.suggestions("study gather", "component") == ["Picks", "Wax"]
    assert "still under way" in (await table.bob.run("study start", score=30)).text

    await table.bob.press(card, "Wax")
    await table.bob.run("study drop")
    assert "no study project" in (await table.bob.run("study log", hours=1)).text
    assert not (await table.bob.run("study undo")).private
    assert "✅ Wax" in (await table.bob.run("study show")).text


async def test_the_largest_project_fits(table):
    components = ",".join(f"{'*' * 59}{number}" for number in range(10))
    long = "_" * 300
    await table.gm.run(
        "study define", name="~" * 100, hours=1, deed=long, reward=long, components=components
    )
    await table.alice.run("study start", score=1, character="|" * 100, project="~")
    table.dice.load(*[100] * 1000)
    assert "1,000 tests" in (await table.alice.run("study log", hours=1000)).text
