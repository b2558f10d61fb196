"""Importing a character again."""

from dataclasses import replace

import pytest

from rules.character_files import updated
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet_text import read_sheets, write_sheet

BOOK = shipped("d20")
BUILT = """Level 5, HP 30/40, Slots1 0/4, Slots2 2/2, XP 6500
Has: Mace, Shield, Bless, Potion of Healing (2 uses)
Items: 9 gold, Mace
Notes: Built as: Cleric 5"""


def after(played):
    [old], [new] = (read_sheets(text, BOOK, "Oda") for text in (played, BUILT))
    sheet = updated(BOOK, old, new)
    assert replace(read_sheets(write_sheet(sheet), BOOK)[0], refills=sheet.refills) == sheet
    return sheet


@pytest.mark.parametrize(
    ("before", "now"), [("20/32", 28), ("0/32", 0), ("1/90", 1), ("32/32", 40)]
)
def test_wounds_stay(before, now):
    assert after(f"HP {before}").tracks["HP"].current == now


def test_what_play_has_done_stays_and_the_old_build_goes():
    sheet = after("""Level 4, HP 32/32, Slots1 3/4, XP 7000
Has: Mace, Dagger +1, Sling, Shield, Bane, Acid
Never: Shield
Conditions: Poisoned
Items: 2 gold, Dagger +1
Notes: Built as: Cleric 4
Notes: Owes the ferryman.""")
    assert sheet.traits == ("Mace", "Shield", "Bless", "Acid", "Dagger +1")
    assert (sheet.stats["Level"], sheet.stats["XP"]) == ("5", "7000")
    assert [str(sheet.tracks[name]) for name in ("Slots1", "Slots2")] == ["3/4", "2/2"]
    assert list(map(str, sheet.items)) == ["2 gold", "Dagger +1"]
    assert (sheet.answers, sheet.conditions[0].name) == ({"Shield": "never"}, "Poisoned")
    assert sheet.notes == "Owes the ferryman.\nBuilt as: Cleric 5"


def test_someone_who_carried_nothing_gets_the_files_things():
    sheet = after("HP 9/9")
    assert list(map(str, sheet.items)) == ["9 gold", "Mace"]
    assert "Potion of Healing (2 uses)" in sheet.traits
