"""Damages the sample files at random, and checks what the readers make of them."""

from pathlib import Path

from rules.randomness import RandomDice
from rules.refusal import Refusal
from rules.tables.drawing import draw
from rules.tables.readers import read_tables
from storage.features.random_tables import PackedTable

SAMPLES = [
    *(
        (path.name, path.read_bytes())
        for pattern in ("*.*", "misread/*")
        for path in sorted((Path(__file__).parents[2] / "inputs").glob(pattern))
    ),
    ("a.html", b"<h2>A</h2><table><tr><th>d4<th>Foe<tr><td>1-3<td>[[A]]<tr><td>4<td>b</table>"),
    ("a.csv", b"Foe,Weight\nRats,3\nBats,1.5\n,\nB,\nd4,1-3,4\nFoe,a,b\nMin,Max,A\n1,2,a"),
    ("a.md", b"# A\n1. a\n2-3. b\n   - c\n\n**B**\n- d\n- e\n\n^b\n\nd4 C\n1-2 `dice: d4`\n3+ f"),
]
_PIECES = (
    '| |-|-| \n \n\n \t , ; " [[ ]] { } [ ] < > <p> <!-- <![ & &# ` ``` ** # ^a - – + % 0 00 -1 1. '
    "1-2 66 "
    "d66 d% 2d6 d0 0d6 d1 4dF 999d999 d6-9 99999999999 1/0 2-Jan null 1e999 NaN \\ud800 ² ٣ İ"
    " @UUID[ <%%0%%> <%%55296%%> Roll Weight sep= --- <table> <tr> \x0b \x1c \u2028"
)
PIECES = [piece.encode() for piece in _PIECES.split(" ")] + [b" ", b" --", b"\xff", b"1. ", b"- "]


def damaged(rng):
    filename, content = rng.choice(SAMPLES)
    for _ in range(rng.choice([1, 2, 4, 16])):
        start = rng.randrange(len(content) + 1)
        _, other = rng.choice(SAMPLES)
        insert = rng.choice(
            [b"", rng.choice(PIECES), rng.choice(PIECES), rng.choice(other.split(b"\n"))]
        )
        content = content[:start] + insert + content[start + rng.choice([0, 0, 1, 3, 40]) :]
    return content, rng.choice([filename, filename, "", "a.csv", "a.md"])


def check(content, filename):
    """Whether it was read. Anything read can be stored and drawn from; the rest is refused."""
    try:
        tables = read_tables(content, filename).tables
    except Refusal:
        return False
    for table in tables:
        assert sum(table.chances()) >= 1
        assert PackedTable.of(table).unpack() == table
        assert draw(table, RandomDice.seeded(1)).text
    return True
