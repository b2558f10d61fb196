import pytest

from tests.support.table import labels_of, text_of


async def npcs_attack(table, **options):
    """Have the GM attack at skill 50, and return what the table is told."""
    await table.gm.run("tactics attack", skill=50, **options)
    return text_of(table.spectator.history()[-1])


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
    table.dice.load(2, 60, 4, 1, 61)
    volley = await gm.run("tactics attack", skill=30, attackers=2, damage="d6+3")
    seen = table.spectator.sees()
    assert "→ **Bo** (+30 packed group) · **Hit** (head) · **4** damage" in seen
    assert "→ **Zara** (+30 packed group) · **Miss**" in seen
    assert "1d100 \\[61\\] · needed 60" in seen

    table.dice.load(1, 1, 1, 1, 1, 1)
    await gm.press(volley, "Attack again")
    assert table.spectator.sees().count("suit is **ruined**") == 1

    table.dice.load(3, 99)
    await gm.run("gear give", item="laser", character="Orc")
    shot = await gm.run("gear fire", character="Orc", skill=30, range=65, target="Ann, Ben, Cy")
    assert "→ **Cy**" in shot.text
    assert "needed 50" in shot.text


async def test_high_ground_covers_the_npcs_until_it_is_undone_or_ended(table):
    gm, alice = table.gm, table.alice
    await alice.run("gear give", item="laser", character="Zara")
    await gm.run("tactics use", tactic="charge")
    panel = await gm.run("tactics use", tactic="high ground")
    assert "-20 cover" in (await alice.run("gear fire", range=1, skill=50, target="Orc")).text
    assert "needed 30" in (await alice.run("tactics attack", skill=50)).text
    assert "needed 70" in await npcs_attack(table, kind="melee", climbing=True, target="Zara")

    await gm.press(panel, "Undo")
    assert "needed 60" in await npcs_attack(table, kind="melee")
    assert "needed 50" in (await gm.run("tactics attack", skill=50, side="The party")).text
    await gm.run("tactics end")
    assert "needed 50" in await npcs_attack(table, kind="melee")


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
    assert "needed 40" in table.alice.sees()
    assert "feign" not in table.alice.sees().lower()
    assert "Ambushers" not in table.alice.sees()


@pytest.mark.parametrize(
    ("target", "words", "times"),
    [("Zara", "**6** damage", 10), ("*" * 100, "10 attacks (10 × Hit) · **60** damage", 1)],
    ids=["one by one", "in total at the longest name"],
)
async def test_ten_attacks_are_all_told(table, target, words, times):
    await table.gm.run("tactics use", tactic="boulders")
    table.dice.load(*[1] * 20)
    told = await npcs_attack(table, kind="boulder", attackers=10, target=target, damage="d6")
    assert told.count(words) == times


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
    await gm.run("tactics use", tactic="Feign", side="Foes")

    shots = [
        (await gm.run("gear fire", character=name, skill=30, range=1)).text
        for name in ("Orc", "Wolf", "Squire")
    ]
    assert "→ **Zara**" in shots[0]
    for shot, working in zip(shots, ("+30 packed group)", "needed 40", "needed 30"), strict=True):
        assert working in shot
    for person in (table.alice, gm):
        for command in ("gear fire", "tactics attack"):
            offered = await person.suggestions(command, "target")
            assert "Wolf" in offered
            assert "Assassin" not in offered
