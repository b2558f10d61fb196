"""How a novice moves, and how every strength follows standing orders."""

import pytest

from rules.autopilot.pilot import may_play
from rules.combat.decisions import GiveOrders
from rules.combat.orders import read_orders
from tests.rules.combat.battlefield import BRAWLER, ROAD, SURE, Battlefield

every_strength = pytest.mark.parametrize("strength", ["novice", "veteran", "champion"])


def test_a_novice_crosses_one_link_a_turn_and_strikes_on_arriving():
    field = Battlefield(ROAD, "Red: Ada at A\nBlue: Post at D; holds")
    assert field.piloted("novice", 2) == ["Ada: to B", "Ada: to C"]
    assert field.piloted("novice", 3) == ["Ada: to D", "Ada: Hit Post"]


def test_a_novice_makes_for_the_nearest_foe_and_not_the_weakest():
    field = Battlefield(ROAD, "Red: Ada at C\nBlue: Rat at A, Post at D; holds", Rat="HP 1")
    assert field.piloted("novice", who="Ada") == ["Ada: to D", "Ada: Hit Post"]


@pytest.mark.parametrize(
    ("zones", "way"), [("A - B - D\nA - C - D", "B"), ("C - D\nA - B - D\nA - C", "C")]
)
def test_ties_between_ways_go_to_the_zone_named_first(zones, way):
    field = Battlefield(zones, "Red: Ada at A\nBlue: Post at D; holds")
    assert field.piloted("novice") == [f"Ada: to {way}"]


def test_a_novice_waits_for_room_and_does_not_take_the_way_round():
    field = Battlefield(
        "A - B (narrow 1) - D\nA - C - D", "Red: 2 Ada at A\nBlue: Post at D; holds"
    )
    assert field.piloted("novice") == ["Ada 1: to B"]


def test_a_novice_with_a_foe_in_reach_stays_and_takes_the_first_action_that_reaches():
    ada = f"{BRAWLER}\nDart: {SURE} 1, range 30"
    field = Battlefield(ROAD, "Red: Ada at A\nBlue: Post at C; holds", Ada=ada)
    assert field.piloted("novice", 2) == ["Ada: to B", "Ada: Dart Post", "Ada: Dart Post"]


def test_a_novices_area_takes_the_zone_of_the_weakest_foe():
    sheets = {"Ada": f"HP 9\nBoom: {SURE} 1, 3 targets, range 90", "Rat": "HP 5"}
    line_up = "Red: Ada at A\nBlue: 3 Post at B, Archer, Rat at C; holds"
    field = Battlefield(ROAD, line_up, **sheets)
    assert field.piloted("novice", who="Ada") == ["Ada: Boom Rat, Archer"]


def test_a_novice_blesses_the_allies_in_its_own_zone():
    ada = "HP 9\nSong: gives Blessed, area"
    line_up = "Red: Ada, Rat at A, Archer at B; holds\nBlue: Post at E; holds"
    field = Battlefield(ROAD, line_up, Ada=ada)
    assert field.piloted("novice", 2, "Ada") == ["Ada: Song Ada, Rat"]


@every_strength
def test_those_who_hold_never_move(strength):
    field = Battlefield(ROAD, "Red: Ada, Archer at A; holds\nBlue: Post at B; holds")
    assert field.piloted(strength) == ["Archer: Bow Post"]


@every_strength
def test_an_order_names_the_action_and_the_foe(strength):
    sheets = {"Ada": f"HP 9\nHew: {SURE} 5\nTap: {SURE} 1", "Rat": f"HP 1\nBite: {SURE} 1"}
    field = Battlefield("", "Red: Ada; uses Tap; attacks Post\nBlue: Rat, Post", **sheets)
    assert field.piloted(strength, who="Ada") == ["Ada: Tap Post"]


@every_strength
def test_one_who_goes_to_a_zone_fights_only_what_bars_the_way(strength):
    line_up = "Red: Ada at A; goes to D\nBlue: Post at B, Rat at C; holds"
    field = Battlefield("A - B - C (narrow 1) - D", line_up, "percentile", **_frail())
    done = field.piloted(strength, 5, "Ada")
    assert done == ["Ada: to B", "Ada: to C", "Ada: Hit Rat", "Ada: to D"]


def _frail():
    sheet = f"Wounds 9\nHit: {SURE} 1"
    return {"Ada": sheet, "Rat": sheet.replace("9", "1"), "Post": "Wounds 9\nNod: heal, amount 0"}


@every_strength
def test_an_ambush_is_revealed_by_its_first_attack_and_not_by_moving(strength):
    line_up = "Red: Post at A; holds\nBlue: Ada at E; holds\n2 Rat at D; hidden"
    field = Battlefield(ROAD, line_up)
    field.piloted(strength, 1)
    assert [each.hidden for each in field.fight.everyone[2:]] == [True, True]
    field.piloted(strength, 4)
    assert [each.hidden for each in field.fight.everyone[2:]] == [False, False]
    assert field["Post"].points.current < 99


def test_a_wave_arrives_as_its_round_starts():
    field = Battlefield("", "Red: Ada\nBlue: Post\nRat; from round 3")
    assert field.piloted("novice", 2, "Rat") == []
    assert (field["Rat"].hidden, field.acting.name) == (False, "Ada")
    assert field.piloted("novice", 3, "Rat") == ["Rat: Hit Ada"]


@pytest.mark.parametrize("rulebook", ["d20", "percentile", "2d6"])
def test_a_group_flees_at_half_in_a_rulebook_with_no_morale(rulebook):
    sheets = {"Ada": "Hit: attack", "Rat": "Hit: attack"}
    field = Battlefield("", "Red: Ada\nBlue: 4 Rat; flees at half\nRat", rulebook, **sheets)
    field.harm(field["Rat 1"], 99)
    assert sum(each.is_standing for each in field.fight.everyone) == 5
    field.harm(field["Rat 2"], 99)
    assert [each.name for each in field.fight.everyone if each.is_standing] == ["Ada", "Rat 5"]


def test_a_group_plays_at_its_own_strength():
    ada = f"HP 9\nTap: {SURE} 1\nHew: {SURE} 5"
    field = Battlefield("", "Red: Ada; plays novice\nAda\nBlue: Post", Ada=ada)
    assert [each.split()[-2] for each in field.piloted("veteran", who="Ada")] == ["Tap", "Hew"]


def test_the_autopilot_stops_at_someone_whom_the_gm_has_taken_back():
    field = Battlefield("", "Red: Ada\nBlue: Rat")
    field.do(GiveOrders([field["Rat"]], read_orders("by hand")))
    assert field.piloted("veteran", 3) == ["Ada: Hit Rat"]
    assert (field.acting.name, may_play(field.fight, field.acting)) == ("Rat", False)
