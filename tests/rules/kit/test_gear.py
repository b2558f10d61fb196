from collections import Counter
from types import SimpleNamespace

import pytest

from rules.combat.events import Harmed, Resolved
from rules.kit import gear
from rules.kit.armoury import Armoury, EyesTested, Shot
from rules.kit.attacks import Figures, HouseLocations, LocationTable, percentile_move
from rules.kit.gear import WEAPONS, Loadout, Weapon
from rules.refusal import Refusal
from rules.sums import total
from tests.rules.combat.arena import Arena, of_type

JURY_RIGGED, HANDHELD, SIGHTED, LASER = WEAPONS


def shoot(*faces, weapon=HANDHELD, charges=1, skill=100, figures=None, **target):
    """Fire at someone who has the `target` loadout, in a game with no rulebook."""
    armoury = Armoury(figures or Figures())
    armoury.loadouts = {1: gear.give(Loadout(skill=skill), weapon), 2: Loadout(**target)}
    arena = Arena(None, armoury, HouseLocations(armoury.figures))
    shooter, victim = (arena.fight.meet(f"P{n}", owner_id=n, character_id=n) for n in (1, 2))
    shot = Shot(armoury, weapon.name, 0, charges)
    events = arena.act(shooter, weapon.name, victim, dice=faces, plugins=(shot,))
    [resolved] = of_type(events, Resolved)
    return SimpleNamespace(
        arena=arena,
        armoury=armoury,
        hit=resolved.grade != "miss",
        location=resolved.detail,
        wounds=sum(event.taken for event in of_type(events, Harmed)),
        tests_eyes=bool(of_type(events, EyesTested)),
        target=armoury.loadouts[2],
    )


def swapped(roll):
    return int(f"{roll % 100:02}"[::-1]) or 100


def test_an_attack_hits_at_or_under_the_skill():
    assert shoot(45, 1, skill=45).hit
    assert not shoot(46, skill=45).hit


def test_a_shot_spends_its_charges_even_on_a_miss():
    assert shoot(46, skill=45, charges=3).armoury.loadouts[1].carried().charges == 7


@pytest.mark.parametrize(
    ("low", "high", "location"),
    [
        (1, 15, "head"),
        (16, 35, "right arm"),
        (36, 55, "left arm"),
        (56, 80, "body"),
        (81, 90, "right leg"),
        (91, 100, "left leg"),
    ],
)
def test_each_location_takes_its_band_of_swapped_rolls(low, high, location):
    for place in range(low, high + 1):
        assert shoot(swapped(place), 1).location == location


def test_locations_can_be_rolled_apart_on_another_table():
    table = LocationTable((9, 24, 44, 79, 89, 100))
    hits = Counter(
        shoot(1, 1, roll, figures=Figures(roll_location=True, locations=table)).location
        for roll in range(1, 101)
    )
    assert list(hits.values()) == [9, 15, 20, 35, 10, 11]
    with pytest.raises(Refusal):
        LocationTable((15, 15, 55, 80, 90, 100))


@pytest.mark.parametrize(
    ("weapon", "short", "long", "extreme"),
    [
        (JURY_RIGGED, 8, 16, 25),
        (HANDHELD, 16, 32, 50),
        (SIGHTED, 64, 128, 600),
        (LASER, 64, 128, 600),
    ],
)
def test_range_bands(weapon, short, long, extreme):
    distances = (0, short, short + 1, long, long + 1, extreme)
    modifiers = [total(gear.range_parts(weapon, it, Figures())) for it in distances]
    assert modifiers == [0, 0, -10, -10, -20, -20]
    with pytest.raises(Refusal, match="beyond extreme"):
        gear.range_parts(weapon, extreme + 1, Figures())


@pytest.mark.parametrize("phaser", [JURY_RIGGED, HANDHELD, SIGHTED])
def test_a_phaser_does_d6_and_five_for_each_charge_after_the_first(phaser):
    for face in (1, 6):
        shots = [shoot(50, face, weapon=phaser, charges=charges) for charges in range(1, 6)]
        assert [it.wounds - face for it in shots] == [0, 5, 10, 15, 20]
    with pytest.raises(Refusal, match="d6 lacks"):
        shoot(50, 7, weapon=phaser)


@pytest.mark.parametrize("phaser", [JURY_RIGGED, HANDHELD, SIGHTED])
def test_a_battery_holds_ten_and_a_shot_uses_one_to_five(phaser):
    loadout = gear.give(Loadout(), phaser)
    for charges in (0, 6):
        with pytest.raises(Refusal, match="1 to 5 charges"):
            gear.discharge(loadout, loadout.carried(), charges)
    for charges, left in ((5, 5), (4, 1), (1, 0)):
        loadout = gear.discharge(loadout, loadout.carried(), charges)
        assert loadout.carried().charges == left
    with pytest.raises(Refusal, match="is empty"):
        gear.discharge(loadout, loadout.carried(), 1)
    assert gear.recharge(loadout).carried().charges == 10


def test_two_of_a_kind_keep_their_own_charges():
    loadout = gear.give(gear.give(Loadout(), HANDHELD), HANDHELD)
    loadout = gear.discharge(loadout, loadout.carried("Handheld phaser"), 3)
    assert [(it.name, it.charges) for it in loadout.weapons] == [
        ("Handheld phaser", 7),
        ("Handheld phaser 2", 10),
    ]


def test_a_laser_does_d6_and_five_less_toughness_and_armour():
    assert shoot(66, 4, weapon=LASER).wounds == 9
    assert shoot(66, 4, weapon=LASER, toughness=3, armour=2).wounds == 4
    assert shoot(66, 1, weapon=LASER, toughness=5, armour=3).wounds == 0


@pytest.mark.parametrize(
    ("left", "right", "blind"),
    [(30, 30, ()), (31, 30, ("left",)), (30, 31, ("right",)), (31, 31, ("left", "right"))],
)
def test_a_laser_to_the_head_tests_each_eye_at_ten_times_toughness(left, right, blind):
    shot = shoot(10, 1, left, right, weapon=LASER, toughness=3)
    assert shot.target.blind_eyes == blind


def test_only_a_laser_and_only_the_head_tests_eyes():
    assert not shoot(10, 1, toughness=3).tests_eyes
    assert not shoot(66, 1, weapon=LASER, toughness=3).tests_eyes


def test_a_blind_eye_stays_blind_after_a_passed_test():
    shot = shoot(10, 1, 1, 1, weapon=LASER, toughness=3, blind_eyes=("left",))
    assert shot.target.blind_eyes == ("left",)


def test_any_hit_ruins_a_suit_and_a_miss_does_not():
    assert shoot(50, 1, toughness=9, suit="intact").target.suit == "ruined"
    assert shoot(51, skill=50, suit="intact").target.suit == "intact"


def test_a_shot_amended_to_nothing_spares_the_suit_and_the_eyes():
    shot = shoot(10, 1, 99, 99, weapon=LASER, toughness=3, suit="intact", blind_eyes=("left",))
    assert (shot.target.suit, shot.target.blind_eyes) == ("ruined", ("left", "right"))
    shot.arena.amend(0, "none")
    spared = shot.armoury.loadouts[2]
    assert (spared.suit, spared.blind_eyes) == ("intact", ("left",))


def test_bad_damage_dice_are_refused_before_the_attack_is_rolled():
    with pytest.raises(Refusal):
        percentile_move(Arena(None).fight, "Shot", 50, "lots")


@pytest.mark.parametrize("fault", [{"long": 4}, {"most_charges": 2}, {"per_charge": 3}])
def test_a_weapon_must_make_sense(fault):
    with pytest.raises(Refusal):
        Weapon(**{"name": "Zapper", "short": 5, "long": 10, "extreme": 20} | fault)
