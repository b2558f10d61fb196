"""The fifth edition layout of Obsidian's Fantasy Statblocks."""

from collections.abc import Iterator

from rules.creatures.exports.block import LABELS, SECTIONS, Block
from rules.creatures.exports.values import at, list_of, number_in, pairs_of, text_of
from rules.saved_files import Json

_LABELS = (*LABELS, "CR")


def recognises(data: Json) -> bool:
    is_a_reference = any(
        isinstance(data.get(key), str) for key in ("monster", "creature", "extends")
    )
    return is_a_reference or (
        "name" in data and bool(text_of(data.get("ac")) or text_of(data.get("hp")))
    )


def block_of(data: Json) -> Block:
    base = text_of(data.get("monster") or data.get("creature") or data.get("extends"))[:100]
    block = Block(
        text_of(data.get("name")) or base,
        f"{text_of(data.get('size')).title()} {text_of([data.get('type'), data.get('alignment')])}",
        number_in(data.get("ac")),
        number_in(data.get("hp")),
        text_of(data.get("hit_dice")),
        [number_in(score) for score in list_of(data.get("stats"))],
    )
    if base and block.fault:
        block.problem = f"it only names {base}, whose numbers are in the plugin's own bestiary"
    elif base:
        block.warnings.append(f"what it takes from {base} is not in the file")
    block.add_bonuses("Saving Throws", _bonuses(data.get("saves")))
    block.add_bonuses("Skills", _bonuses(data.get("skillsaves")))
    block.labelled |= {label: text_of(data.get(_key(label))) for label in _LABELS}
    for section in SECTIONS:
        for entry in list_of(data.get(_key(section))):
            pair = (
                entry
                if isinstance(entry, list)
                else [at(entry, "name"), at(entry, "desc") or entry]
            )
            name, text, *_ = [*map(text_of, pair[:2]), "", ""]
            block.add(section, name, text)
    if spells := [_spell_line(line) for line in list_of(data.get("spells"))]:
        block.add("Traits", "Spellcasting", "\n".join(spells))
    return block


def _key(label: str) -> str:
    return label.lower().replace(" ", "_")


def _bonuses(listed: object) -> Iterator[tuple[str, object]]:
    for each in list_of(listed):
        if name := text_of(at(each, "name")):
            yield name, at(each, "desc")
        else:
            yield from pairs_of(each).items()


def _spell_line(line: object) -> str:
    return text_of(line) or " ".join(
        f"{key}: {text_of(names)}" for key, names in pairs_of(line).items()
    )
