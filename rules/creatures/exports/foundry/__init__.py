"""An NPC of Foundry's dnd5e system, from version 10 to version 13."""

import re
from collections.abc import Iterator

from rules.character_files.adventurer import PHYSICAL_DAMAGE, SKILLS
from rules.character_files.foundry.numbers import SKILL_KEYS
from rules.creatures.exports.block import Block
from rules.creatures.exports.foundry.activities import Actor
from rules.creatures.exports.foundry.items import item_entry
from rules.creatures.exports.values import ABILITIES, at, list_of, number_in, pairs_of, text_of
from rules.saved_files import Json

_SIZES = {"tiny": "Tiny", "sm": "Small", "lg": "Large", "huge": "Huge", "grg": "Gargantuan"}
_DEFENCES = {
    "dv": "Damage Vulnerabilities",
    "dr": "Damage Resistances",
    "di": "Damage Immunities",
    "ci": "Condition Immunities",
}
_METALS = {"sil": "silvered", "ada": "adamantine"}
_UNARMORED = {
    "mage": "13",
    "draconic": "13",
    "unarmoredMonk": "10 + @abilities.wis.mod",
    "unarmoredBarb": "10 + @abilities.con.mod",
}
_LISTS_SPELLS = re.compile(r"(?i)(?:at will\)?|slots?\)|/day(?: each)?) ?:")


def recognises(data: Json) -> bool:
    return "items" in data and isinstance(data.get("system") or data.get("data"), dict)


def block_of(data: Json) -> Block:
    actor = Actor(
        text_of(data.get("name"))[:100], data.get("system") or data["data"], list_of(data["items"])
    )
    system, block = actor.system, Block(actor.name)
    if at(system, "abilities.str") is None or at(system, "attributes.hp") is None:
        block.problem = "it is from a Foundry system other than dnd5e"
    elif data.get("type") != "npc":
        block.problem = "it is a Foundry actor that is no NPC"
    size = _SIZES.get(text_of(at(system, "traits.size")), "Medium")
    block.kind = f"{size} {text_of(at(system, 'details.type.value'))}"
    block.armor = _armor_class(actor, block.warnings)
    if effects := _effects(data, actor):
        block.warnings.append(f"its numbers leave out these active effects: {effects[:200]}")
    block.hp, block.hp_dice = (
        number_in(at(system, "attributes.hp.max")),
        text_of(at(system, "attributes.hp.formula")),
    )
    block.scores = [number_in(at(system, f"abilities.{ability}.value")) for ability in ABILITIES]
    block.legendary_uses = number_in(at(system, "resources.legact.max"))
    ways = (
        (way, number_in(at(system, f"attributes.movement.{way}")))
        for way in ("walk", "burrow", "climb", "fly", "swim")
    )
    block.labelled["Speed"] = ", ".join(f"{way} {feet} ft." for way, feet in ways if feet)
    if extra := actor.total(at(system, "attributes.init.bonus")):
        block.labelled["Initiative"] = f"{actor.modifier('dex') + extra:+}"
    block.add_bonuses("Saving Throws", _saves(actor))
    block.add_bonuses("Skills", _skills(actor))
    block.labelled |= {
        label: _defences(at(system, f"traits.{key}")) for key, label in _DEFENCES.items()
    }
    challenge = text_of(at(system, "details.cr"))
    block.labelled["Challenge"] = {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2"}.get(
        challenge, challenge
    )
    for item in actor.items:
        if entry := item_entry(actor, item, block.warnings):
            block.add(*entry)
    entries = (text for texts in block.sections.values() for text in texts)
    if not any(map(_LISTS_SPELLS.search, entries)) and (spells := _spellcasting(actor)):
        block.add("Traits", "Spellcasting", spells)
    return block


def _armor_class(actor: Actor, warnings: list[str]) -> int:
    """Foundry stores only how it is worked out."""
    way, flat = (
        text_of(at(actor.system, "attributes.ac.calc")),
        number_in(at(actor.system, "attributes.ac.flat")),
    )
    flat = flat or number_in(at(actor.system, "attributes.ac.value"))
    if flat and way in ("flat", ""):
        return flat
    dexterity = actor.modifier("dex")
    base, shield = (actor.total(_UNARMORED.get(way)) or 10) + dexterity, 0
    for item in actor.items:
        system = at(item, "system") or at(item, "data")
        sort = at(system, "type.value") or at(system, "armor.type")
        value = (number_in(at(system, "armor.value")) or 0) + actor.total(
            at(system, "armor.magicalBonus")
        )
        if at(item, "type") != "equipment" or not at(system, "equipped"):
            continue
        if sort == "shield":
            shield = value
        elif sort in ("light", "medium", "heavy", "natural") and way == "default":
            most = number_in(at(system, "armor.dex"))
            base = value + (
                0 if sort == "heavy" else min(dexterity, dexterity if most is None else most)
            )
    if way == "custom":
        formula = text_of(at(actor.system, "attributes.ac.formula"))
        base = actor.total(formula) or base
        warnings.append(f"its AC has a formula of its own, “{formula[:80]}”, so check it")
    return (flat if flat and way == "natural" else base) + shield


def _effects(data: object, actor: Actor) -> str:
    """Name what Foundry lays over the numbers that it stores, such as a ring of protection."""
    of_items = (effect for item in actor.items for effect in list_of(at(item, "effects")))
    effects = [*list_of(at(data, "effects")), *(each for each in of_items if at(each, "transfer"))]
    active = (each for each in effects if at(each, "changes") and not at(each, "disabled"))
    return ", ".join(
        dict.fromkeys(text_of(at(each, "name") or at(each, "label")) for each in active)
    )


def _saves(actor: Actor) -> Iterator[tuple[str, int]]:
    for ability in ABILITIES:
        own = at(actor.system, f"abilities.{ability}")
        extra = actor.proficiency * actor.total(at(own, "proficient")) + actor.total(
            at(own, "bonuses.save")
        )
        if extra:
            yield ability, actor.modifier(ability) + extra


def _skills(actor: Actor) -> Iterator[tuple[str, int]]:
    for name, key in SKILL_KEYS.items():
        own = at(actor.system, f"skills.{key}")
        halves = 1 if at(own, "value") == 0.5 else 2 * (number_in(at(own, "value")) or 0)
        extra = actor.proficiency * halves // 2 + actor.total(at(own, "bonuses.check"))
        if extra:
            yield name, actor.modifier(text_of(at(own, "ability")) or SKILLS[name].lower()) + extra


def _defences(trait: object) -> str:
    listed = list(map(text_of, list_of(at(trait, "value"))))
    bypasses = list(map(text_of, list_of(at(trait, "bypasses"))))
    physical = [name for name in listed if name in PHYSICAL_DAMAGE and bypasses]
    physical = list(PHYSICAL_DAMAGE) if "physical" in listed else physical
    groups = [", ".join(name for name in listed if name not in (*physical, "physical"))]
    if physical:
        metals = " or ".join(_METALS[key] for key in bypasses if key in _METALS)
        proviso = f" that aren't {metals}" * bool(metals)
        groups.append(f"{', '.join(physical)} from nonmagical attacks{proviso}")
    return "; ".join(filter(None, [*groups, text_of(at(trait, "custom"))]))


def _spellcasting(actor: Actor) -> str:
    """Return an entry for the spells that it has as items."""
    lists: dict[str, list[str]] = {}
    for item in actor.items:
        system = at(item, "system") or at(item, "data")
        if at(item, "type") != "spell" or at(item, "flags.dnd5e.cachedFor"):
            continue
        level, uses = number_in(at(system, "level")), number_in(at(system, "uses.max"))
        own = pairs_of(at(actor.system, f"spells.spell{level}"))
        slots = next(
            filter(None, (number_in(own.get(key)) for key in ("override", "max", "value"))), 1
        )
        is_free = not level or (at(system, "method") or at(system, "preparation.mode")) in (
            "atwill",
            "innate",
        )
        heading = (
            f"{uses}/day each"
            if uses
            else "At will"
            if is_free
            else f"{level}th level ({slots} slots)"
        )
        lists.setdefault(heading, []).append(text_of(at(item, "name")))
    figure = actor.proficiency + actor.modifier("spellcasting")
    lead = f"It casts the following spells (spell save DC {8 + figure}, {figure:+} to hit)."
    return " ".join(
        [lead, *(f"{heading}: {', '.join(names)}" for heading, names in lists.items())]
    ) * bool(lists)
