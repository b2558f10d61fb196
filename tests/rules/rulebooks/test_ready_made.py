"""Ready-made characters, against their games' own arithmetic."""

import pytest

from rules.randomness import RandomDice, ScriptedDice
from rules.rulebooks.characters import has_points, value_of
from rules.rulebooks.compiled import build_of
from rules.rulebooks.reader import SHIPPED, read_rulebook, shipped
from rules.rulebooks.ready_made import ROLL_ONE, ready_characters, ready_sheet
from rules.rulebooks.rewards import level_earned, next_level_at
from rules.rulebooks.sheet_changes import spells_without_slots
from rules.rulebooks.sheet_text import read_sheets, write_sheet

D20 = shipped("d20")
SCORES = ("STR", "DEX", "CON", "INT", "WIS", "CHA")
# The hit die, the saves, and the AC for a DEX modifier.
CLASSES = {
    "Fighter": (10, {"STR", "CON"}, lambda dex: 16 + 1),
    "Rogue": (8, {"DEX", "INT"}, lambda dex: 11 + dex),
    "Cleric": (8, {"WIS", "CHA"}, lambda dex: 13 + min(dex, 2) + 2),
    "Wizard": (6, {"INT", "WIS"}, lambda dex: 10 + dex),
}
SLOTS = {1: [2], 3: [4, 2], 5: [4, 3, 2]}


@pytest.mark.parametrize("name", SHIPPED)
def test_each_can_fight_and_reads_back_as_it_is_written(name):
    book = shipped(name)
    assert len(ready_characters(book)) >= 4
    for ready in ready_characters(book):
        for seed in range(25 if ready.title == ROLL_ONE else 1):
            sheet = ready.make(RandomDice.seeded(seed))
            assert has_points(book, sheet)
            assert any(move.is_attack for move in build_of(book, sheet).moves)
            assert not spells_without_slots(book, sheet)
            assert level_earned(book, sheet) is None
            assert read_sheets(write_sheet(sheet), book) == [sheet]


@pytest.mark.parametrize("level", SLOTS)
@pytest.mark.parametrize("name", CLASSES)
def test_a_d20_character_follows_the_srd(name, level):
    sheet = ready_sheet(D20, f"{name} {level}", "Ash", ScriptedDice(()))
    die, saves, armor = CLASSES[name]
    whole = build_of(D20, sheet, is_player=True).sheet
    scores = {score: value_of(D20, whole, score) for score in SCORES}
    mods = {score: (number - 10) // 2 for score, number in scores.items()}
    assert sum(scores.values()) == 72 + 3 + 2 * (level >= 4)
    each_level = mods["CON"] + (name == "Cleric")  # A dwarf has one more.
    assert value_of(D20, whole, "HP") == die + (level - 1) * (die // 2 + 1) + level * each_level
    assert value_of(D20, whole, "AC") == armor(mods["DEX"])
    for score in SCORES:
        trained = (2 + (level >= 5)) * (score in saves)
        assert value_of(D20, whole, f"{score}_save") == mods[score] + trained
    slots = [track.maximum for key, track in sheet.tracks.items() if key.startswith("Slots")]
    assert slots == SLOTS[level] * (name in ("Cleric", "Wizard"))
    assert next_level_at(D20, sheet) == {1: 300, 3: 2700, 5: 14000}[level]


def test_a_cairn_character_is_rolled_in_order_and_armor_stops_at_three():
    faces = [2, 4, 6, 3, 3, 3, 6, 6, 1, 5, 1, 2, 3, 20, 20, 15, 2, 1, 1, 1]
    sheet = ready_sheet(shipped("cairn"), ROLL_ONE, "Ash", ScriptedDice(faces))
    assert sheet.stats == {"HP": "5", "STR": "12", "DEX": "9", "WIL": "13", "Armor": "3"}
    assert sheet.traits == ("Crossbow",)
    assert str(sheet.items[-1]) == "6 gold"


def test_an_old_school_character_takes_the_best_class_and_pays_for_its_gear():
    book = shipped("old-school")
    faces = [3, 3, 3, 6, 6, 4, 1, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 2, 2, 2, 2]
    sheet = ready_sheet(book, ROLL_ONE, "Ash", ScriptedDice(faces))
    numbers = {name: value_of(book, sheet, name) for name in ("HP", "AC", "death_save")}
    assert numbers == {"HP": 1, "AC": 12 + 2, "death_save": 13}
    assert next_level_at(book, sheet) == 1200
    assert str(sheet.items[-1]) == "8 gold"


def test_an_edited_rulebook_has_them_while_it_can_read_them():
    text = shipped("cairn").text
    assert ready_characters(read_rulebook(text.replace("HP = 3", "HP = 4")))
    assert not ready_characters(read_rulebook(text.replace("\nSword =", "\nBlade =")))
