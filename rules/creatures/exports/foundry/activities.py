"""Works out the numbers that Foundry does not store, such as the bonus of an attack."""

import re
from dataclasses import dataclass

from rules.character_files.adventurer import proficiency_at
from rules.creatures.exports.values import at, list_of, number_in, pairs_of, text_of
from rules.saved_files import Json

_TERM = re.compile(r"([-+]?)([^-+]+)")


@dataclass(frozen=True, slots=True)
class Actor:
    name: str
    system: Json
    items: list[object]

    @property
    def proficiency(self) -> int:
        return proficiency_at(number_in(at(self.system, "details.cr")) or 1)

    def modifier(self, ability: str) -> int:
        if ability == "spellcasting":
            ability = text_of(at(self.system, "attributes.spellcasting"))
        return (number_in(at(self.system, f"abilities.{ability}.value")) or 10) // 2 - 5

    def formula(self, written: object, modifier: int = 0) -> str:
        """Return a sum such as “2d6 + @mod + 1” with its numbers added up."""
        text = text_of(written)[:200].replace("@mod", str(modifier))
        text = re.sub(r"@(?:attributes\.)?prof\b", str(self.proficiency), text)
        text = re.sub(r"@abilities\.(\w+)\.mod", lambda found: str(self.modifier(found[1])), text)
        text = re.sub(r"\[\w*\]|\s", "", text).replace("+-", "-")
        dice, total = "", 0
        for sign, term in _TERM.findall(text):
            if product := re.fullmatch(r"([0-9]{1,4})(?:\*([0-9]{1,2}))?", term):
                total += int(sign + product[1]) * int(product[2] or 1)
            else:
                dice += f"{sign or '+'}{term}"
        return f"{dice}{f'{total:+}' if total or not dice else ''}".removeprefix("+")

    def total(self, written: object) -> int:
        return number_in(self.formula(written)) or 0


@dataclass(frozen=True, slots=True)
class Activity:
    """One thing that an item does. Before dnd5e 4, an item had one, in fields of its own."""

    actor: Actor
    item: object
    """The item's `system`."""
    own: object
    is_weapon: bool

    @property
    def sort(self) -> str:
        old = text_of(at(self.item, "actionType")) if self.own is self.item else ""
        return "attack" if old.endswith("ak") else old or text_of(at(self.own, "type"))

    @property
    def is_ranged(self) -> bool:
        stated = text_of(at(self.own, "attack.type.value") or at(self.own, "actionType"))
        return (
            stated.startswith("r") if stated else text_of(at(self.item, "type.value")).endswith("R")
        )

    @property
    def is_spell(self) -> bool:
        stated = at(self.own, "attack.type.classification") or at(self.own, "actionType")
        return stated in ("spell", "msak", "rsak")

    @property
    def modifier(self) -> int:
        ability = text_of(at(self.own, "attack.ability") or at(self.own, "ability"))
        if ability or self.is_spell:
            return self.actor.modifier(ability or "spellcasting")
        strength, dexterity = self.actor.modifier("str"), self.actor.modifier("dex")
        if self._has("fin") or (
            self.own is not self.item and at(self.item, "type.value") == "natural"
        ):
            return max(strength, dexterity)
        return dexterity if self.is_ranged else strength

    @property
    def bonus(self) -> int:
        extra = self.actor.total(at(self.own, "attack.bonus") or at(self.own, "attackBonus"))
        if at(self.own, "attack.flat"):
            return extra
        is_trained = at(self.item, "proficient") not in (False, "0", "false")
        magic = self.actor.total(at(self.item, "magicalBonus"))
        return self.modifier + self.actor.proficiency * is_trained + extra + magic

    @property
    def difficulty(self) -> int:
        way = text_of(at(self.own, "save.dc.calculation") or at(self.own, "save.scaling"))
        if way in ("", "flat"):
            return self.actor.total(at(self.own, "save.dc.formula") or at(self.own, "save.dc"))
        return (
            8
            + self.actor.proficiency
            + self.actor.modifier("spellcasting" if way == "spell" else way)
        )

    def damages(self, *, two_hands: bool = False) -> list[tuple[str, str]]:
        """Return the formula and the type of each part."""
        parts = [self._part(part) for part in list_of(at(self.own, "damage.parts"))]
        if self.own is not self.item and self.is_weapon and self.sort == "attack":
            if (
                at(self.own, "damage.includeBase") is not False
                and (base := self._base(two_hands))[0]
            ):
                parts.insert(0, base)
        elif two_hands and parts:
            parts[0] = text_of(at(self.own, "damage.versatile")) or parts[0][0], parts[0][1]
        if self.sort == "attack" and "[[/damage" in (
            written := text_of(at(self.item, "description.value"))
        ):
            # The description has its own words for these, as for the damage of a failed save.
            parts[1:] = [part for part in parts[1:] if f"({part[0]})" not in written]
        if (
            parts
            and (magic := self.actor.total(at(self.item, "magicalBonus")))
            and self.sort == "attack"
        ):
            parts[0] = f"{parts[0][0]} + {magic}", parts[0][1]
        return [(self.actor.formula(dice, self.modifier), kind) for dice, kind in parts if dice]

    def damage(self, *, two_hands: bool = False) -> str:
        """Return it without the last word of “2d6 fire damage”."""
        return " damage plus ".join(
            f"{dice} {kind}".strip() for dice, kind in self.damages(two_hands=two_hands)
        )

    def attack(self) -> str:
        feet = number_in(at(self.item, "range.value")) or number_in(at(self.own, "range.value"))
        reach = "Ranged" if self.is_ranged else "Melee or Ranged" if self._has("thr") else "Melee"
        distance = (
            f"range {feet} ft" if feet and reach != "Melee" else "reach 5 ft" * (reach == "Melee")
        )
        means = "Spell" if self.is_spell else "Weapon"
        return f"{reach} {means} Attack: {self.bonus:+} to hit, {distance or 'one target'}"

    def hit(self) -> str:
        usual, other = self.damage(), self.damage(two_hands=self._has("ver"))
        variant = f", or {other} damage if used with two hands" * (other != usual)
        return f"Hit: {usual} damage{variant}" if usual else "Hit: It deals no damage"

    def save(self) -> str:
        abilities = text_of(at(self.own, "save.ability")).title().replace(", ", " or ")
        return f"DC {self.difficulty} {abilities}"

    def forced_save(self) -> str:
        """Return a sentence for its save, for an item whose description has none."""
        shape = at(self.own, "target.template") or at(self.item, "target")
        size, form = number_in(at(shape, "size") or at(shape, "value")), text_of(at(shape, "type"))
        form = (
            form
            if form in ("cone", "line", "cube")
            else "radius" * (form not in ("", "creature", "enemy"))
        )
        who = f"Each creature in a {size}-foot {form}" if size and form else "The target"
        outcome = f", taking {self.damage()} damage on a failed save" * bool(self.damages())
        is_halved = outcome and at(self.own, "damage.onSave") in ("half", None)
        outcome += ", or half as much on a success" * bool(is_halved)
        return f"{who} must make a {self.save()} saving throw{outcome}."

    def _has(self, property_: str) -> bool:
        properties = at(self.item, "properties")
        return at(properties, property_) is True or property_ in list_of(properties)

    def _base(self, two_hands: bool) -> tuple[str, str]:
        base = pairs_of(at(self.item, "damage.base"))
        if two_hands:
            larger = {"denomination": (number_in(base.get("denomination")) or 0) + 2}
            other = pairs_of(at(self.item, "damage.versatile"))
            base |= larger | {
                key: other[key] for key in ("number", "denomination") if other.get(key)
            }
        dice, kind = self._part(base)
        return f"{dice} + @mod" if "d" in dice and "@mod" not in dice else dice, kind

    @staticmethod
    def _part(part: object) -> tuple[str, str]:
        if isinstance(part, list):
            return text_of(part[:1]), text_of(part[1:2])
        kind = text_of(at(part, "types")).replace(", ", " or ")
        if at(part, "custom.enabled") in (True, "true"):
            return text_of(at(part, "custom.formula")), kind
        count, sides = number_in(at(part, "number")), number_in(at(part, "denomination"))
        terms = [
            f"{count or 1}d{sides}" if sides else text_of(count or None),
            text_of(at(part, "bonus")),
        ]
        return " + ".join(filter(None, terms)), kind
