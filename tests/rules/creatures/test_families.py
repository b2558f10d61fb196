"""The text above several old-school creatures, and lines that belong to none."""

import pytest

from rules.creatures import read_creatures

STATS = "AC 6 [13], HD 4, Att 1 × bite (1d6), SV D12 W13 P14 B15 S16"
SLIME = "Slime: Whoever touches it suffers 1d4 damage."


def read(heading, text, first, second, own=""):
    members = f"## {first}\n{STATS}\n{own}\n## {second}\n{STATS}"
    return read_creatures(f"# {heading}\n{text}\n{members}\n# Ox\n{STATS}".encode())


@pytest.mark.parametrize(
    ("heading", "text", "names", "own"),
    [
        ("Newt, Giant", SLIME, ("Bog Newt", "Fire Newt"), ""),
        ("Amphibian", SLIME, ("Eft", "Olm"), "- **Slime:** See main entry."),
        (
            "Amphibian",
            "Slime: Whoever touches an amphibian suffers 1d4 damage.",
            ("Eft", "Olm"),
            "",
        ),
    ],
)
def test_a_family_shares_its_text(heading, text, names, own):
    found = read(heading, f"Damp and shy.\n- {text}", *names, own)
    *members, ox = (creature.sheet for creature in found.creatures)
    assert [sheet.reminders for sheet in members] == [(text,), (text,)]
    assert all("Damp and shy." in it.notes and "main entry" not in it.notes for it in members)
    assert (ox.reminders, found.warnings) == ((), [])


@pytest.mark.parametrize("heading", ["Monsters", "The Sunken Crypt", "Marsh"])
def test_an_introduction_is_left_out_and_its_dice_are_quoted(heading):
    text = "Surprise: A monster attacks first on a roll of 1 on 1d6."
    found = read(heading, text, "Rust Monster", "Olm")
    assert not any("Surprise" in creature.sheet.notes for creature in found.creatures)
    assert found.warnings == [
        "Lines that belong to no creature are left out: 2",
        f"Line 2 is left out: “{text}”",
    ]
