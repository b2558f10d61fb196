"""Stat blocks in other publishers' words and layouts."""

import pytest

from rules.creatures import read_creatures
from tests.rules.creatures.blocks import attack, described, newt, sample_sheet
from tests.rules.creatures.fuzzing import FOLDER

ACTIONS = {
    "bonus-before-melee.txt": {"Moor Lout": {"Cudgel": "attack, bonus 3, damage 1d4+2"}},
    "bulleted-colon-names.md": {
        "Reed Stalker": {
            "Sickle": "attack, bonus 5, damage 1d4+3 slashing",
            "Pollen": "CON save, DC 12, damage 2d6 poison, no half, 2 targets",
        }
    },
    "cairn-name-on-the-line.md": {"Mud Lurchers": {"Rake": "attack, damage d6"}},
    "cairn-lost-stats.md": {
        "Bog Nun": {"Ladle": "attack, damage d6"},
        "Candle Boy": {"Snuffer": "attack, damage d6"},
        "Eel Wife": {"Teeth": "attack, damage d6+1"},
    },
    "damage-before-the-dc.txt": {
        "Kiln Toad": {
            "Belch": "DEX save, DC 14, damage 6d6 fire, half, gives Prone, 2 targets",
            "Cinders": "DEX save, DC 14, damage 4d6 fire, half, area",
            "Tongue": "attack, bonus 6, damage 1d6+4 bludgeoning",
        }
    },
    "false-area-or-none.txt": {
        "Gulping Carp": {
            "Gulp": "attack, bonus 6, damage 2d4+4 piercing",
            "Grave Chill": "CON save, DC 13, damage 3d6 cold, half, 4 targets",
        }
    },
    "half-in-other-words.txt": {
        "Gale Heron": {
            "Downdraft": "STR save, DC 13, damage 4d6 thunder, half, area",
            "Peck Spray": "DEX save, DC 13, damage 4d6 acid, half",
        }
    },
    "mausritter.md": {"Stoat": {"Scratch": "attack, damage d6", "Nip": "attack, damage d8"}},
    "no-hit-word.md": {"Lantern Moth": {"Singe": "attack, bonus 5, damage 1d6+3 fire"}},
    "rider-with-a-choice.txt": {
        "Prism Squire": {
            "Glass Sword": "attack, bonus 6, damage 1d8+4 slashing + 3d6 cold",
            "Hot Boot": "attack, bonus 6, damage 1d4+4 bludgeoning + 1d6 fire",
        }
    },
    "shadowdark.md": {
        "Moss Ogre": {
            "Branch": "attack, bonus 5, damage 1d10",
            "Stone": "attack, bonus 2, damage 1d8, ranged 1",
        }
    },
    "small-letter-in-name.txt": {
        "Toll Keeper": {
            "Club": "attack, bonus 6, damage 1d4+4 bludgeoning",
            "Boat hook": "attack, bonus 6, damage 1d8+4 piercing",
            "+1 Sabre": "attack, bonus 6, damage 1d8+5 slashing",
        }
    },
    "wrong-name.txt": {
        "Grudge Imp": {"Pinch": "attack, bonus 6, damage 1d4+4 piercing"},
        "Steam Wight": {"Scald": "attack, damage 1d8"},
    },
}


def sheets_in(name):
    creatures = read_creatures((FOLDER / name).read_bytes()).creatures
    return {creature.sheet.name: creature.sheet for creature in creatures}


@pytest.mark.parametrize("file", ACTIONS)
def test_names_and_actions(file):
    assert {name: described(sheet) for name, sheet in sheets_in(file).items()} == ACTIONS[file]


@pytest.mark.parametrize(
    ("file", "name", "stats"),
    [
        ("bulleted-colon-names.md", "Reed Stalker", {"DEX": "16"}),
        ("cairn-lost-stats.md", "Bog Nun", {"DEX": "14", "WIL": "12"}),
        ("cairn-lost-stats.md", "Candle Boy", {"HP": "6", "DEX": "13"}),
        ("cell-not-a-plain-number.csv", "Hill Whale", {"HP": "1200"}),
        ("extra-line-loses-scores.txt", "Ledger Fiend", {"STR": "18", "CHA": "7"}),
        ("old-school-saves.txt", "Tarn Giant", {"death_save": "6", "spells_save": "10"}),
        ("old-school-saves.txt", "Pantry Imp", {"attack": "0", "death_save": "13"}),
    ],
)
def test_stats(file, name, stats):
    assert stats.items() <= sheets_in(file)[name].stats.items()


def test_only_a_strange_line_or_word_becomes_a_note():
    fiend = sample_sheet("extra-line-loses-scores.txt")
    assert fiend.resists == sample_sheet("bulleted-colon-names.md").resists == ("cold",)
    assert "Debts 2 (1d4)" in fiend.notes
    assert sample_sheet("one-odd-word-in-defences.txt").resists == ("acid", "cold", "fire")


@pytest.mark.parametrize(
    "words",
    [
        "It takes 7 (2d6) fire damage; a successful DC 12 Dexterity save reduces damage by half.",
        "It takes 7 (2d6) fire damage. A successful DC 12 Dexterity save halves the damage.",
        "It takes 2d6 fire damage, or half damage if it makes a successful DC 12 Dexterity save.",
        "It makes a DC 12 Dexterity saving throw. It takes 7 (2d6) fire damage on a failure or "
        "half damage on a success. On a failure it also smells of smoke.",
    ],
)
def test_other_words_for_a_save_for_half(words):
    sheet = newt(f"Spark. {words}").sheet
    assert described(sheet) == {"Spark": "DEX save, DC 12, damage 2d6 fire, half"}


@pytest.mark.parametrize(
    ("words", "routine"),
    [
        ("attacks with its bite and twice with its claws", ("Bite", "Claw", "Claw")),
        ("attacks with its bite and its claws", ("Bite", "Claw")),
        ("bites once and attacks twice with its claws", ("Bite", "Claw", "Claw")),
        (
            "attacks three times: twice with its claws and once with its bite",
            ("Claw", "Claw", "Bite"),
        ),
        ("attacks twice", ("Bite", "Bite")),
        ("makes two attacks, one of which must be a claw attack", ("Claw", "Bite")),
        (
            "can use Glare and then makes three attacks: one with its bite and two with its claws",
            ("Bite", "Claw", "Claw"),
        ),
    ],
)
def test_other_words_for_a_multiattack(words, routine):
    creature = newt(f"Multiattack. The newt {words}.", attack("Bite"), attack("Claw"))
    assert creature.sheet.routines[0] == routine


def test_a_weapon_in_two_hands_keeps_its_rider():
    rider = " plus 2 (1d4) fire damage, or 4 (1d8) piercing damage if used with two hands."
    assert described(newt(attack("Spear", rider)).sheet) == {
        "Spear": "attack, bonus 4, damage 1d6 piercing + 1d4 fire",
        "Spear (two hands)": "attack, bonus 4, damage 1d8 piercing + 1d4 fire",
    }


def test_each_sentence_with_an_unread_dc_or_dice_is_named():
    rider = (
        ". It must succeed on a DC 11 Strength saving throw or fall prone. It itches for 1d4 days."
    )
    creature = newt(attack("Bite", rider), above="Slick. Holding it takes a DC 15 Strength check.")
    assert creature.warnings == (
        "in Slick, this is left to the GM: “Holding it takes a DC 15 Strength check”",
        "in Bite, this is left to the GM: “It itches for 1d4 days”",
    )


def test_old_school_dice_that_reach_no_attack_are_named():
    line = b"Eel: AC 6 [13], HD 2, Att 1 x bite (1d6, then 2d4 shock each round), Save 14"
    (creature,) = read_creatures(line).creatures
    assert "2d4 is left to the GM" in creature.warnings[0]


def test_prose_about_an_object_starts_no_creature():
    prose = "Each shell is an object with AC 15, 20 hp, and a spike (2d6)."
    assert list(described(newt(attack("Bite"), above=prose).sheet)) == ["Bite"]


def test_a_choice_of_routines_can_have_another_verb():
    words = "Multiattack. It attacks twice with its club or hurls three darts."
    sheet = newt(words, attack("Club"), attack("Dart")).sheet
    assert sheet.routines == (("Club", "Club"), ("Dart", "Dart", "Dart"))


def test_an_escape_dc_is_no_damage():
    words = "Grab. Dexterity Saving Throw: DC 12. Failure: It is grappled (escape DC 13)."
    assert "damage 0," in described(newt(words).sheet)["Grab"]


def test_an_attacks_name_can_start_with_a_verb():
    words = "Multiattack. It makes two attacks, using Fork or Hurl Mud in any combination."
    assert ("Fork", "Hurl Mud") in newt(words, attack("Fork"), attack("Hurl Mud")).sheet.routines


def test_a_list_of_attacks_is_no_total():
    words = "Multiattack. It makes two claw attacks, one bite attack, and one tail attack."
    sheet = newt(words, *map(attack, ("Claw", "Bite", "Tail"))).sheet
    assert sheet.routines == (("Claw", "Claw", "Bite", "Tail"),)


def test_an_abridged_block():
    sheet = newt(
        "Multiattack. One Bite one Tail and two Claws.",
        "Bite. Melee Weapon Attack: +4 to hit, 5 ft., one target, 3 (1d6) piercing + 2 (1d4) acid "
        "and poisoned 1 min (DC 11 Con negates).",
        *map(attack, ("Claw", "Tail")),
        "Gust. Each creature in a 30' cone: 7 (2d6) cold (DC 12 Dex half).",
    ).sheet
    assert sheet.routines == (("Bite", "Tail", "Claw", "Claw"),)
    assert described(sheet)["Gust"].startswith("DEX save, DC 12, damage 2d6 cold, half, 3 targets")
    assert described(sheet)["Bite"] == (
        "attack, bonus 4, damage 1d6 piercing + 1d4 acid; "
        "on a hit: CON save, DC 11, damage 0, no half, gives Poisoned for 10 rounds"
    )


@pytest.mark.parametrize(
    ("attacks", "actions"),
    [
        ("4 limbs/1 mouth; Damage Grab/3d6", {"Mouth": "attack, damage 3d6"}),
        ("1 club; Damage 1d8 + 3", {"Club": "attack, damage 1d8+3"}),
    ],
)
def test_old_school_damage_goes_to_its_own_attack(attacks, actions):
    line = f"Slime: AC --; HD 2; Atk {attacks}; Save F1"
    (creature,) = read_creatures(line.encode()).creatures
    assert (creature.sheet.stats["AC"], described(creature.sheet)) == ("0", actions)
