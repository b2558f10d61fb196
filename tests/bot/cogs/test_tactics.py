from tests.support.table import labels_of


async def test_the_gm_plans_in_private_and_the_plan_outlives_a_restart(table):
    gm = table.gm
    await table.alice.run("gear give", item="suit", character="Zara")
    await table.bob.run("gear stats", character="Bo", toughness=3)
    panel = await gm.pick(await gm.run("tactics plan"), "Packed tight")
    assert "Spread out and shoot" not in labels_of(panel.message)
    panel = await gm.press(await gm.pick(panel, "Bows"), "Spread out")
    assert "Spread out and shoot" not in labels_of(panel.message)
    assert "Spread" not in table.alice.sees()

    await table.restart()
    table.dice.load(1, 60, 4, 2, 61)
    volley = await gm.run("tactics attack", skill=30, attackers=2, damage="d6+3")
    seen = table.spectator.sees()
    assert "at **Bo**: **Hit** in the **head** for **4** damage" in seen
    assert "at **Zara**: Miss" in seen
    assert "rolled 61 against 60" in seen

    table.dice.load(2, 1, 1, 2, 1, 1)
    again = await gm.press(volley.messages[0], "Attack again")
    assert again.text.count("suit is **ruined**") == 1

    table.dice.load(3, 99)
    await gm.run("gear give", item="laser", character="Orc")
    shot = await gm.run("gear fire", character="Orc", skill=30, range=65, target="Ann, Ben, Cy")
    assert "at **Cy**" in shot.text
    assert "against 50" in shot.text


async def test_high_ground_covers_the_npcs_until_it_is_undone_or_ended(table):
    gm, alice = table.gm, table.alice
    await alice.run("gear give", item="laser", character="Zara")
    await gm.run("tactics use", tactic="charge")
    panel = await gm.run("tactics use", tactic="high ground")
    assert "− 20 cover" in (await alice.run("gear fire", range=1, skill=50, target="Orc")).text
    assert "against 30" in (await alice.run("tactics attack", skill=50)).text
    blow = await gm.run("tactics attack", skill=50, kind="melee", climbing=True, target="Zara")
    assert "against 70" in blow.text

    await gm.press(panel, "Undo")
    assert "against 60" in (await gm.run("tactics attack", skill=50, kind="melee")).text
    assert "against 50" in (await gm.run("tactics attack", skill=50, side="The party")).text
    await gm.run("tactics end")
    assert "against 50" in (await gm.run("tactics attack", skill=50, kind="melee")).text


async def test_players_learn_nothing_of_a_plan(table):
    await table.gm.run("tactics use", tactic="Feign", side="Ambushers")
    await table.gm.run("tactics attack", skill=30, side="Ambushers")
    for command, options in (
        ("plan", {}),
        ("use", {"tactic": "Charge"}),
        ("attack", {"skill": 30, "side": "Amb"}),
        ("undo", {}),
        ("end", {}),
    ):
        assert "Only the GM" in (await table.alice.run(f"tactics {command}", **options)).text
    assert await table.alice.suggestions("tactics plan", "side") == []
    assert "against 40" in table.alice.sees()
    assert "feign" not in table.alice.sees().lower()
    assert "Ambushers" not in table.alice.sees()


async def test_ten_attacks_at_the_longest_name_are_all_told(table):
    await table.gm.run("tactics use", tactic="boulders")
    table.dice.load(*[1] * 20)
    rolled = await table.gm.run(
        "tactics attack", skill=50, kind="boulder", attackers=10, target="*" * 100, damage="d6"
    )
    assert rolled.text.count("for **6** damage") == 10


async def test_three_rounds_on_one_plan_bring_one_private_reminder(table):
    gm = table.gm
    await gm.run("initiative add", name="Orc")
    await gm.run("initiative next")
    await gm.press(await gm.pick(await gm.run("tactics plan"), "In the open"), "Charge")
    for _ in range(3):
        assert "Time for a change" not in (await gm.run("game settings")).text
        await gm.run("initiative next")

    await table.restart()
    assert "Time for a change" not in (await table.alice.run("game settings")).text
    reminder = await gm.run("game settings")
    assert reminder.private
    assert "Kept for 3 rounds" in reminder.text
    assert "Time for a change" not in (await gm.run("game settings")).text
    assert "Time for a change" not in (await gm.press(reminder, "Hit and run")).text


async def test_the_tracker_gives_npcs_their_sides_and_a_volley_its_group(table):
    gm = table.gm
    await table.alice.run("initiative join", name="Zara", speed=5)
    for name, side in (("Orc", "Raiders"), ("Wolf", "Beasts"), ("Squire", "Players")):
        await gm.run("initiative add", name=name, side=side)
        await gm.run("gear give", item="laser", character=name)
    await gm.run("initiative add", name="Assassin", hidden=True)
    await gm.run("tactics use", tactic="Spread", side="Raiders")
    await gm.run("tactics use", tactic="Charge", side="Foes")

    shots = [
        (await gm.run("gear fire", character=name, skill=30, range=1)).text
        for name in ("Orc", "Wolf", "Squire")
    ]
    assert "at **Zara**" in shots[0]
    for shot, working in zip(
        shots, ("+ 30 packed group)", "+ 10 charge)", "(skill 30)"), strict=True
    ):
        assert working in shot
    for person in (table.alice, gm):
        for command in ("gear fire", "tactics attack"):
            offered = await person.suggestions(command, "target")
            assert "Wolf" in offered
            assert "Assassin" not in offered
