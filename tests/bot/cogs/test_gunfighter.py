import pytest

from rules.kit.gunfighter import MOVES


@pytest.fixture
async def saloon(table):
    await table.gm.run("gunfighter weapon", name="Colt", kind="pistol", aim_table="-18, -11, -9")
    await table.alice.run("gunfighter create", name="Kid", intelligence=12)
    return table


async def test_a_novice_learns_shoots_and_sleeps_on_it_across_a_restart(saloon):
    alice, gm = saloon.alice, saloon.gm
    builder = await alice.run("gunfighter shot")
    assert builder.private
    assert "Total −22" in builder.text
    for move in ("Two-handed", "Firing stance", "Kneeling", "Aim 2"):
        assert move not in builder.text
    assert "not been learned" in (await alice.run("gunfighter shot", aim=2)).text

    saloon.dice.load(40, 41, 1)
    form = await alice.pick(await alice.run("gunfighter show"), "Firing stance")
    await alice.fill(form, chance="40", source=["combat"])
    assert "learns **Firing stance**" in saloon.spectator.sees()
    assert "fails" in (await alice.run("gunfighter learn", move="kneel", chance=40)).text
    card = await alice.run("gunfighter learn", move="aim", chance=40, source="combat")
    assert "ISF 12" in card.text

    builder = await alice.press(card, "Shot")
    await saloon.restart()
    builder = await alice.pick(builder, "Aim 2")
    builder = await alice.fill(await alice.press(builder, "Range"), range="+12", modifier="")
    await alice.press(builder, "Fire")
    for part in ("+10` SAL", "−11` Aim 2 AC", "−4` One-handed pistol", "+12` Range", "Total 3"):
        assert part in saloon.spectator.sees()

    assert "Only the GM" in (await alice.run("gunfighter end-night")).text
    assert "12 → **14**" in (await gm.run("gunfighter end-night")).text
    await gm.run("gunfighter undo")
    assert "ISF 12" in (await alice.run("gunfighter show")).text


async def test_only_the_gms_ruling_gets_a_novice_down(saloon):
    card = await saloon.gm.run("gunfighter show", character="Kid")
    assert (
        "Only the GM"
        in (await saloon.alice.press(await saloon.alice.run("gunfighter show"), "Ordered")).text
    )
    card = await saloon.gm.press(card, "Ordered down")
    builder = await saloon.alice.pick(await saloon.alice.run("gunfighter shot"), "Prone")
    assert "+6` Prone" in builder.text
    await saloon.gm.run("gunfighter undo")
    assert "not been learned" in (await saloon.alice.press(builder, "Fire")).text


async def test_qsls_buy_off_penalties_and_raise_isf_until_switched_off(saloon):
    alice, gm = saloon.alice, saloon.gm
    await gm.run("gunfighter penalty", name="Darkness", size=-4)
    await gm.run("gunfighter figures", off_hand=-8, off_hand_time=1, learning_points="1 2 4 8 16")
    refused = await alice.run("gunfighter qsl", skill="hip", level=7)
    assert refused.private
    assert "is 6" in refused.text

    card = await alice.run("gunfighter qsl", skill="dark", level=3, points=14)
    await alice.fill(await alice.press(card, "Set moves"), moves=["sights"], aim="2")
    builder = await alice.pick(await alice.run("gunfighter shot"), "Darkness", "Off-hand")
    for part in ("−4` Darkness", "+3` Darkness QSL 3", "−8` Off-hand", "· 2 AC", "Total −31"):
        assert part in builder.text
    assert "**23**" in (await gm.run("gunfighter end-night")).text

    await saloon.change_setting("Referee's kit", "Qualified", "Off")
    assert "QSL" not in (await alice.pick(builder, "Darkness")).text
    assert "**14**" in (await gm.run("gunfighter end-night")).text


async def test_an_npc_gunfighter_is_the_gms_secret(saloon):
    assert (await saloon.gm.run("gunfighter create", name="Ringo", intelligence=9)).private
    assert (
        await saloon.gm.run("gunfighter learn", move="brace", chance=100, character="Ringo")
    ).private
    assert "Ringo" in (await saloon.gm.run("gunfighter end-night")).text
    await saloon.gm.run("gunfighter undo")
    await saloon.alice.run("gunfighter list")
    assert "Ringo" not in saloon.alice.sees()
    assert await saloon.alice.suggestions("gunfighter show", "character") == ["Kid"]


async def test_a_change_of_weapon_keeps_the_shot_legal_and_is_remembered(saloon):
    alice = saloon.alice
    await saloon.gm.run("gunfighter weapon", name="Rifle", kind="rifle", aim_table="-20")
    form = await alice.press(await alice.run("gunfighter show"), "Set moves")
    await alice.fill(form, moves=["two_hands"], aim="3")
    builder = await alice.pick(await alice.run("gunfighter shot", aim=3), "Rifle")
    assert "−20` Aim 1 AC" in builder.text
    assert "Two-handed" not in builder.text
    assert "**Rifle**" in (await alice.run("gunfighter shot")).text


async def test_a_deleted_gunfighter_leaves_dead_buttons(saloon):
    await saloon.alice.run("gear give", item="suit")
    card = await saloon.alice.run("gunfighter show")
    await saloon.alice.press(await saloon.alice.run("gunfighter delete", name="Kid"), "Delete")
    assert "deleted" in (await saloon.alice.press(card, "Shot")).text
    assert "/gunfighter create" in (await saloon.alice.run("gunfighter show")).text


async def test_the_fullest_builder_fits(saloon):
    penalties = [f"{'*' * 38}{number:02}" for number in range(13)]
    answers = [await saloon.gm.run("gunfighter penalty", name=it, size=30) for it in penalties]
    assert "at most 12" in answers[-1].text
    await saloon.gm.run(
        "gunfighter weapon", name="_" * 50, kind="rifle", aim_table="-999," * 20, folding_stock=True
    )
    form = await saloon.alice.press(await saloon.alice.run("gunfighter show"), "Set moves")
    await saloon.alice.fill(form, moves=list(MOVES), aim="20")
    builder = await saloon.alice.run("gunfighter shot", weapon="_", aim=20)
    builder = await saloon.alice.pick(builder, *penalties[:12], "Use a sling", "Stock folded")
    assert "Total −1363" in builder.text
    assert "Not counted" in builder.text


async def test_two_open_forms_cannot_overwrite_each_others_moves(saloon):
    alice, card = saloon.alice, await saloon.alice.run("gunfighter show")
    first, second = await alice.press(card, "Set moves"), await alice.press(card, "Set moves")
    await alice.fill(first, moves=["sights"], aim="2")
    assert "out of date" in (await alice.fill(second, moves=[], aim="5")).text
    assert "aims up to 2 AC" in (await alice.run("gunfighter show")).text
