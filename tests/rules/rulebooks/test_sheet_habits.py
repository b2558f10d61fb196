"""Sheets as players write them."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.refusal import Refusal
from rules.rulebooks.reader import SHIPPED, shipped
from rules.rulebooks.sheet_changes import changed
from rules.rulebooks.sheet_text import read_sheets, write_sheet

PROFILE = "M 4, WS 33, BS 25, Strength 3, Toughness 4, Wounds 7, Initiative 30, Attacks 2"
HABITS = [
    ("d20", "Thieves' Tools +7", "Thieves_Tools +7"),
    ("d20", "Strength 16 (+3) Dexterity 14 (+2)\nSaves: Dex +5", "STR 16, DEX 14, DEX_save +5"),
    ("d20", "Armor Class: 15 (leather)\nHit Points: 38\nSpeed 30 ft.", "AC 15, HP 38, Speed 30"),
    ("d20", "|STR|DEX|CON|\n|:-:|---|---|\n|16 (+3)|12 (+1)|8 (-1)|", "STR 16, DEX 12, CON 8"),
    ("d20", "Level 5 Fighter, Hit Dice: 5d10", "Level 5, Hit_die 10\nNotes: Fighter"),
    ("d20", "Class: Rogue 3 / Bard 2", "Level 5\nNotes: Class: Rogue 3 / Bard 2"),
    ("d20", "Constitution saving throw +5", "CON_save +5"),
    (
        "d20",
        "Skills: Stealth, Arcana +4, History\nExpertise: Stealth",
        "Arcana +4, History = INT_mod + proficiency, Stealth = DEX_mod + 2 * proficiency",
    ),
    ("d20", "Weapons: longsword +1, 2 Daggers", "Has: Longsword +1, Dagger"),
    ("d20", "Weapons:\n- Mace\n- Sling\nAC 12", "AC 12\nHas: Mace, Sling"),
    ("d20", "AC 12\n## Spells\nBless,\nCommand", "AC 12\nHas: Bless, Command"),
    (
        "d20",
        "Spells: firebolt, Light, Shield\nSpell slots: 4/2",
        "Slots1 4/4, Slots2 2/2\nHas: Fire Bolt, Shield\nNotes: Spells left to the GM: Light",
    ),
    (
        "d20",
        "Weapons: Rapier +7, 1d8+4, Club",
        "Has: Club\nRapier: attack, bonus +7, damage 1d8+4 piercing, finesse, "
        "(weapon_attacks) times",
    ),
    (
        "d20",
        "Bolter: +5 to hit, 1d8+3 piercing damage, range 80/320",
        "Bolter: attack, bonus +5, damage 1d8+3 piercing, range 80 ft",
    ),
    (
        "d20",
        "Pole: attack, +5 to hit, reach 10 ft., 1d10",
        "Pole: attack, bonus +5, ranged 0, damage 1d10, range 10 ft",
    ),
    ("d20", "Roar: DC 13 Wisdom save, 2d6 psychic", "Roar: WIS save, DC 13, damage 2d6 psychic"),
    ("d20", "Equipment: rope, 12gp\nSilver: 3", "Items: rope, 12 gp, 3 Silver"),
    ("percentile", "M\tWS\tBS\tS\tT\tW\tI\tA\n4\t33\t25\t3\t4\t7\t30\t2", PROFILE),
    ("percentile", "M 4, WS 33%, BS 25%, S 3, T 4, W 7, I 30, A 2", PROFILE),
    ("percentile", "WS S T Ag\n31% 28% 42% 35%", "WS 31, Strength 2, Toughness 4, Initiative 35"),
    ("percentile", "Skills: Lore (Law) 40%", "Lore_Law 40"),
    ("cairn", "4 HP, 1 Armor, 12 STR\nAxe (d8)", "HP 4, Armor 1, STR 12\nAxe: attack, damage d8"),
    ("old-school", "Saves: D13 W14 B16", "death_save 13, wands_save 14, breath_save 16"),
    ("2d6", "Weapons: Pike", "Pike: attack"),
]


def read(text, book="d20"):
    [sheet] = read_sheets(text, shipped(book), "Ash")
    return sheet


@pytest.mark.parametrize(("book", "typed", "meant"), HABITS)
def test_what_players_write_reads_as_the_sheets_own_form(book, typed, meant):
    assert read(typed, book) == read(meant, book)
    assert read(write_sheet(read(typed, book)), book) == read(meant, book)


def test_a_sheets_own_stats_and_actions_keep_their_names():
    sheet = read("Spells: 3, Strength 2, gold 5\nWeapons: attack, bonus Strength, damage gold")
    assert sheet.stats == {"Spells": "3", "Strength": "2", "gold": "5"}
    assert [action.name for action in sheet.actions] == ["Weapons"]


def test_every_fault_is_told_at_once_and_none_follows_from_another():
    text = "AC high, HP 3/2\nAxe: attack, bonus X, shiny\nHas: Firebal, Sheild\nRoutine: 2 Axe"
    with pytest.raises(Refusal) as refused:
        read_sheets(f"{text}\n# Bo\nBow: atack, damage d6", shipped("d20"), "Ash")
    faults = str(refused.value).splitlines()
    assert [int(fault[5]) for fault in faults] == [1, 1, 2, 2, 3, 3, 6]


def test_a_flood_of_faults_is_cut_short():
    with pytest.raises(Refusal, match=r"more faults after these\.$") as refused:
        read("AC 1\n" + "what?\n" * 500)
    assert len(str(refused.value).splitlines()) == 16


def test_taking_an_action_away_takes_its_routine_and_its_uses():
    sheet = read("HP 0/9\nZap: attack, 2 per fight\nJab: attack\nRoutine: Zap, Jab")
    assert changed(shipped("d20"), sheet, "HP 12", "", ["Zap"]) == read("HP 0/12\nJab: attack")


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(SHIPPED), st.data())
def test_spliced_habits_are_read_or_refused(book, data):
    texts = [data.draw(st.sampled_from(HABITS))[1] for _ in range(3)]
    cuts = [data.draw(st.integers(0, len(text))) for text in texts]
    text = texts[0][: cuts[0]] + texts[1][cuts[1] :] + texts[2][: cuts[2]]
    sheets = []
    with suppress(Refusal):
        sheets = read_sheets(text, shipped(book), "Ash")
    for sheet in sheets:
        assert read_sheets(write_sheet(sheet), shipped(book)) == [sheet]
