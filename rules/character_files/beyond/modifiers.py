"""The modifiers and hand-made changes that are in force on a D&D Beyond character."""

import re
from collections import defaultdict

from rules.character_files.adventurer import ABILITIES, Adventurer
from rules.character_files.json_nodes import JsonNode, gathered

_WITH_PROFICIENCY = 1
_FIRST_CLASS_ONLY = re.compile(r"Proficiencies|Core \w+ Traits")


def ability_of(stat_id: JsonNode) -> str:
    """Return the ability that the site's number stands for, or ""."""
    return list(ABILITIES)[stat_id.number - 1] if 1 <= stat_id.number <= len(ABILITIES) else ""


def is_active(item: JsonNode) -> bool:
    """Return whether an item's magic works now."""
    definition = item["definition"]
    is_attuned = item["isAttuned"] or not definition["canAttune"]
    return bool(item["equipped"] and is_attuned and not definition["isConsumable"])


def features_of(character: JsonNode, taken: JsonNode) -> list[JsonNode]:
    """Return the definitions of the features that a class has reached, and has not given up."""
    options = character["optionalClassFeatures"]
    replaced = {option["affectedClassFeatureId"].text for option in options} - {""}
    return [
        definition
        for definition in (feature["definition"] for feature in taken["classFeatures"])
        if definition["requiredLevel"].number <= taken["level"].number
        and definition["id"].text not in replaced
    ]


class Modifiers:
    def __init__(self, character: JsonNode, who: Adventurer) -> None:
        self._who = who
        self._class_levels: dict[str, int] = {}
        self._by_kind: dict[tuple[str, str], list[JsonNode]] = defaultdict(list)
        self._changes = {
            (change["typeId"].number, change["valueId"].text): change["value"]
            for change in character["characterValues"]
        }
        groups = character["modifiers"]
        worn = (item["definition"] for item in character["inventory"] if is_active(item))
        for modifier in (
            *self._of_classes(character),
            *_of_species(character),
            *gathered([groups["background"], groups["feat"]]),
            *gathered(definition["grantedModifiers"] for definition in worn),
        ):
            self._by_kind[modifier["type"].text, modifier["subType"].text].append(modifier)

    def every(self, kind: str, *subjects: str) -> list[JsonNode]:
        return [found for subject in subjects for found in self._by_kind.get((kind, subject), ())]

    def steady(self, kind: str, *subjects: str) -> list[JsonNode]:
        """Return those that hold at all times, and warn of any number that holds only at some."""
        modifiers = self.every(kind, *subjects)
        for modifier in modifiers:
            if modifier["restriction"].text and kind == "bonus":
                subject = modifier["subType"].text.replace("-", " ")
                self._who.warnings.append(f"a bonus to {subject} has a proviso, and is left out")
        return [modifier for modifier in modifiers if not modifier["restriction"].text]

    def subjects(self, kind: str) -> list[str]:
        return [key[1] for key in self._by_kind if key[0] == kind and self.steady(*key)]

    def amount(self, modifier: JsonNode) -> int:
        is_proficient = _WITH_PROFICIENCY in (kind.number for kind in modifier["bonusTypes"])
        added = self._who.modifier(ability_of(modifier["statId"]))
        return modifier["value"].number + added + self._who.proficiency * is_proficient

    def bonus(self, *subjects: str) -> int:
        return sum(map(self.amount, self.steady("bonus", *subjects)))

    def levels_of(self, modifier: JsonNode) -> int:
        """Return the level of the class that gives it, or else the character's."""
        return self._class_levels.get(modifier["componentId"].text, self._who.level)

    def change(self, kind: int, subject: int | str = "") -> JsonNode:
        """Return what the player has set by hand, under the site's number for that setting."""
        return self._changes.get((kind, str(subject)), JsonNode())

    def _of_classes(self, character: JsonNode) -> list[JsonNode]:
        """The file also holds those of later levels, and those that only a first class gives."""
        listed, later_class, first_only = set(), set(), set()
        for taken in character["classes"]:
            listed |= {feature["definition.id"].text for feature in taken["classFeatures"]}
            for feature in features_of(character, taken):
                self._class_levels[key := feature["id"].text] = taken["level"].number
                if len(self._who.classes) > 1 and not taken["isStartingClass"]:
                    later_class.add(key)
                    first_only |= {key} if _FIRST_CLASS_ONLY.match(feature["name"].text) else set()
        unreached = listed - self._class_levels.keys() - {""}
        return [
            modifier
            for modifier in character["modifiers.class"]
            if (source := modifier["componentId"].text) not in unreached
            and not (source in later_class and modifier["availableToMulticlass"].raw is False)
            and not (source in first_only and modifier["subType"].text.endswith("saving-throws"))
        ]


def _of_species(character: JsonNode) -> list[JsonNode]:
    """A background that raises scores does so in place of the species."""
    tags = gathered(feat["definition.categories"] for feat in character["feats"])
    is_replaced = any(tag["tagName"].text == "__INITIAL_ASI" for tag in tags)
    return [
        modifier
        for modifier in character["modifiers.race"]
        if not (is_replaced and modifier["subType"].text.endswith("-score"))
    ]
