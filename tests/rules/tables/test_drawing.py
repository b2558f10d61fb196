from collections import Counter
from itertools import product

import pytest

from rules.randomness import RandomDice, ScriptedDice
from rules.tables.creatures import find_creatures
from rules.tables.drawing import MAX_DRAWS, draw
from rules.tables.links import link_key, veiled
from rules.tables.model import Entry, Table


def table_of(name, *texts, repeats=True):
    entries = tuple(Entry(face, face, text) for face, text in enumerate(texts, 1))
    return Table(name, f"d{len(texts)}", entries, repeats)


def finder(*tables):
    return {link_key(table.name): table for table in tables}.get


def test_draws_match_rolling_the_dice_and_rolling_again_on_a_gap():
    entries = (Entry(2, 4, "a"), Entry(4, 6, "b"), Entry(9, 12, "c"))
    rolled = Counter(
        "\n".join(entry.text for entry in entries if entry.low <= sum(faces) <= entry.high)
        for faces in product(range(1, 7), repeat=2)
    )
    del rolled[""]
    table = Table("T", "2d6", entries)
    outcomes = range(1, rolled.total() + 1)
    assert Counter(draw(table, ScriptedDice([it])).text for it in outcomes) == rolled


@pytest.mark.parametrize(
    ("entry", "faces", "text"),
    [
        ("2d4 wolves", [2, 3], "5 wolves"),
        ("d6+1 rats and 1D4 bats", [6, 2], "7 rats and 2 bats"),
        ("1d6 x 1,000 gp", [2], "2000 gp"),
        ("2d6gp", [1, 2], "3gp"),
        ("1d4 - 2 of them limp", [4], "4 - 2 of them limp"),
        ("[[(1d4+1)*10]] feet", [3], "40 feet"),
        ("Gain a d10 die; R2D2; 3d printer; 1d0", [], "Gain a d10 die; R2D2; 3d printer; 1d0"),
        ("A [[Goblin]]", [], "A Goblin"),
    ],
)
def test_dice_in_an_entry(entry, faces, text):
    dice = ScriptedDice([1, *faces])
    assert (draw(table_of("T", entry), dice).text, dice.left_over) == (text, [])


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("A bag of [[rare-gems]]", "A bag of 3 opals"),
        ("Roll on the Rare Gems table.", "Roll on the Rare Gems table → 3 opals."),
        ("roll twice on Rare Gems", "roll twice on Rare Gems → 3 opals; jet"),
        ("You roll on the floor for 1d4 rounds", "You roll on the floor for 2 rounds"),
    ],
)
def test_sending_on(entry, text):
    gems = table_of("Rare Gems", "jet", "1d4 opals")
    assert draw(table_of("T", entry), ScriptedDice([1, 2, 3, 1]), finder(gems)).text == text


@pytest.mark.parametrize(("depth", "text"), [(20, "end"), (21, "…")])
def test_sending_on_stops_past_twenty_deep(depth, text):
    tables = [table_of(f"T{n}", f"[[T{n + 1}]]" if n < depth else "end") for n in range(depth + 1)]
    result = draw(tables[0], RandomDice.seeded(1), finder(*tables))
    assert (result.text, bool(result.notes)) == (text, depth > 20)


def test_a_table_that_multiplies_itself_is_stopped():
    result = draw(table_of("T", "[[T]] 9d6 " * 500), RandomDice.seeded(1))
    assert len(result.picks) == MAX_DRAWS
    assert any("at most 100" in note for note in result.notes)


def test_a_deck_gives_each_entry_once_and_is_then_put_back():
    deck, dice, drawn, texts = table_of("T", *"abcd", repeats=False), RandomDice.seeded(1), {}, []
    for _ in range(8):
        result = draw(deck, dice, drawn=drawn)
        drawn = result.drawn
        texts.append(result.text)
    assert sorted(texts[:4]) == sorted(texts[4:]) == list("abcd")


def test_a_veiled_table_names_no_hidden_one():
    table = table_of("T", "[[Traitors]] or [[Gems]]", "Roll on the Traitors table.")
    texts = [entry.text for entry in veiled(table, {"traitors"}).entries]
    assert texts == ["(ask the GM) or [[Gems]]", "(ask the GM)."]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("5 Wolf", {"Wolf": 5}),
        ("5 starving grey wolves and a dire wolf", {"Wolf": 5, "Dire Wolf": 1}),
        ("Harpy x3, two Guardsmen", {"Harpy": 3, "Guardsman": 2}),
        ("3 wolves; the wolves are hungry", {"Wolf": 3}),
        ("12 sheep and wolf", {"Wolf": 1}),
        ("0 wolves, and some wolfsbane", {}),
    ],
)
def test_creatures_in_a_result(text, found):
    names = ["Wolf", "Dire Wolf", "Harpy", "Guardsman"]
    assert find_creatures(text, names, RandomDice.seeded(0))[0] == found
