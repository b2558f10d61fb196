import json
from fractions import Fraction
from pathlib import Path

import pytest

from bot.cli import main
from rules.refusal import Refusal
from rules.tables.readers import read_tables

INPUTS = Path(__file__).parents[2] / "inputs"
QUARTERS = [("Rats", Fraction(3, 4)), ("Bats", Fraction(1, 4))]
HALVES = [("Rats", Fraction(1, 2)), ("Bats", Fraction(1, 2))]


def read(text, filename=""):
    return read_tables(text.encode(), filename)


def odds(table):
    return [(entry.text, it) for entry, it in zip(table.entries, table.chances(), strict=True)]


def sample(name):
    return read_tables((INPUTS / name).read_bytes(), name)


def foundry(*results, **table):
    return json.dumps({"name": "Road", "formula": "1d4", "results": results, **table})


def test_markdown_sample():
    reading = sample("marsh.md")
    wet, dry, reeds = reading.tables
    assert (wet.name, dry.name) == ("Weather (Wet season)", "Weather (Dry season)")
    assert odds(wet) == [
        ("Flood", Fraction(1, 36)),
        ("Downpour", Fraction(9, 36)),
        ("Drizzle", Fraction(16, 36)),
        ("Low fog", Fraction(10, 36)),
    ]
    assert dry.entries[0].text == "Sky: Haze; Footing: Cracked mud"
    assert reeds.entries[-1] == (96, 100, "The heron king")
    assert reading.warnings == []


def test_foundry_samples():
    old, new = sample("road-foundry-v11.json"), sample("road-foundry-v13.json")
    assert odds(old.tables[0]) == [
        ("1d6 pilgrims", Fraction(2, 6)),
        ("A cart with a broken axle", Fraction(3, 6)),
        ("Highwayman", Fraction(1, 6)),
    ]
    assert "1d7 does not fit" in old.warnings[0]
    assert odds(new.tables[0]) == [
        ("1d4 toll keepers", Fraction(1, 2)),
        ("Rain & wind", Fraction(1, 2)),
    ]


def test_text_samples():
    (crypt,), (sewer,) = sample("crypt.csv").tables, sample("roll20.txt").tables
    assert (crypt.name, crypt.chances()) == (
        "Crypt, level 2",
        [Fraction(n, 10) for n in (2, 3, 4, 1)],
    )
    assert crypt.entries[0].text == "1d6 skeletons; one carries a key"
    assert odds(sewer) == [("2d6 rats", Fraction(3, 4)), ("A lost inspector", Fraction(1, 4))]
    rumours, tellers = sample("rumours.txt").tables
    assert (rumours.name, rumours.chances()) == ("Rumours at the inn", [Fraction(1, 4)] * 4)
    assert rumours.entries[-1].text == "3 riders asked after you by name."
    assert (tellers.name, tellers.chances()) == ("Who says so", [Fraction(1, 3)] * 3)


@pytest.mark.parametrize("path", sorted(INPUTS.glob("*.*")), ids=lambda path: path.name)
def test_a_sample_reads_the_same_however_it_is_saved_or_pasted(path):
    text, clean = path.read_text("utf-8-sig"), sample(path.name)
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        assert read_tables(text.replace("\n", "\r\n").encode(encoding), path.name) == clean
    assert read(text) == read(f"```\n{text}\n```") == read(text.replace(" ", "\xa0")) == clean


@pytest.mark.parametrize(
    "text",
    [
        "1-3,Rats\n4,Bats",
        "d4\tFoe\n1 – 3\tRats\n4\tBats",
        "1-3|Rats\n4|Bats",
        "sep=;\nRoll;Result\n1 to 3;Rats\n4+;Bats",
        ',,\n,Roll,Foe\n,="1-3",Rats\n,4.0,Bats\n,,',
        "Foe,Roll\nRats,1-3\nBats,4",
        "Min,Max,Foe\n1,3,Rats\n4,,Bats",
        "Foe,Weight\nRats,3\nBats,1",
        "Weight,Foe\n30,Rats\n10,Bats",
        "Foe;%\nRats;75,0\nBats;25,0\nTotal;100",
        "%,Foe\n01-75,Rats\n76-00,Bats",
        "Chance,Foe\n0.75,Rats\n0.25,Bats",
        "75%,Rats\n25%,Bats",
        "Rats,3\nBats,1",
        "d4,1-3,4\nFoe,Rats,Bats",
        "d4,Foe\n1-3,Rats\nd4,Foe\n4,Bats",
        "1-3 Rats\n4 Bats",
        "d4 Vermin\n1-3. Rats\n\n4. Bats",
        "Vermin (d100)\n01–75: Rats\n76–00: Bats",
        "d4\n1-3\nRats\n4\nBats",
        "00-74 Rats\n75-99 Bats",
        "| | |\n|-|-|\n| **d4** | **Foe** |\n| **1-3** | _Rats_ |\n| 4 | [Bats](bats.md) |",
        "| dice: d4 | Foe |\n|-|-|\n| 3 or less | Rats |\n| >3 | [[Cave bat|Bats]] |\n^foes",
        "| 1, 2, 3 | Rats |\n|-|-|\n| 4 | Bats |",
        "| d4 | Foe |\n|-|\n| 1-3 | Rats |\n| 4 | Bats |",
        "> [!note]\n> | d4 | Foe |\n> |-|-|\n> | 1-3 | Rats |\n> | 4 | Bats |",
        "| | |\n|-|-|\n| 1-3 | 4 |\n| Rats | Bats |",
        "<table><tr><th>d4<th>Foe<tr><td>1-3<td><b>Rats</b><tr><td>4<td>Bats</table>",
        "!import-table-item --T --Rats --3 --https://example.org/a.png\n"
        "!import-table-item --T --Bats",
        foundry({"text": "Rats", "weight": 3}, {"text": "Bats"}),
        foundry(
            {"text": "Rats", "range": [1, 3], "weight": 1},
            {"name": "Bats", "range": ["4", 4], "weight": 9, "type": "document"},
        ),
    ],
)
def test_ways_to_write_three_rats_to_one_bat(text):
    (table,) = read(text).tables
    assert odds(table) == QUARTERS


@pytest.mark.parametrize(
    ("text", "filename"),
    [
        ("Rats\nBats", ""),
        ("Rats\n\nBats\n", ""),
        ("Vermin:\n- Rats\n- Bats", ""),
        ("d2 Vermin\nRats\nBats", ""),
        ("Result\nRats\nBats", "a.csv"),
        ("# Vermin\n\nSome prose.\n\n1. **Rats**\n1. Bats", ""),
        ("| Vermin |\n|-|\n| Rats |\n| Bats |", ""),
        ("| | | | |\n|-|-|-|-|\n| 1 | Rats | 2 | Bats |", ""),
        ("1-5 Rats\n6-0 Bats", ""),
    ],
)
def test_ways_to_write_even_chances(text, filename):
    reading = read(text, filename)
    assert ([odds(table) for table in reading.tables], reading.warnings) == ([HALVES], [])


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("3 riders\n12 pilgrims\nA bear", ["3 riders", "12 pilgrims", "A bear"]),
        ("2-8 rats\n1-4 bats", ["2-8 rats", "1-4 bats"]),
        ("1d6 rats\n2d4 bats\nA bear", ["1d6 rats", "2d4 bats", "A bear"]),
        ("Cold, wet\nHot, dry", ["Cold, wet", "Hot, dry"]),
        ("1. A tower with\n3 windows\n2. A well", ["A tower with 3 windows", "A well"]),
        ("# Sky\n1. Sun\n2-3. Rain\n4. Fog", ["Sun", "Rain", "Fog"]),
        ('d2,Foe\n1,Wet, cold\n2,"Two\nlines"', ["Wet, cold", "Two\nlines"]),
        ("|d2|A|\n|-|-|\n|1|a|b|\n|2|c<br>d \\| e|", ["a | b", "c\nd | e"]),
        ("|d2|A|\n|-|-|\n|1|`dice: 1d4+1` dead|\n|2|<name> waits|", ["1d4+1 dead", "<name> waits"]),
    ],
)
def test_entries_keep_their_text(text, entries):
    (table,) = read(text).tables
    assert [entry.text for entry in table.entries] == entries


@pytest.mark.parametrize(
    ("result", "text"),
    [
        ({"text": "<p>One</p><p>Two&nbsp;&amp; <em>three</em></p>"}, "One\nTwo & three"),
        ({"text": "[[/r 2d6 # damage]]{fire} and [[(1d4+1)*10]] gp"}, "2d6 and [[(1d4+1)*10]] gp"),
        ({"text": "@Compendium[dnd5e.items.abc]{Rope} &Reference[prone]"}, "Rope prone"),
        ({"text": "@UUID[RollTable.abc]{Gems}"}, "[[Gems]]"),
        ({"text": "Gems", "type": 1, "collection": "RollTable"}, "[[Gems]]"),
        ({"name": "Gems", "documentUuid": "RollTable.abc"}, "[[Gems]]"),
        ({"name": "Ogre", "description": "<p>Hungry</p>"}, "Ogre: Hungry"),
        ({"text": "a < b \ud800\u0000"}, "a < b"),
    ],
)
def test_foundry_markup(result, text):
    assert read(foundry(result | {"range": [1, 4]})).tables[0].entries[0].text == text


def test_foundry_rows_may_share_a_range_and_be_a_deck():
    rows = [{"text": text, "range": [1, 2], "drawn": True} for text in "ab"]
    reading = read(foundry(*rows, {"text": "c", "range": [3, 4]}, replacement=False))
    assert reading.tables[0].chances() == [Fraction(1, 2)] * 3
    assert not reading.tables[0].repeats
    assert reading.warnings == ["Road: rows marked as already drawn (2) are put back in"]


def test_a_compendium_has_a_table_on_each_line_and_raw_tabs():
    line = foundry({"text": "a b", "range": [1, 4]}).replace("a b", "a\tb")
    assert [table.name for table in read(f"{line}\n{line}").tables] == ["Road", "Road 2"]


@pytest.mark.parametrize("heading", ["d66", "Roll", "2d6"])
def test_d66_has_no_gaps(heading):
    reading = read(f"{heading},Foe\n11-16,a\n21-36,b\n41-66,c")
    assert reading.tables[0].chances() == [Fraction(1, 6), Fraction(2, 6), Fraction(3, 6)]
    assert not any("gap" in warning for warning in reading.warnings)


def test_a_d66_may_be_a_square():
    rows = "\n".join(f"{a}," + ",".join(f"x{a}{b}" for b in range(1, 7)) for a in range(1, 7))
    (table,) = read(f"d66,1,2,3,4,5,6\n{rows}").tables
    assert (table.entries[7], set(table.chances())) == ((22, 22, "x22"), {Fraction(1, 36)})


@pytest.mark.parametrize("formula", ["", "1d66", "1d67"])
def test_sixty_six_rows_are_not_two_digits(formula):
    rows = [{"text": f"r{n}", "range": [n, n]} for n in range(1, 67)]
    assert set(read(foundry(*rows, formula=formula)).tables[0].chances()) == {Fraction(1, 66)}


def test_the_die_can_come_from_the_prose_or_the_rows():
    rows = "| Roll | A |\n|-|-|\n| 2-6 | a |\n| 7-20 | b |"
    assert read(f"Roll d12 + d8 each day.\n\n{rows}").tables[0].die == "d12+d8"
    assert read(rows).warnings == ["A: no die is named, so 2d10 is used"]


def test_gaps_and_overlaps_name_their_rows():
    reading = read("d10,Foe\n1-2,a\n4-7,b\n7-10,c")
    assert reading.warnings == [
        "Foe: there is a gap between line 2 and line 3: no row has 3, which is rolled again",
        "Foe: line 3 (4–7) and line 4 (7–10) overlap, so both come up on 7",
    ]
    assert reading.tables[0].chances() == [Fraction(2, 9), Fraction(4, 9), Fraction(4, 9)]


@pytest.mark.parametrize(
    "text",
    [
        "Sky,\nd2,Result\n1,a\n2,b\n,\nSea,\nd2,Result\n1,c\n2,d",
        "d2,Sky,,d2,Sea\n1,a,,1,c\n2,b,,2,d",
        "|d2|Sky|\n|-|-|\n|1|a|\n|2|b|\n|**1d2**|Sea|\n|1|c|\n|2|d|",
        "**Sky**\n\n|d2|A|\n|-|-|\n|1|a|\n|2|b|\n\nd2 Sea\n1. c\n2. d",
        "<h2>Sky</h2><p>Prose<table><tr><td>1<td>a<tr><td>2<td><a href='x'>b</a></table>"
        "<script>x</script><table><caption>Sea</caption><tr><th>A<tr><td>c<tr><td>d</table>",
        "Sky\n1. a\n2. b\nSea\n1. c\n2. d",
        "Sky\n\na\nb\n\nSea:\nc\nd",
    ],
)
def test_two_tables_in_one_file(text):
    found = {table.name: [it.text for it in table.entries] for table in read(text).tables}
    assert found == {"Sky": ["a", "b"], "Sea": ["c", "d"]}


def test_obsidian_links_find_their_tables_by_block_id():
    text = "# Who\n|A|\n|-|\n|`dice: [[notes#^b-1]]`|\n\n# Elves\n|B|\n|-|\n|Drow|\n\n^b-1"
    assert read(text).tables[0].entries[0].text == "[[Elves]]"


def test_one_bad_table_does_not_lose_the_others():
    prices = "|Item|Cost|\n|-|-|\n|Rope|1 gp|"
    reading = read(f"# A\n|d2|x|\n|-|-|\n|1-2|a|\n# B\n|d6|x|\n|-|-|\n|5-3|b|\n# C\n{prices}")
    assert [table.name for table in reading.tables] == ["A"]
    assert reading.warnings[0] == "B is left out: line 8: the range 5–3 runs backwards"
    assert reading.warnings[1].startswith("C is left out")


@pytest.mark.parametrize(
    "date", ["2-Jan", "Jan-02", "01/02/2024", "2024-01-02", "02.01.2024", "02. Mrz", "1/2", "45293"]
)
@pytest.mark.parametrize("header", ["d6;Foe", "Vermin"])
def test_a_range_that_became_a_date(header, date):
    with pytest.raises(Refusal, match=r"line 2: .* is a date"):
        read(f"{header}\n{date};Rats\n3;Bats\n4;Cats", "a.csv")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no table"),
        (b'{"results": [\n{"text": }]}', "line 2, column 10"),
        (b'{"name": "Bob"}', "no table in a shape that is known"),
        (b'{"results": [{"range": "all"}]}', "result 1: range"),
        (b'd4,Foe\n1,a\n2,"b\n3,c\n4,d', "line 3: .* never closed"),
        (b"d4,Foe\n1,a\n2-x,b\n4,d", "line 3: “2-x” is not a roll"),
        (b"Foe,Weight\na,1\nb,2\nc,lots", "line 4: “lots” is not a weight"),
        (b"!import-table-item --T --a --many --", "line 1: the weight"),
        (b"PK\x03\x04", "save it as CSV"),
        (b"# a\n- b\n" * 501, "limit of 500"),
        (b"|d6|A|\n|-|-|\n" + b"|" * 500_000, "500,000 cells"),
        (b"x" * 20_001, "20,000 characters"),
        (b"x" * (8 * 2**20 + 1), "8 MB"),
        (b"x\n" * 50_001, "50,000"),
        (b"|d6|A|\n|-|-|\n" + b"|1|x|\n" * 50_010, "50,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read_tables(content)


def test_the_terminal_prints_chances_or_fails_with_the_line(capsys, tmp_path):
    assert main(["table", "--json", str(INPUTS / "roll20.txt")]) == 0
    entries = [{"text": "2d6 rats", "chance": 0.75}, {"text": "A lost inspector", "chance": 0.25}]
    assert json.loads(capsys.readouterr().out) == {
        "tables": [{"name": "Sewer", "die": "d4", "entries": entries}],
        "warnings": [],
    }
    assert main(["table", str(INPUTS / "marsh.md")]) == 0
    assert "3–5      25%  Downpour" in capsys.readouterr().out
    (tmp_path / "bad.csv").write_text("d4,Foe\n2-Jan,Rats")
    assert main(["table", str(tmp_path / "bad.csv")]) == 1
    assert "line 2" in capsys.readouterr().err
