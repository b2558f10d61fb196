from fractions import Fraction

import pytest

from rules.combat.decisions import Act
from rules.combat.engine import decide
from rules.dice import parse
from rules.handedness import read_trait, roll_trait
from rules.kit.maneuvering import Maneuver, TypedAttack
from rules.kit.maneuvers import Attack, read_maneuver
from rules.refusal import Refusal
from rules.step_dice import StepCheck
from tests.rules.combat.arena import Arena
from tests.support.enumeration import enumerate_dice


def shares(whole, **parts):
    return {name: Fraction(part, whole) for name, part in parts.items()}


@pytest.mark.parametrize(
    ("chart", "chances"),
    [("2d6", shares(36, right=30, left=5, both=1)), ("d12", shares(12, right=9, left=2, both=1))],
)
def test_handedness(chart, chances):
    assert enumerate_dice(lambda dice: roll_trait(dice, chart).hand) == chances


@pytest.mark.parametrize("typed", ["a, b", "a, b, c, d", "a, A, b", "a,,b"])
def test_a_trait_needs_three_different_values(typed):
    with pytest.raises(Refusal, match="three different"):
        read_trait(typed)


def test_steps_walk_the_ladder_and_stop_at_its_ends():
    assert [StepCheck(5, penalty=it).sides for it in range(6)] == [8, 10, 12, 20, 100, 100]
    assert [StepCheck(5, bonus=it).sides for it in range(4)] == [8, 6, 4, 4]
    assert StepCheck(5, bonus=5, penalty=6).sides == 10


@pytest.mark.parametrize("check", [StepCheck(0), StepCheck(5), StepCheck(5, 2), StepCheck(7, 0, 4)])
def test_a_step_roll_succeeds_as_often_as_it_says(check):
    assert enumerate_dice(lambda dice: check.roll(dice)[1]).get(True, 0) == check.chance


@pytest.mark.parametrize(
    ("attack", "rule", "chances"),
    [
        (TypedAttack("d20+5", 15, "1"), "force", shares(20, miss=9, choice=10, forced=1)),
        (TypedAttack("d20+5", 15, "1", 19), "force", shares(20, miss=9, choice=9, forced=2)),
        (TypedAttack("d20+5", 15, "1", 19), "never", shares(20, miss=9, choice=11)),
        (
            TypedAttack("d20+5", 15, "1", 19),
            "confirm",
            shares(400, miss=180, choice=198, forced=22),
        ),
        (TypedAttack("d20", 30, "1", 19), "force", shares(20, miss=19, forced=1)),
        (TypedAttack("d4+d20", 2, "1"), "force", shares(20, choice=19, forced=1)),
        (TypedAttack("d20 adv", 11, "1"), "force", shares(400, miss=100, choice=261, forced=39)),
        (
            TypedAttack("3d6", 10, "1", 4, True),
            "force",
            shares(216, miss=108, choice=104, forced=4),
        ),
    ],
)
def test_maneuver_outcomes(attack, rule, chances):
    def stage(dice):
        fight, maneuver = Arena(None).fight, Maneuver("trip", rule, attack)
        moves = (attack.move(fight, None),)
        decide(fight, Act(fight.meet("A"), moves, [fight.meet("B")], plugins=(maneuver,)), dice)
        return maneuver.stage

    assert enumerate_dice(stage) == chances


def test_an_attack_needs_dice_and_a_critical_that_they_can_show():
    with pytest.raises(Refusal, match="dice"):
        Attack(parse("15"), 10)
    with pytest.raises(Refusal, match="never shows 25"):
        Attack(parse("d20+5"), 10, 25)


def test_a_game_may_allow_only_the_standard_maneuvers():
    assert read_maneuver(" Knock  Down", list_only=True) == "knock down"
    assert read_maneuver("Steal a hat", list_only=False) == "Steal a hat"
    with pytest.raises(Refusal, match="unhorse"):
        read_maneuver("Steal a hat", list_only=True)
