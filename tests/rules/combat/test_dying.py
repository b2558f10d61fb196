"""Dying and concentration in `d20`."""

import pytest

from rules.combat.decisions import ClearCondition, EndFight, GoBack, Leave, PassTime
from rules.combat.events import Resolved
from rules.combat.view import view_of
from rules.refusal import Refusal
from tests.rules.combat.arena import Arena, labels, of_type, outcomes, points

ORC = "HP 30\nAxe: attack, damage 2\nBow: attack, damage 2, range 80 ft\nMend: heal, amount 3"
CASTER = """HP 200
Hymn: gives Blessed for 10 rounds, area, concentration
Hold: WIS save, DC 15, gives Restrained until saved, concentration"""


def fallen():
    """It is the orc's turn, and Ada's is next."""
    arena = Arena()
    orc, ada = arena.npc("Orc", ORC), arena.player("Ada", "HP 10\nMend: heal, amount 3")
    arena.next()
    arena.harm(ada, 10)
    return arena, orc, ada


def test_a_player_at_no_hit_points_is_dying_and_cannot_even_heal_themselves():
    arena, _, ada = fallen()
    assert (labels(ada), ada.is_down, ada.is_dead) == (["Dying", "Prone"], True, False)
    with pytest.raises(Refusal, match="Ada is down"):
        arena.act(ada, "Mend")
    assert ("Dying", None) in view_of(arena.fight).lines[1].conditions


@pytest.mark.parametrize(
    ("faces", "held"),
    [
        ([10], ["Dying", "Successes 1"]),
        ([9], ["Dying", "Failures 1"]),
        ([1], ["Dying", "Failures 2"]),
        ([9, 10, 9, 10], ["Dying", "Failures 2", "Successes 2"]),
        ([9, 10, 9, 10, 19], ["Stable"]),
        ([9, 9, 9], ["Dead"]),
        ([9, 1], ["Dead"]),
    ],
)
def test_a_death_save_is_made_at_the_start_of_each_turn(faces, held):
    arena, orc, ada = fallen()
    for face in faces:
        arena.next(face)
        assert arena.acting is orc
    assert labels(ada) == sorted([*held, "Prone"])
    assert ada.is_dead == (held == ["Dead"])
    if "Dying" not in held:
        assert outcomes(arena.next()) == []


def test_a_twenty_gives_one_hit_point_and_that_turn():
    arena, _, ada = fallen()
    arena.next(5)
    arena.next(20)
    assert (points(ada), labels(ada), arena.acting, arena.offered()) == (1, [], ada, ["Mend"])


def test_going_back_makes_no_second_death_save():
    arena, _, ada = fallen()
    arena.next(5)
    arena.do(GoBack())
    arena.next()
    assert "Failures 1" in labels(ada)


@pytest.mark.parametrize(("weapon", "dice", "failures"), [("Bow", [15], 1), ("Axe", [15, 2], 2)])
@pytest.mark.parametrize("is_stable", [False, True])
def test_harm_at_no_hit_points_is_a_failure_or_two_and_ends_being_stable(
    weapon, dice, failures, is_stable
):
    arena, orc, ada = fallen()
    if is_stable:
        arena.act(orc, "Stabilize", ada, dice=[10])
        assert labels(ada) == ["Prone", "Stable"]
    arena.act(orc, weapon, ada, dice=dice)
    assert labels(ada) == ["Dying", f"Failures {failures}", "Prone"]
    arena.act(orc, "Axe", ada, dice=[15, 2])
    assert ada.is_dead


@pytest.mark.parametrize(
    ("blows", "is_dead"), [([19], False), ([20], True), ([10, 9], False), ([10, 10], True)]
)
def test_harm_left_over_that_is_their_maximum_kills(blows, is_dead):
    arena = Arena()
    ada = arena.player("Ada", "HP 10")
    for amount in blows:
        arena.harm(ada, amount)
    assert ada.is_dead == is_dead


def test_healing_wakes_them_still_prone_and_forgets_the_saves():
    arena, orc, ada = fallen()
    arena.next(1)
    arena.act(orc, "Mend", ada)
    assert (points(ada), labels(ada)) == (3, ["Prone"])
    arena.harm(ada, 3)
    assert labels(ada) == ["Dying", "Prone"]


def test_the_dead_are_not_healed_until_the_gm_overrules_it():
    arena, orc, ada = fallen()
    arena.harm(ada, 10)
    with pytest.raises(Refusal, match="is dead"):
        arena.act(orc, "Mend", ada)
    arena.do(ClearCondition(ada, "Dead"))
    arena.act(orc, "Mend", ada)
    assert (points(ada), ada.is_down) == (3, False)


def test_death_saves_go_on_as_time_passes_after_the_fight():
    arena, _, ada = fallen()
    arena.do(EndFight())
    arena.do(PassTime(100), 10, 2, 10, 10)
    assert "Stable" in labels(ada)


def test_amending_the_blow_that_downed_them_takes_the_dying_back():
    arena = Arena()
    orc, ada = arena.npc("Orc", ORC), arena.player("Ada", "HP 2")
    arena.act(orc, "Axe", ada, dice=[15])
    arena.amend(0, "half")
    assert (points(ada), labels(ada), ada.is_down) == (1, [], False)


def test_death_saves_are_not_made_again_by_someone_who_never_fell():
    arena = Arena()
    orc, ada = arena.npc("Orc", ORC), arena.player("Ada", "HP 2")
    arena.next()
    arena.act(orc, "Axe", ada, dice=[15])
    arena.next(1)
    arena.next(2)
    assert ada.is_dead
    arena.amend(0, "half")
    assert (points(ada), labels(ada)) == (1, [])


def test_a_failure_is_not_amended_away_under_later_death_saves():
    arena, orc, ada = fallen()
    arena.act(orc, "Bow", ada, dice=[15])
    arena.next(1)
    with pytest.raises(Refusal, match="would have gone otherwise"):
        arena.amend(0, "none")
    assert ada.is_dead


def test_an_npc_is_dead_at_no_hit_points_unless_it_regenerates_or_is_spared():
    arena = Arena()
    rat = arena.npc("Rat", "HP 1")
    hulk = arena.npc("Hulk", "HP 1\nKnit: heal, when my turn starts, even when down")
    for each in (rat, hulk):
        assert outcomes(arena.harm(each, 1)) == [""]
    assert (rat.is_dead, hulk.is_down, hulk.is_dead) == (True, True, False)
    arena.give(rat, "Spared")
    assert (rat.is_down, rat.is_dead) == (True, False)


def hymn():
    arena = Arena()
    ada, bo, orc = arena.player("Ada", CASTER), arena.player("Bo"), arena.npc("Orc", ORC)
    arena.next()
    arena.act(ada, "Hymn", bo)
    assert (labels(ada), labels(bo)) == (["Concentrating"], ["Blessed"])
    return arena, ada, bo, orc


@pytest.mark.parametrize(("harm", "needed"), [(1, 10), (21, 10), (23, 11), (38, 19)])
@pytest.mark.parametrize("keeps", [True, False])
def test_each_harm_forces_a_save_against_ten_or_half_of_it(harm, needed, keeps):
    arena, ada, bo, _ = hymn()
    arena.harm(ada, harm, needed - (not keeps))
    assert (labels(ada), labels(bo)) == (["Concentrating"] * keeps, ["Blessed"] * keeps)
    assert points(ada) == 200 - harm


def test_the_save_is_of_constitution_and_never_against_more_than_thirty():
    arena = Arena()
    ada = arena.player("Ada", f"{CASTER}\nCON_save 10")
    arena.act(ada, "Hymn", arena.player("Bo"))
    *_, save = of_type(arena.harm(ada, 100, 20), Resolved)
    assert (save.outcome, labels(ada)) == ("Saves", ["Concentrating"])


def test_a_second_effect_ends_the_first_even_if_it_fails():
    arena, ada, bo, orc = hymn()
    arena.act(ada, "Hold", orc, dice=[19])
    assert labels(ada) == labels(bo) == labels(orc) == []


@pytest.mark.parametrize(
    "ending",
    [
        lambda arena, ada: arena.give(ada, "Stunned"),
        lambda arena, ada: arena.harm(ada, 200),
        lambda arena, ada: arena.do(ClearCondition(ada, "Concentrating")),
    ],
    ids=["incapacitated", "down", "let go"],
)
def test_losing_concentration_ends_what_it_gave_on_everyone(ending):
    arena, ada, bo, orc = hymn()
    arena.act(ada, "Hymn", ada, bo, orc)
    ending(arena, ada)
    assert {"Blessed", "Concentrating"}.isdisjoint(labels(ada) + labels(bo) + labels(orc))


def test_another_casters_effect_stays():
    arena, ada, bo, _ = hymn()
    arena.act(arena.player("Cy", CASTER), "Hymn", bo)
    arena.harm(ada, 1, 2)
    assert labels(bo) == ["Blessed"]


def test_concentration_ends_with_its_effect_whether_by_time_or_by_a_save():
    arena, ada, bo, orc = hymn()
    arena.skip(33)
    assert labels(ada) == labels(bo) == []
    arena.act(ada, "Hold", orc, dice=[2])
    arena.skip(2)
    arena.next(15)
    assert labels(ada) == labels(orc) == []


def test_concentration_carries_out_of_a_fight_but_not_past_an_npc_who_leaves():
    arena, ada, bo, _ = hymn()
    witch = arena.npc("Witch", CASTER)
    arena.act(witch, "Hold", bo, dice=[2, 1])
    arena.do(Leave([witch]))
    arena.do(EndFight())
    assert labels(bo) == ["Blessed"]
    arena.harm(ada, 1, 2)
    assert labels(bo) == []


def test_help_goes_to_the_ally_who_needs_it_and_is_refused_if_nobody_does():
    arena = Arena()
    cleo = arena.player("Cleo", "HP 9, order 9, Slots1 2/2\nHas: Healing Word, Spare the Dying")
    wiz = arena.player("Wiz", "HP 5, order 1")
    arena.next()
    with pytest.raises(Refusal, match="can do nothing for Cleo"):
        arena.act(cleo, "Spare the Dying")
    arena.harm(wiz, 5)
    arena.act(cleo, "Stabilize", dice=[15])
    assert "Stable" in labels(wiz)
    arena.act(cleo, "Healing Word", dice=[1, 1])
    assert points(wiz) == 2


def test_beacon_of_hope_gives_advantage_on_death_saves():
    arena = Arena()
    wiz = arena.player("Wiz", "HP 5")
    arena.give(wiz, "Beacon of Hope")
    arena.harm(wiz, 5)
    assert outcomes(arena.next(3, 12)) == ["Succeeds"]


def test_healing_for_several_takes_in_the_dying_first():
    arena = Arena()
    cleo = arena.player("Cleo", "HP 9\nBalm: heal, amount 2, 2 targets")
    arena.player("Bo")
    wiz = arena.player("Wiz", "HP 5")
    arena.harm(wiz, 5)
    arena.act(cleo, "Balm")
    assert points(wiz) == 2
