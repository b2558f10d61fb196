import json
from random import Random

import pytest

from bot.cli import main
from rules.creatures import read_creatures, starters
from rules.refusal import Refusal
from rules.rulebooks.reader import SHIPPED
from tests.rules.creatures.fuzzing import FOLDER, check, damaged
from tests.rules.tables.test_shapes import workbook


def sample(name):
    return read_creatures((FOLDER / name).read_bytes()).creatures


def one(text):
    (creature,) = read_creatures(text.encode()).creatures
    return creature


def understood(creature):
    return [it for it in creature.as_text().splitlines() if not it.startswith("Notes")]


def test_a_block_pasted_from_a_pdf():
    (lurker,) = sample("pasted-from-a-pdf.txt")
    assert (lurker.sheet.name, lurker.rulebook, lurker.hp_dice) == ("Marsh Lurker", "d20", "3d8+6")
    assert understood(lurker) == [
        "AC 13, HP 19, STR 15, DEX 8, CON 14, INT 3, WIS 12",
        "CHA 5, humanoid 0, CON_save 4, Stealth 3",
        "Resists: cold",
        "Hook: attack, bonus 4, damage 1d6+2 piercing + 1d4 poison",
        "Reek: CON save, DC 12, damage 2d6 poison, half, 2 targets, recharge 5",
        "Routine: Hook, Hook",
        "Reminder: Mudborn. It can breathe under mud.",
    ]
    assert "Mudborn. It can breathe under mud." in lurker.sheet.notes
    assert "Recharge 5-6" in lurker.sheet.notes


@pytest.mark.parametrize(
    "changes",
    [
        {"(1d6 + 2)": "(1d6\n+ 2)"},
        {"Armor Class ": "Armor Class\n", "Hit Points ": "Hit Points\n"},
        {"MARSH": "{{monster,frame\n## MARSH", "Armor Class": "**Armor Class** ::"},
        {"\n": "\n> "},
    ],
)
def test_other_ways_to_copy_the_same_block(changes):
    text = (FOLDER / "pasted-from-a-pdf.txt").read_text("utf-8")
    for old, new in changes.items():
        text = text.replace(old, new)
    assert understood(one(text)) == understood(sample("pasted-from-a-pdf.txt")[0])


def test_a_bestiary_of_three_layouts():
    stalker, boar, pike = sample("newer-layout.md")
    assert understood(stalker) == [
        "AC 14, HP 30, STR 16, STR_save 5, DEX 14, CON 14, INT 2",
        "WIS 12, CHA 5, humanoid 0, initiative 4",
        "Resists: cold, piercing unless magical",
        "Immune: poison, poisoned",
        "Beak: attack, bonus 5, damage 1 piercing, gives Poisoned until the start of my next turn",
        "Kick: attack, bonus 5, damage 1d6+3 bludgeoning",
        "Boom: CON save, DC 12, damage 2d6 thunder, half, 2 targets, recharge 6",
        "Routine: Beak, Kick, Kick",
        "Reminder: Kick. On a hit, 6 (1d6 + 3) Bludgeoning damage. If the target is Small, it has "
        "the Prone condition.",
    ]
    assert stalker.warnings == ()
    assert (boar.rulebook, boar.sheet.notes) == ("cairn", "Sleeps all day.")
    assert understood(boar) == [
        "HP 6, Armor 1, STR 12, DEX 9, WIL 7",
        "Tusks: attack, damage max(d8, d8)",
        "Spray: attack, damage d6, area",
    ]
    assert (pike.sheet.name, *understood(pike)) == (
        "Pike, Old",
        "AC 15, HP 9d8+2, attack 8, morale 7, death_save 9, wands_save 10, paralysis_save 12",
        "breath_save 13, spells_save 14",
        "Bite: attack, damage 2d8",
        "Fins: attack, damage 1d4; on a hit: death save, gives Poisoned",
        "Routine: Bite, Fins, Fins",
        "Reminder: Attacks. 2 fins, 1 bite; 2d8 bite, 1d4+poison fin",
    )


def test_old_school_lines():
    hound, crab = sample("old-school-lines.txt")
    assert understood(hound) == [
        "AC 13, HP 10, attack 2, morale 8, death_save 12, wands_save 13, paralysis_save 14",
        "breath_save 15, spells_save 16",
        "Bite: attack, damage 1d6",
    ]
    assert (crab.sheet.name, crab.sheet.stats["AC"]) == ("Toll Crab", "16")
    assert understood(crab)[2:] == ["Strike: attack, damage 1d4", "Routine: Strike, Strike"]
    assert crab.warnings == ("AC 3 counts downwards, so it is 16 here",)


@pytest.mark.parametrize(
    ("text", "armor", "hp", "attacks"),
    [
        ("Newt: HD 1; AC 6[13]; Atk 1 weapon (1d6); Move 9; Save 17", 13, "1d8", ["1d6"]),
        ("Newt (AC 7; HD 1-1; hp 4; #AT 3; D 2-7/2-7/2-8; ML 7)", 12, "4", ["1d6+1", "2d4"]),
        ("Newt: AC 14, HD 2, #At 1, Dam 1d8, Mv 30', Sv F2, Ml 8", 14, "2d8", ["1d8"]),
        ("NEWT\nAC 9, HP 5, ATK 2 club +1 (1d4) or 1 dart +0 (1), MV near", 9, "5", ["1d4", "1"]),
        (
            "Newt\nAC 4 [15] HD 3* (13hp) Att 2 × claw (1d3), 1 × bite (1d6)",
            15,
            "13",
            ["1d3", "1d6"],
        ),
        (
            "# Newt\nA damp thing.\n\n|Armour Class|5 [14]|\n|-|-|\n|Hit Dice|½ (2hp)|\n"
            "|Attacks|1 × bite (1d2 + poison)|",
            14,
            "2",
            ["1d2"],
        ),
        (
            "NEWT\nFREQUENCY: Rare\nARMOR CLASS: -1\nHIT DICE: 4 + 1\nNO. OF ATTACKS: 1\n"
            "DAMAGE/ATTACK: 3-18",
            20,
            "4d8+1",
            ["3d6"],
        ),
    ],
)
def test_other_old_school_habits(text, armor, hp, attacks):
    sheet = one(text).sheet
    assert (sheet.name, sheet.stats["AC"], sheet.stats["HP"]) == ("Newt", str(armor), hp)
    assert [it.values["damage"] for it in sheet.actions] == attacks


def test_an_old_school_routine():
    (badger,) = sample("routine-old-school.txt")
    assert badger.sheet.routines == (("Paw", "Paw", "Jaws"),)
    assert [action.times for action in badger.sheet.actions] == [1, 1]


@pytest.mark.parametrize(
    ("attacks", "routines"),
    [
        ("Att 1 × horn (1d6) or 1 × kick (1d8)", []),
        ("Att 2 × horn (1d6) or 1 × kick (1d8)", ["Horn Horn"]),
        ("Att [1 × horn (1d6), 1 × kick (1d8)] or 2 × quill (1d4)", ["Horn Kick", "Quill Quill"]),
        ("Att 1 × club (1d6 or by weapon), 1 × kick (1d8), 1 × stare (fear)", ["Club Kick"]),
        ("Att 2 to 5 × horn (1d6)", ["Horn Horn"]),
        ("#AT 2 claws/1 bite, D 1-3/1-3/1-6", ["Claws Claws Bite"]),
        ("#AT 2 claws or 1 bite, D 1d3 or 1d8", ["Claws Claws"]),
        ("#AT 2, D 1-6", ["Strike Strike"]),
        ("#AT 1, D 1-6 or 1-8", []),
        ("Att 2 × morale (1d4)", ["Its Morale Its Morale"]),
    ],
)
def test_old_school_attacks_are_made_together_unless_they_are_a_choice(attacks, routines):
    text = f"Newt: AC 6 [13], HD 2, {attacks}, ML 7"
    assert [" ".join(routine) for routine in one(text).sheet.routines] == routines
    assert check(text.encode())


def test_a_spreadsheets_attacks_are_a_routine_only_if_they_are_counted():
    head = "Name;WS;Wounds;Attack\nMutant;33;5;"
    assert one(f"{head}Club d6, Knife d4").sheet.routines == ()
    assert one(f"{head}2 claws d4, 1 bite d6").sheet.routines == (("Claws", "Claws", "Bite"),)


def test_a_spreadsheets_columns_of_one_defence_add_up():
    ghoul = one("Name;HP;Damage Immunities;Condition Immunities\nGhoul;22;poison;charmed, prone")
    assert ghoul.sheet.immune == ("poison", "charmed", "prone")


def test_a_spreadsheets_cell_that_names_no_type_is_no_defence():
    sheet = one("Name;HP;Magic Resistance;Fire Resistance;Immunities\nImp;9;25;Yes;none").sheet
    assert (sheet.resists, sheet.immune) == ((), ())
    assert sheet.stats["Magic_Resistance"] == "25"
    assert sheet.notes == "Fire Resistance: Yes\nImmunities: none"


def test_a_spreadsheet_reads_the_same_as_a_workbook():
    mutant, beastman = sample("spreadsheet.csv")
    assert (mutant.rulebook, beastman.sheet.name) == ("percentile", "Beastman")
    assert understood(mutant) == ["WS 33, Toughness 3, Wounds 5", "Club: attack, damage d6+3"]
    rows = [["Name", "WS", "Toughness", "Wounds", "Attack"], ["Mutant", 33, 3, 5.0, "Club d6+3"]]
    assert read_creatures(workbook(A=rows)).creatures == [mutant]


def test_a_spreadsheet_may_end_with_the_name_and_a_total_and_warns_of_a_bad_cell():
    mutant = one("WS,Wounds,Name\n#REF!,5,Mutant\n33,5,Total")
    assert (mutant.sheet.stats, mutant.sheet.notes) == ({"Wounds": "5"}, "WS: #REF!")
    assert "its WS, “#REF!”, is no number" in mutant.warnings[0]


def test_the_authors_sheets():
    text = "Thug\nBody:6 Ref:9 CL:9 BTM:-2 SB: +0\n* Dodge Blow-9\n* Lead Pipe(1d6+2)\n\nAnn\n"
    thug, ann = read_creatures(f"{text}Boxing [d10], Fast On Her Feet [d8]".encode()).creatures
    assert understood(thug)[:2] == ["Body 6, REF 9, Cool 9, Dodge 9", "Lead Pipe (1d6+2)"]
    assert (ann.hero.name, ann.hero.traits) == ("Ann", {"Boxing": 10, "Fast On Her Feet": 8})


@pytest.mark.parametrize("rulebook", SHIPPED)
def test_each_rulebook_has_creatures_of_our_own(rulebook):
    creatures = read_creatures(starters(rulebook)).creatures
    assert [(it.rulebook, bool(it.sheet.actions)) for it in creatures] == [(rulebook, True)] * 4


@pytest.mark.parametrize("path", sorted(FOLDER.iterdir()), ids=lambda path: path.name)
def test_a_sample_reads_the_same_however_it_is_saved(path):
    text = path.read_text("utf-8-sig")
    for saved in (text.replace("\n", "\r\n").encode("utf-16"), text.replace(" ", "\xa0").encode()):
        assert read_creatures(saved).creatures == sample(path.name)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no stat block"),
        (b"Dear diary,\nit rained.", "Line 1"),
        (b"# A\nAC 12\n# B\nAC 13\nBite: attack, colour 3", "Line 5"),
        (b'{"name": "Orc"}', "JSON"),
        (b"%PDF-1.4", "PDF"),
        (b"A: 3 HP, 3 STR\n" * 5001, "5,000"),
        (b"x" * (8 * 2**20 + 1), "8 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read_creatures(content)


def test_damaged_files_are_read_or_refused():
    rng = Random(1)
    assert {check(damaged(rng)) for _ in range(400)} == {True, False}


def test_the_terminal_prints_json(capsys):
    assert main(["creatures", "--json", str(FOLDER / "newer-layout.md")]) == 0
    stalker = json.loads(capsys.readouterr().out)["creatures"][0]
    assert (stalker["rulebook"], stalker["stats"]["AC"]) == ("d20", 14)
    assert stalker["actions"][1] == {
        "name": "Kick",
        "kind": "attack",
        "with": {"bonus": 5, "damage": "1d6+3"},
        "type": "bludgeoning",
    }
    assert stalker["routines"] == [["Beak", "Kick", "Kick"]]
    assert stalker["immune"] == ["poison", "poisoned"]
    assert stalker["condition_immunities"] == ["poisoned"]
    assert stalker["refills"] == {"Boom_uses": "recharge 6"}


def test_json_gives_follow_ups_and_repeated_actions(capsys, tmp_path):
    path = tmp_path / "newt.txt"
    path.write_text("# Newt\nAC 9, HP 4\nNip: attack, twice; on a hit: CON save, DC 9, gives Prone")
    assert main(["creatures", "--json", str(path)]) == 0
    (newt,) = json.loads(capsys.readouterr().out)["creatures"]
    follow_up = newt["actions"][0]["follow_up"]
    assert newt["routines"] == [["Nip", "Nip"]]
    assert follow_up["with"] == {"save": "target.CON_save", "DC": 9}
    assert follow_up["gives"]["condition"] == "Prone"
