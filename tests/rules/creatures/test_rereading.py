"""Sheets as release 0.2.0 stored them, with their notes read again."""

from random import Random

import pytest

from rules.creatures import read_creatures, reread
from rules.refusal import Refusal
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet_text import read_sheets, write_sheet
from tests.rules.creatures.blocks import described
from tests.rules.creatures.fuzzing import damaged

STORED = """AC 13, HP 20
Resists: cold
Claw: attack, bonus 4, damage 1d6 slashing, 2 times
Nip: attack, bonus 4, damage 1d4 piercing
Nip effect: CON save, DC 11, damage 0, no half, gives Poisoned until saved
Puff: DEX save, DC 12, damage 2d6 fire, half, area
"""
NOTES = """Small beast, unaligned
Speed 30 ft.
Damage Resistances cold; slashing from nonmagical attacks
Challenge 1 (200 XP)
Pack Tactics. It has advantage when an ally is near.
Charge. If it moves 20 feet and then hits it with a nip attack, it deals an extra 2 (1d4) damage.
Sticky. Whoever grabs it is stuck.
Multiattack. It makes three attacks: one with its nip and two with its claws.
Nip. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 2 (1d4) piercing damage. \
The target must succeed on a DC 11 Constitution saving throw or be poisoned for 1 minute. It can \
repeat the saving throw at the end of each of its turns.
Puff (Recharge 5-6). Each creature in a 30-foot cone must make a DC 12 Dexterity saving throw, \
taking 7 (2d6) fire damage on a failed save, or half as much damage on a successful one."""
POISON = (
    "; on a hit: CON save, DC 11, damage 0, no half, gives Poisoned for 10 rounds or until saved"
)


def again(stored=STORED, notes=NOTES, rulebook="d20"):
    """Return the sheet reread, having checked that it reads back and that twice is as once."""
    text = stored + "".join(f"\nNotes: {line}" for line in notes.splitlines())
    sheet = reread(read_sheets(text, shipped(rulebook), "Newt")[0])
    assert read_sheets(write_sheet(sheet), shipped(rulebook)) == [sheet]
    assert reread(sheet) == sheet
    return sheet


def test_a_stored_creature_gains_what_it_lacks():
    sheet = again()
    assert described(sheet) == {
        "Claw": "attack, bonus 4, damage 1d6 slashing",
        "Nip": f"attack, bonus 4, damage 1d4 piercing{POISON}",
        "Puff": "DEX save, DC 12, damage 2d6 fire, half, 3 targets, range 30 ft, recharge 5",
        "Charge": "harm, damage 1d4, when I hit, at them, if this.moved and this.nip",
    }
    assert sheet.routines == (("Nip", "Claw", "Claw"),)
    assert sheet.resists == ("cold", "slashing unless magical")
    assert sheet.traits == ("Pack Tactics",)
    assert sheet.reminders == ("Sticky. Whoever grabs it is stuck.",)


def test_changed_numbers_stay():
    changed = STORED.replace("DC 11", "DC 15").replace("2d6", "9d6").replace("2 times", "3 times")
    sheet = again(changed.replace("Resists: cold", ""))
    assert sheet.action("Nip").follow_up.values["DC"] == "15"
    assert sheet.action("Puff").values["damage"] == "9d6 fire"
    assert sheet.routines == (("Nip", "Claw", "Claw", "Claw"),)
    assert sheet.resists == ("slashing unless magical",)


def test_a_renamed_action_keeps_its_name():
    sheet = again(STORED.replace("Nip:", "Chomp:"))
    assert list(described(sheet)) == ["Claw", "Chomp", "Puff", "Charge"]
    assert described(sheet)["Chomp"].endswith(POISON)
    assert described(sheet)["Charge"].endswith("this.chomp")
    assert sheet.routines == (("Chomp", "Claw", "Claw"),)


@pytest.mark.parametrize(
    ("deleted", "left"),
    [
        ("Puff", ["Claw", "Nip", "Charge"]),
        ("Nip", ["Claw", "Puff"]),
        ("Nip effect", ["Claw", "Nip", "Puff", "Charge"]),
    ],
)
def test_a_deleted_action_stays_deleted(deleted, left):
    sheet = again("\n".join(line for line in STORED.split("\n") if not line.startswith(deleted)))
    assert list(described(sheet)) == left
    assert ("Puff_uses" in sheet.tracks) == ("Puff" in left)
    assert any(action.follow_up for action in sheet.actions) == (deleted == "Puff")


def test_an_old_school_creature_gains_its_saves_and_routine():
    sheet = again(
        "AC 13, HP 2d8, attack 5\nPaw: attack, damage 1d3, 2 times\nJaws: attack, damage 1d8",
        "AC 6 [13], HD 2, Att 2 × paw (1d3), 1 × jaws (1d6), SV D12 W13 P14 B15 S16",
        "old-school",
    )
    assert (sheet.stats["attack"], sheet.stats["spells_save"]) == ("5", "16")
    assert described(sheet) == {"Paw": "attack, damage 1d3", "Jaws": "attack, damage 1d8"}
    assert sheet.routines == (("Paw", "Paw", "Jaws"),)


@pytest.mark.parametrize(
    "notes",
    [
        "Owes the innkeeper 3 gold.",
        "Speed 30 ft.\nPack Tactics. She has advantage when an ally is near.",
        f"My familiar\nArmor Class 11\nHit Points 2 (1d4)\n{NOTES}",
        "My dog: AC 7 [12], HD 1, Att 2 × paw (1d3), SV D12 W13 P14 B15 S16",
    ],
)
def test_any_other_sheet_is_left_alone(notes):
    text = STORED + "".join(f"Notes: {line}\n" for line in notes.splitlines())
    (sheet,) = read_sheets(text, shipped("d20"), "Mira")
    assert reread(sheet) == sheet


def test_damaged_notes_are_reread_to_a_sheet_that_reads_back():
    rng, count = Random(2), 0
    for _ in range(150):
        try:
            creatures = read_creatures(damaged(rng)).creatures
        except Refusal:
            continue
        for creature in filter(lambda each: each.has_sheet, creatures):
            sheet, count = reread(creature.sheet), count + 1
            text = write_sheet(sheet, heading=False)
            assert read_sheets(text, shipped(creature.rulebook), sheet.name) == [sheet]
    assert count > 100
