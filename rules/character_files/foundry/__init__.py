"""Reads a player's actor from the dnd5e system, as Foundry 10 to 13 export it."""

import re
from dataclasses import replace

from rules.character_files.adventurer import (
    ABILITIES,
    COINS,
    MOST_CLASSES,
    PHYSICAL_DAMAGE,
    Adventurer,
    ClassLevels,
    KnownSpell,
    proficiency_at,
    training_in,
)
from rules.character_files.foundry import effects, numbers
from rules.character_files.foundry.formulas import RollData, identifier_of
from rules.character_files.foundry.items import ItemReader
from rules.character_files.json_nodes import JsonNode
from rules.refusal import Refusal

_CARRIED = ("weapon", "equipment", "consumable", "tool", "loot", "backpack", "container")


def is_character(actor: JsonNode) -> bool:
    return actor["type"].text == "character" and bool(actor["system"] or actor["data"])


def read(actor: JsonNode) -> Adventurer:
    """The actor's data is changed in place, as its effects are applied."""
    system, items = actor["system"], list(actor["items"])
    _require_dnd5e(actor)
    classes = [item for item in items if item["type"].text == "class"]
    if not 0 < len(classes) <= MOST_CLASSES:
        raise Refusal(f"it has {len(classes)} classes; finish the character in Foundry first")
    who = _outline(actor, classes, items)
    data = RollData(items, who)
    effects.enchant(items, data.number)
    effects.apply_changes(actor, effects.actor_changes(actor, items), data.number)
    who.scores = _scores(system)
    who.hit_points = numbers.read_hit_points(system, classes, who, data)
    if (left := system["attributes.hp.value"].given) is not None:
        who.wounds = who.hit_points - left
    who.armor_class = numbers.read_armor_class(system, items, who, data)
    who.saves, who.skills = (
        read(actor, who, data) for read in (numbers.read_saves, numbers.read_skills)
    )
    who.initiative = numbers.read_initiative(actor, who, data)
    who.training = training_in(
        who,
        lambda other: {
            **numbers.read_saves(actor, other, data),
            **numbers.read_skills(actor, other, data),
            "initiative": numbers.read_initiative(actor, other, data),
        },
    )
    who.slots = numbers.read_slots(system, classes, items, who)
    main = max(classes, key=lambda taken: taken["system.levels"].number)
    abilities = (
        numbers.casting_of(main, items)["ability"].text.upper(),
        system["attributes.spellcasting"].text.upper(),
        *(item["system.ability"].text.upper() for item in items if item["type"].text == "spell"),
    )
    who.spell_ability = who.casting_ability(abilities)
    usual = who.modifier(who.spell_ability) + who.proficiency
    who.spell_attack = usual + data.number(system["bonuses.rsak.attack"].text, "spell attacks")
    who.spell_dc = 8 + usual + data.number(system["bonuses.spell.dc"].text, "the spell DC")
    traits = system["traits"]
    who.resists, who.vulnerable = _defences(traits["dr"]), _defences(traits["dv"])
    conditions = [re.sub("^poison$", "poisoned", name) for name in traits["ci.value"].words]
    who.immune = _defences(traits["di"]) + conditions
    _add_items(ItemReader(actor, who, data), items, who)
    return who


def _require_dnd5e(actor: JsonNode) -> None:
    game = actor["_stats.systemId"].text or actor["flags.exportSource.system"].text
    if not actor["system"]:
        raise Refusal("it is from Foundry 9 or earlier; export it from Foundry 10 or later")
    if game not in ("", "dnd5e") or not actor["system.abilities.str"]:
        which = f"Foundry's {game} system" if game not in ("", "dnd5e") else "another game"
        raise Refusal(f"it is an actor for {which}, and only dnd5e's are read")


def _scores(system: JsonNode) -> dict[str, int]:
    return {name: system["abilities"][name.lower()]["value"].number for name in ABILITIES}


def _outline(actor: JsonNode, classes: list[JsonNode], items: list[JsonNode]) -> Adventurer:
    """Return the character as far as it needs no formula."""
    system = actor["system"]
    subclasses = {
        item["system.classIdentifier"].text: item["name"].text
        for item in items
        if item["type"].text == "subclass"
    }
    levels = [
        ClassLevels(
            taken["name"].text,
            taken["system.levels"].number,
            numbers.hit_die_of(taken),
            subclasses.get(identifier_of(taken), ""),
        )
        for taken in classes
    ]
    species = (item["name"].text for item in items if item["type"].text == "race")
    return Adventurer(
        actor["name"].text,
        _scores(system),
        levels,
        proficiency_at(sum(taken.level for taken in levels)),
        next(species, system["details.race"].text),
        temporary=system["attributes.hp.temp"].number,
        experience=system["details.xp.value"].number,
        hit_dice_spent=sum(
            (taken["system.hd.spent"] or taken["system.hitDiceUsed"]).number for taken in classes
        ),
        coins={coin: system["currency"][coin].number for coin in COINS},
        is_revised=any(taken["system.source.rules"].text == "2024" for taken in classes),
    )


def _defences(listed: JsonNode) -> list[str]:
    proviso = " unless magical" * ("mgc" in listed["bypasses"].words)
    return [name + proviso * (name in PHYSICAL_DAMAGE) for name in listed["value"].words]


def _add_items(reader: ItemReader, items: list[JsonNode], who: Adventurer) -> None:
    for item in items:
        kind = item["type"].text
        if kind == "weapon":
            if weapon := reader.weapon(item):
                who.weapons.append(weapon)
            else:
                who.warnings.append(f"{item['name'].text} has no damage, so it is no attack")
        elif kind == "spell":
            who.spells.append(reader.spell(item))
        elif kind == "feat":
            who.talents.append(replace(reader.talent(item), is_counted=effects.is_counted(item)))
        is_natural = "natural" in (item["system.type.value"].text, item["system.weaponType"].text)
        if kind in _CARRIED and not is_natural and item["name"].text != "Unarmed Strike":
            count = item["system.quantity"].given
            who.items.append((item["name"].text, 1 if count is None else count))
    who.spells = _as_prepared(who.spells)


def _as_prepared(spells: list[KnownSpell]) -> list[KnownSpell]:
    """Someone who has ticked nothing, as a sorcerer need not, can cast all that they know."""
    if any(spell.prepared and spell.level and not spell.free for spell in spells):
        return spells
    return [replace(spell, prepared=True) for spell in spells]
