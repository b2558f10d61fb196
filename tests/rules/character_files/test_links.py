"""A pasted link is answered with the steps for saving a file."""

import pytest

from rules.creatures import read_creatures
from rules.refusal import Refusal


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("https://www.dndbeyond.com/characters/1234", "v5/character/1234 in a browser"),
        ("<https://ddb.ac/characters/1234/AbCd>\n", "v5/character/1234 in a browser"),
        ("mine is dndbeyond.com/profile/ann/characters/1234", "v5/character/1234 in a browser"),
        ("https://character-service.dndbeyond.com/character/v5/character/1234", "/1234 in a"),
        ("https://www.dndbeyond.com/monsters/1234-newt", "copy its text"),
        ("https://example.com/sheet.pdf", "Export Data"),
    ],
)
def test_a_link_gets_the_steps(typed, advice):
    with pytest.raises(Refusal, match=f"I open no links.*{advice}"):
        read_creatures(typed.encode())


def test_a_sheet_may_hold_a_link():
    [creature] = read_creatures(b"# Ann\nHP 9/9\nNotes: https://example.com/ann").creatures
    assert creature.sheet.notes == "https://example.com/ann"
