import pytest

from tests.support.table import labels_of


async def attempt(table, *faces, **options):
    table.dice.load(*faces)
    usual = {"maneuver": "disarm", "attack": "1d20+5", "to_hit": 15, "damage": "1d8+3"}
    return await table.alice.run("maneuver", **usual | options)


async def test_the_defender_chooses_once_and_damage_comes_after(table):
    hit = await attempt(table, 10, 6, defender=table.bob)
    assert hit.pings == [table.bob.id]
    assert labels_of(hit) == ["Accept Maneuver", "Take Damage", "Undo (GM)"]
    assert "1d8" not in hit.text
    assert "**9**" not in hit.text
    for other in (table.alice, table.spectator):
        assert "Only the defender" in (await other.press(hit, "Accept")).text
    await table.restart()
    taken = await table.bob.press(hit, "Take Damage")
    assert "**9** damage\n-# damage 1d8 \\[6\\] + 3 = 9" in table.spectator.sees()
    assert labels_of(taken) == ["Undo (GM)"]


async def test_the_gm_can_answer_for_a_player(table):
    hit = await attempt(table, 10, defender=table.bob)
    assert "**bob**: Disarmed" in (await table.gm.press(hit, "Accept")).text


async def test_the_gm_answers_for_an_npc(table):
    hit = await attempt(table, 10, npc="Ogre")
    assert hit.pings == [table.gm.id]
    assert "Only the defender or the GM" in (await table.bob.press(hit, "Accept")).text
    assert "the maneuver happens" in (await table.gm.press(hit, "Accept")).text


@pytest.mark.parametrize(
    ("face", "ending"), [(9, "**Miss**\n"), (20, "**Critical hit** · Disarmed")]
)
async def test_a_miss_and_a_critical_leave_no_choice(new_table, face, ending):
    answer = await attempt(new_table, face, defender=new_table.bob)
    assert ending in answer.text
    assert set(labels_of(answer)) <= {"Undo (GM)"}
    assert answer.pings == []


async def test_house_rules_for_criticals_and_the_list(table):
    await table.change_setting("Maneuvers", "Criticals", "Need a confirming")
    assert "not confirmed" in (await attempt(table, 20, 2)).text
    await table.change_setting("Maneuvers", "Criticals", "Never")
    assert "Take Damage" in labels_of(await attempt(table, 20))
    await table.change_setting("Maneuvers", "Standard list", "On")
    assert "standard maneuvers" in (await attempt(table, maneuver="juggle")).text


async def test_the_gm_can_veto_a_made_up_maneuver(table):
    hit = await attempt(table, 20, maneuver="steal the crown", defender=table.bob)
    assert "Only the GM" in (await table.bob.press(hit, "Veto")).text
    assert "ordinary hit" in (await table.gm.press(hit, "Veto")).text


async def test_bad_maneuvers_are_refused_before_anything_is_rolled(new_table):
    for options, cause in [
        ({}, "Name a defender"),
        ({"defender": new_table.alice}, "another player"),
        ({"defender": new_table.bob, "npc": "Ogre"}, "not both"),
        ({"defender": new_table.bob, "damage": "1d8 3"}, "sign is missing"),
    ]:
        assert cause in (await attempt(new_table, **options)).text
    assert new_table.spectator.history() == []


async def test_the_longest_maneuver_fits(table):
    await table.change_setting("Maneuvers", "Criticals", "Need a confirming")
    dice = f"d20[{'*' * 490}]"
    names = {"maneuver": "*" * 100, "npc": "_" * 50, "attacker": "_" * 50}
    hit = await attempt(table, 20, 7, 1, attack=dice, damage=dice, **names)
    assert "**7** damage" in (await table.gm.press(hit, "Take Damage")).text


async def test_an_old_button_changes_nothing_and_shows_how_things_stand(table):
    hit = await attempt(table, 10, 6, defender=table.bob)
    table.env.inject_error("POST", "/interactions/*/callback", status=404, code=10062)
    await table.bob.press(hit, "Take Damage")
    assert "answered already" in (await table.bob.press(hit, "Accept")).text
    assert "**9** damage" in table.spectator.sees()
