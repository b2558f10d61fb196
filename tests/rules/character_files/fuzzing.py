"""Damages the sample characters at random, and checks what the readers make of them."""

import json

from rules.character_files import updated
from rules.creatures import read_creatures
from rules.refusal import Refusal
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet_text import read_sheets, write_sheet
from tests.rules.character_files import samples

DOCUMENTS = [samples.beyond_fighter(), samples.foundry_10_cleric(), samples.foundry_13_rogue()]
_TEXTS = (
    *(
        "",
        " ",
        "(",
        ")",
        "a, b",
        "a; b",
        "# x",
        "Items",
        "Has",
        "1",
        "-1",
        "99",
        "d0",
        "0d0",
        "x: y",
    ),
    *("1d6+", "9999d9999", "@mod", "1/0", "((1", "½", "²", "٣", "İ", "\ud800", "\0", "a" * 300),
    *(
        "3 Dagger",
        "Dagger +9",
        "Fireball",
        "HP",
        "attack",
        "a - b",
        "Rage",
        "Extra Attack",
        "d6[a]",
    ),
)
_VALUES = (None, True, False, 0, -1, 1, 2, 7, 21, 10**30, -0.5, float("nan"), [], {}, [[]], *_TEXTS)


def _places(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key
        yield from _places(node[key])


def damaged(rng, documents=DOCUMENTS):
    if rng.random() < 0.25:
        return _damaged_pdf(rng)
    document = json.loads(json.dumps(rng.choice(documents)))
    places = list(_places(document))
    for _ in range(rng.choice([1, 3, 10, 30]) * (1 + len(places) // 2000)):
        (node, key), (other, its_key) = rng.choice(places), rng.choice(places)
        value = other[its_key] if rng.random() < 0.3 else rng.choice(_VALUES)
        node[key] = json.loads(json.dumps(value))
    return json.dumps(document).encode()


def _damaged_pdf(rng):
    fields = samples.WIZARD | {"AttacksSpellcasting": ""}
    texts = [
        text for text in (*_TEXTS, *fields.values()) if isinstance(text, str) and text != "\ud800"
    ]
    for name in rng.sample(sorted(fields), rng.choice([1, 3, 10])):
        fields[name] = rng.choice(["", " ", "\n"]).join(rng.choices(texts, k=rng.choice([1, 3])))
    content = bytearray(samples.pdf(fields))
    for _ in range(rng.choice([0, 0, 1, 20])):
        content[rng.randrange(9, len(content))] = rng.choice(b"0 9<>[]()/R\xff")
    return bytes(content)


def check(content):
    """Return whether it was read. Whatever is can be exported, edited and imported over itself."""
    try:
        creatures = read_creatures(content, "Nameless").creatures
    except Refusal:
        return False
    book = shipped("d20")
    for creature in (creature for creature in creatures if creature.is_build):
        text = write_sheet(creature.sheet)
        assert write_sheet(read_sheets(text, book)[0]) == text
        assert updated(book, creature.sheet, creature.sheet).tracks == creature.sheet.tracks
    return True
