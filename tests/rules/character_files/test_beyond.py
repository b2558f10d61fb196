"""D&D Beyond's JSON, in which no number is final."""

import json

import pytest

from rules.refusal import Refusal
from rules.rulebooks.characters import value_of
from rules.rulebooks.reader import shipped
from tests.rules.character_files.samples import (
    beyond_class,
    beyond_fighter,
    beyond_item,
    beyond_spell,
    beyond_weapon,
    lines_of,
    modifier,
    numbers_of,
    read,
    values_of,
)


def test_a_fighter_is_worked_out():
    creature = read(beyond_fighter())
    sheet = creature.sheet
    assert numbers_of(sheet) == {
        **{"Level": "5", "AC": "19", "STR": "17", "DEX": "14", "CON": "16", "INT": "8"},
        **{"WIS": "12", "CHA": "10", "Hit_die": "10", "STR_save": "6", "CON_save": "6"},
        "Athletics": "6",
    }
    assert {name: str(track) for name, track in sheet.tracks.items()} == {
        "HP": "54/54",
        "Second_Wind_uses": "1/1",
    }
    assert set(sheet.traits) == {
        *("Extra Attack", "Second Wind", "Action Surge", "Archery", "Longbow", "Longsword +1"),
        *("Unarmed Strike", "Potion of Healing (2 uses)"),
    }
    assert (sheet.resists, sheet.actions, creature.warnings) == (("poison",), (), ())
    assert {"12 gold", "3 silver", "Hempen Rope (50 feet)"} < set(map(str, sheet.items))
    assert sheet.notes.splitlines() == [
        "Built as: Hill Dwarf Fighter 5",
        "Features left to you: Stony",
        "In the numbers already: Defense",
    ]


def change(kind, value, subject=None):
    return {"typeId": kind, "value": value, "valueId": subject}


CLOAK = "Cloak", modifier("bonus", "armor-class", 1), modifier("bonus", "saving-throws", 1)


@pytest.mark.parametrize(
    ("changes", "stats"),
    [
        ({"overrideStats": [{"id": 1, "value": 9}]}, {"STR": "9", "Athletics": "2"}),
        ({"bonusStats": [{"id": 1, "value": 6}]}, {"STR": "23"}),
        ({"stats": [{"id": n, "value": 19} for n in range(1, 7)]}, {"STR": "20", "AC": "19"}),
        ({"inventory": [beyond_item(*CLOAK, canAttune=True)]}, {"AC": "12", "STR_save": "6"}),
        (
            {"inventory": [beyond_item(*CLOAK, canAttune=True, attuned=True)]},
            {"AC": "13", "STR_save": "7", "CHA_save": "1"},
        ),
        (
            {"inventory": [beyond_item("Belt", modifier("set", "strength-score", 21))]},
            {"STR": "21"},
        ),
        ({"characterValues": [change(1, 11)]}, {"AC": "11"}),
        ({"characterValues": [change(3, 2), change(26, 4, "5")]}, {"AC": "21", "Stealth": "8"}),
        (
            {"characterValues": [change(41, 3, "5"), change(23, 0, 2)]},
            {"WIS_save": "4", "Athletics": "0"},
        ),
        (
            {"modifiers": {"class": [modifier("half-proficiency", "ability-checks")]}},
            {"Animal_Handling": "2", "Arcana": "0"},
        ),
        (
            {
                "inventory": [],
                "modifiers": {"class": [modifier("set", "unarmored-armor-class", statId=3)]},
            },
            {"AC": "14"},
        ),
    ],
)
def test_what_changes_the_numbers(changes, stats):
    assert stats.items() <= numbers_of(read(beyond_fighter(**changes)).sheet).items()


def test_hit_points_can_be_fixed_and_lost():
    sheet = read(beyond_fighter(overrideHitPoints=30, removedHitPoints=4)).sheet
    assert str(sheet.tracks["HP"]) == "26/30"


def test_a_weapon_that_differs_from_the_librarys_is_written_out():
    flame = modifier("damage", "fire", dice={"diceCount": 1, "diceValue": 6})
    sword = beyond_weapon("Ember", 8, "Slashing", flame, traits=["Versatile"], type="Longsword")
    club = beyond_weapon("Club", 4, "Bludgeoning", categoryId=1)
    document = beyond_fighter(inventory=[sword, club])
    document["data"]["modifiers"]["class"].append(modifier("damage", "one-handed-melee-attacks", 2))
    assert {
        "Ember: attack, bonus proficiency+3, damage 1d8+5 slashing + 1d6 fire, "
        "(weapon_attacks) times",
        "Ember (two hands): attack, bonus proficiency+3, damage 1d10+3 slashing + 1d6 fire, "
        "(weapon_attacks) times",
        "Club: attack, bonus 3, damage 1d4+5 bludgeoning, (weapon_attacks) times",
    } < set(lines_of(document))


def test_several_classes_share_slots_and_keep_their_own_levels():
    knell = {
        "requiresSavingThrow": True,
        "saveDcAbilityId": 5,
        "activation": {"activationType": 1},
        "modifiers": [modifier("damage", "necrotic", die={"diceCount": 2, "diceValue": 8})],
    }
    classes = [
        beyond_class("Fighter", 2, 10, {"Second Wind": 1}),
        beyond_class("Wizard", 3, 6, {"Core Wizard Traits": 1}, 4, isStartingClass=False),
        beyond_class("Rogue", 1, 8, {"Sneak Attack": 1}, isStartingClass=False),
        beyond_class("Warlock", 2, 8, {}, 6, isStartingClass=False),
    ]
    spells = [
        beyond_spell("Melf’s Acid Arrow", 2),
        beyond_spell("Sleep", 1, prepared=False),
        beyond_spell("Knell", 1, knell),
    ]
    once = {"usesSpellSlot": False, "limitedUse": {"maxUses": 1, "resetType": 2}}
    later = modifier("proficiency", "wisdom-saving-throws", componentId="Core Wizard Traits")
    document = beyond_fighter(
        classes=classes,
        classSpells=[{"characterClassId": 6, "spells": spells}],
        spells={"race": [beyond_spell("Hellish Rebuke", 1, spellCastingAbilityId=6, **once)]},
        modifiers={"class": [later]},
    )
    sheet = read(document).sheet
    assert [sheet.tracks[name].maximum for name in ("Slots1", "Slots2")] == [6, 2]
    assert sheet.refills["Slots1"] == "long rest or 2 per short rest"
    assert value_of(shipped("d20"), sheet, "sneak_dice") == 1
    assert sheet.stats["fighter_level"] == "2"
    assert "WIS_save" not in sheet.stats
    assert {
        "Acid Arrow",
        "Second Wind",
        "Hellish Rebuke (DC spell_DC+1, 1 per long rest)",
    } < set(sheet.traits)
    assert "Knell: WIS save, DC spell_DC, damage 2d8 necrotic, half, magical, spell 1" in lines_of(
        document
    )
    assert "Spells not prepared: Sleep" in sheet.notes


def test_a_monk_strikes_with_the_martial_arts_die():
    monk = beyond_class("Monk", 5, 8, {"Martial Arts": 1})
    monk["classFeatures"][0]["levelScale"] = {"dice": {"diceCount": 1, "diceValue": 6}}
    points = {"name": "Ki Points", "limitedUse": {"maxUses": 5, "resetType": 1}}
    document = beyond_fighter(classes=[monk], modifiers={}, actions={"class": [points]})
    sheet = read(document).sheet
    assert values_of(sheet, "Unarmed Strike") == {"bonus": "5", "damage": "1d6+2 bludgeoning"}
    flurry = sheet.action("Flurry of Blows")
    assert (flurry.times, flurry.costs) == (2, {"Ki_Points_uses": 1})


TEXT = json.dumps(beyond_fighter(name="Éowyth"), ensure_ascii=False, indent=2)


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode("cp1252"),
        f"```json\n{TEXT}\n```\n".encode(),
        json.dumps(json.loads(TEXT, parse_int=float)).encode(),
        json.dumps(json.loads(TEXT)["data"]).encode(),
        json.dumps({"character": json.loads(TEXT)["data"]}).encode(),
    ],
    ids=["BOM", "UTF-16", "Windows", "fenced", "decimals", "bare", "older wrapper"],
)
def test_it_reads_however_it_was_saved(content):
    assert read(content) == read(TEXT.encode())


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (beyond_fighter(classes=[]), "0 classes"),
        (beyond_fighter(stats=[]), "no STR score"),
        ({"success": False, "message": "Unauthorized"}, "privacy to Public"),
        (TEXT[: len(TEXT) // 2].encode(), "not valid JSON"),
    ],
    ids=["no class", "no scores", "private", "cut short"],
)
def test_what_is_no_whole_character_is_refused(document, cause):
    with pytest.raises(Refusal, match=cause):
        read(document)
