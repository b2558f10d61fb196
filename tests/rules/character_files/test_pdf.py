"""The official fillable sheet, as players fill it in."""

import pytest

from rules.refusal import Refusal
from tests.rules.character_files.samples import WIZARD, lines_of, numbers_of, pdf, read, values_of


def test_a_wizard_with_some_boxes_swapped_and_some_blank():
    assert lines_of(pdf(WIZARD)) == [
        "# Ilse",
        "HP 32/32, Slots1 4/4, Slots2 3/3, Slots3 2/2, Level 5, AC 12, STR 8",
        "DEX 14, CON 14, INT 18, WIS 12, CHA 10, Hit_die 6, INT_save = INT_mod + proficiency",
        "WIS_save = WIS_mod + proficiency, Arcana = INT_mod + proficiency, "
        "Stealth = DEX_mod + proficiency, spell_mod = INT_mod",
        "Has: Dagger, Quarterstaff, Hideous Laughter, Fireball, Fire Bolt",
        "Items: 1200 gold, Spellbook, 3 candle, 5 Rations, Quarterstaff",
        "Notes: Built as: Wizard 5",
        "Notes: Features left to you: Arcane Recovery, Sculpt Spells",
        "Notes: Spells left to you: Light",
    ]


@pytest.mark.parametrize(
    ("row", "bonus", "damage"),
    [
        (("Gran's Longsword", "4", "1d8/1d10 + 1 slash"), "4", "1d8+1 slashing"),
        (("Tusk", "+ 6", "2d6−1/Piercing + 1d4 fire"), "6", "2d6-1 piercing + 1d4 fire"),
        (("Rapier", "+2", "d8 + DEX"), "2", "1d8+2 piercing"),
        (("Kick", "-1", "3 B"), "-1", "3 bludgeoning"),
    ],
)
def test_an_attack_keeps_the_numbers_that_are_written(row, bonus, damage):
    fields = dict(zip(("Wpn Name 3", "Wpn3 AtkBonus  ", "Wpn3 Damage "), row, strict=True))
    sheet = read(pdf(WIZARD | fields)).sheet
    assert sheet.actions[0].name == row[0]
    assert values_of(sheet, row[0]) == {"bonus": bonus, "damage": damage}


def test_archery_is_not_counted_twice():
    fields = {
        "Features and Traits": "Fighting Style (Archery)\nSecond Wind, Extra Attack",
        "AttacksSpellcasting": "Longbow +7 to hit, 1d8+2 piercing",
    }
    traits = read(pdf(WIZARD | fields)).sheet.traits
    assert {"Archery", "Second Wind", "Extra Attack", "Longbow"} < set(traits)


@pytest.mark.parametrize(
    ("written", "built"),
    [("3rd-level rogue", "Rogue 3"), ("Fighter 2/Wizard 3 (5)", "Fighter 2 / Wizard 3")],
)
def test_classes_and_levels(written, built):
    assert f"Built as: {built}\n" in read(pdf(WIZARD | {"ClassLevel": written})).sheet.notes


def test_each_guess_is_named():
    creature = read(pdf(WIZARD | {"STR": "", "INTmod": "+2", "HPMax": "", "Wpn Name": "Sock"}))
    assert creature.warnings == (
        "its STR has only a modifier, so its score is a guess",
        "its INT is 18, whose modifier is not +2",
        "its hit points are blank, so it is given 32",
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf({}), "no form fields"),
        (pdf({"Text1": "Ilse"}), "not the official"),
        (pdf(dict.fromkeys(WIZARD, "")), "no ability scores"),
        (pdf(WIZARD, password="owl"), "locked"),
        (pdf(WIZARD)[:300], "damaged"),
    ],
    ids=["flat", "another form", "blank", "locked", "cut short"],
)
def test_a_pdf_that_cannot_be_read_says_why(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


def test_scores_in_the_boxes_for_saves_are_not_taken_for_bonuses():
    fields = {"ST Strength": "8", "ST Dexterity": "14", "ST Intelligence": "18", "Nature": "30"}
    creature = read(pdf(WIZARD | fields))
    assert {name: text for name, text in creature.sheet.stats.items() if "_save" in name} == {
        "WIS_save": "WIS_mod + proficiency"
    }
    assert creature.warnings == (
        "its saves hold scores, so their bonuses are worked out",
        "Nature +30, among its skills, is far from the +4 that is expected",
    )


def test_a_blank_follows_from_the_features():
    features = "Rage 2x +2\rUnarmored Defense\rAlert"
    fields = {"ClassLevel": "Barbarian 1", "AC": "", "Features and Traits": features}
    sheet = read(pdf(WIZARD | fields)).sheet
    assert (sheet.stats["AC"], numbers_of(sheet)["initiative"], sheet.traits[0]) == (
        "14",
        "7",
        "Rage",
    )
