"""Amending a hit that set off its attacker's triggers."""

import pytest

from rules.combat.amending import CannotAmend
from rules.combat.decisions import LandHeld
from rules.combat.events import Withheld
from tests.rules.combat.arena import HIT, MISS, Arena, labels, of_type, points

RAM = """HP 30
Butt: attack, bonus 0, damage 4
Charge: harm, damage 2, when I hit, if this.moved; on a hit: STR save, DC 11, gives Prone"""
CAT = """HP 30
Butt: attack, bonus 0, damage 4
Pounce: STR save, DC 11, gives Prone, when I hit, if this.moved; on a hit: attack, damage 5"""


def duel(attacker, hit_points=30):
    arena = Arena()
    return arena, arena.npc("Beast", attacker), arena.player("Ada", f"HP {hit_points}")


@pytest.mark.parametrize(
    ("attacker", "faces", "left"), [(RAM, (HIT, MISS), 24), (CAT, (HIT, MISS, HIT, HIT), 21)]
)
def test_none_takes_back_what_the_hit_set_off(attacker, faces, left):
    arena, beast, ada = duel(attacker)
    arena.act(beast, "Butt", ada, dice=faces, moved=True)
    assert (points(ada), labels(ada)) == (left, ["Prone"])
    arena.harm(ada, 1)
    arena.amend(0, "none")
    assert (points(ada), labels(ada)) == (29, [])


def test_half_keeps_it_and_none_leaves_another_hit_alone():
    arena, beast, ada = duel(RAM)
    arena.act(beast, "Butt", ada, dice=(HIT,))
    arena.act(beast, "Butt", ada, dice=(HIT, MISS), moved=True)
    arena.amend(0, "none")
    arena.amend(1, "half")
    assert (points(ada), labels(ada)) == (27, ["Prone"])


def test_it_lands_only_on_someone_whom_the_amended_hit_leaves_standing():
    arena = Arena()
    beast, foe = arena.npc("Beast", RAM), arena.npc("Foe", "HP 6", side="Party")
    arena.act(beast, "Butt", foe, dice=(HIT,), moved=True)
    arena.amend(0, "half", MISS)
    assert (points(foe), labels(foe)) == (3, ["Prone"])
    arena.amend(0, "double")
    assert (points(foe), labels(foe)) == (0, [])


def test_none_does_the_same_for_a_hit_that_was_confirmed():
    arena, beast, ada = duel(RAM)
    events = arena.act(beast, "Butt", ada, dice=(HIT,), moved=True, waits=True)
    hit, charge = (event.held for event in of_type(events, Withheld))
    arena.do(LandHeld(hit, ada))
    arena.do(LandHeld(charge, ada), MISS)
    arena.amend(0, "none")
    assert (points(ada), labels(ada)) == (30, [])


def test_none_is_refused_if_a_later_blow_was_rolled_under_what_it_set_off():
    arena, beast, ada = duel(RAM)
    arena.act(beast, "Butt", ada, dice=(HIT, MISS), moved=True)
    arena.act(beast, "Butt", ada, dice=(HIT, HIT))
    with pytest.raises(CannotAmend, match="with Prone"):
        arena.amend(0, "none")
    assert (points(ada), labels(ada)) == (20, ["Prone"])
