"""Old-school saving throws, riders and abilities, and Cairn's abilities."""

import pytest

from rules.combat.decisions import Join
from rules.combat.stats import Stats
from rules.creatures import read_creatures
from rules.creatures.old_school_saves import SAVES
from rules.rulebooks.reader import shipped
from tests.rules.combat.arena import Arena
from tests.rules.creatures.blocks import described
from tests.rules.creatures.fuzzing import check

HEAD = "Newt: AC 6 [13], HD 4"


def one(text):
    assert check(text.encode())
    (creature,) = read_creatures(text.encode()).creatures
    return creature


@pytest.mark.parametrize(
    ("text", "saves"),
    [
        (f"{HEAD}, SV D8 W9 P10 B13 S12 (Dwarf 1)", "8 9 10 13 12"),
        (f"{HEAD}, Save F4", "10 11 12 13 14"),
        (f"{HEAD}, Save MU6", "11 12 11 14 12"),
        (f"{HEAD}, Save NM", "14 15 16 17 18"),
        (f"{HEAD}, Saving Throws By HD", "10 11 12 13 14"),
        ("Newt\nArmor Class: 13\nHit Dice: 3\nSave As: Fighter: 3", "11 12 14 15 16"),
        ("Newt: AC 13, HD 1, Save As: Fighter 1 (with Dwarf bonuses)", "8 9 10 12 13"),
    ],
)
def test_the_five_saves(text, saves):
    stats = one(text).sheet.stats
    assert " ".join(stats[name] for name in SAVES) == saves


def test_one_save_or_none():
    assert one(f"{HEAD}, Att 1 × nip (1d4), Save 13").sheet.stats["saving_throw"] == "13"
    (warning,) = one(f"{HEAD}, Att 1 × nip (1d4), Save Bard 3").warnings
    assert "saving throws are not known" in warning


@pytest.mark.parametrize(
    ("attacks", "actions"),
    [
        ("1 × nip (1d6 × 10)", {"Nip": "attack, damage 1d6*10"}),
        ("Att 1 × nip (1hp)", {"Nip": "attack, damage 1"}),
        ("1 × breath (1d6 per HD)", {"Breath": "breath save, damage 4d6, half"}),
        ("1 × gore (1d6), 1 × bite", {"Gore": "attack, damage 1d6", "Bite": "attack"}),
        ("1 × talons or beak (1d2)", {"Beak": "attack, damage 1d2"}),
        ("1 × ram (2d6 hull damage)", {}),
        (
            "1 × nip (1d3 + paralysis)",
            {"Nip": "attack, damage 1d3; on a hit: paralysis save, gives Paralysed"},
        ),
    ],
)
def test_attacks(attacks, actions):
    assert described(one(f"{HEAD}, Attacks {attacks}").sheet) == actions


def test_a_poison_with_its_own_odds_is_left_to_the_gm():
    ability = "Poison: Save versus poison with a +2 bonus, or nap."
    sheet = one(f"{HEAD}, Att 1 × nip (1d3 + poison)\n{ability}\nHabits: Shy.").sheet
    assert sheet.actions[0].follow_up is None
    assert sheet.reminders == ("Attacks. 1 × nip (1d3 + poison)", ability)


def test_names_under_a_heading():
    text = "# Newt\nGreater: AC 6 [13], HD 4\n## Fire Newt\nSmall smoking thing\nAC 6 [13], HD 2"
    names = [creature.sheet.name for creature in read_creatures(text.encode()).creatures]
    assert names == ["Greater Newt", "Fire Newt"]


def test_cairns_abilities_are_reminders():
    sheet = one("Newt\n3 HP, 9 STR, nip (d6)\nLikes rain.\nCritical Damage: A toe is lost.").sheet
    assert sheet.reminders == ("Critical Damage: A toe is lost.",)


def test_an_attack_that_only_paralyses_does_no_damage():
    [tentacle] = one(f"{HEAD}, Att 8 × tentacle (paralysis)").sheet.actions
    assert tentacle.values == {"damage": "0", "least": "0"}
    assert tentacle.follow_up.gives.condition == "Paralysed"


def test_a_thrown_boulder_is_a_shot():
    fist, boulder = one(f"{HEAD}, Att 1 × fist (2d8) or 1 × boulder (3d6)").sheet.actions
    assert ("ranged" in fist.values, boulder.values["ranged"]) == (False, "1")


def test_a_cairn_attack_can_ignore_armor():
    [touch] = one("Shade\n\n6 HP, 8 STR, 12 DEX, 9 WIL, touch (d8, ignores armor)").sheet.actions
    assert touch.values == {"damage": "d8", "armored": "0"}


@pytest.mark.parametrize(
    ("hit_dice", "points", "rolled"),
    [
        ("4 to 9 (6hp per HD)", "24", ""),
        ("2 to 4* (9 / 13 / 18hp)", "9", "2d8"),
        ("6 / 10* (27 / 45hp)", "27", "6d8"),
        ("2 to 4", "2d8", ""),
    ],
)
def test_printed_hit_points_go_with_the_fewest_hit_dice(hit_dice, points, rolled):
    creature = one(f"Newt: AC 6 [13], HD {hit_dice}, Att 1 × nip (1d4)")
    assert (creature.sheet.stats["HP"], creature.hp_dice) == (points, rolled)


def test_an_aura_is_no_attack_but_harms_each_round():
    sheet = one(f"{HEAD} (18hp), Att 2 × nip (1d4), 1 × spark aura (1d6)").sheet
    arena = Arena(shipped("old-school"))
    arena.do(Join("Newt", Stats(side="Enemies"), sheet))
    heroes = arena.npc("Hero", "HP 20", count=2, side="Party")
    arena.next()
    assert arena.offered() == ["Nip, Nip", "Nip"]
    arena.next(5)
    assert [hero.points.current for hero in heroes] == [15, 15]


@pytest.mark.parametrize(
    ("ability", "feet", "uses", "is_reminder"),
    [
        ("Tail spikes: 180' range. 24 in total; 2 regrow each day.", 180, [24], True),
        ("Tail spike throwing: Up to 200'.", 200, [], False),
        ("Pinprick bite: Up to 20' away, it goes unnoticed.", 0, [], True),
    ],
)
def test_an_ability_named_for_an_attack_is_read_or_is_a_reminder(ability, feet, uses, is_reminder):
    sheet = one(f"{HEAD}, Att 1 × bite (1d4) or 6 × tail spike (1d6)\n{ability}").sheet
    spike = sheet.action("Tail spike")
    assert (spike.reach, sheet.action("Bite").reach) == (feet, 0)
    assert [sheet.tracks[name].maximum for name in spike.costs] == uses
    assert sheet.reminders == (ability,) * is_reminder
