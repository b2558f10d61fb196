"""Reads the JSON that D&D Beyond's character service gives."""

from rules.character_files.adventurer import (
    COINS,
    MOST_CLASSES,
    Adventurer,
    ClassLevels,
    proficiency_at,
    training_in,
)
from rules.character_files.beyond import numbers
from rules.character_files.beyond.attacks import Armory, name_of
from rules.character_files.beyond.modifiers import Modifiers
from rules.character_files.beyond.powers import actions_of, add_casting, read_talents
from rules.character_files.json_nodes import JsonNode
from rules.refusal import Refusal


def character_in(document: JsonNode) -> JsonNode | None:
    """Return the character, which each version of the service has wrapped in its own way."""
    places = (document, *(document[path] for path in ("data", "character", "data.character")))
    return next((place for place in places if place["baseHitPoints"].given is not None), None)


def read(character: JsonNode) -> Adventurer:
    classes = [
        ClassLevels(
            taken["definition.name"].text,
            taken["level"].number,
            taken["definition.hitDice"].number,
            taken["subclassDefinition.name"].text,
        )
        for taken in character["classes"]
    ]
    if not 0 < len(classes) <= MOST_CLASSES:
        raise Refusal(f"it has {len(classes)} classes; finish the character on D&D Beyond first")
    who = Adventurer(
        character["name"].text,
        {},
        classes,
        proficiency_at(sum(taken.level for taken in classes)),
        character["race.fullName"].text,
        wounds=character["removedHitPoints"].number,
        temporary=character["temporaryHitPoints"].number,
        experience=character["currentXp"].number,
        hit_dice_spent=sum(taken["hitDiceUsed"].number for taken in character["classes"]),
        coins={coin: character["currencies"][coin].number for coin in COINS},
    )
    modifiers = Modifiers(character, who)
    who.scores = numbers.read_scores(character, modifiers)
    who.proficiency += modifiers.bonus("proficiency-bonus")
    who.hit_points = numbers.read_hit_points(character, modifiers, who)
    who.armor_class = numbers.read_armor_class(character, modifiers, who)
    who.saves, who.skills = numbers.read_saves(modifiers, who), numbers.read_skills(modifiers, who)
    who.initiative = numbers.read_initiative(modifiers, who)
    who.training = training_in(
        who,
        lambda other: {
            **numbers.read_saves(modifiers, other),
            **numbers.read_skills(modifiers, other),
            "initiative": numbers.read_initiative(modifiers, other),
        },
    )
    who.resists, who.immune, who.vulnerable = (
        [subject.replace("-", " ") for subject in modifiers.subjects(kind)]
        for kind in ("resistance", "immunity", "vulnerability")
    )
    if character["customDefenseAdjustments"]:
        who.warnings.append("the defences that were added by hand on D&D Beyond are left out")
    who.talents = read_talents(character, who)
    who.is_revised = any(
        feature["definition.name"].text.startswith("Core ")
        for taken in character["classes"]
        for feature in taken["classFeatures"]
    )
    extras = modifiers.every("set", "extra-attacks")
    who.extra_attacks = max((modifier["value"].number for modifier in extras), default=0)
    add_casting(character, modifiers, who)
    _add_belongings(character, modifiers, who)
    return who


def _add_belongings(character: JsonNode, modifiers: Modifiers, who: Adventurer) -> None:
    armory, inventory = Armory(character, modifiers, who), list(character["inventory"])
    attacks = [*map(armory.weapon, inventory), *map(armory.action, actions_of(character))]
    who.weapons = [*filter(None, attacks), armory.unarmed()]
    who.items = [(name_of(item, modifiers), item["quantity"].number) for item in inventory]
    listed = {name for name, _ in who.items}
    who.items += [
        (item["name"].text, item["quantity"].number or 1)
        for item in character["customItems"]
        if item["name"].text not in listed
    ]
