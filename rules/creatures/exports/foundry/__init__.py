"""An NPC of Foundry's dnd5e system, from version 10 to version 13."""

import re
from collections.abc import Iterator

from rules.character_files.adventurer import PHYSICAL_DAMAGE
from rules.creatures.exports.block import Block
from rules.creatures.exports.foundry.actor import Actor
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
_OVERRIDE = 5
"""The mode of an active effect's change that replaces a value."""
_LISTS_SPELLS = re.compile(r"(?i)(?:at will\)?|slots?\)|/day(?: each)?) ?:")


def recognises(data: Json) -> bool:
    return "items" in data and isinstance(data.get("system") or data.get("data"), dict)


def block_of(data: Json) -> Block:
    actor = Actor(
        text_of(data.get("name"))[:100], data.get("system") or data["data"], list_of(data["items"])
    )
    system, block = actor.system, Block(actor.name, warnings=actor.warnings)
    if at(system, "abilities.str") is None or at(system, "attributes.hp") is None:
        block.problem = "it is from a Foundry system other than dnd5e"
    elif data.get("type") != "npc":
        block.problem = "it is a Foundry actor that is no NPC"
    size = _SIZES.get(text_of(at(system, "traits.size")), "Medium")
    block.kind = f"{size} {text_of(at(system, 'details.type.value'))}"
    armor, effects = _with_effects(data, actor)
    block.armor = _armor_class(actor, armor)
    if effects:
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
    if extra := actor.total(at(system, "attributes.init.bonus"), "its initiative"):
        block.labelled["Initiative"] = f"{actor.modifier('dex') + extra:+}"
    block.add_bonuses("Saving Throws", _saves(actor))
    block.add_bonuses("Skills", actor.skills.items())
    block.labelled |= {
        label: _defences(at(system, f"traits.{key}")) for key, label in _DEFENCES.items()
    }
    challenge = text_of(at(system, "details.cr"))
    block.labelled["Challenge"] = {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2"}.get(
        challenge, challenge
    )
    for item in actor.items:
        if entry := item_entry(actor, item):
            block.add(*entry)
    entries = (text for texts in block.sections.values() for text in texts)
    if not any(map(_LISTS_SPELLS.search, entries)) and (spells := _spellcasting(actor)):
        block.add("Traits", "Spellcasting", spells)
    return block


def _armor_class(actor: Actor, armor: Json) -> int:
    """Foundry stores only how it is worked out."""
    way = text_of(armor.get("calc"))
    flat = number_in(armor.get("flat")) or number_in(armor.get("value"))
    if flat and way not in ("default", "natural", "custom", *_UNARMORED):
        return flat
    dexterity = actor.modifier("dex")
    base, shield = (actor.total(_UNARMORED.get(way), "its AC") or 10) + dexterity, 0
    for item in actor.items:
        system = at(item, "system") or at(item, "data")
        sort = at(system, "type.value") or at(system, "armor.type")
        value = (number_in(at(system, "armor.value")) or 0) + actor.total(
            at(system, "armor.magicalBonus"), "its AC"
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
        formula = text_of(armor.get("formula"))
        base = actor.exactly(formula, "its AC") or base
        actor.warnings.append(f"its AC has a formula of its own, “{formula[:80]}”, so check it")
    return (flat if flat and way == "natural" else base) + shield


def _with_effects(data: object, actor: Actor) -> tuple[Json, str]:
    """Return its armour's fields under its active effects, and name the effects that do more."""
    items = (item for item in actor.items if at(item, "type") != "spell")
    of_items = (
        effect
        for item in items
        for effect in list_of(at(item, "effects"))
        if at(effect, "transfer") and at(item, "system.equipped") is not False
    )
    armor, left = pairs_of(at(actor.system, "attributes.ac")), []
    for effect in [*list_of(at(data, "effects")), *of_items]:
        for change in [] if at(effect, "disabled") else list_of(at(effect, "changes")):
            field = text_of(at(change, "key")).partition(".attributes.ac.")[2]
            if field in ("calc", "flat", "formula") and at(change, "mode") == _OVERRIDE:
                armor[field] = at(change, "value")
            else:
                left.append(text_of(at(effect, "name") or at(effect, "label")))
    return armor, ", ".join(dict.fromkeys(left))


def _saves(actor: Actor) -> Iterator[tuple[str, int]]:
    for ability in ABILITIES:
        own = at(actor.system, f"abilities.{ability}")
        extra = actor.total(at(own, "bonuses.save"), "its saving throws")
        extra += actor.proficiency * (number_in(at(own, "proficient")) or 0)
        if extra:
            yield ability, actor.modifier(ability) + extra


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
        level, uses = (
            number_in(at(system, "level")),
            actor.total(at(system, "uses.max"), "its spells"),
        )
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
