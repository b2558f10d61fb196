"""5etools' bestiaries, whose prose has tags such as `{@hit 5}`."""

import re
from collections.abc import Iterator

from rules.character_files.adventurer import proficiency_at
from rules.creatures.exports.block import Block
from rules.creatures.exports.values import ABILITIES, at, list_of, number_in, pairs_of, text_of
from rules.saved_files import Json

_SIZES = {size[0]: size for size in ("Tiny", "Small", "Medium", "Large", "Huge", "Gargantuan")}
_SECTIONS = {
    "trait": "Traits",
    "action": "Actions",
    "bonus": "Bonus Actions",
    "reaction": "Reactions",
    "legendary": "Legendary Actions",
    "mythic": "Mythic Actions",
}
_DEFENCES = {
    "vulnerable": "Damage Vulnerabilities",
    "resist": "Damage Resistances",
    "immune": "Damage Immunities",
    "conditionImmune": "Condition Immunities",
}
_TAG = re.compile(r"\{@(\w+) ?([^{}]*)\}")
_WORDS = {
    "h": "Hit: ",
    "m": "Miss: ",
    "hom": "Hit or Miss: ",
    "dc": "DC {}",
    "actSave": "{} Saving Throw:",
    "actSaveSuccess": "Success:",
    "actSaveSuccessOrFail": "Failure or Success:",
    "actSaveFailBy": "Failure by {} or More:",
    "actTrigger": "Trigger:",
    "actResponse": "Response:",
}
_PERIODS = {"daily": "day", "rest": "short rest", "restLong": "long rest"}
_DEEPEST = 6


def recognises(data: Json) -> bool:
    has_stats = isinstance(data.get("hp"), dict) and "ac" in data
    return "name" in data and (has_stats or "_copy" in data)


def block_of(data: Json) -> Block:
    armor = next(iter(list_of(data.get("ac"))), None)
    size = _SIZES.get(text_of(data.get("size"))[:1], "Medium")
    block = Block(
        text_of(data.get("name")),
        f"{size} {text_of(at(data, 'type.type') or data.get('type'))}",
        number_in(at(armor, "ac") or at(armor, "special") or armor),
        number_in(at(data, "hp.average") or at(data, "hp.special")),
        text_of(at(data, "hp.formula")),
        [number_in(data.get(ability)) for ability in ABILITIES],
        {"Speed": ", ".join(_speeds(data.get("speed")))},
        legendary_uses=number_in(data.get("legendaryActions")),
    )
    if base := text_of(at(data, "_copy.name"))[:100]:
        block.problem = f"it is written as changes to {base}; download its own JSON from 5etools"
    for label, key in (("Saving Throws", "save"), ("Skills", "skill")):
        block.add_bonuses(label, pairs_of(data.get(key)).items())
    block.labelled |= {label: _defences(data.get(key), key) for key, label in _DEFENCES.items()}
    block.labelled |= {
        key.title(): _plain(text_of(data.get(key))) for key in ("senses", "languages")
    }
    block.labelled["Challenge"] = challenge = text_of(at(data, "cr.cr") or data.get("cr"))
    if (times := number_in(at(data, "initiative.proficiency"))) and (dexterity := block.scores[1]):
        proficiency = proficiency_at(number_in(challenge) or 1)
        block.labelled["Initiative"] = f"{dexterity // 2 - 5 + times * proficiency:+}"
    for key, section in _SECTIONS.items():
        for entry in list_of(data.get(key)):
            for name, text in _entries(entry, _DEEPEST):
                block.add(section, _plain(name), _plain(text))
    for casting in list_of(data.get("spellcasting")):
        section = _SECTIONS.get(text_of(at(casting, "displayAs")), "Traits")
        block.add(
            section, _plain(text_of(at(casting, "name"))), _plain("\n".join(_spells(casting)))
        )
    return block


def _speeds(speed: object) -> Iterator[str]:
    yield from filter(None, [text_of(speed)])
    for way, feet in pairs_of(speed).items():
        if number := number_in(at(feet, "number") or feet):
            yield f"{way} {number} ft.".removeprefix("walk ")


def _defences(listed: object, key: str) -> str:
    groups = [text_of(listed)]
    for group in list_of(listed):
        parts = ("preNote", key, "note", "special")
        groups.append(" ".join(filter(None, (text_of(at(group, part)) for part in parts))))
    return _plain("; ".join(filter(None, groups)))


def _entries(entry: object, depth: int) -> list[tuple[str, str]]:
    """Return an entry's name and text, and then those of the named entries inside it."""
    if not isinstance(entry, dict) or not depth:
        return [("", text_of(entry))]
    inside = (part for key in ("entry", "entries", "items") for part in list_of(entry.get(key)))
    found = [(text_of(entry.get("name")), "")]
    for name, text in (each for part in inside for each in _entries(part, depth - 1)):
        if name:
            found.append((name, text))
        else:
            found[-1] = found[-1][0], f"{found[-1][1]} {text}"[:20_000]
    return found


def _spells(casting: object) -> Iterator[str]:
    def names(spells: object) -> str:
        return ", ".join(text_of(at(spell, "entry") or spell) for spell in list_of(spells))

    yield from map(text_of, list_of(at(casting, "headerEntries")))
    hidden = list_of(at(casting, "hidden"))
    if "will" not in hidden and (spells := names(at(casting, "will"))):
        yield f"At will: {spells}"
    for key, period in _PERIODS.items():
        for uses, listed in pairs_of(None if key in hidden else at(casting, key)).items():
            yield f"{uses.rstrip('e')}/{period}{' each' * uses.endswith('e')}: {names(listed)}"
    for level, listed in pairs_of(at(casting, "spells")).items():
        slots = f"{level}th level ({text_of(at(listed, 'slots'))} slots)"
        yield f"{'Cantrips' if level == '0' else slots}: {names(at(listed, 'spells'))}"


def _plain(text: str) -> str:
    for _ in range(3):  # Tags can hold tags.
        text = _TAG.sub(_as_words, text)
    return text


def _as_words(tag: re.Match[str]) -> str:
    name, (first, *rest) = tag[1], tag[2].split("|")
    if name in ("atk", "atkr"):
        reach = " or ".join(word for word in ("Melee", "Ranged") if word[0].lower() in first)
        return f"{reach or 'Melee'} {'Spell' if 's' in first else 'Weapon'} Attack:"
    if name == "hit":
        return first if first.startswith(("+", "-")) else f"+{first}"
    if name == "recharge":
        return f"(Recharge {first or 6})"
    if name == "actSaveFail":
        return "Second Failure:" if first not in ("", "1") else "Failure:"
    if name == "chance":
        return f"{first} percent"
    if name in _WORDS:
        return _WORDS[name].format(first.title())
    is_a_roll = name in ("damage", "dice")
    return (rest[1] if rest[1:] and not is_a_roll else "") or first
