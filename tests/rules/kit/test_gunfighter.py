from dataclasses import replace

import pytest

from rules.kit import gunfighter as rules
from rules.kit import marksmanship
from rules.kit.gunfighter import AIM, MOVES, Qsl, Training
from rules.kit.marksmanship import Aiming, Book, Gun
from rules.randomness import ScriptedDice
from rules.refusal import Refusal
from rules.sums import total

PISTOL = Gun("Pistol", "pistol", (0, 3, 5))
RIFLE = Gun("Rifle", "rifle", (0, 3, 5), folding_stock=True)
VETERAN = Training(tuple(MOVES), aim=3)
STEADY = ("stance", "sights")
BOOK = marksmanship.with_penalty(Book(off_hand_penalty=8, off_hand_time=2), "Darkness", -4)


def shot(*choices, gun=RIFLE, qsl=None, **aiming):
    training = replace(VETERAN, qsls=(Qsl(*qsl, points=0),) if qsl else ())
    return marksmanship.accuracy(Aiming(choices=choices, **aiming), training, gun, BOOK)


def modifier(*choices, **options):
    return total(shot(*choices, **options).parts) - 10


def learn(training, move, source, face=1, chance=30):
    return rules.learn(ScriptedDice([face]), training, move, source, chance, aim_limit=4)[0]


def test_a_plain_shot_is_sal_ten_with_aim_and_range():
    assert total(shot(*STEADY).parts) == 10
    assert modifier(*STEADY, aim=3, range_modifier=-2, other_modifier=1) == 4


@pytest.mark.parametrize(
    ("name", "highest", "gun", "choices"),
    [
        ("One-handed pistol", 4, PISTOL, STEADY),
        ("One-handed rifle", 7, RIFLE, (*STEADY, "one_hand")),
        ("Hip fire", 6, RIFLE, ("sights",)),
        ("No sights", 4, RIFLE, ("stance",)),
        ("No folding stock", 4, RIFLE, (*STEADY, "folded")),
        ("Darkness", 4, RIFLE, (*STEADY, "Darkness")),
    ],
)
def test_each_level_cancels_a_point_of_its_penalty(name, highest, gun, choices):
    assert BOOK.highest_qsls[name] == highest
    for level in range(highest + 1):
        assert modifier(*choices, gun=gun, qsl=(name, level)) == level - highest
    with pytest.raises(Refusal, match=f"is {highest}"):
        rules.qualify(VETERAN, Qsl(name, highest + 1, 0), highest)


def test_level_five_removes_both_off_hand_penalties():
    assert BOOK.highest_qsls["Off-hand"] == 5
    shots = [shot(*STEADY, "off_hand", qsl=("Off-hand", level)) for level in range(6)]
    assert [total(it.parts) - 10 for it in shots] == [-8, -7, -6, -5, -4, 0]
    assert [it.time for it in shots] == [3, 3, 3, 3, 3, 1]


@pytest.mark.parametrize(
    ("posture", "braced", "by_level"),
    [
        ("stand", False, [0, 1, 2, 3, 4, 5, 6]),
        ("kneel", False, [3, 4, 5, 6, 6, 6, 6]),
        ("kneel", True, [3, 4, 5, 6, 7, 7, 7]),
        ("prone", False, [6] * 7),
        ("prone", True, [7] * 7),
    ],
)
def test_posture_and_its_qsl(posture, braced, by_level):
    choices = STEADY + ("brace",) * braced
    levels = range(BOOK.highest_qsls["Posture"] + 1)
    assert [modifier(*choices, posture=posture, qsl=("Posture", it)) for it in levels] == by_level


def test_a_figure_that_the_gm_has_not_given_is_named_and_not_invented():
    aiming = Aiming(choices=(*STEADY, "sling", "moving", "off_hand"))
    unset = marksmanship.accuracy(aiming, VETERAN, RIFLE, Book())
    assert (total(unset.parts), unset.unpriced) == (
        10,
        ("Use a sling", "Move and shoot", "Off-hand"),
    )
    given = marksmanship.accuracy(aiming, VETERAN, RIFLE, replace(BOOK, sling=1, moving=-5))
    assert (total(given.parts), given.unpriced) == (-2, ())


@pytest.mark.parametrize(
    "aiming",
    [Aiming(aim=2), Aiming(posture="kneel"), Aiming(posture="prone")]
    + [Aiming(choices=(move,)) for move in MOVES],
)
def test_a_novice_can_use_no_move(aiming):
    with pytest.raises(Refusal, match="not been learned"):
        marksmanship.accuracy(aiming, Training(), PISTOL, BOOK)
    assert marksmanship.within_reach(aiming, Training(), PISTOL, BOOK) == Aiming()


def test_an_order_lets_a_novice_get_down():
    assert marksmanship.postures_for(Training(under_orders=True)) == ["stand", "kneel", "prone"]


def test_a_move_is_learned_at_or_under_the_chance():
    assert learn(Training(), "brace", "combat", face=30).moves == ("brace",)
    assert learn(Training(), "brace", "combat", face=31).moves == ()


def test_combat_teaches_aim_to_two_and_practice_or_a_teacher_to_the_weapons_limit():
    training = learn(Training(), AIM, "combat")
    assert training.aim == 2
    with pytest.raises(Refusal, match="no further than 2"):
        learn(training, AIM, "combat")
    training = learn(learn(training, AIM, "practice"), AIM, "teacher")
    assert (training.aim, training.move_count) == (4, 3)
    with pytest.raises(Refusal, match="more than 4"):
        learn(training, AIM, "teacher")


def test_isf_gains_one_a_move_up_to_ten_and_only_when_the_night_ends():
    assert learn(Training(), "brace", "teacher").isf_bonus == 0
    bonuses = [rules.end_night(Training(aim=aim)).isf_bonus for aim in range(1, 14)]
    assert bonuses == [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10]


def test_sal_by_level():
    assert [rules.sal_of_level(level) for level in range(7)] == [0, 5, 7, 9, 10, 11, 12]


@pytest.mark.parametrize(("points", "bonus"), [(0, 10), (38, 10), (39, 11), (49, 12), (999, 12)])
def test_learning_points_and_moves_take_isf_past_ten(points, bonus):
    training = replace(VETERAN, qsls=(Qsl("Hip fire", 6, points),))
    assert rules.isf_bonus(training, (10, 20, 30, 40, 50, 60)) == bonus


def test_the_learning_point_table_does_not_speed_up_a_novice():
    assert rules.isf_bonus(Training(("brace",)), (1, 2, 3, 4, 5)) == 1


def test_tables_are_read_as_people_copy_them():
    assert rules.read_numbers(" −18, –11 -10;+2,", "It", 20) == (-18, -11, -10, 2)
    for typed in ("", "1, two", "1.5", "1," * 21):
        with pytest.raises(Refusal):
            rules.read_numbers(typed, "It", 20)
    with pytest.raises(Refusal, match="each above the last"):
        rules.read_level_costs("2, 2")
