"""Zones: how they are written, who can go where, what reaches whom, and what features do."""

import re
from itertools import combinations
from random import Random

import pytest

from rules.combat import legal, reach
from rules.combat.battle_text import write_battle
from rules.combat.battles import battle_of
from rules.combat.decisions import Act, Cross, Place, SetGround
from rules.combat.events import Moved, Overstepped, Resolved
from rules.combat.zones import LAYOUTS, UNLINKED, Ground, Zone, idle_features, read_ground
from rules.refusal import Refusal
from rules.rulebooks.reader import shipped
from tests.rules.combat.arena import D20, HIT, MISS, Arena, of_type, points, state_of
from tests.rules.combat.battlefield import BRAWLER, ROAD, SURE, Battlefield

GAP = "A - Gap (narrow 1) - C"
FLIER = f"{BRAWLER}\nFly 60"
SHEETS = {
    "percentile": "Wounds 30, WS 50, BS 50\nBlow: attack\nShot: attack, skill BS",
    "d20": "HP 30\nBlow: attack\nShot: attack, ranged 1\nBlast: DEX save, DC 11, range 90\n"
    "Gas: CON save, DC 11, range 90",
    "old-school": "HP 30\nBlow: attack\nShot: attack, ranged 1",
    "cairn": "HP 30\nBlow: attack, damage d10\nShot: attack, damage d10, ranged 1",
}
USUAL_CHANCE = {"percentile": 50, "d20": 55, "old-school": 55}
AGAINST_COVER = {"percentile": 30, "d20": 45, "old-school": 45}


def ground(text):
    return read_ground(enumerate(text.splitlines(), 1), D20)


def duel(rulebook, zones, first="A", second="B", tactic="", more=""):
    sheet, line_up = SHEETS[rulebook], f"Red: Ada at {first}\nBlue: Rat at {second}"
    return Battlefield(zones, line_up, rulebook, tactic, Ada=f"{sheet}\n{more}", Rat=sheet)


def destinations(field):
    names = [zone.name for zone in field.fight.tracker.ground.zones]
    return [names[each.path[-1]] for each in legal.legal(field.fight) if isinstance(each, Cross)]


def test_zones_are_read_with_their_features_links_and_width():
    read = ground(
        "Hall (cover) - Door (narrow 2) - Vault\nhall – Loft (high, Blinded)\nPit\n5 yd wide"
    )
    assert read == Ground(
        (
            Zone("Hall", ("Cover",)),
            Zone("Door", narrow=2),
            Zone("Vault"),
            Zone("Loft", ("High", "Blinded")),
            Zone("Pit"),
        ),
        ((0, 1), (0, 3), (1, 2)),
        15,
    )
    assert read.distances[2] == [2, 1, 0, 3, UNLINKED]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "Name the zones"),
        ("A - B\nB -C", "Line 2: “B -C” is not a zone"),
        ("A (narrow)", "Line 1: Say how many"),
        ("A (narrow 0)", "Line 1: "),
        ("A (covr)", "Did you mean Cover?"),
        (" - ".join("ABCDEFGHIJKLM"), "at most 12 zones"),
    ],
)
def test_faulty_zones_are_refused(text, said):
    with pytest.raises(Refusal, match=re.escape(said)):
        ground(text)


def test_any_ground_reads_back_as_it_is_written():
    random, features = Random(1), [(), (), ("Cover",), ("High", "Cover"), ("Exhaustion 2",)]
    grounds = [ground(text) for text in LAYOUTS.values()]
    for _ in range(300):
        places, density = range(random.randint(1, 12)), random.random()
        zones = (Zone(f"Room {n}", random.choice(features), random.randint(0, 2)) for n in places)
        links = (pair for pair in combinations(places, 2) if random.random() < density)
        grounds.append(Ground(tuple(zones), tuple(links), random.choice([30, 10, 45])))
    assert [ground(str(each)) for each in grounds] == grounds


def test_with_no_zones_everyone_is_in_reach_and_nobody_moves():
    arena = Arena()
    ada, rat = arena.player("Ada", BRAWLER), arena.npc("Rat")
    arena.next()
    assert not any(isinstance(each, Cross) for each in legal.legal(arena.fight))
    assert of_type(arena.act(ada, "Hit", rat), Overstepped) == []
    with pytest.raises(Refusal, match="no zones"):
        arena.do(Cross(ada, (0,)))


def test_one_link_is_free_and_a_second_takes_the_action():
    field = Battlefield(ROAD, "Red: Ada at A\nBlue: Rat at C")
    assert destinations(field) == ["B", "C"]
    assert [(event.zone, event.how) for event in field.go("B")] == [("B", "moves")]
    assert field.offered() == ["Hit"]
    assert [(event.zone, event.how) for event in field.go("C")] == [("C", "runs")]
    assert (field.offered(), destinations(field)) == ([], [])


def test_someone_who_has_acted_can_walk_but_not_run():
    field = Battlefield(ROAD, "Red: Ada at A\nBlue: Rat at A", "old-school")
    field.act(field["Ada"], "Hit", field["Rat"])
    assert destinations(field) == ["B"]


@pytest.mark.parametrize(
    ("path", "said"), [("BCD", "cannot go that far"), ("C", "No link leads from A to C")]
)
def test_a_move_that_is_refused_changes_nothing(path, said):
    field = Battlefield(ROAD, "Red: Ada at A\nBlue: Rat at E")
    before = state_of(field.fight)
    with pytest.raises(Refusal, match=said):
        field.go(*path)
    assert (state_of(field.fight), field.zone_of("Ada")) == (before, "A")


def test_only_whoever_is_up_and_free_to_move_can():
    field = Battlefield(ROAD, "Red: Ada at A\nBlue: Rat at E")
    with pytest.raises(Refusal, match="not Rat's turn"):
        field.do(Cross(field["Rat"], (3,)))
    field.give(field["Ada"], "Restrained")
    assert destinations(field) == []


def test_a_narrow_zone_holds_so_many_of_each_side_and_the_fallen_take_no_room():
    field = Battlefield(GAP, "Red: Ada at A, Post at Gap\nBlue: Rat at C")
    assert destinations(field) == []
    assert reach.has_room(field.fight.tracker, field["Rat"], 1)
    field.harm(field["Post"], 99)
    assert destinations(field) == ["Gap", "C"]


def test_nobody_gets_through_a_narrow_zone_past_a_standing_foe_but_can_go_back():
    field = Battlefield(GAP, "Red: Ada at A\nBlue: Rat at Gap, Post at C", "old-school")
    assert destinations(field) == ["Gap"]
    field.go("Gap")
    field.skip(3)
    assert destinations(field) == ["A"]
    field.harm(field["Rat"], 99, 1, 1)
    assert destinations(field) == ["A", "C"]


def test_a_flier_ignores_a_narrow_zone_and_takes_no_room_in_it():
    line_up = "Red: Ada at A, Post at Gap\nBlue: Rat at Gap"
    assert destinations(Battlefield(GAP, line_up, Ada=FLIER)) == ["Gap", "C"]
    assert destinations(Battlefield(GAP, line_up, Post=FLIER)) == ["Gap"]


def test_a_hidden_foe_neither_bars_the_way_nor_strikes_at_someone_who_leaves():
    field = Battlefield(GAP, "Red: Ada at A\nBlue: Post at C\nRat at Gap; hidden")
    assert [type(event) for event in field.go("Gap", "C")] == [Moved, Moved]


def test_the_gm_can_put_anyone_anywhere():
    field = Battlefield(f"{GAP}\nIsland", "Red: Ada at A, Post at Gap\nBlue: Rat at A")
    field.do(Place([field["Ada"]], "gap"))
    field.do(Place([field["Rat"]], "Island"))
    assert (field.zone_of("Ada"), field.zone_of("Rat"), field["Ada"].moved) == ("Gap", "Island", 0)


def test_when_the_ground_changes_everyone_keeps_their_zone_or_joins_their_side():
    field = Battlefield(ROAD, "Red: Ada at B, Post at A\nBlue: Rat at E")
    field.do(SetGround(ground("E - Yard - B")))
    assert [field.zone_of(name) for name in ("Ada", "Post", "Rat")] == ["B", "B", "E"]
    field.do(SetGround(None))
    assert of_type(field.act(field["Ada"], "Hit", field["Rat"]), Overstepped) == []


@pytest.mark.parametrize(
    ("rulebook", "words", "width", "reached"),
    [
        ("d20", "", "", "A"),
        ("d20", ", range 29", "", "A"),
        ("d20", ", range 30", "", "AB"),
        ("d20", ", range 89", "", "ABC"),
        ("d20", ", range 60", "20 ft across", "ABCD"),
        ("d20", ", range 60", "20 yards across", "AB"),
        ("percentile", ", range 20 yards", "", "ABC"),
        ("percentile", ", skill BS", "", "ABCDE"),
        ("percentile", ", skill BS, range 30 ft", "", "AB"),
        ("2d6", ", range 60", "", "ABC"),
        *((name, ", ranged 1", "", "ABCDE") for name in SHEETS),
    ],
)
def test_an_action_reaches_its_range_in_widths_rounded_down(rulebook, words, width, reached):
    posts = ", ".join(f"Rat at {zone}" for zone in "ABCDE")
    sheets = {"Ada": f"Try: attack{words}", "Rat": "Hit: attack"}
    field = Battlefield(f"{ROAD}\n{width}", f"Red: Ada at A\nBlue: {posts}", rulebook, **sheets)
    ada, foes = field["Ada"], field.fight.everyone[1:]
    found = reach.in_reach(field.fight.tracker, ada, *field.moves(ada, "Try"), foes)
    assert "".join(field.zone_of(each.name) for each in found) == reached


def test_only_what_is_in_reach_is_offered_and_a_blow_beyond_it_is_marked():
    field = duel("old-school", ROAD)
    acts = [each.moves[0].name for each in legal.legal(field.fight) if isinstance(each, Act)]
    assert acts == ["Shot"]
    events = field.act(field["Ada"], "Blow", field["Rat"], dice=[MISS])
    assert [event.how for event in of_type(events, Overstepped)] == ["out of reach"]


def test_an_area_covers_one_zone():
    ada = f"HP 9\nBoom: {SURE} 1, 3 targets, range 90"
    field = Battlefield(ROAD, "Red: Ada at A\nBlue: 2 Rat at B, Post at C", Ada=ada)
    field.act(field["Ada"], "Boom")
    assert points(field["Rat 1"], field["Rat 2"], field["Post"]) == (98, 98, 99)
    moves = field.moves(field["Ada"], "Boom")
    with pytest.raises(Refusal, match="covers one zone"):
        legal.require_reach(field.fight, field["Ada"], moves, [field["Rat 1"], field["Post"]])


@pytest.mark.parametrize("features", ["cover", "high", "cover, high"])
@pytest.mark.parametrize("rulebook", USUAL_CHANCE)
def test_cover_and_height_count_once_against_a_shot_from_another_zone(rulebook, features):
    field = duel(rulebook, f"A - B ({features})")
    assert field.chance("Ada", "Shot", "Rat") == AGAINST_COVER[rulebook]
    assert field.chance("Rat", "Shot", "Ada") == USUAL_CHANCE[rulebook]
    field.do(Place([field["Ada"]], "B"))
    assert field.chance("Ada", "Blow", "Rat") == USUAL_CHANCE[rulebook]
    in_the_open = duel(rulebook, "A - B", "B", "B")
    assert field.chance("Ada", "Shot", "Rat") == in_the_open.chance("Ada", "Shot", "Rat")


@pytest.mark.parametrize("features", ["cover", "high", "cover, high"])
def test_in_d20_cover_helps_dexterity_saves_alone(features):
    field = duel("d20", f"A - B ({features})")
    assert [field.chance("Ada", each, "Rat") for each in ("Blast", "Gas")] == [40, 50]


@pytest.mark.parametrize("features", ["cover", "high"])
@pytest.mark.parametrize(
    ("zone", "action", "sides"), [("A", "Shot", 4), ("B", "Shot", 10), ("B", "Blow", 10)]
)
def test_in_cairn_a_shot_into_cover_is_impaired(features, zone, action, sides):
    field = duel("cairn", f"A - B ({features})", zone)
    field.act(field["Ada"], action, field["Rat"], dice=[sides])
    with pytest.raises(Refusal):
        field.act(field["Ada"], action, field["Rat"], dice=[sides + 1])
    assert points(field["Rat"]) == 30 - sides


def test_in_2d6_cover_is_said_to_do_nothing():
    hill = ground(LAYOUTS["Hill"])
    assert (idle_features(hill, shipped("2d6")), idle_features(hill, D20)) == (
        ["high", "cover"],
        [],
    )


@pytest.mark.parametrize("rulebook", USUAL_CHANCE)
def test_a_flier_ignores_height_but_not_cover(rulebook):
    high, cover = (duel(rulebook, f"A - B ({each})", more="Fly 30") for each in ("high", "cover"))
    assert high.chance("Ada", "Shot", "Rat") == USUAL_CHANCE[rulebook]
    assert cover.chance("Ada", "Shot", "Rat") == AGAINST_COVER[rulebook]


@pytest.mark.parametrize(
    ("rulebook", "zones", "more", "tactic", "chance"),
    [
        ("percentile", "A - B (high)", "", "", 70),
        ("percentile", "A - B (high)", "", "high_ground", 70),
        ("percentile", "A - B (high)", "Fly 30", "", 50),
        ("percentile", "A (high) - B (high)", "", "", 50),
        ("percentile", "A - B (cover)", "", "", 50),
        ("d20", "A - B (high)", "", "", 55),
        ("old-school", "A - B (high)", "", "", 55),
    ],
)
def test_the_bonus_against_someone_who_has_just_climbed_in(rulebook, zones, more, tactic, chance):
    field = duel(rulebook, zones, tactic=tactic, more=more)
    field.go("B")
    field.next()
    assert field.chance("Rat", "Blow", "Ada") == chance
    field.skip(2)
    assert field.chance("Rat", "Blow", "Ada") == USUAL_CHANCE[rulebook]


@pytest.mark.parametrize("features", ["", "(cover)", "(high)", "(cover, high)"])
@pytest.mark.parametrize(("rulebook", "alone"), [("percentile", 30), ("d20", 35)])
def test_holding_the_high_ground_counts_once_with_cover(rulebook, alone, features):
    field = duel(rulebook, f"A - B {features}", tactic="high_ground")
    assert field.chance("Ada", "Shot", "Rat") == (AGAINST_COVER[rulebook] if features else alone)


@pytest.mark.parametrize(
    ("rulebook", "tactic", "arriving", "later"),
    [
        ("percentile", "", 60, 50),
        ("percentile", "charge", 60, 60),
        ("d20", "", 55, 55),
        ("old-school", "", 55, 55),
    ],
)
def test_a_blow_in_the_turn_of_coming_into_a_zone(rulebook, tactic, arriving, later):
    field = duel(rulebook, ROAD, tactic=tactic)
    field.next()
    field.go("A")
    assert field.chance("Rat", "Blow", "Ada") == arriving
    assert field.chance("Rat", "Shot", "Ada") <= USUAL_CHANCE[rulebook]
    field.skip(2)
    assert field.chance("Rat", "Blow", "Ada") == later


def test_formulas_read_who_has_just_moved_as_a_charge_does_and_the_distance():
    ada = f"""HP 9
    Tusk: {SURE} 1
    Charge: harm, damage 5, when I hit, if this.moved and this.tusk
    Lob: {SURE} 10 * this.distance, ranged 1"""
    field = Battlefield(ROAD, "Red: Ada at A\nBlue: Rat at B, Post at E", Ada=ada)
    field.go("B")
    field.act(field["Ada"], "Tusk", field["Rat"])
    field.skip(3)
    field.act(field["Ada"], "Tusk", field["Rat"])
    field.act(field["Ada"], "Lob", field["Post"])
    assert points(field["Rat"], field["Post"]) == (92, 69)


def test_everyone_in_a_zone_has_its_other_features_as_conditions():
    field = duel("d20", "A (Poisoned) - B - C", second="C")
    assert field.chance("Ada", "Shot", "Rat") == 30.25
    field.go("B")
    assert field.chance("Ada", "Shot", "Rat") == 55


def test_in_d20_leaving_a_foes_zone_provokes_one_blow_for_its_reaction():
    field = Battlefield(ROAD, "Red: Ada, Post at A\nBlue: Rat at A", Rat="HP 9\nBite: attack")
    events = field.go("B", dice=[HIT])
    assert [(each.actor.name, each.move.name) for each in of_type(events, Resolved)] == [
        ("Rat", "Opportunity attack")
    ]
    field.next()
    field.go("B")
    assert points(field["Ada"], field["Post"]) == (98, 99)


def test_someone_who_is_felled_as_they_leave_stays_where_they_were():
    field = Battlefield(ROAD, "Red: Ada, Post at A\nBlue: Rat at A", Rat=f"HP 9\nBite: {SURE} 99")
    field.go("B")
    assert (field["Ada"].is_down, field.zone_of("Ada")) == (True, "A")


@pytest.mark.parametrize("case", ["stunned", "disengaged", "an archer", *list(SHEETS)[2:]])
def test_leaving_provokes_nothing_from_some_foes_and_in_other_rulebooks(case):
    foe = "Archer" if case == "an archer" else "Rat"
    field = Battlefield(ROAD, f"Red: Ada at A\nBlue: {foe} at A", case if case in SHEETS else "d20")
    if case == "stunned":
        field.give(field["Rat"], "Stunned")
    if case == "disengaged":
        field.act(field["Ada"], "Disengage")
    assert [type(event) for event in field.go("B")] == [Moved]


def test_in_d20_a_shot_from_a_foes_zone_is_at_a_disadvantage_unless_they_are_incapacitated():
    line_up = "Red: Ada at A\nBlue: Rat at A, Post at B"
    field, other = (
        Battlefield(ROAD, line_up, name, Ada=SHEETS[name]) for name in ("d20", "old-school")
    )
    assert [each.chance("Ada", "Shot", "Post") for each in (field, other)] == [30.25, 55]
    assert field.chance("Ada", "Blow", "Rat") == 55
    field.give(field["Rat"], "Incapacitated")
    assert field.chance("Ada", "Shot", "Post") == 55


@pytest.mark.parametrize(("zone", "chance"), [("A", 79.75), ("B", 30.25)])
def test_in_d20_a_long_reach_has_advantage_on_the_prone_only_from_their_zone(zone, chance):
    field = duel("d20", ROAD, second=zone, more="Tongue: attack, reach 60 ft")
    field.give(field["Rat"], "Prone")
    assert field.chance("Ada", "Tongue", "Rat") == chance


@pytest.mark.parametrize(("zone", "harm"), [("A", 6), ("B", 3)])
def test_in_d20_a_long_reach_is_critical_on_the_paralyzed_only_from_their_zone(zone, harm):
    field = duel("d20", ROAD, second=zone, more="Tongue: attack, damage 1d6, reach 60 ft")
    field.give(field["Rat"], "Paralyzed")
    field.act(field["Ada"], "Tongue", field["Rat"], dice=[HIT, HIT, *[3] * (harm // 3)])
    assert points(field["Rat"]) == 30 - harm


def test_a_narrow_zone_takes_as_many_newcomers_as_it_has_room_for():
    line_up = "Party: Ada\nBlue: 3 Rat\nBlue: 2 Post at Gap; from round 2"
    field = Battlefield("A - Gap (narrow 1) - C - Cave (narrow 2)", line_up)
    field.skip(4)
    names = ("Rat 1", "Rat 2", "Rat 3", "Post 1", "Post 2")
    assert list(map(field.zone_of, names)) == ["Cave", "Cave", "C", "Gap", "C"]


def test_an_order_follows_its_zone_when_that_is_renamed_and_ends_with_it():
    field = Battlefield("A - B - C", "Red: Ada at A\nBlue: Rat at C; goes to B")
    field.do(SetGround(ground("A - Tents - C")))
    assert field["Rat"].orders.goes_to == "Tents"
    field.do(SetGround(None))
    assert field["Rat"].orders.goes_to == ""


def test_an_area_takes_every_foe_in_its_zone_unless_some_are_picked():
    field = Battlefield(
        ROAD, "Red: Ada at A\nBlue: 2 Rat at A\nPost at B", Ada=f"HP 9\nBoom: {SURE} 2, area"
    )
    field.act(field["Ada"], "Boom")
    assert points(field["Rat 1"], field["Rat 2"], field["Post"]) == (97, 97, 99)


def test_allies_and_reinforcements_are_no_sides_of_their_own():
    field = Battlefield(
        ROAD, "Party: Ada\nAllies: Archer\nEnemies: Rat\nWave 2: Post; from round 2"
    )
    told = [(each.side, each.is_player) for each in field.fight.everyone]
    assert told == [("Party", True), ("Party", False), ("Enemies", False), ("Enemies", False)]


def test_a_veteran_archer_does_not_walk_into_a_melee_to_get_past_cover():
    sheets = {"Archer": "HP 9, order 30\nBow: attack, ranged 1", "Rat": "HP 30, AC 17\nHit: attack"}
    field = Battlefield(
        "A - B (cover)", "Red: Archer at A\nBlue: Rat at B; holds", "old-school", **sheets
    )
    assert field.piloted("veteran", who="Archer") == ["Archer: Bow Rat"]


def test_cover_is_no_help_against_sacred_flame():
    field = duel("d20", "A - B (cover)", more="Has: Sacred Flame\nspell_DC 11")
    assert (field.chance("Ada", "Sacred Flame", "Rat"), field.chance("Ada", "Blast", "Rat")) == (
        50,
        40,
    )


def test_an_act_that_is_off_turn_and_out_of_reach_is_told_as_both():
    field = Battlefield(ROAD, "Red: Ada at A\nBlue: Rat at C")
    events = field.act(field["Rat"], "Hit", field["Ada"])
    assert [each.how for each in of_type(events, Overstepped)] == ["off turn", "out of reach"]


def test_a_squad_that_stands_in_two_zones_is_saved_as_one():
    field = Battlefield(ROAD, "Red: Ada at A\nBlue: 3 Rat at C; flees at half")
    field.do(Place([field["Rat 2"]], "B"))
    assert "2 Rat at C, Rat at B; flees at half" in write_battle(battle_of(field.fight, ""))
