"""A D&D Beyond character's weapons, and the attacks among its actions."""

import re

from rules.character_files.adventurer import ABILITIES, Adventurer, CarriedWeapon
from rules.character_files.beyond.modifiers import Modifiers, ability_of
from rules.character_files.beyond.numbers import OFF_HAND
from rules.character_files.json_nodes import JsonNode, gathered
from rules.rulebooks.d20_terms import DAMAGE_TYPES

# The site's numbers for what a player can set by hand, and for kinds of weapon.
_NAME, _DAMAGE_BONUS, _HIT_BONUS, _HIT, _PACT, _HEX, _TRAINING = 8, 10, 12, 13, 28, 29, 33
_PROFICIENT = 3
_RANGED = 2
_CATEGORIES = {1: "simple-weapons", 2: "martial-weapons", 3: "firearms"}
_DAMAGE_TYPE_IDS = (
    *("", "bludgeoning", "piercing", "slashing", "necrotic", "acid", "cold", "fire"),
    *("lightning", "thunder", "poison", "psychic", "radiant", "force"),
)


def dice_in(node: JsonNode) -> str:
    """Return the dice that an entry gives, without any number that it adds."""
    count, faces = node["diceCount"].number, node["diceValue"].number or node["diceType"].number
    return f"{count}d{faces}" if count > 0 and faces > 0 else ""


def damage_type_of(action: JsonNode) -> str:
    number = action["damageTypeId"].number
    return _DAMAGE_TYPE_IDS[number] if 0 < number < len(_DAMAGE_TYPE_IDS) else ""


def name_of(item: JsonNode, modifiers: Modifiers) -> str:
    return modifiers.change(_NAME, item["id"].text).text or item["definition.name"].text


class Armory:
    """Works out attacks as the site's sheet shows them."""

    def __init__(self, character: JsonNode, modifiers: Modifiers, who: Adventurer) -> None:
        self._modifiers, self._who = modifiers, who
        features = gathered(taken["classFeatures"] for taken in character["classes"])
        arts = (each for each in features if each["definition.name"].text == "Martial Arts")
        self._martial_die = next((dice_in(each["levelScale.dice"]) for each in arts), "")
        # The library's Archery adds this itself.
        self._archery = 2 * any(talent.name.endswith("Archery") for talent in who.talents)

    def weapon(self, item: JsonNode) -> CarriedWeapon | None:
        definition = item["definition"]
        # A staff or a rod keeps its numbers as a weapon apart.
        kind = next(iter(definition["weaponBehaviors"]), definition)
        if not (kind["attackType"] and (kind["damage"] or kind["fixedDamage"])):
            return None
        modifiers, key = self._modifiers, item["id"].text
        traits = {each["name"].text: each["notes"].text for each in kind["properties"]}
        is_ranged = kind["attackType"].number == _RANGED
        magic, extra = _enchantment(item)
        slug = re.sub(r"\W+", "-", kind["type"].text.lower())
        scope = "ranged-weapon-attacks" if is_ranged else "melee-weapon-attacks"
        added = self._ability_bonus(item, kind, traits)
        bonus = added + magic + modifiers.bonus("weapon-attacks", scope)
        bonus += self._who.proficiency * self._is_proficient(item, kind, slug)
        bonus += modifiers.change(_HIT_BONUS, key).number
        damage = added + magic + self._more_damage("weapon-attacks", scope, slug)
        damage += modifiers.change(_DAMAGE_BONUS, key).number + kind["fixedDamage"].number
        dice, two_handed = dice_in(kind["damage"]), traits.get("Versatile", "")
        if kind["isMonkWeapon"]:
            dice = self._martial(dice)
            two_handed = two_handed and self._martial(two_handed)
        is_one_handed = not is_ranged and "Two-Handed" not in traits
        return CarriedWeapon(
            name_of(item, modifiers),
            (modifiers.change(_HIT, key).number or bonus) - self._archery * is_ranged,
            dice,
            damage,
            kind["damageType"].text.lower(),
            base=kind["type"].text,
            magic=magic,
            is_magical=bool(definition["magic"]),
            two_handed_dice=two_handed,
            one_handed_bonus=self._more_damage("one-handed-melee-attacks") * is_one_handed,
            extra_damage=extra,
            reach=kind["range"].number * is_ranged,
            finesse="Finesse" in traits,
            off_hand=bool(modifiers.change(OFF_HAND, key)),
        )

    def unarmed(self) -> CarriedWeapon:
        who, modifiers = self._who, self._modifiers
        added = max(map(who.modifier, ["STR", *["DEX"] * bool(self._martial_die)]))
        given = (dice_in(each["dice"]) for each in modifiers.steady("set", "unarmed-damage-die"))
        dice = self._martial(next(given, ""))
        bonus = added + who.proficiency + modifiers.bonus("unarmed-attacks")
        damage = added + (not dice) + self._more_damage("unarmed-attacks")
        return CarriedWeapon("Unarmed Strike", bonus, dice, damage, "bludgeoning")

    def action(self, action: JsonNode) -> CarriedWeapon | None:
        """Return a natural weapon, or an attack of the player's making."""
        who, name = self._who, action["name"].text
        is_quick = 3 in (
            action["activation.activationType"].number,
            action["activationType"].number,
        )
        dice = dice_in(action["dice"]) or dice_in(action)
        ability = ability_of(action["abilityModifierStatId"]) or ability_of(action["statId"])
        is_attack = action["attackTypeRange"] or action["rangeId"]
        if not (dice and is_attack and (ability or action["fixedToHit"] or action["toHitBonus"])):
            return None
        added = who.modifier(ability)
        if action["isMartialArts"] and self._martial_die:
            added, dice = max(added, who.modifier("DEX")), self._martial(dice)
        bonus = added + who.proficiency * bool(action["isProficient"]) + action["toHitBonus"].number
        more = sum(action[key].number for key in ("dice.fixedValue", "fixedValue", "damageBonus"))
        return CarriedWeapon(
            name,
            action["fixedToHit"].number or bonus,
            dice,
            added + more,
            damage_type_of(action),
            reach=action["range.range"].number or action["range"].number,
            off_hand=is_quick,
        )

    def _ability_bonus(self, item: JsonNode, kind: JsonNode, traits: dict[str, str]) -> int:
        modifiers = self._modifiers
        abilities = ["DEX" if kind["attackType"].number == _RANGED else "STR"]
        if "Finesse" in traits or (self._martial_die and kind["isMonkWeapon"]):
            abilities += ["STR", "DEX"]
        if any(modifiers.change(setting, item["id"].text) for setting in (_PACT, _HEX)):
            abilities.append("CHA")
        for ability, word in ABILITIES.items():
            if item["definition.magic"] and modifiers.every(
                "bonus", f"magic-item-attack-with-{word}"
            ):
                abilities.append(ability)
        return max(map(self._who.modifier, abilities))

    def _is_proficient(self, item: JsonNode, kind: JsonNode, slug: str) -> bool:
        modifiers = self._modifiers
        if by_hand := modifiers.change(_TRAINING, kind["baseItemId"].text).number:
            return by_hand >= _PROFICIENT
        category = _CATEGORIES.get(kind["categoryId"].number, "")
        is_trained = modifiers.every("proficiency", category, slug)
        return bool(is_trained or modifiers.change(_PACT, item["id"].text))

    def _more_damage(self, *subjects: str) -> int:
        return sum(map(self._modifiers.amount, self._modifiers.steady("damage", *subjects)))

    def _martial(self, dice: str) -> str:
        """Return the dice, or a monk's die if that is larger."""
        own, monks = (re.fullmatch(r"1d([0-9]{1,3})", text) for text in (dice, self._martial_die))
        is_larger = monks and (not dice or (own and int(own[1]) < int(monks[1])))
        return self._martial_die if is_larger else dice


def _enchantment(item: JsonNode) -> tuple[int, tuple[str, ...]]:
    """Return a weapon's plus, and the other damage that it always deals."""
    magic, extra = 0, []
    is_unattuned = item["definition.canAttune"] and not item["isAttuned"]
    for modifier in item["definition.grantedModifiers"]:
        if modifier["restriction"].text or (is_unattuned and modifier["requiresAttunement"]):
            continue
        kind, subject = modifier["type"].text, modifier["subType"].text
        if (kind, subject) == ("bonus", "magic"):
            magic += modifier["value"].number
        amount = dice_in(modifier["dice"]) or modifier["value"].number
        if kind == "damage" and subject in DAMAGE_TYPES and amount:
            extra.append(f"{amount} {subject}")
    return magic, tuple(extra[:4])
