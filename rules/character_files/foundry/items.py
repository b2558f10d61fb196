"""A Foundry actor's weapons, spells and features.

Up to dnd5e 3, an item has one roll, in `actionType` and `damage.parts`. Later it has `activities`.
"""

import re
from dataclasses import replace

from rules.character_files.adventurer import (
    ABILITIES,
    HALF_DAMAGE,
    LONG_REST,
    PHYSICAL_DAMAGE,
    SHORT_REST,
    Adventurer,
    Allowance,
    CarriedWeapon,
    KnownSpell,
    MainRoll,
    Talent,
)
from rules.character_files.foundry.effects import is_unattuned
from rules.character_files.foundry.formulas import RollData
from rules.character_files.foundry.numbers import formula_in
from rules.character_files.json_nodes import JsonNode
from rules.rulebooks.d20_terms import DAMAGE_TYPES

_TAKES = {"action": "", "bonus": "bonus action", "reaction": "reaction"}
_AREAS = ("cone", "cube", "cylinder", "line", "radius", "sphere", "square", "circle", "wall")
_WITHOUT_SLOTS = ("atwill", "innate")
_MOST_PARTS = 5

Part = tuple[str, str]
"""A formula and its type of damage."""


class ItemReader:
    def __init__(self, actor: JsonNode, who: Adventurer, data: RollData) -> None:
        self._system, self._who, self._data = actor["system"], who, data
        self._duels = any(item["name"].text.endswith("Dueling") for item in actor["items"])

    def weapon(self, item: JsonNode) -> CarriedWeapon | None:
        system, name, data = item["system"], item["name"].text, self._data
        attack = _activity(system, "attack")
        kind = system["type.value"].text or system["weaponType"].text
        is_ranged = kind.endswith("R") or (system["actionType"].text == "rwak" and kind[-1:] != "M")
        if not (parts := _weapon_parts(system, attack)):
            return None
        traits = system["properties"].words
        mod = self._weapon_modifier(system, attack, is_ranged=is_ranged)
        magic = data.number(formula_in(system["magicalBonus"]), name) * (not is_unattuned(item))
        common = self._system["bonuses"]["rwak" if is_ranged else "mwak"]
        bonus = data.number(formula_in(attack["attack.bonus"] or system["attack.bonus"]), name)
        bonus += data.number(formula_in(system["attackBonus"]), name)
        written_plus = bonus
        if not (attack["attack.flat"] or system["attack.flat"]):
            bonus += mod + magic + data.number(common["attack"].text, "attacks")
            bonus += self._who.proficiency * self._is_proficient(system, kind)
        damage = data.amount(f"{parts[0][0]} + {common['damage'].text}", name, mod)
        extra = [f"{data.amount(text, name, mod)} {sort}".strip() for text, sort in parts[1:]]
        if damage.typed and not damage.dice:  # As in “1d8[slashing] + @mod”.
            first, _, sort = damage.typed.pop(0).partition(" ")
            damage.dice, parts[0] = [first], ("", sort)
        versatile = system["damage.versatile"]
        two_handed = data.amount(versatile.text or _formula(versatile), name, mod)
        is_magical = "mgc" in traits or magic > 0
        return CarriedWeapon(
            name,
            bonus,
            "+".join(damage.dice),
            damage.flat + magic,
            parts[0][1],
            base=system["type.baseItem"].text or system["baseItem"].text,
            magic=magic or written_plus * (is_magical or f"+{written_plus}" in name),
            is_magical=is_magical,
            two_handed_dice="+".join(two_handed.dice) * ("ver" in traits),
            one_handed_bonus=2 * (self._duels and not is_ranged and "two" not in traits),
            extra_damage=(*damage.typed, *extra),
            reach=_reach(system) * is_ranged,
            finesse="fin" in traits,
            off_hand=_activation(system, attack) == "bonus",
        )

    def spell(self, item: JsonNode) -> KnownSpell:
        system = item["system"]
        way = system["method"].text or system["preparation.mode"].text
        level = min(max(system["level"].number, 0), 9)
        is_ticked = system["prepared"] or system["preparation.prepared"]
        ability = system["ability"].text.upper()
        return KnownSpell(
            item["name"].text,
            level,
            prepared=bool(is_ticked or not level or way not in ("prepared", "spell", "ritual")),
            ability=ability * (ability in ABILITIES),
            free=self._uses(item),
            takes_slots=way not in _WITHOUT_SLOTS,
            from_item=bool(item["flags.dnd5e.cachedFor"]),
            roll=self._roll(item, self._who.modifier(ability or self._who.spell_ability)),
        )

    def talent(self, item: JsonNode) -> Talent:
        """Only a save over an area is played, since other rolls mostly ride on other rules."""
        roll = self._roll(item, self._who.modifier(item["system.ability"].text.upper()))
        is_save = roll is not None and roll.kind in ABILITIES and roll.area
        return Talent(item["name"].text, self._uses(item), roll if is_save else None)

    def _weapon_modifier(self, system: JsonNode, attack: JsonNode, *, is_ranged: bool) -> int:
        who = self._who
        chosen = attack["attack.ability"].text or system["ability"].text
        if chosen:
            return who.modifier(who.spell_ability if chosen == "spellcasting" else chosen.upper())
        if "fin" in system["properties"].words:
            return max(who.modifier("STR"), who.modifier("DEX"))
        return who.modifier("DEX" if is_ranged else "STR")

    def _is_proficient(self, system: JsonNode, kind: str) -> bool:
        if system["proficient"].given is not None:
            return bool(system["proficient"].number)
        base = system["type.baseItem"].text or system["baseItem"].text
        known = self._system["traits.weaponProf.value"].words
        return kind == "natural" or kind[:3] in known or base in known

    def _uses(self, item: JsonNode) -> Allowance | None:
        uses = item["system.uses"]
        periods = [uses["per"].text, *(way["period"].text for way in uses["recovery"])]
        if not set(periods) & {"sr", "lr", "day", "dawn", "dusk"}:
            return None
        most = self._data.number(formula_in(uses["max"]), item["name"].text)
        left = uses["value"].given
        spent = uses["spent"].number or (0 if left is None else most - left)
        refill = SHORT_REST if "sr" in periods else LONG_REST
        return Allowance(most, refill, max(spent, 0)) if most > 0 else None

    def _roll(self, item: JsonNode, mod: int) -> MainRoll | None:
        system = item["system"]
        activity = _activity(system, "attack", "save", "heal")
        source = activity or system
        sort = source["type"].text if activity else system["actionType"].text
        save = (source["save.ability"].words or [source["save.ability"].text])[0].upper()
        kind = {"attack": "attack", "msak": "attack", "rsak": "attack", "heal": "heal"}.get(sort)
        kind = kind or save * (sort == "save" and save in ABILITIES)
        first = next(iter(source["damage.parts"]), source["healing"])
        formula, damage_type = _part(first)
        # A dragonborn's breath lists every type, and is of the one that they resist.
        resisted = (sort for sort in first["types"].words if sort in self._who.resists)
        damage_type = next(resisted, damage_type)
        takes = _activation(system, activity)
        if not (kind and formula and takes in _TAKES) or "temphp" in str(first.raw)[:500]:
            return None
        if _is_follow_on(item, source):
            return None
        # What it cannot work out leaves the item as a note, which needs no warning.
        known = len(self._who.warnings)
        amount = self._data.amount(formula, "", mod)
        if self._who.warnings[known:] or not amount.dice:
            del self._who.warnings[known:]
            return None
        shape = source["target.template.type"] or system["target.template.type"]
        roll = MainRoll(
            kind,
            str(amount),
            damage_type,
            half=activity["damage.onSave"].text == "half"
            if activity
            else system["description.value"].mentions(HALF_DAMAGE),
            area=(shape or system["target.type"]).text in _AREAS,
            reach=_reach(system)
            or (source["target.template.size"] or system["target.value"]).number,
            takes=_TAKES[takes],
            per_slot=_per_slot(system, first, amount.dice[0]),
        )
        return roll if item["type"].text == "spell" else replace(roll, dc=self._dc(source))

    def _dc(self, source: JsonNode) -> int | None:
        who, save = self._who, source["save"]
        way = (save["dc.calculation"].text or save["scaling"].text).upper()
        if way in ABILITIES:
            return 8 + who.proficiency + who.modifier(way)
        if way.startswith("SPELL"):
            return None
        return save["dc"].number or self._data.number(save["dc.formula"].text, "a DC") or None


def _is_follow_on(item: JsonNode, source: JsonNode) -> bool:
    """Return whether a roll is one that a lasting spell grants, or that other uses pay for."""
    system = item["system"]
    if item["type"].text != "spell":
        is_paid = source["consumption.targets"] or source["consume.target"]
        return bool(is_paid) and not system["uses.max"]
    is_lasting = system["duration.units"].text not in ("", "inst")
    return is_lasting and system["range.units"].text in ("self", "touch")


def _activity(system: JsonNode, *kinds: str) -> JsonNode:
    return next((each for each in system["activities"] if each["type"].text in kinds), JsonNode())


def _activation(system: JsonNode, activity: JsonNode) -> str:
    is_own = activity["activation.override"] or not system["activation.type"]
    return (activity if is_own else system)["activation.type"].text


def _reach(system: JsonNode) -> int:
    """Return an item's range in feet."""
    distance = system["range.value"].fraction or 0
    return round(distance / 0.3 if system["range.units"].text == "m" else distance)


def _formula(damage: JsonNode) -> str:
    if damage["custom.enabled"]:
        return damage["custom.formula"].text
    dice = f"{damage['number'].number or 1}d{damage['denomination'].number}"
    return " + ".join(filter(None, [dice * bool(damage["denomination"]), damage["bonus"].text]))


def _part(part: JsonNode) -> Part:
    if isinstance(part.raw, list):
        formula, sort, *_ = (*(entry.text for entry in part), "", "")
        return formula, sort * (sort in DAMAGE_TYPES)
    # Of several types to choose from, a weapon's own comes first.
    sorts = [sort for sort in part["types"].words if sort in DAMAGE_TYPES]
    plain = [sort for sort in sorts if sort in PHYSICAL_DAMAGE]
    return _formula(part), next(iter(plain or sorts), "")


def _weapon_parts(system: JsonNode, attack: JsonNode) -> list[Part]:
    parts = [_part(part) for part in system["damage.parts"] or attack["damage.parts"]]
    formula, sort = _part(system["damage.base"])
    if formula and attack["damage.includeBase"].raw is not False:
        adds_modifier = "@mod" not in formula and re.search(r"d[0-9]|@scale", formula)
        parts.insert(0, (formula + " + @mod" * bool(adds_modifier), sort))
    return [part for part in parts if part[0]][:_MOST_PARTS]


def _per_slot(system: JsonNode, part: JsonNode, dice: str) -> str:
    if part["scaling.mode"].text == "whole":
        return f"{part['scaling.number'].number or 1}d{part['denomination'].number}"
    way = system["scaling.mode"].text
    return system["scaling.formula"].text * (way != "none") or dice * (way == "cantrip")
