import re

import pytest

from tests.support.table import labels_of


@pytest.fixture
async def armed(table):
    await table.alice.run("gear give", item="handheld", character="Zara")
    await table.alice.run("gear stats", skill=50)
    return table


async def test_one_reply_tells_a_laser_hit_and_the_gm_corrects_it_after_a_restart(armed):
    alice, gm = armed.alice, armed.gm
    await alice.run("gear give", item="Laser")
    assert (await gm.run("gear give", item="suit", character="Orc")).private
    await gm.run("gear stats", character="Orc", toughness=4, armour=1)

    armed.dice.load(40, 3, 41, 40)
    shot = await alice.run("gear fire", range=100, target="orc")
    assert not shot.private
    for fact in (
        "(range 100; -10 long range) · **Hit** (head)",
        "1d100 \\[40\\] · needed 40 · damage 1d6 \\[3\\] + 5 = 8",
        "before Toughness",
        "Left eye **blinded**",
        "Right eye unharmed",
        "suit is **ruined**",
    ):
        assert fact in shot.text
    assert not re.search(r"\bharm\b|\*\*3\*\*|eye.*against", shot.text)

    await armed.restart()
    assert "Only the GM" in (await alice.press(shot, "Suit holds")).text
    await gm.press(shot, "Suit holds")
    card = await gm.run("gear show", character="Orc")
    assert "Blind in the left eye" in card.text
    assert "ruined" not in card.text

    assert "depends on it (sparing a suit)" in (await gm.press(shot, "Undo")).text
    await gm.run("gear undo")
    assert "took back Zara's Laser rifle on Orc" in (await gm.press(shot, "Undo")).text
    card = await gm.run("gear show", character="Orc")
    assert "Blind" not in card.text
    assert "ruined" not in card.text


async def test_a_battery_runs_down_hit_or_miss_and_bad_shots_cost_nothing(armed):
    alice = armed.alice
    for options, cause in (({"charges": 6}, "1 to 5"), ({"range": 51}, "beyond extreme")):
        refused = await alice.run("gear fire", **{"range": 5} | options)
        assert refused.private
        assert cause in refused.text

    armed.dice.load(99)
    first = await alice.run("gear fire", range=5, charges=5)
    assert "Miss" in first.text
    assert "5/10" in first.text
    second = await alice.press(first, "Fire again")
    assert "0/10" in second.text
    assert "repeated already" in (await alice.press(first, "Fire again")).text
    assert "is empty" in (await alice.press(second, "Fire again")).text

    assert "Dice were rolled, so it is up to you" in (await alice.run("gear undo")).text
    await alice.press(await alice.run("gear show"), "Recharge")
    assert "recharges" in armed.spectator.sees()
    assert "10/10" in (await alice.run("gear show")).text


async def test_a_shot_by_buttons_at_a_target_whose_toughness_is_unknown(armed):
    card = await armed.alice.run("gear give", item="Laser")
    form = await armed.alice.press(card, "Fire")
    armed.dice.load(10, 6)
    shot = await armed.alice.fill(
        form, weapon=["Laser rifle"], target="Guard", range="12", charges="1", skill="60"
    )
    assert "**11** damage" in shot.text
    assert "before Toughness" in shot.text
    form = await armed.gm.press(shot, "Test eyes")
    assert "whole number" in (await armed.gm.fill(form, toughness="three")).text
    armed.dice.load(31, 31)
    tests = await armed.gm.fill(await armed.gm.press(shot, "Test eyes"), toughness="3")
    assert tests.text.count("blinded") == 2
    again = await armed.gm.fill(await armed.gm.press(shot, "Test eyes"), toughness="9")
    assert "tested already" in again.text


async def test_others_can_look_but_not_touch(armed):
    card = await armed.alice.run("gear give", item="suit")
    for attempt in (
        await armed.bob.press(card, "Fire"),
        await armed.bob.press(card, "Undo"),
        await armed.bob.pick(card, "Laser"),
        await armed.bob.run("gear fire", range=1, character="Zara"),
        await armed.bob.run("gear take", item="suit", character="Zara"),
        await armed.bob.run("gear define", name="X", short=1, long=2, extreme=3, damage="9"),
    ):
        assert attempt.private
        assert "Only" in attempt.text or "not yours" in attempt.text
    assert labels_of((await armed.bob.run("gear show", character="Zara")).message) == []


async def test_npcs_and_the_gms_weapons_stay_secret_until_they_are_used(armed):
    alice, gm = armed.alice, armed.gm
    await gm.run("gear define", name="Doom ray", short=1, long=2, extreme=3, damage="2d10")
    await gm.run("gear give", item="Doom", character="Lich")
    await gm.run("gear give", item="suit", character="Zara")
    told = alice.sees() + (await alice.run("gear show", character="i")).text
    for command, option in (
        ("give", "item"),
        ("give", "character"),
        ("fire", "target"),
        ("fire", "weapon"),
    ):
        told += "".join(await alice.suggestions(f"gear {command}", option))
    assert "Doom" not in told
    assert "Lich" not in told

    await gm.run("gear fire", range=1, character="Lich", skill=30)
    assert "Lich" in await alice.suggestions("gear fire", "target")


async def test_correcting_a_weapon_corrects_the_copies_in_hand(armed):
    zapper = {"name": "Zapper", "short": 1, "long": 2, "extreme": 3, "damage": "d4", "battery": 6}
    await armed.gm.run("gear define", **zapper)
    await armed.gm.run("gear give", item="Zapper", character="Zara")
    await armed.alice.run("gear fire", range=1)
    await armed.gm.run("gear define", **zapper | {"extreme": 30, "battery": 8})
    await armed.gm.run("gear delete", weapon="Zapper")
    assert "6/8" in (await armed.alice.run("gear fire", range=30)).text
    assert "Zapper" not in await armed.gm.suggestions("gear give", "item")


async def test_the_base_games_figures_are_settings(armed):
    await armed.change_setting("Referee's kit", "Long range", "−30")
    await armed.change_setting("Referee's kit", "Toughness test", "Toughness × 5")
    await armed.gm.run("gear locations", head=20)
    await armed.alice.run("gear give", item="Laser")
    armed.dice.load(2, 1, 20, 21)
    shot = await armed.alice.run("gear fire", range=65, toughness=4)
    assert "1d100 \\[2\\] · needed 20" in shot.text
    assert "before Toughness" not in shot.text
    assert "Right eye **blinded**: rolled 21 against 20" in shot.text


async def test_undoing_a_mistyped_name_removes_the_character(table):
    card = await table.alice.run("gear give", item="suit", character="Zraa")
    await table.alice.press(card, "Undo")
    assert await table.alice.suggestions("gear show", "character") == []


async def test_the_fullest_card_fits_and_names_stay_text(table):
    weapon = "*" * 60
    await table.gm.run(
        "gear define", name=weapon, short=1, long=2, extreme=3, damage="+".join(["d6*2"] * 8)
    )
    for _ in range(8):
        await table.gm.run("gear give", item=weapon, character="_" * 100)
    assert "at most 8" in (await table.gm.run("gear give", item=weapon, character="_" * 100)).text
    table.dice.load(1)
    shot = await table.gm.run("gear fire", range=1, character="_", skill=99, target="@everyone")
    assert "\\_" * 100 in shot.text
    assert "\\@everyone" in shot.text


async def test_everything_on_a_card_can_be_put_right_by_hand(armed):
    alice = armed.alice
    card = await alice.pick(await alice.run("gear show"), "Space suit")
    assert "gets: Space suit" in armed.spectator.sees()
    await alice.fill(await alice.press(card, "Stats"), skill="50", toughness="1", armour="")
    await armed.gm.run("gear give", item="laser", character="Orc")
    armed.dice.load(10, 1, 11, 11)
    await armed.gm.run("gear fire", range=1, character="Orc", skill=30, target="Zara")

    card = await alice.run("gear recharge", charges=3)
    assert "Blind in both eyes" in card.text
    card = await alice.press(await alice.press(card, "Heal eyes"), "Mend suit")
    assert "3/10" in card.text
    assert "Blind" not in card.text
    assert "ruined" not in card.text
    assert "0 to 10" in (await alice.run("gear recharge", charges=11)).text
    await alice.run("gear take", item="phaser")
    assert "no weapon" in (await alice.run("gear fire", range=1)).text


async def test_the_eyes_of_a_hidden_target_are_tested_in_private(table):
    gm = table.gm
    await gm.run("gear give", item="Laser", character="Guard")
    await gm.run("initiative add", name="Lurker", hp="30", hidden=True)
    table.dice.load(10, 6)
    shot = await gm.run("gear fire", character="Guard", range=12, target="Lurker", skill=60)
    assert shot.private
    tests = await gm.fill(await gm.press(shot, "Test eyes"), toughness="3")
    assert "**Lurker** tests Toughness 3" in tests.text
    assert "Lurker" not in table.spectator.sees()
