"""Shapes that are easily misread."""

import io
import json
import zipfile
from collections import Counter
from datetime import date
from fractions import Fraction

import pytest
from openpyxl import Workbook

from rules.groups import read_group
from rules.randomness import RandomDice, ScriptedDice
from rules.refusal import Refusal
from rules.tables.creatures import Doubt, find_creatures
from rules.tables.drawing import draw
from rules.tables.links import link_key
from rules.tables.model import Entry, Table
from rules.tables.readers import read_tables
from tests.rules.tables.test_readers import INPUTS, odds, read


def misread(name):
    return read_tables((INPUTS / "misread" / name).read_bytes(), name)


def percents(table):
    return {text: chance * 100 for text, chance in odds(table)}


def drawn(tables, *faces, modifier=0):
    find = {link_key(table.name): table for table in tables}.get
    return draw(tables[0], ScriptedDice(faces), find, modifier=modifier).text


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_each_column_of_rolls_is_a_table():
    assert {it.name: percents(it) for it in misread("several-roll-columns.md").tables} == {
        "Catch (River)": {"Eel": 60, "Old boot": 30, "Crab": 10},
        "Catch (Lake)": {"Eel": 20, "Old boot": 50, "Crab": 30},
        "Catch (Sea)": {"Old boot": 10, "Crab": 90},
    }
    day, night = read("Foe,Day,Night\nRats,1-3,1\nBats,4,2-4", "a.csv").tables
    assert (percents(day)["Rats"], percents(night)["Rats"]) == (75, 25)


def test_columns_are_rolled_apart_if_the_text_says_so():
    (ferry,) = misread("roll-each-column.md").tables
    assert len(set(percents(ferry))) == 16
    assert percents(ferry)["Hull: Reed; Cargo: Salt"] == Fraction(100, 16)
    rows = "".join(f"|{n}|a{n}|b{n}|\n" for n in range(1, 21))
    tables = read(f"# Inn\nRoll on each column.\n\n|d20|A|B|\n|-|-|-|\n{rows}").tables
    assert drawn(tables, 1, 3, 17) == "A: a3; B: b17"


@pytest.mark.parametrize(("heading", "count"), [("d66 Trades", 36), ("Trades", 36)])
def test_headings_can_be_entries(heading, count):
    text = (INPUTS / "misread/d66-as-headings.md").read_text().replace("Roll d66.", "")
    (table,) = read(text.replace("Street Trades", heading)).tables
    assert (table.name, table.die, len(table.entries)) == ("Trades", "d66", count)
    assert table.entries[6] == (21, 21, "Trade Bu\nApron 21\nBasket 21")


def test_numbered_chapters_are_not_entries():
    tables = read("# Book\n## 1. Sky\n- a\n- b\n## 2. Sea\n- c\n- d").tables
    assert [len(table.entries) for table in tables] == [2, 2]


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("Hay fork (d8, long)", None),
        ("Wits die shrinks (min d4)", None),
        ("Sword (1d8 slashing)", None),
        ("Axe (d8 damage), and your die drops to d6.", None),
        ("d6 rats", "2 rats"),
        ("Sick (d6 days)", "Sick (2 days)"),
        ("Up to d6 rats (1d4)", "Up to 2 rats (2)"),
        ("Roll twice for damage", None),
    ],
)
def test_a_die_as_a_rating_is_not_rolled(text, result):
    assert drawn([Table("T", "d1", (Entry(1, 1, text),))], 1, 2, 2) == (result or text)


def test_dice_shown_twice_are_rolled_once():
    assert drawn(misread("dice-shown-twice.md").tables, 1, 5) == "Steam scalds for 5 harm."
    assert read("7 (2d6) rats\n3 (2d6) bats").tables[0].entries[0].text == "2d6 rats"


def test_onward_rolls():
    tables = misread("onward-rolls.md").tables
    assert drawn(tables, 2, 1) == "Blue"
    assert drawn(tables, 3, 2) == "A wedge Smoked"
    assert drawn(tables, 4, 1, 2, 2) == "Roll twice → Socks; Smoked"
    tables = read("1. Socks\n2. Roll twice, ignoring this result").tables
    assert drawn(tables, 2, 1, 1) == "Roll twice → Socks; Socks, ignoring this result"


@pytest.mark.parametrize("name", ["plus-signs.md", "negative-range.md"])
def test_signed_ranges(name):
    assert misread(name).tables[0].chances() == [Fraction(n, 81) for n in (15, 51, 15)]


def test_a_bonus_is_no_roll_and_a_long_dash_is_no_minus():
    assert list(percents(read("+1 sword\n+2 axe\n+3 bow").tables[0]))[1] == "+2 axe"
    assert percents(read("1--3 Rats\n4 Bats").tables[0]) == {"Rats": 75, "Bats": 25}


def test_a_credit_and_a_kit_are_left_out():
    reading = misread("lists-that-are-not-tables.md")
    assert [(it.name, it.die) for it in reading.tables] == [("Why did you leave?", "d4")]
    assert [it.partition(" is left out")[0] for it in reading.warnings] == [
        "Lamplighter",
        "Starting kit",
    ]


def test_datasworn():
    (ripple,) = misread("datasworn.json").tables
    assert (ripple.name, percents(ripple)) == ("Ripple", {"A newt": 75, "A lost ring": 25})
    rows = [{"roll": {"min": 1, "max": 6}, "text": "[A](oracle_rollable:x/a)"}, {"text": "b"}]
    assert percents(read(json.dumps({"name": "N", "rows": rows})).tables[0]) == {"[[A]]": 100}


@pytest.mark.parametrize(
    ("name", "cause"), [("perchance.txt", "Perchance"), ("oracle.yaml", "YAML")]
)
def test_other_formats_are_refused_by_name_even_if_pasted(name, cause):
    with pytest.raises(Refusal, match=cause):
        read((INPUTS / "misread" / name).read_text())


def test_unknown_json_gets_no_advice_about_foundry():
    with pytest.raises(Refusal) as refusal:
        read('{"origin": ["#a#"], "results": [{"id": 1}]}')
    assert "Foundry" not in str(refusal.value)


def test_a_workbook_has_a_table_for_each_sheet():
    assert percents(misread("workbook.xlsx").tables[0]) == {"Leek": 75, "Nettle": 25}
    content = workbook(
        Sky=[["d2", "Result"], [1, "Sun"], [2.0, "Rain"]],
        Blank=[],
        Credits=[["By A. Nobody"], ["Second draft"]],
        Sea=[[], [None, "Foe", "Weight"], [None, "Eel", 0.75], [None, "Crab", 0.25]],
        Dates=[["d4", "Foe"], [date(2024, 1, 2), "Rats"], [3, "Bats"]],
    )
    reading = read_tables(content)
    assert {it.name: percents(it) for it in reading.tables} == {
        "Sky": {"Sun": 50, "Rain": 50},
        "Sea": {"Eel": 75, "Crab": 25},
    }
    assert "is a date" in reading.warnings[1]


@pytest.mark.parametrize(
    "rows",
    [
        b" " * 25 * 2**20,
        b"<row>" + b"<c><v>1</v></c>" * 200_001 + b"</row>",
        b'<row r="999999999"><c r="A999999999"><v>1</v></c></row>',
    ],
    ids=["bytes", "cells", "far"],
)
def test_an_oversized_workbook_is_refused(rows):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(A=[["x"]]))) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", rows + b"</sheetData>"))
    with pytest.raises(Refusal, match="too large"):
        read_tables(file.getvalue())


@pytest.mark.parametrize("modifier", [-9, -1, 0, 2, 9])
def test_a_modifier_moves_the_total_and_stops_at_the_ends(modifier):
    tables = read("d6,Foe\n0 or less,a\n1-3,b\n4-6,c\n7+,d").tables
    for face in range(1, 7):
        total = face + modifier
        wanted = "abcd"[(total > 0) + (total > 3) + (total > 6)]
        assert drawn(tables, face, modifier=modifier) == wanted


SAVED = ["Wolf", "Goblin", "Giant", "Rat", "Owlbear"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Encounter: Wolves; Number: 5", {"Wolf": 5}),
        ("Goblins, 4", {"Goblin": 4}),
        ("Goblins: 5, Wolves: 2", {"Goblin": 5, "Wolf": 2}),
        ("Goblins, 4 wolves", {"Goblin": 1, "Wolf": 4}),
        ("Goblins: 5\nWolves (3)", {"Goblin": 5, "Wolf": 3}),
        ("Half a dozen goblins", {"Goblin": 6}),
        ("Two dozen rats and a score of wolves", {"Rat": 24, "Wolf": 20}),
        ("Twenty-five hungry, wet rats", {"Rat": 25}),
        ("A pack of wolves (7)", {"Wolf": 7}),
        ("Wolf (d8)", {"Wolf": 1}),
        ("3 giant rats", {"Giant Rat": 3}),
    ],
)
def test_how_many_creatures(text, found):
    assert find_creatures(text, [*SAVED, "Giant Rat"], ScriptedDice([])) == (found, [])


@pytest.mark.parametrize("text", ["2-8 wolves", "2–8 Wolves", "two to eight wolves", "Wolves: 2-8"])
def test_a_range_of_creatures_is_rolled(text):
    for face in range(1, 8):
        assert find_creatures(text, SAVED, ScriptedDice([face]))[0] == {"Wolf": face + 1}
        assert read_group(text, ScriptedDice([face]), SAVED) == (face + 1, "Wolf")


def test_an_oracle_with_no_rows_is_passed_over():
    full = {"Name": "Full", "Table": [{"Floor": 1, "Ceiling": 6, "Result": "A"}]}
    (table,) = read(json.dumps([{"Name": "Empty", "Table": []}, full])).tables
    assert table.name == "Full"


@pytest.mark.parametrize("count", ["1\u0663d6", "2d1\u0663"])
def test_digits_that_dice_cannot_have_do_not_stop_a_draw(count):
    assert find_creatures(f"{count} wolves", ["Wolf"], ScriptedDice([])) == ({"Wolf": 1}, [])


def test_a_name_that_starts_with_a_number_word_is_a_name():
    assert read_group("Two Face", ScriptedDice([]), SAVED) == (1, "Two Face")


@pytest.mark.parametrize("saved", [("Rat", "Giant"), ("Rat",), ("Giant",)])
def test_words_that_partly_fit_are_asked_about(saved):
    found = find_creatures("3 giant rats", saved, ScriptedDice([]))
    assert found == ({}, [Doubt("giant rats", 3, saved)])


def test_a_number_column_gives_the_encounter_its_size():
    (table,), dice, seen = misread("number-column.csv").tables, RandomDice.seeded(1), Counter()
    for _ in range(600):
        seen.update(find_creatures(draw(table, dice).text, [*SAVED, "Giant Rat"], dice)[0].items())
    packs = {(name, count) for name in ("Wolf", "Goblin") for count in range(2, 9)}
    assert seen.keys() == packs | {("Giant Rat", 3), ("Owlbear", 1)}


def test_a_number_column_may_come_first():
    (table,) = read("Number,Foe,Roll\n2d4,Wolves,1-3\n3,Rats,4", "a.csv").tables
    assert percents(table) == {"2d4 Wolves": 75, "3 Rats": 25}


def test_an_html_table_inside_markdown():
    (table,) = misread("html-inside-markdown.md").tables
    assert table.name == "Dock news"
    assert dict(odds(table)) == {
        "The herring are late": Fraction(4, 6),
        "A ship came in empty": Fraction(2, 6),
    }


def test_words_that_are_nearly_a_saved_creature_are_a_doubt():
    text, names = "A bear chases 3 hungry Gobblins to a barn", ["Goblin", "Brown Bear", "Boar"]
    found, doubts = find_creatures(text, names, RandomDice.seeded(1))
    assert found == {}
    assert [(doubt.count, doubt.candidates) for doubt in doubts] == [
        (1, ("Brown Bear",)),
        (3, ("Goblin",)),
    ]
