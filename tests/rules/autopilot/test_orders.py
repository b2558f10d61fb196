"""What standing orders and fear do to the autopilot, at every strength."""

import pytest

from rules.fights.analyst import STRENGTHS
from tests.rules.combat.battlefield import ROAD, SURE, Battlefield

pytestmark = pytest.mark.parametrize("strength", STRENGTHS)
LEGENDARY = "when another's turn ends, at a foe, costs 1 Legend"
WEAK = "HP 50\nNod: heal, amount 0, at me"


def harmed(field):
    return {each.name for each in field.fight.everyone if each.points.current < each.points.maximum}


@pytest.mark.parametrize("zones", ["", ROAD])
@pytest.mark.parametrize(("size", "caught"), [("area", 4), ("2 targets", 2)])
def test_an_area_aimed_by_an_order_catches_others_too(strength, zones, size, caught):
    at = " at A" * bool(zones)
    line_up = f"Red: Ada{at}; attacks Rat 3\nBlue: 3 Rat, Post{at}; holds"
    field = Battlefield(zones, line_up, Ada=f"HP 99\nBoom: {SURE} 5, {size}")
    field.piloted(strength)
    assert "Rat 3" in harmed(field)
    assert len(harmed(field) - {"Ada"}) == caught


def test_an_order_picks_the_zone_of_an_area(strength):
    line_up = "Red: Ada at A; holds; attacks Post\nBlue: Post, Archer at C, 3 Rat at D; holds"
    field = Battlefield(ROAD, line_up, Ada=f"HP 99\nBoom: {SURE} 5, 3 targets, range 150")
    assert field.piloted(strength, who="Ada") == ["Ada: Boom Post, Archer"]


@pytest.mark.parametrize("recording", [True, False])
@pytest.mark.parametrize("zone", ["A", "B"])
def test_legendary_actions_go_for_the_ordered_foe_whatever_the_turn_uses(strength, recording, zone):
    ada = (
        f"HP 99, Legend 3/3\nNod: heal, amount 0, at me\nTail: {SURE} 1, {LEGENDARY}\n"
        f"Spit: {SURE} 1, range 60, {LEGENDARY}"
    )
    line_up = f"Red: Ada at A; holds; attacks Post; uses Nod\nBlue: Rat at A, Post at {zone}; holds"
    field = Battlefield(ROAD, line_up, Ada=ada, Rat=WEAK)
    field.fight.recording = recording
    field.piloted(strength, 2)
    assert harmed(field) == {"Post"}


@pytest.mark.parametrize("order", ["", "; goes to C"])
@pytest.mark.parametrize(("gives", "stays"), [("Frightened", True), ("Poisoned", False)])
def test_the_frightened_go_no_nearer_to_what_they_fear(strength, order, gives, stays):
    ada = f"HP 99\nGlare: {SURE} 1, gives {gives}, range 60"
    field = Battlefield("A - B - C", f"Red: Ada at B; holds\nBlue: Rat at A{order}", Ada=ada)
    field.piloted(strength)
    assert (field.zone_of("Rat") == "A") == stays
