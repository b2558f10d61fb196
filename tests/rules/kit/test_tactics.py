from itertools import combinations

import pytest

from rules.combat.decisions import Act
from rules.combat.odds import chance_to_land
from rules.kit import tactics
from rules.kit.attacks import percentile_move
from rules.kit.playbook import ASSETS, BY_KEY, SITUATIONS, TACTICS
from rules.kit.tactics import CLIMBING, Plan, Tactics
from tests.rules.combat.arena import PERCENTILE, Arena, points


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


def test_a_charge_is_ten_to_hit():
    assert chance("melee", "charge") == 45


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
