"""Coins, items, experience and the sharing of loot."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.randomness import ScriptedDice
from rules.refusal import Refusal
from rules.rulebooks.belongings import coin_called, describe_item, gain, part_with, read_item
from rules.rulebooks.consumables import with_unused_put_away
from rules.rulebooks.reader import read_rulebook, shipped
from rules.rulebooks.rewards import Share, experience_of, level_earned, shares, with_share, worth_of
from rules.rulebooks.sheet import Item, Sheet
from rules.rulebooks.sheet_text import read_sheets

D20 = shipped("d20")
COINS = st.builds(Item, st.sampled_from(["pp", "gp", "ep", "sp", "cp"]), st.integers(1, 30))


def sheet_of(text, book=D20):
    return read_sheets(text, book, "Ash")[0]


def worth(items):
    return sum(item.count * coin_called(D20, item.name).worth for item in items)


@pytest.mark.parametrize(
    ("book", "held", "spent", "left"),
    [
        ("d20", "12 gold", "5gp", "7 gold"),
        ("d20", "2 Gold Pieces, 3 cp", "5 silver", "1 Gold Pieces, 3 cp, 5 silver"),
        ("d20", "1 gp, 25 sp", "2 gold coins", "15 sp"),
        ("d20", "1 gp", "1 copper", "9 silver, 9 copper"),
        ("old-school", "1 pp", "1 gp", "4 gold"),
        ("percentile", "1 GC", "3 pennies", "19 shilling, 9 penny"),
        ("d20", "3 torches, torch holder", "torch", "2 torches, torch holder"),
    ],
)
def test_spending(book, held, spent, left):
    sheet, _ = part_with(shipped(book), sheet_of(f"Items: {held}"), read_item(spent))
    assert ", ".join(describe_item(shipped(book), item) for item in sheet.items) == left


@pytest.mark.parametrize("book", ["d20", "2d6"])
@pytest.mark.parametrize("spent", ["1 gold", "idol", "silver"])
def test_an_item_is_taken_only_by_its_own_name(book, spent):
    with pytest.raises(Refusal, match=r"has no coins|carries nothing called"):
        part_with(shipped(book), sheet_of("Items: golden idol, silver ring"), read_item(spent))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(COINS, max_size=5), COINS, st.integers(1, 7))
def test_no_money_is_made_or_lost(purse, price, among):
    sheet = Sheet()
    for item in purse:
        sheet = gain(D20, sheet, item)
    if worth(purse) < worth([price]):
        with pytest.raises(Refusal, match="cannot pay"):
            part_with(D20, sheet, price)
    else:
        assert worth(part_with(D20, sheet, price)[0].items) == worth(purse) - worth([price])
    parts = shares(D20, ["Ash"] * among, "", str(price), 0, ScriptedDice(()))
    amounts = [worth(share.items) for share in parts]
    assert sum(amounts) == worth([price])
    assert max(amounts) - min(amounts) < among


def test_loot_is_rolled_divided_and_addressed():
    loot = "2d6 gems\nidol, map to the mine, 2 potions for bo"
    ash, bo = shares(D20, ["Ash", "Bo Reed"], "1,001 XP", loot, 0, ScriptedDice([2, 3]))
    assert (ash.experience, bo.experience) == (500, 500)
    assert list(map(str, ash.items)) == ["3 gems", "idol", "map to the mine"]
    assert list(map(str, bo.items)) == ["2 gems", "2 potions"]
    assert shares(D20, ["Ash", "Bo"], "300 each", "", 0, ScriptedDice(()))[1].experience == 300


@pytest.mark.parametrize(
    ("book", "text", "award", "total", "level"),
    [
        ("d20", "Level 1", 299, 299, None),
        ("d20", "HP 5", 300, 300, 2),
        ("d20", "Level 5", 7500, 14000, 6),
        ("d20", "Level 3", 9433, 10333, 5),
        ("d20", "Level 20", 9000, 364000, None),
        ("old-school", "XP 1900/2000", 150, 2050, 2),
        ("old-school", "Level 2, XP 2000, next level = thief_levels", 400, 2400, 3),
        ("2d6", "Level 2, XP 8", 1, 9, 3),
        ("cairn", "HP 3", 100, 100, None),
    ],
)
def test_a_level_is_earned_by_the_games_own_table(book, text, award, total, level):
    book = shipped(book)
    sheet = with_share(book, sheet_of(text, book), Share(award))
    assert (experience_of(book, sheet), level_earned(book, sheet)) == (total, level)


@pytest.mark.parametrize(
    ("text", "experience"),
    [
        ("XP 70\nNotes: Challenge 1 (200 XP)", 70),
        ("Notes: Challenge 5 (1,800 XP)", 1800),
        ("Notes: CR 17 (XP 18,000, or 20,000 in lair; PB +6)", 18000),
        ("Notes: Challenge 1/4", 50),
        ("Notes: ML 8, XP 25, NA 1d6", 25),
        ("Notes: CL/XP 3/60", 60),
        ("Level 9", 0),
    ],
)
def test_a_creature_is_worth_what_its_sheet_or_its_stat_block_says(text, experience):
    assert worth_of(D20, sheet_of(text)) == experience


def test_a_rulebooks_least_coin_must_be_worth_one():
    with pytest.raises(Refusal, match="coins: "):
        read_rulebook(shipped("cairn").text.replace("worth = 1,", "worth = 2,"))


@pytest.mark.parametrize(
    ("loot", "first", "second"),
    [
        ("50 gp gem, 50 ft rope, 10-foot pole", "50 gp gem, 50 ft rope, 10-foot pole", ""),
        ("2 50 gp gems", "50 gp gems", "50 gp gems"),
        ("10 gp and 4 sp, 2pp 2cp", "5 gp, 2 sp, pp, cp", "5 gp, 2 sp, pp, cp"),
        ("10 gp 5 sp each", "10 gp, 5 sp", "10 gp, 5 sp"),
        ("gem worth 10 gp and 5 sp", "gem worth 10 gp and 5 sp", ""),
    ],
)
def test_a_measure_is_no_count_and_coins_can_run_together(loot, first, second):
    parts = shares(D20, ["Ash", "Bo"], "", loot, 0, ScriptedDice(()))
    assert [", ".join(map(str, share.items)) for share in parts] == [first, second]


@pytest.mark.parametrize(
    ("loot", "given"),
    [
        ("2d6 × 100 (700) CP", ["200 CP"] * 3),
        ("7,000 (2d6 × 1,000) CP", ["2000 CP"] * 3),
        ("5 gp apiece", ["5 gp"] * 3),
        ("1 sp, 2 cp", ["4 copper"] * 3),
        ("Potion of Healing x2", ["2 Potion of Healing", "", ""]),
        ("50 gp to Bo, Cy, rope", ["rope", "25 gp", "25 gp"]),
        ("3 potions to Bo and Cy", ["", "2 potions", "potions"]),
        ("ring for Bo and Cy each", ["", "ring", "ring"]),
        ("Cy: 5 gp, key to the crypt", ["", "", "5 gp, key to the crypt"]),
    ],
)
def test_loot_reads_as_books_and_gms_write_it(loot, given):
    parts = shares(D20, ["Mira", "Bo", "Cy"], "", loot, 0, ScriptedDice([3, 3]))
    assert [", ".join(map(str, share.items)) for share in parts] == given


@pytest.mark.parametrize("loot", ["ring to Mria", "ring to Mira and Zed", "5 (6) gp"])
def test_loot_that_is_not_understood_is_refused(loot):
    with pytest.raises(Refusal):
        shares(D20, ["Mira", "Bo"], "", loot, 0, ScriptedDice(()))


def test_potions_that_are_counted_as_uses_can_be_handed_over():
    wanted = Item("healing potions", 2)
    sheet = sheet_of("Has: Potion of Healing (3 uses)")
    sheet, taken = part_with(D20, with_unused_put_away(D20, sheet, wanted), wanted)
    assert (taken, sheet.items, str(sheet.track("Potion_of_Healing_uses"))) == (wanted, (), "1/3")


def test_a_plural_can_be_in_the_middle_of_a_name():
    sheet, _ = part_with(D20, sheet_of("Items: 2 Potions of Healing"), Item("potion of healing"))
    assert sheet.items == (Item("Potions of Healing"),)
