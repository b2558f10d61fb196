from itertools import combinations

import pytest

from rules.combat.decisions import Act
from rules.combat.engine import decide
from rules.combat.events import Resolved
from rules.combat.odds import chance_to_land
from rules.kit import tactics
from rules.kit.attacks import percentile_move
from rules.kit.maneuvering import Maneuver
from rules.kit.maneuvers import read_maneuver
from rules.kit.playbook import ASSETS, BY_KEY, SITUATIONS, TACTICS
from rules.kit.tactics import CLIMBING, Plan, Tactics
from tests.rules.combat.arena import D20, PERCENTILE, Arena, EveryDie, labels, of_type, points


def skirmish(kind, attackers="", defenders="", climbing=False):
    plans = {"Orcs": Plan(tactic_key=attackers), "Elves": Plan(tactic_key=defenders)}
    arena = Arena(PERCENTILE, Tactics(plans))
    orc, elf = arena.npc("Orc", "Wounds 9", side="Orcs"), arena.npc("Elf", "Wounds 9", side="Elves")
    move = percentile_move(arena.fight, "Attack", 35, "2", kind, *[CLIMBING] * climbing)
    return arena, Act(orc, (move,), [elf]), elf


def chance(*plans, **options):
    arena, act, elf = skirmish(*plans, **options)
    return round(100 * chance_to_land(arena.fight, act, elf))


@pytest.mark.parametrize("situation", SITUATIONS)
def test_there_are_always_three_answers_and_never_the_one_just_used(situation):
    for size in range(len(ASSETS) + 1):
        for assets in combinations(ASSETS, size):
            for used in TACTICS:
                offers = tactics.offers(Plan((situation,), assets, used.key))
                assert len(offers) >= 3
                assert used not in offers


def test_a_tactic_is_offered_for_its_situations_once_the_side_has_what_it_needs():
    for tactic in TACTICS:
        for situation in SITUATIONS:
            fits = situation in tactic.answers.split()
            assert (tactic in tactics.offers(Plan((situation,), tuple(ASSETS)))) == fits
            assert (tactic in tactics.offers(Plan((situation,)))) == (fits and not tactic.needs)
        assert set(tactic.answers.split()) <= SITUATIONS.keys()
        assert set(tactic.needs.split()) <= ASSETS.keys()


def test_a_volley_doubles_only_the_shooting_skill():
    assert chance("shot", "volley") == 70
    assert chance("melee", "volley") == 35
    assert chance("shot", "volley", "high_ground") == 50


def test_high_ground_is_twenty_either_way():
    assert chance("shot", defenders="high_ground") == 15
    assert chance("melee", defenders="high_ground") == 35
    assert chance("melee", "high_ground", climbing=True) == 55
    assert chance("melee", "high_ground") == 35


def test_a_charge_is_ten_to_hit_in_melee_and_a_lob_hinders_only_shots():
    assert [chance(kind, "charge") for kind in ("melee", "shot", "boulder")] == [45, 35, 35]
    assert [chance(kind, "lob") for kind in ("melee", "shot")] == [35, 25]


@pytest.mark.parametrize(
    ("book", "words", "is_shot"),
    [
        (D20, "range 80 ft", True),
        (D20, "ranged 1", True),
        (D20, "range 20 ft, ranged 0", False),
        (D20, "range 5 ft", False),
        (D20, "reach 60 ft", False),
        (PERCENTILE, "skill BS", True),
        (PERCENTILE, "range 24 yards", True),
        (PERCENTILE, "skill WS", False),
    ],
)
def test_a_sheets_shot_gains_nothing_from_a_charge_and_meets_cover(book, words, is_shot):
    plans = {"Orcs": Plan(tactic_key="charge"), "Elves": Plan(tactic_key="high_ground")}
    arena = Arena(book, Tactics(plans))
    orc = arena.npc("Orc", f"Hit: attack, {words}", side="Orcs")
    elf = arena.npc("Elf", "Luck 1", side="Elves")
    events = decide(arena.fight, Act(orc, arena.moves(orc, "Hit"), [elf]), EveryDie(2))
    [part] = of_type(events, Resolved)[0].bonuses
    assert part.name == ("cover" if is_shot else "charge")


@pytest.mark.parametrize(("typed", "given"), [("Trip", "Prone"), ("shove", "Shove")])
def test_trip_and_shove_are_standard_maneuvers(typed, given):
    arena = Arena()
    orc, elf = arena.npc("Orc", "Hit: attack"), arena.player("Elf")
    maneuver = Maneuver(read_maneuver(typed, list_only=True), "force")
    arena.act(orc, "Hit", elf, dice=[20], plugins=(maneuver,))
    assert (labels(elf), points(elf)) == ([given], 30)


@pytest.mark.parametrize(("kind", "harm"), [("boulder", 7), ("shot", 2)])
def test_only_a_boulder_does_five_more(kind, harm):
    arena, act, elf = skirmish(kind, "boulders")
    arena.do(act, 1)
    assert points(elf) == 9 - harm


def test_a_volley_goes_at_a_random_foe():
    arena, act, elf = skirmish("shot", "volley")
    other = arena.npc("Sprite", "Wounds 9", side="Elves")
    arena.do(act, 2, 70)
    assert points(elf, other) == (9, 7)


@pytest.mark.parametrize("key", ["wait", "flank", "split"])
def test_the_other_original_tactics_change_no_number(key):
    assert chance("shot", key, key, climbing=True) == 35


def test_a_plan_goes_stale_after_three_rounds_and_a_new_one_is_fresh():
    plan = tactics.choose(Plan(), BY_KEY["charge"])
    due = [(plan := tactics.after_round(plan)).reminder_due for _ in range(3)]
    assert due == [False, False, True]
    assert not tactics.choose(plan, BY_KEY["wait"]).reminder_due
