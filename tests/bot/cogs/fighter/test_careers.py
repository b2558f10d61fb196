import pytest

from tests.bot.cogs.fighter.making import create, exported
from tests.support.table import controls_of


@pytest.fixture
async def table(table):
    await create(table.alice, skill_points=4)
    return table


async def test_the_gm_awards_points_and_the_player_spends_them_for_good(table):
    alice, gm = table.alice, table.gm
    assert "earned no skill points" in (await alice.run("fighter train")).text
    assert "Only the GM" in (await alice.run("fighter train", points=1)).text
    assert "3 technique points" in (await gm.run("fighter train", name="Ann", points=1)).text

    panel = await alice.pick(await alice.run("fighter train"), "Kick 1")
    for _ in range(3):
        panel = await alice.press(panel, "+1")
    assert next(it for it in controls_of(panel) if it.get("label") == "+1")["disabled"]
    await alice.press(panel, "Save")
    assert "**Ann** trains: Kick 1 → 4." in table.spectator.sees()

    again = await alice.pick(await alice.run("fighter train"), "Kick 4")
    assert next(it for it in controls_of(again) if it.get("label") == "−1")["disabled"]
    assert "advances are undone" in (await gm.run("fighter train", name="Ann", points=-1)).text
    assert "advances" not in await exported(alice)


async def test_two_training_panels_cannot_both_be_saved(table):
    alice = table.alice
    await table.gm.run("fighter train", name="Ann", points=1)
    first = await alice.press(await alice.run("fighter train"), "+1")
    second = await alice.press(await alice.pick(await alice.run("fighter train"), "Kick"), "+1")
    await alice.press(first, "Save")
    assert "out of date" in (await alice.press(second, "Save")).text
    assert (await exported(alice))["advances"] == {"strike": 1}


async def test_fight_club_fighters_do_not_train(table):
    await create(table.bob, "Bo")
    assert "Only campaign" in (await table.gm.run("fighter train", name="Bo", points=1)).text


async def test_rest_heals_only_bruises_and_the_gm_treats_the_remainder(table):
    alice, gm = table.alice, table.gm
    await gm.run("fighter wound", name="Ann", lethal=6, nonlethal=5, injury="left arm")
    await gm.run("fighter wound", name="Ann", injury="right eye")
    assert "Now 6 lethal, 2 non-lethal, broken" in (await alice.run("fighter rest", hours=3)).text
    rested = await gm.run("fighter rest", hours=99, everyone=True)
    assert "**Ann**: 6 lethal, broken left arm, blind right eye (wound penalty −1)" in rested.text

    await gm.run("fighter treat", name="Ann", points=4)
    await gm.run("fighter treat", name="Ann", what="left arm")
    assert (await exported(alice))["wounds"] == {"lethal": 2, "blinded": ["right"]}
    assert (
        "nothing of that kind" in (await gm.run("fighter treat", name="Ann", what="left leg")).text
    )
    assert "Now unhurt" in (await gm.run("fighter treat", name="Ann")).text


async def test_the_dead_do_not_rest_but_the_gm_can_bring_them_back(table):
    await table.gm.run("fighter wound", name="Ann", lethal=44)
    assert "is dead" in (await table.alice.run("fighter rest", hours=1)).text
    revived = await table.gm.run("fighter treat", name="Ann", what="paralysis or death")
    assert "Now 40 lethal" in revived.text


async def test_who_may_look_after_a_fighter(table):
    await table.gm.run("fighter wound", name="Ann", lethal=3, nonlethal=3)
    before = await exported(table.alice)
    for person, command, options in [
        (table.alice, "treat", {}),
        (table.alice, "wound", {"lethal": 0}),
        (table.bob, "rest", {"hours": 1}),
        (table.bob, "weapon", {"weapon": "baton"}),
        (table.bob, "train", {}),
    ]:
        refused = await person.run(f"fighter {command}", name="Ann", **options)
        assert refused.private
        assert refused.text.startswith("Only")
    assert "Only the GM" in (await table.alice.run("fighter rest", hours=1, everyone=True)).text
    assert await exported(table.alice) == before


async def test_the_gm_is_asked_which_namesake(table):
    await create(table.bob)
    assert "Several players" in (await table.gm.run("fighter wound", name="Ann", lethal=1)).text
    await table.gm.run("fighter wound", name="Ann", lethal=1, player=table.bob)
    assert "1 lethal" in (await table.bob.run("fighter show", name="Ann")).text
    assert "unhurt" in (await table.alice.run("fighter show", name="Ann")).text


async def test_weapons_are_held_stowed_and_dropped(table):
    alice = table.alice
    await alice.run("fighter weapon", weapon="pocket")
    armed = await alice.run("fighter weapon", weapon="*Katana*", kind="sword", damage="3d6")
    assert "**In hand:** \\*Katana\\* (sword, 3d6, fencing)" in armed.text
    assert "**Stowed:** pocket knife (knife, ceil(1d6/2), melee)" in armed.text
    assert await alice.suggestions("fighter weapon", "weapon", "kat") == ["*Katana*"]
    for options, cause in [
        ({"weapon": "katana", "carry": "stowed"}, "Only knives and pistols"),
        ({"weapon": "baton", "carry": "dropped"}, "carries no baton"),
        ({"weapon": "spoon"}, "give its kind and damage"),
        ({"weapon": "baton", "damage": "99d6"}, "at most 20 dice"),
    ]:
        assert cause in (await alice.run("fighter weapon", **options)).text
    await alice.run("fighter weapon", weapon="katana", carry="dropped")
    file = await exported(alice)
    assert ("weapon" in file, [it["name"] for it in file["stowed"]]) == (False, ["pocket knife"])


async def test_armour_keeps_the_best_layer_and_stays_in_its_game(table):
    alice = table.alice
    await alice.run("fighter armour", piece="ballistic vest")
    await alice.run("fighter armour", piece="leather jacket", location="left arm", points=0)
    assert (await exported(alice))["armor"] == {"body": 10, "right_arm": 2}
    assert "armor" not in await exported(alice, at=table.guild.create_text_channel("other"))
    assert "both a location and" in (await alice.run("fighter armour", points=3)).text
    assert "No weapons or armour" in (await alice.run("fighter armour", piece="none")).text
