"""Damages the sample stat blocks at random, and checks what the readers make of them."""

import json
from pathlib import Path

from rules.creatures import read_creatures, starters
from rules.randomness import RandomDice
from rules.refusal import Refusal
from rules.rulebooks.characters import made
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet_text import read_sheets, write_sheet

FOLDER = Path(__file__).parents[2] / "inputs" / "creatures"
SAMPLES = [
    *(path.read_bytes() for path in sorted(FOLDER.iterdir())),
    starters("d20"),
    b"Thug\nBody:6 Ref:9 CL:9 BTM:-2\n- Melee-8\nPipe(1d6+2)\n\nAnn\nBoxing [d10], Wits [d8]",
]
EXPORTS = ("5etools.json", "improved-initiative.json", "foundry-v11.json", "foundry-v13.json")
_WRONG_VALUES = (
    *("null", "true", "0", "-7", "1e999", "2.5", "9" * 30, "[]", "{}", "[[1]]", '{"a": {}}'),
    *map(json.dumps, ["", "x", "٣", "\ud800", "1d0", "@mod", "[[/damage]]", "{@hit}", "a\n# b"]),
)
_PIECES = (
    "( ) [ ] , ; : . / + - 0 00 99999999999 d0 0d6 1d 9-2 ½ ² ٣ İ # * <br> | \n AC HD HP DC or"
)
PIECES = [piece.encode() for piece in _PIECES.split(" ")] + [b" ", b", ", b"\xff", b"\x07"]


def damaged(rng):
    content = rng.choice(SAMPLES)
    for _ in range(rng.choice([1, 2, 4, 16])):
        start = rng.randrange(len(content) + 1)
        line = rng.choice(rng.choice(SAMPLES).split(b"\n"))
        insert = rng.choice([b"", rng.choice(PIECES), rng.choice(PIECES), line])
        content = content[:start] + insert + content[start + rng.choice([0, 0, 1, 3, 40]) :]
    return content


def check(content):
    """Whether it was read. Anything read can be brought into play, exported and imported."""
    try:
        creatures = read_creatures(content).creatures
    except Refusal:
        return False
    for creature in creatures:
        if creature.has_sheet:
            book, sheet = shipped(creature.rulebook), creature.sheet
            made(book, creature.with_rolled_hp(), RandomDice.seeded(1))
            (again,) = read_sheets(write_sheet(sheet, heading=False), book, sheet.name)
            assert again == sheet
    return True


def with_wrong_values(rng):
    """Return an export that is still JSON, with some of its values replaced."""
    data = json.loads((FOLDER / rng.choice(EXPORTS)).read_bytes())
    for _ in range(rng.choice([1, 3, 10])):
        parent, key = rng.choice(list(_places(data)))
        parent[key] = json.loads(rng.choice(_WRONG_VALUES))
    return json.dumps(data).encode()


def _places(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from _places(data[key])
