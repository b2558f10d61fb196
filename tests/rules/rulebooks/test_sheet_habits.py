"""Sheets as players write them."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.creatures import read_creatures
from rules.refusal import Refusal
from rules.rulebooks.characters import value_of, worked_out
from rules.rulebooks.library import expanded
from rules.rulebooks.reader import SHIPPED, shipped
from rules.rulebooks.sheet import Sheet
from rules.rulebooks.sheet_changes import changed, left_behind
from rules.rulebooks.sheet_text import read_sheets, write_sheet

PROFILE = "M 4, WS 33, BS 25, Strength 3, Toughness 4, Wounds 7, Initiative 30, Attacks 2"
HABITS = [
    ("d20", "Thieves' Tools +7", "Thieves_Tools +7"),
    ("d20", "Strength 16 (+3) Dexterity 14 (+2)\nSaves: Dex +5", "STR 16, DEX 14, DEX_save +5"),
    ("d20", "Armor Class: 15 (leather)\nHit Points: 38\nSpeed 30 ft.", "AC 15, HP 38, Speed 30"),
    ("d20", "|STR|DEX|CON|\n|:-:|---|---|\n|16 (+3)|12 (+1)|8 (-1)|", "STR 16, DEX 12, CON 8"),
    ("d20", "Level 5 Fighter, Hit Dice: 5d10", "Level 5, Hit_die 10\nNotes: Fighter"),
    (
        "d20",
        "Class: Rogue 3 / Bard 2",
        "Level 5, spell_mod = CHA_mod, rogue_level 3, bard_level 2\nNotes: Class: Rogue 3 / Bard 2",
    ),
    ("old-school", "AC 2 [17], THAC0 19 [0], Spells 3", "AC 17, attack 0, Spells 3"),
    (
        "old-school",
        "AC: 3\nTHAC0: 17\nDeath 9, Wands 10, Spells 12",
        "AC 16, attack 2, death_save 9, wands_save 10, spells_save 12",
    ),
    (
        "old-school",
        "Open Locks 35%\nSkills: Climb 91%",
        "Open Locks: check, percent 35, free\nClimb: check, percent 91, free",
    ),
    (
        "percentile",
        "HP 12\nRevolver 40% 1d10",
        "Wounds 12\nRevolver: attack, skill 40, damage 1d10",
    ),
    ("d20", "Exhaustion 2\nWeapons: +1 Longsword", "Conditions: Exhaustion 2\nHas: Longsword +1"),
    ("d20", "Equipment: 1,250 gp, 50 ft rope", "Items: 1250 gp, 50 ft rope"),
    (
        "d20",
        "Class: Warlock 5\nSpell slots: 2 (3rd level)",
        "Level 5, spell_mod = CHA_mod, Slots3 2/2 per short rest\nNotes: Class: Warlock 5",
    ),
    ("old-school", "AC 9\nNotes: THAC0 19", "AC = 9\nNotes: THAC0 19"),
    (
        "d20",
        "Brand: +6 to hit, 2d6+3 slashing plus 1d6 fire",
        "Brand: attack, bonus +6, damage 2d6+3 slashing+1d6 fire",
    ),
    ("d20", "Level 3 Barbarian", "Level 3, Hit_die 12\nNotes: Barbarian"),
    (
        "d20",
        "Class: Cleric 1 / Wizard 4\nHit dice: 1d8 + 4d6\nSpellcasting ability: Wisdom",
        "Level 5, Hit_die 6, spell_mod = WIS_mod, cleric_level 1\n"
        "Notes: Class: Cleric 1 / Wizard 4",
    ),
    ("d20", "Skills: Medicine (Wis) +5\nStealth (Dex) +4", "Medicine +5, Stealth +4"),
    (
        "d20",
        "Equipment: Arrows (20), Rations x5, 1 Wand (7)",
        "Items: 20 Arrows, 5 Rations, 1 Wand (7)",
    ),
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
        "Pole: attack, bonus +5, damage 1d10, reach 10 ft",
    ),
    ("d20", "Pole: attack, reach 10 ft, range 20 ft", "Pole: attack, ranged 0, range 20 ft"),
    ("d20", "Roar: DC 13 Wisdom save, 2d6 psychic", "Roar: WIS save, DC 13, damage 2d6 psychic"),
    ("d20", "Equipment: rope, 12gp\nSilver: 3", "Items: rope, 12 gp, 3 Silver"),
    ("percentile", "M\tWS\tBS\tS\tT\tW\tI\tA\n4\t33\t25\t3\t4\t7\t30\t2", PROFILE),
    ("percentile", "M 4, WS 33%, BS 25%, S 3, T 4, W 7, I 30, A 2", PROFILE),
    ("percentile", "WS S T Ag\n31% 28% 42% 35%", "WS 31, Strength 2, Toughness 4, Initiative 35"),
    ("percentile", "Skills: Lore (Law) 40%", "Lore_Law 40"),
    ("cairn", "4 HP, 1 Armor, 12 STR\nAxe (d8)", "HP 4, Armor 1, STR 12\nAxe: attack, damage d8"),
    ("old-school", "Saves: D13 W14 B16", "death_save 13, wands_save 14, breath_save 16"),
    ("2d6", "Weapons: Pike", "Pike: attack"),
    ("d20", "Max HP: 20", "HP 20"),
    ("d20", "Max HP: 20\nCurrent HP: 11\nTemp HP: 3", "HP 11/20\nTemporary: 3"),
    ("d20", "Hit Point Maximum: 20\nCurrent Hit Points: 11", "HP 11/20"),
    ("d20", "Hit Points 11, Max HP 20\nTemporary Hit Points: 2", "HP 11/20\nTemporary: 2"),
    ("d20", "HP 11 (max 20)", "HP 11/20"),
    ("cairn", "Max STR 12, STR 9", "STR 9/12"),
    ("d20", "STR -1, DEX +2, INT +3 (17), WIS 0", "STR 9, DEX 14, INT 17, WIS 10"),
    ("old-school", "STR +2", "STR 16"),
    ("old-school", "Weapons: Pike +1 (1d6+1)", "Pike +1: attack, bonus attack + 1, damage 1d6+1"),
    ("d20", "Spell slots: 2 (3rd level)", "Slots3 2/2"),
    ("d20", "Pact slots: 2 x 3rd, short rest", "Slots3 2/2 per short rest"),
    ("d20", "Spell slots: 4 1st, 2 2nd", "Slots1 4/4, Slots2 2/2"),
    ("d20", "Spell slots: 1st: 3/4, 2nd (2)", "Slots1 3/4, Slots2 2/2"),
    ("d20", "Spell slots:\nLevel 1: 4\nLevel 2: 3", "Slots1 4/4, Slots2 3/3"),
    ("d20", "Equipment: 15gp 3sp, map and 2.5 pp", "Items: 15 gp, 3 sp, map, 2 pp, 5 gold"),
    ("d20", "Money: GP 10 and SP 5", "Items: 10 GP, 5 SP"),
    ("d20", "Expertise: Thieves' Tools", "Thieves_Tools = DEX_mod + 2 * proficiency"),
    ("d20", "Skills: Stealth (expertise)", "Stealth = DEX_mod + 2 * proficiency"),
    ("d20", "Skills: Stealth*", "Stealth = DEX_mod + 2 * proficiency"),
    *(
        ("d20", f"Saves: STR{between}CON", "Saves: STR, CON")
        for between in (" and ", " & ", "/", ", and ")
    ),
    ("d20", "Saving Throw Proficiencies: Strength and Constitution", "Saves: STR, CON"),
    (
        "d20",
        "Skills: Arcana, History and Sleight of Hand",
        "Skills: Arcana, History, Sleight of Hand",
    ),
    ("d20", "Skills: Arcana +5 and History +3", "Arcana +5, History +3"),
    ("d20", "Skills: Arcana and History +3", "Skills: Arcana, History +3"),
    ("percentile", "Skills: Hide and Sneak 40", "Hide_and_Sneak 40"),
    ("d20", "Spells: Tasha's Hideous Laughter", "Has: Hideous Laughter"),
    ("d20", "Spells: Melf’s Acid Arrow", "Has: Acid Arrow"),
]


def read(text, book="d20"):
    [sheet] = read_sheets(text, shipped(book), "Ash")
    return sheet


@pytest.mark.parametrize(("book", "typed", "meant"), HABITS)
def test_what_players_write_reads_as_the_sheets_own_form(book, typed, meant):
    assert read(typed, book) == read(meant, book)
    assert read(write_sheet(read(typed, book)), book) == read(meant, book)


@pytest.mark.parametrize(
    ("typed", "bonus", "damage"),
    [
        ("Weapons: Longsword +1 (1d8+4)", "6", "1d8+4 slashing"),
        ("Longsword +1 1d8+4", "6", "1d8+4 slashing"),
        ("Weapons: Longsword +1 (+8, 1d8+4)", "8", "1d8+4 slashing"),
        ("Weapons: Dagger +3 (1d4+1)", "3", "1d4+1 piercing"),
        ("Longbow +9 1d8+4", "9", "1d8+4 piercing"),
        ("Weapons: Sunblade +2 (1d8+5)", "7", "1d8+5"),
        ("Weapons: Zapper +5 (1d12)", "5", "1d12"),
    ],
)
def test_a_weapons_plus_is_magic_or_its_whole_bonus(typed, bonus, damage):
    sheet = read(f"STR 16\n{typed}")
    values = worked_out(shipped("d20"), sheet.actions[0], sheet).values
    assert (values["bonus"], values["damage"]) == (bonus, damage)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Spell slots: 2 big and 1 small", "slots .* are not understood"),
        ("STR +16", "Give the score"),
        ("Max HP 5, Current HP 9", "HP"),
        ("Equipment: 2.5 cp", "No coins come to exactly"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        read(typed)


@pytest.mark.parametrize(
    ("before", "numbers", "after"),
    [
        ("AC 15, XP 100, STR 16", "AC +1, XP +300, STR -2", "AC 16, XP 400, STR 14"),
        ("Level 2", "XP +50, Level +1", "Level 3, XP 350"),
        ("XP 100/900", "XP +300", "XP 400/900"),
        ("AC = 10 + DEX_mod, Speed 30", "AC +2, Speed +10", "AC = 10 + DEX_mod + 2, Speed 40"),
        ("Stealth 3", "Stealth +7, DEX save +5", "Stealth +7, DEX_save +5"),
        ("Level 1", "spell DC +1", "Level 1, spell_DC = 8 + spell_mod + proficiency + 1"),
        ("HP 7/10", "Max HP +5", "HP 12/15"),
        ("HP 7/10", "Current HP 2", "HP 2/10"),
        ("Items: 3 gp", "Gold 50, Silver +4", "Items: 50 gp, 4 Silver"),
        ("Items: 3 gp", "-1 gp", "Items: 2 gp"),
    ],
)
def test_a_sign_adds_to_an_amount_and_is_part_of_a_bonus(before, numbers, after):
    assert changed(shipped("d20"), read(before), numbers, "", []) == read(after)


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


def test_one_number_for_a_features_uses_is_what_is_left():
    book = shipped("d20")
    [sheet] = read_sheets("Level 3\nHas: Second Wind", book, "Ash")
    sheet = changed(book, sheet, "Second Wind 0, Hit dice -1", "", ())
    assert {name: str(track) for name, track in sheet.tracks.items()} == {
        "Second_Wind_uses": "0/2",
        "Hit_dice": "2/3",
    }
    with pytest.raises(Refusal, match="Did you mean Level"):
        changed(book, sheet, "Levle 4", "", ())


def test_a_new_score_names_what_has_not_followed_it():
    book = shipped("d20")
    text = "DEX 18, Stealth +7, Arcana +1\nFist: attack, bonus proficiency+4\nHas: Dagger"
    [sheet] = read_sheets(text, book, "Ash")
    assert left_behind(book, sheet, changed(book, sheet, "DEX 20", "", ())) == ["Stealth", "Fist"]
    assert left_behind(book, sheet, changed(book, sheet, "DEX 19, CON 14", "", ())) == []


def test_a_bonus_to_a_skill_that_is_rolled_under_is_refused():
    with pytest.raises(Refusal, match="Line 1: Perception is rolled under"):
        read_sheets("Skills: Perception +10", shipped("percentile"), "Ash")


def test_exhaustion_is_changed_as_the_condition_that_it_is():
    book = shipped("d20")
    sheet = changed(book, Sheet("Ash"), "Exhaustion 2", "", ())
    assert ([held.label for held in sheet.conditions], sheet.stats) == (["Exhaustion 2"], {})
    assert changed(book, sheet, "exhaustion 0", "", ()).conditions == ()


def test_a_paper_sheet_is_imported_under_the_games_own_rulebook():
    text = b"Name: Hal\nClass: Cleric 5\nSTR 13, INT 7, WIS 16, CON 9\nAC: 3\nHP: 21\nTHAC0: 17"
    [hal] = read_creatures(text, book=shipped("old-school")).creatures
    assert (hal.rulebook, hal.sheet.stats["AC"], hal.sheet.stats["attack"]) == (
        "old-school",
        "16",
        "2",
    )


def test_slots_can_be_changed_as_they_are_written_on_paper():
    sheet = changed(shipped("d20"), Sheet("Ash"), "Spell slots: 4/3/3, Level 6", "", ())
    assert (list(map(str, sheet.tracks.values())), sheet.stats) == (
        ["4/4", "3/3", "3/3"],
        {"Level": "6"},
    )


def test_a_feature_follows_the_level_in_its_own_class():
    book = shipped("d20")
    [sheet] = read_sheets("Class: Paladin 3 / Rogue 1 / Sorcerer 5\nHas: Lay on Hands", book, "Ash")
    assert expanded(book, sheet).tracks["Lay_on_Hands_uses"].maximum == 15
    assert value_of(book, sheet, "sneak_dice") == 1
