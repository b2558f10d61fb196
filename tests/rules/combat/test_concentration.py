"""Concentration outlasts a reprieve, and does not outlast what it keeps up."""

import pytest

from rules.combat.amending import CannotAmend
from rules.combat.decisions import ClearCondition
from rules.combat.events import Fell
from tests.rules.combat.arena import HIT, MISS, Arena, labels, of_type, outcomes, points

MAGE = """HP 10, Slots1 4/4, Slots2 2/2, Slots3 2/2
Jab: attack, bonus 0, damage 4
Has: Bless, Invisibility, Sleep, Counterspell"""
REPRIEVES = pytest.mark.parametrize(
    ("trait", "faces"), [("", ()), ("Relentless 20", ()), ("Undead Fortitude", (20,))]
)


def trio(trait=""):
    arena = Arena()
    mage = arena.npc("Mage", f"{MAGE}, {trait}".rstrip(", "), side="Party")
    ally = arena.npc("Ally", "HP 30\nJab: attack, bonus 0, damage 4", side="Party")
    return arena, mage, ally, arena.npc("Foe")


@REPRIEVES
@pytest.mark.parametrize(("save", "kept"), [(HIT, True), (MISS, False)])
def test_someone_left_at_1_makes_the_usual_save(trait, faces, save, kept):
    arena, mage, ally, _ = trio(trait)
    if not trait:
        arena.give(mage, "Death Ward")
    arena.act(mage, "Bless", ally)
    events = arena.harm(mage, 12, *faces, save)
    assert (points(mage), of_type(events, Fell)) == (1, [])
    assert (labels(mage), labels(ally)) == (["Concentrating"] * kept, ["Blessed"] * kept)


def test_someone_left_at_1_keeps_hold():
    arena, mage, _, foe = trio("Relentless 20")
    arena.act(mage, "Grapple", foe, dice=(MISS,))
    arena.harm(mage, 12)
    assert labels(foe) == ["Grappled 10"]


def test_a_reprieve_that_fails_is_tried_once_and_no_save_follows():
    arena, mage, ally, _ = trio("Undead Fortitude")
    arena.act(mage, "Bless", ally)
    assert len(of_type(arena.harm(mage, 12, MISS), Fell)) == 1
    assert (points(mage), labels(mage), labels(ally)) == (0, [], [])


@pytest.mark.parametrize("on_self", [True, False])
def test_it_ends_with_an_invisibility_that_an_attack_ends(on_self):
    arena, mage, ally, foe = trio()
    unseen = mage if on_self else ally
    arena.act(mage, "Invisibility", unseen)
    arena.act(unseen, "Jab", foe, dice=(HIT, HIT))
    assert (labels(mage), labels(ally)) == ([], [])


def test_it_lasts_until_the_last_sleeper_wakes():
    arena, mage, ally, foe = trio()
    arena.act(mage, "Sleep", ally, foe, dice=(MISS, MISS))
    arena.harm(ally, 1)
    assert labels(mage) == ["Concentrating"]
    arena.do(ClearCondition(foe, "Sleep"))
    assert labels(mage) == []


def test_the_blow_that_woke_the_last_sleeper_can_be_halved_but_not_taken_back():
    arena, mage, ally, foe = trio()
    arena.act(mage, "Sleep", foe, dice=(MISS,))
    arena.act(ally, "Jab", foe, dice=(HIT,))
    arena.amend(1, "half")
    with pytest.raises(CannotAmend, match="stopped concentrating"):
        arena.amend(1, "none")
    assert (points(foe), labels(foe), labels(mage)) == (28, [], [])


def test_it_ends_when_its_only_condition_is_amended_away():
    arena, mage, _, foe = trio()
    arena.act(mage, "Sleep", foe, dice=(MISS,))
    arena.amend(0, "none")
    assert (labels(foe), labels(mage)) == ([], [])


def test_outside_the_tracker_it_stays_for_anyone_who_has_not_been_met():
    arena = Arena()
    mage = arena.outsider("Mage", MAGE)
    arena.act(mage, "Bless", mage)
    arena.do(ClearCondition(mage, "Blessed"))
    assert labels(mage) == ["Concentrating"]


@pytest.mark.parametrize(("face", "held"), [(MISS, ["Spell countered"]), (20, [])])
def test_a_counterspell_says_that_it_has_worked(face, held):
    arena, mage, _, foe = trio()
    arena.next()
    assert outcomes(arena.act(mage, "Counterspell", foe, dice=(face,)))
    assert labels(foe) == held
    arena.next()
    assert labels(foe) == []
