"""Foundry's dnd5e actors, in their older and newer shapes."""

import pytest

from rules.refusal import Refusal
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet_changes import changed
from tests.rules.character_files.samples import (
    foundry_10_cleric,
    foundry_13_rogue,
    foundry_class,
    foundry_effect,
    foundry_item,
    lines_of,
    numbers_of,
    read,
    values_of,
)


def test_an_actor_from_foundry_10():
    assert lines_of(foundry_10_cleric()) == [
        "# Oda",
        "HP 38/38, Slots1 3/4, Slots2 3/3, Slots3 2/2, Channel_Divinity 1/1 per short rest, "
        "Level 5, AC 17",
        "STR 14, DEX 8, CON 14, INT 10, WIS 18, CHA 12, Hit_die 8",
        "WIS_save = WIS_mod + proficiency, CHA_save = CHA_mod + proficiency, "
        "Medicine = WIS_mod + proficiency, spell_mod = WIS_mod",
        "Has: Turn Undead, Mace, Sacred Flame, Bless, Spirit Guardians",
        "Items: 7 gold, Mail, Cloak, Mace",
        "Notes: Built as: Cleric 5",
        "Notes: Spells left to you: Detect Magic",
        "Notes: Spells not prepared: Bane",
    ]


def test_an_actor_from_foundry_13():
    sheet = read(foundry_13_rogue()).sheet
    assert {
        **{"AC": "15", "STR": "8", "initiative": "7", "STR_save": "0", "DEX_save": "8"},
        **{"Stealth": "10", "Thieves_Tools": "7"},
    }.items() < numbers_of(sheet).items()
    assert sheet.traits == ("Sneak Attack", "Uncanny Dodge", "Rapier +1")
    assert (str(sheet.tracks["HP"]), str(sheet.tracks["Knack_uses"])) == ("38/38", "2/3")


@pytest.mark.parametrize(
    ("settings", "armor_class"),
    [
        ({"calc": "flat", "flat": 13}, 13),
        ({"calc": "unarmoredBarb"}, 16),
        ({"calc": "custom", "formula": "13 + min(@abilities.dex.mod, 2) + floor(@prof / 2)"}, 16),
    ],
)
def test_the_ways_to_work_out_armor_class(settings, armor_class):
    actor = foundry_13_rogue()
    actor["system"]["attributes"]["ac"] = settings
    assert read(actor).sheet.stats["AC"] == str(armor_class)


@pytest.mark.parametrize(
    ("make", "classes", "slots"),
    [
        (foundry_10_cleric, [("Paladin", 1, "half")], []),
        (foundry_10_cleric, [("Paladin", 5, "half")], [4, 2]),
        (foundry_10_cleric, [("Paladin", 5, "half"), ("Bard", 1, "full")], [4, 2]),
        (foundry_10_cleric, [("Warlock", 2, "pact")], [2]),
        (foundry_13_rogue, [("Paladin", 1, "half")], [2]),
    ],
)
def test_slots_follow_from_the_classes(make, classes, slots):
    actor = make()
    source = actor["items"][0]["system"].get("source")
    actor["items"] = [foundry_class(name, at, 8, way, source=source) for name, at, way in classes]
    tracks = read(actor).sheet.tracks
    assert [track.maximum for name, track in tracks.items() if name.startswith("Slots")] == slots


def test_bonuses_follow_a_new_level():
    sheet = changed(shipped("d20"), read(foundry_13_rogue()).sheet, "Level 9", "", [])
    expected = {"STR_save": "0", "DEX_save": "9", "Stealth": "12", "Thieves_Tools": "8"}
    assert expected.items() < numbers_of(sheet).items()


def test_immunity_to_a_condition_is_none_to_damage():
    actor = foundry_13_rogue()
    change = {"key": "system.traits.ci.value", "mode": 2, "value": '"poison"'}
    actor["effects"] = [{"name": "Ward", "changes": [change]}]
    assert read(actor).sheet.immune == ("poisoned",)


def test_a_feature_whose_effect_is_counted_is_not_left_to_the_player():
    actor, feature = foundry_13_rogue(), foundry_item("feat", "Aura of Luck")
    change = {"key": "system.bonuses.abilities.save", "mode": 2, "value": "3"}
    actor["items"].append(feature | {"effects": [{"transfer": True, "changes": [change]}]})
    sheet = read(actor).sheet
    [note] = [line for line in sheet.notes.splitlines() if "Aura of Luck" in line]
    assert note.startswith("In the numbers already")
    assert numbers_of(changed(shipped("d20"), sheet, "Level 9", "", []))["STR_save"] == "3"


def test_formulas_use_a_classs_scale():
    actor = foundry_10_cleric()
    scale = {"identifier": "die", "scale": {"1": {"die": 4}, "5": {"die": 6}, "9": {"die": 8}}}
    actor["items"][0]["system"]["advancement"].append(
        {"type": "ScaleValue", "configuration": scale}
    )
    parts = [["1@scale.cleric.die + @mod + 1d4[fire]", "slashing"]]
    claw = foundry_item("weapon", "Claw", weaponType="natural", damage={"parts": parts})
    actor["items"].append(claw)
    values = values_of(read(actor).sheet, "Claw")
    assert values == {"bonus": "5", "damage": "1d6+2 slashing + 1d4 fire"}


def test_a_formula_that_is_not_understood_is_named():
    actor = foundry_13_rogue()
    actor["effects"] = [foundry_effect("Odd", "system.attributes.ac.bonus", 2, "1 + @flags.odd")]
    creature = read(actor)
    assert creature.sheet.stats["AC"] == "16"
    assert creature.warnings == ("“1 + @flags.odd” in AC is not understood",)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"_stats": {"systemId": "pf2e"}}, "pf2e system"),
        ({"system": None, "data": {"abilities": {}}}, "Foundry 9"),
        ({"items": []}, "0 classes"),
    ],
)
def test_another_kind_of_actor_is_refused(changes, cause):
    with pytest.raises(Refusal, match=cause):
        read(foundry_13_rogue() | changes)


@pytest.mark.parametrize(("lasts", "is_played"), [("inst", True), ("hour", False)])
def test_a_spell_outside_the_library_makes_its_roll_unless_it_only_grants_one(lasts, is_played):
    part = {"number": 3, "denomination": 6, "types": ["cold"], "scaling": {"mode": "whole"}}
    save = {
        "type": "save",
        "save": {"ability": ["con"]},
        "damage": {"parts": [part], "onSave": "half"},
    }
    timing = {"activation": {"type": "action"}, "duration": {"units": lasts}}
    spell = foundry_item(
        "spell", "Rime", level=2, activities={"a": save}, range={"units": "touch"}, **timing
    )
    actor = foundry_13_rogue()
    actor["items"].append(spell)
    played = (
        "Rime: CON save, DC spell_DC, damage (3 + this.slot - 2)d6 cold, half, magical, spell 2"
    )
    assert (played if is_played else "Notes: Spells left to you: Rime") in lines_of(actor)


def test_a_feature_may_be_named_after_a_die():
    actor = foundry_13_rogue()
    actor["items"][-1]["name"] = "d20 luck"
    assert str(read(actor).sheet.tracks["d20_luck_uses"]) == "2/3"
