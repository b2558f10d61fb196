"""Creatures as JSON and YAML, and files that are refused by name."""

import io
import json
import random
import zipfile

import pytest

from rules.creatures import read_creatures
from rules.refusal import Refusal
from tests.rules.creatures.blocks import described, sample_sheet
from tests.rules.creatures.fuzzing import EXPORTS, FOLDER, check, with_wrong_values

YAML = (FOLDER / "fantasy-statblocks.yaml").read_text("utf-8")


def sample(name):
    return json.loads((FOLDER / name).read_bytes())


def names_in(text):
    return [creature.sheet.name for creature in read_creatures(text.encode()).creatures]


@pytest.mark.parametrize("name", [*EXPORTS, "fantasy-statblocks.yaml"])
def test_each_format_gives_the_same_creature(name):
    (creature,) = read_creatures((FOLDER / name).read_bytes()).creatures
    sheet = creature.sheet
    assert (sheet.name, creature.hp_dice, creature.warnings) == ("Fen Warden", "6d8+18", ())
    wanted = {"AC": "15", "HP": "45", "INT": "8", "CON_save": "5", "Stealth": "4", "spell_DC": "11"}
    assert wanted.items() <= sheet.stats.items()
    assert (sheet.resists, sheet.immune) == (("cold", "slashing unless magical"), ("charmed",))
    assert described(sheet) == {
        "Pole": "attack, bonus 5, damage 1d6+3 bludgeoning",
        "Pole (two hands)": "attack, bonus 5, damage 1d8+3 bludgeoning",
        "Marsh Gas": "CON save, DC 13, damage 4d6 poison, half, 3 targets, range 30 ft, recharge 5",
    }
    assert sheet.routines == (("Pole", "Pole"), ("Pole (two hands)", "Pole (two hands)"))
    assert sheet.traits == ("Fireball (1 per long rest)",)


def test_a_statblock_fence_has_its_own_name():
    sheet = sample_sheet("fantasy-statblocks.md")
    assert (sheet.name, sheet.stats["STR"], sheet.immune) == ("Wicker Hound", "15", ("poison",))
    assert described(sheet) == {"Snap": "attack, bonus 4, damage 1d8+2 piercing"}


def test_yaml_is_found_wherever_a_note_keeps_it():
    fence = f"```statblock\n{YAML}```\n"
    assert names_in(f"---\nstatblock: true\n{YAML}---\nIt keeps the fen.") == ["Fen Warden"]
    assert names_in("".join(f"> {line}\n" for line in fence.splitlines())) == ["Fen Warden"]
    assert names_in(f"{fence}\nNewt: 2 HP, 4 STR, bite (d4)") == ["Fen Warden", "Newt"]


def test_json_is_found_in_a_list_a_fence_and_an_apps_own_export():
    one = json.dumps(sample("improved-initiative.json"))
    stored = json.dumps({"ImprovedInitiative.Creatures.x1": one, "ImprovedInitiative.User": "{}"})
    assert names_in(f"[{one}, {one}]") == ["Fen Warden", "Fen Warden 2"]
    assert names_in(f"```json\n{one}\n```") == names_in(stored) == ["Fen Warden"]


def test_a_copy_is_left_out_by_name():
    (warning,) = read_creatures((FOLDER / "5etools.json").read_bytes()).warnings
    assert warning.startswith("Old Warden is left out: it is written as changes to Fen Warden")


def test_hit_points_that_are_no_number_are_not_taken():
    data = sample("5etools.json")["monster"][0] | {"hp": {"special": "half its maker's"}}
    (creature,) = read_creatures(json.dumps(data).encode()).creatures
    assert "HP" not in creature.sheet.stats
    assert "its HP is no number" in creature.warnings[0]


def test_foundrys_half_proficiency_counts_and_an_active_effect_is_named():
    actor = sample("foundry-v11.json")
    actor["system"]["abilities"]["int"]["value"] = 10
    actor["system"]["skills"] = {"arc": {"value": 0.5}}
    actor["effects"] = [{"name": "Ring", "changes": [{"key": "system.attributes.ac.bonus"}]}]
    (creature,) = read_creatures(json.dumps(actor).encode()).creatures
    assert int(creature.sheet.stats["Arcana"]) == 1
    assert any("active effects: Ring" in warning for warning in creature.warnings)


def test_foundrys_numbers_beat_a_stale_description():
    actor = sample("foundry-v11.json")
    stale = "Melee Weapon Attack: +2 to hit, reach 5 ft. Hit: 3 (1d6) bludgeoning damage."
    actor["items"][1]["system"]["description"]["value"] = stale
    (creature,) = read_creatures(json.dumps(actor).encode()).creatures
    assert described(creature.sheet)["Pole"] == "attack, bonus 5, damage 1d6+3 bludgeoning"
    assert "Pole has the numbers that Foundry rolls" in creature.warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[" * 100_000, "nested too deeply"),
        ('{"a":[' + "[]," * 500_000 + "1]}", "more than 400,000"),
        ('{"name": "Newt",', "not valid JSON"),
        ('{"name": "Newt"}', "no creature in a form that is read"),
        ("name: a\nac: 1\nhp: " + "[" * 60 + "]" * 60, "nested too deeply"),
        ("name: a\nac: 1\nhp: &a [1, 1]\nb: [*a, *a]", "alias"),
        ("name: a\nac: 1\nhp: 1\nb: " + "x" * 2**21, "larger than the limit"),
        ("# A\n```statblock\nname: a\nac: b: c\n```", "line 4: not valid YAML"),
        ("```statblock\nmonster: Goblin\n```", "only names Goblin"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json_and_yaml_are_refused_with_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_creatures(text.encode())


@pytest.mark.parametrize(
    ("part", "content", "name"),
    [
        ("word/document.xml", "<a/>", "Word document"),
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet", "OpenDocument spreadsheet"),
        ("notes.txt", "Newt", "ZIP archive"),
    ],
)
def test_an_archive_is_refused_by_its_right_name(part, content, name):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(part, content)
    with pytest.raises(Refusal, match=name):
        read_creatures(file.getvalue())


def test_exports_with_values_of_the_wrong_type_are_read_or_refused():
    rng = random.Random(1)
    assert sum(check(with_wrong_values(rng)) for _ in range(150)) > 75
