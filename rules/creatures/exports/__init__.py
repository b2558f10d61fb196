"""Creatures as other programs export them. Each module maps one format onto a `Block`."""

import re
from collections.abc import Iterator
from itertools import islice

from rules.creatures.draft import MAX_CREATURES, Creature, check_count
from rules.creatures.exports import fantasy_statblocks, five_e_tools, foundry, improved_initiative
from rules.creatures.exports.block import Block
from rules.refusal import Refusal
from rules.saved_files import MAX_YAML_CHARACTERS, Json, cleaned, read_json, read_yaml

_FORMATS = (foundry, improved_initiative, five_e_tools, fantasy_statblocks)
_JSON = re.compile(r'\s*+(?:\[\s*+)*+\{\s*+["}]|\s*+(?:\[\s*+){3}|\s*+\[\s*+\]\s*+$')
_COMMENTS = re.compile(r"\A(?:\s*+//.*\n)++")
_FENCED = re.compile(
    r"(?m)^([> \t]{0,12})(?:```|~~~)statblock *\n((?:(?![> \t]{0,12}(?:```|~~~)).*\n?)*+).*"
)
_FRONT_MATTER = re.compile(r"\A\s*+---\n((?:(?!---).*\n)*+)---")
_YAML_KEYS = tuple(
    re.compile(rf"(?m)^[ -]{{0,6}}(?:{keys}):") for keys in ("name", "ac|system", "stats|hp|items")
)
_DEEPEST = 3
"""How far inside lists and objects a creature is looked for."""
_UNKNOWN = (
    "line 1: this JSON or YAML has no creature in a form that is read (Foundry's dnd5e actors, "
    "5etools, Improved Initiative or Fantasy Statblocks); paste the stat block as it is shown"
)


def read(text: str, warnings: list[str]) -> tuple[list[Creature], str]:
    """Return the creatures that are in JSON or YAML, and the text without them."""
    if _JSON.match(bare := _COMMENTS.sub(lambda found: "\n" * found[0].count("\n"), cleaned(text))):
        documents, rest = [read_json(bare)], ""
    else:
        documents, rest = _yaml_in(text.replace("\xa0", " "))
    blocks = (block for document in documents for block in _blocks_in(document, _DEEPEST))
    found = list(islice(blocks, MAX_CREATURES + 1))
    check_count(len(found))
    faults = [
        f"{block.name or 'A creature'} is left out: {block.fault}" for block in found if block.fault
    ]
    creatures = [block.read() for block in found if not block.fault]
    if documents and not creatures and (faults or not rest):
        raise Refusal(faults[0] if faults else _UNKNOWN)
    warnings += faults
    return creatures, rest if creatures else text


def _yaml_in(text: str) -> tuple[list[object], str]:
    """Return the documents of a note's `statblock` fences and properties, or of a whole file."""
    documents: list[object] = []
    matter = _FRONT_MATTER.match(text)
    if matter and re.search(r"(?m)^statblock: *[\"']?true", matter[1]):
        documents += read_yaml(matter[1], 2)
        text = "\n" * matter[0].count("\n") + text[matter.end() :]
    size, line, done = 0, 1, 0
    for fence in _FENCED.finditer(text):
        size, line, done = (
            size + len(fence[0]),
            line + text.count("\n", done, fence.start()),
            fence.start(),
        )
        check_count(len(documents))
        if size > 2 * MAX_YAML_CHARACTERS:
            raise Refusal("there is more YAML than the limit of 2 MB; split the file")
        quote = fence[1].rstrip() if ">" in fence[1] else ""  # in one of Obsidian's callouts
        documents += read_yaml(
            re.sub(rf"(?m)^{quote} ?", "", fence[2]) if quote else fence[2], line + 1
        )
    if documents:
        return documents, _FENCED.sub(lambda fence: "\n" * fence[0].count("\n"), text) or "\n"
    bare = cleaned(text)
    has_prose = matter and text[matter.end() :].strip()
    if not has_prose and all(keys.search(bare[:50_000]) for keys in _YAML_KEYS):
        return read_yaml(bare), ""
    return [], text


def _blocks_in(data: object, depth: int) -> Iterator[Block]:
    if isinstance(data, dict) and (block := _block_of(data)):
        yield block
    elif isinstance(data, dict) and depth:
        for key, value in data.items():
            if improved_initiative.is_stored_creature(key, value):
                value = read_json(value)
            if key not in ("monsterFluff", "item", "spell", "object", "vehicle"):
                yield from _blocks_in(value, depth - 1)
    elif isinstance(data, list) and depth:
        for value in data:
            yield from _blocks_in(value, depth - 1)


def _block_of(data: Json) -> Block | None:
    return next((format.block_of(data) for format in _FORMATS if format.recognises(data)), None)
