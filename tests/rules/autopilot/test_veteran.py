"""What a veteran chooses, where it goes, and what a tactic changes."""

from itertools import product

import pytest

from rules.autopilot.prospects import prospect_of
from rules.autopilot.rehearsal import Rehearsal
from rules.combat.battle_text import read_battle
from rules.combat.zones import LAYOUTS
from rules.randomness import RandomDice
from tests.bench.match_ups import GATE, MatchUp
from tests.rules.combat.battlefield import ARCHER, BRAWLER, ROAD, SURE, Battlefield, battle_text

TWO_WAYS = "A - Gap (narrow 1) - D\nA - B - C - D"


def test_it_weighs_an_attack_by_its_exact_odds():
    sheets = {"Ada": "HP 9\nAxe: attack, bonus 4, damage 1d6+1", "Rat": "HP 7, AC 15"}
    field = Battlefield("", "Red: Ada\nBlue: Rat", **sheets)
    ada, rat = field["Ada"], field["Rat"]
    prospect = prospect_of(*field.moves(ada, "Axe"), ada.profile, rat.profile)
    assert (prospect.lands, prospect.harm) == pytest.approx((0.5, 0.45 * 4.5 + 0.05 * 8))
    assert prospect.downs(7) == pytest.approx(0.45 / 6 + 0.05 * 26 / 36)


def test_actions_that_differ_only_in_a_number_do_not_share_their_odds():
    sheets = {"Ada": "HP 9\nAxe: attack", "Rat": "HP 7, AC 15", "Post": "HP 7, AC 16"}
    field = Battlefield("", "Red: Ada\nBlue: Rat, Post", **sheets)
    [axe], ada = field.moves(field["Ada"], "Axe"), field["Ada"].profile
    chances = [prospect_of(axe, ada, field[name].profile).lands for name in ("Rat", "Post")]
    assert chances == pytest.approx([0.3, 0.25])


def test_it_strikes_the_dangerous_foe_before_the_weakest():
    sheets = {"Rat": f"HP 9\nBite: {SURE} 9", "Post": "HP 8\nNod: heal, amount 0"}
    field = Battlefield("", "Red: Ada\nBlue: Post, Rat", **sheets)
    assert field.piloted("veteran", who="Ada") == ["Ada: Hit Rat"]


def test_it_avoids_a_resistance_only_once_it_has_seen_it():
    sheets = {
        "Ada": f"HP 99\nBurn: {SURE} 6 fire\nCut: {SURE} 4",
        "Rat": f"{BRAWLER}\nResists: fire",
    }
    field = Battlefield("", "Red: Ada\nBlue: Rat", **sheets)
    assert field.piloted("veteran", 2, "Ada") == ["Ada: Burn Rat", "Ada: Cut Rat"]


def test_it_aims_an_area_at_the_crowded_zone():
    ada = f"HP 99\nBoom: {SURE} 5, 3 targets, range 150"
    line_up = "Red: Ada at A; holds\nBlue: Archer at C, 3 Rat at D; holds"
    field = Battlefield(ROAD, line_up, Ada=ada)
    assert field.piloted("veteran", who="Ada") == ["Ada: Boom Rat 1, Rat 2, Rat 3"]


@pytest.mark.parametrize(("harm", "done"), [(0, "Ada: Hit Rat"), (90, "Ada: Mend Archer")])
def test_it_heals_when_that_pays(harm, done):
    sheets = {"Ada": f"{BRAWLER}\nMend: heal, amount 20", "Rat": f"HP 9\nBite: {SURE} 4"}
    field = Battlefield("", "Red: Ada, Archer\nBlue: Rat", **sheets)
    if harm:
        field.harm(field["Archer"], harm)
    assert field.piloted("veteran", who="Ada") == [done]


def test_a_healer_goes_to_an_ally_who_has_fallen_in_the_next_zone():
    plain = f"Wounds 20\nHit: {SURE} 3"
    sheets = {"Ada": f"{plain}\nMend: heal, amount 9", "Rat": plain, "Post": plain}
    field = Battlefield(ROAD, "Red: Ada at B, Post at A\nBlue: Rat at C", "percentile", **sheets)
    field.harm(field["Post"], 20)
    assert field.piloted("veteran", who="Ada") == ["Ada: to A", "Ada: Mend Post"]


@pytest.mark.parametrize(("points", "action"), [(400, "Song"), (1, "Hit")])
def test_it_blesses_for_a_long_fight_and_not_for_a_short_one(points, action):
    fighter = "HP 99\nHit: attack, damage 9"
    sheets = {"Ada": f"{fighter}\nSong: gives Blessed, area", "Archer": fighter}
    field = Battlefield(
        "", "Red: Ada, 3 Archer\nBlue: Rat", Rat=f"HP {points}\nHit: attack", **sheets
    )
    assert field.piloted("veteran", who="Ada")[0].split()[1] == action


def test_an_archer_steps_out_of_a_melee():
    field = Battlefield(ROAD, "Red: Archer at B\nBlue: Rat at B; holds", "old-school")
    assert field.piloted("veteran", who="Archer") == ["Archer: to A", "Archer: Bow Rat"]


def test_an_archer_shoots_at_those_who_can_shoot_back_before_those_who_stand_off():
    sheets = {"Ada": ARCHER, "Rat": f"HP 70\nBite: {SURE} 1"}
    field = Battlefield(ROAD, "Red: Ada at A; holds\nBlue: Rat, Archer at E; holds", **sheets)
    assert field.piloted("veteran", who="Ada") == ["Ada: Bow Archer"]


def test_a_fighter_with_a_poor_shot_throws_it_on_the_way_in():
    ada = f"HP 99\nAxe: {SURE} 9\nStone: {SURE} 1, range 150"
    field = Battlefield(ROAD, "Red: Ada at A\nBlue: Rat at C; holds", Ada=ada)
    done = field.piloted("veteran", 2, "Ada")
    assert done == ["Ada: to B", "Ada: Stone Rat", "Ada: to C", "Ada: Axe Rat"]


def test_it_runs_over_open_ground_but_walks_the_last_link_so_as_to_strike_first():
    field = Battlefield(ROAD, "Red: Ada at A\nBlue: Rat at E; holds")
    assert field.piloted("veteran", 1) == ["Ada: to B", "Ada: to C"]
    assert field.piloted("veteran", 2) == ["Ada: to D"]
    assert field.piloted("veteran", 3)[:2] == ["Ada: to E", "Ada: Hit Rat"]


def test_it_lets_an_advancing_foe_come_within_a_charge():
    field = Battlefield(ROAD, "Red: Ada at A\nBlue: Rat at C; plays novice")
    assert field.piloted("veteran", 2)[:3] == ["Rat: to B", "Ada: to B", "Ada: Hit Rat"]


def test_it_waits_behind_a_gap_for_foes_who_come_through_one_at_a_time():
    field = Battlefield(GATE, "Red: 3 Ada at West\nBlue: 3 Rat at East; plays novice")
    done = field.piloted("veteran", 3, "Ada")
    assert done == [f"Ada {number}: Hit Rat 1" for number in (1, 2, 3)]


def test_it_takes_the_way_round_a_gap_that_is_full():
    line_up = "Red: Ada at A, Post at Gap\nBlue: Rat at Gap, Archer at D; holds"
    assert Battlefield(TWO_WAYS, line_up).piloted("veteran", who="Ada") == [
        "Ada: to B",
        "Ada: to C",
    ]


@pytest.mark.parametrize("zones", [ROAD, GATE, *LAYOUTS.values()])
@pytest.mark.parametrize("line_up", ["Ada", "Ada, Ada, Ada", "Ada, Ada, Archer"])
def test_veterans_never_wait_for_each_other(zones, line_up):
    sheets = {
        "Ada": "HP 6\nHit: attack, damage 4",
        "Archer": "HP 4\nBow: attack, damage 3, range 60",
    }
    text = battle_text(zones, f"Party: {line_up}\nEnemies: {line_up}", **sheets)
    rehearsal = Rehearsal.of(read_battle(text))
    assert max(rehearsal.play(RandomDice.seeded(seed)).round for seed in range(4)) < 30


@pytest.mark.parametrize(
    ("strength", "order"),
    [
        *product(["novice", "veteran"], ["hidden; holds", "from round 9"]),
        ("champion", "hidden; holds"),
    ],
)
def test_nobody_plays_differently_for_a_foe_that_they_cannot_see(strength, order):
    ada = f"{BRAWLER}\nBoom: {SURE} 5, 3 targets, range 30, 1 per fight"
    line_up = "Red: 2 Ada, Archer at A\nBlue: Post at D; holds"
    plain, watched = (
        Battlefield(TWO_WAYS, text, Ada=ada, Rat="HP 1\nNod: heal, amount 0").piloted(
            strength, 2, "A"
        )
        for text in (line_up, f"{line_up}\n3 Rat at Gap; {order}")
    )
    assert plain == watched != []


@pytest.mark.parametrize(
    ("tactic", "done"),
    [
        ("", ["to Gap", "Hit Post"]),
        ("flank", ["to B", "to C"]),
        ("split", ["to B", "to C"]),
        ("high_ground", ["to Crag"]),
        ("wait", []),
        ("feint", []),
    ],
)
def test_a_tactic_changes_where_a_veteran_goes_but_not_a_novice(tactic, done):
    line_up = "Blue: Rat at A\nAda at A; from round 3\nRed: Post at Gap, Archer at D; holds"
    veteran, novice = (
        Battlefield(f"{TWO_WAYS}\nA - Crag (high)", line_up, tactic=tactic).piloted(each, who="Rat")
        for each in ("veteran", "novice")
    )
    assert veteran == [f"Rat: {each}" for each in done]
    assert novice == ["Rat: to Gap", "Rat: Hit Post"]


def test_those_who_wait_set_out_once_the_second_wave_has_come():
    line_up = "Blue: Rat at A\nAda at A; from round 3\nRed: Post at B; holds"
    field = Battlefield(ROAD, line_up, tactic="wait")
    assert field.piloted("veteran", 2) == []
    assert field.piloted("veteran", 3, "Rat") == ["Rat: to B", "Rat: Hit Post"]


@pytest.mark.parametrize(("tactic", "target"), [("", "Rat"), ("volley", "Post 1")])
def test_a_volley_goes_into_the_packed_zone(tactic, target):
    line_up = "Blue: Archer at A; holds\nRed: Rat at C, 4 Post at D; holds"
    field = Battlefield(ROAD, line_up, tactic=tactic, Rat=f"HP 99\nSpit: {SURE} 1, range 30")
    assert field.piloted("veteran", who="Archer") == [f"Archer: Bow {target}"]


@pytest.mark.parametrize(
    "match_up",
    [
        MatchUp("d20", "caster", "2 Guard, Mage"),
        MatchUp("percentile", "healer", "2 Soldier, Surgeon"),
        MatchUp("cairn", "resistances", "3 Wisp"),
        MatchUp("d20", "way round", "5 Guard", GATE),
    ],
    ids=lambda match_up: match_up.choice,
)
def test_a_veteran_beats_a_novice_where_there_are_choices(match_up):
    assert match_up.shares("veteran", "novice", 150)[0] > 0.72
